"""NIST's UEM, the parts of each recording to score: `recording channel start end`."""

from __future__ import annotations

from typing import NamedTuple

from misheard.data.segments import Segment
from misheard.formats.source import ONLY_UTF8, Path, Source
from misheard.formats.timed import parsing
from misheard.text.checksum import checksum

_LAYOUT = "a UEM line is: recording channel start end"


class Uem(NamedTuple):
    source: str
    regions: tuple[Segment, ...]

    @property
    def checksum(self) -> str:
        """The regions' checksum. Stored results hold it, so the text summed must not change."""
        return checksum(
            f"Segment(id='', recording={each.recording!r}, channel={each.channel!r}, "
            f"speaker=None, start={each.start!r}, end={each.end!r}, text='', labels=(), "
            "ignored=False, confidences=())"
            for each in self.regions
        )


def read_uem(path: Path) -> Uem:
    source = Source(path, "utf-8", ONLY_UTF8)
    regions = []
    for number, cells in parsing.rows(source):
        if len(cells) != 4:
            raise source.error(number, f"expected 4 fields, not {len(cells)}; {_LAYOUT}")
        with source.at_line(number, _LAYOUT):
            regions.append(Segment("", cells[0], cells[1], None, *parsing.span(*cells[2:]), ""))
    if not regions:
        raise source.empty()
    return Uem(source.name, tuple(regions))
