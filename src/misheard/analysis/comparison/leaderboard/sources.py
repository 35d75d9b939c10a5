"""Find a leaderboard's test sets in folders, stored results and TOML files. Nothing is scored."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from misheard.analysis.comparison.leaderboard import folders
from misheard.data.frames import is_frame
from misheard.errors import InputError, quote
from misheard.formats.configuration import NUMBER, PATH, TABLE, TEXT, Kind, check_keys, read_toml
from misheard.formats.format_table import is_table
from misheard.formats.source import within
from misheard.scoring.metric_options import installed_options
from misheard.scoring.options import ReadingOptions, ScoreOptions, toml_kind, toml_kinds
from misheard.scoring.result import Result
from misheard.scoring.storing import load
from misheard.scoring.systems import is_stored

_OPTIONS = toml_kinds(ScoreOptions, ReadingOptions) | {"speakers_file": PATH}
_TOP = {"title": TEXT, "folder": PATH, "sets": TABLE, "systems": TABLE}
_SET = {"folder": PATH, "ref": PATH, "hyps": TABLE}
_SYSTEM = {"rtfx": NUMBER, "price": NUMBER}


@dataclass
class SetSource:
    """One test set: its references, each system's hypotheses or score, and its own options.

    `table` has a column for each system, beside the references, if it is given in their place.
    """

    table: Any = None
    ref: Any = None
    systems: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)


@dataclass
class Sources:
    """All that a leaderboard is made from.

    Attributes:
        without: The names of sets and systems to leave out.
        figures: Each system's "rtfx" and "price".
        files: What no output may replace: all that may be transcripts, even if it is left out.
        ignored: What was found beside the results, and not read.
    """

    without: Collection[str] = ()
    sets: dict[str, SetSource] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    figures: dict[str, dict[str, float]] = field(default_factory=lambda: {x: {} for x in _SYSTEM})
    title: str | None = None
    files: list[str] = field(default_factory=list)
    ignored: list[Path] = field(default_factory=list)

    def add(self, source: Any) -> None:
        if isinstance(source, Mapping):
            for name, entries in source.items():
                self._add_mapping(str(name), entries)
        elif is_frame(source):
            self._add_mapping("table", source)
        elif isinstance(source, Result):
            self._add_result(source, None)
        elif not isinstance(source, str | os.PathLike):
            raise InputError(f"a leaderboard takes folders or stored results, not {quote(source)}")
        elif (path := Path(source)).is_dir():
            self._add_folder(path, path)
        elif path.suffix.lower() == ".toml":
            document = read_toml(path)
            with within(str(path)):
                self._add_configuration(document, path.parent)
            self.files.append(str(path))
        elif is_stored(path):
            self._add_result(load(path), path)
        elif path.is_file() and is_table(str(path)):
            self._add_mapping(folders.name_of(path), path)
        else:
            problem = "is not a stored result" if path.exists() else "does not exist"
            raise InputError(
                f"{path} {problem}; give a folder with SET/ref.txt and SET/SYSTEM.txt files, "
                "a table with a column for each system, results from score --save, or a TOML file"
            )

    def _add_mapping(self, name: str, entries: Any) -> None:
        if is_frame(entries) or isinstance(entries, Path):
            self._new_set(name).table = entries
            return
        if not isinstance(entries, Mapping):
            raise InputError(f'give the set {quote(name)} as {{"ref": refs, "SYSTEM": hyps, ...}}')
        systems = {str(system): each for system, each in entries.items()}
        self._new_set(name).ref = systems.pop("ref", None)
        self.sets[name].systems = systems

    def _add_result(self, score: Result, path: Path | None) -> None:
        """Its labels name its system and its set. Without them, its file and references do."""
        system = score.name or (path and folders.name_of(path))
        if not system:
            raise InputError("a score needs a name; give {SET: {SYSTEM: score}}")
        alike = (
            name
            for name, each in self.sets.items()
            for other in each.systems.values()
            if isinstance(other, Result) and _share_references(other, score)
        )
        folder = path.absolute().parent.name if path else "set"
        unused = folder if folder not in self.sets else f"{folder} ({len(self.sets) + 1})"
        name = score.dataset or next(alike, unused)
        self.sets.setdefault(name, SetSource())
        self._add_system(name, system, score)
        self.files += [str(path)] if path else []

    def _add_folder(self, folder: Path, top: Path) -> None:
        """A folder of one set, of several sets, or of stored results. It is `top`, or below it."""
        name = folder.resolve().name if folder == top else folder.relative_to(top).as_posix()
        found = folders.entries(folder)
        stored = [each for each in found if is_stored(each)]
        below = [each for each in found if each.is_dir() and folders.entries(each)]
        if ref := next(filter(folders.is_references, found), None):
            if folders.holds_sets(ref):
                self._add_by_system(folder, ref)
            else:
                self._add_set_folder(name, folder)
        elif folder != top and (folder.name in self.without or folders.is_beside_results(folder)):
            self.ignored.append(folder)
            self.files += map(str, [folder, *found])
        elif stored or below:
            if stored:
                self.ignored += sorted(set(folder.iterdir()) - {*stored, *below})
            for each in stored:
                self._add_result(load(each), each)
            for each in below:
                self._add_folder(each, top)
        else:
            leave_out = "" if folder == top else f". If it is no set, add --without {folder.name}"
            raise InputError(
                f"{folder} has no references; lay the files out as SET/ref.txt and SET/SYSTEM.txt, "
                f"in any format, or name them in a TOML file{leave_out}"
            )

    def _add_set_folder(self, name: str, folder: Path) -> None:
        """SET/ref beside SET/SYSTEM."""
        own = self._new_set(name)
        found = self._without_notes(self._entries_of_set(folder))
        refs = [each for each in found if folders.is_references(each)]
        if len(refs) > 1:
            raise InputError(f"{refs[0]} and {refs[1]} are both references; move one out")
        systems = [each for each in found if each not in refs]
        if refs:
            [own.ref] = refs
            self.ignored += folders.unrelated_folders(own.ref, systems)
        for each in systems:
            if each not in self.ignored:
                self._add_system(name, folders.name_of(each), each)
        if (speakers := folder / "utt2spk").is_file():
            own.options["speakers_file"] = speakers

    def _add_by_system(self, folder: Path, ref: Path) -> None:
        """ref/SET beside SYSTEM/SET."""
        names = {}
        for each in self._entries_of_set(ref):
            name = names[folders.name_of(each).casefold()] = folders.name_of(each)
            self._new_set(name).ref = each
        for system in self._without_notes(folders.entries(folder)):
            if system.is_file():
                self.ignored.append(system)
            elif system != ref:
                for each in self._entries_of_set(system):
                    if known := names.get(folders.name_of(each).casefold()):
                        self._add_system(known, system.name, each)
                    else:
                        self.ignored.append(each)

    def _entries_of_set(self, folder: Path) -> list[Path]:
        """What may be transcripts, in a folder that holds a set's. All else is noted as ignored."""
        found = folders.entries(folder)
        self.files += map(str, [folder, *found])
        self.ignored += sorted(set(folder.iterdir()).difference(found))
        return found

    def _without_notes(self, found: list[Path]) -> list[Path]:
        self.ignored += filter(folders.is_beside_results, found)
        return [each for each in found if not folders.is_beside_results(each)]

    def _new_set(self, name: str) -> SetSource:
        if name in self.sets:
            raise InputError(f"two sets are called {quote(name)}; rename one")
        return self.sets.setdefault(name, SetSource())

    def _add_system(self, name: str, system: str, source: Any) -> None:
        """Add it to the set `name`. In other sets its name may be in another letter case."""
        own = self.sets[name]
        others = [key for each in self.sets.values() if each is not own for key in each.systems]
        if system not in others:
            system = next((x for x in others if x.casefold() == system.casefold()), system)
        if system in own.systems and system not in self.without:
            raise InputError(
                f"the set {quote(name)} has the system {quote(system)} twice; keep one, or give "
                "each its own name, which for a stored result is score's --name or --dataset"
            )
        own.systems[system] = source

    def _add_configuration(self, document: dict[str, Any], folder: Path) -> None:
        kinds = _option_kinds(document, _TOP)
        hints = dict.fromkeys(_SYSTEM, "it belongs in a table [systems.NAME]")
        check_keys(document, _TOP | kinds, hints)
        self.title = document.get("title")
        self.options |= _options(document, kinds, folder)
        if "folder" in document:
            self._add_folder(top := folder / document["folder"], top)
        for section in ("sets", "systems"):
            tables = document.get(section, {})
            with within(section):
                check_keys(tables, dict.fromkeys(tables, TABLE), {})
        for name, table in document.get("sets", {}).items():
            with within(f"sets.{name}"):
                self._add_table(name, table, folder)
        for name, table in document.get("systems", {}).items():
            with within(f"systems.{name}"):
                check_keys(table, _SYSTEM, {})
            for key, value in table.items():
                self.figures[key][name] = value

    def _add_table(self, name: str, table: dict[str, Any], folder: Path) -> None:
        kinds = _option_kinds(table, _SET)
        check_keys(table, _SET | kinds, {})
        check_keys(hyps := table.get("hyps", {}), dict.fromkeys(hyps, PATH), {})
        if "folder" in table:
            self._add_set_folder(name, folder / table["folder"])
        elif name not in self.sets and not hyps:
            raise InputError('no such set; add folder = "...", or ref = "..." and a table hyps')
        own = self.sets.setdefault(name, SetSource())
        own.ref = folder / table["ref"] if "ref" in table else own.ref
        own.systems |= {system: folder / path for system, path in hyps.items()}
        own.options |= _options(table, kinds, folder)


def _share_references(first: Result, second: Result) -> bool:
    """The signatures differ if the settings do, but that is an error, and not a second set."""
    is_alike = first.signature.references == second.signature.references
    return is_alike or first.ref.texts == second.ref.texts


def _option_kinds(table: dict[str, Any], other_keys: Collection[str]) -> dict[str, Kind]:
    """Our options; and those of other packages' metrics, if the table has any key besides."""
    if all(key in _OPTIONS or key in other_keys for key in table):
        return _OPTIONS
    return _OPTIONS | {name: toml_kind(each) for name, each in installed_options().items()}


def _options(table: dict[str, Any], kinds: dict[str, Kind], folder: Path) -> dict[str, Any]:
    """A table's options. Their paths start from the file's folder."""
    given = {key: value for key, value in table.items() if key in kinds}
    return {key: folder / x if kinds[key] is PATH else x for key, x in given.items()}
