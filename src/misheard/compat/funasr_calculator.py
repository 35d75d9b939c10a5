"""FunASR's error rates for batches of token ids during training."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from functools import cached_property
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from misheard.compat.verbatim import verbatim_table
from misheard.errors import InputError, quote
from misheard.kernels.calls import measure_batch, text_distance
from misheard.training.distances import errors_and_lengths

Ids: TypeAlias = NDArray[np.intp]

# Beside code points, a table holds these for a token that spells nothing, or more than one.
_NOTHING, _LONG = -1, -2
_CHAR_TABLE = verbatim_table(" ".__eq__, by_word=False)
_WORD_TABLE = verbatim_table(str.isspace, by_word=True)


class ErrorCalculator:
    """Pooled CER and WER over the spellings of token ids. Hypotheses come first.

    Outside CTC a hypothesis is cut at its reference's length, as suits teacher-forced output;
    score free-running output with `misheard.training.error_counts`. Negative ids are padding.
    The vocabulary and the symbols are read once.
    """

    def __init__(
        self,
        char_list: Sequence[str],
        sym_space: str,
        sym_blank: str,
        report_cer: bool = False,
        report_wer: bool = False,
    ) -> None:
        if sym_blank not in char_list:
            raise InputError(f"the blank {quote(sym_blank)} is not in char_list")
        self.char_list, self.space, self.blank = char_list, sym_space, sym_blank
        self.report_cer, self.report_wer = report_cer, report_wer
        self.idx_blank = char_list.index(sym_blank)
        self.idx_space = char_list.index(sym_space) if sym_space in char_list else None

    def __call__(self, ys_hat: Any, ys_pad: Any, is_ctc: bool = False) -> Any:
        """`(cer, wer)`, or the CER alone for CTC; None where not asked for, or not defined."""
        if is_ctc:
            return self.calculate_cer_ctc(ys_hat, ys_pad)
        if not (self.report_cer or self.report_wer):
            return None, None
        hyp, ref = self._cut(ys_hat, ys_pad)
        if not self.report_wer and self._replaced is not None:
            for_hyp, for_ref = self._replaced
            hyp_codes, ref_codes = for_hyp.unspaced.take(hyp), for_ref.unspaced.take(ref)
            if _all_short(hyp_codes, ref_codes):
                errors, lengths = errors_and_lengths(ref_codes, hyp_codes)
                return _rate(errors.sum(), lengths.sum()), None
        hyps, refs = self._texts(hyp, ref)
        return (
            self.calculate_cer(hyps, refs) if self.report_cer else None,
            self.calculate_wer(hyps, refs) if self.report_wer else None,
        )

    def calculate_cer_ctc(self, ys_hat: Any, ys_pad: Any) -> float | None:
        """The CER of frame-by-frame output. Rows with an empty reference are left out."""
        hyp, ref = _batches(ys_hat, ys_pad)
        self._check(hyp, ref)
        hyp[:, 1:][hyp[:, 1:] == hyp[:, :-1]] = -1
        spelling = self._ctc_spelling
        hyp_codes, ref_codes = spelling.letters.take(hyp), spelling.letters.take(ref)
        if _all_short(hyp_codes, ref_codes):
            errors, lengths = errors_and_lengths(ref_codes, hyp_codes)
            return _rate(errors[lengths > 0].sum(), lengths.sum())
        hyps, refs = spelling.texts(hyp), spelling.texts(ref)
        total = sum(text_distance(r, h) for r, h in zip(refs, hyps, strict=True) if r)
        return _rate(total, sum(map(len, refs)))

    def convert_to_char(self, ys_hat: Any, ys_pad: Any) -> tuple[list[str], list[str]]:
        """The hypotheses and the references as text."""
        return self._texts(*self._cut(ys_hat, ys_pad))

    def calculate_cer(self, seqs_hat: Sequence[str], seqs_true: Sequence[str]) -> float | None:
        return _pooled(seqs_hat, seqs_true, by_word=False)

    def calculate_wer(self, seqs_hat: Sequence[str], seqs_true: Sequence[str]) -> float | None:
        return _pooled(seqs_hat, seqs_true, by_word=True)

    def _cut(self, ys_hat: Any, ys_pad: Any) -> tuple[Ids, Ids]:
        hyp, ref = _batches(ys_hat, ys_pad)
        width = min(hyp.shape[1], ref.shape[1])
        hyp = hyp[:, :width]
        hyp[np.logical_or.accumulate(ref[:, :width] < 0, axis=1)] = -1
        self._check(hyp, ref)
        return hyp, ref

    def _check(self, hyp: Ids, ref: Ids) -> None:
        highest = max(hyp.max(initial=-1), ref.max(initial=-1))
        if highest >= len(self.char_list):
            raise InputError(f"the id {highest} is beyond char_list's {len(self.char_list)} tokens")

    def _texts(self, hyp: Ids, ref: Ids) -> tuple[list[str], list[str]]:
        if self._replaced is not None:
            for_hyp, for_ref = self._replaced
            return for_hyp.texts(hyp), for_ref.texts(ref)
        return (
            [t.replace(self.space, " ").replace(self.blank, "") for t in self._plain.texts(hyp)],
            [t.replace(self.space, " ") for t in self._plain.texts(ref)],
        )

    @cached_property
    def _ctc_spelling(self) -> _Spelling:
        silent = (self.idx_blank, self.idx_space)
        return _Spelling(["" if n in silent else token for n, token in enumerate(self.char_list)])

    @cached_property
    def _plain(self) -> _Spelling:
        return _Spelling(self.char_list)

    @cached_property
    def _replaced(self) -> tuple[_Spelling, _Spelling] | None:
        """Hypotheses' and references' spellings, with the symbols replaced token by token.

        None where several tokens could spell a symbol between them, which FunASR replaces too.
        """
        spaced = [token.replace(self.space, " ") for token in self.char_list]
        if _may_span(self.space, self.char_list) or _may_span(self.blank, spaced):
            return None
        return _Spelling([token.replace(self.blank, "") for token in spaced]), _Spelling(spaced)


class _Spelling:
    """Spells a whole batch at once. Each table ends with an empty token, which -1 picks."""

    def __init__(self, tokens: Sequence[str]) -> None:
        used = set("".join(tokens))
        self._end = next(char for char in map(chr, count()) if char not in used)
        tokens = [*tokens, self._end, ""]
        self.letters = np.array([_letter(token) for token in tokens], "<i4")
        self.unspaced = np.where(self.letters == ord(" "), _NOTHING, self.letters)
        self._tokens = np.array(tokens, object)

    def texts(self, ids: Ids) -> list[str]:
        ended = np.empty((len(ids), ids.shape[1] + 1), np.intp)
        ended[:, :-1], ended[:, -1] = ids, len(self.letters) - 2
        codes = self.letters.take(ended.ravel())
        lowest = codes.min(initial=0)
        if lowest == _LONG:
            return list(map("".join, self._tokens.take(ids).tolist()))
        if lowest == _NOTHING:
            codes = codes[codes >= 0]
        return str(codes.data, "utf-32-le", "surrogatepass").split(self._end)[:-1]


def _may_span(symbol: str, tokens: Sequence[str]) -> bool:
    starts = tuple(symbol[:size] for size in range(1, len(symbol)))
    return not symbol or any(token.endswith(starts) for token in tokens)


def _pooled(hyps: Sequence[str], refs: Sequence[str], by_word: bool) -> float | None:
    _require_pairs(hyps, refs)
    sums, deferred = measure_batch(list(refs), list(hyps), _WORD_TABLE if by_word else _CHAR_TABLE)
    if deferred:
        raise InputError(f"pair {deferred[0]} is not two strings; convert_to_char spells ids")
    return _rate(*sums)


def _letter(token: str) -> int:
    return ord(token) if len(token) == 1 else _LONG if token else _NOTHING


def _all_short(hyp: Ids, ref: Ids) -> bool:
    return bool(hyp.min(initial=0) > _LONG and ref.min(initial=0) > _LONG)


def _rate(errors: int, length: int) -> float | None:
    return int(errors) / int(length) if length else None


def _require_pairs(hyps: Sized, refs: Sized) -> None:
    if len(hyps) != len(refs):
        raise InputError(f"there are {len(hyps)} hypotheses but {len(refs)} references")


def _batches(ys_hat: Any, ys_pad: Any) -> tuple[Ids, Ids]:
    hyp, ref = _ids("ys_hat", ys_hat), _ids("ys_pad", ys_pad)
    _require_pairs(hyp, ref)
    return hyp, ref


def _ids(name: str, batch: Any) -> Ids:
    """A copy of the batch on the host, with -1 for all padding."""
    ids = _on_host(batch) if not isinstance(batch, list | tuple) else _padded(name, batch)
    if ids.ndim != 2 or ids.dtype.kind not in "iu":
        raise InputError(
            f"{name} must be integer ids [batch, length], "
            f"not {ids.dtype} of shape {list(ids.shape)}"
        )
    return np.maximum(ids.astype(np.intp, copy=False), -1)


def _on_host(value: Any) -> Any:
    return value.numpy(force=True) if hasattr(value, "detach") else np.asarray(value)


def _padded(name: str, batch: Sequence[Any]) -> Ids:
    rows = [_on_host(row) for row in batch]
    if any(row.ndim != 1 or (row.size and row.dtype.kind not in "iu") for row in rows):
        raise InputError(f"each row of {name} must be a sequence of integer ids")
    ids = np.full((len(rows), max(map(len, rows), default=0)), -1)
    for padded, row in zip(ids, rows, strict=True):
        padded[: len(row)] = row
    return ids
