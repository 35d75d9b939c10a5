"""The word segmenters: libraries, a user's function, and a dictionary of words to keep whole."""

from __future__ import annotations

import io
import os
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from contextlib import redirect_stdout
from functools import cache, partial
from itertools import accumulate, pairwise
from threading import Lock
from typing import Any, TypeAlias

from misheard.errors import InputError, quote
from misheard.extras import import_extra, import_icu
from misheard.lazy import lazy_pattern
from misheard.text.characters import HAN_OR_KANA, LAO_KHMER_OR_MYANMAR, RARE_UNSPACED, THAI
from misheard.text.segmentation import sudachi

Cut: TypeAlias = Callable[[str], list[str]]

# The libraries split "don't" and "café", so they are given only runs of Han and kana.
_PIECE = lazy_pattern(f"([{HAN_OR_KANA}]+)|([^\\s{HAN_OR_KANA}]+)")
OTHER_SCRIPTS = (THAI, LAO_KHMER_OR_MYANMAR, RARE_UNSPACED)
_OTHER_SCRIPT = re.compile(f"[{''.join(OTHER_SCRIPTS)}]")
_COMPOSED = {unicodedata.normalize("NFKC", letter): letter for letter in "ำຳໜໝ"}
_LETTER = re.compile("|".join([*_COMPOSED, "."]))
_thulac_lock = Lock()


def library_cut(name: str) -> Cut:
    """A library's segmenter for Han and kana. It splits the rest of a text only at spaces."""
    cut_run = {"jieba": _jieba, "thulac": _thulac, "sudachi": sudachi.words}[name]

    def cut(text: str) -> list[str]:
        pieces = _PIECE.findall(text)
        if len(pieces) == 1 and pieces[0][0]:
            return cut_run(pieces[0][0])
        return [word for run, other in pieces for word in (cut_run(run) if run else [other])]

    return cut


def other_scripts_in(text: str) -> tuple[str, ...]:
    """Those of `OTHER_SCRIPTS`, the unspaced scripts besides Han and kana, that the text uses."""
    if not _OTHER_SCRIPT.search(text):
        return ()
    return tuple(script for script in OTHER_SCRIPTS if re.search(f"[{script}]", text))


def with_other_scripts(cut: Cut, scripts: tuple[str, ...]) -> Cut:
    """A segmenter that works like `cut`, and also finds the words of these `OTHER_SCRIPTS`."""

    def cut_all(text: str) -> list[str]:
        for script in scripts:
            text = re.sub(f"[{script}]+", partial(_spaced_run, script), text)
        return cut(text)

    return cut_all if scripts else cut


def _spaced_run(script: str, run: re.Match[str]) -> str:
    if script == RARE_UNSPACED:
        raise InputError(
            f"no segmenter here finds the words in the script of {quote(run[0])}; "
            "use --unit char, or put spaces between the words and use --segmenter space"
        )
    # The dictionaries have the vowels and ligatures that NFKC takes apart.
    letters = _LETTER.findall(run[0])
    whole = "".join([_COMPOSED.get(letter, letter) for letter in letters])
    ends = accumulate(map(len, _thai(whole) if script == THAI else _icu(whole)), initial=0)
    return f" {' '.join([''.join(letters[start:end]) for start, end in pairwise(ends)])} "


def checked_cut(function: Callable[[str], Iterable[str]]) -> Cut:
    def cut(text: str) -> list[str]:
        result = function(text)
        words = list(result) if isinstance(result, Iterable) else [result]
        if isinstance(result, str) or not all(isinstance(word, str) for word in words):
            raise InputError(
                f"the segmenter returned {quote(result)} for {quote(text)}; "
                "it must return a list of words"
            )
        if sum(map(str.isalnum, "".join(words))) < sum(map(str.isalnum, text)):
            raise InputError(
                f"the segmenter lost some of {quote(text)}, giving {quote(words)}; it must keep "
                "every word, so use rules to ignore any"
            )
        return " ".join(words).split()

    return cut


def keeping_whole(cut: Cut, dictionary: Collection[str]) -> Cut:
    """A segmenter that works like `cut`, but never cuts through a word of the dictionary."""
    return partial(_mend, cut, dictionary, max(map(len, dictionary))) if dictionary else cut


def _mend(cut: Cut, dictionary: Collection[str], longest: int, text: str) -> list[str]:
    words = cut(text)
    joined = "".join(words)
    cuts = set(accumulate(map(len, words), initial=0))
    start = 0
    while start < len(joined):
        ends = range(min(start + longest, len(joined)), start + 1, -1)
        end = next((end for end in ends if joined[start:end] in dictionary), start + 1)
        # A word that lies inside a longer one of the segmenter's has not been cut.
        inside = cuts.intersection(range(start + 1, end))
        if (
            inside
            and not _splits_latin(joined, cuts, start)
            and not _splits_latin(joined, cuts, end)
        ):
            cuts -= inside
            cuts |= {start, end}
        start = end
    return [joined[start:end] for start, end in pairwise(sorted(cuts))]


def _splits_latin(text: str, cuts: set[int], at: int) -> bool:
    return at not in cuts and text[at].isascii()


def spaced_by_jieba(runs: list[str]) -> list[str]:
    """Runs of Han, spaced into words in one call: each call hands over the GIL, which is slow."""
    return " ".join(_jieba("\n".join(runs))).split(" \n ") if runs else []


def _jieba(run: str) -> list[str]:
    words: list[str] = _rjieba().cut(run)
    return words


@cache
def _rjieba() -> Any:
    import rjieba

    return rjieba


def _thai(run: str) -> list[str]:
    words: list[str] = _pythainlp().segment(run)
    return words


@cache
def _pythainlp() -> Any:
    # Otherwise it makes a folder in the user's home, for downloads that this segmenter never needs.
    os.environ.setdefault("PYTHAINLP_READ_ONLY", "1")
    return import_extra("pythainlp.tokenize.newmm", "th", "scoring Thai by word")


def _icu(run: str) -> list[str]:
    icu = import_icu()
    boundaries = icu.BreakIterator.createWordInstance(icu.Locale.getRoot())
    boundaries.setText(run)
    return [run[start:end] for start, end in pairwise([0, *boundaries])]


def _thulac(run: str) -> list[str]:
    with _thulac_lock:
        # Its buffers hold 50,000 characters.
        parts = [run[start : start + 10_000] for start in range(0, len(run), 10_000)]
        return [word for part in parts for word, _ in _thulac_model().cut(part)]


@cache
def _thulac_model() -> Any:
    thulac = import_extra("thulac", "thulac", "the segmenter thulac")
    # It announces itself on standard output, where results go.
    with redirect_stdout(io.StringIO()):
        return thulac.thulac(seg_only=True)
