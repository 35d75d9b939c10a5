"""The result of scoring a corpus."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property, reduce
from operator import add
from typing import TYPE_CHECKING, Any

from misheard.data.catalogue import say, title_of
from misheard.data.counts import Counts
from misheard.data.description import Fields
from misheard.data.tables import FixedForm, Section, paragraph
from misheard.errors import InputError
from misheard.kernels.tally import SCRIPTS
from misheard.pairing.inputs import Texts
from misheard.pairing.matching import SPEAKER_METRICS, Settings
from misheard.scoring.counting import count_shard
from misheard.scoring.engine import ROW, Progress, Totals, row_at, settle
from misheard.scoring.metric import (
    METRICS,
    Metric,
    MetricResult,
    measure,
    metrics_asked,
    options_asked,
)
from misheard.scoring.pairing import pair_again
from misheard.scoring.result import Result
from misheard.scoring.score_sections import counts_table, summary_of
from misheard.scoring.settings import Signature, make_settings
from misheard.scoring.utterances import Shard, Utterances
from misheard.text.normalization import AUTO
from misheard.text.tokenizer import Tokenization

if TYPE_CHECKING:
    from misheard.metrics.orthography import Orthography
    from misheard.pairing.meetings.speaker_pairs import Attribution
    from misheard.scoring.judging.judges import Judges

# These stand in the JSON under their own names too.
_TOP_LEVEL_METRICS = ("attribution", "punctuation", "capitalization")
# References really mix scripts if the second commonest has this share of their tokens.
_SECOND_SCRIPT = 0.01


class Score(Result):
    """Counts of tokens, pooled over a corpus. The scores of its shards add up to it."""

    def __init__(self, totals: Totals, settings: Settings, shards: list[Shard] | None) -> None:
        """`shards` is None if the utterances were not kept."""
        self._totals, self.settings, self._shards = totals, settings, shards
        self.missing, self.extra = [], []
        self.language = settings.options.get("language")
        rows = totals.by_script
        self._counts = sum(rows[::ROW]), sum(rows[1::ROW]), sum(rows[2::ROW]), sum(rows[3::ROW])
        self._by_profile: dict[str, Score] = {}

    @property
    def sentences(self) -> int:
        return self._totals.sentences

    @property
    def sentence_errors(self) -> int:
        return self._totals.sentence_errors

    @property
    def metric(self) -> str:
        """What the rate is called: "WER", "CER", "MixedER", or one such as "cpCER"."""
        return SPEAKER_METRICS.get(self.settings.matching.speakers or "", "") + self.base_metric

    @property
    def base_metric(self) -> str:
        """Just "WER", "CER" or "MixedER", in a meeting too."""
        if (unit := self.settings.tokenization.unit) != "mixed":
            return "WER" if unit == "word" else "CER"
        unspaced = self._totals.unspaced
        if 100 * unspaced <= self.ref_len:
            return "WER"
        return "CER" if 100 * unspaced >= 99 * self.ref_len else "MixedER"

    @property
    def scripts(self) -> dict[str, Counts]:
        """Counts for each of "han", "kana", "latin", "digits" and "other" that has any."""
        return _by_script(self._settled())

    @property
    def mixes_scripts(self) -> bool:
        """Whether the references mix characters and words, so that each script's rate matters."""
        # No pair with Han or kana is postponed, so English need not be settled to tell.
        known = _by_script(self._totals)
        is_code_switched = ("han" in known or "kana" in known) and "latin" in self.scripts
        return is_code_switched or self.base_metric == "MixedER"

    @property
    def _has_two_scripts(self) -> bool:
        """Whether the references have more than the odd word in a second script."""
        tokens = dict(zip(SCRIPTS, self._totals.by_script[::ROW], strict=False))
        _, second, _ = sorted((tokens["han"] + tokens["kana"], tokens["latin"], tokens["other"]))
        return second > _SECOND_SCRIPT * self.ref_len

    @cached_property
    def _unasked_metrics(self) -> dict[str, MetricResult]:
        """Those that are shown where they matter. No verdict or gate depends on them."""
        if not (self._shards and self._has_two_scripts) or "switching" in self.metrics:
            return {}
        switching = self._measure(METRICS["switching"])
        return {"switching": switching} if switching.mixed_utterances else {}

    def _settled(self) -> Totals:
        if self._totals.postponed:
            self._totals = settle(self._totals, self.settings.tokenizer())
        return self._totals

    @property
    def chosen_paths(self) -> bool:
        """Whether the references offer choices, so that `ref_len` depends on the hypotheses."""
        return self._totals.chosen_paths

    @cached_property
    def signature(self) -> Signature:
        return Signature(
            self.settings.fields() | _fields_of(self._totals), self._totals.fingerprint
        )

    @cached_property
    def utterances(self) -> Utterances:
        if self._shards is None:
            raise InputError("this score kept no utterances; score with keep_utterances=True")
        return Utterances(self._shards, self)

    @cached_property
    def judges(self) -> "Judges":
        from misheard.scoring.judging.judges import Judges

        return Judges(self.settings, self.ref, self.language, self.spoken_profile)

    @cached_property
    def judged(self) -> "Score":
        """The score whose differences are judged: that as spoken, in `mixed` tokens."""
        profile = self._if_usable(self.judges.profile)
        options = self.judges.options(profile)
        wanted, own = self.settings_with(**options), self.settings
        has_those_tokens = (
            wanted.normalization == own.normalization and wanted.tokenization == own.tokenization
        )
        if has_those_tokens and not self.options_lost():
            return self
        if profile and self.settings.tokenization == Tokenization():
            return self.under_profile(profile)
        return self.rescored(**options, metrics=None, keywords=None)

    @property
    def keeps_utterances(self) -> bool:
        return self._shards is not None

    @property
    def units(self) -> Utterances:
        return self.utterances

    @property
    def was_stored(self) -> bool:
        return any(shard.inputs and shard.inputs.is_paired for shard in self.utterances.shards)

    def _parts(self) -> Sequence[Shard]:
        return self.utterances.shards

    @cached_property
    def metrics(self) -> dict[str, MetricResult]:
        """The figures of each further metric, by its name."""
        asked = metrics_asked(self.settings, self._shards or ())
        return {metric.name: self._measure(metric) for metric in asked}

    def _measure(self, metric: Metric) -> MetricResult:
        scored = self.deciding if metric.as_spoken else self
        shards = scored.utterances.shards
        if scored is not self:
            # The score as spoken was made without these.
            own = {x: y for x, y in self.settings.options.items() if x in ("metrics", "keywords")}
            settings = scored.settings._replace(options={**scored.settings.options, **own})
            shards = [shard.under(settings) for shard in shards]
        return measure(metric, shards)

    @cached_property
    def _notable_failures(self) -> MetricResult | None:
        # In a meeting, a turn is empty or too long wherever its speaker was mistaken.
        if not (self._shards and self.errors and self.ref_len) or self.settings.matching.speakers:
            return None
        from misheard.metrics.failures import measure_if_notable

        return measure_if_notable(self.deciding.utterances.shards, self.deciding.errors)

    @property
    def failures_note(self) -> str | None:
        if self._notable_failures is None:
            return None
        from misheard.metrics.failures import failures_sentence

        return failures_sentence(self._notable_failures, self.metric)

    @cached_property
    def groups(self) -> dict[str, dict[str, Counts]]:
        """The counts of each "language" of a table; or each "speaker" and "label" of turns."""
        refs = [shard.ref for shard in self._shards or () if shard.inputs]
        if any(ref.lists_turns for ref in refs):
            from misheard.scoring.groups import turn_groups

            return turn_groups(self.utterances, self.ref)
        if len({label for ref in refs for label in ref.languages.values()}) > 1:
            from misheard.scoring.groups import language_groups

            if len(found := language_groups(self.utterances, self.ref)) > 1:
                return {"language": found}
        return {}

    @property
    def wrappers(self) -> dict[str, int]:
        """With `strip_wrappers`: how often each wrapper was removed, the commonest first."""
        removed = sum((Counter(shard.wrappers) for shard in self._shards or ()), Counter[str]())
        return dict(sorted(removed.items(), key=lambda item: (-item[1], item[0])))

    @cached_property
    def attribution(self) -> "Attribution | None":
        """With `speakers`: who was matched with whom, and the errors that come from that."""
        found = [shard.attribution for shard in self._shards or () if shard.attribution]
        return reduce(add, found) if found else None

    @property
    def as_spoken(self) -> "Score | None":
        """The score under the profile of the references' language, if its rate is another."""
        spoken = self.spoken_score
        if spoken is None or (spoken.errors, spoken.rate) == (self.errors, self.rate):
            return None
        return spoken

    @cached_property
    def spoken_score(self) -> "Score | None":
        """The same, even if the rate is not. It is None if this score has that profile already."""
        if not self._shards or self.settings.normalization.is_spoken or self.options_lost():
            return None
        profile = self._if_usable(self.spoken_profile)
        return None if profile is None else self.under_profile(profile)

    def _if_usable(self, profile: str | None) -> str | None:
        """Several languages cannot be scored together with alternatives, times or speakers."""
        is_usable = profile != AUTO or all(shard.is_plain for shard in self.utterances.shards)
        return profile if is_usable else None

    @property
    def deciding(self) -> "Score":
        """The score that verdicts and findings follow: as spoken, unless a profile was named."""
        is_named = "normalize" in self.settings.options
        return self if is_named else self.as_spoken or self

    def under_profile(self, profile: str) -> "Score":
        """The error counts under another profile. They are kept, as several outputs show them."""
        if profile not in self._by_profile:
            self._by_profile[profile] = self.rescored(**self.spoken_options(profile))
            self._by_profile[profile].metrics = {}
        return self._by_profile[profile]

    def spoken_options(self, profile: str) -> dict[str, Any]:
        """The keywords that change for the error counts under another profile."""
        rules = self.settings.normalization.rules
        lenient = rules and rules.for_any_profile()
        return {"normalize": profile, "rules": lenient, "metrics": None, "keywords": None}

    def settings_with(self, **options: Any) -> Settings:
        """Its settings with these keywords changed, and with its language in place of `auto`."""
        settings = super().settings_with(**options)
        if settings.normalization.profile != AUTO:
            return settings
        from misheard.scoring.languages import resolved

        return resolved(settings, self.ref, self.language)

    def rescored(
        self, without: Collection[Hashable] = (), other_refs: Sequence[Texts] = (), **options: Any
    ) -> "Score":
        """The same inputs scored again, with these keywords changed and those ids left out."""
        settings = self.settings_with(**options)
        shards = (
            shard
            for each in self.utterances.shards
            for shard in pair_again(each, settings, without, other_refs)
        )
        result = self._labelled(reduce(add, map(score_of, shards)))
        if self.was_stored:
            # A stored result has its metrics' statistics, but not the times that they came from.
            # Any that are not measured yet are left so, as measuring may itself score again.
            stored = vars(self).get("metrics", {})
            kept = {name: each.without(without) for name, each in stored.items()}
            result.metrics = kept | result.metrics
        return result

    def without(self, ids: Collection[Hashable]) -> "Score":
        return self.rescored(without=ids)

    def with_metrics(self, **options: Any) -> "Score":
        """The same score with these `metrics` and `keywords` too. Only what is new is counted."""
        measured = {name: each.options for name, each in self.metrics.items()}
        options["metrics"] = measured | make_settings(**options).options.get("metrics", {})
        given = make_settings(**{**self.settings.options, **options}).options
        settings = self.settings._replace(options=given)
        shards = [shard.under(settings) for shard in self.utterances.shards]
        result = self._labelled(Score(self._totals, settings, shards))
        known = {
            name: each
            for name, each in self.metrics.items()
            if not (each.metric.uses_keywords and "keywords" in options)
            and each.options == options_asked(each.metric, settings)
        }
        result.signature = self.signature
        result.metrics = {
            metric.name: known.get(metric.name) or result._measure(metric)
            for metric in metrics_asked(settings, shards)
        }
        return result

    def totals_only(self) -> "Score":
        """The same score and metrics, without its utterances."""
        result = self._labelled(Score(self._settled(), self.settings, None))
        # Unless it was named, the language is known only once all the references have been read.
        spoken = self.spoken_score if self.language else None
        result.spoken_score = spoken and spoken.totals_only()
        result.metrics = {
            name: MetricResult(each.metric, each.totals, (), each.options)
            for name, each in self.metrics.items()
        }
        return result

    def orthography(self) -> "Orthography":
        """Precision, recall and F1 of punctuation and capitals, worked out on each call."""
        from misheard.metrics.orthography import orthography_of

        return orthography_of(measure(METRICS["punctuation"], self.utterances.shards).totals)

    def __add__(self, other: Result) -> "Score":
        if isinstance(other, Result):
            self._require_addable(other)
        if not isinstance(other, Score):
            return NotImplemented
        shards = self._shards and other._shards and self._shards + other._shards
        totals = self._totals.plus(other._totals)
        total = Score(totals, self.settings, shards)
        total.missing, total.extra = self.missing + other.missing, self.extra + other.extra
        if shards is None and self.language and self.spoken_score and other.spoken_score:
            total.spoken_score = self.spoken_score + other.spoken_score
        total.signature = Signature(self._way() | _fields_of(totals), totals.fingerprint)
        if shards is None or "metrics" in vars(self) or "metrics" in vars(other):
            shared = (name for name in self.metrics if name in other.metrics)
            total.metrics = {name: self.metrics[name] + other.metrics[name] for name in shared}
        return total

    def _identity(self) -> tuple[object, ...]:
        return self._settled(), self._way(), self.missing, self.extra

    def summary(self) -> FixedForm:
        """The totals. In a terminal they open with Kaldi's familiar lines."""
        mixed = self.scripts if self.mixes_scripts else {}
        is_latin = _by_script(self._totals).keys() <= {"latin", "digits"}
        return summary_of(self, mixed, is_latin, self.wrappers, self.as_spoken)

    def sections(self) -> list[Section]:
        summary, *details = super().sections()
        for each in self._unasked_metrics.values():
            details += each.sections(self.metric)
        if "failures" in self.metrics or not self.failures_note:
            return [summary, *details]
        return [summary, paragraph([self.failures_note, say("failures.hint")]), *details]

    def detail_sections(self, without: Collection[str] = ()) -> list[Section]:
        """Each metric and grouping that `without` does not name."""
        sections = super().detail_sections(without)
        for by, groups in self.groups.items():
            if by not in without:
                title = title_of("grouping", by).capitalize()
                sections.append(counts_table(title, self.metric, groups))
        if "language" in self.groups.keys() - without and (spoken := self.as_spoken):
            sections.append(counts_table(say("spoken"), spoken.metric, spoken.groups["language"]))
        return sections

    def fields(self) -> Fields:
        fields = super().fields() | {"failures_note": self.failures_note}
        fields["metrics"] = self.metrics | self._unasked_metrics
        if spoken := self.as_spoken:
            profile = spoken.settings.normalization.profile
            fields["as_spoken"] = {"normalize": profile, **spoken.count_fields()}
        if self.settings.strips_wrappers:
            fields["wrappers"] = self.wrappers
        if self.groups:
            fields["groups"] = {
                by: [{"name": name, **counts.count_fields()} for name, counts in found.items()]
                for by, found in self.groups.items()
            }
        return fields | {x: self.metrics[x] for x in _TOP_LEVEL_METRICS if x in self.metrics}

    def rows(self, table: str = "utterances") -> Iterable[Fields]:
        metrics = [each.columns(self.ids) for each in self.metrics.values()]
        for each in self.utterances:
            row = {"id": str(each.id), **each.count_fields(), "ref": each.ref, "hyp": each.hyp}
            for columns in metrics:
                row |= next(columns)
            yield row


def score_of(shard: Shard, keep_utterances: bool = True, progress: Progress | None = None) -> Score:
    """Count a shard's pairs. Every score of words is made here, or is a sum of those that are."""
    totals = count_shard(shard, keep_utterances, progress)
    return Score(totals, shard.settings, [shard] if keep_utterances else None)


def _fields_of(totals: Totals) -> dict[str, str]:
    """The signature's fields that depend on the texts."""
    fields = {}
    if totals.chosen_paths:
        fields["length"] = "chosen-path"
    if totals.profiles:
        fields["profiles"] = ",".join(sorted(totals.profiles))
    return fields


def _by_script(totals: Totals) -> dict[str, Counts]:
    rows = (totals.by_script[row_at(number)] for number in range(len(SCRIPTS)))
    return {name: Counts(*row) for name, row in zip(SCRIPTS, rows, strict=True) if any(row)}
