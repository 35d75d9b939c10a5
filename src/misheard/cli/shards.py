"""`misheard score --shards`: REF and HYP are patterns, with {} for what differs between files."""

from __future__ import annotations

import glob
import os
import re
from argparse import Namespace

from misheard.cli import flags
from misheard.cli.console import note
from misheard.cli.input_files import scoring_options
from misheard.cli.notes import note_gaps
from misheard.cli.progress import ProgressBar
from misheard.data.catalogue import say
from misheard.errors import InputError, examples
from misheard.scoring.options import ReadingOptions
from misheard.scoring.result import Result
from misheard.scoring.shard_files import Files, score_shards


def find_shards(args: Namespace) -> list[Files]:
    """Also lists the files in `args.paths`, where outputs are checked against them."""
    if "{}" not in args.ref + (args.hyp or ""):
        raise InputError(
            "--shards and --scheduler need {} where the files' names differ, as in "
            "'ref.{}.txt' 'hyp.{}.txt'"
        )
    if args.hyp_sheet is not None:
        raise InputError("shards have one --sheet for both sides; leave out --hyp-sheet")
    refs, hyps = _matches(args.ref), {} if args.hyp is None else _matches(args.hyp)
    args.paths = [*refs.values(), *hyps.values()]
    if args.hyp is None:
        return [*refs.values()]
    if "" not in refs and "" not in hyps:
        for lacking, ours, theirs in ((args.hyp, refs, hyps), (args.ref, hyps, refs)):
            if absent := [name for name in ours if name not in theirs]:
                note(say("note.no_shard", pattern=lacking, shards=examples(absent)))
    return [(refs.get(name), hyps.get(name)) for name in refs | hyps]


def _matches(pattern: str) -> dict[str, str]:
    """Each file under what {} stands for in it, with shard 2 before shard 10."""
    first, *rest = pieces = re.sub("/+", "/", pattern.replace(os.sep, "/")).split("{}")
    if not rest:
        return {"": pattern}
    form = re.compile(re.escape(first) + "([^/]+)" + r"(?:\1)".join(map(re.escape, rest)))
    paths = glob.glob("*".join(map(glob.escape, pieces)))
    matched = (form.fullmatch(path.replace(os.sep, "/")) for path in paths)
    found = {match[1]: match[0] for match in matched if match}
    if not found:
        raise InputError(f"no file matches {pattern}; check the path")
    return {name: found[name] for name in sorted(found, key=lambda name: (len(name), name))}


def score_shard_files(args: Namespace, shards: list[Files], keep_utterances: bool) -> Result:
    chosen = flags.given(args, ReadingOptions) | scoring_options(args)
    with ProgressBar() as bar:
        bar.begin("scoring shards", len(shards))
        score = score_shards(
            shards, args.scheduler, progress=bar.advance, keep_utterances=keep_utterances, **chosen
        )
    note(say("note.read_shards", count=len(args.paths), files=examples(args.paths)))
    note_gaps(score, args.hyp or args.ref)
    return score
