"""A search's result in sections: the trials, the test on the held-out part, and what to use."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from misheard.data.catalogue import counted, say, title_of
from misheard.data.counts import format_rate
from misheard.data.description import Described
from misheard.data.escape import for_terminal
from misheard.data.tables import Code, Section, Table, figures_table, percent
from misheard.errors import examples, plural
from misheard.metrics.keywords import Keywords
from misheard.recognition.benchmark.cells import RTF_LEGEND, format_rtf, run_fields
from misheard.recognition.tuning.search_space import Settings
from misheard.recognition.tuning.split import SplitPart
from misheard.recognition.tuning.trial_results import (
    Confirmation,
    HotwordTrial,
    Outcome,
    Trial,
    ranked,
)
from misheard.scoring.score import Score

_PLAIN = "model source condition seed method searched left_out metric signature mined verdict"

# How to use some settings: a command line, say.
Usage: TypeAlias = Callable[[Settings], str]


class Chapter(NamedTuple):
    title: str
    sections: list[Section]


def as_keyword(settings: Settings) -> str:
    return f"settings={settings!r}"


class Tuning(Outcome, Described):
    """A search's result. docs/reference/tuning.md describes each part."""

    def sections(self, usage: Usage = as_keyword, top: int = 20) -> list[Section]:
        return [
            section
            for title, sections in chapters(self, usage, top)
            for section in (f"{for_terminal(title)}:", *sections)
        ]

    def fields(self, usage: Usage = as_keyword) -> dict[str, Any]:
        split = self.split
        return {
            **{name: getattr(self, name) for name in _PLAIN.split()},
            "summary": conclusion(self),
            "best": _trial(self.best),
            "chosen": _trial(self.chosen),
            "command": usage(self.chosen.settings),
            "split": {
                "by": split.by,
                "tuning": split.tuning._asdict(),
                "held_out": split.held_out._asdict(),
            },
            "trials": list(map(_trial, self.trials)),
            "refused": [each._asdict() for each in self.refused],
            "confirmation": _confirmation(self.confirmation),
            "hotwords": self.hotwords and _hotword_fields(self.hotwords, usage),
        }

    def __repr__(self) -> str:
        return f"<Tuning of {self.model}: {self.chosen.settings}, verdict={self.verdict!r}>"


def chapters(result: Tuning, usage: Usage, top: int) -> list[Chapter]:
    """The trials, the confirmation, and any hotwords."""
    split = result.split
    under = "" if result.condition == "clean" else f", under {result.condition}"
    found = [
        Chapter(f"Tuning on {_part(split.tuning, split.by)}{under}", list(_trials(result, top))),
        Chapter(f"Held out, {_part(split.held_out, split.by)}", list(_held_out(result, usage))),
    ]
    if result.hotwords:
        found.append(
            Chapter("With hotwords, held out", list(_hotwords(result, result.hotwords, usage)))
        )
    elif result.mined is not None:
        found.append(Chapter("With hotwords", ["No error in the tuning part is worth a hotword."]))
    return found


def spell(settings: Settings) -> str:
    return " ".join(f"{name}={_value(value)}" for name, value in settings.items())


def conclusion(result: Tuning) -> str:
    if result.verdict is None:
        return say("tuning.no_gain")
    return _conclusion(result.confirmation)


def _conclusion(confirmation: Confirmation) -> str:
    comparison = confirmation.comparison
    baseline, other = map(comparison.deciding, comparison.systems)
    if other.verdict == "better":
        opening = "The gain is confirmed"
    elif confirmation.gains:
        opening = "The gain is within noise"
    elif other.verdict == "unclear" and other.counts.errors > baseline.counts.errors:
        opening = "There is no gain, and the difference is within noise"
    else:
        opening = "There is no gain"
    return f"{opening}: {comparison.verdict(comparison.systems[1])}"


def _part(part: SplitPart, by: str) -> str:
    utterances = plural(len(part.ids), "utterance")
    return utterances if by == "utterance" else f"{utterances} of {plural(len(part.groups), by)}"


def _value(value: object) -> str:
    return value if isinstance(value, str) and value else json.dumps(value, default=str)


def _trials(result: Tuning, top: int) -> Iterator[Section]:
    order = ranked(result.trials)
    shown = order[:top] + [each for each in order[top:] if not each.number]
    columns: list[tuple[str, Callable[[Trial], str | int]]] = [
        ("Trial", lambda trial: trial.name),
        *((for_terminal(name), partial(_setting, name)) for name in result.searched),
        (f"%{result.metric}", lambda trial: format_rate(trial.score)),
    ]
    lines = []
    if spoken := result.best.spoken:
        title = f"As spoken ({_profile(spoken)})"
        columns.append((title, lambda trial: format_rate(trial.spoken or trial.score)))
        lines.append("Trials are ranked as spoken, so that none wins by how it writes its text.")
    columns.append(("Errors", lambda trial: trial.errors))
    if result.best.rtf is not None:
        columns.append(("RTF", lambda trial: format_rtf(trial.rtf)))
        lines.append(RTF_LEGEND)
    if failures := any(each.failed for each in shown):
        columns.append(("Failed", lambda trial: len(trial.failed)))
    rows = [[cell(trial) for _, cell in columns] for trial in shown]
    yield figures_table([title for title, _ in columns], rows)
    if any(name not in each.settings for each in shown for name in result.searched):
        lines.append("A dash is the back end's default.")
    if len(shown) < len(order):
        lines.append(f"Not shown: {plural(len(order) - len(shown), 'trial')} that did no better.")
    if failures:
        key, reason = next(item for each in shown for item in each.failed.items())
        lines.append(f"A clip that failed counts as deletions. The first is {key}: {reason}")
    if lines := [*lines, *_refusals(result, top)]:
        yield "\n".join(map(for_terminal, lines))


def _setting(name: str, trial: Trial) -> str:
    return _value(trial.settings[name]) if name in trial.settings else "-"


def _refusals(result: Tuning, top: int) -> Iterator[str]:
    for point, reason, instead in result.refused[:top]:
        fate = "was not run" if instead is None else f"ran as {result.trials[instead].name}"
        yield f"{spell(point)} {fate}: {reason}"
    if len(result.refused) > top:
        yield f"The back end refused {len(result.refused) - top} more as they stood."


def _held_out(result: Tuning, usage: Usage) -> Iterator[Section]:
    yield from _comparison(result.confirmation)
    if result.searched:
        yield for_terminal(conclusion(result))
    yield "\n".join([*caveats(result), result.confirmation.comparison.method()])
    line = Code(for_terminal(usage(result.chosen.settings)))
    if result.chosen.number:
        yield from (how_to_use(result.confirmation, result.chosen.name), line)
    elif result.searched:
        yield from (say("tuning.how_baseline"), line)


def _comparison(confirmation: Confirmation) -> Iterator[Table]:
    """The comparison's table, with each system's speed; and any table of the rates as spoken."""
    comparison = confirmation.comparison
    table = comparison.table()
    header, rows = [*table.header], [[*row] for row in table.rows]
    if confirmation.runs[0].rtf is not None:
        header.append("RTF")
        rows = [[*row, format_rtf(x.rtf)] for row, x in zip(rows, confirmation.runs, strict=True)]
    yield figures_table(header, rows)
    if spoken := comparison.spoken_table():
        yield spoken


def caveats(result: Tuning) -> Iterator[str]:
    if result.split.by != "speaker":
        yield say("tuning.no_speakers", by=title_of("grouping", result.split.by))
    if result.left_out:
        yield say("tuning.left_out", utterances=counted("utterance", result.left_out))


def how_to_use(confirmation: Confirmation, name: str) -> str:
    """What stands before the command for settings that made fewer errors."""
    return say("tuning.how" if confirmation.verdict == "better" else "tuning.how_anyway", name=name)


def _hotwords(result: Tuning, trial: HotwordTrial, usage: Usage) -> Iterator[Section]:
    without, boosted = trial.confirmation.comparison.systems
    mined = len(result.mined or ())
    taken = len(trial.words)
    fitted = f"; the back end takes the first {taken}" if taken < mined else ""
    yield for_terminal(
        f"Mined {plural(mined, 'word')} from the tuning part{fitted}: {examples(trial.words, 6)}"
    )
    yield from _comparison(trial.confirmation)
    rates = f"%B-{result.metric}", f"%U-{result.metric}"
    rows = [
        (
            system.name,
            percent(found.overall.recall) if found.overall.ref_count else "-",
            f"{found.overall.hits} of {found.overall.ref_count}",
            false_alarms,
            format_rate(found.biased),
            format_rate(found.unbiased),
        )
        for system, found, false_alarms in zip(
            (without, boosted), (trial.before, trial.after), trial.false_alarms, strict=True
        )
    ]
    yield Table(("Keywords", "Recall", "Found", "False alarms", *rates), rows, "<>>>>>")
    lines = [f"With them, {plural(boosted.fixed, 'error')} fixed and {boosted.introduced} new."]
    if boosted.missing:
        lines.append(f"{plural(len(boosted.missing), 'clip')} failed, and counted as deletions.")
    if not trial.before.overall.ref_count:
        lines.append("None of them is said in the held-out part, so their recall is not known.")
    yield "\n".join(lines)
    yield _conclusion(trial.confirmation)
    if trial.confirmation.gains:
        yield how_to_use(trial.confirmation, say("tuning.them"))
        yield Code(for_terminal(usage(trial.settings)))


def _trial(trial: Trial) -> dict[str, Any]:
    fields: dict[str, Any] = trial._asdict()
    del fields["score"], fields["spoken"]
    spoken = trial.spoken and {"normalize": _profile(trial.spoken), **trial.spoken.count_fields()}
    return {**fields, **trial.score.count_fields(), "as_spoken": spoken}


def _profile(result: Score) -> str:
    return str(result.settings.normalization.profile)


def _confirmation(confirmation: Confirmation) -> dict[str, Any]:
    fields = confirmation.comparison.fields()
    for system, run in zip(fields["systems"], confirmation.runs, strict=True):
        system.update(run_fields(run.rtf, run.transcription))
    return fields


def _hotword_fields(trial: HotwordTrial, usage: Usage) -> dict[str, Any]:
    before, after = map(_keywords, (trial.before, trial.after), trial.false_alarms)
    return {
        "words": trial.words,
        "settings": trial.settings,
        "command": usage(trial.settings),
        "verdict": trial.confirmation.verdict,
        "before": before,
        "after": after,
        "confirmation": _confirmation(trial.confirmation),
    }


def _keywords(found: Keywords, false_alarms: int) -> dict[str, Any]:
    return {
        **found.overall.fields(),
        "false_alarms": false_alarms,
        "biased": found.biased.count_fields(),
        "unbiased": found.unbiased.count_fields(),
    }
