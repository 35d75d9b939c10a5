"""Every example in the docs and docstrings runs, and prints what it shows."""

import doctest
import pkgutil
import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import pytest

import misheard

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [
    module.name
    for module in pkgutil.walk_packages(misheard.__path__, "misheard.")
    if not module.name.startswith(("misheard.__main__", "misheard.kernels"))
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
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


def test_the_tables_of_normalisation_rules():
    page = (ROOT / "docs/normalization.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| .+ \| `(.+)` \| `(.+)` \|$", page, re.M)
    assert len(rows) > 10
    for before, after in rows:
        assert misheard.normalize(before.replace(r"\|", "|")) == after
