"""What the result for words, a `Score`, shares with that for who spoke when, a `Diarization`."""

import unicodedata
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from misheard.data.counts import Counts, error_rate
from misheard.data.description import Fields, Tabular
from misheard.data.tables import FixedForm, Section, merge_tables
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.pairing.matching import Settings
from misheard.scoring.metric import MetricResult
from misheard.scoring.settings import Signature, describe, make_settings
from misheard.scoring.utterances import Inputs, Shard
from misheard.text.languages import LANGUAGES
from misheard.text.normalization import AUTO

if TYPE_CHECKING:
    from misheard.text.languages.language import Language

_FIGURES = "hyp_len ser sentences sentence_errors mer wil wip signature".split()


class Result(Counts, Tabular):
    """One system's errors on one test set. The results of its shards add up, with `+` or `sum`.

    Attributes:
        missing: The ids of references without a hypothesis.
        extra: The ids of hypotheses without a reference.
        name, dataset, language: The labels that it was given, when it was scored or stored.
    """

    TABLES = ("utterances",)

    settings: Settings
    missing: list[Hashable]
    extra: list[Hashable]
    name: str | None = None
    dataset: str | None = None
    language: str | None = None

    if TYPE_CHECKING:
        # Each kind has these in its own way. Its `units`, utterances or recordings, are `Counts`
        # with an `id`: all that comparing and the report need.
        @cached_property
        def signature(self) -> Signature: ...
        @cached_property
        def metrics(self) -> dict[str, MetricResult]: ...
        @property
        def units(self) -> Sequence[Any]: ...
        @property
        def metric(self) -> str: ...
        @property
        def sentences(self) -> int: ...
        @property
        def sentence_errors(self) -> int: ...
        @property
        def scripts(self) -> Mapping[str, Counts]: ...
        @property
        def chosen_paths(self) -> bool: ...
        @property
        def was_stored(self) -> bool: ...
        def summary(self) -> FixedForm: ...
        def without(self, ids: Collection[Hashable]) -> "Result": ...
        def with_metrics(self, **options: Any) -> "Result": ...
        def _parts(self) -> Sequence[Shard | Inputs]: ...

    @property
    def ids(self) -> list[Hashable]:
        return [each.id for each in self.units]

    @property
    def failures_note(self) -> str | None:
        """A sentence about its failed utterances, if they explain much of its errors."""
        return None

    @property
    def ser(self) -> float:
        """Sentence error rate: the share of utterances with any error."""
        return error_rate(self.sentence_errors, self.sentences)

    @cached_property
    def ref(self) -> Transcripts:
        """The references, with any speakers, times and columns."""
        return _joined([part.ref for part in self._parts()])

    @cached_property
    def hyp(self) -> Transcripts:
        """The hypotheses. A stored result has only each reference's share of them."""
        return _joined([part.hyp for part in self._parts()])

    @cached_property
    def spoken_profile(self) -> str | None:
        """The profile of the references' language, if that is known. For several it is `auto`."""
        from misheard.scoring.languages import spoken_profile

        return spoken_profile(self.settings, self.ref, self.language)

    @property
    def ref_language(self) -> "Language | None":
        """The references' one language: by the profile, `language`, a column, or their words."""
        code = self.spoken_profile
        return None if code in (None, AUTO) else LANGUAGES[str(code)]

    def options_lost(self, **options: Any) -> list[str]:
        """What a stored result was scored with, but cannot hold and is not given here."""
        had = self.signature.settings
        has = make_settings(**{**self.settings.options, **options}).fields()
        files = ("rules", "dictionary", "glm", "uem")
        stored = (name for name, value in had.items() if name in files or "custom(" in value)
        return [name for name in stored if had[name] != has.get(name)]

    def settings_with(self, **options: Any) -> Settings:
        """Its settings with these keywords changed."""
        return make_settings(**{**self.settings.options, **options})

    @staticmethod
    def signature_fields(settings: Settings) -> dict[str, str]:
        """What the signature of such a result says of these settings."""
        return settings.fields()

    def _labelled(self, other: Self) -> Self:
        for name in ("missing", "extra", "name", "dataset", "language"):
            setattr(other, name, getattr(self, name))
        other.language = other.settings.options.get("language") or self.language
        return other

    def __radd__(self, other: int) -> Self:
        return self if other == 0 else NotImplemented  # where `sum` starts

    def _require_addable(self, other: "Result") -> None:
        if (ours := self._way()) != (theirs := other._way()):
            raise InputError(
                f"cannot add scores with different settings, {describe(ours)} and "
                f"{describe(theirs)}; score every shard the same way"
            )

    def _way(self) -> dict[str, str]:
        """The settings that shards must share. Only some of them may have alternatives."""
        fields = self.signature.settings.items()
        return {name: value for name, value in fields if name not in ("length", "profiles")}

    def _describe(self) -> str:
        return f"metric={self.metric!r}, {super()._describe()}, sentences={self.sentences}"

    def sections(self) -> list[Section]:
        return [self.summary(), *self.detail_sections()]

    def detail_sections(self, without: Collection[str] = ()) -> list[Section]:
        """Each metric that `without` does not name."""
        metrics = (each for name, each in self.metrics.items() if name not in without)
        return merge_tables(part for each in metrics for part in each.sections(self.metric))

    def fields(self) -> Fields:
        return {
            "metric": self.metric,
            **self.count_fields(),
            **{name: getattr(self, name) for name in _FIGURES},
            "unicode_version": unicodedata.unidata_version,
            "scripts": {name: counts.count_fields() for name, counts in self.scripts.items()},
            "missing": self.missing,
            "extra": self.extra,
            "as_spoken": None,
            "metrics": self.metrics,
        }


def _joined(parts: list[Transcripts]) -> Transcripts:
    # The batches of one stream, and the shards of one stored result, may share their inputs.
    first, *others = {id(part): part for part in parts}.values()
    return first.followed_by(*others) if others else first
