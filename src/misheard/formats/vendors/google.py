"""Google's Speech-to-Text, versions 1 and 2, from its REST interface or its SDKs; and Riva."""

from typing import Any

from misheard.errors import InputError
from misheard.formats.guessing import most
from misheard.formats.vendors.shape import (
    Items,
    Shape,
    find,
    find_all,
    find_text,
    milliseconds,
    number,
)

_WORDS = "alternatives.0.words.*"
_START = "startTime|start_time|startOffset|start_offset"
# No word lasts this many seconds, and few are over in this many milliseconds.
_WORD_LENGTH = 10
_BATCH = "inlineResult.transcript|inline_result.transcript|transcript"


def _parts(document: Any) -> list[Any]:
    """The response, out of the operation or the batch that may wrap it."""
    response = find(document, "response|.")
    if not isinstance(files := find(response, "results"), dict):
        return [response]
    inlined = (find(file, _BATCH) for file in files.values())
    found = [each for each in inlined if find(each, "results")]
    if found and len(files) > 1:
        raise InputError(f"it has the results for {len(files)} recordings; save each on its own")
    return found


def _fits(document: Any) -> bool:
    # The response to silence has only the bill.
    marks = "results.*.alternatives|totalBilledTime|total_billed_time|metadata.totalBilledDuration"
    return any(find(part, marks) is not None for part in _parts(document))


def _seconds(time: Any) -> float | None:
    """Read "1.5s", or {"seconds": "1", "nanos": 500000000}, from which zeros are left out."""
    if isinstance(time, dict):
        whole, fraction = number(time.get("seconds")), number(time.get("nanos"), 10**9)
        return round((whole or 0) + (fraction or 0), 9)
    return number(time.removesuffix("s") if isinstance(time, str) else time)


def _speaker(word: Any) -> Any:
    """The word's speaker. The SDKs write "" and 0 for none."""
    return find(word, "speakerLabel|speaker_label") or find(word, "speakerTag|speaker_tag") or None


def _last_words(response: Any) -> list[Any]:
    return find_all(find_all(response, "results.*")[-1], _WORDS)


def _repeats_words(document: Any) -> bool:
    """Whether the last result lists every word again, as version 1 does to give the speakers."""
    results = [result for part in _parts(document) for result in find_all(part, "results.*")]
    last = find(results[-1], _WORDS) if len(results) > 1 else None
    if not _speaker(last):
        return False
    earlier = [word for result in results[:-1] for word in find_all(result, _WORDS)]
    if not any(map(_speaker, earlier)):
        return True
    start = _seconds(find(last, _START)) or 0
    return any((_seconds(find(word, "endTime|end_time")) or 0) > start for word in earlier[:1])


def _transcript(result: Any) -> str:
    return find_text(result, "alternatives.0.transcript").strip()


def _text(response: Any) -> str:
    """The results' texts. The last one's is left out if it too repeats all the others."""
    *earlier, last = map(_transcript, find_all(response, "results.*"))
    repeats = "".join(last.split()) == "".join("".join(earlier).split())
    said_once = repeats and len("".join(map(_word, _last_words(response)))) <= len(last)
    return "\n".join(filter(None, earlier if said_once else [*earlier, last]))


def _word(word: Any) -> str:
    """A word, without the reading that follows it in Japanese or the mark of a word's start."""
    return find_text(word, "word").partition("|")[0].replace("▁", "")


_WORD_ITEMS = Items(
    _WORDS,
    _word,
    _START,
    "endTime|end_time|endOffset|end_offset",
    confidence=lambda word: find(word, "confidence") or None,
    speaker=_speaker,
    seconds=_seconds,
)
PLAIN = Shape(
    _fits,
    _parts,
    segments=Items("results.*", _transcript, channel="channelTag|channel_tag"),
    segment_words=_WORD_ITEMS,
)
DIARIZED = Shape(_repeats_words, _parts, _text, words=_WORD_ITEMS._replace(path=_last_words))


def _is_riva(document: Any) -> bool:
    """Whether it is from NVIDIA's Riva, which has Google's layout with times in milliseconds."""
    if find(document, "results.*.audioProcessed|results.*.audio_processed") is not None:
        return True
    words = find_all(document, f"results.*.{_WORDS}")
    times = [(find(word, _START) or 0, find(word, "endTime|end_time")) for word in words]
    return most(
        type(start) is int and type(end) is int and end - start >= _WORD_LENGTH
        for start, end in times
    )


_RIVA_WORDS = _WORD_ITEMS._replace(seconds=milliseconds)
RIVA = PLAIN._replace(fits=_is_riva, segment_words=_RIVA_WORDS)
# Its speakers count from 0, which its JSON leaves out.
RIVA_DIARIZED = PLAIN._replace(
    fits=lambda x: _is_riva(x) and any(map(_speaker, find_all(x, f"results.*.{_WORDS}"))),
    segment_words=_RIVA_WORDS._replace(speaker=lambda word: _speaker(word) or 0),
)
