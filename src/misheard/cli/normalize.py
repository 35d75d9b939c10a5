"""`misheard normalize`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from misheard.cli import flags
from misheard.cli.console import note, show_text, writes_to_file
from misheard.cli.notes import describe
from misheard.cli.progress import ProgressBar
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.format_table import Request
from misheard.formats.reading import read_source
from misheard.formats.source import STDIN, Source
from misheard.scoring.languages import row_settings
from misheard.scoring.options import FileOptions, TextOptions
from misheard.scoring.settings import make_settings

USAGE = "[FILE]"
EXAMPLES = """\
misheard normalize hyp.txt > hyp.normalized.txt
echo "我用iPhone拍的。" | misheard normalize --unit mixed
echo "It costs twenty-three dollars." | misheard normalize --normalize en"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", default=STDIN, help="default: standard input"
    )
    reading = flags.add_options(parser, TextOptions, FileOptions)["reading"]
    reading.add_argument("--column", metavar="NAME", help="the column or key of the texts")


def run(args: Namespace) -> int:
    source = Source(args.file, args.encoding)
    request = Request(
        {"ref": args.column},
        args.id_column,
        alone=True,
        split=args.split,
        sheet=args.sheet,
        tiers=args.tiers,
    )
    # Nothing is paired here, so ids that look like words are safely treated as words.
    one_sentence = args.file == STDIN and not args.format and _is_one_sentence(source)
    texts = read_source(source, "lines" if one_sentence else args.format, request, "lines")
    if texts.keyed and (spaced := next((key for key in texts if len(key.split()) > 1), None)):
        raise InputError(
            f"{texts.source}: the id {quote(spaced)} has a space, so it cannot start an `id text` "
            "line; name another column with --id-column"
        )
    note(f"read {texts.source} as {describe(texts)}")
    with ProgressBar(wanted=writes_to_file()) as bar:
        lines = bar.track(_lines(texts, args), "normalising", len(texts))
        show_text(lines)
    return 0


def _is_one_sentence(source: Source) -> bool:
    head = source.head(2)
    return len(head) == 1 and not head[0][1].startswith(('{"', "[{"))


def _lines(texts: Transcripts, args: Namespace) -> Iterator[str]:
    chosen = flags.given(args, TextOptions)
    if args.unit is None and args.segmenter in (None, "reference") and not args.dictionary:
        chosen["segmenter"] = "space"
    own = row_settings(make_settings(**{"unit": "word", **chosen}), texts, texts.ids)
    last = None
    for key, text, settings in zip(texts.ids, texts.texts, own, strict=True):
        if settings is not last:
            last, tokenizer = settings, settings.tokenizer()
        spaced = tokenizer.spaced(text)
        yield f"{key} {spaced}".rstrip() if texts.keyed else spaced
