"""Pair what is more than pairs of plain texts: alternatives, recordings and meetings."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import reduce
from typing import NamedTuple

from misheard.data.alignment import Aligned, Alignment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples
from misheard.pairing.batches import Batch, Pairing, pair_up
from misheard.pairing.ids import join
from misheard.pairing.inputs import (
    HYPOTHESES,
    REFERENCES,
    Texts,
    as_transcripts,
    read_paths,
    reusable,
)
from misheard.pairing.matching import BY_TIME, PLAIN, Settings
from misheard.pairing.recordings import by_turns, with_segments
from misheard.pairing.turns import Matched, match_recordings
from misheard.scoring.counting import fingerprint
from misheard.scoring.stored_turns import carried_over
from misheard.scoring.utterances import Inputs, Shard, Shards
from misheard.text.checksum import checksum
from misheard.text.choices.alternatives import has_choices
from misheard.text.choices.markup import Markup, is_plain, offers_choices

_BRACES_AS_WORDS = str.maketrans({"{": " either ", "/": " or ", "}": " end "})


class _OtherReference(NamedTuple):
    """It need not have a text for every id, and its own format says what its braces are."""

    texts: dict[Hashable, str]
    markup: Markup


def pair_matched(
    settings: Settings,
    given_ref: Texts,
    given_hyp: Texts,
    other_refs: Sequence[Texts],
) -> Shards:
    given = reusable(given_ref), reusable(given_hyp)
    ref, hyp = as_transcripts(*given, REFERENCES), as_transcripts(*given[::-1], HYPOTHESES)
    if settings.matching.speakers:
        ref = by_turns(ref, hyp)
        hyp = by_turns(hyp, ref)
    settings = with_segments(settings, ref, hyp)
    matching = settings.matching
    # What was said in a part that is not scored can be left out only by its time.
    if matching.uem or (matching.segments and any(turn.ignored for turn in ref.segments)):
        hyp = by_turns(hyp, ref)
    if matching.aligns_recordings and other_refs:
        raise InputError(
            "other references pair utterance by utterance, but here whole recordings are "
            "aligned; write the choices into one reference instead, as { a / b }"
        )
    markup = _markup(ref, settings), _markup(hyp, settings)
    if matching.speakers or matching.segments or matching.uem:
        found = match_recordings(settings, ref, hyp, markup, _resegment_choices)
    else:
        found = _as_one_batch(pair_up(ref, hyp, settings.missing))
    inputs = Inputs(ref, hyp, [reusable(other) for other in other_refs])
    shard = _shard(found, inputs, markup, settings, not matching.aligns_recordings)
    return Shards([shard], found.missing, found.extra)


def select_pairs(
    shard: Shard, positions: list[int], settings: Settings, other_refs: Sequence[Texts]
) -> Shard:
    """Some of a shard's pairs under other settings, each still with its own hypothesis."""
    batch = shard.batch if len(positions) == len(shard) else shard.batch.select(positions)
    known = {}
    if (segments := shard.settings.matching.segments) is not None:
        settings = settings._replace(matching=settings.matching._replace(segments=segments))
    if settings.matching.aligns_recordings:
        tokenizers = shard.settings.tokenizer(), settings.tokenizer()
        for place, position in enumerate(positions):
            aligned = shard.aligned.get(position)
            if aligned and (turn := carried_over(aligned, *tokenizers)):
                known[place] = turn
    inputs = Inputs(shard.ref, shard.hyp, other_refs, is_paired=True)
    markup = _markup(shard.ref, settings), _markup(shard.ref if segments else shard.hyp, settings)
    has_markup = settings.matching is not PLAIN or bool(other_refs) or markup[0].braces
    return _shard(Matched(batch, known, [], []), inputs, markup, settings, has_markup)


def _shard(
    found: Matched,
    inputs: Inputs,
    markup: tuple[Markup, Markup],
    settings: Settings,
    must_choose: bool,
) -> Shard:
    others = [_other_reference(inputs.ref, other, settings) for other in inputs.other_refs]
    if must_choose:
        _choose(found, others, markup, settings)
    batch = found.batch.copy()
    shard = Shard(batch, settings, inputs, found.known, found.attribution)
    has_other_texts = bool(others or settings.matching.glm)
    shard.chosen_paths = has_other_texts or offers_choices(batch.refs, markup[0])
    layout = _layout(batch, others, markup[0], settings)
    if layout or found.known:
        # The references count as written, so that no choice among them changes it.
        shard.fingerprint = (fingerprint(batch.refs, settings) + layout) % 2**64
    return shard


def _resegment_choices(
    texts: list[str], hyp: str, ref_markup: Markup, hyp_markup: Markup, settings: Settings
) -> list[tuple[str, str, Alignment]]:
    from misheard.scoring.alternatives.resegmenting import resegment_choices

    return resegment_choices(texts, hyp, ref_markup, hyp_markup, settings)


def _layout(batch: Batch, others: list[_OtherReference], markup: Markup, settings: Settings) -> int:
    """A fingerprint of what the references' words leave out: choices, speakers and times."""
    texts = [each.texts[key] for each in others for key in batch.ids if key in each.texts]
    if markup.braces:
        texts += [text.translate(_BRACES_AS_WORDS) for text in batch.refs if has_choices(text)]
    matching = settings.matching
    turns = batch.ids if matching.speakers or matching.segments == BY_TIME else ()
    return fingerprint(texts, settings) + sum(int(checksum([str(x)]), 16) for x in turns)


def _markup(texts: Transcripts, settings: Settings) -> Markup:
    matching = settings.matching
    braces = texts.has_alternatives if matching.alternatives is None else matching.alternatives
    return Markup(braces, matching.optional_words, matching.fragments, matching.glm, texts.format)


def _as_one_batch(pairing: Pairing) -> Matched:
    batch = reduce(_joined, pairing.batches)
    batch.require_strings()
    return Matched(batch, {}, pairing.missing, pairing.extra)


def _joined(first: Batch, second: Batch) -> Batch:
    return Batch([*first.ids, *second.ids], first.refs + second.refs, first.hyps + second.hyps)


def _other_reference(ref: Transcripts, other: Texts, settings: Settings) -> _OtherReference:
    _, [other] = read_paths(ref, [other])
    try:
        if isinstance(other, Transcripts):
            ref, other = join(ref, other.replace(unread_predictions=None))
        other = as_transcripts(other, ref, HYPOTHESES)
        found = _as_one_batch(pair_up(ref, other, "skip"))
    except InputError as error:
        raise InputError(f"with another reference in place of the hypotheses: {error}") from None
    if found.extra and other.lists_turns:
        raise InputError(
            f"{other.source} has turns that the first reference lacks ({examples(found.extra)}); "
            "give each turn the same speaker and times in both, or remove it"
        )
    texts = dict(zip(found.batch.ids, found.batch.hyps, strict=True))
    return _OtherReference(texts, _markup(other, settings))


def _choose(
    found: Matched, others: list[_OtherReference], markup: tuple[Markup, Markup], settings: Settings
) -> None:
    """Align the pairs that have alternatives."""
    ref_markup, hyp_markup = markup
    for position, (key, ref, hyp) in enumerate(zip(*found.batch, strict=True)):
        if position in found.known:
            continue
        more = [(texts[key], own) for texts, own in others if key in texts]
        try:
            if more or not (is_plain(ref, ref_markup, "ref") and is_plain(hyp, hyp_markup, "hyp")):
                from misheard.scoring.alternatives.best_path import align_choices

                chosen = align_choices([(ref, ref_markup), *more], hyp, hyp_markup, settings)
                found.known[position] = Aligned(key, ref, hyp, *chosen)
        except InputError as error:
            raise InputError(f"utterance {key!r}: {error}") from None
