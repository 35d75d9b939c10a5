"""Read and score the files named on the command line."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from misheard.cli import flags
from misheard.cli.console import note
from misheard.cli.notes import note_inputs
from misheard.cli.progress import ProgressBar
from misheard.data.catalogue import say
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples
from misheard.formats.format_table import Request
from misheard.formats.one_recording import recording_name
from misheard.formats.reading import read, read_hypotheses, read_sides, read_source
from misheard.formats.source import ONLY_UTF8, Source
from misheard.pairing.ids import join
from misheard.scoring.options import FileOptions, ReadingOptions, ScoreOptions
from misheard.scoring.result import Result
from misheard.scoring.systems import is_stored, score_systems

if TYPE_CHECKING:
    from argparse import Namespace

# A system's name, if the command line gives one, and its file.
Named = tuple[str | None, str]


def scoring_options(args: Namespace) -> dict[str, Any]:
    """The keywords of `score`, with the files that they name read as the options say."""
    given = flags.given(args, ScoreOptions)
    if args.glm is not None:
        from misheard.formats.glm import read_glm

        given["glm"] = read_glm(args.glm, encoding=args.glm_encoding)
    if args.other_refs:
        request = Request(
            {"ref": args.ref_column}, args.id_column, sheet=args.sheet, tiers=args.tiers
        )
        given["other_refs"] = [
            read_source(Source(path, args.encoding), args.format, request, if_undecided="lines")
            for path in args.other_refs
        ]
    if args.utterance_keywords:
        if args.keywords:
            raise InputError("give --keywords or --utterance-keywords, not both")
        source = Source(args.utterance_keywords, "utf-8", ONLY_UTF8)
        given["keywords"] = read_source(source, "kaldi", Request({"ref": None}))
    return given


def score_one(args: Namespace) -> Result:
    """The score of REF and HYP, of one file that holds both, or of a stored result."""
    ref, system = (None, args.ref) if args.hyp is None else (args.ref, args.hyp)
    [score] = score_files(args, ref, [(None, system)]).values()
    return score


def score_files(args: Namespace, ref: str | None, named: Sequence[Named]) -> dict[str, Result]:
    """Each system's score, by name. Each file is read once.

    Without `ref`, the references are a stored result's, or else each file holds both sides.
    """
    scoring = scoring_options(args)
    paths = [path for _, path in named]
    with ProgressBar() as bar:
        found: dict[str, Any] = {path: _load(path) for path in paths if is_stored(path)}
        names = system_names(
            [(x or getattr(found.get(path), "name", None), path) for x, path in named]
        )
        fresh = [path for path in dict.fromkeys(paths) if path not in found]
        if ref is None and not found:
            pairs = (read_systems(args, path, []) for path in paths)
            batches = [
                (refs, {name: hyp}) for name, (refs, [hyp]) in zip(names, pairs, strict=True)
            ]
        else:
            refs, hyps = _read_beside_stored(args, ref, fresh, [*found.values()])
            found |= zip(fresh, hyps, strict=True)
            batches = [(refs, {name: found[path] for name, path in zip(names, paths, strict=True)})]
        bar.begin("scoring", sum(len(refs) * len(systems) for refs, systems in batches if refs))
        scores: dict[str, Result] = {}
        for refs, systems in batches:
            scores |= score_systems(refs, systems, scoring | {"progress": bar.advance})
    for path, score in zip(paths, scores.values(), strict=True):
        if path in fresh:
            note_inputs(args, score)
    return scores


def score_table(args: Namespace, path: str) -> dict[str, Result]:
    """Each system's score, from one table that has a column for each."""
    from misheard.formats.tables.system_columns import read_system_table

    refs, systems = read_system_table(path, flags.given(args, ReadingOptions))
    note(say("note.read_table", column=repr(refs.column), systems=examples(systems, 12)))
    with ProgressBar() as bar:
        bar.begin("scoring", len(refs) * len(systems))
        return score_systems(refs, systems, scoring_options(args) | {"progress": bar.advance})


def _load(path: str) -> Result:
    from misheard.scoring.storing import load

    return load(path)


def _read_beside_stored(
    args: Namespace, ref: str | None, paths: list[str], stored: list[Result]
) -> tuple[Any, list[Transcripts]]:
    if ref is None:
        reading = flags.given(args, ReadingOptions)
        return None, [read_hypotheses(path, stored[0].ref, **reading) for path in paths]
    return read_systems(args, ref, paths) if paths else (None, [])


def read_systems(
    args: Namespace, ref: str, paths: Sequence[str]
) -> tuple[Transcripts, list[Transcripts]]:
    refs, hyps = read_sides(ref, paths, **flags.given(args, ReadingOptions))
    by_speaker = "speaker" in vars(args).get("by", ()) and not args.speakers
    if by_speaker and refs.lists_recordings and refs.has_speakers:
        from misheard.pairing.recordings import by_turns

        pairs = [join(refs, each) for each in hyps]
        # With times, a ctm's words would be shared out by them, and the score would change.
        return by_turns(*pairs[0], timed=False), [each for _, each in pairs]
    return refs, hyps


def read_references(args: Namespace, ref: str) -> Transcripts:
    return read(ref, column=args.ref_column, **flags.given(args, FileOptions))


def unused_references(
    args: Namespace, ref: str | None, named: Sequence[Named]
) -> Transcripts | None:
    """The references, if they were given but all systems are scored already."""
    is_unused = ref is not None and all(is_stored(path) for _, path in named)
    return read_references(args, str(ref)) if is_unused else None


def name_and_path(word: str) -> Named:
    name, equals, path = word.partition("=")
    return (name, path) if equals and name and not os.path.exists(word) else (None, word)


def system_names(named: Sequence[Named]) -> list[str]:
    """The shortest names that tell systems apart: as given, else the file's name, else its path."""
    short = [
        name or recording_name(path.rstrip("/")).removesuffix(".result") for name, path in named
    ]
    full = [name or path for name, path in named]
    numbered = [f"{name} ({number})" for number, name in enumerate(short, 1)]
    return next(names for names in (short, full, numbered) if len(set(names)) == len(names))
