"""Each metric gets groups, shards, storing, intervals, comparisons and the report from its type."""

import json
import pickle
from pathlib import Path

import pytest

import misheard

RECORDINGS = [f"r{number}" for number in range(8)]
WORDS = "the ferry leaves at noon".split()


def ctm(name, late, sure):
    """One word is wrong, with the confidence `sure`."""
    return "".join(
        f"{name} 1 {at + late:.2f} 0.5 {word if at or not sure else 'a'} {0.6 if at else sure}\n"
        for at, word in enumerate(WORDS)
    )


def rttm(name, change):
    turns = (0, change, "a"), (change, 10 - change, "b")
    return "".join(f"SPEAKER {name} 1 {a} {b} <NA> <NA> {who} <NA> <NA>\n" for a, b, who in turns)


def stm(name, change):
    return f"{name} 1 a 0 {change} good morning\n{name} 1 b {change} 10 hello\n"


def call(name, words):
    return f"{name} 1 a 0 10 the number that you have is {words}\n"


def log(name, guesses):
    texts = [*(f"guess{number}" for number in range(guesses)), " ".join(WORDS)]
    return "".join(
        json.dumps({"id": name, "time": 6 + at, "text": text, "final": at == guesses}) + "\n"
        for at, text in enumerate(texts)
    )


# For each case: the metric, the extensions, and a recording's reference, old and new hypothesis.
CASES = {
    "timing": (
        "timing",
        "ctm ctm",
        lambda x, n: (ctm(x, 0, 0), ctm(x, 0.3 + n / 50, 0), ctm(x, 0.1, 0)),
    ),
    "confidence": (
        "confidence",
        "ctm ctm",
        lambda x, n: (ctm(x, 0, 0), ctm(x, 0, 0.9 - n / 99), ctm(x, 0, 0.1)),
    ),
    "streaming": (
        "streaming",
        "ctm jsonl",
        lambda x, n: (ctm(x, 0, 0), log(x, 3 + n % 2), log(x, 0)),
    ),
    "entities": (
        "entities",
        "stm stm",
        lambda x, n: (call(x, "one two three"), call(x, "124" if n else "123"), call(x, "123")),
    ),
    "meaning": (
        "meaning",
        "stm stm",
        lambda x, n: (call(x, "not five"), call(x, "5" if n else "not 5"), call(x, "not 5")),
    ),
    "der alone": ("der", "rttm rttm", lambda x, n: (rttm(x, 5), rttm(x, 3 - n / 10), rttm(x, 4.5))),
    "der beside cpWER": (
        "der",
        "stm stm",
        lambda x, n: (stm(x, 5), stm(x, 3 - n / 10), stm(x, 4.5)),
    ),
}


class Case:
    """Writes `ref`, `old` and `new`, whole and as a shard for each recording."""

    def __init__(self, title, write):
        self.name, extensions, make = CASES[title]
        self.options = {"speakers": "cp"} if "cp" in title else {"metrics": [self.name]}
        self.flags = ["--speakers", "cp"] if "cp" in title else ["--metric", self.name]
        first, second = extensions.split()
        sides = zip(*(make(name, number) for number, name in enumerate(RECORDINGS)), strict=True)
        files = f"ref{{}}.{first}", f"old{{}}.{second}", f"new{{}}.{second}"
        for file, parts in zip(files, sides, strict=True):
            write(file.format(""), "".join(parts))
            for name, part in zip(RECORDINGS, parts, strict=True):
                write(file.format(f"-{name}"), part)
        self.ref, self.old, self.new = (Path(file.format("")) for file in files)
        self.shards = [[Path(x.format(f"-{name}")) for x in files[:2]] for name in RECORDINGS]
        self.whole = misheard.score(self.ref, self.old, **self.options)
        self.figures = self.whole.metrics[self.name]
        self.headline, self.value = self.figures.metric.headline_of(self.figures)


@pytest.fixture(params=CASES)
def case(request, write):
    return Case(request.param, write)


def rounded(figures):
    return json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 9))


def test_a_group_has_what_it_would_score_alone(case):
    analysis = misheard.analyze(case.whole, by="recording")
    groups = {each.name: each.metrics[case.name] for each in analysis.groups["recording"]}
    for name, shard in zip(RECORDINGS, case.shards, strict=True):
        alone = misheard.score(*shard, **case.options).metrics[case.name]
        assert rounded(groups[name]).items() <= rounded(alone).items()
    assert f"{case.figures.metric.heading}: " in str(analysis) or case.whole.metric == "DER"


@pytest.mark.parametrize("keep", [False, True])
def test_shards_add_up(case, keep):
    total = misheard.score_shards(case.shards, keep_utterances=keep, **case.options)
    total = pickle.loads(pickle.dumps(total))
    assert rounded(total.metrics[case.name]) == rounded(case.figures)
    assert total.signature == case.whole.signature


def test_a_stored_result_has_the_figures_and_can_be_compared(case, cli):
    cli("score", case.ref, case.old, *case.flags, "--save", "old.result")
    assert rounded(misheard.load("old.result").metrics[case.name]) == rounded(case.figures)
    shown = json.loads(cli("score", "old.result", "--json")[1])
    assert rounded(shown["metrics"][case.name]) == rounded(case.figures)
    cli("score", case.ref, case.new, *case.flags, "--save", "new.result")
    fresh, *stored = (
        [rounded(x["metrics"]) for x in json.loads(cli("compare", *files, "--json")[1])["systems"]]
        for files in (
            (case.ref, case.old, case.new, *case.flags),
            (case.ref, "old.result", case.new, *case.flags),
            (case.ref, "old.result", case.new),
            (case.ref, "old.result", "new.result"),
            ("old.result", "new.result"),
        )
    )
    assert stored == [fresh] * 4


def test_a_comparison_has_intervals_and_a_verdict(case):
    comparison = misheard.compare(case.ref, {"old": case.old, "new": case.new}, **case.options)
    old, new = (each.metrics[case.name] for each in comparison.systems)
    assert old.interval[0] <= old.value <= old.interval[1]
    assert (old.value, new.verdict) == (pytest.approx(case.value), "better")
    assert case.figures.metric.heading in str(comparison) or case.whole.metric == "DER"


def test_what_one_system_skips_is_left_out_for_all(case):
    lines = case.new.read_text().splitlines(keepends=True)
    case.new.write_text("".join(line for line in lines if "r7" not in line))
    systems = {"old": case.old, "new": case.new}
    old = misheard.compare(case.ref, systems, missing="skip", **case.options).systems[0]
    rest = misheard.score_shards(case.shards[:7], **case.options).metrics[case.name]
    assert old.metrics[case.name].value == pytest.approx(rest[case.headline])


def test_the_leaderboard_has_the_headline(case, cli):
    for path in (case.old, case.new):
        labels = "--name", path.stem, "--dataset", "set"
        cli("score", case.ref, path, *case.flags, "--save", f"{path.stem}.result", *labels)
    status, out, _ = cli("leaderboard", "old.result", "new.result")
    assert (status, case.figures.metric.show(case.value).rstrip("%") in out) == (0, True)


def test_the_report_has_the_figures(case, cli):
    status, _, err = cli("report", case.ref, case.old, case.new, *case.flags, "-o", "page.html")
    title = case.figures.sections("WER")[0].header[0]
    assert (status, f'"{title}' in Path("page.html").read_text(encoding="utf-8")) == (0, True), err
