"""How bad one utterance's errors are for a reader. See docs/reference/severity.md."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import cache

from misheard.data.alignment import Alignment
from misheard.errors import strings
from misheard.scoring.judging.judge import Judge
from misheard.text.keyword_index import KeywordIndex

# A token whose letters are all lost or wrong costs 1. These costs are on that scale.
_WRONG_TOKEN = 0.25
_ERROR_AS_WRITTEN = 0.05
# Shorter references count as this long, so that a lost "yeah" is not as bad as a lost sentence.
_FEWEST_TOKENS = 5


class Severity:
    """Weighs the judgements of one judge, and the keywords of its settings that are lost."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._tokens = cache(lambda keyword: tuple(judge.tokenizer.tokens(keyword)))
        keywords = judge.settings.options.get("keywords")
        self._by_id = keywords if isinstance(keywords, Mapping) else {}
        self._index = self._indexed(() if self._by_id else keywords or ())

    def of(self, key: Hashable, ref: str, hyp: str, errors: int) -> float:
        """The share of the text that is damaged, plus 1 for each change of meaning."""
        judge = self._judge
        alignment = judge.align(ref, hyp)
        damage = _ERROR_AS_WRITTEN * errors
        grave = 0
        if alignment.errors:
            heard = judge.hear(key, alignment)
            letters = sum(judge.judgement(each).wrong_letters for each in heard.differences)
            tokens = alignment.ref or alignment.hyp
            damage += letters * len(tokens) / sum(map(len, tokens))
            damage += _WRONG_TOKEN * alignment.errors
            grave = len(heard.changes()) + self._lost_keywords(key, alignment)
        return grave + damage / max(alignment.ref_len, _FEWEST_TOKENS)

    def _indexed(self, keywords: Iterable[str] | str) -> KeywordIndex:
        listed = keywords.split() if isinstance(keywords, str) else strings("keywords", keywords)
        return KeywordIndex((self._tokens(keyword), keyword) for keyword in listed)

    def _lost_keywords(self, key: Hashable, alignment: Alignment) -> int:
        index = self._indexed(self._by_id[key]) if key in self._by_id else self._index
        if not index.names:
            return 0
        said, heard = (Counter(x for x, _ in index.find(y)) for y in (alignment.ref, alignment.hyp))
        return (said - heard).total()
