"""NIST's RTTM: who spoke when, with no words. A folder of such files is read as one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import inf

from misheard.data.segments import NOISE, Segment, grouped
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats import folder
from misheard.formats.format_table import Request
from misheard.formats.one_recording import recording_name
from misheard.formats.source import Source, extension_of

_LAYOUT = "an RTTM line is: SPEAKER recording channel start duration <NA> <NA> speaker <NA> <NA>"
_TYPES_READ = ("SPEAKER", "NOSCORE", "NON-LEX", "LEXEME")
_OTHER_TYPES = re.compile(
    r"(?i:SPKR-INFO|SEGMENT|NO_RT_METADATA|NON-SPEECH|FILLER|EDIT|IP|SU|CB|A/P|type)$|[;#]"
)
# md-eval leaves out up to this many seconds on each side of a laugh, a breath or a cough.
_NOISE_MARGIN = 0.5


def read(source: Source, request: Request) -> list[Transcripts]:
    files = [source]
    if source.is_folder:
        paths = folder.candidate_files(source.name)
        files = [Source(path, source.encoding) for path in paths if extension_of(path) == ".rttm"]
    lines: dict[str, list[Segment]] = {kind: [] for kind in _TYPES_READ}
    for file in files:
        _add_lines(file, lines)
    if not (turns := lines["SPEAKER"]):
        raise InputError(f"{source.name} has no SPEAKER lines; {_LAYOUT}")
    if unscored := [*lines["NOSCORE"], *_around_noises(lines["NON-LEX"], turns, lines["LEXEME"])]:
        places = set(map(_place, turns))
        turns += [x._replace(speaker=None, ignored=True) for x in unscored if _place(x) in places]
    return [Transcripts.of_diarization(turns, source.name, "rttm")]


def _place(line: Segment) -> str:
    return f"{line.recording} {line.channel}"


def _around_noises(
    noises: list[Segment], turns: list[Segment], words: list[Segment]
) -> Iterator[Segment]:
    """Each noise with its margins, which stop at a word and at either end of a turn."""
    if not noises:
        return
    turns_at, words_at = (grouped((x for x in y if x.duration), _place) for y in (turns, words))
    for place, own in grouped((x for x in noises if x.duration), _place).items():
        starts = sorted(word.start or 0.0 for word in words_at.get(place, ()))
        ends = sorted(word.end or 0.0 for word in words_at.get(place, ()))
        edges = [time or 0.0 for x in turns_at.get(place, ()) for time in (x.start, x.end)]
        stops = sorted([0.0, *starts, *ends, *edges, inf])
        for noise in own:
            start, end = noise.start or 0.0, noise.end or 0.0
            # As many words have ended as have started, unless one is being said.
            if bisect_right(starts, start) == bisect_right(ends, start):
                start = max(start - _NOISE_MARGIN, stops[bisect_right(stops, start) - 1])
            if bisect_left(starts, end) == bisect_left(ends, end):
                end = min(end + _NOISE_MARGIN, stops[bisect_left(stops, end)])
            yield noise._replace(start=start, end=end, labels=(NOISE,))


def _add_lines(file: Source, lines: dict[str, list[Segment]]) -> None:
    for number, cells in enumerate(map(str.split, file.lines()), 1):
        if not cells or (cells[0] != "SPEAKER" and _OTHER_TYPES.match(cells[0])):
            continue
        kind = cells[0].upper()
        if kind != "SPEAKER" and kind in lines:
            # NIST stars a time that is a guess, and a word may have none.
            cells[3:5] = [cell.replace("*", "").replace("<NA>", "0") for cell in cells[3:5]]
        if kind not in lines or not 8 <= len(cells) <= 10:
            raise file.error(number, f"{_LAYOUT}, and its names have no spaces")
        try:
            start, duration = float(cells[3]), float(cells[4])
        except ValueError:
            start = duration = inf
        if not (start >= 0 and duration >= 0 and start + duration < inf):
            raise file.error(
                number,
                f"{quote(cells[3])} and {quote(cells[4])} are not a start and a duration; "
                f"write them in seconds, such as 1.25 ({_LAYOUT})",
            )
        if cells[7] == "<NA>" and kind == "SPEAKER":
            raise file.error(number, f"it names no speaker; {_LAYOUT}")
        end = round(start + duration, 9)
        # pyannote writes "<NA>" for a recording that it has no name for.
        name = recording_name(file.name) if cells[1] == "<NA>" else cells[1]
        lines[kind].append(Segment(name, name, cells[2], cells[7], start, end))
