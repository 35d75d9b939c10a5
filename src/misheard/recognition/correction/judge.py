"""Whether a span that sounds like a term is that term misheard."""

import re
from enum import Enum
from typing import NamedTuple

from misheard.recognition.correction.index import Match, farthest
from misheard.recognition.correction.tokens import Tokens
from misheard.text.frequency import frequencies
from misheard.text.lexicon import CONTEXT, Lexicon

# Words are ordinary from this Zipf value on: once in ten million words.
_ORDINARY = 2
# From this one on, a Chinese character is an everyday word by itself.
_EVERYDAY = 5
# The Zipf value of a word that is certain to come next.
_CERTAIN = 9
# A doubtful span differs from its term by this much of a sound more than a sure one may.
_DOUBT = 0.5
# These tell one of a series from the next, as in "hepatitis B" and "phase III".
_LABEL = re.compile("[a-z]|[ivx]{2,4}")


class Verdict(Enum):
    SURE = "sure"
    DOUBTFUL = "doubtful"
    NO = "no"


class Written(Enum):
    """How likely the written words are as they stand."""

    ORDINARY = "an ordinary word or phrase, or a part of one"
    RARE_WORD = "one real word, though a rare one"
    ODD_PHRASE = "real words that seldom stand together"
    STRAY_CHARACTERS = "Chinese characters that are seldom words by themselves"
    NO_WORD = "something that is in no list of words"


class Evidence(NamedTuple):
    """What a verdict rests on. `distance` and `syllables` are as in `Match`."""

    distance: float
    syllables: int
    written: Written


def judge(evidence: Evidence) -> Verdict:
    """The verdict. More sounds may differ for a longer term, or less likely written words."""
    distance, syllables, written = evidence
    if written is Written.ORDINARY:
        return Verdict.NO
    for_phrase = min(1, (syllables - 2) / 2)
    allowed = {
        # It may well be another name, or another drug.
        Written.RARE_WORD: 0,
        Written.ODD_PHRASE: for_phrase,
        Written.STRAY_CHARACTERS: for_phrase + 0.25,
        Written.NO_WORD: farthest(syllables),
    }[written]
    if distance <= allowed:
        return Verdict.SURE
    # A language model cannot settle what is no word, since it prefers any term to that.
    is_doubtful = written is not Written.NO_WORD and distance <= allowed + _DOUBT
    return Verdict.DOUBTFUL if is_doubtful else Verdict.NO


def evidence_for(match: Match, tokens: Tokens, lexicon: Lexicon) -> Evidence:
    if _must_stay(match, tokens, lexicon):
        return Evidence(match.distance, match.syllables, Written.ORDINARY)
    written = _characters_as_written if lexicon.is_unspaced else _words_as_written
    return Evidence(match.distance, match.syllables, written(match, tokens, lexicon))


def _must_stay(match: Match, tokens: Tokens, lexicon: Lexicon) -> bool:
    """Whether the change is of a kind that would do harm if it were wrong, or is seldom right."""
    words, term = tokens.forms[match.span.start : match.span.stop], match.term.forms
    lost = [word for word in words if word not in term]
    gained = [word for word in term if word not in words]
    if lexicon.is_unspaced:
        # A numeral on one side alone is a name's syllable that sounds like one.
        changes_value = _is_numbered(lost, lexicon) and _is_numbered(gained, lexicon)
    else:
        changes_value = _is_numbered(gained, lexicon) or any(map(lexicon.is_number, lost))
        changes_value |= any(map(lexicon.is_negation, [*lost, *gained]))
    is_opposite = any(not lexicon.opposites(word).isdisjoint(gained) for word in lost)
    is_grammar = bool(lost) and all(map(lexicon.is_function_word, lost))
    is_acronym = len(words) == 1 and tokens.written(match.span).isupper()
    is_acronym = is_acronym and not (tokens.text.isupper() or match.term.text.isupper())
    return changes_value or is_opposite or is_grammar or (is_acronym and match.distance > 0)


def _is_numbered(words: list[str], lexicon: Lexicon) -> bool:
    return any(lexicon.is_number(word) or _LABEL.fullmatch(word) for word in words)


def _words_as_written(match: Match, tokens: Tokens, lexicon: Lexicon) -> Written:
    # Its long lists tell a rare word from a misspelling, which our short ones cannot.
    from wordfreq import zipf_frequency

    words, term = tokens.forms[match.span.start : match.span.stop], match.term.forms
    lost = [word for word in words if word not in term]
    zipfs = {word: zipf_frequency(word, lexicon.language.code) for word in words}
    if match.distance and (not lost or _is_other_form("".join(words), "".join(term), lexicon)):
        return Written.ORDINARY
    # "Pain killers" and "co-codamol" were heard rightly, even if the list has each as one word.
    is_split = len(words) > 1 and "".join(words) == "".join(term)
    if is_split and (min(zipfs.values()) >= _ORDINARY or "-" in tokens.written(match.span)):
        return Written.ORDINARY
    if not all(zipfs[word] for word in lost):
        return Written.NO_WORD
    as_phrase = _CERTAIN + sum(zipfs[word] - _CERTAIN for word in words)
    # A recogniser knows a common word, so it had reason to write other words.
    is_common_word = len(term) == 1 and not lexicon.is_rare(term[0])
    # A prefix may turn the meaning round: "an inflammatory" is not "antiinflammatory".
    lacks_prefix = term[-1].endswith(words[-1]) and 2 * len(words[-1]) > len("".join(term))
    if as_phrase >= _ORDINARY or is_common_word or (lacks_prefix and words[-1] in lost):
        return Written.ORDINARY
    return Written.RARE_WORD if len(words) == 1 else Written.ODD_PHRASE


def _is_other_form(written: str, term: str, lexicon: Lexicon) -> bool:
    """Whether one is the other with an ending, as a plural is."""
    is_longer = written.startswith(term) or term.startswith(written)
    return is_longer and lexicon.has_other_ending([written], [term])


def _characters_as_written(match: Match, tokens: Tokens, lexicon: Lexicon) -> Written:
    """Any characters spell something, so what counts is whether they are a word, or cut one."""
    # Cantonese has no list, and shares most of its written words with Mandarin.
    known = lexicon.frequencies or frequencies("zh")
    assert known
    span, forms = match.span, tokens.forms
    if known.zipf("".join(forms[span.start : span.stop])):
        return Written.ORDINARY
    first = max(0, span.start - CONTEXT)
    starts = [first + at for at in lexicon.word_starts(tuple(forms[first : span.stop + CONTEXT]))]
    lost = [at for at, char in zip(span, match.term.forms, strict=True) if char != forms[at]]
    for at in lost:
        word = range(max(x for x in starts if x <= at), min(x for x in starts if x > at))
        is_cut = word.start < span.start or word.stop > span.stop
        if is_cut and known.zipf("".join(forms[word.start : word.stop])):
            return Written.ORDINARY
    has_word = any(known.zipf(forms[at]) >= _EVERYDAY for at in lost)
    return Written.ODD_PHRASE if has_word else Written.STRAY_CHARACTERS
