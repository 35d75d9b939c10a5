"""Numbers, codes, addresses and names among tokens as spoken, and whether each was heard right."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from string import ascii_letters
from typing import NamedTuple, TypeAlias

from misheard.data.alignment import Alignment
from misheard.scoring.judging.side_steps import SideSteps
from misheard.text.languages.number_terms import ROLES
from misheard.text.lexicon import Lexicon
from misheard.text.places import WrittenPlaces
from misheard.text.quantities import Piece, Quantities

STRINGS = ("code", "digits")
_FEWEST_DIGITS = 3
_YEAR_DIGITS = 4
_CLOCK = re.compile("[012]?[0-9]:[0-5][0-9](?![0-9])")
_NUMERAL_ROLES = ("small", "year", "other")
_ROLES = (*_NUMERAL_ROLES, "date", "time", *ROLES)
# With a character for each role, a pattern of roles is a regular expression.
_CHARACTERS = dict(zip(_ROLES, ascii_letters, strict=False))
# A month is written on either side of its day, and a currency of its amount. Values have one order.
_LAST = {"month": 1, "doubtful_month": 1, "year": 2, "currency": 3}

# Each pattern matches the roles of `Piece`s in a row, and the first that fits is taken.
_NUMERAL = f"({' | '.join(_NUMERAL_ROLES)})"
_NUMBER = f"sign? {_NUMERAL} (link sign? {_NUMERAL})*"
_MONTH = "(month | doubtful_month)"
_MINUTES = "(small | other)"
_DATES = (
    "date",  # 15/03/2026
    "small small year",  # 15 3 2026
    "(year after_year)? small after_month (small after_day?)?",  # 二零二六年三月十五日
    "year after_year",
    "small? before_month small ((small | unit)? year)?",  # 15 tháng 3 năm 2026
    f"small filler? {_MONTH} (filler? year)?",  # 15th of march 2026
    f"{_MONTH} filler? (small (filler? year)? | year)",  # march the 15th
    "month | weekday",
)
_TIMES = (
    "part_of_day? time clock? part_of_day?",  # 3:15 pm
    # 下午三点十五分
    f"part_of_day? small (clock | doubtful_clock) ({_MINUTES} unit? | part_of_hour)? part_of_day?",
    f"small {_MINUTES}? part_of_day",  # 3 15 pm
    "(part_of_hour | small) past small (clock | part_of_day)?",  # half past 3
)
_MONEY = (
    f"sign? currency {_NUMBER} (?! currency)",  # € 20
    f"({_NUMBER} filler? currency)+",  # 62 dollars 40 cents
)
_MEASURES = (
    f"sign? leading_unit {_NUMBER}",  # 百分之五
    f"{_NUMBER} (unit | after_year | before_month) (link (small | other)? unit)*",  # 5 mg per kg
)
_NUMBERS = (f"{_NUMBER} (counter | after_day)?",)


class Entity(NamedTuple):
    """Some tokens of one type. `values` are what they say, however that is written.

    A doubtful one is more often a plain word, as "one" is. It counts only against another number.
    """

    type: str
    tokens: range
    values: tuple[str, ...] = ()
    is_doubtful: bool = False


class Text:
    """One side's tokens. Names are found only if `places` tells how those were written."""

    def __init__(
        self,
        lexicon: Lexicon,
        quantities: Quantities,
        tokens: list[str],
        places: WrittenPlaces | None = None,
        keywords: Iterable[range] = (),
    ) -> None:
        self.lexicon, self.quantities, self.tokens = lexicon, quantities, tokens
        self.places, self.keywords = places, keywords
        self.rows = quantities.rows(tokens)
        has_number = any(map(lexicon.is_number, tokens))
        written = places.written if places else ""
        self.runs = list(quantities.runs(tokens, written)) if has_number else []
        self.taken: set[int] = set()

    @cached_property
    def entities(self) -> list[Entity]:
        """What each of `RULES` finds in the tokens that the rules before it have left."""
        found = []
        for name, rule in RULES.items():
            for entity in rule(self, name):
                if entity.tokens and self.taken.isdisjoint(entity.tokens):
                    self.taken.update(entity.tokens)
                    found.append(entity)
        return sorted(found, key=lambda entity: entity.tokens.start)


Rule: TypeAlias = Callable[[Text, str], Iterator[Entity]]


def _keywords(text: Text, name: str) -> Iterator[Entity]:
    for tokens in sorted(text.keywords, key=len, reverse=True):
        yield Entity(name, tokens)


def _addresses(text: Text, name: str) -> Iterator[Entity]:
    tokens, lexicon = text.tokens, text.lexicon
    for found, lacks_name in lexicon.language.addresses.find(tokens):
        start = found.start
        # A name in another script is no part of the pattern.
        if lacks_name and start and lexicon.segmenter:
            start = max(at for at in lexicon.word_starts(tuple(tokens)) if at < start)
        yield Entity(name, range(start, found.stop))


def _codes(text: Text, name: str) -> Iterator[Entity]:
    for run in text.runs:
        has_both = re.search("[a-z]", run.value) and re.search("[0-9]", run.value)
        if has_both and (run.is_string or run.value[0].isalpha()):
            yield Entity(name, run.tokens, (run.value,))


def _digits(text: Text, name: str) -> Iterator[Entity]:
    years = {piece.start for row in text.rows for piece in row if piece.role == "after_year"}
    for run in text.runs:
        digits = "".join(run.numbers)
        is_year = run.tokens.stop in years and len(digits) == _YEAR_DIGITS
        is_string = run.is_string or run.is_long_figure or _is_spelled_by_digit(text, run.tokens)
        if len(digits) >= _FEWEST_DIGITS and is_string and not is_year:
            yield Entity(name, run.tokens, (run.value,))


def _is_spelled_by_digit(text: Text, tokens: range) -> bool:
    """Whether a figure was written as "four oh seven", of which a profile may make one token."""
    places, lexicon = text.places, text.lexicon
    if places is None or len(words := places.words_of(tokens.start)) < _FEWEST_DIGITS:
        return False
    alone = (lexicon.language.normalize(places.words[at]) for at in words)
    return all(len(number) == 1 for number in filter(lexicon.is_number, alone))


def _times(text: Text, name: str) -> Iterator[Entity]:
    yield from _matches(_TIMES, text, name)
    # A profile may write "15:30" as two numbers.
    if places := text.places:
        for at, word in enumerate(places.words):
            if _CLOCK.match(word):
                yield Entity(name, places.tokens_of(at))


def _matches(patterns: tuple[str, ...], text: Text, name: str) -> Iterator[Entity]:
    for row in text.rows:
        roles = [" " if piece.start in text.taken else _CHARACTERS[piece.role] for piece in row]
        for found in _compiled(patterns).finditer("".join(roles)):
            pieces = row[found.start() : found.end()]
            ordered = sorted(pieces, key=lambda piece: _LAST.get(piece.role, 0))
            values = tuple(value for piece in ordered for value in piece.values)
            tokens = range(pieces[0].start, pieces[-1].stop)
            yield Entity(name, tokens, values, _is_doubtful(text, pieces))


@cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    spelled = re.sub("[a-z_]+", lambda role: _CHARACTERS[role[0]], "|".join(patterns))
    return re.compile(spelled, re.VERBOSE)


def _is_doubtful(text: Text, pieces: list[Piece]) -> bool:
    """Whether it is a bare "one", as in "no one" and 一点, or a number that is also a word."""
    (first, *others), lexicon = pieces, text.lexicon
    if first.values == ("1",) and first.role == "small":
        return all(each.role in ("counter", "doubtful_clock") for each in others)
    if others or first.stop - first.start > 1 or first.role not in _NUMERAL_ROLES:
        return False
    word = text.tokens[first.start]
    # A lone numeral is usually part of a word or a name: 三星.
    return (lexicon.is_unspaced and word.isalpha()) or lexicon.is_doubtful_number(word)


def _names(text: Text, name: str) -> Iterator[Entity]:
    if (places := text.places) is None:
        return
    for letters in text.lexicon.names(places.written):
        first, last = (bisect_right(places.offsets, at) - 1 for at in (letters[0], letters[-1]))
        tokens = range(places.starts[first], places.ends[last])
        if not all(text.quantities.is_term(text.tokens[at]) for at in tokens):
            yield Entity(name, tokens)


RULES: dict[str, Rule] = {
    "address": _addresses,
    "keyword": _keywords,
    "code": _codes,
    "digits": _digits,
    "date": partial(_matches, _DATES),
    "time": _times,
    "money": partial(_matches, _MONEY),
    "measure": partial(_matches, _MEASURES),
    "number": partial(_matches, _NUMBERS),
    "name": _names,
}


def misheard_entities(
    alignment: Alignment, said: list[Entity], heard: list[Entity]
) -> Iterator[tuple[Entity, range]]:
    """Each wrong entity of the reference, with the hypothesis's tokens in its place."""
    ops = alignment.ops
    ref_steps, hyp_steps = SideSteps(ops, "I"), SideSteps(ops, "D")
    spans = [(hyp_steps.steps_of(each.tokens), each) for each in heard if not each.is_doubtful]
    span_at = {step: span for span, _ in spans for step in span}
    strings_at = {step: x.values for span, x in spans if x.type in STRINGS for step in span}
    for entity in said:
        own = ref_steps.steps_of(entity.tokens)
        # The alignment may put a false start inside a string that is all there: "+52 +52 55 ...".
        if entity.type in STRINGS and entity.values in map(strings_at.get, own):
            continue
        start, stop = own.start, own.stop
        # A wrong token beside it spoils it if the hypothesis has both in one entity.
        while start - 1 in span_at.get(start, ()) and ops[start - 1] != "C":
            start -= 1
        while stop in span_at.get(stop - 1, ()) and ops[stop] != "C":
            stop += 1
        if ops[start:stop].strip("C"):
            yield entity, hyp_steps.tokens_in(range(start, stop))
