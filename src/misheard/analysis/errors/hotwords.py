"""The names and rare terms most worth boosting."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, takewhile
from typing import NamedTuple

from misheard.analysis.errors.circumstances import Circumstances
from misheard.analysis.errors.explanation import Wrong
from misheard.metrics.keywords import Keywords
from misheard.scoring.score import Score
from misheard.text.capitals import written_forms
from misheard.text.languages.chinese.names import has_stray_character, is_like_a_person
from misheard.text.lexicon import Lexicon

# Boosting cannot help a word that was never heard, or that is only written differently.
_BOOSTABLE = ("rare_word", "sound_alike", "out_of_vocabulary", "other")
_LEAST_MISS_RATE = 1 / 3
_NAME_WEIGHT = 3
# Recognisers take a few hundred hotwords at most, and each one costs some false alarms.
_LONGEST_LIST = 200
_MOST_CANDIDATES = 10 * _LONGEST_LIST
# A stretch is a term if it is of this length, and was missed among different neighbours so often.
_SHORTEST_TERM, _LONGEST_TERM = 3, 8
_FEWEST_SENTENCES = 3
_UNSPACED_TERM = re.compile("[\u3400-\u9fff々]{2,}|[ァ-ヺー]{3,}")


class Hotword(NamedTuple):
    """`word` is as the references write it. Of its `count` occurrences, `missed` were misheard."""

    word: str
    missed: int
    count: int  # type: ignore[assignment]
    is_name: bool


class Gain(NamedTuple):
    """The `share` of the errors on rare words that hotwords cover, and what was `held_out`."""

    share: float
    held_out: str


def rank_hotwords(
    result: Score,
    wrong: Sequence[Wrong],
    in_refs: Counter[str],
    keywords: Keywords | None,
) -> list[Hotword]:
    """By misses times miss rate, with names first. Every missed keyword is among them."""
    by_lexicon: dict[Lexicon, list[Wrong]] = {}
    for each in wrong:
        by_lexicon.setdefault(result.judges.of(each.utterance.id).lexicon, []).append(each)
    found: dict[str, Hotword] = {}
    for lexicon in sorted(by_lexicon, key=lambda each: each.language.code):
        for hotword in _candidates(result, by_lexicon[lexicon], in_refs, lexicon):
            found.setdefault(hotword.word.casefold(), hotword)
    whole = [each for each in found.values() if not has_stray_character(each.word, found)]
    chosen = {each.word.casefold(): each for each in _ranked(whole)[:_LONGEST_LIST]}
    for name, own in keywords.each.items() if keywords else ():
        if own.hits < own.ref_count:
            chosen[name.casefold()] = Hotword(name, own.ref_count - own.hits, own.ref_count, True)
    return _ranked([*chosen.values()])


def held_out_share(heard: Iterable[tuple[Hashable, Circumstances]]) -> float:
    """The share of the errors on rare words that hotwords would cover for a new speaker.

    Each utterance comes with its speaker. Every speaker is held out in turn, and gains only on the
    words that the others' errors would have put on the list.
    """
    errors: Counter[tuple[Hashable, str]] = Counter()
    misses: Counter[tuple[Hashable, str]] = Counter()
    for speaker, each in heard:
        for part, reason in chain.from_iterable(parts for _, parts in each.mishearings):
            if reason.cause == "rare_word":
                term = " ".join(filter(each.heard.judge.lexicon.is_rare, part.words or part.ref))
                errors[speaker, term] += part.size
                misses[speaker, term] += 1
    of_all = Counter(term for _, term in misses.elements())
    # A word must be missed more often than the first one that the list has no room for.
    bar = max(sorted(of_all.values(), reverse=True)[_LONGEST_LIST:], default=0)
    listed = (key for key, own in misses.items() if of_all[key[1]] - own > bar)
    return sum(errors[key] for key in listed) / max(1, errors.total())


def _candidates(
    result: Score, wrong: Sequence[Wrong], in_refs: Counter[str], lexicon: Lexicon
) -> Iterator[Hotword]:
    """One language's names and rare words that are often missed, the most missed first."""
    known = lexicon.frequencies
    recurring = _recurring_terms(wrong, lexicon) if lexicon.is_unspaced else {}
    missed = Counter(found for each in wrong for found in _missed_words(each, lexicon, recurring))
    # A word without spaces is several tokens, so it has to be sought.
    unspaced = cache(lambda: "\n".join("".join(x.alignment.ref) for x in result.utterances))
    references = (each.chosen[0] for each in result.utterances)
    has_names = lexicon.capitals_show_names
    forms = written_forms(references, {word.casefold() for word, _ in missed}, known, has_names)
    for (word, is_name), misses in sorted(missed.items(), key=_most_missed)[:_MOST_CANDIDATES]:
        if _UNSPACED_TERM.fullmatch(word):
            count = unspaced().count(word)
            written = lexicon.as_hotword(word, is_name, unspaced())
            # Jieba takes some common words for names, and nearly all of those are short.
            may_be_common = (is_name and len(word) > 2) or word in recurring.values()
        else:
            count = in_refs[word]
            written, has_capital = forms.get(word.casefold(), (word, False))
            written = lexicon.as_hotword(written, False, "")
            may_be_common = is_name = has_capital and has_names
        is_rare = lexicon.is_rare(word) if known else _is_rare_here(word, count, in_refs)
        if misses >= _LEAST_MISS_RATE * count and (is_rare or may_be_common):
            yield Hotword(written, misses, max(count, misses), is_name)


def _most_missed(item: tuple[tuple[str, bool], int]) -> tuple[int, tuple[str, bool]]:
    word, misses = item
    return -misses, word


def _ranked(hotwords: list[Hotword]) -> list[Hotword]:
    def worth(hotword: Hotword) -> float:
        return hotword.missed**2 / hotword.count * (_NAME_WEIGHT if hotword.is_name else 1)

    # Among equals, a person's name and a longer word are surer, and raise fewer false alarms.
    return sorted(
        hotwords, key=lambda x: (-worth(x), not is_like_a_person(x.word), -len(x.word), x)
    )


def _is_rare_here(word: str, count: int, in_refs: Counter[str]) -> bool:
    """For a language with no word list: common words are short, and frequent in any text."""
    return len(word) > 4 and count <= max(3, len(in_refs) // 300)


def _missed_tokens(wrong: Wrong) -> set[int]:
    return {x.ref_at for x in wrong.errors if x.op == "S" and x.cause in _BOOSTABLE}


def _recurring_terms(wrong: Sequence[Wrong], lexicon: Lexicon) -> dict[str, str]:
    """For a character that is missed in several sentences, the term that holds it each time.

    A segmenter cuts a term that it does not know, such as 阿托伐他汀, into meaningless pieces.
    """
    contexts: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for each in wrong:
        tokens = each.alignment.ref
        for at in _missed_tokens(each):
            before = "".join(tokens[max(0, at - _LONGEST_TERM) : at])
            contexts[tokens[at]].add((before[::-1], "".join(tokens[at + 1 : at + _LONGEST_TERM])))
    terms = {}
    for token, own in contexts.items():
        before, after = map(_shared_start, zip(*own, strict=True))
        term = before[::-1] + token + after
        is_term = _SHORTEST_TERM <= len(term) <= _LONGEST_TERM and _UNSPACED_TERM.fullmatch(term)
        is_phrase = lexicon.is_function_word(term[0]) or lexicon.is_function_word(term[-1])
        if len(own) >= _FEWEST_SENTENCES and is_term and not is_phrase:
            terms[token] = term
    return terms


def _shared_start(texts: Iterable[str]) -> str:
    alike = takewhile(lambda chars: len(set(chars)) == 1, zip(*texts, strict=False))
    return "".join(chars[0] for chars in alike)


def _missed_words(
    wrong: Wrong, lexicon: Lexicon, recurring: Mapping[str, str]
) -> Iterator[tuple[str, bool]]:
    """The words that were heard as something else, and whether each is known to be a name."""
    tokens, missed = wrong.alignment.ref, _missed_tokens(wrong)
    for word in (tokens[at] for at in missed if not lexicon.is_backchannel(tokens[at])):
        if len(word) > 2 and not (re.search(r"[\d']", word) or _UNSPACED_TERM.search(word)):
            yield word, False
    if missed and lexicon.is_unspaced:
        terms = {recurring[tokens[at]] for at in missed if tokens[at] in recurring}
        yield from ((term, False) for term in terms)
        starts = list(accumulate(map(len, tokens), initial=0))
        others = (at for at in missed if not any(tokens[at] in term for term in terms))
        wrong_places = {place for at in others for place in range(starts[at], starts[at + 1])}
        for start, word, is_name in lexicon.terms("".join(tokens)):
            if len(word) > 1 and not wrong_places.isdisjoint(range(start, start + len(word))):
                yield word, is_name
