"""How references write a word, and whether their capitals show that it is a name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from misheard.text.frequency import Frequencies

_WORD = re.compile(r"\w+(?:['’]\w+)?")
_SENTENCE_END = re.compile(r"[.?!:…]")
_MOST_WORDS = 3
# Few first names are as common as this, and most words that open a sentence are.
_EVERYDAY_ZIPF = 5


def written_forms(
    references: Iterable[str], words: set[str], known: Frequencies | None, joins: bool
) -> dict[str, tuple[str, bool]]:
    """How each of these words, in lower case, is mostly written, and whether that is as a name.

    With `joins`, a word that mostly stands among capitalised words comes with them: "Ana Okafor".
    """
    forms: dict[str, Counter[tuple[str, bool]]] = {}
    for text in references:
        for run, opens_sentence in _runs(text):
            # A sentence's first word has a capital anyway.
            is_plain = opens_sentence and run[0].istitle()
            if is_plain and len(run) > 1 and not (known and known.is_rare(run[0])):
                run, is_plain = run[1:], False
            for word in run:
                if (key := word.casefold().replace("’", "'")) in words:
                    form = " ".join(run) if joins and len(run) <= _MOST_WORDS else word
                    has_capital = word != word.lower() and not text.isupper()
                    is_name = has_capital and not (is_plain and len(run) == 1)
                    forms.setdefault(key, Counter())[form, is_name] += 1
    return {key: max(sorted(found), key=found.__getitem__) for key, found in forms.items()}


def names_in(text: str, known: Frequencies | None) -> Iterator[range]:
    """Where a text has capitalised words, other than for opening a sentence."""
    end = 0
    for run, opens_sentence in _runs(text):
        start = text.index(run[0], end)
        end = start + len(" ".join(run))
        if not _is_capitalised(run[0]) or (opens_sentence and len(run) == 1):
            continue
        is_whole_sentence = end == len(text) or _SENTENCE_END.match(text, end)
        if opens_sentence and not is_whole_sentence and is_everyday(run[0], known):
            start += len(run[0]) + 1
        yield range(start, end)


def is_everyday(word: str, known: Frequencies | None) -> bool:
    return known is None or known.zipf(word) >= _EVERYDAY_ZIPF


def _runs(text: str) -> Iterator[tuple[list[str], bool]]:
    """Capitalised words in a row, or any other word alone; and whether they open a sentence."""
    run: list[str] = []
    opens_sentence, end = True, 0
    for word in _WORD.finditer(text):
        gap, end = text[end : word.start()], word.end()
        if run and not (gap == " " and _is_capitalised(run[-1]) and _is_capitalised(word[0])):
            yield run, opens_sentence
            run, opens_sentence = [], bool(_SENTENCE_END.search(gap))
        run.append(word[0])
    if run:
        yield run, opens_sentence


def _is_capitalised(word: str) -> bool:
    return word.istitle() and len(word) > 1
