"""Import the user's modules as their files are now, in a process that may have older ones."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from importlib import invalidate_caches
from importlib.util import cache_from_source
from pathlib import Path

from misheard.recognition.backends.fingerprints import is_installed, of_file
from misheard.recognition.backends.python_sources import module_files

_appended: list[str] = []
_imported_as: dict[str, str] = {}  # each file's content when a model last loaded it


def search_folder(added: str) -> None:
    """As under `python -m`, but hiding no installed module, and leaving an earlier folder."""
    sys.path[:] = [folder for folder in sys.path if folder not in _appended]
    _appended[:] = [] if added in sys.path else [added]
    sys.path += _appended
    invalidate_caches()


def forget_if_changed(module: str, folder: str) -> None:
    """If one file has changed, all are imported again: the others may hold its old objects."""
    files = module_files([module], folder)
    own = {name: path for name, path in files.items() if not is_installed(path)}
    if not all(_is_current(name, path) for name, path in own.items()):
        for name, path in own.items():
            if path.endswith(".py") and name != "__main__":
                sys.modules.pop(name, None)
                # Bytecode goes by the source's size and second, which a quick edit can keep.
                with suppress(OSError):
                    os.remove(cache_from_source(path))
    _imported_as.update((path, of_file(path)) for path in own.values())


def _is_current(name: str, path: str) -> bool:
    if name not in sys.modules:
        return True
    if os.path.realpath(getattr(sys.modules[name], "__file__", "") or "") != os.path.realpath(path):
        return False
    if path in _imported_as:
        return _imported_as[path] == of_file(path)
    return os.stat(path).st_ctime < _process_start()


def _process_start() -> float:
    """Only Linux says. Elsewhere, any file may have changed since."""
    if sys.platform == "linux":
        with suppress(OSError):
            ticks = int(Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[19])
            booted = time.time() - time.clock_gettime(time.CLOCK_BOOTTIME)
            return booted + ticks / os.sysconf("SC_CLK_TCK")
    return 0.0
