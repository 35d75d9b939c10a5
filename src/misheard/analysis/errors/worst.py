"""The worst errors: the differences as spoken by their severity, each in its written context."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from misheard.analysis.errors.explanation import Explainer, Followed, Judged, Wrong
from misheard.data.catalogue import headings, labelled, listed, say, title_of
from misheard.data.escape import for_terminal
from misheard.data.tables import FixedForm, Table
from misheard.scoring.judging.differences import Difference, Error
from misheard.scoring.judging.judges import Judges
from misheard.scoring.judging.severity import Weighed
from misheard.scoring.judging.trace import Trace

_CONTEXT_WORDS = 4
# A terminal shows this many characters from each end of a long stretch.
_SHOWN_ENDS = 30


class WorstError(NamedTuple):
    """`ref` was heard as `hyp`, between the reference's words `before` and `after`.

    `cause` is that of most of its errors. `meaning` is the kind of its change of meaning, if any.
    """

    id: Hashable
    severity: float
    before: str
    ref: str
    hyp: str
    after: str
    cause: str
    meaning: str


class WorstErrors:
    """All of a score's differences, ranked. Only those asked for are found in the written texts."""

    def __init__(
        self, wrong: list[Wrong], followed: list[Followed], explainer: Explainer, judges: Judges
    ) -> None:
        self._ranked: list[tuple[Weighed, _Located]] = []
        for own, sources in zip(wrong, followed, strict=True):
            judged = explainer.judged(own.utterance)
            located = _Located(own, judged, sources)
            self._ranked += [(each, located) for each in judges.weigh(located.id, judged.heard)]
        # The id settles ties, and not the row.
        self._ranked.sort(key=lambda pair: (-pair[0].severity, str(pair[1].id)))

    def first(
        self, count: int | None = None, key: Hashable = None
    ) -> list[tuple[WorstError, Difference]]:
        """The worst of all, or of the utterance with this id, each with its errors as scored."""
        chosen = (pair for pair in self._ranked if key is None or pair[1].id == key)
        return [located.describe(each) for each, located in islice(chosen, count)]


class _Located:
    """One utterance, with the way from its errors as spoken to its texts and its scored errors."""

    def __init__(self, wrong: Wrong, judged: Judged, followed: Followed) -> None:
        self.id = wrong.utterance.id
        self._wrong, self._judged, self._followed = wrong, judged, followed

    def describe(self, weighed: Weighed) -> tuple[WorstError, Difference]:
        difference, severity, meaning = weighed
        sources = {source for error in difference.errors for source in self._sources[error]}
        scored = [self._errors[at] for at in sorted(x for y in sources for x in self._parts[y])]
        # Only the scored errors have the causes that come from outside their utterance.
        causes = [x.cause for x in scored] or [self._causes[x] for x in difference.errors]
        [(cause, _)] = Counter(causes).most_common(1)
        context = round(_CONTEXT_WORDS * self._judged.heard.judge.lexicon.tokens_per_word)
        texts = self._trace.in_context(difference, context)
        error = WorstError(self.id, severity, *texts, cause, meaning)
        return error, Difference.of(scored or self._errors)

    @cached_property
    def _errors(self) -> list[Error]:
        return self._wrong.errors

    @cached_property
    def _trace(self) -> Trace:
        return self._judged.trace(self._wrong)

    @cached_property
    def _causes(self) -> dict[Error, str]:
        reasons = zip(self._judged.errors, self._judged.reasons, strict=True)
        return {error: reason.cause for error, (reason, _) in reasons}

    @cached_property
    def _parts(self) -> dict[range, list[int]]:
        """For each source, which is a run of errors as spoken, the scored errors that it has."""
        parts = defaultdict(list)
        for number, source in enumerate(self._followed.sources):
            parts[source].append(number)
        return parts

    @cached_property
    def _sources(self) -> dict[Error, list[range]]:
        """For each error as spoken, the sources that hold it."""
        sources = defaultdict(list)
        for source in self._parts:
            for at in source:
                sources[self._judged.errors[at]].append(source)
        return sources


def describe_worst(errors: Sequence[WorstError]) -> FixedForm:
    """A table; but two lines each in a terminal, whose columns are too narrow for a sentence."""
    rows = [(_in_context(each), f"{each.severity:.2f}", _why(each), each.id) for each in errors]
    table = Table(headings("view.worst", "severity", "cause", "in"), rows, "<><<")
    return FixedForm("\n".join([say("view.worst"), *worst_lines(errors)]), [table])


def worst_lines(errors: Iterable[WorstError]) -> list[str]:
    lines = []
    for each in errors:
        lines += [
            f"{each.severity:7.2f}  {_in_context(each)}",
            " " * 9 + labelled(each.id, _why(each)),
        ]
    return list(map(for_terminal, lines))


def _in_context(error: WorstError) -> str:
    change = f"[{_shortened(error.ref) or '*'} → {_shortened(error.hyp) or '*'}]"
    return " ".join(f"{error.before} {change} {error.after}".split())


def _why(error: WorstError) -> str:
    cause = title_of("cause", error.cause).lower()
    return listed([cause, title_of("flip", error.meaning)]) if error.meaning else cause


def _shortened(text: str) -> str:
    if len(text) <= 3 * _SHOWN_ENDS:
        return text
    return f"{text[:_SHOWN_ENDS]} ... {text[-_SHOWN_ENDS:]}"
