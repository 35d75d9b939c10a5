"""Each system's rate, and its test against every system that the reader may make the baseline."""

from __future__ import annotations

from misheard.analysis.comparison import wording
from misheard.analysis.comparison.results import Comparison
from misheard.analysis.comparison.verdicts import System
from misheard.data.description import Fields
from misheard.scoring.result import Result
from misheard.scoring.score import Score

_UNITS = {"WER": "word", "CER": "character", "MixedER": "mixed"}


def unit_of(score: Result) -> str:
    """What the rate is a share of."""
    return _UNITS[score.base_metric] if isinstance(score, Score) else "time"


def rate_data(system: System) -> Fields:
    fields = {key: getattr(system.counts, key) for key in ("rate", "errors", "ref_len")}
    spoken = {"as_spoken": rate_data(system.as_spoken)} if system.as_spoken else {}
    return {**fields, "interval": system.interval, **spoken}


def tests_data(comparison: Comparison) -> dict[str, list[Fields | None]]:
    """For each system, its test against each in turn, with None for itself."""
    tests: dict[str, list[Fields | None]] = {each.name: [] for each in comparison.systems}
    for baseline in tests:
        against = comparison.against(baseline)
        tests[baseline].append(None)
        for system in against.systems[1:]:
            tests[system.name].append(_test(against, system))
    return tests


def _test(comparison: Comparison, system: System) -> Fields:
    test = system.test | {"summary": comparison.verdict(system)}
    test["settling"] = wording.what_would_settle(comparison, system)
    if not (system.as_spoken and system.as_written):
        return test
    return test | {"as_spoken": system.as_spoken.test, "as_written": system.as_written.test}


def sentences_data(comparison: Comparison) -> Fields:
    """The sentences that hold whichever systems are on show."""
    metrics = comparison.further_metrics
    return {
        "lead": wording.lead(comparison, with_p=False),
        "metric_leads": {x: wording.metric_lead(comparison, x, with_p=False) for x in metrics},
        "resampling": wording.resampling(comparison),
        "shaky": {x.name: wording.shaky_interval(comparison, x) for x in comparison.systems},
    }


def other_tests(system: System) -> Fields | None:
    """The p of each test that does not decide, against the first system."""
    changes = system.changes
    return changes and {"mapsswe": changes.mapsswe.p_value, "mcnemar": changes.mcnemar.p_value}
