"""One HTML file in which to see, search and share the errors."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from misheard.analysis.comparison.leaderboard.board import Leaderboard
from misheard.analysis.study import Study, study
from misheard.data.catalogue import worded_in
from misheard.data.description import Fields
from misheard.errors import InputError, quote
from misheard.formats.output import refuse_overwriting
from misheard.formats.source import Path
from misheard.pairing.inputs import Texts
from misheard.pairing.speakers import Speakers, split_speakers
from misheard.report.audio_links import Audio, audio_data
from misheard.report.document import SMALLER, write_document
from misheard.report.page_data.leaderboard_data import leaderboard_data
from misheard.report.page_data.whole import set_data
from misheard.scoring.groups import Grouping
from misheard.scoring.options import Options, spelled_out
from misheard.scoring.result import Result
from misheard.scoring.systems import Systems, by_name, score_systems

_MOST_UTTERANCES = 1_000_000
_MOST_CHARACTERS = 300_000_000


@spelled_out(Options)
def write_report(
    ref: Texts | Leaderboard | None,
    systems: Systems | Path | None = None,
    path: Path | None = None,
    *,
    lang: str = "en",
    title: str | None = None,
    by: Grouping | Sequence[Grouping] | None = None,
    speakers: Speakers | None = None,
    utt2spk: Speakers | None = None,
    audio: Audio | None = None,
    embed_audio: bool = False,
    **options: Unpack[Options],
) -> dict[str, Result]:
    """Write a report that needs no other file and no network, and return each system's score.

    `write_report(leaderboard, path)` writes that of a leaderboard, which holds its own scores. It
    takes only `lang` and `title`. `write_report(table, path)` takes one table, as `compare` does.

    Args:
        ref: The references, as for `score`. None will do if any system is scored already.
        systems: For each name, its hypotheses, its `Score` or its stored result. The page opens
            on the best. Of two, the first is the baseline.
        lang: The language of the interface, "en" or "zh".
        speakers, utt2spk: As for `analyze`.
        by: Groupings to add to speaker, length, and the references' columns of few values.
        audio: Each id's or recording's audio file, as a mapping, a folder or a wav.scp. By
            default, the references' own audio paths.
        embed_audio: Put the audio in the report, rather than links to it.
    """
    if isinstance(ref, Leaderboard):
        if (path and systems) or any([by, speakers, utt2spk, audio, embed_audio, options]):
            raise InputError("a leaderboard's report takes only a path, lang and title")
        with worded_in(lang):
            write_leaderboard(ref, _as_path(path or systems), title)
        return {}
    if path is None and isinstance(systems, str | os.PathLike):
        systems, path = None, systems
    output = _as_path(path)
    ref, systems = by_name(ref, systems)
    speakers, scoring = split_speakers(speakers, utt2spk, options)
    if isinstance(ref, Mapping | list) and isinstance(systems, Mapping):
        _require_small(ref, 1 + len(systems))
    with worded_in(lang):
        scores = score_systems(ref, systems, scoring)
        require_reportable(scores, output)
        studied = study(scores, by, speakers)
        write_document(output, title, {"": with_audio(studied, output, audio, embed_audio)})
    return dict(studied.scores)


def write_leaderboard(
    board: Leaderboard, output: str, title: str | None = None, **more: Any
) -> None:
    """`more` adds to the leaderboard's view."""
    refuse_overwriting(output, board.files)
    for each in board.sets.values():
        require_reportable(each.scores, output)
    sets = {
        name: with_audio(study(scores, comparison=comparison), output)
        for name, scores, comparison in board.sets.values()
    }
    view = leaderboard_data(board) | more
    write_document(output, title or board.title, sets, leaderboard=view)


def with_audio(
    studied: Study, output: str, audio: Audio | None = None, embed: bool = False
) -> Fields:
    """A test set's data, with its audio."""
    first = next(iter(studied.scores.values()))
    return set_data(studied) | {"audio": audio_data(first, audio, embed, output)}


def require_reportable(scores: Mapping[str, Result], output: str) -> None:
    """Refuse to write over an input, or to write more than a browser can open."""
    refuse_overwriting(output, [x.source for each in scores.values() for x in (each.ref, each.hyp)])
    _require_small(next(iter(scores.values())).ref, 1 + len(scores))


def _as_path(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f'give the path of the report, such as "report.html", not {quote(path)}')
    return str(os.fspath(path))


def _require_small(ref: Mapping[Any, str] | list[str], sides: int) -> None:
    """Each system's texts are taken to be about as long as the references."""
    texts = ref.values() if isinstance(ref, Mapping) else ref
    characters = sides * sum(len(text) for text in texts if isinstance(text, str))
    for size, most, unit in (
        (len(texts), _MOST_UTTERANCES, "utterances"),
        (characters, _MOST_CHARACTERS, "characters of references and hypotheses"),
    ):
        if size > most:
            raise InputError(f"a report holds at most {most:,} {unit}, not {size:,}; {SMALLER}")
