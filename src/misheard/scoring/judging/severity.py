"""How bad each difference is for a reader. See docs/reference/severity.md."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from misheard.data.alignment import Alignment
from misheard.scoring.judging.differences import Difference, Error
from misheard.scoring.judging.judge import Heard, Judge
from misheard.text.disfluencies import fillers
from misheard.text.keyword_index import KeywordIndex, phrases_of
from misheard.text.lexicon import CONTEXT
from misheard.text.scanning import operations

# A rare word that is lost altogether costs about 1. These costs are on that scale.
_CHANGE_OF_MEANING = 1.5
_LOST_KEYWORD = 1
_PER_RARITY = 0.25
_WRONG_TOKEN = 0.25
_ERROR_AS_WRITTEN = 0.05
# Content that is added costs this share of what it would if it were lost.
_ADDED = 0.5
# Words are lost altogether if this share of their letters is wrong.
_UNRECOGNIZABLE = 0.5
# Damage is a share of a sentence. A lone "yeah" is less than one, and a recording is many.
_FEWEST_TOKENS = 5
_MOST_TOKENS = 20
# A word is as rare as it is under this Zipf value, which only function words reach.
_COMMONEST = 6.3
# Words too rare to be listed count as this; in a language with no list, all do.
_UNLISTED = 2.5
# One number tells as much as another, though the lists have only the smallest.
_NUMBER = 4.5


class Weighed(NamedTuple):
    """A difference as spoken, its severity, and the kind of its change of meaning, if any."""

    difference: Difference
    severity: float
    meaning: str


class Severity:
    """Weighs the judgements of one judge, and the keywords of its settings that are lost."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._rarity = cache(self._rarity_of)
        self._tokens = cache(lambda keyword: tuple(judge.tokenizer.tokens(keyword)))
        keywords = judge.settings.options.get("keywords")
        self._by_id = keywords if isinstance(keywords, Mapping) else {}
        self._index = self._indexed(() if self._by_id else keywords or ())

    def of(self, key: Hashable, ref: str, hyp: str, errors: int) -> float:
        """The sum over an utterance's differences, and a little for its `errors` as scored."""
        heard = self._judge.hear(key, self._judge.align(ref, hyp))
        as_written = _ERROR_AS_WRITTEN * errors / _sentence_length(heard.alignment)
        return as_written + sum(each.severity for each in self.weigh(key, heard))

    def weigh(self, key: Hashable, heard: Heard) -> list[Weighed]:
        """Each difference. Those that make one change of meaning together are one."""
        alignment, changes = heard.alignment, heard.changes()
        kinds = {change.difference.errors[0]: change.kind for change in changes}
        continued = {error for change in changes for error in change.difference.errors[1:]}
        changed = Counter(change.difference.errors[0] for change in changes)
        keywords = Counter(self._lost_keywords(key, heard))
        tokens = alignment.ref or alignment.hyp
        token_length = len("".join(tokens)) / len(tokens) if tokens else 1
        found: list[Weighed] = []
        for each in heard.differences:
            severity, meaning = self._harm(each, alignment, token_length), ""
            for error in each.errors:
                severity += _CHANGE_OF_MEANING * changed[error] + _LOST_KEYWORD * keywords[error]
                meaning = meaning or kinds.get(error, "")
            if each.errors[0] in continued:
                last = found.pop()
                each, severity = last.difference.through(each), last.severity + severity
                meaning = last.meaning or meaning
            found.append(Weighed(each, severity, meaning))
        return found

    def _harm(self, difference: Difference, alignment: Alignment, token_length: float) -> float:
        """The content that is lost or added, and the share of a sentence that looks wrong."""
        said, heard = difference.tokens(alignment)
        lost = self._content(said, alignment.hyp, difference.hyp)
        added = self._content(heard, alignment.ref, difference.ref)
        rarity = sum(map(self._rarity, lost)) + _ADDED * sum(map(self._rarity, added))
        content = _PER_RARITY * rarity * self._unlikeness(lost, added)
        damage = self._judge.judgement(difference).wrong_letters / token_length
        damage += _WRONG_TOKEN * len(difference.errors)
        return content + damage / _sentence_length(alignment)

    def _content(self, tokens: list[str], other_side: list[str], place: range) -> list[str]:
        """The distinct tokens with content that the other side lacks, at this place and near it."""
        near = set(other_side[max(0, place.start - CONTEXT) : place.stop + CONTEXT])
        return [
            token for token in dict.fromkeys(tokens) if token not in near and self._rarity(token)
        ]

    def _unlikeness(self, lost: list[str], added: list[str]) -> float:
        """From 0 for words that read the same, to 1 where a reader cannot guess what was said."""
        if not (lost and added):
            return 1.0
        letters = self._judge.lexicon.letters
        steps = operations(letters(lost), letters(added), "char")
        return min(1.0, (1 - steps.count("C") / len(steps)) / _UNRECOGNIZABLE)

    def _rarity_of(self, token: str) -> float:
        lexicon = self._judge.lexicon.for_letters() if token.isascii() else self._judge.lexicon
        is_filler = [token] in fillers(lexicon.code, doubtful=True)
        if is_filler or token in lexicon.language.hesitations or lexicon.is_function_word(token):
            return 0.0
        listed = lexicon.frequencies and lexicon.frequencies.zipf(token)
        zipf = _NUMBER if lexicon.is_number(token) else listed or _UNLISTED
        return max(0.0, _COMMONEST - zipf) / lexicon.tokens_per_word

    def _indexed(self, keywords: Iterable[str] | str) -> KeywordIndex:
        return KeywordIndex((self._tokens(keyword), keyword) for keyword in phrases_of(keywords))

    def _lost_keywords(self, key: Hashable, heard: Heard) -> Iterator[Error]:
        """The first error in each keyword that has one."""
        index = self._indexed(self._by_id[key]) if key in self._by_id else self._index
        if not index.names:
            return
        errors = [error for each in heard.differences for error in each.errors]
        wrong = {error.ref_at: error for error in errors if error.op != "I"}
        added_before = {error.ref_at: error for error in errors if error.op == "I"}
        for _, place in index.find(heard.alignment.ref):
            inside = [*map(wrong.get, place), *map(added_before.get, place[1:])]
            if first := next(filter(None, inside), None):
                yield first


def _sentence_length(alignment: Alignment) -> int:
    return min(max(alignment.ref_len, _FEWEST_TOKENS), _MOST_TOKENS)
