"""Pair the inputs and count their errors. This is the one way from texts to a `Score`."""

from collections.abc import Collection, Hashable, Iterator, Sequence

from misheard.data.counts import error_rate
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError
from misheard.pairing.ids import join
from misheard.pairing.inputs import HYPOTHESES, REFERENCES, Texts, as_transcripts, reusable
from misheard.pairing.settings import PLAIN, Settings
from misheard.pairing.utterances import pair_up
from misheard.scoring import engine
from misheard.scoring.engine import Progress
from misheard.scoring.utterances import Counted, Inputs, Shard
from misheard.text.normalization import AUTO


def count(
    settings: Settings,
    ref: Texts,
    hyp: Texts,
    other_refs: Sequence[Texts] = (),
    keep_utterances: bool = True,
    progress: Progress | None = None,
) -> Iterator[Counted]:
    """The counts of each batch. Only iterators, which are read as they are scored, give several."""
    ref, hyp = with_ids_joined(settings, ref, hyp)
    if settings.normalization.profile == AUTO:
        from misheard.scoring.languages import resolved

        if not settings.options.get("language"):
            ref, hyp = reusable(ref), reusable(hyp)
        settings = resolved(settings, _to_tell_language(settings, ref, hyp))
    if settings.normalization.profile == AUTO:
        yield _count_several_languages(settings, ref, hyp, other_refs, keep_utterances, progress)
        return
    if other_refs or not _are_plain(settings, ref, hyp):
        from misheard.scoring.matched import count_matched

        yield count_matched(settings, ref, hyp, other_refs, progress)
        return
    pairing = pair_up(ref, hyp, settings.missing)
    for batch in pairing.batches:
        batch = batch.copy() if keep_utterances else batch
        totals, rows = engine.count(batch, settings.tokenizer(), keep_utterances, progress)
        shard = Shard(batch, rows, settings)
        if isinstance(ref, Transcripts):
            shard.ref = ref
        if isinstance(hyp, Transcripts):
            shard.hyp = hyp
        if isinstance(ref, Transcripts) and isinstance(hyp, Transcripts):
            shard.inputs = Inputs(ref, hyp)
        shards = [shard] if keep_utterances else None
        yield Counted(totals, settings, pairing.missing, pairing.extra, shards)


def _to_tell_language(settings: Settings, ref: Texts, hyp: Texts) -> Transcripts:
    """The references. If the user has named their language, an iterator of them is left unread."""
    return as_transcripts([] if settings.options.get("language") else ref, hyp, REFERENCES)


def _count_several_languages(
    settings: Settings,
    ref: Texts,
    hyp: Texts,
    other_refs: Sequence[Texts],
    keep_utterances: bool,
    progress: Progress | None,
) -> Counted:
    from misheard.scoring.languages import count_by_language

    assert isinstance(ref, Transcripts)
    if other_refs or not _are_plain(settings, ref, hyp):
        raise InputError(
            f"{ref.source} has several languages, which cannot be scored together with "
            "alternatives, times or speakers; score each language on its own"
        )
    inputs = Inputs(ref, as_transcripts(hyp, ref, HYPOTHESES))
    pairing = pair_up(ref, hyp, settings.missing)
    [batch] = pairing.batches
    totals, shard = count_by_language(batch.copy(), ref, settings, progress)
    shard.inputs = inputs
    shards = [shard] if keep_utterances else None
    return Counted(totals, settings, pairing.missing, pairing.extra, shards)


def rate_by_distance(
    settings: Settings, ref: Texts, hyp: Texts, progress: Progress | None
) -> float | None:
    """The error rate, if the edit distance alone gives it. That is quicker than counting."""
    tokenizer = settings.tokenizer()
    is_settled = settings.normalization.profile != AUTO
    if not (is_settled and tokenizer.rule.fewest_errors and _are_plain(settings, ref, hyp)):
        return None
    ref, hyp = with_ids_joined(settings, ref, hyp)
    errors = ref_len = 0
    for batch in pair_up(ref, hyp, settings.missing).batches:
        batch_errors, batch_len = engine.measure(batch, tokenizer, progress)
        errors += batch_errors
        ref_len += batch_len
    return error_rate(errors, ref_len)


def count_again(
    shard: Shard, settings: Settings, without: Collection[Hashable], other_refs: Sequence[Texts]
) -> Iterator[Counted]:
    """The shard's counts under other settings, leaving out the references with some ids."""
    inputs = shard.inputs
    if inputs is not None and not inputs.is_paired:
        ref, hyp = inputs.ref.without(without), inputs.hyp
        # With turns that the references lack, a hypothesis would seem to be cut up otherwise.
        hyp = hyp.without(without) if hyp.lists_turns else hyp
        if len(ref):
            yield from count(settings, ref, hyp, other_refs or inputs.other_refs)
    elif kept := [at for at, key in enumerate(shard.batch.ids) if key not in without]:
        if settings.normalization.profile == AUTO:
            ids, _, hyps = shard.batch.select(kept)
            ref = shard.ref.without(set(shard.ref).difference(ids))
            paired = dict(zip(ids, hyps, strict=True)) if ref.keyed else hyps
            yield from count(settings, ref, paired, other_refs)
            return
        from misheard.scoring.matched import count_pairs_again

        yield count_pairs_again(shard, kept, settings, other_refs)


def with_ids_joined(settings: Settings, ref: Texts, hyp: Texts) -> tuple[Texts, Texts]:
    if isinstance(ref, Transcripts) and isinstance(hyp, Transcripts):
        return (ref, hyp) if settings.matching.aligns_recordings else join(ref, hyp)
    return ref, hyp


def _are_plain(settings: Settings, *sides: Texts) -> bool:
    """Whether each pair is just two texts, with no choices, times or speakers to match first."""
    has_structure = [isinstance(each, Transcripts) and not each.is_plain for each in sides]
    return settings.matching is PLAIN and not any(has_structure)
