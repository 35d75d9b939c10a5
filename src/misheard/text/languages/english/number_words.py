"""The words that numbers are said with."""

from misheard.text.languages import symbols

# A token for punctuation after a number; a full stop is two. No prepared text holds this character.
PAUSE = "\0"


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


UNITS = _numbered("one two three four five six seven eight nine", 1)
TEENS = _numbered(
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10
)
TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
DIGITS = {"zero": 0, "nought": 0, "oh": 0, "o": 0, **UNITS}
# How many zeros each adds.
SCALES = {each.en: each.power for each in symbols.SCALES if each.en}
# Those of India are also plural after a number, and one has a second spelling.
SCALES |= {"crores": SCALES["crore"]} | dict.fromkeys(("lakhs", "lac", "lacs"), SCALES["lakh"])
MULTIPLIERS = {"hundred": 2, **SCALES}
REPEATS = {"double": 2, "triple": 3}

_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
# Each ordinal's cardinal.
ORDINALS = {
    _IRREGULAR_ORDINALS.get(word, f"{word[:-1]}ieth" if word in TENS else f"{word}th"): word
    for word in (*UNITS, *TEENS, *TENS, *MULTIPLIERS)
}
DECADES = {f"{word[:-1]}ies": value for word, value in TENS.items()}
# Each denominator's value, and whether it is plural.
DENOMINATORS = {
    "half": (2, False),
    "halves": (2, True),
    **{
        name + ending: (value, ending == "s")
        for name, value in {
            "quarter": 4,
            **_numbered("third fourth fifth sixth seventh eighth ninth tenth", 3),
        }.items()
        for ending in ("", "s")
    },
}
MONTHS = (
    "january february march april may june july august september october november december".split()
)
NUMBER_WORDS = frozenset([*DIGITS, *TEENS, *TENS, *MULTIPLIERS, *ORDINALS, *DECADES, "point"])


def is_figure(token: str) -> bool:
    return "0" <= token[:1] <= "9"


def past(word: str, tokens: list[str], at: int) -> int:
    """The position after this word if it stands at `at`, and else `at` itself."""
    return at + 1 if tokens[at] == word else at


def is_numeric(token: str) -> bool:
    return token in NUMBER_WORDS or is_figure(token)
