"""How texts become tokens, for given settings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import starmap
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from misheard.data.counts import error_rate
from misheard.errors import InputError, require_choice
from misheard.kernels import calls
from misheard.kernels.limits import MOST_TOKENS
from misheard.kernels.phrasing import Memory
from misheard.kernels.rule import RULES
from misheard.text.checksum import checksum, function_name
from misheard.text.normalization import Normalization
from misheard.text.rewriting import Rewriting
from misheard.text.scanning import (
    NONE,
    UNITS,
    Unit,
    mixed_tokens,
    prepared_table,
    raw_table,
    require_few_tokens,
)

if TYPE_CHECKING:
    from misheard.text.places import WrittenPlaces
    from misheard.text.segmentation.boundaries import WordBoundaries

Segmenter: TypeAlias = str | Callable[[str], Iterable[str]]

_REMEMBERED_WORDS = 1 << 16
SEGMENTERS = ("reference", "jieba", "thulac", "sudachi", "pythainlp", "space")


class Tokenization(NamedTuple):
    """The settings that say what a token is."""

    unit: Unit = "mixed"
    count_spaces: bool = False
    segmenter: Segmenter = "reference"
    dictionary: frozenset[str] = frozenset()

    def check(self) -> None:
        require_choice("unit", self.unit, UNITS)
        if not callable(self.segmenter):
            require_choice("segmenter", self.segmenter, SEGMENTERS)
        if self.count_spaces and self.unit != "char":
            raise InputError(f"spaces can be counted only with the unit 'char', not {self.unit!r}")
        if (self.segmenter != "reference" or self.dictionary) and self.unit != "word":
            raise InputError("a segmenter or a dictionary is for words; add --unit word")
        if self.dictionary and self.segmenter == "space":
            raise InputError("the segmenter 'space' cuts nothing, so it takes no dictionary")

    def fields(self) -> dict[str, str]:
        """These settings as fields of the signature."""
        fields: dict[str, str] = {"unit": self.unit}
        if self.count_spaces:
            fields["spaces"] = "counted"
        if callable(self.segmenter):
            fields["segmenter"] = f"custom({function_name(self.segmenter)})"
        elif self.segmenter != "reference":
            fields["segmenter"] = self.segmenter
        elif self.unit == "word":
            fields["segmenter"] = "reference(jieba,sudachi)"
        if self.dictionary:
            fields["dictionary"] = checksum(self.dictionary)
        return fields


class Tokenizer:
    """Turns texts into tokens, and aligns them.

    `raw_table` scans most texts as they are; it is None if it can scan none.

    Any pair can be scanned with `prepared_table` once it has been through `prepare`.
    """

    def __init__(
        self, normalization: Normalization, tokenization: Tokenization, aligner: str
    ) -> None:
        normalization.check()
        tokenization.check()
        language = normalization.language
        in_kana = normalization.by_reading and language and not language.pronounce
        if in_kana and tokenization.unit == "word":
            raise InputError("readings are scored by character, as kana show no words; drop --unit")
        self.aligner = aligner
        self.rule = RULES[aligner]
        self.normalization = normalization
        self.tokenization = tokenization
        unit, count_spaces, segmenter, _ = tokenization
        self._segmented = unit == "word" and segmenter != "space"
        if count_spaces and normalization.ignore_spacing is None:
            normalization = normalization._replace(ignore_spacing=False)
        self._rewriting = normalization.rewriting()
        self.normalize = self._rewriting.text
        self.rewrites_phrases = self._rewriting.by_phrase and not callable(segmenter)
        self.has_readings = bool(language or normalization.ignore_spacing)
        scanned = None if callable(segmenter) else normalization.scanned_profile()
        self.raw_table = None
        if scanned:
            self.raw_table = raw_table(scanned, unit, self._segmented, count_spaces)
        # The edit distance alone gives the rate only if the aligner finds the fewest errors.
        self.rate_table = self.raw_table if self.rule.fewest_errors else None
        # Where the scanner can finish the normalising, it is left to.
        finished_by = None if self._segmented or count_spaces else scanned
        self.prepared_table = prepared_table(finished_by or NONE, unit, count_spaces)
        self._preparing = Rewriting(finished_by.prepare) if finished_by else self._rewriting

    def prepare(self, ref: str, hyp: str, memory: Memory | None = None) -> tuple[str, str]:
        """The two texts, normalised and ready for `prepared_table`."""
        if len(ref) + len(hyp) > MOST_TOKENS:
            self._require_few_tokens([ref, hyp])
        memory = {} if memory is None else memory
        texts = self._preparing.pair(ref, hyp, memory)
        return texts if self._are_in_unit(*texts) else self._in_unit(ref, hyp, texts, memory)

    def prepare_all(
        self, refs: list[str], hyps: list[str], memory: Memory
    ) -> list[tuple[str, str]]:
        """`prepare` for each pair, but with one call of the segmenter for most of them."""
        if max(map(len, refs)) + max(map(len, hyps)) > MOST_TOKENS:
            self._require_few_tokens(refs + hyps)
        prepared = self._preparing.pairs(refs, hyps, memory)
        if self.tokenization.unit == "mixed":
            return prepared
        cuts = {}
        if any(starmap(self._needs_words, prepared)):
            cuts = self._words.cut_together([ref for ref, _ in prepared])
        return [
            texts if self._are_in_unit(*texts) else self._in_unit(ref, hyp, texts, memory, cuts)
            for ref, hyp, texts in zip(refs, hyps, prepared, strict=True)
        ]

    def _are_in_unit(self, ref: str, hyp: str) -> bool:
        """Whether rewritten texts are ready for this unit, as they are for `mixed`."""
        return self.tokenization.unit != "char" and not self._needs_words(ref, hyp)

    def _in_unit(
        self,
        ref: str,
        hyp: str,
        texts: tuple[str, str],
        memory: Memory,
        cuts: Mapping[str, str] = {},
    ) -> tuple[str, str]:
        """The rewritten `texts` of a pair, made ready for characters or for segmented words."""
        hyps = [texts[1]]
        # Readings remove errors among mixed tokens. In another unit, a rare one could add some.
        has_errors = self.has_readings and texts[0] != texts[1]
        if has_errors and (unread := self.normalize(hyp, memory)) != texts[1]:
            hyps.append(unread)
        pairs = [(texts[0].strip(), each.strip()) for each in hyps]
        if self._needs_words(*texts):
            pairs = [self._words.of_pair(ref, *pair, cuts) for pair in pairs]
        return min(pairs, key=self._prepared_rate) if len(pairs) > 1 else pairs[0]

    def _prepared_rate(self, texts: tuple[str, str]) -> float:
        return calls.pair_rate(*texts, self.prepared_table) or 0.0

    def _require_few_tokens(self, texts: list[str]) -> None:
        """Normalising such long texts would take long, so they are first judged as written."""
        for text in texts:
            require_few_tokens(text, self.tokenization.unit)

    def read(self, written_ref: str, written_hyp: str, ref: str, hyp: str) -> str:
        """The hypothesis after its readings, for texts that were normalised in parts."""
        return self._reading.pair(written_ref, written_hyp, {written_ref: ref, written_hyp: hyp})[1]

    @cached_property
    def _reading(self) -> Rewriting:
        return Rewriting(self.normalize, None, self._rewriting.reader)

    def spaced(self, text: str) -> str:
        """A reference's tokens, with one space between them."""
        prepared = self._preparing.text(text).strip()
        if self._needs_words(prepared, ""):
            prepared = self._words.of_text(text, prepared)
        return calls.spaced_tokens(prepared, self.prepared_table) or ""

    def align(
        self, ref: str, hyp: str, memory: Memory | None = None
    ) -> tuple[list[str], list[str], str]:
        """Each side's tokens, and a letter for each step of their alignment."""
        refs, hyps, ops = self._aligned(ref, hyp, memory)
        return self._split(refs), self._split(hyps), ops

    def _aligned(self, ref: str, hyp: str, memory: Memory | None = None) -> tuple[str, str, str]:
        found = self.raw_table and calls.pair_alignment(ref, hyp, self.raw_table, self.rule)
        found = found or calls.pair_alignment(
            *self.prepare(ref, hyp, memory), self.prepared_table, self.rule
        )
        assert found is not None
        return found

    def rate(self, ref: str, hyp: str) -> float:
        """One pair's error rate."""
        if ref == hyp and len(ref) <= MOST_TOKENS:
            return 0.0
        if self.rule.fewest_errors:
            return self._prepared_rate(self.prepare(ref, hyp))
        ops = self._aligned(ref, hyp)[2]
        return error_rate(len(ops) - ops.count("C"), len(ops) - ops.count("I"))

    def tokens(self, text: str) -> list[str]:
        """A reference's tokens."""
        spaced = calls.spaced_tokens(text, self.raw_table) if self.raw_table else None
        return self._split(self.spaced(text) if spaced is None else spaced)

    def mixed_tokens(self, text: str) -> list[str]:
        """The normalised text's `mixed` tokens, whatever the unit."""
        return mixed_tokens(self.normalize(text))

    def places(self, written: str, tokens: Sequence[str]) -> "WrittenPlaces":
        """Where these tokens, which are the text's or nearly so, stand in it."""
        from misheard.text.places import WrittenPlaces

        is_mixed = self.tokenization.unit == "mixed" or self._are_in_unit(written, "")
        return WrittenPlaces(written, tokens, self.spelling, by_letter=not is_mixed)

    @cached_property
    def spelling(self) -> Callable[[str], list[str]]:
        """Gives the `mixed` tokens of one written word."""
        return lru_cache(_REMEMBERED_WORDS)(self.mixed_tokens)

    def operations(self, ref: list[str], hyp: list[str]) -> str:
        """A letter for each step of the alignment of two lists of tokens, none of them a space."""
        table = prepared_table(NONE, "word")
        found = calls.pair_alignment(" ".join(ref), " ".join(hyp), table, self.rule)
        assert found is not None
        return found[2]

    def follows_reference(self, text: str) -> bool:
        """Whether, with this text on either side, a hypothesis has no words of its own."""
        return self._needs_words(text, "") and self._words.follows_reference(self.normalize(text))

    def words_following(self, written_ref: str, ref: list[str], hyp: list[str]) -> list[str]:
        """The hypothesis's tokens, cut and joined into the words that the reference sets."""
        return self._words.following(written_ref, " ".join(ref), " ".join(hyp)).split()

    def _needs_words(self, ref: str, hyp: str) -> bool:
        plain = ref.isascii() and hyp.isascii() and not callable(self.tokenization.segmenter)
        return self._segmented and not plain

    @cached_property
    def _words(self) -> "WordBoundaries":
        from misheard.text.segmentation.boundaries import WordBoundaries

        entries = ("".join(self.normalize(word).split()) for word in self.tokenization.dictionary)
        japanese = self.normalization.profile == "ja"
        return WordBoundaries(self.tokenization.segmenter, frozenset(entries), japanese)

    def _split(self, spaced: str) -> list[str]:
        # A character token may itself be a space.
        return list(spaced[::2]) if self.tokenization.unit == "char" else spaced.split()
