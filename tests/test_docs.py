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

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").glob("*.md"))]
NEED_PYTORCH = ("cuda", "loss", "metric", "texts", "triton_kernel")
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


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, marks=[pytest.mark.slow] * (page.stem == "training")) for page in PAGES],
    ids=lambda page: page.name,
)
def test_page(page, cli):
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, shown = example.partition("\n")
            program, *words = shlex.split(command)
            status, out, err = cli(*words)
            assert (program, out.strip()) == ("misheard", shown.strip()), err
            assert status != 2, err
    test = doctest.DocTestParser().get_doctest("".join(blocks(page, "pycon")), {}, page.name, "", 0)
    assert doctest.DocTestRunner().run(test).failed == 0
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


def test_docstrings():
    results = [doctest.testmod(import_module(name)) for name in ["misheard", *MODULES]]
    assert sum(result.attempted for result in results) > 5
    assert sum(result.failed for result in results) == 0


@pytest.mark.parametrize("profile", ["basic", "en", "zh", "ja", "whisper"])
def test_the_tables_of_what_each_profile_forgives(profile):
    page = (ROOT / "docs/normalization.md").read_text(encoding="utf-8")
    section = page.partition(f"\n## `{profile}`\n")[2].partition("\n## ")[0]
    claims = re.findall(r"`[^`]+`(?: [=≠] `[^`]+`)+", section)
    assert len(claims) > 2
    for claim in claims:
        check_row(claim.replace("`", ""), profile)


def test_the_rules_file_shown_is_the_example():
    [shown] = blocks(ROOT / "docs/normalization.md", "text")
    assert shown == (ROOT / "examples/rules.txt").read_text(encoding="utf-8")
