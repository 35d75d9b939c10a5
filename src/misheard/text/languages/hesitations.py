"""Drop hesitations, but not the words that are spelled like them: "5 mm", "she has MM"."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import groupby

from misheard.text.languages.symbols import UNITS

# More hesitations, digits or letters in a row than this are a recogniser's loop. They are neither
# dropped nor joined, so that each is an error.
LONGEST_RUN = 20
# A letter that no transcript has. It stands after a word for as long as hesitations are dropped.
_MEANT = "\ua7fe"
_LONGEST_WORD = 40


class Hesitations:
    """One language's hesitations. If `is_number` is given, a unit after a number is none."""

    def __init__(self, sounds: Collection[str], is_number: Callable[[str], bool] | None) -> None:
        self._sounds = sounds
        self._is_number = is_number
        self._units = {unit.symbol for unit in UNITS}.intersection(sounds)
        capitals = {sound.upper() for sound in sounds if len(sound) > 1 and sound.islower()}
        # Looking back after the word is much quicker than looking back before it.
        words = map(re.escape, sorted(capitals | self._units))
        doubtful = "|".join(rf"{word}(?<![\w%-]{word})" for word in words) or "\0(?!)"
        self._doubtful = re.compile(rf"(?:{doubtful})(?![\w-])")
        self._any = re.compile(f" (?:{'|'.join(map(re.escape, sounds)) or '(?!)'})(?![^ ])")

    def is_doubtful(self, written: str) -> bool:
        """Whether a text has a word that only its neighbours show to be a hesitation or not."""
        return self._doubtful.search(written) is not None

    def marked(self, written: str) -> str:
        """The text with a mark on each word that is meant, so that it is not dropped."""
        for found in reversed(list(self._meant(written))):
            written = written[: found.end()] + _MEANT + written[found.end() :]
        return written

    def dropped(self, text: str) -> str:
        """A normalised text without its hesitations."""
        if not self._any.search(f" {text}"):
            return text
        words: list[str] = []
        for hesitates, found in groupby(text.split(), self._sounds.__contains__):
            run = list(found)
            words += [] if hesitates and len(run) <= LONGEST_RUN else run
        return " ".join(words)

    def readings(
        self, normalize: Callable[[str], str], written: str, other: str
    ) -> Iterator[tuple[str, str]]:
        """A word that is meant meets the same letters on the other side, which dropped them."""
        for found in self._meant(written):
            word = found[0].lower()
            said = re.findall(rf"\b{word}\b", other.lower())
            if len(said) > len(list(self._meant(other))):
                for before in normalize(written[: found.start()]).split()[-1:]:
                    yield f"{before} {word}", before
                for after in normalize(written[found.end() :]).split()[:1]:
                    yield f"{word} {after}", after

    def _meant(self, written: str) -> Iterator[re.Match[str]]:
        for found in self._doubtful.finditer(written):
            words = written[max(0, found.start() - _LONGEST_WORD) : found.start()].lower().split()
            previous = words[-1] if words else ""
            may_be_unit = found[0].lower() in self._units and previous[-1:].isalnum()
            if may_be_unit and (self._is_number or _is_figure)(previous):
                # Without `is_number`, the profile itself reads the unit of "5 MM".
                if self._is_number:
                    yield found
            elif found[0].isupper() and not written.isupper():
                yield found


def without_marks(normalized: str) -> str:
    return normalized.replace(_MEANT, "")


def _is_figure(word: str) -> bool:
    return word[-1].isdigit()
