"""Pair the inputs into shards, which are then counted."""

from collections.abc import Collection, Hashable, Iterable, Sequence

from misheard.data.counts import error_rate
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.pairing.batches import Batch, pair_up
from misheard.pairing.ids import join
from misheard.pairing.inputs import HYPOTHESES, REFERENCES, Texts, as_transcripts, reusable
from misheard.pairing.matching import PLAIN, Settings
from misheard.scoring import engine
from misheard.scoring.engine import Progress
from misheard.scoring.utterances import Inputs, Shard, Shards
from misheard.text.normalization import AUTO


def pair(
    settings: Settings,
    ref: Texts,
    hyp: Texts,
    other_refs: Sequence[Texts] = (),
    keep_utterances: bool = True,
) -> Shards:
    ref, hyp = with_ids_joined(settings, ref, hyp)
    if settings.normalization.profile == AUTO:
        from misheard.scoring.languages import resolved

        # If the user has named the language, an iterator of references is left unread.
        is_named = "language" in settings.options
        ref, hyp = (ref, hyp) if is_named else (reusable(ref), reusable(hyp))
        settings = resolved(settings, as_transcripts([] if is_named else ref, hyp, REFERENCES))
    if other_refs or not _are_plain(settings, ref, hyp):
        from misheard.scoring.matched import pair_matched

        if settings.normalization.profile == AUTO:
            source = as_transcripts(ref, hyp, REFERENCES).source
            raise InputError(
                f"{source} has several languages, which cannot be scored together with "
                "alternatives, times or speakers; score each language on its own"
            )
        if settings.strips_wrappers:
            raise InputError(
                "--strip-wrappers needs plain texts, with no alternatives, times or speakers; "
                "leave it out, or give `id text` lines"
            )
        return pair_matched(settings, ref, hyp, other_refs)
    batches, missing, extra = pair_up(ref, hyp, settings.missing)
    if settings.strips_wrappers:
        return Shards([_stripped_shard(list(batches), settings, ref, hyp)], missing, extra)
    if keep_utterances:
        batches = map(Batch.copy, batches)
    return Shards((_plain_shard(each, settings, ref, hyp) for each in batches), missing, extra)


def _stripped_shard(batches: list[Batch], settings: Settings, ref: Texts, hyp: Texts) -> Shard:
    """One shard of all the pairs, since wrappers show only in all of a system's hypotheses."""
    from misheard.scoring.wrappers import strip_wrappers

    ids = [key for each in batches for key in each.ids]
    whole = Batch(
        range(len(ids)) if isinstance(batches[0].ids, range) else ids,
        [text for each in batches for text in each.refs],
        [text for each in batches for text in each.hyps],
    )
    stripped, removed = strip_wrappers(whole)
    shard = _plain_shard(stripped, settings, ref, hyp)
    shard.wrappers = removed
    return shard


def _plain_shard(batch: Batch, settings: Settings, ref: Texts, hyp: Texts) -> Shard:
    shard = Shard(batch, settings)
    if isinstance(ref, Transcripts):
        shard.ref = ref
    if isinstance(hyp, Transcripts):
        shard.hyp = hyp
    if isinstance(ref, Transcripts) and isinstance(hyp, Transcripts):
        shard.inputs = Inputs(ref, hyp)
    if settings.normalization.profile == AUTO:
        from misheard.scoring.languages import row_settings

        shard.row_settings = row_settings(settings, shard.ref, batch.ids)
        shard.inputs = Inputs(shard.ref, as_transcripts(hyp, ref, HYPOTHESES))
    return shard


def pair_again(
    shard: Shard, settings: Settings, without: Collection[Hashable], other_refs: Sequence[Texts]
) -> Iterable[Shard]:
    """A shard's inputs paired under other settings, leaving out the references with some ids."""
    inputs = shard.inputs
    if inputs is not None and not inputs.is_paired:
        ref, hyp = inputs.ref.without(without), inputs.hyp
        # With turns that the references lack, a hypothesis would seem to be cut up otherwise.
        hyp = hyp.without(without) if hyp.lists_turns else hyp
        return pair(settings, ref, hyp, other_refs or inputs.other_refs).shards if len(ref) else ()
    kept = [at for at, key in enumerate(shard.batch.ids) if key not in without]
    if not kept:
        return ()
    if other_refs or not (shard.is_plain and settings.matching is PLAIN):
        from misheard.scoring.matched import select_pairs

        return [select_pairs(shard, kept, settings, other_refs)]
    batch = shard.batch.select(kept) if without else shard.batch
    again = _plain_shard(batch, settings, shard.ref, shard.hyp)
    again.inputs = Inputs(shard.ref, shard.hyp, is_paired=True)
    return [again]


def rate_by_distance(
    settings: Settings, ref: Texts, hyp: Texts, progress: Progress | None
) -> float | None:
    """The error rate, if the edit distance alone gives it. That is quicker than counting."""
    tokenizer = settings.tokenizer()
    is_settled = settings.normalization.profile != AUTO and not settings.strips_wrappers
    if not (is_settled and tokenizer.rule.fewest_errors and _are_plain(settings, ref, hyp)):
        return None
    ref, hyp = with_ids_joined(settings, ref, hyp)
    errors = ref_len = 0
    for batch in pair_up(ref, hyp, settings.missing).batches:
        batch_errors, batch_len = engine.measure(batch, tokenizer, progress)
        errors += batch_errors
        ref_len += batch_len
    return error_rate(errors, ref_len)


def with_ids_joined(settings: Settings, ref: Texts, hyp: Texts) -> tuple[Texts, Texts]:
    if isinstance(ref, Transcripts) and isinstance(hyp, Transcripts):
        return (ref, hyp) if settings.matching.aligns_recordings else join(ref, hyp)
    return ref, hyp


def _are_plain(settings: Settings, *sides: Texts) -> bool:
    """Whether each pair is just two texts, with no choices, times or speakers to match first."""
    has_structure = [isinstance(each, Transcripts) and not each.is_plain for each in sides]
    return settings.matching is PLAIN and not any(has_structure)
