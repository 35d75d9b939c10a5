"""Score a stored turn with other tokens. Its hypothesis no longer has speakers or times."""

from misheard.data.alignment import Aligned, Alignment
from misheard.kernels import calls
from misheard.text.tokenizer import Tokenizer


def carried_over(turn: Aligned, old: Tokenizer, new: Tokenizer) -> Aligned | None:
    """The turn's alignment under `new`, or None if it can be aligned as any other pair is.

    Where speakers or times kept words from matching, those that were inserted stay inserted.
    """
    ref, hyp = turn.chosen or (turn.ref, turn.hyp)
    was = turn.alignment
    refs, hyps, _ = new.align(ref, hyp)
    if (refs, hyps) == (was.ref, was.hyp):
        return turn
    if calls.sequence_distance(was.ref, was.hyp) >= was.errors:
        return None
    inserted = _inserted_words(hyp, was, old)
    places = new.places(hyp, hyps)
    is_apart = [not inserted.isdisjoint(places.words_of(at)) for at in range(len(hyps))]
    others = [token for token, apart in zip(hyps, is_apart, strict=True) if not apart]
    ops = _with_insertions(calls.sequence_operations(refs, others, new.rule), is_apart)
    return turn._replace(alignment=Alignment(refs, hyps, ops))


def _inserted_words(hyp: str, alignment: Alignment, tokenizer: Tokenizer) -> set[int]:
    """The written words whose tokens are all insertions."""
    places = tokenizer.places(hyp, alignment.hyp)
    steps = alignment.ops.replace("D", "")
    tokens = enumerate(zip(places.starts, places.ends, strict=True))
    return {word for word, (start, end) in tokens if set(steps[start:end]) == {"I"}}


def _with_insertions(ops: str, is_apart: list[bool]) -> str:
    """The steps of an alignment, with an insertion for each token that was left out of it."""
    steps, done = [], 0
    for apart in is_apart:
        if apart:
            steps.append("I")
            continue
        start = done
        while ops[done] == "D":
            done += 1
        done += 1
        steps.append(ops[start:done])
    return "".join(steps) + ops[done:]
