"""Pair trn files by id, as sclite does."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from misheard.compat.keyed_files import Note, by_id, some
from misheard.compat.sclite.tokens import ScliteTokenizer, Text
from misheard.errors import InputError
from misheard.formats.plain import trn
from misheard.formats.source import Source
from misheard.pairing.batches import Missing

_OTHER_ENCODING = "name its encoding with -e gb, -e euc or -e ext_ascii, or save it as UTF-8"


class SentencePair(NamedTuple):
    id: str
    speaker: str
    place: str
    ref: Text
    hyp: Text


def open_input(path: str, tokenizer: ScliteTokenizer) -> Source:
    return Source(path, tokenizer.letters.codec, _OTHER_ENCODING)


class TrnReferences:
    """A trn file of references."""

    def __init__(
        self, path: str, tokenizer: ScliteTokenizer, id_type: str, missing: Missing, note: Note
    ) -> None:
        self.tokenizer, self.id_type, self.missing, self.note = tokenizer, id_type, missing, note
        self.refs = self._read(path)

    def pair_with(self, path: str) -> list[SentencePair]:
        """Pair a trn file of hypotheses with the references, in the order of the hypotheses."""
        refs, hyps = self.refs, self._read(path)
        if extra := [key for key in hyps if key not in refs]:
            raise InputError(
                f"no reference for {some('id', extra)} in {path}; "
                "remove them, or check that the files are the same test set"
            )
        if absent := [key for key in refs if key not in hyps]:
            problem = f"no hypothesis in {path} for {some('reference', absent)}"
            if self.missing == "error":
                raise InputError(f"{problem}; add them, or count them with --missing=count")
            if self.missing == "skip":
                self.note(f"{problem}: left out")
            else:
                self.note(f"{problem}: counted as deletions; --missing=skip drops them like sclite")
                hyps.update(dict.fromkeys(absent, self.tokenizer.split("")))
        return [
            SentencePair(key, self._speaker(key), "", refs[key], hyp) for key, hyp in hyps.items()
        ]

    def _speaker(self, key: str) -> str:
        key = self.tokenizer.letters.as_bytes(key)
        if self.id_type == "wsj":
            return f"{key})"[:3]
        speaker, separator, _ = key.partition("-" if "-" in key else "_")
        if not separator:
            self.note("ids without - or _ name no speaker, so they share a row with no name")
        return speaker if separator else ""

    def _read(self, path: str) -> dict[str, Text]:
        source = open_input(path, self.tokenizer)
        if not (texts := by_id(self._rows(source), source, self.note)):
            raise source.empty()
        return texts

    def _rows(self, source: Source) -> Iterator[tuple[int, str, Text]]:
        split, lower = self.tokenizer.split, self.tokenizer.letters.lower
        for number, line in source.drain_filled():
            if trn.is_comment(line) or line.startswith("**"):
                continue
            written, key = trn.split_id(lower(line))
            if not key:
                raise source.error(number, "no id; a trn line ends with one, as in: words (utt1)")
            try:
                yield number, key, split(written)
            except InputError as error:
                raise source.error(number, str(error)) from None
