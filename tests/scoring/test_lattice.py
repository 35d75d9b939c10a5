import random
import re
import shutil
import subprocess
import time
from functools import cache

import pytest
from oracles import garble

from misheard import InputError
from misheard.kernels import calls
from misheard.kernels.lattices import remaining, search, table
from misheard.kernels.rule import RULES
from misheard.scoring.alternatives.lattice import (
    MOST_NODES,
    LatticeWord,
    align_lattices,
    pick_options,
)
from misheard.text.choices.alternatives import DEEPEST, Choice, has_choices, parse, unparse

PLAIN = ["a", "b", "ab", "ba", "c"]
MARKED = [*PLAIN, *PLAIN, "(a)", "(b)", "(ab)", "a-", "-a", "(b-)", "(-b)", "-a-", "ab-"]


def random_text(rng, words, size, depth=2):
    parts = []
    for _ in range(size):
        if depth and rng.random() < 0.3:
            count = rng.randint(2, 3)
            options = [random_text(rng, words, rng.randint(0, 2), depth - 1) for _ in range(count)]
            parts.append("{ " + " / ".join(option or "@" for option in options) + " }")
        else:
            parts.append(rng.choice(words))
    return " ".join(parts)


def items(parts):
    found = []
    for part in parse(parts) if isinstance(parts, str) else parts:
        if isinstance(part, Choice):
            found.append(Choice([items(option) for option in part.options]))
            continue
        for word in part.split():
            fragment = word.startswith("-") or word.endswith(("-", "-)"))
            found.append(LatticeWord(word.strip("()"), word.startswith("("), fragment, word))
    return found


def paths(lattice):
    found = [()]
    for item in lattice:
        ends = [(item,)]
        if isinstance(item, Choice):
            ends = [path for option in item.options for path in paths(option)]
        found = [path + end for path in found for end in ends]
    return found


def some_path(rng, lattice):
    return [
        word
        for item in lattice
        for word in (
            some_path(rng, rng.choice(item.options)) if isinstance(item, Choice) else [item.text]
        )
    ]


def same(ref, hyp):
    if ref.fragment or hyp.fragment:
        for fragment, word in ((ref.text, hyp.text), (hyp.text, ref.text)):
            if fragment.startswith("-"):
                return word.endswith(fragment[1:])
            if fragment.endswith("-"):
                return word.startswith(fragment[:-1])
    return ref.text == hyp.text


def naive_cost(ref, hyp):
    """Errors, minus the matches, and substitutions plus twice the skips."""

    @cache
    def cost(i, j):
        steps = []
        if i:
            steps.append((cost(i - 1, j), (0, 0, 2) if ref[i - 1].optional else (1, 0, 0)))
        if j:
            steps.append((cost(i, j - 1), (0, 0, 2) if hyp[j - 1].optional else (1, 0, 0)))
        if i and j:
            step = (0, -1, 0) if same(ref[i - 1], hyp[j - 1]) else (1, 0, 1)
            steps.append((cost(i - 1, j - 1), step))
        return min((tuple(map(sum, zip(*s, strict=True))) for s in steps), default=(0, 0, 0))

    return cost(len(ref), len(hyp))


def cost_of(steps):
    ops = "".join("K" if op == "C" and None in (ref, hyp) else op for op, ref, hyp in steps)
    errors = sum(map(ops.count, "SDI"))
    return errors, -ops.count("C"), ops.count("S") + 2 * ops.count("K")


def letters(ref, hyp, rule="default"):
    return "".join(op for op, _, _ in align_lattices(items(ref), items(hyp), rule))


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("a b", ["a b"]),
        ("x { a / b c / @ } y", ["x ", Choice([["a"], ["b c"], []]), " y"]),
        ("{I'M / I AM}", [Choice([["I'M"], ["I AM"]])]),
        ("{a/b}", [Choice([["a"], ["b"]])]),
        ("{ 1/2 / half }", [Choice([["1/2"], ["half"]])]),
        ("{NOISE} and/or @", ["{NOISE} and/or @"]),
        ("{ {NOISE} / @ }", [Choice([["{NOISE}"], []])]),
        ("{a/b {c / d}}", [Choice([["a"], ["b ", Choice([["c"], ["d"]])]])]),
        ("有{二/两}个", ["有", Choice([["二"], ["两"]]), "个"]),
    ],
)
def test_parse(text, parts):
    assert parse(text) == parts
    assert has_choices(text) == any(isinstance(part, Choice) for part in parts)


def test_unparse():
    assert unparse(parse("x{a/b {c / @}}")) == "x { a / b { c / @ } }"


@pytest.mark.parametrize("text", ["{ a / b", "a / b }", "{ a / { b / c }", "} {", "{NOISE"])
def test_unbalanced_braces_are_refused(text):
    assert has_choices(text)
    with pytest.raises(InputError, match="unbalanced"):
        parse(text)


def test_nesting_has_a_limit():
    assert letters("{ a / " * DEEPEST + "b" + " }" * DEEPEST, "b") == "C"
    with pytest.raises(InputError, match="nested"):
        parse("{ a / " * 100_000 + "b" + " }" * 100_000)


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("", "", ""),
        ("{ a / @ }", "b", "I"),
        ("{ a / @ }", "", ""),
        ("{ @ / a }", "a", "C"),
        ("(a)", "", "C"),
        ("(a)", "b", "S"),
        ("x", "(a) x", "CC"),
        ("{ (a) / @ }", "", ""),
        ("th- x", "the x", "CC"),
        ("th- x", "x", "DC"),
        ("going", "-ing", "C"),
    ],
)
@pytest.mark.parametrize("rule", ["default", "sclite"])
def test_known_cases(ref, hyp, expected, rule):
    assert letters(ref, hyp, rule) == expected


def test_the_first_option_takes_a_tie():
    for text in ("{ a / b } x", "{ b / a } x"):
        ref = items(text)
        assert pick_options(ref, items("b a y"), "default")[1] == {id(ref[0]): 0}


def test_equals_the_best_of_all_combinations():
    rng = random.Random(1)
    for _ in range(300):
        ref, hyp = (items(random_text(rng, MARKED, rng.randint(0, 4))) for _ in range(2))
        if len(paths(ref)) * len(paths(hyp)) > 100:
            continue
        steps = align_lattices(ref, hyp)
        assert cost_of(steps) == min(naive_cost(r, h) for r in paths(ref) for h in paths(hyp))
        assert tuple(step[1] for step in steps if step[1]) in paths(ref)
        assert tuple(step[2] for step in steps if step[2]) in paths(hyp)


@pytest.mark.parametrize("rule", ["kaldi", "funasr", "wenet", "sclite"])
def test_without_choices_it_is_the_ordinary_aligner(rule):
    rng = random.Random(2)
    for _ in range(60):
        ref, hyp = (rng.choices(PLAIN, k=rng.choice([3, 9, 60])) for _ in range(2))
        ops = "".join(step[0] for step in align_lattices(ref, hyp, rule))
        assert ops == calls.sequence_operations(ref, hyp, RULES[rule])


def similar_texts(rng, size, words=MARKED):
    ref = [random_text(rng, words, 1) for _ in range(size)]
    hyp = [
        part if rng.random() < 0.8 else random_text(rng, words, rng.randint(0, 2)) for part in ref
    ]
    return " ".join(ref), " ".join(hyp)


@pytest.mark.parametrize("rule", ["default", "sclite"])
@pytest.mark.parametrize("sizes", [[30] * 200, pytest.param([3500] * 2, marks=pytest.mark.slow)])
def test_pruning_and_halving_change_nothing(rule, sizes, monkeypatch, compiled):
    rng = random.Random(3)
    sizes = sizes if compiled else [15] * 8
    pairs = [[items(text) for text in similar_texts(rng, size)] for size in sizes]
    with monkeypatch.context() as patch:
        patch.setattr("misheard.scoring.alternatives.lattice._SMALL_TABLE", 10**12)
        expected = [align_lattices(*pair, rule) for pair in pairs]
    monkeypatch.setattr("misheard.scoring.alternatives.lattice._SMALL_TABLE", 0)
    if not compiled:
        monkeypatch.setattr(search, "MOST_STORED_MOVES", 100)
    assert [align_lattices(*pair, rule) for pair in pairs] == expected


def test_bounding_the_remaining_errors_changes_nothing(monkeypatch, compiled):
    rng = random.Random(5)
    if not compiled:
        monkeypatch.setattr(table, "MANY_ERRORS", 0)
        monkeypatch.setattr(remaining, "STRIPE", 8)
    for size in [400] * 15 if compiled else [5, 30, 70] * 3:
        ref = items(random_text(rng, MARKED, size))
        hyp = garble(rng, some_path(rng, ref), PLAIN, rng.choice([0.05, 0.6]), rng.choice([1, 90]))
        # A hypothesis with a choice is searched without the bound, and this one changes nothing.
        unbounded = [*hyp[:-1], Choice([hyp[-1:], hyp[-1:]])] if hyp else []
        assert align_lattices(ref, hyp) == align_lattices(ref, unbounded)


def test_a_text_past_the_limits_is_refused(needs_compiled, monkeypatch):
    with pytest.raises(InputError, match="300,000 tokens"):
        align_lattices(["a"] * MOST_NODES, ["a"])
    monkeypatch.setattr("misheard.scoring.alternatives.lattice.MOST_WORK", 9_000)
    with pytest.raises(InputError, match="about 100 errors"):
        align_lattices(["a"] * 100, ["b"] * 100)


def sclite_steps(pairs, folder):
    if not shutil.which("sctk"):
        pytest.skip("NIST's sctk is not installed")
    for side, name in enumerate(("ref", "hyp")):
        lines = (f"{pair[side]} (s_{number})\n" for number, pair in enumerate(pairs))
        (folder / name).write_text("".join(lines))
    command = "sctk sclite -r ref trn -h hyp trn -i spu_id -D -F -o sgml stdout"
    output = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True).stdout
    return [
        [tuple(step.replace('"', "").split(",")) for step in path.strip().split(":") if step]
        for path in re.findall(r"<PATH .*?>\n(.*?)</PATH>", output, re.DOTALL)
    ]


def test_equals_sclite_step_for_step(tmp_path, compiled, thorough):
    rng = random.Random(4)
    pairs = [
        [random_text(rng, words, rng.randint(0, 9)) for _ in range(2)]
        for words in [PLAIN, MARKED] * (1500 if compiled and thorough else 60)
    ]
    pairs += [similar_texts(rng, 400) for _ in range(5 if thorough else 1) if compiled]
    for pair, expected in zip(pairs, sclite_steps(pairs, tmp_path), strict=True):
        steps = align_lattices(*map(items, pair), "sclite")
        shown = [(op, *(word.payload if word else "" for word in words)) for op, *words in steps]
        assert shown == expected, pair


def test_many_fragments_are_not_tried_against_every_word(needs_compiled):
    ref = [LatticeWord(f"a{number}x-", fragment=True) for number in range(20_000)]
    hyp = [f"a{number}xy" for number in range(20_000)]
    hyp[100:] = [word.text for word in ref[100:]]
    started = time.process_time()
    assert {op for op, _, _ in align_lattices(ref, hyp)} == {"C"}
    assert time.process_time() - started < 20
