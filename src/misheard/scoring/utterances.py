"""A score's utterances: stored as texts and rows of counts, and made into objects on demand."""

from array import array
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, overload

from misheard.data.alignment import Aligned, Alignment
from misheard.data.counts import Counts
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, require_choice
from misheard.kernels.phrasing import Memory
from misheard.pairing.batches import Batch
from misheard.pairing.inputs import HYPOTHESES, REFERENCES, Texts
from misheard.pairing.matching import Settings
from misheard.scoring.engine import row_at

if TYPE_CHECKING:
    from misheard.pairing.meetings.speaker_pairs import Attribution
    from misheard.scoring.embeddings import Model
    from misheard.scoring.judging.judges import Judges

ORDERS = ("errors", "severity")


class HasJudges(Protocol):
    @property
    def judges(self) -> "Judges": ...


class Inputs(NamedTuple):
    """What was scored. With `is_paired`, `hyp` has only each reference's share, as when stored."""

    ref: Transcripts
    hyp: Transcripts
    other_refs: Sequence[Texts] = ()
    is_paired: bool = False


class Shard:
    """The utterances that were scored in one go. A metric is given one, and iterates over it.

    Attributes:
        ref, hyp: The inputs, with their segments, words and speakers.
        settings: How they were scored. `settings.options` has the options of the metric too.
        attribution: In a meeting, who was paired with whom.
        aligned: By position, the pairs that their two texts alone would not align as scored.
        row_settings: Each pair's own, if each is scored by its own language.
        fingerprint: That of the references, if it is of more than their tokens.
        chosen_paths: Whether the references offer choices.
        wrappers: How often each wrapper was stripped from its hypotheses.
        memory: What the profile has made of its phrases and windows, for its alignments.
        rows: Once they are counted, each pair's reference tokens, S, D and I.
    """

    row_settings: Sequence[Settings] = ()
    fingerprint: int | None = None
    chosen_paths = False
    wrappers: Mapping[str, int] = {}

    def __init__(
        self,
        batch: Batch,
        settings: Settings,
        inputs: Inputs | None = None,
        aligned: Mapping[int, Aligned] | None = None,
        attribution: "Attribution | None" = None,
    ) -> None:
        self.batch = batch
        self.rows = array("i")
        self.settings = settings
        self.inputs = inputs
        self.aligned = aligned or {}
        self.attribution = attribution
        self.memory: Memory = {}

    @cached_property
    def judges(self) -> "Judges":
        """The judges of its errors, as far as this shard alone tells their language."""
        from misheard.scoring.judging.judges import Judges
        from misheard.scoring.languages import spoken_profile

        label = self.settings.options.get("language")
        return Judges(
            self.settings, self.ref, label, spoken_profile(self.settings, self.ref, label)
        )

    @cached_property
    def ref(self) -> Transcripts:
        return self.inputs.ref if self.inputs else self._listed(self.batch.refs, REFERENCES)

    @cached_property
    def hyp(self) -> Transcripts:
        return self.inputs.hyp if self.inputs else self._listed(self.batch.hyps, HYPOTHESES)

    def _listed(self, texts: list[str], source: str) -> Transcripts:
        ids: Any = self.batch.ids
        keyed = not isinstance(ids, range)
        return Transcripts(list(ids), texts, source=source, format="lines", keyed=keyed)

    @property
    def is_plain(self) -> bool:
        """Whether its pairs are just two texts each, with no choices or times."""
        matching = self.settings.matching
        has_markup = bool(matching.fields() or matching.alternatives)
        return self.ref.is_plain and not (has_markup or self.chosen_paths)

    def settings_of(self, position: int) -> Settings:
        return self.row_settings[position] if self.row_settings else self.settings

    def under(self, settings: Settings) -> "Shard":
        """The same utterances, with other options for the metrics."""
        from copy import copy

        shard = copy(self)
        shard.settings = settings
        vars(shard).pop("judges", None)
        return shard

    def __len__(self) -> int:
        return len(self.batch.refs)

    def __iter__(self) -> Iterator["Utterance"]:
        return (Utterance(self, index, self) for index in range(len(self)))


class Shards(NamedTuple):
    """A test set, paired. Only iterators, which are read as they are scored, give several."""

    shards: Iterable[Shard]
    missing: list[Hashable]
    extra: list[Hashable]


class Utterance(Counts):
    """One pair's counts. `ref` and `hyp` are the texts as given; `id` may be a position.

    `settings` are the score's, except that under `auto` they name this pair's own language.
    `position` is its index in the score's `utterances`.
    """

    __slots__ = ("_aligned", "_owner", "_shard", "hyp", "id", "position", "ref", "settings")

    def __init__(self, shard: Shard, index: int, owner: HasJudges, first: int = 0) -> None:
        super().__init__(*shard.rows[row_at(index)])
        self.id: Hashable = shard.batch.ids[index]
        self.ref = shard.batch.refs[index]
        self.hyp = shard.batch.hyps[index]
        self._aligned = shard.aligned.get(index)
        self._shard, self._owner = shard, owner
        self.position = first + index
        self.settings = shard.settings_of(index)

    @property
    def speaker(self) -> str | None:
        """Who said it, if the references tell."""
        speakers: Mapping[Any, str] = self._shard.ref.speakers
        return speakers.get(self.id)

    @property
    def chosen(self) -> tuple[str, str]:
        """The two texts as they were scored: of any alternatives, just the chosen ones."""
        return (self._aligned and self._aligned.chosen) or (self.ref, self.hyp)

    @property
    def alignment(self) -> Alignment:
        """The alignment behind the counts, worked out anew each time."""
        if self._aligned:
            return self._aligned.alignment
        memory = None if self._shard.row_settings else self._shard.memory
        return Alignment(*self.settings.tokenizer().align(self.ref, self.hyp, memory))

    @property
    def severity(self) -> float:
        """How bad the errors are for a reader, as `misheard.severity` gives it with no model."""
        if not self.errors:
            return 0.0
        return self._owner.judges.severity(self.id, *self.chosen, self.errors)

    @property
    def __dataclass_fields__(self) -> dict[str, Any]:
        """Its columns in `pd.DataFrame(utterances)`. A real dataclass would slow every import."""
        return _columns()

    def _identity(self) -> tuple[object, ...]:
        return self.id, self.ref, self.hyp, self._counts

    def _describe(self) -> str:
        return f"id={self.id!r}, {super()._describe()}"


@cache
def _columns() -> dict[str, Any]:
    from dataclasses import fields, make_dataclass

    names = ["id", *Counts(0, 0, 0, 0).count_fields(), "ref", "hyp"]
    return {each.name: each for each in fields(make_dataclass("Row", names))}


def worst_first(size: float, utterance: Utterance) -> tuple[float, float, str]:
    """A sort key: by errors or severity, then by rate. The id settles ties, and not the row."""
    return -size, -utterance.rate, str(utterance.id)


class Utterances(Sequence[Utterance]):
    """The scored utterances, in the order of the references."""

    def __init__(self, shards: Sequence[Shard], owner: HasJudges) -> None:
        self.shards, self._owner = shards, owner
        self._starts = [0, *accumulate(map(len, shards))]

    @property
    def ids(self) -> list[Hashable]:
        return [key for shard in self.shards for key in shard.batch.ids]

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Utterance]:
        for shard, first in zip(self.shards, self._starts, strict=False):
            for index in range(len(shard)):
                yield Utterance(shard, index, self._owner, first)

    @overload
    def __getitem__(self, index: int) -> Utterance: ...
    @overload
    def __getitem__(self, index: slice) -> list[Utterance]: ...
    def __getitem__(self, index: int | slice) -> Utterance | list[Utterance]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        if isinstance(index, str):
            raise TypeError("utterances are indexed by position; look ids up in .by_id()")
        position = range(len(self))[index]
        number = bisect_right(self._starts, position) - 1
        first = self._starts[number]
        return Utterance(self.shards[number], position - first, self._owner, first)

    def by_id(self) -> dict[Hashable, Utterance]:
        return {utterance.id: utterance for utterance in self}

    def severities(self, model: "Model | None" = None) -> list[float]:
        """Each utterance's severity. `model` is as for `misheard.severity`."""
        found = [utterance.severity for utterance in self]
        if model is None:
            return found
        from misheard.scoring.embeddings import severities_by_model

        added = iter(severities_by_model([each.chosen for each in self if each.errors], model))
        pairs = zip(self, found, strict=True)
        return [severity + next(added) if each.errors else 0.0 for each, severity in pairs]

    def worst(
        self, count: int | None = None, by: str = "errors", model: "Model | None" = None
    ) -> list[Utterance]:
        """Those with errors, worst first: `by` "errors" and then rate, or by "severity"."""
        from heapq import nsmallest

        require_choice("order", by, ORDERS)
        if model is not None and by != "severity":
            raise InputError('a model judges severity, so add by="severity"')
        sizes: Any = self.severities(model) if by == "severity" else (x.errors for x in self)
        wrong = (pair for pair in zip(sizes, self, strict=True) if pair[0])
        limit = len(self) if count is None else count
        return [each for _, each in nsmallest(limit, wrong, key=lambda x: worst_first(*x))]

    def __repr__(self) -> str:
        return f"<{len(self)} utterances>"
