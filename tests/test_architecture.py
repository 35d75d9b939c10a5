import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path

import pytest

PACKAGE = Path(find_spec("misheard").origin).parent
ROWS = [
    {"version", "errors", "extras", "lazy", "registry"},
    {"data"},
    {"kernels"},
    {"text"},
    {"formats"},
    {"pairing"},
    {"scoring", "metrics"},
    {"analysis"},
    {"training", "recognition"},
    {"report"},
    {"compat"},
    {"cli"},
]


def module_name(path):
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


@pytest.fixture(scope="module")
def imports():
    """What each module imports anywhere: at the top, in a function, or only for its types."""
    paths = {module_name(path): path for path in PACKAGE.rglob("*.py")}
    found = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                inner = (f"{node.module}.{alias.name}" for alias in node.names)
                found[name] |= {each if each in paths else node.module for each in inner}
    return found


def test_a_row_imports_only_from_those_above_it(imports):
    row_of = {f"misheard.{name}": number for number, row in enumerate(ROWS) for name in row}

    def row(module):
        return row_of.get(".".join(module.split(".")[:2]), len(ROWS) - 1)

    for module, imported in imports.items():
        assert "cython" not in imported, module
        own = [each for each in imported if each.split(".")[0] == "misheard"]
        assert [each for each in own if row(each) > row(module)] == [], module


def test_there_are_no_import_circles(imports):
    TopologicalSorter(imports).prepare()


def test_every_folder_has_a_row():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set().union(*ROWS[1:])


def test_scoring_loads_only_the_standard_library(write):
    code = """
import sys
before = set(sys.modules)
from misheard.cli.main import main
main(["score", "ref", "hyp", "--language", "en"])
import misheard
misheard.score("Hello, 世界 [noise]", "你好")
loaded = {name.split(".")[0] for name in set(sys.modules) - before}
print(sorted(name for name in loaded - sys.stdlib_module_names if "cython" not in name))
"""
    write("ref", "u1 Hello, you two [noise]")
    write("hyp", "u1 hello you 2")
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.splitlines()[-1] == "['misheard']"


def test_lines_with_ids_and_punctuation_load_no_other_reader(write):
    code = """
import sys
from misheard.cli.main import main
main(["score", "ref", "ref"])
print([x for x in sys.modules if x.startswith("misheard.formats.t")])
"""
    write("ref", "u1 Well, no; it said: stop (twice).\nu2 Yes, the client did.")
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.endswith("[]\n"), result.stderr


def test_every_public_name_can_be_imported():
    import misheard

    assert all(getattr(misheard, name) for name in misheard.__all__)
