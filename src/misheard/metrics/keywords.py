"""How well chosen words and phrases are recognised, and the rates inside and outside them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias

from misheard.data.catalogue import say
from misheard.data.counts import Counts, Detection, detection_table, format_counts
from misheard.data.slots import hypothesis_slots
from misheard.data.tables import Section
from misheard.errors import InputError, examples
from misheard.pairing.matching import Settings
from misheard.scoring.metric import Metric, MetricResult, Row, Statistics
from misheard.scoring.utterances import Shard, Utterance
from misheard.text.keyword_index import KeywordIndex, phrases_of
from misheard.text.places import Places
from misheard.text.scanning import operations
from misheard.text.spacing import spaced_mixed_tokens
from misheard.text.tokenizer import Tokenization

_Found: TypeAlias = list[tuple[str, range]]

# Korean writes particles onto its words, so a keyword may end at any syllable.
_HANGUL = re.compile("[\uac00-\ud7a3]")


class Keywords(NamedTuple):
    """`biased` counts the tokens inside keywords, giving B-WER, and `unbiased` the rest.

    `each` has the keywords that either side holds, most missed first; `overall` pools them.
    `slots` has each occurrence on either side: its utterance, and its first and last slot.
    """

    biased: Counts
    unbiased: Counts
    overall: Detection
    each: dict[str, Detection]
    slots: dict[str, list[tuple[Hashable, int, int]]]


def _split(words: list[str]) -> tuple[list[str], Sequence[int]]:
    """The words' pieces, and for each the word that it is in."""
    parts = [[piece for _, piece in spaced_mixed_tokens(word)] for word in words]
    owners = [index for index, part in enumerate(parts) for _ in part]
    return [piece for part in parts for piece in part], owners


class _Finder:
    """Finds the keywords of each utterance on both of its sides."""

    def __init__(
        self, keywords: Iterable[str] | Mapping[Any, Iterable[str] | str], settings: Settings
    ) -> None:
        self._split = settings.tokenization.unit == "word"
        self._by_letter = settings.tokenization.unit == "char"
        pieces = Tokenization("char" if self._by_letter else "mixed")
        tokenizer = settings._replace(tokenization=pieces).tokenizer()
        self._mixed_tokens = tokenizer.mixed_tokens
        self._pieces = cache(lambda keyword: tuple(tokenizer.spaced(keyword).split()))
        self._by_id = keywords if isinstance(keywords, Mapping) else None
        self._index = self._indexed(keywords if self._by_id is None else ())

    def _indexed(self, keywords: Iterable[str] | str) -> KeywordIndex:
        return KeywordIndex((self._pieces(keyword), keyword) for keyword in phrases_of(keywords))

    def count(self, utterance: Utterance) -> Statistics:
        """Keys are (keyword, a field of `Detection`), (keyword, first slot, last slot), and an
        operation's letter, after "biased " if its token is in a keyword.
        """
        key, index, alignment = utterance.id, self._index, utterance.alignment
        if self._by_id is not None and key in self._by_id:
            index = self._indexed(self._by_id[key])
        ref, hyp, ops = alignment.ref, alignment.hyp, alignment.ops
        ref_owners: Sequence[int] = range(len(ref))
        hyp_owners: Sequence[int] = range(len(hyp))
        if self._split and not "".join(ref + hyp).isascii():
            (ref, ref_owners), (hyp, hyp_owners) = _split(ref), _split(hyp)
            ops = operations(" ".join(ref), " ".join(hyp), "mixed")
        if self._by_letter:
            in_ref = self._whole_words(index, ref, utterance.chosen[0])
            in_hyp = self._whole_words(index, hyp, utterance.chosen[1])
        else:
            in_ref = list(index.find(ref))
            in_hyp = list(index.find(hyp)) if alignment.errors else in_ref
        counts = _count_steps(
            alignment.ops,
            {ref_owners[at] for _, covered in in_ref for at in covered},
            {hyp_owners[at] for _, covered in in_hyp for at in covered},
        )
        # The step at which each piece of the reference stands.
        steps = [step for step, op in enumerate(ops) if op != "I"] if in_ref else []
        hyp_steps = [step for step, op in enumerate(ops) if op != "D"] if in_hyp else []
        # Every letter of "cat" is right in "cats", which is still not the keyword.
        said = {(name, hyp_steps[covered[0]]) for name, covered in in_hyp}
        for name, covered in in_ref:
            first, last = steps[covered[0]], steps[covered[-1]]
            is_right = not ops[first : last + 1].strip("C")
            is_whole = not self._by_letter or (name, first) in said
            counts[name, "hits"] += is_right and is_whole
            counts[name, "ref_count"] += 1
        counts.update((name, "hyp_count") for name, _ in in_hyp)
        hyp_slots = hypothesis_slots(alignment.ops) if in_hyp else []
        located = [
            (name, 2 * ref_owners[at[0]] + 1, 2 * ref_owners[at[-1]] + 1) for name, at in in_ref
        ]
        located += [
            (name, hyp_slots[hyp_owners[at[0]]], hyp_slots[hyp_owners[at[-1]]])
            for name, at in in_hyp
        ]
        counts.update(dict.fromkeys(located, 1))
        return counts

    def _whole_words(self, index: KeywordIndex, letters: list[str], text: str) -> _Found:
        """The keywords among a text's characters that neither start nor end inside a word."""
        places = [at for at, letter in enumerate(letters) if letter != " "]
        found = [
            (name, range(places[covered[0]], places[covered[-1]] + 1))
            for name, covered in index.find([letters[at] for at in places])
        ]
        if not found:
            return found
        tokens = self._mixed_tokens(text)
        words = map(Places(tokens, letters, by_letter=True).tokens_of, range(len(tokens)))
        inside = {at for word in words for at in word[1:] if not _HANGUL.match(letters[at])}
        return [(name, at) for name, at in found if not (at.start in inside or at.stop in inside)]


def _count_steps(ops: str, ref: set[int], hyp: set[int]) -> Counter[Any]:
    """`ref` and `hyp` are each side's tokens that are in a keyword."""
    if not (ref or hyp):
        return Counter(ops)
    counts: Counter[Any] = Counter()
    ref_at = hyp_at = 0
    for op in ops:
        counts[f"biased {op}" if (hyp_at in hyp if op == "I" else ref_at in ref) else op] += 1
        ref_at += op != "I"
        hyp_at += op != "D"
    return counts


def _count(shard: Shard) -> Iterator[Row]:
    if (keywords := shard.settings.options.get("keywords")) is None:
        raise InputError("the metric keywords needs a list of them; add --keywords FILE")
    if isinstance(keywords, Mapping) and not any(key in keywords for key in shard.batch.ids):
        raise InputError(
            f"the keywords' ids ({examples(keywords)}) are none of the utterances'; "
            "for one list that serves them all, use --keywords"
        )
    # Under `auto`, each language normalises the keywords in its own way.
    used = {id(each): each for each in shard.row_settings or [shard.settings]}
    finders = {key: _Finder(keywords, settings) for key, settings in used.items()}
    return ((each.id, finders[id(each.settings)].count(each)) for each in shard)


def keywords_of(result: MetricResult) -> Keywords:
    """The metric's result as objects, with the place of each occurrence."""
    slots: dict[str, list[tuple[Hashable, int, int]]] = {}
    for utterance, counts in result.rows:
        for name, first, last in (key for key in counts if type(key) is tuple and len(key) == 3):
            slots.setdefault(name, []).append((utterance, first, last))
    totals, each = result.totals, _each(result.totals)
    return Keywords(_steps(totals, "biased "), _steps(totals, ""), _pooled(each), each, slots)


def _steps(counts: Statistics, kind: str) -> Counts:
    hits, *edits = (int(counts[kind + op]) for op in "CSDI")
    return Counts(hits + edits[0] + edits[1], *edits)


def _each(counts: Statistics) -> dict[str, Detection]:
    names = {key[0] for key in counts if type(key) is tuple}
    each = {name: Detection(*(int(counts[name, x]) for x in Detection._fields)) for name in names}
    return dict(sorted(each.items(), key=lambda item: (item[1].hits - item[1].ref_count, item[0])))


def _pooled(each: Mapping[str, Detection]) -> Detection:
    return Detection(*map(sum, zip((0, 0, 0), *each.values(), strict=True)))


def _values(counts: Statistics) -> dict[str, Any]:
    biased, unbiased = _steps(counts, "biased "), _steps(counts, "")
    return {
        "biased_rate": biased.rate if biased.ref_len else None,
        "unbiased_rate": unbiased.rate if unbiased.ref_len else None,
    }


def _rate_terms(kind: str, counts: Statistics) -> tuple[int, int]:
    steps = _steps(counts, kind)
    return steps.errors, steps.ref_len


def _details(counts: Statistics) -> dict[str, Any]:
    each = _each(counts)
    return {
        "biased": _steps(counts, "biased ").count_fields(),
        "unbiased": _steps(counts, "").count_fields(),
        **_pooled(each).fields(),
        "each": [{"keyword": name, **found.fields()} for name, found in each.items()],
    }


def describe_keywords(values: Mapping[str, Any], rate_name: str, top: int = 10) -> list[Section]:
    if not values["each"]:
        return [say("keywords.none")]
    fields = ("ref_len", "substitutions", "deletions", "insertions")
    rates = (
        f"%{letter}-{rate_name} {format_counts(Counts(*(values[kind][x] for x in fields)))}"
        for letter, kind in (("B", "biased"), ("U", "unbiased"))
    )
    rows = [(say("all"), values), *((each["keyword"], each) for each in values["each"][:top])]
    return ["\n".join(rates), detection_table(say("keywords"), rows)]


KEYWORDS = Metric(
    "keywords",
    _count,
    _values,
    unit="%",
    details=_details,
    describe=describe_keywords,
    cost="unbiased_rate",
    ratios={
        "biased_rate": partial(_rate_terms, "biased "),
        "unbiased_rate": partial(_rate_terms, ""),
    },
    compared_as_spoken=True,
    uses_keywords=True,
)
