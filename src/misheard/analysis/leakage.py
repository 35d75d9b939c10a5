"""Speakers and sentences of a test set that were also trained on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping
from itertools import islice, product
from os import PathLike
from typing import Any, NamedTuple, Unpack

from misheard.data.catalogue import say
from misheard.data.tables import paragraph
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote
from misheard.formats.format_table import Request
from misheard.formats.one_recording import recording_name
from misheard.formats.plain.id_detection import looks_like_id
from misheard.formats.reading import read_source
from misheard.formats.source import Path, Source
from misheard.pairing.inputs import Texts, read_paths
from misheard.pairing.speakers import Speakers, find_speakers
from misheard.scoring.options import ProfileOptions
from misheard.scoring.settings import make_settings
from misheard.text.choices.alternatives import Part, has_choices, parse
from misheard.text.normalization import Normalizer

_MOST_PATHS = 256


class Leakage(NamedTuple):
    """Of `utterances` in the test set, the ids that are in the training set by id and by text.

    `speakers` gives each shared speaker's test utterances; it is None if either side's are unknown,
    as `sentences` is if the training set has no texts.
    """

    utterances: int
    ids: list[Hashable]
    sentences: list[Hashable] | None
    speakers: dict[str, int] | None

    def summary(self) -> str:
        """Lines for people."""

        def found(items: Collection[object] | None, unknown: str = "") -> str:
            if items is None:
                return say(unknown)
            return f"{len(items)} ({examples(items)})" if items else say("leaks.none")

        speakers = found(self.speakers, "leaks.unknown")
        if self.speakers:
            speakers += say("leaks.spoken", count=sum(self.speakers.values()))
        return paragraph(
            [
                say("leaks", count=self.utterances),
                say("leaks.speakers", found=speakers),
                say("leaks.sentences", found=found(self.sentences, "leaks.unchecked")),
                say("leaks.ids", found=found(self.ids)),
            ]
        )


def leakage(
    test: Texts,
    train: Texts | Path,
    *,
    speakers: Speakers | None = None,
    train_speakers: Speakers | None = None,
    normalize: Normalizer = "basic",
    **options: Unpack[ProfileOptions],
) -> Leakage:
    """Find what of the test set is also in `train`: texts, or a file of texts or of ids.

    Sentences are compared after normalising, without their spaces.
    """
    if isinstance(train, str | PathLike):
        train = _read_training_list(train)
    test = read_paths(test, [])[0]
    tokenizer = make_settings(unit="char", normalize=normalize, **options).tokenizer()
    tested, trained = _by_id(test), _by_id(train)
    texts = [(key, tokenizer.spaced(text)) for key, text in _readings(test, tested)]
    trained_on = (tokenizer.spaced(text) for _, text in _readings(train, trained))
    seen = {text for _, text in texts}.intersection(trained_on) - {""}
    repeated = list(dict.fromkeys(key for key, text in texts if text in seen))
    keyed = all(
        isinstance(side, Mapping) and getattr(side, "keyed", True) for side in (test, train)
    )
    ours = find_speakers([*tested], test, speakers)
    theirs = find_speakers([*trained], train, train_speakers)
    # A training list may be of speakers.
    if theirs is None and ours is not None and not set(ours).isdisjoint(trained):
        theirs = list(map(str, trained))
    shared = None
    if ours is not None and theirs is not None:
        known = set(theirs)
        in_both = sorted(name for name in ours if name and name in known)
        shared = dict(Counter(in_both).most_common())
    return Leakage(
        len(tested),
        # Bare numbers start again in every file.
        [key for key in tested if keyed and key in trained and not str(key).isdigit()],
        repeated if any(trained.values()) else None,
        shared,
    )


def _readings(source: Texts, texts: Mapping[Hashable, str]) -> Iterator[tuple[Hashable, str]]:
    """Each text, or the first paths through it where its format reads braces as alternatives."""
    braces = isinstance(source, Transcripts) and source.has_alternatives
    for key, text in texts.items():
        for path in _paths(parse(text)) if braces and has_choices(text) else [text]:
            yield key, path


def _paths(parts: list[Part]) -> list[str]:
    ways = (
        [part] if isinstance(part, str) else [x for option in part.options for x in _paths(option)]
        for part in parts
    )
    return list(map(" ".join, islice(product(*ways), _MOST_PATHS)))


def _read_training_list(path: Path) -> Texts:
    source = Source(path, "utf-8")
    texts = read_source(source, None, Request({"ref": None}, alone=True), if_undecided="lines")
    # As in wav.scp, the "texts" may be where the audio is.
    if texts.keyed and all("/" in text and "." in text for text in texts.texts):
        return dict.fromkeys(texts, "")
    lines = [text.strip() for text in texts.texts if text.strip()]
    if not texts.keyed and all(line.isascii() and looks_like_id(line) for line in lines):
        return dict.fromkeys(map(recording_name, lines), "")
    return texts


def _by_id(texts: Any) -> Mapping[Hashable, str]:
    by_id: Mapping[Any, Any] = (
        texts
        if isinstance(texts, Mapping)
        else dict(enumerate([texts] if isinstance(texts, str) else texts))
    )
    if not by_id or not all(isinstance(text, str) for text in by_id.values()):
        raise InputError(f"leakage needs a string for each utterance, not {quote(texts)}")
    return by_id
