"""From a text's pieces to a lattice of tokens, in any unit."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate, groupby, pairwise

from misheard.pairing.matching import Settings
from misheard.scoring.alternatives.lattice import (
    Item,
    Lattice,
    LatticeStep,
    LatticeWord,
    Picks,
    align_lattices,
)
from misheard.scoring.alternatives.steps import bare_text, is_forgiven
from misheard.text.choices.alternatives import Choice
from misheard.text.choices.markup import Marked, Path, Piece, join_path
from misheard.text.scanning import mixed_tokens

# Stands either side of a piece, to see whether the profile would drop it in mid-sentence.
_NEIGHBOUR = "xq"
# A piece with more tokens than this is not just a hesitation.
_LONGEST_HESITATION = 4


class Words:
    """Makes lattices of words. For the unit `char` they are `mixed` tokens, yet to be `spelled`."""

    def __init__(self, settings: Settings, mixed: bool = False) -> None:
        self._tokenizer = tokenizer = settings.tokenizer()
        self._split: Callable[[str], list[str]] = tokenizer.tokens
        if settings.tokenization.count_spaces:
            self._split = self._with_spaces
        elif mixed or settings.tokenization.unit == "char":
            self._split = tokenizer.mixed_tokens
        self._has_context = settings.normalization.scanned_profile() is None
        if self._has_context:
            self._split = cache(self._split)
        self._made_from: dict[int, Choice[str | LatticeWord]] = {}

    def of_path(self, path: Iterable[str | Marked]) -> list[str | LatticeWord]:
        """Unmarked pieces that touch are normalised together."""
        words: list[str | LatticeWord] = []
        for is_marked, run in groupby(path, lambda piece: isinstance(piece, Marked)):
            if is_marked:
                words += [word for piece in run for word in self._of_marked(Marked(*piece))]
            else:
                words += self._of_text(join_path(list(run)))
        return words

    def of_pieces(self, pieces: Iterable[Piece]) -> list[Item]:
        items: list[Item] = []
        path: Path = []
        for piece in pieces:
            if isinstance(piece, Choice):
                choice = Choice([self.of_pieces(option) for option in piece.options])
                self._made_from[id(piece)] = choice
                items += [*self.of_path(path), choice]
                path = []
            else:
                path.append(piece)
        return items + self.of_path(path)

    def picked(self, pieces: Iterable[Piece], picks: Picks) -> Path:
        """The path through pieces that have been through `of_pieces`."""
        path: Path = []
        for piece in pieces:
            if isinstance(piece, Choice):
                path += self.picked(piece.options[picks[id(self._made_from[id(piece)])]], picks)
            else:
                path.append(piece)
        return path

    def _of_text(self, text: str) -> list[str]:
        words = self._split(text) if text else []
        # A profile keeps a hesitation that is all there is, but a piece is not all there is.
        if self._has_context and 0 < len(words) <= _LONGEST_HESITATION:
            around = self._split(f"{_NEIGHBOUR} {text} {_NEIGHBOUR}")
            if around == self._split(f"{_NEIGHBOUR} {_NEIGHBOUR}"):
                return []
        return words

    def _of_marked(self, piece: Marked) -> list[LatticeWord]:
        words = [LatticeWord(text, piece.optional) for text in self._of_text(piece.text)]
        spoken = [at for at, word in enumerate(words) if word.text != " "]
        if piece.lost and spoken:
            at = spoken[0 if piece.lost == "start" else -1]
            text = f"-{words[at].text}" if piece.lost == "start" else f"{words[at].text}-"
            words[at] = LatticeWord(text, piece.optional, fragment=True, payload=words[at].text)
        return words

    def _with_spaces(self, text: str) -> list[str]:
        """With a space after the last word too, so that pieces can follow each other."""
        words = self._tokenizer.normalize(text).split()
        return [each for word in words for each in (*mixed_tokens(word), " ")]


def forgiving_steps(ref: Path, hyp: Path, settings: Settings) -> Iterator[list[LatticeStep]]:
    """Any best alignments of two paths that skip an optional word or complete a fragment."""
    if any(isinstance(piece, Marked) for piece in (*ref, *hyp)):
        for lattices in _lattices(ref, hyp, settings):
            steps = align_lattices(*lattices, settings.aligner)
            if any(map(is_forgiven, steps)):
                yield steps


def _lattices(ref: Path, hyp: Path, settings: Settings) -> Iterator[tuple[Lattice, Lattice]]:
    tokenizer, words = settings.tokenizer(), Words(settings)
    ref_words, hyp_words = words.of_path(ref), words.of_path(hyp)
    if settings.tokenization.count_spaces:
        ref_words, hyp_words = _without_last_space(ref_words), _without_last_space(hyp_words)
    if settings.tokenization.unit == "char":
        yield spelled(ref_words, hyp_words)
    elif not tokenizer.follows_reference(join_path(ref + hyp)):
        yield ref_words, hyp_words
    else:
        written = join_path(ref)
        ref_words = _cut_like(ref_words, tokenizer.tokens(written))
        texts = list(map(bare_text, ref_words)), list(map(bare_text, hyp_words))
        yield ref_words, _cut_like(hyp_words, tokenizer.words_following(written, *texts))
        # Only the hypothesis's own words can complete a fragment.
        if any(isinstance(piece, Marked) and piece.lost for piece in (*ref, *hyp)):
            yield ref_words, hyp_words


def _without_last_space(words: list[str | LatticeWord]) -> list[str | LatticeWord]:
    """If the last words are optional, so is the space before them."""
    required = [at for at, word in enumerate(words) if word == " " or word == LatticeWord(" ")]
    if required:
        words[required[-1]] = LatticeWord(" ", optional=True)
    return words[:-1]


def _cut_like(words: list[str | LatticeWord], model: list[str]) -> list[str | LatticeWord]:
    """The words cut again where the model's end, if it has their letters. Marked ones stay."""
    texts = list(map(bare_text, words))
    letters = "".join(texts)
    if letters != "".join(model):
        return words
    cuts = set(accumulate(map(len, model), initial=0))
    spans = pairwise(accumulate(map(len, texts), initial=0))
    marked = {}
    for word, (start, end) in zip(words, spans, strict=True):
        if isinstance(word, LatticeWord):
            cuts.difference_update(range(start, end))
            cuts.update((start, end))
            marked[start] = word
    return [marked.get(start, letters[start:end]) for start, end in pairwise(sorted(cuts))]


def spelled(ref: Lattice, hyp: Lattice) -> tuple[list[Item], list[Item]]:
    """Lattices of characters. A fragment and the words that complete it may also meet whole."""
    ref_stems, hyp_stems = _stems(ref), _stems(hyp)
    return _spell(ref, *hyp_stems), _spell(hyp, *ref_stems)


def _stems(items: Lattice) -> tuple[tuple[str, ...], tuple[str, ...]]:
    texts = {word.text for word in _words(items) if isinstance(word, LatticeWord) and word.fragment}
    starts = tuple(text[:-1] for text in texts if not text.startswith("-"))
    return starts, tuple(text[1:] for text in texts if text.startswith("-"))


def _words(items: Iterable[Item]) -> Iterator[str | LatticeWord]:
    for item in items:
        if isinstance(item, Choice):
            for option in item.options:
                yield from _words(option)
        else:
            yield item


def _spell(items: Lattice, starts: tuple[str, ...], ends: tuple[str, ...]) -> list[Item]:
    letters: list[Item] = []
    for item in items:
        if isinstance(item, Choice):
            # In place, since picks go by a choice's identity.
            item.options = [_spell(option, starts, ends) for option in item.options]
            letters.append(item)
            continue
        word = LatticeWord(item) if isinstance(item, str) else item
        text = bare_text(word)
        own: list[Item] = [*text]
        if word.optional:
            own = [LatticeWord(char, optional=True) for char in text]
        if word.fragment or text.startswith(starts) or text.endswith(ends):
            own = [Choice([own, [word._replace(payload=text, bound=True)]])]
        letters += own
    return letters
