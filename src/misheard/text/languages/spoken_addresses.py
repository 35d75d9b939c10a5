"""E-mail, web and IP addresses as they are said: "ann dot lee at example dot com"."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise, permutations

from misheard.lazy import lazy_pattern
from misheard.text.addresses import ADDRESS, LETTER, TOP_LEVEL
from misheard.text.scanning import mixed_tokens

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

_DOTTED = re.compile(r"\.(?:[A-Za-z]{2}|[0-9]+\.[0-9])")
_BYTE = "(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])"
_IP_ADDRESS = lazy_pattern(rf"(?<![0-9.]){_BYTE}(?:\.{_BYTE}){{3}}(?!\.?[0-9])")
# A hyphen after a single letter only spells the word: "a-n-n", "e-mail".
_WRITTEN_MARK = lazy_pattern(rf"[.@_/:]|(?<={LETTER}{LETTER})-")
# A word, or its letters one by one.
_PART = f"(?:{LETTER}[ -]){{0,{REACH}}}{LETTER}+"
_FULL_STOP = lazy_pattern(rf"(?<!{LETTER})({LETTER}+)[.。] ?(?=({LETTER}+))")
_MOST_WORDS_IN_A_PART = 20
_ACCENTS = re.compile("[\u0300-\u036f]")


class SpokenAddresses:
    """One language's addresses. `dictated` has its names for the marks, separated by "|"."""

    def __init__(self, dictated: Mapping[str, str], normalize: Callable[[str], str]) -> None:
        self._normalize = normalize
        self._names = {
            mark: list(dict.fromkeys(f"{dictated.get(mark, english)}|{english}".split("|")))
            for mark, english in ENGLISH_MARKS.items()
        }
        # "At" and "period" are mostly plain words, so they show an address only with others.
        self._sure_ats = [name for name in self._names["@"] if name != "at"]
        self._cues = {self._names["."][0], "dot", *self._sure_ats}

    def spell(self, written: str) -> str:
        """The text with a name in place of each mark of an address."""
        has_other_marks = "_" in written or "/" in written or "-" in written
        if (
            "@" in written
            or _DOTTED.search(written)
            or (has_other_marks and self._has_cue(written))
        ):
            for pattern in (self._address, ADDRESS, _IP_ADDRESS):
                written = pattern.sub(self._spell_marks, written)
        return written

    def find(self, tokens: list[str]) -> Iterator[tuple[range, bool]]:
        """Each address among normalised tokens, and whether it has no name before its "@"."""
        text = " ".join(tokens)
        if not self._has_cue(text):
            return
        for found in (*self._address.finditer(text), *self._spoken_ip_address.finditer(text)):
            address = found[0].lstrip()
            # The pattern may take the end of a word, such as the s of "it's", for a spelled letter.
            first = len(text[: found.end() - len(address)].split())
            stop = len(text[: found.end()].split())
            yield range(first, stop), address.split()[0] in self._names["@"]

    def is_anchor(self, word: str) -> bool:
        """Whether a written word is one that every address has near its other words."""
        if "@" in word or _DOTTED.search(word):
            return True
        # In Chinese, 点 is mostly something else, and the Latin words beside it bond with it.
        return len(word) > 1 and word.strip(",").lower() in self._cues

    def readings(self, spelled: str, other: str) -> Iterator[tuple[str, str]]:
        """An address's marks under other names, and its parts with other spaces or accents."""
        addresses = self._address.findall(spelled) if self._has_cue(spelled) else ()
        if not addresses:
            return
        yield from self._synonyms
        words = [(word, _plain(word)) for word in mixed_tokens(self._normalize(other))]
        for address in addresses:
            parts = [self._normalize(part) for part in self._any_mark.split(address)]
            for part in parts:
                yield from ((part, said) for said in _spellings(part, words))
            # A recogniser may take the dot for the end of a sentence: "Ann. Lee at example.com".
            for first, second in pairwise(parts):
                if said := _with_full_stop(first, second, other):
                    for dot in map(self._normalize, self._names["."]):
                        yield f"{first} {dot} {second}", self._normalize(said)

    def _has_cue(self, text: str) -> bool:
        return any(map(text.lower().__contains__, self._cues))

    def _spell_marks(self, address: re.Match[str]) -> str:
        return _WRITTEN_MARK.sub(lambda mark: f" {self._names[mark[0]][0]} ", address[0])

    @cached_property
    def _synonyms(self) -> list[tuple[str, str]]:
        groups = (map(self._normalize, names) for names in self._names.values())
        return [pair for names in groups for pair in permutations(names, 2)]

    def _said(self, marks: str, may_stand_apart: bool = False) -> str:
        """A pattern for any of these marks, written or named."""
        names = "|".join(name for mark in marks for name in self._names[mark])
        written = f"[{re.escape(marks)}]"
        apart = rf"|\s{written}\s" if may_stand_apart else ""
        return rf"(?:[\s,]*(?<!{LETTER})(?:{names})(?!{LETTER})[\s,]*|{written}{apart})"

    @cached_property
    def _any_mark(self) -> re.Pattern[str]:
        return re.compile(self._said(".@_/:-"), re.IGNORECASE)

    @cached_property
    def _spoken_ip_address(self) -> re.Pattern[str]:
        return re.compile(rf"\b{_BYTE}(?:{self._said('.')}{_BYTE}){{3}}\b")

    @cached_property
    def _address(self) -> re.Pattern[str]:
        dot, start, end = self._said("."), f"(?<!{LETTER})", f"(?!{LETTER})"
        name, loose_name = (
            f"{_PART}(?:{self._said('._-', apart)}{_PART}){{0,6}}" for apart in (False, True)
        )
        sure_at = rf"\s*(?:@|{start}(?:{'|'.join(self._sure_ats) or '@'}){end})\s*"
        country = f"{dot}[a-z]{{2}}"
        domain = f"{name}{dot}{TOP_LEVEL}(?:{country})?{end}"
        kinds = (
            f"{start}{loose_name}{sure_at}{loose_name}",
            f"(?:{start}{name})?{self._said('@')}(?:{domain}|{name}{country}{end})",
            f"{start}{domain}(?:{self._said('/')}{name}){{0,6}}",
        )
        return re.compile("|".join(kinds), re.IGNORECASE)


def _spellings(part: str, words: list[tuple[str, str]]) -> Iterator[str]:
    """The rows of words that have the part's letters. Each word comes with its unaccented form."""
    letters = _plain(part)
    for start in range(len(words)):
        said = ""
        for stop in range(start, min(len(words), start + _MOST_WORDS_IN_A_PART)):
            said += words[stop][1]
            if said == letters:
                yield " ".join(word for word, _ in words[start : stop + 1])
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
