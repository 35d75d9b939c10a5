"""`misheard compat wenet`"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator

from misheard.cli.compat import add_missing, boolean
from misheard.cli.console import note, show_text
from misheard.cli.flags import positive
from misheard.cli.parser import Parser
from misheard.compat.keyed_files import align_all, note_unpaired, open_text, read_keyed, some
from misheard.compat.wenet import ReportLayout, report
from misheard.compat.wenet_tokens import Tokens
from misheard.errors import InputError
from misheard.kernels.rule import RULES

_PADDINGS = {"space": " ", "underline": "_"}


def wenet(words: list[str]) -> int:
    parser = _parser()
    args, unknown = parser.parse_known_args(words)
    for word in unknown:
        if not word.startswith("-"):
            parser.error("give two files, and write each option as --name=value")
        note(f"{word} is not an option, and is ignored")
    tokens = Tokens(args.char, args.cs, args.rt, _lines(args.ig), _lines(args.splitfile))
    clusters = list(_clusters(args.cluster, tokens))
    refs, hyps = read_keyed(args.ref, note), read_keyed(args.hyp, note)
    aligned = align_all(refs, hyps, tokens, RULES["wenet"], args.missing)
    layout = ReportLayout(args.v, _PADDINGS[args.padding_symbol], args.maxw)
    show_text(report(aligned.alignments, layout, clusters))

    note_unpaired(aligned, args.missing, "WeNet", note)
    if args.char and (cut := [key for key in refs.ids if not key.isascii() and len(key) > 1]):
        note(f"{some('id', cut)} read whole; WeNet cuts ids that are not ASCII")
    if not any(each.ref for each in aligned.alignments.values()):
        note("the references have no tokens, so their length counts as 1; WeNet gives 0.00 %")
    return 0


def _parser() -> Parser:
    parser = Parser(
        prog="misheard compat wenet",
        usage="%(prog)s [options] REF HYP",
        description="Score as WeNet's compute-wer.py does.",
        examples="misheard compat wenet --char=1 --v=1 ref.txt hyp.txt",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("ref", metavar="REF", help="the references, as `id text` lines")
    add("hyp", metavar="HYP", help="the hypotheses")
    add("--char", type=_switch, default=False, metavar="0|1", help="cut Chinese into characters")
    add("--cs", type=_switch, default=False, metavar="0|1", help="be case-sensitive")
    add("--rt", type=_switch, default=True, metavar="0|1", help="remove <tags> (default: 1)")
    add("--v", type=_verbosity, default=1, metavar="0|1|2", help="how much to print (default: 1)")
    add("--ig", metavar="FILE", help="words to ignore, one to a line")
    add("--splitfile", metavar="FILE", help="lines of a word and then its parts")
    add("--cluster", metavar="FILE", help="groups to score apart: <Name> word word </Name>")
    add("--maxw", type=positive, default=sys.maxsize, metavar="N", help="tokens in each row")
    add(
        "--padding-symbol",
        type=str.lower,
        choices=_PADDINGS,
        default="space",
        help="what fills a gap (default: space)",
    )
    add_missing(parser)
    return parser


def _switch(word: str) -> bool:
    is_on = int(word) != 0 if word.isdecimal() else boolean(word)
    if not is_on and word != "0":
        note(f"{word!r} turns an option off; WeNet takes anything but 0 to turn it on")
    return is_on


def _verbosity(word: str) -> int:
    return int(word) if word.isdecimal() else _switch(word)


def _lines(path: str | None) -> list[str]:
    return open_text(path).lines() if path else []


def _clusters(path: str | None, tokens: Tokens) -> Iterator[tuple[str, set[str]]]:
    if not path:
        return
    found = re.findall(r"<([^\s/<>]+)>(.*?)</\1>", " ".join(_lines(path)))
    if not found:
        raise InputError(f"{path} has no group; write each as <Name> word word </Name>")
    for name, words in found:
        yield name, set(tokens.fold(words).split())
