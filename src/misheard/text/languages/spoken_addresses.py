"""E-mail, web and IP addresses as they are said: "ann dot lee at example dot com"."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise, permutations

from misheard.text.addresses import ADDRESS, DOT_IN_A_WORD, LETTER, TOP_LEVEL

# Speakers of any language may use these, after their own.
ENGLISH_MARKS = {
    ".": "dot|period",
    "@": "at",
    "_": "underscore",
    "-": "dash|hyphen",
    "/": "slash|forward slash",
    ":": "colon",
}
# How many words on each side of a dot or an "@" may be in its address.
REACH = 12

_BYTE = "(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])"
_IP_ADDRESS = re.compile(rf"(?<![0-9.]){_BYTE}(?:\.{_BYTE}){{3}}(?!\.?[0-9])")
# A hyphen after a single letter only spells the word: "a-n-n", "e-mail".
_WRITTEN_MARK = re.compile(rf"[.@_/:]|(?<={LETTER}{LETTER})-")
# A word, or its letters one by one.
_PART = f"(?:{LETTER}[ -]){{0,{REACH}}}{LETTER}+"
_FULL_STOP = re.compile(rf"(?<!{LETTER})({LETTER}+)[.。] ?(?=({LETTER}+))")
_MOST_WORDS_IN_A_PART = 20
_ACCENTS = re.compile("[\u0300-\u036f]")


class SpokenAddresses:
    """One language's addresses. `dictated` has its names for the marks, separated by "|"."""

    def __init__(self, dictated: Mapping[str, str]) -> None:
        self._names = {
            mark: list(dict.fromkeys(f"{dictated.get(mark, english)}|{english}".split("|")))
            for mark, english in ENGLISH_MARKS.items()
        }
        dots = "|".join(self._names["."])
        self._cue = re.compile(rf"@|\.(?:[A-Za-z]{{2}}|[0-9]+\.|(?<=\s\.))|(?i:{dots})")
        self._anchors = {".", *self._names["."]}

    def spell(self, written: str) -> str:
        """The text with a name in place of each mark of an address."""
        if not self._cue.search(written):
            return written
        for pattern in (self._address, ADDRESS, _IP_ADDRESS):
            written = pattern.sub(lambda found: _WRITTEN_MARK.sub(self._name, found[0]), written)
        return written

    def is_anchor(self, word: str) -> bool:
        """Whether a written word is one that every address has near its other words."""
        if word.isalpha():
            return word.lower() in self._anchors
        if "@" in word or word.strip(",").lower() in self._anchors:
            return True
        return "." in word and bool(DOT_IN_A_WORD.search(word) or _IP_ADDRESS.search(word))

    def readings(
        self, normalize: Callable[[str], str], written: str, other: str
    ) -> Iterator[tuple[str, str]]:
        """An address's marks under other names, and its parts with other spaces or accents."""
        if not self._cue.search(written):
            return
        for address in self._address.findall(self.spell(written)):
            parts = [normalize(part) for part in self._any_mark.split(address)]
            for names in self._names.values():
                yield from permutations(map(normalize, names), 2)
            words = normalize(other).split()
            for part in parts:
                yield from ((part, said) for said in _spellings(part, words))
            # A recogniser may take the dot for the end of a sentence: "Ann. Lee at example.com".
            for first, second in pairwise(parts):
                if said := _with_full_stop(first, second, other):
                    for dot in map(normalize, self._names["."]):
                        yield f"{first} {dot} {second}", normalize(said)

    def _name(self, mark: re.Match[str]) -> str:
        return f" {self._names[mark[0]][0]} "

    def _said(self, marks: str) -> str:
        """A pattern for any of these marks, written or named."""
        names = [name for mark in marks for name in self._names[mark]]
        written = f"[{re.escape(marks)}]"
        named = rf"[\s,]*(?<!{LETTER})(?:{'|'.join(names)})(?!{LETTER})[\s,]*"
        return rf"(?:{named}|\s{written}\s|{written})"

    @cached_property
    def _any_mark(self) -> re.Pattern[str]:
        return re.compile(self._said(".@_/:-"), re.IGNORECASE)

    @cached_property
    def _address(self) -> re.Pattern[str]:
        dot, start = self._said("."), f"(?<!{LETTER})"
        name = f"{_PART}(?:{self._said('._-')}{_PART}){{0,6}}"
        ending = f"{dot}{TOP_LEVEL}(?:{dot}[a-z]{{2}})?(?!{LETTER})"
        # "At" is also a plain word, so it makes an address only before a whole domain.
        sure = ["@", *(each for each in self._names["@"] if each != "at")]
        email = (
            rf"(?:{start}{name})?{self._said('@')}{name}(?:{ending}|{dot}[a-z]{{2}}(?!{LETTER}))"
            rf"|{start}{name}\s*(?:{'|'.join(sure)})\s*{name}"
        )
        web = f"{start}{name}{ending}(?:{self._said('/')}{name}){{0,6}}"
        return re.compile(f"{email}|{web}", re.IGNORECASE)


def _spellings(part: str, words: list[str]) -> Iterator[str]:
    """The rows of these words that have the part's letters. An address can have no accents."""
    letters, plain = _plain(part), [_plain(word) for word in words]
    for start in range(len(words)):
        said = ""
        for stop in range(start, min(len(words), start + _MOST_WORDS_IN_A_PART)):
            said += plain[stop]
            if said == letters:
                yield " ".join(words[start : stop + 1])
            if not letters.startswith(said):
                break


def _with_full_stop(first: str, second: str, written: str) -> str:
    """Two parts as a text writes them, if it has a full stop between them."""
    for found in _FULL_STOP.finditer(written):
        if [_plain(word.lower()) for word in found.groups()] == [_plain(first), _plain(second)]:
            return " ".join(found.groups())
    return ""


def _plain(text: str) -> str:
    text = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return text.replace("đ", "d").replace(" ", "")
