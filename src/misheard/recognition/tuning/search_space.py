"""Which settings to try: every point of a grid, or those that Optuna suggests."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import islice, product
from math import ceil, isfinite, log10, prod
from typing import Any, NamedTuple, TypeAlias

from misheard.errors import InputError, examples, quote
from misheard.extras import import_extra

DEFAULT_TRIALS = 20
MOST_TRIALS = 1000

Settings: TypeAlias = dict[str, Any]


class Range(NamedTuple):
    """A setting's range, with both ends. If both are whole numbers, so is every value."""

    low: float
    high: float
    log: bool = False


class SearchSpace:
    """The points to try: all of a grid; or, with ranges or a number of trials, Optuna's."""

    def __init__(
        self,
        grid: Mapping[str, Iterable[Any]],
        ranges: Mapping[str, tuple[Any, ...]],
        trials: int | None,
        seed: int,
    ) -> None:
        self.grid = {name: _values(name, values) for name, values in grid.items()}
        self.ranges = {name: _range(name, ends) for name, ends in ranges.items()}
        if both := self.grid.keys() & self.ranges.keys():
            raise InputError(f"{examples(sorted(both))} has both a grid and a range; give it one")
        if trials is not None and not (type(trials) is int and trials > 0):
            raise InputError(f"trials must be a whole number above 0, not {quote(trials)}")
        self.names = [*self.grid, *self.ranges]
        self.method = "optuna" if self.ranges or (trials and self.grid) else "grid"
        self._seed = seed
        self._trials = prod(map(len, self.grid.values()))
        if self.method == "optuna":
            self._trials = trials or DEFAULT_TRIALS
            self._optuna = import_extra("optuna", "tune", "a search with ranges or trials")
        if self._trials > MOST_TRIALS:
            raise InputError(
                f"{self._trials} trials are more than the limit of {MOST_TRIALS}; "
                "give fewer values, or sample them with --trials"
            )

    def corners(self) -> Iterable[Settings]:
        """Points that stand for the whole search, to check before anything is decoded."""
        ends = {name: [each.high, each.low] for name, each in self.ranges.items()}
        return islice(_points({**self.grid, **ends}), MOST_TRIALS)

    def run(self, errors: Callable[[Settings], int | None]) -> None:
        """Try each point with `errors`, which gives None if the back end refuses it."""
        if self.method == "grid":
            for point in _points(self.grid):
                errors(point)
            return
        optuna = self._optuna
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        try:
            study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=self._seed % 2**32))
            for _ in range(self._trials):
                trial = study.ask()
                found = errors(self._suggest(trial))
                # A pruned trial teaches the sampler to keep away; a failed one would not.
                study.tell(trial, found, optuna.trial.TrialState.PRUNED if found is None else None)
        finally:
            optuna.logging.set_verbosity(verbosity)

    def _suggest(self, trial: Any) -> Settings:
        point = {
            # By position, since Optuna takes only plain values as choices.
            name: values[trial.suggest_categorical(name, range(len(values)))]
            for name, values in self.grid.items()
        }
        for name, (low, high, log) in self.ranges.items():
            if isinstance(low, int):
                point[name] = trial.suggest_int(name, low, high, log=log)
            else:
                value = trial.suggest_float(name, low, high, log=log)
                # Short enough to type, and what is decoded is what is printed.
                digits = 3 - ceil(log10(min(value, high - low) if log else high - low))
                point[name] = min(high, max(low, round(value, digits)))
        return point


def _points(grid: Mapping[str, list[Any]]) -> Iterable[Settings]:
    return (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))


def _values(name: str, values: Iterable[Any]) -> list[Any]:
    is_list = isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping)
    # An array's own scalars are not the numbers that back ends and JSON take.
    listed = list(values.tolist() if hasattr(values, "tolist") else values) if is_list else []
    if not listed:
        raise InputError(f"the grid for {quote(name)} must list its values, not {quote(values)}")
    return listed


def _range(name: str, ends: tuple[Any, ...]) -> Range:
    low, high, *scale = ends if isinstance(ends, tuple | list) and len(ends) > 1 else (None, None)
    numbers = all(type(end) in (int, float) and isfinite(end) for end in (low, high))
    is_log, is_linear = scale in (["log"], [True]), scale in ([], [False])
    if not (numbers and low < high and (is_log or is_linear)):
        raise InputError(
            f"the range for {quote(name)} must be two numbers, the lower first, and perhaps "
            f"log; not {quote(ends)}"
        )
    if is_log and low <= 0:
        raise InputError(f"the range for {quote(name)} is logarithmic, so it must start above 0")
    kind = int if type(low) is type(high) is int else float
    return Range(kind(low), kind(high), is_log)
