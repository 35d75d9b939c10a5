"""Praat's TextGrid, in its long or its short text form."""

import codecs
import re
from operator import lt

from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats.format_table import Request
from misheard.formats.source import Source, within
from misheard.formats.timed.parsing import span
from misheard.formats.timed.tiers import Tier, of_tiers
from misheard.lazy import lazy_pattern
from misheard.text.characters import HAN_OR_KANA

_REMEDY = 'open it in Praat, and choose "Save as text file"'
# The number of tiers follows "<exists>". A tier's own size follows its class, name, start and end.
_SIZE = re.compile(r'(?:<exists>\n|"(?:Interval|Text)Tier"\n(?:.*\n){3})[^\d\n]*(\d{1,9})\n')
# Praat writes a time near zero with an exponent, which praatio does not read.
_EXPONENT = re.compile(r"^((?:xmin|xmax|number) = )(-?\d(?:\.\d+)?e-\d+)$", re.MULTILINE)
# praatio takes "item [" for the start of a tier even inside a text, so those brackets are hidden.
_BRACKET_IN_TEXT = re.compile(r"\[(?! *\d* *\] *:?$)", re.MULTILINE)
# AISHELL-4 marks sounds as <$> or <%>, and overlapping speech as &这样&.
_SOUND = re.compile(r"<([%$#_-])>")
_OVERLAP = lazy_pattern(rf"&(?=[^&]*&)(?=[{HAN_OR_KANA}<])([^&]*)&")


def read(source: Source, request: Request) -> list[Transcripts]:
    from praatio.utilities.errors import PraatioException
    from praatio.utilities.textgrid_io import parseTextgridStr

    text = _text(source)
    try:
        found = parseTextgridStr(_BRACKET_IN_TEXT.sub("\0", text), True)["tiers"]
    except (PraatioException, ValueError, IndexError):
        raise InputError(f"{source.name} is a damaged TextGrid; {_REMEDY}") from None
    # praatio stops without a word where a file is cut short. Some aligners state too small a size.
    sizes = [len(found), *(len(tier["entries"]) for tier in found)]
    stated = list(map(int, _SIZE.findall(text)))
    if len(sizes) != len(stated) or any(map(lt, sizes, stated)):
        raise InputError(
            f"{source.name} does not have as many tiers and intervals as it states, so it may be "
            f"cut short; copy it again, or {_REMEDY}"
        )
    if not (found := [tier for tier in found if tier["class"] == "IntervalTier"]):
        raise InputError(f"{source.name} has no tier of intervals; write the speech in one")
    tiers = []
    for tier in found:
        name = tier["name"].replace("\0", "[")
        with within(f"{source.name}, tier {quote(name)}"):
            tiers.append(Tier(name, [_segment(*each) for each in tier["entries"] if each[2]]))
    return [of_tiers(tiers, source.name, "textgrid", request)]


def _text(source: Source) -> str:
    """The file as praatio expects it: no indents, and no blank line but the header's."""
    if source.extension == ".textgrid":
        data = source.data()
        # Praat saves in UTF-16 as soon as a text is not ASCII.
        is_wide = data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE))
        try:
            lines = data.decode("utf-16" if is_wide else source.encoding).splitlines()
        except UnicodeError:
            lines = []
    else:
        lines = source.lines()
    lines = list(filter(None, map(str.strip, lines)))
    if "ooTextFile" not in "".join(lines[:1]):
        raise InputError(
            f"{source.name} is not a TextGrid in {source.encoding} or UTF-16 text; name its "
            f"--encoding, or {_REMEDY}"
        )
    text = "\n".join([*lines[:2], "", *lines[2:], ""])
    return _EXPONENT.sub(lambda match: f"{match[1]}{abs(float(match[2])):.9f}", text)


def _segment(start: str, end: str, label: str) -> Segment:
    text = _SOUND.sub(r"<|\1|>", _OVERLAP.sub(r"\1", label.replace("\0", "[")))
    return Segment("", "", "", None, *span(start, end), text)
