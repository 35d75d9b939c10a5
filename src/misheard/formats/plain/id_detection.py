"""The clues to whether the lines of text files start with ids ("kaldi") or with words ("lines")."""

from __future__ import annotations

import re
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from operator import itemgetter

from misheard.data import columns
from misheard.data.transcripts import Transcripts
from misheard.errors import examples, quote
from misheard.formats.guessing import LAYOUT, LOOKS, PROOF, decide, most
from misheard.formats.one_recording import beginnings, possible_ids, recording_name
from misheard.formats.source import Source

_SAMPLED_LINES = 500
# Prose never goes this many lines without starting two of them with the same word.
_MANY_LINES = 100
# Prose seldom goes this many, or is in alphabetical order for this many.
_SEVERAL_LINES, _SORTED_LINES = 25, 6
# Names such as Q3, HbA1c, COVID-19 and 5G: a capital, and neither a word nor a serial number.
_SPOKEN_CODE = r"(?=.*[A-Z])(?!.*(?:[a-z]{2}|\D\d{3}))[A-Za-z\d-]+"
_ENDS_A_CLAUSE = ",.!?;，。！？"
_SPOKEN_NUMBER = r"[\d.,:]+(?:st|nd|rd|th|s|[ap]m|%)?"
_PLAIN_LETTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-./"
_BOTH, _NEITHER = ("kaldi", "kaldi"), ("lines", "lines")
_CHOICE = "pass --format {} if lines start with an id, or --format lines if they do not"


def looks_like_id(token: str) -> bool:
    """Whether it has a digit or an underscore, or is a path, and is not plainly prose."""
    if not token or token[-1] in _ENDS_A_CLAUSE or " " in token or token[0] in "<[($":
        return False
    if "," in token and _is_number(token):
        return False
    if token[-1].isdecimal() or "_" in token or ("/" in token and "." in token):
        return True
    # Unspaced Chinese may have a digit anywhere.
    return any(map(str.isdecimal, token if token.isascii() else token[-1]))


def _is_number(token: str) -> bool:
    # Most ids are ruled out before the pattern has to be compiled.
    return not (token[0].isalpha() or "-" in token) and bool(re.fullmatch(_SPOKEN_NUMBER, token))


def is_heading(line: str) -> bool:
    """Whether the line is a header such as `id text`."""
    names = [columns.plain(word) for word in line.split(None, 2)]
    texts = columns.TEXT + columns.REF + columns.HYP
    return len(names) == 2 and names[0] in columns.ID + columns.AUDIO and names[1] in texts


class Starts:
    """The first token of each line, and what they suggest.

    The first lines stand for the file only where they leave no doubt, and `stray_lines` then
    checks the rest.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self._survey(head := source.head(_SAMPLED_LINES))
        are_ids = self.are_plainly_ids() and not self.odd
        are_words = not (self.shaped_like_ids() or self.could_be_ids())
        if len(head) == _SAMPLED_LINES and not (are_ids or are_words):
            self._survey(source.head(sys.maxsize))

    def _survey(self, head: list[tuple[int, str]]) -> None:
        if head and is_heading(head[0][1]):
            head = head[1:]
        self.numbers = [number for number, _ in head]
        parts = [line.split(None, 2) for _, line in head]
        self.tokens = [words[0] for words in parts]
        self.second_words = [words[1] for words in parts if len(words) > 1]
        self.unique = len(set(self.tokens)) == len(self.tokens)
        self.tabbed = bool(head) and all(
            line.lstrip()[len(token) :][:1] in ("\t", "")
            for token, (_, line) in zip(self.tokens, head, strict=True)
        )
        self.odd = [token for token in self.tokens if not looks_like_id(token)]

    def name_most_of(self, keys: Iterable[str]) -> bool:
        """Whether most starts are among these ids, or name their recordings or audio files."""
        names = set(keys)
        if most(token in names for token in self.tokens):
            return True
        names = {name for key in names for name in (*beginnings(key), recording_name(key))}
        return self.unique and most(x in names or recording_name(x) in names for x in self.tokens)

    def shaped_like_ids(self) -> bool:
        """Whether most starts have the form of ids, or all are set off by a tab."""
        return len(self.odd) < len(self.tokens) / 2 or (self.tabbed and bool(self.second_words))

    def are_plainly_ids(self) -> bool:
        return self.shaped_like_ids() and not self.could_be_text()

    def could_be_text(self) -> bool:
        """Whether starts that have the form of ids could still be what was said."""
        if self.tabbed and self.second_words:
            return False
        if len(self.second_words) < len(self.tokens) / 2:
            return True
        if not self.are_numbers():
            return len(self.tokens) == 1 and bool(re.fullmatch(_SPOKEN_CODE, self.tokens[0]))
        if all(word.isdecimal() for word in self.second_words):
            return True
        return len(self.tokens) == 1 and not self.tokens[0].startswith("0")

    def are_numbers(self) -> bool:
        return all(map(_is_number, self.tokens))

    def could_be_ids(self) -> bool:
        """Whether starts that look like words could still be ids."""
        prose = any(token[-1] in _ENDS_A_CLAUSE for token in self.tokens)
        return self.unique and not prose and len(self.second_words) > len(self.tokens) / 2

    def are_unlike_prose(self) -> bool:
        """Whether the starts could be ids, and are too many or too regular for prose."""
        tokens, count = self.tokens, len(self.tokens)
        if not self.could_be_ids():
            return False
        if count >= _SEVERAL_LINES:
            return True
        are_sorted = count >= _SORTED_LINES and tokens == sorted(tokens)
        share_a_prefix = count > 2 and len({token[:3] for token in tokens}) == 1
        are_compounds = all(re.search(r"\w[-./]\w", token) for token in tokens)
        precede_capitals = all(len(word) > 1 and word.isupper() for word in self.second_words)
        differ_in_case = "".join(tokens).islower() and precede_capitals
        return are_sorted or share_a_prefix or are_compounds or differ_in_case

    def are_numbered(self) -> bool:
        """Whether lines start as "1." and "2:" do, with numbers that may have been said."""
        is_list = self.unique and len(self.tokens) > 1 and self.tokens[0][0].isdigit()
        return is_list and all(re.match(r"\d+[.):：，、．](?!\d)", x) for x in self.tokens)

    def are_clearly_ids(self) -> bool:
        return self.unique and not (self.odd or self.could_be_text() or self.are_numbers())


def text_format(source: Source, other: Transcripts | None, otherwise: str | None) -> str:
    """The format of one text file. `other` is the side that it will meet, if that is read."""
    starts = Starts(source)
    clues = (
        _clues_beside_recording(starts, other)
        if other and other.is_recording
        else _clues(starts, other)
    )
    return decide(clues, lambda *_: _question(starts), otherwise)


def text_formats(ref: Source, hyp: Source) -> tuple[str, str]:
    """The formats of two text files, each of which tells about the other."""
    refs, hyps = Starts(ref), Starts(hyp)
    return decide(_pair_clues(refs, hyps), lambda *_: _question(refs, hyps))


def _clues(starts: Starts, other: Transcripts | None) -> Iterator[tuple[int, str]]:
    known = other.ids if other and other.keyed else []
    if starts.are_numbered():
        yield from ((PROOF, "prefixed"), (PROOF, "lines"))
    if other and starts.name_most_of([*known, *other.recordings.values()]):
        yield PROOF, "kaldi"
    is_unspaced = not starts.second_words and not all(map(str.isascii, starts.tokens))
    is_one_text = len(starts.tokens) == 1 and other is not None and len(other) > 1
    if is_unspaced or is_one_text:
        yield LAYOUT, "lines"
    if starts.shaped_like_ids() or (not known and starts.are_unlike_prose()):
        yield LOOKS, "kaldi"
    if not starts.are_plainly_ids():
        yield LOOKS, "lines"


def _clues_beside_recording(starts: Starts, recording: Transcripts) -> Iterator[tuple[int, str]]:
    """The clues to whether the file lists recordings by id, or is the whole text of one."""
    are_several = len(starts.tokens) > 1
    names = {*possible_ids(recording)}.intersection(starts.tokens)
    if any(map(looks_like_id, names)) or (names and are_several and starts.could_be_ids()):
        yield PROOF, "kaldi"
    if starts.second_words and starts.unique and not (starts.odd or starts.are_numbers()):
        yield LOOKS, "kaldi"
    if not (are_several and starts.are_clearly_ids()):
        yield LOOKS, "lines"


def _pair_clues(refs: Starts, hyps: Starts) -> Iterator[tuple[int, tuple[str, str]]]:
    shared = set(refs.tokens) & set(hyps.tokens)
    mostly_shared = len(shared) > min(len(refs.tokens), len(hyps.tokens)) / 2
    are_few = len(refs.tokens) < _MANY_LINES
    are_shaped = refs.shaped_like_ids(), hyps.shaped_like_ids()
    if refs.are_numbered() or hyps.are_numbered():
        yield from ((PROOF, _BOTH), (PROOF, _NEITHER))
    if hyps.tokens and not mostly_shared:
        is_one_text = len(hyps.tokens) == 1 and len(refs.tokens) > 1
        if refs.are_plainly_ids() and (is_one_text or not hyps.shaped_like_ids()):
            # The hypotheses may be whole recordings: by name, or a single one without.
            keys = (line.split(None, 1)[0] for _, line in refs.source.head(sys.maxsize))
            yield LAYOUT, ("kaldi", "kaldi" if hyps.name_most_of(keys) else "lines")
        if hyps.are_plainly_ids() and refs.second_words and not refs.shaped_like_ids():
            yield LAYOUT, ("lines", "lines" if is_one_text else "kaldi")
    if not refs.second_words and not (hyps.second_words and mostly_shared):
        yield LAYOUT, _NEITHER  # ids would leave no reference text at all
    if refs.are_plainly_ids() and not hyps.tokens:
        yield LAYOUT, _BOTH
    if all(are_shaped) or (any(are_shaped) and mostly_shared):
        yield LOOKS, _BOTH
    elif refs.could_be_ids() and hyps.unique:
        # A recogniser gets some first words wrong, and it never moves them to other lines.
        are_copied = len(shared) == len(hyps.tokens) and refs.are_unlike_prose()
        if not are_few or (mostly_shared and (are_copied or _are_reordered(refs, hyps, shared))):
            yield LOOKS, _BOTH
    may_be_said = refs.could_be_text() and (hyps.could_be_text() or not mostly_shared)
    # A few lines may all start with a number by chance; misheard ones then differ.
    are_misheard = are_few and shared and not (mostly_shared or refs.tabbed) and refs.are_numbers()
    if may_be_said or are_misheard or not all(are_shaped):
        yield LOOKS, _NEITHER


def _are_reordered(refs: Starts, hyps: Starts, shared: set[str]) -> bool:
    """Whether files of equal length have their starts on different lines."""
    ref_lines = dict(zip(refs.tokens, refs.numbers, strict=True))
    hyp_lines = dict(zip(hyps.tokens, hyps.numbers, strict=True))
    moved = sum(ref_lines[token] != hyp_lines[token] for token in shared)
    shortest = min(len(refs.source.lines()), len(hyps.source.lines()))
    return moved > 1 and max(refs.numbers[-1], hyps.numbers[-1]) <= shortest


def stray_lines(keys: list[str], numbers: Sequence[int]) -> dict[str, int]:
    """The line of each id that looks like the first word of a title or of a wrapped line."""
    if _are_all_serial(keys):
        return {}
    rows = zip(reversed(keys), reversed(numbers), strict=True)
    strays = {key: number for key, number in rows if not looks_like_id(key)}
    return strays if len(strays) < len(keys) / 2 else {}


def _are_all_serial(keys: list[str]) -> bool:
    """Whether each ends in a digit, or has one and no mark of prose. It clears most files fast."""
    endings = "".join(map(itemgetter(-1), keys))
    if endings.isdecimal():
        return True
    rest = "\n".join(["", *keys, ""]).encode(errors="replace").translate(None, _PLAIN_LETTERS)
    has_a_word = b"\n\n" in rest
    other_marks = rest.translate(None, b"0123456789_\n")
    return not (has_a_word or other_marks or "." in endings)


def refuse_strays(
    source: Source, keys: list[str], strays: dict[str, int], other: Container[str]
) -> None:
    """Refuse the first of `stray_lines` that the other side does not show to be an id."""
    if not strays:
        return
    # Among numbers, a word is as likely to show that none of them is an id.
    among_numbers = all(key in strays or _is_number(key) for key in keys)
    for key in sorted(strays, key=strays.__getitem__):
        if among_numbers or key not in other or key == keys[0]:
            raise source.error(
                strays[key],
                f"{quote(key)} does not look like the ids that start the other lines; remove a "
                f"title or rejoin a wrapped line, or else {_CHOICE.format('kaldi')}",
            )


def _question(*files: Starts) -> str:
    names = " and ".join(starts.source.name for starts in files)
    format = "prefixed" if any(starts.are_numbered() for starts in files) else "kaldi"
    return (
        f"cannot tell whether the lines of {names} start with ids or with words "
        f"({examples(files[0].tokens)}); {_CHOICE.format(format)}"
    )
