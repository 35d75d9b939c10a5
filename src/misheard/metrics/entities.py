"""How many of the references' numbers, codes, addresses and names are right as spoken."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping
from functools import cache
from typing import Any

from misheard.data.catalogue import headings, say, title_of
from misheard.data.tables import Section, Table, percent
from misheard.scoring.judging.entities import RULES, Text, misheard_entities
from misheard.scoring.judging.judge import Judge
from misheard.scoring.metric import Metric, Row, Statistics
from misheard.scoring.options import Option
from misheard.scoring.utterances import Shard, Utterance
from misheard.text.keyword_index import KeywordIndex
from misheard.text.places import WrittenPlaces

_SHOWN = 5
_AFTER_WORDS = " ,.;:!?，。；：！？、"
_WRONG_FIELDS = ("type", "id", "start", "stop", "ref", "hyp")


def _count(shard: Shard) -> Iterator[Row]:
    keywords = shard.settings.options.get("keywords") or ()
    types = shard.settings.options["entity_types"] or RULES

    @cache
    def index(judge: Judge, key: Hashable) -> KeywordIndex:
        own = keywords.get(key, ()) if isinstance(keywords, Mapping) else keywords
        listed = own.split() if isinstance(own, str) else own
        return KeywordIndex((tuple(judge.tokenizer.tokens(each)), each) for each in listed)

    for each in shard:
        judge = shard.judges.of(each.id)
        key = each.id if isinstance(keywords, Mapping) else None
        yield each.id, _statistics(each, judge, index(judge, key), types)


def _statistics(
    utterance: Utterance, judge: Judge, keywords: KeywordIndex, types: Collection[str]
) -> Statistics:
    """Keys are ("count", type), ("wrong", type), and the `_WRONG_FIELDS` of each wrong entity."""
    ref, hyp = utterance.chosen
    alignment = judge.align(ref, hyp)
    ref_places = judge.tokenizer.places(ref, alignment.ref)
    terms = [tokens for _, tokens in keywords.find(alignment.ref)]
    found = Text(judge.lexicon, judge.quantities, alignment.ref, ref_places, terms).entities
    said = [each for each in found if each.type in types and not each.is_doubtful]
    statistics: Counter[Any] = Counter(("count", each.type) for each in said)
    if not (said and alignment.errors):
        return statistics
    heard = Text(judge.lexicon, judge.quantities, alignment.hyp).entities
    hyp_places = judge.tokenizer.places(hyp, alignment.hyp)
    for entity, in_its_place in misheard_entities(alignment, said, heard):
        words = _words(ref_places, entity.tokens)
        texts = ref_places.text_of(words), hyp_places.text_of(_words(hyp_places, in_its_place))
        shown = (text.rstrip(_AFTER_WORDS) for text in texts)
        statistics["wrong", entity.type] += 1
        statistics[entity.type, str(utterance.id), words.start, words.stop, *shown] = 1
    return statistics


def _words(places: WrittenPlaces, tokens: range) -> range:
    """The written words that went into some tokens."""
    if not tokens:
        return range(0)
    return range(places.words_of(tokens[0]).start, places.words_of(tokens[-1]).stop)


def _terms(statistics: Statistics, types: Collection[str] = RULES) -> tuple[int, int]:
    """The entities of these types that are right, and all of them."""
    count, wrong = (int(sum(statistics[key, x] for x in types)) for key in ("count", "wrong"))
    return count - wrong, count


def _values(statistics: Statistics, types: Collection[str] = RULES) -> dict[str, Any]:
    right, count = _terms(statistics, types)
    return {"accuracy": right / count if count else None, "count": count, "right": right}


def _details(statistics: Statistics) -> dict[str, Any]:
    types = {name: _values(statistics, [name]) for name in RULES}
    keys = sorted(key for key in statistics if len(key) == len(_WRONG_FIELDS))
    wrong = [key for name in RULES for key in keys if key[0] == name]
    return {"types": types, "wrong": [dict(zip(_WRONG_FIELDS, key, strict=True)) for key in wrong]}


def describe_types(values: Mapping[str, Any]) -> Section:
    """The table of each type's accuracy."""
    if not values["count"]:
        return say("entities.none")
    rows = [
        (title_of("entity", name), percent(each["accuracy"]), each["right"], each["count"])
        for name, each in {"all": values, **values["types"]}.items()
        if each["count"]
    ]
    return Table(
        headings("metric.entities", "entities.accuracy", "entities.right", "entities.all"),
        rows,
        "<>>>",
    )


def _describe(values: Mapping[str, Any], rate_name: str) -> list[Section]:
    sections, wrong = [describe_types(values)], values["wrong"]
    if wrong:
        rows = [
            (title_of("entity", each["type"]), each["id"], each["ref"], each["hyp"] or "-")
            for each in wrong[:_SHOWN]
        ]
        header = headings("entities.wrong", "in", "reference", "hypothesis")
        sections.append(Table(header, rows, "<<<<"))
    if len(wrong) > _SHOWN:
        sections.append(say("entities.more", count=len(wrong)))
    return sections


ENTITIES = Metric(
    "entities",
    _count,
    _values,
    higher_is_better=True,
    unit="%",
    details=_details,
    describe=_describe,
    options={
        "entity_types": Option(
            takes="TYPE",
            help=f"count only entities of this type: {', '.join(RULES)}",
            choices=tuple(RULES),
            repeated="--entity-type",
        )
    },
    ratios={"accuracy": _terms},
    as_spoken=True,
    uses_keywords=True,
)
