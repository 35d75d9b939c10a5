"""Counts of edits, and of things found, and every rate that follows from them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from misheard.data.catalogue import headings
from misheard.data.tables import Table, figures_table, percent


class Counts:
    """Reference tokens and the edits that turn them into the hypothesis. Rates are fractions."""

    __slots__ = ("_counts",)

    def __init__(self, ref_len: int, substitutions: int, deletions: int, insertions: int) -> None:
        self._counts = (ref_len, substitutions, deletions, insertions)

    @property
    def ref_len(self) -> int:
        return self._counts[0]

    @property
    def substitutions(self) -> int:
        return self._counts[1]

    @property
    def deletions(self) -> int:
        return self._counts[2]

    @property
    def insertions(self) -> int:
        return self._counts[3]

    @property
    def errors(self) -> int:
        _, substitutions, deletions, insertions = self._counts
        return substitutions + deletions + insertions

    @property
    def hits(self) -> int:
        return self.ref_len - self.substitutions - self.deletions

    @property
    def hyp_len(self) -> int:
        return self.ref_len - self.deletions + self.insertions

    @property
    def rate(self) -> float:
        """Errors per reference token. It may exceed 1."""
        return error_rate(self.errors, self.ref_len)

    @property
    def mer(self) -> float:
        """Match error rate: the share of the alignment's steps that are errors."""
        return error_rate(self.errors, self.errors + self.hits)

    @property
    def wip(self) -> float:
        """Word information preserved: hits over reference length, times over hypothesis length."""
        if self.errors == 0:
            return 1.0
        return self.hits**2 / (self.ref_len * self.hyp_len or 1)

    @property
    def wil(self) -> float:
        """Word information lost."""
        return 1 - self.wip

    def as_row(self) -> tuple[int, int, int, int]:
        """Reference tokens, S, D and I."""
        return self._counts

    def count_fields(self) -> dict[str, Any]:
        """The rate and the counts, as JSON and CSV have them."""
        ref_len, substitutions, deletions, insertions = self._counts
        return {
            "rate": self.rate,
            "errors": self.errors,
            "ref_len": ref_len,
            "hits": self.hits,
            "substitutions": substitutions,
            "deletions": deletions,
            "insertions": insertions,
        }

    def _identity(self) -> tuple[object, ...]:
        return self._counts

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Counts) or type(other) is not type(self):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._counts)

    def _describe(self) -> str:
        return (
            f"rate={self.rate:.4f}, ref_len={self.ref_len}, substitutions={self.substitutions}, "
            f"deletions={self.deletions}, insertions={self.insertions}"
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._describe()})"


class Seconds(Counts):
    """Speaking time and its errors. They add up, and are tested, as tokens and their edits are."""

    __slots__ = ()

    scored = Counts.ref_len
    confusion = Counts.substitutions
    missed = Counts.deletions
    false_alarm = Counts.insertions

    def count_fields(self) -> dict[str, Any]:
        fields = {name: round(seconds, 6) for name, seconds in super().count_fields().items()}
        return fields | {"rate": self.rate}


def error_rate(errors: int, ref_len: int) -> float:
    return errors / (ref_len or 1)


def count_steps(ops: str) -> Counts:
    """From a letter for each step: C, S, D or I."""
    insertions = ops.count("I")
    return Counts(len(ops) - insertions, ops.count("S"), ops.count("D"), insertions)


def pool(parts: Iterable[Counts]) -> Counts:
    parts = list(parts)
    kind = Seconds if parts and isinstance(parts[0], Seconds) else Counts
    return kind(*map(sum, zip((0, 0, 0, 0), *(part._counts for part in parts), strict=True)))


def format_rate(counts: Counts) -> str:
    """In percent; or a dash if there are no reference tokens for it to be a share of."""
    return percent(counts.rate) if counts.ref_len else "-"


def format_counts(counts: Counts, width: int = 0) -> str:
    """As Kaldi prints them."""
    return (
        f"{format_rate(counts):>{width}} [ {counts.errors} / {counts.ref_len}, "
        f"{counts.insertions} ins, {counts.deletions} del, {counts.substitutions} sub ]"
    )


class Detection(NamedTuple):
    """How many of something each side has, and how many of those agree."""

    hits: int
    ref_count: int
    hyp_count: int

    @property
    def precision(self) -> float:
        return self.hits / max(1, self.hyp_count)

    @property
    def recall(self) -> float:
        return self.hits / max(1, self.ref_count)

    @property
    def f1(self) -> float:
        return 2 * self.hits / max(1, self.ref_count + self.hyp_count)

    def fields(self) -> dict[str, Any]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **self._asdict()}


def detection_table(title: str, rows: Iterable[tuple[str, Mapping[str, Any]]]) -> Table:
    """A table of named detections, each given by its `fields`."""
    cells = [
        (
            name,
            percent(each["precision"]) if each["hyp_count"] else "-",
            percent(each["recall"]) if each["ref_count"] else "-",
            percent(each["f1"]) if each["ref_count"] or each["hyp_count"] else "-",
            each["ref_count"],
            each["hyp_count"],
        )
        for name, each in rows
    ]
    return figures_table([title, *headings("precision", "recall", "f1", "in_ref", "in_hyp")], cells)
