"""`misheard augment`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from misheard.cli import flags, recognizing
from misheard.cli.console import note
from misheard.errors import plural
from misheard.recognition.augmentation import augment

USAGE = "AUDIO --condition CONDITION -o FOLDER"
EXAMPLES = """\
misheard augment data/train --condition noise:snr=10,source=musan/noise -o noisy
misheard augment train.jsonl --condition speed:0.9 --condition speed:1.1 --pcm16 -o perturbed"""


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument(
        "-o", "--output", required=True, metavar="FOLDER", help="a new or empty folder"
    )
    group.add_argument(
        "--pcm16", action="store_true", help="write 16-bit samples in place of 32-bit floats"
    )
    group = parser.add_argument_group("changing the audio, once for each --condition")
    recognizing.add_condition(group, action="append", required=True)
    flags.add_seed(group)
    recognizing.add_audio(parser)


def run(args: Namespace) -> int:
    audio = recognizing.audio_set(args)
    with recognizing.progress("writing", len(audio)) as advance:
        written = augment(
            audio, args.condition, args.output, seed=args.seed, pcm16=args.pcm16, progress=advance
        )
    recognizing.note_failures(written.failed)
    if audio.references is None:
        note(f"found no references for the ids of {args.audio}; for texts, add --ref FILE")
    seconds = sum(row["duration"] for row in written.rows)
    note(
        f"wrote {plural(len(written.rows), 'clip')}, {seconds:.1f} s, listed in {written.manifest}"
    )
    return 1 if written.failed else 0
