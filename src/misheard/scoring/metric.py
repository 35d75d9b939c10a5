"""The type of a metric besides the error rate, and the table of them.

A metric counts statistics that add up. So any set of utterances has a value, and groups, shards,
intervals and comparisons need no code of the metric's own.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from math import ceil, floor
from typing import Any, NamedTuple, TypeAlias

from misheard.data.catalogue import say, title_of
from misheard.data.description import Fields, flattened
from misheard.data.tables import Section, Table, percent
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.pairing.matching import Settings
from misheard.registry import Registry
from misheard.scoring.options import Option
from misheard.scoring.utterances import Shard

# A key is a string, or a tuple of strings and numbers. One that is absent from a sum reads as 0.
Statistics: TypeAlias = Mapping[Any, float]
Row: TypeAlias = tuple[Hashable, Statistics]

# What an input may lack: its name in a message, and where it can be had.
_NEEDS = {
    "times": ("times", "stm, SegLST, RTTM, subtitles and vendors' responses"),
    "speakers": ("speakers", "stm, SegLST, RTTM and diarized responses"),
    "word_times": ("times for its words", "ctm, nlp, WhisperX and most vendors' responses"),
    "confidences": ("confidences", "ctm, nlp and most vendors' responses"),
    "partials": ("partial results", "logs with an id, time, text and final on each line"),
}
_WORD_FIELDS = {
    "word_times": ("time", "give times from 0 up, with the end no earlier than the start"),
    "confidences": ("confidence", "give a number from 0 to 1"),
}


class Metric(NamedTuple):
    """One thing to measure.

    Attributes:
        name: What `--metric` calls it.
        count: Given a `Shard`, yields the id of each utterance or recording with its statistics.
        values: The figures, by name, for any sum of statistics. One that is unknown is None.
        needs: What the inputs must have, such as "ref.speakers" or "hyp.word_times".
        headline: The figure that groups and comparisons show. By default it is the first.
            Of several names, it is the first whose figure is known.
        higher_is_better: Whether a system is better for a higher headline.
        unit: The headline's. With "%" it is a fraction, which is shown in percent.
        cost: A second figure that comparisons test, because the headline may hide a rise in it.
        cost_unit: That figure's unit, if it is not the headline's.
        figure_titles: What a comparison calls a figure, where its name is not plain enough.
        details: More for the whole test set alone, such as a table or the points of a plot.
        describe: Tables and sentences, from the values and details and the error rate's name.
        title: What its tables are headed, if not its name.
        options: What it takes, by name. `count` reads their values from `shard.settings.options`.
        ratios: For a headline or cost that is one sum over another, by its name: a function that
            gives both sums for any statistics. It is then tested exactly as the error rate is.
        as_spoken: Whether it is always counted on the tokens of the deciding rate.
        compared_as_spoken: Whether comparisons count it on those tokens, though a score does not.
        uses_keywords: Whether `count` reads `shard.settings.options["keywords"]`, if it is there.
    """

    name: str
    count: Callable[[Shard], Iterable[Row]]  # type: ignore[assignment]
    values: Callable[[Statistics], dict[str, Any]]
    needs: Sequence[str] = ()
    headline: str | tuple[str, ...] = ()
    higher_is_better: bool = False
    unit: str = ""
    details: Callable[[Statistics], dict[str, Any]] | None = None
    describe: Callable[[Mapping[str, Any], str], list[Section]] | None = None
    cost: str = ""
    cost_unit: str = ""
    figure_titles: Mapping[str, str] = {}
    title: str = ""
    options: Mapping[str, Option] = {}
    ratios: Mapping[str, Callable[[Statistics], tuple[float, float]]] = {}
    as_spoken: bool = False
    compared_as_spoken: bool = False
    uses_keywords: bool = False

    @property
    def heading(self) -> str:
        return title_of("metric", self.name, self.title or self.name.capitalize())

    def title_of(self, figure: str) -> str:
        return title_of(f"figure.{self.name}", figure, self.figure_titles.get(figure, ""))

    def answer(self, figure: str, value: float | None) -> str:
        """One sentence that gives a figure, and says what it means."""
        if value is None:
            return say("answer.unknown")
        shown = self.judged_by(figure).show(value)
        sentence = title_of(f"answer.{self.name}", figure, title_of("answer", "other"))
        return sentence.format(title=self.title_of(figure), value=shown)

    def option_values(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Each option's value, or else its default, in the one form that is stored and compared."""
        return {name: _value(name, each, given.get(name)) for name, each in self.options.items()}

    def headline_of(self, values: Mapping[str, Any]) -> tuple[str, float | None]:
        """The headline's name and its value."""
        names = (self.headline,) if isinstance(self.headline, str) else self.headline
        name = next((x for x in names if values[x] is not None), next(iter(names or values)))
        return name, values[name]

    def judged_by(self, figure: str) -> "Metric":
        """The same metric with this headline, which may be its cost."""
        unit = self.cost_unit if figure == self.cost else ""
        return self._replace(headline=figure, unit=unit or self.unit)

    def show(self, value: float | None, sign: str = "") -> str:
        """A value of the headline, for people. A `sign` of "+" marks a positive one too."""
        if value is None:
            return "-"
        return (percent(value, sign) if self.unit == "%" else f"{value:{sign}.4g}") + self.unit


def _value(name: str, option: Option, given: object) -> object:
    value = option.default if given is None else given
    if value is None:
        return None
    if not option.takes:
        return bool(value)
    if option.repeated:
        listed = value if isinstance(value, list | tuple) else [value]
        return [_parsed(name, option, each) for each in listed]
    return _parsed(name, option, value)


def _parsed(name: str, option: Option, given: object) -> object:
    try:
        value = option.parse(str(given))
    except ValueError as error:
        raise InputError(f"{name} cannot be {quote(given)}: {error}") from None
    if option.choices and value not in option.choices:
        choices = ", ".join(map(str, option.choices))
        raise InputError(f"{name} cannot be {quote(given)}; choose from {choices}")
    return value


METRICS: Registry[Metric] = Registry(
    "metric",
    "misheard.metrics",
    {
        "punctuation": "misheard.metrics.orthography:PUNCTUATION",
        "capitalization": "misheard.metrics.orthography:CAPITALIZATION",
        "keywords": "misheard.metrics.keywords:KEYWORDS",
        "attribution": "misheard.metrics.attribution:ATTRIBUTION",
        "der": "misheard.metrics.der:DER",
        "timing": "misheard.metrics.timing:TIMING",
        "confidence": "misheard.metrics.confidence:CONFIDENCE",
        "switching": "misheard.metrics.switching:SWITCHING",
        "streaming": "misheard.metrics.streaming:STREAMING",
        "entities": "misheard.metrics.entities:ENTITIES",
        "meaning": "misheard.metrics.meaning:MEANING",
        "failures": "misheard.metrics.failures:FAILURES",
    },
)


class MetricResult(dict[str, Any]):
    """A metric's figures for a test set, by key or as attributes.

    `totals` is the sum of its statistics. `rows` has those of each utterance or recording, if the
    score kept its utterances. `options` has the values that it was measured with.
    """

    def __init__(
        self, metric: Metric, totals: Statistics, rows: Sequence[Row], options: Mapping[str, Any]
    ) -> None:
        super().__init__(
            metric.values(totals), **(metric.details(totals) if metric.details else {})
        )
        self.metric, self.totals, self.rows, self.options = metric, totals, rows, options

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __reduce__(self) -> tuple[Any, ...]:
        return _by_name, (self.metric.name, self.totals, self.rows, self.options)

    def __add__(self, other: "MetricResult") -> "MetricResult":
        self.require_same_options(other, "score every shard the same way")
        totals = add_up([self.totals, other.totals])
        return MetricResult(self.metric, totals, [*self.rows, *other.rows], self.options)

    def require_same_options(self, other: "MetricResult", remedy: str) -> None:
        for name, value in self.options.items():
            if value != other.options[name]:
                raise InputError(
                    f"the metric {self.metric.name} was measured with {name} {quote(value)} in one "
                    f"result, but {quote(other.options[name])} in another; {remedy}"
                )

    def without(self, ids: Collection[Hashable]) -> "MetricResult":
        rows = [row for row in self.rows if row[0] not in ids]
        return result_of(self.metric, rows, self.options)

    def columns(self, ids: Sequence[Hashable]) -> Iterator[Fields]:
        """Each id's figures, as METRIC_figure. There are none if it counted under other ids."""
        statistics: dict[Hashable, list[Statistics]] = {}
        for key, own in self.rows:
            statistics.setdefault(key, []).append(own)
        names = {} if statistics.keys().isdisjoint(ids) else self._flat_values(self.totals)
        # In a sum of lists, a position is the id of several utterances.
        uses = Counter(ids)
        for key in ids:
            is_known = key in statistics and uses[key] == 1
            figures = self._flat_values(add_up(statistics[key])) if is_known else {}
            yield {name: figures.get(name) for name in names}

    def _flat_values(self, statistics: Statistics) -> Fields:
        return flattened(self.metric.values(statistics), f"{self.metric.name}_")

    def sections(self, rate_name: str) -> list[Section]:
        if self.metric.describe:
            return self.metric.describe(self, rate_name)
        headline, value = self.metric.headline_of(self)
        rows = [
            (name, self.metric.show(value) if name == headline else _plainly(figure))
            for name, figure in self.metric.values(self.totals).items()
        ]
        return [Table((self.metric.heading, say("value")), rows, "<>")]


def _by_name(name: str, *parts: Any) -> MetricResult:
    return MetricResult(METRICS[name], *parts)


def _plainly(figure: object) -> object:
    if figure is None:
        return "-"
    return f"{figure:.4g}" if isinstance(figure, float) else figure


def metrics_asked(settings: Settings, shards: Sequence[Shard]) -> list[Metric]:
    """Those that the settings name, or imply by their keywords or speakers."""
    names = [*settings.options.get("metrics", ())]
    if "keywords" in settings.options:
        names.append("keywords")
    # A stored meeting no longer has its speakers' pairs to measure.
    if shards and all(shard.attribution for shard in shards):
        from misheard.pairing.speaker_turns import is_diarized

        names.append("attribution")
        if all(is_diarized(shard.ref) and is_diarized(shard.hyp) for shard in shards):
            names.append("der")
    return [METRICS.require(name)._replace(name=name) for name in dict.fromkeys(names)]


def options_asked(metric: Metric, settings: Settings) -> dict[str, Any]:
    return metric.option_values(settings.options.get("metrics", {}).get(metric.name, {}))


def measure(metric: Metric, shards: Sequence[Shard]) -> MetricResult:
    options = options_asked(metric, shards[0].settings)
    rows: list[Row] = []
    for shard in shards:
        require_needs(metric, shard.ref, shard.hyp)
        settings = shard.settings._replace(options={**shard.settings.options, **options})
        rows += metric.count(shard.under(settings) if options else shard)
    return result_of(metric, rows, options)


def result_of(metric: Metric, rows: Sequence[Row], options: Mapping[str, Any]) -> MetricResult:
    return MetricResult(metric, add_up(statistics for _, statistics in rows), rows, options)


def add_up(parts: Iterable[Statistics]) -> Counter[Any]:
    total: Counter[Any] = Counter()
    for part in parts:
        total.update(part)
    return total


def quantile(statistics: Statistics, name: str, share: float) -> float | None:
    """A quantile, in seconds, of times that are counted under the keys `(name, milliseconds)`.

    Between two times it is interpolated, as NumPy does by default.
    """
    times = sorted(key[1] for key in statistics if isinstance(key, tuple) and key[0] == name)
    reached = list(accumulate(statistics[name, time] for time in times))
    if not (reached and reached[-1]):
        return None
    rank = share * (reached[-1] - 1)
    low, high = (times[bisect_right(reached, end(rank))] for end in (floor, ceil))
    return round(float(low + (high - low) * (rank % 1)) / 1000, 6)


def require_needs(metric: Metric, ref: Transcripts, hyp: Transcripts) -> None:
    for need in metric.needs:
        side, _, what = need.partition(".")
        texts = hyp if side == "hyp" else ref
        if field := _WORD_FIELDS.get(what):
            _refuse_bad_words(texts, *field)
        # A recogniser that heard nothing, as may happen in one shard, has no words to time.
        is_silent = side == "hyp" and texts.has_text and not any(texts.texts)
        if not (getattr(texts, f"has_{what}") or is_silent):
            name, formats = _NEEDS[what]
            raise InputError(
                f"the metric {metric.name} needs {name} in {texts.source}, where there are none; "
                f"{formats} have them"
            )


def _refuse_bad_words(texts: Transcripts, field: str, remedy: str) -> None:
    for key, words in texts.words.items():
        for number, word in enumerate(words, 1):
            if word.bad_field == field:
                raise InputError(
                    f"{texts.source}: word {number} of {quote(key)}, {quote(word.text)}, has an "
                    f"impossible {field}; {remedy}"
                )
