"""Read, pair and align `id text` files, with the tokens and the rule of another tool."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from misheard.data.counts import Counts, count_steps
from misheard.data.transcripts import Transcripts
from misheard.errors import examples, plural, quote
from misheard.formats.plain import kaldi
from misheard.formats.plain.id_detection import is_heading
from misheard.formats.source import Path, Source
from misheard.kernels.calls import sequence_operations
from misheard.kernels.rule import Rule
from misheard.pairing.batches import Missing, pair_up

# Told of each place where the answer is not the original's.
Note: TypeAlias = Callable[[str], None]
Rows: TypeAlias = Callable[[Source], Iterator[tuple[int, str, str]]]
Split: TypeAlias = Callable[[str], Sequence[str]]
Text = TypeVar("Text")


class AlignedPair(NamedTuple):
    """Each side's tokens, and a letter for each step. A string stands for its characters."""

    ref: Sequence[str]
    hyp: Sequence[str]
    ops: str


class AlignedFiles(NamedTuple):
    """The alignments in the order of the references, and the ids that have no partner."""

    alignments: dict[Hashable, AlignedPair]
    missing: list[Hashable]
    extra: list[Hashable]


def open_text(path: Path) -> Source:
    """Open a file as UTF-8, since these tools have no option for another encoding."""
    return Source(path, "utf-8", remedy="save it as UTF-8")


def read_keyed(
    path: Path, note: Note, rows: Rows = kaldi.rows, may_be_empty: bool = False
) -> Transcripts:
    source = open_text(path)
    note_heading(source, note)
    texts = by_id(rows(source), source, note)
    if not (texts or may_be_empty):
        raise source.empty()
    return Transcripts(list(texts), list(texts.values()), source=source.name, format="kaldi")


def by_id(rows: Iterable[tuple[int, str, Text]], source: Source, note: Note) -> dict[str, Text]:
    """The texts by id. An exact repeat is allowed, since parallel decoding often writes one."""
    texts: dict[str, Text] = {}
    repeated = []
    for line, key, text in rows:
        if key in texts:
            if texts[key] != text:
                problem = f"the id {quote(key)} is repeated with another text; keep one of them"
                raise source.error(line, problem)
            repeated.append(key)
        texts[key] = text
    if texts:
        note_byte_order_mark(source, note)
    if repeated:
        note(f"{source.name} repeats {some('line', repeated)}; each utterance counts once")
    return texts


def note_heading(source: Source, note: Note) -> None:
    for number, line in source.head(1):
        if is_heading(line):
            note(f"{source.name}, line {number}: passed over as a header; the original scores it")


def note_byte_order_mark(source: Source, note: Note) -> None:
    if source.had_byte_order_mark:
        note(f"{source.name}: ignored the byte-order mark, which the original reads as text")


def align_all(
    refs: Transcripts, hyps: Transcripts, split: Split, rule: Rule, missing: Missing
) -> AlignedFiles:
    pairing = pair_up(refs, hyps, missing)
    [batch] = pairing.batches
    alignments = {}
    for key, ref_text, hyp_text in zip(*batch, strict=True):
        ref = split(ref_text)
        hyp = ref if hyp_text == ref_text else split(hyp_text)
        alignments[key] = AlignedPair(ref, hyp, sequence_operations(ref, hyp, rule))
    return AlignedFiles(alignments, pairing.missing, pairing.extra)


def count_all(pairs: Iterable[AlignedPair]) -> Counts:
    return count_steps("".join([pair.ops for pair in pairs]))


def note_unpaired(aligned: AlignedFiles, missing: Missing, tool: str, note: Note) -> None:
    """Report the unpaired ids, which the original tool drops silently."""
    if aligned.missing:
        outcome = f"counted as deletions; to leave them out as {tool} does, set missing to 'skip'"
        outcome = "left out" if missing == "skip" else outcome
        note(f"no hypothesis for {some('reference', aligned.missing)}: {outcome}")
    if aligned.extra:
        note(f"no reference for {some('id', aligned.extra)}: not scored")


def some(noun: str, ids: list[str] | list[Hashable]) -> str:
    """A count of things and the first few of them, for a message."""
    return f"{plural(len(ids), noun)} ({examples(ids)})"


def columns(alignment: AlignedPair, gap: str) -> tuple[list[str], list[str]]:
    """Each side's token for every step, with `gap` where it has none."""
    ref, hyp, ops = alignment.ref, alignment.hyp, alignment.ops
    return _with_gaps(ref, ops, "I", gap), _with_gaps(hyp, ops, "D", gap)


def _with_gaps(tokens: Sequence[str], ops: str, absent: str, gap: str) -> list[str]:
    if absent not in ops:
        return list(tokens)
    remaining = iter(tokens)
    return [gap if op == absent else next(remaining) for op in ops]
