import gc
import os
import signal
import sys
from importlib.machinery import FileFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption(
        "--kernels",
        choices=["installed", "compiled", "python"],
        default="installed",
        help="compiled insists on compiled kernels; python runs their source, with bounds checks",
    )


def pytest_configure(config):
    # A shell's background jobs ignore Ctrl-C, and so would the processes that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Thousands of tests and the languages' tables stay in memory, and each collection visits them.
    gc.set_threshold(50_000)
    form = config.getoption("--kernels")
    if form == "python":
        use_kernel_source()
    from misheard.kernels import calls

    if form != "installed" and (form == "compiled") != calls.COMPILED:
        raise pytest.UsageError(f"the {form} kernels were asked for, but are not the ones loaded")


def use_kernel_source():
    """Before misheard is imported: run its kernels uncompiled, with every index checked."""
    for package in Path(find_spec("misheard").origin).with_name("kernels").rglob("__init__.py"):
        folder = str(package.parent)
        sys.path_importer_cache[folder] = FileFinder(folder, (SourceFileLoader, [".py"]))
    from misheard.kernels import machine

    for name in ("as_bytes", "as_ints", "as_longs", "as_words"):
        setattr(machine, name, checked(getattr(machine, name)))


class Checked:
    """A view that refuses a negative index too, which Python would count from the end."""

    def __init__(self, view):
        self.view = view

    def __getitem__(self, index):
        if isinstance(index, slice):
            assert 0 <= (index.start or 0) <= len(self.view)
            return Checked(self.view[index])
        assert index >= 0
        return self.view[index]

    def __setitem__(self, index, value):
        assert index >= 0
        self.view[index] = value

    def __iter__(self):
        return iter(self.view)


def checked(make_view):
    return lambda block, count: Checked(make_view(block, count))


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """No test reads or fills the user's store of transcriptions."""
    folder = tmp_path_factory.getbasetemp() / "stores" / os.urandom(8).hex()
    monkeypatch.setenv("MISHEARD_CACHE", str(folder))


@pytest.fixture
def compiled():
    from misheard.kernels.calls import COMPILED

    return COMPILED


@pytest.fixture
def needs_compiled(compiled):
    if not compiled:
        pytest.skip("too slow for the uncompiled kernels")


@pytest.fixture(params=["quick", pytest.param("thorough", marks=pytest.mark.slow)])
def thorough(request):
    """Runs a test twice: on a few cases in the quick suite, and on many in the slow one."""
    return request.param == "thorough"


@pytest.fixture
def data():
    if not os.environ.get("MISHEARD_DATA"):
        pytest.skip("MISHEARD_DATA does not name a folder of public test sets")
    return Path(os.environ["MISHEARD_DATA"])


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in a fresh working folder, and return its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def cli(capsys):
    """Run the command in this process; return its status, output and notes."""
    from misheard.cli.main import main

    def cli(*words):
        return main([str(word) for word in words]), *capsys.readouterr()

    return cli
