"""Count a shard's pairs: by the alignments that pairing has found, or else by the kernels."""

import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain

from misheard.data.alignment import Alignment
from misheard.kernels import calls
from misheard.pairing.batches import Batch
from misheard.pairing.matching import Settings
from misheard.scoring import engine
from misheard.scoring.engine import ROW, Progress, Totals, row_at
from misheard.scoring.utterances import Shard
from misheard.text.scanning import NONE, Unit, prepared_table


def count_shard(shard: Shard, keep_rows: bool, progress: Progress | None) -> Totals:
    """The shard's totals. It gets the row of counts for each pair, if those are to be kept."""
    if shard.aligned or shard.row_settings:
        totals, shard.rows = Totals(), array("i", bytes(4 * ROW * len(shard)))
        for positions, more, rows in _parts(shard, progress):
            totals = totals.plus(more)
            for row, position in enumerate(positions):
                shard.rows[row_at(position)] = rows[row_at(row)]
    else:
        tokenizer = shard.settings.tokenizer()
        totals, shard.rows = engine.count(shard.batch, tokenizer, keep_rows, progress, shard.memory)
    if shard.fingerprint is not None:
        totals = totals._replace(fingerprint=shard.fingerprint)
    return totals._replace(chosen_paths=True) if shard.chosen_paths else totals


def _parts(
    shard: Shard, progress: Progress | None
) -> Iterator[tuple[list[int], Totals, "array[int]"]]:
    """The positions of each set of pairs that are counted alike, with its totals and rows."""
    if shard.aligned:
        alignments = [pair.alignment for pair in shard.aligned.values()]
        rows = array("i", chain.from_iterable(each.as_row() for each in alignments))
        yield list(shard.aligned), _totals(alignments, shard.settings), rows
    by_profile: dict[object, list[int]] = {}
    for position in range(len(shard)):
        if position not in shard.aligned:
            profile = shard.settings_of(position).normalization.profile
            by_profile.setdefault(profile if shard.row_settings else None, []).append(position)
    for positions in by_profile.values():
        tokenizer = shard.settings_of(positions[0]).tokenizer()
        totals, rows = engine.count(shard.batch.select(positions), tokenizer, True, progress)
        if shard.row_settings:
            totals = engine.settle(totals, tokenizer) if totals.postponed else totals
            name = tokenizer.normalization.fields()["normalize"]
            totals = totals._replace(profiles=frozenset([name]))
        yield positions, totals, rows


def fingerprint(refs: list[str], settings: Settings) -> int:
    """The fingerprint of these references' tokens."""
    if not refs:
        return 0
    itself = Batch(range(len(refs)), refs, refs)
    return engine.count(itself, settings.tokenizer(), False, None)[0].fingerprint


def _totals(alignments: list[Alignment], settings: Settings) -> Totals:
    unit = settings.tokenization.unit
    ops = "".join([each.ops for each in alignments])
    ref = list(chain.from_iterable(each.ref for each in alignments))
    hyp = list(chain.from_iterable(each.hyp for each in alignments))
    ref_ops, hyp_ops = ops.replace("I", ""), ops.replace("D", "")
    wrong = _having("S", ref_ops, ref), _having("D", ref_ops, ref), _having("I", hyp_ops, hyp)
    whole = _tally([each.ref for each in alignments], unit)
    # As one text, a corpus's wrong tokens could be past the limit on an utterance.
    errors = (_tally(zip(tokens), unit) for tokens in wrong)
    columns = (each.by_script[::ROW] for each in (whole, *errors))
    return Totals(
        tuple(chain.from_iterable(zip(*columns, strict=True))),
        whole.unspaced,
        len(alignments),
        sum(each.errors > 0 for each in alignments),
        whole.fingerprint,
    )


def _having(op: str, ops: str, tokens: list[str]) -> list[str]:
    return [tokens[found.start()] for found in re.finditer(op, ops)]


def _tally(texts: Iterable[Iterable[str]], unit: Unit) -> Totals:
    """Lists of tokens as correct references, for the scanner to tell their scripts."""
    by_character = unit == "char"
    joined = list(map(("" if by_character else " ").join, texts))
    (sums, _, _), _ = calls.count_batch(joined, joined, prepared_table(NONE, unit, by_character))
    return Totals(*sums)
