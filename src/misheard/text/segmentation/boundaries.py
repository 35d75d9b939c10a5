"""Word boundaries in unspaced scripts: the reference sets them, and the hypothesis follows."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate, groupby, pairwise

from misheard.lazy import lazy_pattern
from misheard.text.characters import HAN_OR_KANA, SEGMENTED, may_combine
from misheard.text.scanning import operations
from misheard.text.segmentation.segmenters import (
    OTHER_SCRIPTS,
    Cut,
    checked_cut,
    keeping_whole,
    library_cut,
    other_scripts_in,
    spaced_by_jieba,
    with_other_scripts,
)
from misheard.text.spacing import compact, join_tokens, spaced_mixed_tokens

_RUN = re.compile(f"[{SEGMENTED}]+")
_HAN_OR_KANA = lazy_pattern(f"[{HAN_OR_KANA}]")
_COMMON_HAN = re.compile("[\u4e00-\u9fff]+")
_NO_CUTS: Mapping[str, str] = {}
_KANA = re.compile("[\u3041-\u30ff]")
# A line break is no such space: subtitles and paragraphs have those.
_WORD_SPACE = re.compile(rf"[{SEGMENTED}][^\S\n]+(?:[^\w\s]+[^\S\n]+)?[{SEGMENTED}]")
# Runs longer than this on average are clauses, not words. Alphabets such as Thai take more.
_LONGEST_MEAN_WORD = 5
_LONGEST_MEAN_SPELLING = 6
# A longer insertion inside a word is words of its own, so that a loop is not one error.
_LONGEST_INSIDE = 2
# A text with this share of kana is Japanese.
_LEAST_KANA = 0.2


class WordBoundaries:
    """Puts a space between the words of normalised texts."""

    def __init__(
        self,
        segmenter: str | Callable[[str], Iterable[str]],
        dictionary: frozenset[str],
        japanese: bool,
    ) -> None:
        self._japanese = japanese
        self._has_dictionary = bool(dictionary)
        self._custom = callable(segmenter)
        self._each_side: Cut | None = None
        if segmenter != "reference":
            if callable(segmenter):
                cut = checked_cut(segmenter)
            else:
                library = "jieba" if segmenter == "pythainlp" else segmenter
                cut = with_other_scripts(library_cut(library), OTHER_SCRIPTS)
            self._each_side = keeping_whole(cut, dictionary)
        self._dictionary = dictionary
        self._cuts: dict[tuple[str, tuple[str, ...]], Cut] = {}

    def cut_together(self, texts: list[str]) -> dict[str, str]:
        """Cut the texts that need only jieba in one call. Maps each to its spaced form."""
        if self._each_side is not None or self._japanese or self._has_dictionary:
            return {}
        runs = [text for text in texts if _COMMON_HAN.fullmatch(text)]
        return dict(zip(runs, spaced_by_jieba(runs), strict=True))

    def of_text(self, written: str, text: str, cuts: Mapping[str, str] = _NO_CUTS) -> str:
        """The normalised `text` in words. `written` shows whether it had spaces."""
        if self._each_side is not None:
            return " ".join(self._each_side(text if self._custom else compact(text)))
        if (" " in written or not written.isprintable()) and _is_spaced(written):
            return text
        if spaced := cuts.get(text):
            return spaced
        cut = self._cut(self._library(text), other_scripts_in(text))
        return " ".join(cut(text))

    def of_pair(
        self, written_ref: str, ref: str, hyp: str, cuts: Mapping[str, str] = _NO_CUTS
    ) -> tuple[str, str]:
        """Both normalised texts, spaced into words."""
        if self._each_side is None and ref not in cuts and not _RUN.search(ref + hyp):
            return ref, hyp
        is_same = ref == hyp
        ref = self.of_text(written_ref, ref, cuts)
        if is_same:
            return ref, ref
        if self._each_side is not None:
            return ref, self.of_text(hyp, hyp)
        return ref, self.following(written_ref, ref, hyp)

    def follows_reference(self, text: str) -> bool:
        """Whether a pair with this text in it takes the hypothesis's words from the reference."""
        return self._each_side is None and _RUN.search(text) is not None

    def following(self, written_ref: str, ref: str, hyp: str) -> str:
        """The hypothesis, spaced like a reference that is in words already."""
        library = self._library(ref + hyp)
        # The hypothesis never needs an extra, nor is refused, unless the reference was too.
        if library == "sudachi" and (_is_spaced(written_ref) or not _KANA.search(ref)):
            return carry_boundaries(ref, hyp, str.split)
        scripts = other_scripts_in(ref)
        scripts = () if scripts and _is_spaced(written_ref) else scripts
        return carry_boundaries(ref, hyp, self._cut(library, scripts))

    def _cut(self, library: str, scripts: tuple[str, ...]) -> Cut:
        if (library, scripts) not in self._cuts:
            cut = with_other_scripts(library_cut(library), scripts)
            self._cuts[library, scripts] = keeping_whole(cut, self._dictionary)
        return self._cuts[library, scripts]

    def _library(self, text: str) -> str:
        kana = len(_KANA.findall(text)) if _KANA.search(text) else 0
        is_japanese = self._japanese or (kana > 1 and kana / len(text) >= _LEAST_KANA)
        return "sudachi" if is_japanese else "jieba"


def _is_spaced(written: str) -> bool:
    runs = _RUN.findall(written)
    longest = _LONGEST_MEAN_WORD if _HAN_OR_KANA.search(written) else _LONGEST_MEAN_SPELLING
    short = sum(map(len, runs)) <= longest * len(runs)
    return short and _WORD_SPACE.search(written) is not None


def carry_boundaries(ref: str, hyp: str, cut: Cut) -> str:
    """Space the hypothesis where its alignment crosses a space in the reference.

    The reference says nothing of what was inserted between its words. There the hypothesis's own
    spaces and `cut` decide, except that nothing joins a word that is right.
    """
    ops = operations(ref, hyp, "mixed")
    if "I" not in ops and "D" not in ops and _RUN.fullmatch(ref.replace(" ", "") + hyp):
        # The usual case: character stands against character.
        ends = accumulate(map(len, ref.split()), initial=0)
        return " ".join([hyp[start:end] for start, end in pairwise(ends)])
    numbers = list(accumulate(int(spaced) for spaced, _ in spaced_mixed_tokens(ref)))
    owners = _owners(ops, numbers)
    steps = zip(numbers, ops.replace("I", ""), strict=True)
    wrong = {None, *(number for number, op in steps if op != "C")}
    units = spaced_mixed_tokens(" ".join(cut(hyp)) if None in owners else hyp)
    for index, (own_space, token) in enumerate(units[1:], 1):
        if owners[index] is None and may_combine(token[0]):
            # An added vowel sign or tone mark spoils the word that it sits on.
            owners[index] = owners[index - 1]
            wrong.add(owners[index])
        left, right = owners[index - 1], owners[index]
        undecided = None in (left, right) and left in wrong and right in wrong
        is_spaced = own_space if undecided else left != right
        units[index] = is_spaced, token
    return join_tokens(units)


def _owners(ops: str, numbers: list[int]) -> list[int | None]:
    """For each hypothesis token, the number of the reference word that it stands against."""
    owners: list[int | None] = []
    at = 0
    for op, run in groupby(ops):
        count = len(list(run))
        if op == "I":
            inside = 0 < at < len(numbers) and numbers[at - 1] == numbers[at]
            owners += [numbers[at] if inside and count <= _LONGEST_INSIDE else None] * count
        else:
            owners += numbers[at : at + count] if op != "D" else []
            at += count
    return owners
