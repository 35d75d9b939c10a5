"""Find where the references are probably wrong: where most systems agree on something else."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Unpack

from misheard.analysis.comparison.comparable import line_up, require_references
from misheard.analysis.errors.votes import FEWEST_VOTES, Change, Runs, agreed_changes, changed
from misheard.data.alignment import Alignment
from misheard.data.catalogue import say
from misheard.data.counts import error_rate, pool
from misheard.data.description import Fields, Tabular
from misheard.data.escape import for_terminal
from misheard.data.tables import FixedForm, Section, Table, percent
from misheard.errors import InputError, plural
from misheard.kernels.calls import text_distance
from misheard.pairing.inputs import Texts, read_paths
from misheard.scoring.judging.judge import Judge
from misheard.scoring.judging.trace import Trace
from misheard.scoring.options import ScoreOptions, spelled_out
from misheard.scoring.result import Result
from misheard.scoring.score import Score
from misheard.scoring.settings import Signature, make_settings
from misheard.scoring.systems import Systems, by_name, score_systems
from misheard.scoring.utterances import Utterance
from misheard.text.basic import BASIC
from misheard.text.scanning import scan
from misheard.text.spacing import as_text
from misheard.text.tokenizer import Tokenization

# Tokens shown on each side of a suspect.
_CONTEXT = 5
_LONGEST_RESTART = 4
# These causes say that the words were heard, and only written in another way.
_OF_WRITING = ("word_boundary", "formatting")
# If so many suspects take the rates below this share of what they are, the systems may be kin.
_MANY_SUSPECTS = 100
_SUSPICIOUS_FALL = 2 / 3


class Suspect(NamedTuple):
    """A likely slip: the reference has `ref` where the `systems` all heard `suggested`.

    `votes` counts those systems, and `against` the ones that heard what the reference has. `before`
    and `after` are the text around it. `position` counts the reference's mixed tokens before it.
    """

    id: Hashable
    before: str
    ref: str
    suggested: str
    after: str
    votes: int
    against: int
    systems: list[str]
    position: int


class Movement(NamedTuple):
    """A system's rate now, and if every suggestion were accepted."""

    name: str
    rate: float
    corrected_rate: float


@dataclass(frozen=True, repr=False)
class Audit(Tabular):
    """The `suspects` in the references, surest first, and how the `systems`' rates would move."""

    TABLES = ("corrections", "systems")

    suspects: list[Suspect]
    systems: list[Movement]
    metric: str
    signature: Signature
    is_silent: bool = False

    def sections(self, top: int = 20) -> list[Section]:
        if not self.suspects:
            return [f"No suspects: the {len(self.systems)} systems never outvote the references."]
        utterances = plural(len({each.id for each in self.suspects}), "utterance")
        heading = f"{plural(len(self.suspects), 'suspect')} in {utterances}, surest first"
        if len(self.suspects) > top:
            heading += f"; these are the first {top}"
        rows = [
            (f"{x.votes} to {x.against}", x.id, f"{x.before} [{_arrow(x)}] {x.after}".strip())
            for x in self.suspects[:top]
        ]
        width = max(len(str(key)) for _, key, _ in rows)
        lines = [for_terminal(f"  {votes}  {key!s:{width}}  {text}") for votes, key, text in rows]
        table = Table(("Votes", "Utterance", "Reference → suggested"), rows, "<<<")
        moves = [
            (name, "-", percent(corrected), "-")
            if self.is_silent
            else (name, percent(rate), percent(corrected), percent(corrected - rate, "+"))
            for name, rate, corrected in self.systems
        ]
        return [
            FixedForm("\n".join([f"{heading}:", *lines]), [f"{heading}.", table]),
            Table(("System", f"%{self.metric}", "If all accepted", "Change"), moves, "<>>>"),
            self._caution(),
        ]

    def _caution(self) -> str:
        caution = "Systems can share a mistake, so listen to each suspect before you accept it."
        if self.shared_errors is None:
            return caution
        return f"{caution}\n{say('audit.related', share=f'{self.shared_errors:.0%}')}"

    @property
    def shared_errors(self) -> float | None:
        """The share of the errors that the suspects hold, if it suggests that systems are kin."""
        now = sum(each.rate for each in self.systems)
        corrected = sum(each.corrected_rate for each in self.systems)
        if len(self.suspects) < _MANY_SUSPECTS or corrected > _SUSPICIOUS_FALL * now:
            return None
        return 1 - corrected / now

    def fields(self) -> Fields:
        tables = {"systems": self.rows("systems"), "suspects": self.rows("corrections")}
        return {"metric": self.metric, "signature": self.signature, **tables}

    def rows(self, table: str = "corrections") -> list[Fields]:
        return [each._asdict() for each in (self.systems if table == "systems" else self.suspects)]

    def __repr__(self) -> str:
        return f"<Audit with {plural(len(self.suspects), 'suspect')}>"


@spelled_out(ScoreOptions)
def audit(
    ref: Texts | None, systems: Systems | None = None, **options: Unpack[ScoreOptions]
) -> Audit:
    """List the likely slips in the references: where three or more systems agree against them.

    Args:
        ref, systems: As for `compare`.

    >>> heard = dict.fromkeys("abc", "turn left at the bridge")
    >>> [(each.ref, each.suggested) for each in audit("turn right at the bridge", heard).suspects]
    [('right', 'left')]
    """
    ref, systems = by_name(ref, systems)
    require_enough_systems(len(systems) if isinstance(systems, Mapping) else 0)
    scores = score_systems(ref, systems, options)
    name, first = next(iter(scores.items()))
    if not isinstance(first, Score):
        raise InputError("RTTM has no words to audit; `misheard compare` compares DERs")
    if ref is not None and all(isinstance(each, Result) for each in systems.values()):
        require_references(name, first, read_paths(ref, [])[0])
    rows = line_up(scores)
    search = _Search(list(scores), first)
    for utterances in zip(*rows, strict=True):
        if sum(each.errors > 0 for each in utterances) >= FEWEST_VOTES:
            search.add(utterances)
    moves = []
    for name, counts, added in zip(scores, map(pool, rows), search.added_errors, strict=True):
        corrected = error_rate(counts.errors + added, counts.ref_len + search.added_tokens)
        moves.append(Movement(name, counts.rate, corrected))
    suspects = _surest_first(search.suspects)
    return Audit(suspects, moves, first.metric, first.signature, is_silent=not first.ref_len)


def require_enough_systems(count: int) -> None:
    if count < FEWEST_VOTES:
        raise InputError(
            f"an audit needs the references and three or more named systems, and has {count}; "
            "systems from different makers work best"
        )


def texts_around(ref: list[str], start: int, stop: int) -> list[str]:
    """A suspect's `before`, `ref` and `after`."""
    before, after = ref[max(0, start - _CONTEXT) : start], ref[stop : stop + _CONTEXT]
    return [as_text(before), as_text(ref[start:stop]), as_text(after)]


class _Search:
    """Gathers the suspects, and the errors and tokens that accepting them would add."""

    def __init__(self, names: list[str], result: Score) -> None:
        self.suspects: list[Suspect] = []
        self.added_errors = [0] * len(names)
        self.added_tokens = 0
        self._names, self._judges = names, result.judges
        self._hesitations = _written_hesitations(result)
        plain = make_settings(normalize="none").normalization
        self._verbatim = make_settings(normalize="none").tokenizer()
        self._counter = result.settings._replace(normalization=plain).tokenizer()

    def add(self, utterances: Sequence[Utterance]) -> None:
        """Look at one reference, as each system heard it."""
        alignments = list(map(_in_mixed_tokens, utterances))
        key, ref = utterances[0].id, alignments[0].ref
        # Judging is slow, and can only take votes away.
        if not agreed_changes(ref, alignments):
            return
        votes = agreed_changes(ref, alignments, partial(self._misheard, self._judges.of(key)))
        if self._hesitations:
            votes = [x for x in votes if not _drops_a_repeat(ref, x.change, self._hesitations)]
        if not votes:
            return
        for (start, stop, tokens), systems, against in votes:
            before, said, after = texts_around(ref, start, stop)
            texts = before, said, as_text(tokens), after
            names = [self._names[number] for number in systems]
            self.suspects.append(Suspect._make([key, *texts, len(names), against, names, start]))
        versions = as_text(ref), as_text(changed(ref, [vote.change for vote in votes]))
        for number, alignment in enumerate(alignments):
            hyp = as_text(alignment.hyp)
            old, new = (Alignment(*self._counter.align(text, hyp)) for text in versions)
            self.added_errors[number] += new.errors - old.errors
        self.added_tokens += new.ref_len - old.ref_len

    def _misheard(self, judge: Judge, alignment: Alignment) -> Runs:
        """A system's runs of errors, except where it only writes the words in another way."""
        texts = as_text(alignment.ref), as_text(alignment.hyp)
        heard = judge.hear(None, judge.align(*texts))
        reasons = [
            reason for _, parts in heard.reasons() for x, reason in parts for _ in range(x.size)
        ]
        trace = Trace(texts, alignment, self._verbatim, heard)
        for run in alignment.runs():
            if any(reasons[at].cause not in _OF_WRITING for at in trace.errors_in(*run)):
                yield run


def _drops_a_repeat(ref: list[str], change: Change, hesitations: Collection[str]) -> bool:
    """Whether a change leaves out one copy of something that the speaker said twice."""
    start, stop, tokens = change
    if words := [at for at in range(start, stop) if ref[at] not in hesitations]:
        start, stop = words[0], words[-1] + 1
    reach = max(stop - start, _LONGEST_RESTART)
    shifts = (shift for shift in range(-min(reach, start), reach + 1) if shift)
    return not tokens and any(ref[start:stop] == ref[start + x : stop + x] for x in shifts)


def _in_mixed_tokens(utterance: Utterance) -> Alignment:
    """A slip is of words, so letters will not do; and Chinese words depend on the segmenter."""
    if utterance.settings.tokenization.unit == "mixed":
        return utterance.alignment
    tokenizer = utterance.settings._replace(tokenization=Tokenization()).tokenizer()
    return Alignment(*tokenizer.align(*utterance.chosen))


def _written_hesitations(result: Score) -> Collection[str]:
    """The language's hesitations, if the references write those down and so repeats too."""
    tokens = scan("\n".join(result.ref.texts), BASIC, "mixed").split()
    hesitations = result.ref_language.hesitations if result.ref_language else ()
    is_verbatim = 1000 * sum(token in hesitations for token in tokens) > len(tokens)
    return hesitations if is_verbatim else ()


def _surest_first(suspects: list[Suspect]) -> list[Suspect]:
    """By the margin of the vote. Then, systems share their habits and mishear like for like."""
    times = Counter((each.ref, each.suggested) for each in suspects)

    def reasons_against(each: Suspect) -> Iterator[float]:
        yield each.against - each.votes
        yield times[each.ref, each.suggested]
        yield not each.suggested
        yield -text_distance(each.ref, each.suggested) / max(len(each.ref), len(each.suggested))

    return sorted(suspects, key=lambda x: (*reasons_against(x), str(x.id), x.position))


def _arrow(suspect: Suspect) -> str:
    return f"{suspect.ref or '*'} → {suspect.suggested or '*'}"
