"""NIST's RTTM: who spoke when, with no words. A folder of such files is read as one."""

import re
from math import inf

from misheard.data.segments import Segment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.formats import folder
from misheard.formats.format_table import Request
from misheard.formats.one_recording import recording_name
from misheard.formats.source import Source, extension_of

_LAYOUT = "an RTTM line is: SPEAKER recording channel start duration <NA> <NA> speaker <NA> <NA>"
_OTHER_TYPES = re.compile(
    r"(?i:SPKR-INFO|SEGMENT|NOSCORE|NO_RT_METADATA|LEXEME|NON-LEX|NON-SPEECH|FILLER|EDIT|IP|SU|CB"
    r"|A/P|type)$|[;#]"
)


def read(source: Source, request: Request) -> list[Transcripts]:
    files = [source]
    if source.is_folder:
        paths = folder.candidate_files(source.name)
        files = [Source(path, source.encoding) for path in paths if extension_of(path) == ".rttm"]
    turns: list[Segment] = []
    for file in files:
        _add_turns(file, turns)
    if not turns:
        raise InputError(f"{source.name} has no SPEAKER lines; {_LAYOUT}")
    return [Transcripts.of_diarization(turns, source.name, "rttm")]


def _add_turns(file: Source, turns: list[Segment]) -> None:
    for number, cells in enumerate(map(str.split, file.lines()), 1):
        if not cells or (cells[0] != "SPEAKER" and _OTHER_TYPES.match(cells[0])):
            continue
        if cells[0].upper() != "SPEAKER" or not 8 <= len(cells) <= 10:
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
        if cells[7] == "<NA>":
            raise file.error(number, f"it names no speaker; {_LAYOUT}")
        end = round(start + duration, 9)
        # pyannote writes "<NA>" for a recording that it has no name for.
        name = recording_name(file.name) if cells[1] == "<NA>" else cells[1]
        turns.append(Segment(name, name, cells[2], cells[7], start, end))
