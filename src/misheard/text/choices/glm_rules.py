"""A global mapping (GLM): NIST's rules for rewriting transcripts before they are scored."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from misheard.lazy import lazy_pattern
from misheard.text.characters import HAN_OR_KANA
from misheard.text.checksum import checksum
from misheard.text.choices.alternatives import Choice, Part, parse, unparse

Role: TypeAlias = Literal["ref", "hyp"]

_UNSPACED = f"[{HAN_OR_KANA}]"
_WIDE_PUNCTUATION = "，。、；：？！（）「」『』《》"
_PUNCTUATION = '[,.;:?!"“”«»…—¿¡()]'
# What the space at the far end of a context stands for.
_WORD_EDGE = (
    rf"(?:{_PUNCTUATION}*(?:\s|$|[{_WIDE_PUNCTUATION}{HAN_OR_KANA}])|(?<={_UNSPACED})|[…—])"
)
_TRAILING = re.compile(_PUNCTUATION)
_HEAD = lazy_pattern(rf"{_UNSPACED}|[^\s{HAN_OR_KANA}]{{1,12}}|\s")
_NIST_FORMATS = ("trn", "stm", "ctm")


class GlmRule(NamedTuple):
    """A rule: `old` becomes `new` between `left` and `right`, in inputs that match `applies`."""

    old: str
    new: str
    left: str = ""
    right: str = ""
    applies: str = ""


class Glm:
    """The rules of a GLM file. Read one with `misheard.read_glm`."""

    def __init__(
        self, rules: Iterable[GlmRule], case_sensitive: bool = False, copies: bool = True
    ) -> None:
        self.rules = tuple(rules)
        self.case_sensitive = case_sensitive
        self.copies = copies
        self.checksum = checksum([repr((self.rules, case_sensitive, copies))])
        self._rewriters: dict[tuple[Role, str], GlmRewriter] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Glm) and self.checksum == other.checksum

    def __hash__(self) -> int:
        return hash(self.checksum)

    def __repr__(self) -> str:
        return f"<Glm of {len(self.rules)} rules, {self.checksum}>"

    def __reduce__(self) -> tuple[object, ...]:
        return Glm, (self.rules, self.case_sensitive, self.copies)

    def rewrite(self, text: str, side: Role = "ref", format: str = "lines") -> str:
        """The text as it will be scored, with any choices that the rules offer in braces."""
        return unparse(self.rewriter(side, format).parts(text))

    def rewriter(self, side: Role, format: str) -> GlmRewriter:
        if (side, format) not in self._rewriters:
            names = side, format if format in _NIST_FORMATS else "txt"
            rules = [rule for rule in self.rules if _applies(rule.applies, names)]
            self._rewriters[side, format] = GlmRewriter(rules, self.case_sensitive, self.copies)
        return self._rewriters[side, format]


class GlmRewriter:
    """Applies rules from left to right. The first that matches wins; its output is not reread."""

    def __init__(self, rules: list[GlmRule], case_sensitive: bool, copies: bool) -> None:
        self._case_sensitive = case_sensitive
        self._copies = copies
        self._by_head: dict[str, list[tuple[int, GlmRule]]] = {}
        # A rule that starts with a space would have matched a character sooner.
        for order, rule in enumerate(sorted(rules, key=lambda rule: rule.old[0] != " ")):
            rule = _with_spaces_as_context(rule)
            head = _HEAD.findall(_folded(rule.old))[0]
            self._by_head.setdefault(head, []).append((order, rule))
        self._heads = re.compile(_any_of(sorted(self._by_head)) if rules else "(?!)")
        self._candidates = cache(self._rules_starting)

    def changes(self, text: str) -> bool:
        return not self._copies or any(self._hits(_single_spaced(text)))

    def parts(self, text: str) -> list[Part]:
        text = _single_spaced(text)
        parts: list[Part] = []
        done = 0
        for start, end, rule in self._hits(text):
            new = rule.new if self._case_sensitive else _cased_like(text[start:end], rule)
            if self._copies:
                parts.append(text[done:start])
            parts += _gap(text[start - 1 : start], text[start], new.lstrip("{")[:1])
            parts += parse(new)
            parts += _gap(text[end : end + 1], text[end - 1], new.rstrip("}")[-1:])
            done = end
        if self._copies:
            parts.append(text[done:])
        return _merged(parts)

    def _hits(self, text: str) -> Iterator[tuple[int, int, GlmRule]]:
        folded = _folded(text)
        backwards = folded[::-1]
        at = 0
        while head := self._heads.search(folded, at):
            start = end = head.start()
            fired = None
            for rule, left in self._candidates(head[0]):
                found = left.match(backwards, len(text) - start)
                found = found and _pattern(rule.old, rule.right).match(folded, start)
                if found and found.end() > end and self._fits_case(rule, text, start):
                    end, fired = found.end(), rule
                    # A rule for `MR.` goes before one that only reached `MR` past the stop.
                    if rule.right != " " or not _TRAILING.match(text, end):
                        break
            if fired:
                yield start, end, fired
            at = max(end, start + 1)

    def _fits_case(self, rule: GlmRule, text: str, start: int) -> bool:
        """Whether the rule's case fits. A rule in capitals, as NIST writes them, fits any case."""
        exact = self._case_sensitive and rule.old != rule.old.upper()
        return not exact or text.startswith(rule.old, start)

    def _rules_starting(self, head: str) -> list[tuple[GlmRule, re.Pattern[str]]]:
        """The rules that may start here, each with its left context to be matched backwards."""
        heads = (head[:length] for length in range(1, len(head) + 1))
        found = sorted(entry for each in heads for entry in self._by_head.get(each, ()))
        return [(rule, _pattern("", rule.left[::-1])) for _, rule in found]


@cache
def _applies(pattern: str, names: tuple[str, str]) -> bool:
    return any(re.search(pattern, name, re.IGNORECASE) for name in names)


def _with_spaces_as_context(rule: GlmRule) -> GlmRule:
    """The rule with its outer spaces as context, so that the next word can match them too."""
    old, new, left, right, applies = rule
    if old.strip() and old.startswith(" ") and new.startswith(" "):
        old, new, left = old[1:], new[1:], left + " "
    if old.strip() and old.endswith(" ") and new.endswith(" "):
        old, new, right = old[:-1], new[:-1], " " + right
    return GlmRule(old, new, left, right, applies)


@cache
def _pattern(old: str, context: str) -> re.Pattern[str]:
    edge = _WORD_EDGE if context.endswith(" ") else ""
    return re.compile(f"{_literal(old)}(?={_literal(context.removesuffix(' '))}{edge})")


def _literal(text: str) -> str:
    """A pattern for the text, in which a space between Chinese characters means nothing."""
    return re.sub(rf"(?<={_UNSPACED})(?:\\ )?(?={_UNSPACED})", " ?", re.escape(_folded(text)))


def _any_of(texts: list[str]) -> str:
    """A pattern for the longest of these sorted texts, branching a character at a time."""
    branches = [
        re.escape(first) + _any_of([text[1:] for text in group]) if first else ""
        for first, group in groupby(texts, key=lambda text: text[:1])
    ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(reversed(branches))})"


def _folded(text: str) -> str:
    """The text in capitals, with its length unchanged."""
    upper = text.upper()
    if len(upper) != len(text):
        upper = "".join([char.upper() if len(char.upper()) == 1 else char for char in text])
    return upper.replace("’", "'")


def _single_spaced(text: str) -> str:
    before = " " if text[:1].isspace() else ""
    after = " " if text[-1:].isspace() else ""
    return before + " ".join(text.split()) + after


def _cased_like(found: str, rule: GlmRule) -> str:
    if found == rule.old:
        return rule.new
    if found.isupper():
        return rule.new.upper()
    lower = rule.new.lower()
    if found.lstrip("'%")[:1].isupper():
        return re.sub(r"(?:^|[{/])[^\w{/]*\w", lambda start: start[0].upper(), lower)
    return lower


def _gap(neighbour: str, old: str, new: str) -> list[str]:
    """A space, where a Chinese character was a word's edge and what replaces it is not."""
    lost_edge = not old.isascii() and re.match(_UNSPACED, old) and not re.match(_UNSPACED, new)
    return [" "] if lost_edge and new and neighbour.isalnum() else []


def _merged(parts: list[Part]) -> list[Part]:
    merged: list[Part] = []
    for _, group in groupby(filter(None, parts), type):
        run = list(group)
        merged += run if isinstance(run[0], Choice) else ["".join(map(str, run))]
    return merged
