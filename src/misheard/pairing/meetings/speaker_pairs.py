"""Who was taken for whom in a meeting, and what that cost."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TypeAlias

Assignment: TypeAlias = list[tuple[str | None, str | None]]


class RecordingResult:
    """One recording's speakers.

    `assignment` pairs each reference speaker with a hypothesis speaker, with None for a missing
    partner. Under ORC it pairs each reference segment's id with a hypothesis speaker instead.
    `heard_as` gives, under every metric, the hypothesis speaker for each reference segment's id.
    """

    def __init__(
        self,
        assignment: Assignment,
        heard_as: dict[str, str | None],
        missed_speakers: list[str],
        false_speakers: list[str],
        count_errors: Callable[[], tuple[int, int]],
    ) -> None:
        self.assignment = assignment
        self.heard_as = heard_as
        self.missed_speakers = missed_speakers
        self.false_speakers = false_speakers
        self._count_errors = count_errors

    @cached_property
    def errors_with_and_without_speakers(self) -> tuple[int, int]:
        """The two counts, made only when asked for, as that can take longer than the score did."""
        return self._count_errors()


class Attribution:
    """The speakers of every recording scored. Those of shards add up with `+`."""

    def __init__(
        self, recordings: Mapping[str, RecordingResult] | Iterable[tuple[str, RecordingResult]]
    ) -> None:
        self._results = list(recordings.items() if isinstance(recordings, Mapping) else recordings)

    @property
    def recordings(self) -> dict[str, RecordingResult]:
        return dict(self._results)

    @property
    def assignment(self) -> dict[str, Assignment]:
        return {name: result.assignment for name, result in self._results}

    @property
    def missed_speakers(self) -> int:
        """Reference speakers without a partner."""
        return sum(len(result.missed_speakers) for _, result in self._results)

    @property
    def false_speakers(self) -> int:
        """Hypothesis speakers without a partner."""
        return sum(len(result.false_speakers) for _, result in self._results)

    @property
    def errors_with_speakers(self) -> int:
        """The score's errors under cp and tcp. Under ORC, those that cp would count."""
        return sum(result.errors_with_and_without_speakers[0] for _, result in self._results)

    @property
    def errors_without_speakers(self) -> int:
        """The errors left once turns may change speaker. Under ORC, the score's errors."""
        return sum(result.errors_with_and_without_speakers[1] for _, result in self._results)

    @property
    def speaker_errors(self) -> int:
        """The errors that come from speaker attribution; never negative."""
        return self.errors_with_speakers - self.errors_without_speakers

    def __add__(self, other: Attribution) -> Attribution:
        if not isinstance(other, Attribution):
            return NotImplemented
        return Attribution(self._results + other._results)

    def __repr__(self) -> str:
        return (
            f"Attribution(recordings={len(self._results)}, "
            f"missed_speakers={self.missed_speakers}, false_speakers={self.false_speakers})"
        )
