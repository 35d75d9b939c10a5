"""The settings that decide what the tokens are, which of them meet, and how they are aligned."""

from collections.abc import Mapping
from functools import lru_cache
from math import inf
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from misheard.errors import InputError, quote, require_choice
from misheard.pairing.batches import Missing
from misheard.text.normalization import Normalization
from misheard.text.tokenizer import Tokenization, Tokenizer

if TYPE_CHECKING:
    from misheard.formats.timed.uem import Uem
    from misheard.text.choices.glm_rules import Glm
else:
    Glm = Uem = object

SpeakerMetric: TypeAlias = Literal["cp", "tcp", "orc"]
# What each puts before "WER" or "CER".
SPEAKER_METRICS = {"cp": "cp", "tcp": "tcp", "orc": "ORC-"}
USUAL_COLLAR = 5.0
BY_TIME = "by-time"
REALIGNED = "realigned"


class Matching(NamedTuple):
    """The settings for alternatives, times and speakers.

    `segments` says how a recording's words were shared among the reference's segments.
    `collar` is tcp's, and `der_collar` the diarization error rate's.
    """

    alternatives: bool | None = None
    optional_words: bool = False
    fragments: bool = False
    glm: Glm | None = None
    uem: Uem | None = None
    segments: str | None = None
    speakers: SpeakerMetric | None = None
    collar: float = 0.0
    der_collar: float = 0.0
    skip_overlap: bool = False

    @property
    def aligns_recordings(self) -> bool:
        """Whether whole recordings are aligned, and not one utterance at a time."""
        return bool(self.speakers) or self.segments == REALIGNED

    def fields(self) -> dict[str, str]:
        """What a signature says of them. A setting that is off is left out."""
        has_collar = self.speakers == "tcp" or self.der_collar > 0
        fields = {
            "optional": self.optional_words and "words",
            "fragments": self.fragments and "matched",
            "glm": self.glm and self.glm.checksum,
            "uem": self.uem and self.uem.checksum,
            "segments": self.segments,
            "speakers": self.speakers,
            "collar": has_collar and f"{self.collar or self.der_collar:g}",
            "overlap": self.skip_overlap and "skipped",
        }
        return {name: str(value) for name, value in fields.items() if value}


PLAIN = Matching()


class Settings(NamedTuple):
    """How texts are scored. `options` has the keywords that were given, with their files read."""

    normalization: Normalization
    tokenization: Tokenization
    aligner: str
    missing: Missing
    matching: Matching
    options: Mapping[str, Any]

    def tokenizer(self) -> Tokenizer:
        try:
            hash((self.normalization, self.tokenization))
        except TypeError:
            # A user's normaliser or segmenter need not be hashable.
            return Tokenizer(self.normalization, self.tokenization, self.aligner)
        return _cached_tokenizer(self.normalization, self.tokenization, self.aligner)

    @property
    def strips_wrappers(self) -> bool:
        return bool(self.options.get("strip_wrappers"))

    def fields(self) -> dict[str, str]:
        """What a signature says of them."""
        return {
            **self.tokenization.fields(),
            **self.normalization.fields(),
            "aligner": self.aligner,
            "missing": self.missing,
            **self.matching.fields(),
            **({"wrappers": "stripped"} if self.strips_wrappers else {}),
        }


_cached_tokenizer = lru_cache(maxsize=32)(Tokenizer)


def make_matching(options: Mapping[str, Any]) -> Matching:
    """The `Matching` that the keywords of `score` ask for. `options` has every one of them."""
    if (speakers := options["speakers"]) is not None:
        require_choice("speaker metric", speakers, SPEAKER_METRICS)
        if any(options[name] for name in ("resegment", "optional_words", "fragments", "glm")):
            raise InputError(
                "--speakers cannot be combined with --resegment, --optional-words, --fragments "
                "or --glm; leave one out (--rules takes equivalents that are not a choice)"
            )
    collar = _collar(options["collar"], speakers)
    matching = Matching(
        alternatives=None if options["alternatives"] is None else bool(options["alternatives"]),
        optional_words=options["optional_words"],
        fragments=options["fragments"],
        glm=options["glm"],
        uem=options["uem"],
        segments=REALIGNED if options["resegment"] else None,
        speakers=speakers,
        collar=collar if speakers == "tcp" else 0.0,
        der_collar=0.0 if speakers == "tcp" else collar,
        skip_overlap=options["skip_overlap"],
    )
    return PLAIN if matching == PLAIN else matching


def _collar(collar: float | None, speakers: str | None) -> float:
    if collar is None:
        return USUAL_COLLAR if speakers == "tcp" else 0.0
    if not (isinstance(collar, int | float) and 0 <= collar < inf):
        raise InputError(f"the collar is a number of seconds, from 0 up, not {quote(collar)}")
    return float(collar)
