"""Strings of digits and letters, such as telephone numbers and codes, however they are grouped.

A group is a figure, a number in words, some letters of a code, or a mark such as "dash". Groups
in a row are a run, and `_STRING_RULES` say which runs are strings. Where a side has a string,
the hypothesis's runs may be cut anywhere, and a piece that has the value of one of the reference's
groups may take its tokens.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

from misheard.text.languages.hesitations import LONGEST_RUN
from misheard.text.languages.regrouping import Regrouping, Side

# In digits: a telephone number has at least this many, and no account number has more than that.
_TELEPHONE = 7
_LONGEST_STRING = 60
_PASSCODE = 6
# So many digits in a row may be a rough count: "two three days".
_ROUGH_COUNT = 2
_DAY_AND_MONTH = 4

# Three or more figures in a row.
GROUPS = re.compile(r"(?<![0-9.,:/-])[0-9]+(?:[- ][0-9]+){2,}(?![.,:/]?[0-9])")
# One point or comma is that of a decimal, and a slash follows only a dialling code.
_FIGURE = re.compile(r"(?:\+|0[0-9]{2,}/)?[0-9]+(?:(?:-[0-9]+)+|(?:[.,][0-9]+){2,})?")
_CODE = re.compile("[0-9]*[a-z]+[0-9][a-z0-9]*")
_NUMBER = re.compile("[0-9]+")
_YEAR = re.compile("(?:19|20)[0-9]{2}")
# Letters that are written as a code's are: before a figure, in capitals, or spelled one by one.
_CODE_LETTERS = re.compile(
    r"\b(?:[A-Za-z]+-?[0-9][A-Za-z0-9]*|[0-9]*[A-Z](?:[ .,-]*[A-Z])+"
    r"|[A-Za-z](?:[ .,-]+[A-Za-z]){2,})\b"
)
_LETTERS = re.compile("[a-z]+")
_HYPHEN = re.compile("[A-Z0-9]-[A-Z0-9]")
_REPEATS = {"double": 2, "triple": 3}
_IN_STRINGS = frozenset([*"+.-0123456789", *_REPEATS])


class Group(NamedTuple):
    """The tokens from `start` to `stop`, their value, and the numbers that are written in them.

    `follows_comma` tells whether a comma stands between it and the group before it.
    """

    start: int
    stop: int
    value: str
    numbers: tuple[str, ...] = ()
    in_words: bool = False
    follows_comma: bool = False


class Run(NamedTuple):
    """Groups in a row, and the written text that they are in."""

    groups: list[Group]
    written: str

    @property
    def value(self) -> str:
        return "".join(group.value for group in self.groups)

    @property
    def numbers(self) -> list[str]:
        return [number for group in self.groups for number in group.numbers]

    @property
    def is_one_number(self) -> bool:
        """Whether it is an ordinary number, with no zero in front. Most runs are."""
        first, *others = self.groups
        return not others and len(first.numbers) == 1 and first.value[0] != "0"

    @property
    def is_list(self) -> bool:
        """Whether it is numbers of several digits with commas between them: "125, 250, 375"."""
        first, *others = self.groups
        are_apart = all(each.follows_comma and len(each.value) > 1 for each in others)
        return bool(others) and are_apart and len(first.value) > 1

    @property
    def tokens(self) -> range:
        return range(self.groups[0].start, self.groups[-1].stop)

    @property
    def is_string(self) -> bool:
        """Whether it is a string of digits or a code, and no quantity."""
        return not self.is_one_number and any(rule(self) for rule in _STRING_RULES)

    @property
    def is_long_figure(self) -> bool:
        """Whether it is one figure that is as long as a telephone number, and is no amount."""
        numbers = self.numbers
        return len(numbers) == 1 and len(numbers[0]) >= _TELEPHONE and not _is_amount(numbers[0])

    @property
    def shape(self) -> str:
        """A character for each number, "1" for a digit and else "N", and for each other group."""
        shapes = []
        for group in self.groups:
            value, numbers = group.value, group.numbers
            if numbers:
                shapes += ["1" if len(number) == 1 else "N" for number in numbers]
            elif value.isalpha():
                shapes.append("a" if len(value) == 1 else "A")
            elif value[:1].isalpha():
                shapes.append("C")
            elif value in ("", "-"):
                shapes.append("-")
        return "".join(shapes)


# Gives the number that is said in words from one of the tokens on, if there is one.
NumberAt: TypeAlias = Callable[[list[str], int], Group | None]


class DigitStrings:
    """The `Regroupings` of strings. `dictated` is as in `Language`."""

    def __init__(self, dictated: Mapping[str, str], number_at: NumberAt | None = None) -> None:
        self._dictated = {
            name: value
            for value, names in dictated.items()
            if value in _IN_STRINGS
            for name in names.split("|")
        }
        self._first_words = {name.split()[0] for name in self._dictated}
        self._number_at = number_at

    def __call__(self, ref: Side, hyp: Side) -> Iterator[Regrouping]:
        letters = _code_letters(ref.written) | _code_letters(hyp.written)
        if not (hyp_runs := self._runs(hyp, letters, ref.written)):
            return
        ref_runs = self._runs(ref, letters, hyp.written)
        if all(run.is_one_number for run in (*ref_runs, *hyp_runs)):
            return
        strings = [run for run in ref_runs if run.is_string]
        # A longer run is a recogniser's loop, in which each token is an error.
        longest = LONGEST_RUN + max((len(run.value) for run in strings), default=0)
        for run in hyp_runs:
            if len(run.value) > min(longest, _LONGEST_STRING):
                continue
            # A recogniser may put commas in a telephone number, but two lists are just lists.
            if run.is_list and any(each.is_list for each in ref_runs):
                continue
            if run.is_string:
                yield from _cuts(run, ref_runs, ref.tokens)
            elif alike := [each for each in ref_runs if each in strings or _is_misheard(each, run)]:
                yield from _cuts(run, alike, ref.tokens)

    def runs(self, tokens: list[str], letters: Collection[str]) -> list[Run]:
        """The runs among one text's tokens, of which `letters` may be part of a code."""
        return self._runs(Side(tokens, " ".join(tokens)), letters, "")

    def _runs(self, side: Side, letters: Collection[str], other: str) -> list[Run]:
        runs: list[Run] = []
        done, written = 0, side.written.casefold()
        for at in range(len(side.tokens)):
            if at < done or not (group := self._group(side.tokens, at, letters)):
                continue
            # The other side's hyphen may be said or not.
            if group.value == "-" and _HYPHEN.search(other):
                group = group._replace(value="")
            if runs and runs[-1].groups[-1].stop == at:
                if f"{side.tokens[at - 1]}, {side.tokens[at]}" in written:
                    group = group._replace(follows_comma=True)
                runs[-1].groups.append(group)
            else:
                runs.append(Run([group], side.written))
            done = group.stop
        return runs

    def _group(self, tokens: list[str], at: int, letters: Collection[str]) -> Group | None:
        token = tokens[at]
        is_word = token.isalpha()
        if not is_word and _FIGURE.fullmatch(token):
            numbers = tuple(_NUMBER.findall(token))
            sign = "+" if token[0] == "+" else ""
            return Group(at, at + 1, sign + "".join(numbers), numbers)
        if token in letters or token == "+" or (not is_word and _CODE.fullmatch(token)):
            return Group(at, at + 1, token)
        if token in self._first_words and (group := self._dictated_at(tokens, at)):
            return group
        return self._number_at(tokens, at) if self._number_at else None

    def _dictated_at(self, tokens: list[str], at: int) -> Group | None:
        for stop in (at + 2, at + 1):
            value = self._dictated.get(" ".join(tokens[at:stop]))
            if value is None or stop > len(tokens):
                continue
            if value not in _REPEATS:
                return Group(at, stop, value)
            following = tokens[stop : stop + 1]
            repeated = self._group(following, 0, ()) if following else None
            if repeated and len(repeated.value) == 1:
                digits = repeated.value * _REPEATS[value]
                return Group(at, stop + 1, digits, tuple(digits))
        return None


# Every window of a speaker's stream asks about the same two texts.
@lru_cache(2)
def _code_letters(written: str) -> frozenset[str]:
    """The letters of a text's codes: singly, as they are grouped, and all of a code's together."""
    letters: set[str] = set()
    for code in _CODE_LETTERS.findall(written):
        parts = _LETTERS.findall(code.lower())
        together = "".join(parts)
        letters.update(parts, together, [together])
    return frozenset(letters)


def _is_said_one_by_one(run: Run) -> bool:
    """Whether it has three single digits or letters in a row, or two digits after letters."""
    return re.search("111|aaa|[aA]11", run.shape) is not None


def _is_code(run: Run) -> bool:
    """Whether a word has letters and digits, or letters stand around a number or before a dash."""
    return re.search("C|[aA][1N][aA]|[aA]-.", run.shape) is not None


def _is_said_in_pairs(run: Run) -> bool:
    groups = run.groups
    are_enough = len(groups) > (2 if run.is_list else 1)
    return are_enough and all(group.in_words and len(group.value) == 2 for group in groups)


def _is_written_in_blocks(run: Run) -> bool:
    """Whether it is written as a passcode is: "123 456" or "12 34 56". A list has commas."""
    numbers = run.numbers
    is_even = len(numbers) > 1 and len(set(map(len, numbers))) == 1
    is_passcode = is_even and len(run.value) == _PASSCODE and not _is_round(numbers)
    return is_passcode and " ".join(numbers) in run.written


def _is_dialled(run: Run) -> bool:
    return is_telephone_number(run.numbers)


def is_telephone_number(numbers: list[str]) -> bool:
    """Whether figures in a row start with a zero, or are long and neither round nor dates."""
    if numbers and len(numbers[0]) > 2 and numbers[0].startswith("0"):
        return True
    if any(map(_is_amount, numbers)):
        return False
    outside_years = sum(len(number) for number in numbers if not _YEAR.fullmatch(number))
    is_long = sum(map(len, numbers)) >= _TELEPHONE and outside_years > _DAY_AND_MONTH
    return len(numbers) > 1 and is_long and not _is_round(numbers)


def _is_amount(number: str) -> bool:
    """Whether it is millions or more, as a sum of money is: 1290000000."""
    return len(number) >= _TELEPHONE and number.endswith("000")


def _is_round(numbers: list[str]) -> bool:
    return all(number.endswith("0") for number in numbers)


_STRING_RULES = (
    _is_said_one_by_one,
    _is_code,
    _is_said_in_pairs,
    _is_written_in_blocks,
    _is_dialled,
)


def _is_misheard(ref: Run, hyp: Run) -> bool:
    """Whether runs look like one number with other digits. No cuts can make those equal."""
    right, heard = ref.value, hyp.value
    has_one_group_each = len(ref.groups) == 1 and len(hyp.groups) == 1
    if right == heard or not (right + heard).isdigit() or has_one_group_each:
        return False
    if _is_amount(right) or _is_amount(heard):
        return False
    is_long = any(len(run.groups) == 1 and len(run.value) >= _TELEPHONE for run in (ref, hyp))
    return is_long or (len(right) == len(heard) and len(right) > _ROUGH_COUNT)


def _cuts(run: Run, ref_runs: list[Run], refs: list[str]) -> Iterator[Regrouping]:
    """The pieces of a run that are groups of the reference, and the wrong pieces between them."""
    value = run.value
    places = [(group.start, at) for group in run.groups for at in range(len(group.value))]
    places.append((run.groups[-1].stop, 0))
    for group in run.groups:
        if not group.value:
            yield Regrouping((group.start, 0), (group.stop, 0), ())
    groups = [group for each in ref_runs for group in each.groups]
    pieces = {tuple(refs[group.start : group.stop]): group.value for group in groups}
    cuts = {at for at, (_, passed) in enumerate(places) if not passed}
    for tokens, piece in pieces.items():
        for at in range(len(places)):
            if value.startswith(piece, at):
                cuts |= {at, at + len(piece)}
                yield Regrouping(places[at], places[at + len(piece)], tokens)
    for start, end in combinations(sorted(cuts), 2):
        # It must not meet a number of the reference that is in no string.
        if value[start:end] not in refs:
            yield Regrouping(places[start], places[end], [value[start:end]])
