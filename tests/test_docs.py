"""Every example in the docs and docstrings runs, and prints what it shows."""

import doctest
import pkgutil
import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import pytest
from equivalence import check_row

import misheard
from misheard.cli.main import parse_arguments
from misheard.text.languages import LANGUAGES

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
NEED_PYTORCH = ("cuda", "error_rate", "loss", "texts", "triton_kernel")
MODULES = [
    module.name
    for module in pkgutil.walk_packages(misheard.__path__, "misheard.")
    if not module.name.startswith(("misheard.__main__", "misheard.kernels"))
    and module.name.removeprefix("misheard.training.") not in NEED_PYTORCH
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")


def any_release(output):
    """A signature names the installed release of ICU or OpenCC."""
    return re.sub(r"(\+icu|\+opencc)[0-9.]+", r"\1", output.strip())


def is_shown(output, shown):
    """A line of just `...` stands for lines that the page leaves out."""
    parts = re.split(r"^\.\.\.\n", shown + "\n", flags=re.M)
    return re.fullmatch(r"(?:.*\n)+".join(map(re.escape, parts)), output + "\n")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def sessions(page):
    """The words of each command that a page shows with its output, and that output."""
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, shown = example.partition("\n")
        yield shlex.split(command), shown


def commands(page):
    """The words of each misheard command that a page shows without its output."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    split = [shlex.split(line, comments=True) for line in lines]
    return [words[1:] for words in split if words[:1] == ["misheard"]]


def uses_examples(page):
    return "examples/" in "".join([*map(" ".join, commands(page)), *blocks(page, "python")])


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, marks=[pytest.mark.slow] * ("training" in page.stem)) for page in PAGES],
    ids=name_of,
)
def test_page(page, cli):
    for (program, *words), shown in sessions(page):
        status, out, err = cli(*words)
        assert program == "misheard"
        assert is_shown(any_release(out), any_release(shown)), out + err
        assert status != 2, err
    test = doctest.DocTestParser().get_doctest("".join(blocks(page, "pycon")), {}, page.name, "", 0)
    assert doctest.DocTestRunner().run(test).failed == 0
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()
    for words in commands(page):
        parse_arguments(words[0], import_module(f"misheard.cli.{words[0]}"), words[1:])
    for block in blocks(page, "python"):
        compile(block, page.name, "exec")


@pytest.mark.slow
@pytest.mark.parametrize("page", [*filter(uses_examples, PAGES)], ids=name_of)
def test_the_examples_that_show_no_output(page, cli):
    """Most need a model, whose text depends on the machine. Only their success is checked."""
    for command, _ in sessions(page):
        cli(*command[1:])
    for words in commands(page):
        if "examples/" in " ".join(words):
            status, _, err = cli(*words)
            assert status == 0, err
    for block in blocks(page, "python"):
        if "examples/" in block:
            exec(block, {})


def test_docstrings():
    results = [doctest.testmod(import_module(name)) for name in ["misheard", *MODULES]]
    assert sum(result.attempted for result in results) > 5
    assert sum(result.failed for result in results) == 0


@pytest.mark.parametrize("profile", ["basic", "en", "zh", "ja", "whisper"])
def test_the_tables_of_what_each_profile_forgives(profile):
    page = (ROOT / "docs/reference/normalization.md").read_text(encoding="utf-8")
    section = page.partition(f"\n## `{profile}`\n")[2].partition("\n## ")[0]
    claims = re.findall(r"`[^`]+`(?: [=≠] `[^`]+`)+", section)
    assert len(claims) > 2
    for claim in claims:
        check_row(claim.replace("`", ""), profile)


def test_the_tables_of_languages():
    page = (ROOT / "docs/reference/languages.md").read_text(encoding="utf-8")
    rows = re.findall(r"^(?:\| [^|`]+ )?\| `([a-z]+)`[^|]*\|(.*`[^`]+` [=≠] .*)", page, re.M)
    assert len(rows) > 25
    for code, row in rows:
        for claim in re.findall(r"`[^`]+`(?: [=≠] `[^`]+`)+", row):
            check_row(claim.replace("`", ""), code)
    others = " ".join(re.findall(r"^- with .*: ([a-z ]+(?:\n  [a-z ]+)*)$", page, re.M)).split()
    assert {"en", "zh", "ja", *dict(rows), *others} == set(LANGUAGES.built_in)


def test_the_gate_in_the_chinese_readme_passes(cli):
    assert {cli(*words)[0] for (_, *words), _ in sessions(ROOT / "README.zh.md")} == {0}


def test_the_rules_file_shown_is_the_example():
    [shown] = blocks(ROOT / "docs/reference/normalization.md", "text")
    assert shown == (ROOT / "examples/rules.txt").read_text(encoding="utf-8")


def test_the_configuration_shown_is_the_example():
    [shown] = blocks(ROOT / "docs/tasks/from-audio.md", "toml")
    assert shown == (ROOT / "examples/benchmark.toml").read_text(encoding="utf-8")
