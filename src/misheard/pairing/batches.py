"""Decide which hypothesis belongs to which reference, whatever they came in."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple, TypeAlias

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, plural
from misheard.pairing.ids import RESEGMENT
from misheard.pairing.inputs import HYPOTHESES, REFERENCES, Side, Texts, as_side, require_string

Missing: TypeAlias = Literal["count", "skip", "error"]

MISSING_POLICIES = ("count", "skip", "error")
# Iterators are drawn on in batches of about this many characters, and no more than this many texts.
_STREAMED_CHARS = 2_000_000
_STREAMED_TEXTS = 16_384
_ABSENT: Any = object()


class Batch(NamedTuple):
    """Paired texts, not yet checked to be strings. Without ids, `ids` holds positions."""

    ids: Sequence[Hashable]
    refs: list[str]
    hyps: list[str]

    def copy(self) -> "Batch":
        """A batch to keep: these lists may be the caller's, who is free to change them."""
        return Batch(self.ids, self.refs.copy(), self.hyps.copy())

    def select(self, positions: Sequence[int]) -> "Batch":
        def pick(items: Sequence[Any]) -> list[Any]:
            return [items[position] for position in positions]

        return Batch(*map(pick, self))

    def require_strings(self) -> None:
        if {*map(type, self.refs), *map(type, self.hyps)} != {str}:
            for index in range(len(self.refs)):
                self.pair(index)

    def pair(self, index: int) -> tuple[str, str]:
        ref, hyp = self.refs[index], self.hyps[index]
        require_string(ref, "reference", self.ids, index)
        require_string(hyp, "hypothesis", self.ids, index)
        return ref, hyp


class Pairing(NamedTuple):
    batches: Iterable[Batch]
    missing: list[Hashable]
    extra: list[Hashable]


def pair_up(ref: Texts, hyp: Texts, missing: Missing) -> Pairing:
    if type(ref) is list and type(hyp) is list and len(ref) == len(hyp) > 0:
        return Pairing([Batch(range(len(ref)), ref, hyp)], [], [])
    refs, hyps = as_side(ref, hyp, REFERENCES), as_side(hyp, ref, HYPOTHESES)
    if refs.ids is None and hyps.ids is None:
        labels = ref.ids if isinstance(ref, Transcripts) else None
        return Pairing(_by_position(refs, hyps, labels), [], [])
    if refs.ids is None or hyps.ids is None:
        keyed, unkeyed = (hyps, refs) if refs.ids is None else (refs, hyps)
        raise InputError(
            f"there are ids in {keyed.name} but not in {unkeyed.name}; give both as mappings from "
            "id to text, or both as lists in the same order, such as list(texts.values())"
        )
    return _by_id(refs, hyps, missing)


def _by_id(refs: Side, hyps: Side, policy: Missing) -> Pairing:
    ids, ref_texts, hyp_ids = refs.ids, _as_list(refs.texts), hyps.ids
    assert ids is not None
    assert hyp_ids is not None
    if not ids:
        raise _nothing_to_score(refs)
    if ids == hyp_ids:
        return Pairing([Batch(ids, ref_texts, _as_list(hyps.texts))], [], [])
    unclaimed = dict(zip(hyp_ids, hyps.texts, strict=True))
    hyp_texts = [unclaimed.pop(key, _ABSENT) for key in ids]
    absent = [index for index, text in enumerate(hyp_texts) if text is _ABSENT]
    missing = [ids[index] for index in absent]
    if len(missing) == len(ids):
        raise InputError(
            f"no id in common between {refs.name} ({examples(ids)}) and {hyps.name} "
            f"({examples(hyp_ids) or 'none'}); check that they are the same test set, "
            "with ids written the same way"
        )
    allow_missing(missing, policy, hyps.name)
    if policy == "skip":
        present = [index for index, text in enumerate(hyp_texts) if text is not _ABSENT]
        batch = Batch(ids, ref_texts, hyp_texts).select(present)
    else:
        for index in absent:
            hyp_texts[index] = ""
        batch = Batch(ids, ref_texts, hyp_texts)
    return Pairing([batch], missing, list(unclaimed))


def allow_missing(missing: list[Hashable], policy: Missing, source: str) -> None:
    if missing and policy == "error":
        raise InputError(
            f"no hypothesis in {source} for {plural(len(missing), 'reference')} "
            f"({examples(missing)}); add them, or set missing to 'count' or 'skip'"
        )


def _by_position(refs: Side, hyps: Side, labels: list[str] | None) -> Iterator[Batch]:
    if isinstance(refs.texts, list) and isinstance(hyps.texts, list):
        if len(refs.texts) != len(hyps.texts):
            raise _unequal(refs, len(refs.texts), hyps, len(hyps.texts))
        if refs.texts:
            yield Batch(labels or range(len(refs.texts)), refs.texts, hyps.texts)
            return
    ref_stream, hyp_stream = iter(refs.texts), iter(hyps.texts)
    if ref_stream is hyp_stream:
        raise InputError("the references and hypotheses are one iterator; pass one for each")
    done, size = 0, 32
    while True:
        ref_texts, hyp_texts = list(islice(ref_stream, size)), list(islice(hyp_stream, size))
        if len(ref_texts) != len(hyp_texts):
            # The longer side is not counted to its end, which it may not have.
            raise _unequal(refs, done + len(ref_texts), hyps, done + len(hyp_texts), size + done)
        if not ref_texts:
            break
        end = done + len(ref_texts)
        yield Batch(labels[done:end] if labels else range(done, end), ref_texts, hyp_texts)
        done = end
        size = max(2, min(_STREAMED_CHARS // typical_length(ref_texts), _STREAMED_TEXTS))
    if not done:
        raise _nothing_to_score(refs)


def typical_length(texts: list[str]) -> int:
    """The mean length of a sample of the texts, at least 1."""
    sample = texts[:: len(texts) // 12 + 1]
    return sum([len(text) for text in sample if isinstance(text, str)]) // (len(sample) or 1) + 1


def _as_list(texts: Iterable[str]) -> list[str]:
    return texts if isinstance(texts, list) else list(texts)


def _unequal(refs: Side, ref_count: int, hyps: Side, hyp_count: int, most: int = -1) -> InputError:
    def size(side: Side, count: int) -> str:
        if isinstance(side.texts, Sequence):
            return plural(len(side.texts), "text")
        return ("at least " if count == most else "") + plural(count, "text")

    hint = RESEGMENT if hyp_count == 1 else ""
    return InputError(
        f"unequal lengths: {size(refs, ref_count)} in {refs.name} but {size(hyps, hyp_count)} in "
        f"{hyps.name}; without ids they pair by position, so add an empty text for each one "
        f"that is absent, or give ids{hint}"
    )


def _nothing_to_score(refs: Side) -> InputError:
    return InputError(f"nothing to score: {refs.name} are empty, or an iterator already used up")
