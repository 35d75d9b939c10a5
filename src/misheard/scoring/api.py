"""The scoring functions that users call."""

from collections.abc import Hashable, Sequence
from functools import reduce
from operator import add
from typing import TYPE_CHECKING, Any, Unpack, cast

from misheard.data.alignment import Alignment
from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.kernels import calls
from misheard.pairing.batches import Batch
from misheard.pairing.inputs import Texts, as_transcripts, read_paths, refuse_file_names
from misheard.pairing.matching import PLAIN
from misheard.scoring.metric_options import gather_metric_options
from misheard.scoring.one_pair import pair_scorer
from misheard.scoring.options import (
    AlignOptions,
    Options,
    ProfileOptions,
    ScoreOptions,
    spelled_out,
)
from misheard.scoring.pairing import pair, rate_by_distance, with_ids_joined
from misheard.scoring.score import Score, score_of
from misheard.scoring.settings import OF_A_CALL, make_settings
from misheard.scoring.utterances import Shard
from misheard.text.normalization import AUTO, Normalizer

if TYPE_CHECKING:
    from misheard.scoring.embeddings import Model


@spelled_out(ScoreOptions)
def score(ref: Texts, hyp: Texts, **options: Unpack[ScoreOptions]) -> Score:
    """Score hypotheses against references.

    `ref` and `hyp` are a string each; or lists, iterables or Series of strings, paired by
    position; or mappings from id to string, paired by id; or a `pathlib.Path` each. If a
    side has no words, as in RTTM, the result is a `Diarization`.

    Raises:
        InputError: The texts cannot be paired, one is not a string, or a setting is unknown.

    >>> result = score("我想吃苹果", "我今天想吃香蕉")
    >>> result.metric, result.rate, result.substitutions, result.insertions
    ('CER', 0.8, 2, 2)
    """
    keep = options.pop("keep_utterances", True)
    if keep and (scorer := pair_scorer(ref, hyp, None, options)):
        refuse_file_names(ref, hyp)
        return score_of(Shard(Batch(range(1), [str(ref)], [str(hyp)]), scorer.settings))
    progress = options.pop("progress", None)
    other_refs = options.pop("other_refs", None)
    if not isinstance(other_refs, list | tuple | None):
        raise InputError("other_refs takes a list, each item of which is given as ref is")
    settings = make_settings(**gather_metric_options(options))
    ref, [hyp] = read_paths(ref, [hyp])
    if any(isinstance(side, Transcripts) and not side.has_text for side in (ref, hyp)):
        from misheard.scoring.diarization import score_diarization

        # A union for a type would make every caller that scores words test for this.
        return cast(Score, score_diarization(settings, *with_ids_joined(settings, ref, hyp)))
    has_metrics = bool(settings.options.get("metrics")) or "keywords" in settings.options
    # Metrics and the rate as spoken are worked out from a shard's utterances, before those go.
    needs_utterances = keep or has_metrics or "language" in settings.options
    shards, missing, extra = pair(settings, ref, hyp, other_refs or (), needs_utterances)
    parts = (score_of(shard, needs_utterances, progress) for shard in shards)
    if needs_utterances and not keep:
        parts = (part.totals_only() for part in parts)
    result: Score = reduce(add, parts)
    result.missing, result.extra = missing, extra
    is_for_der = settings.matching.der_collar or settings.matching.skip_overlap
    # Measured now, so that a metric's refusal comes from this call.
    measured = result.metrics if has_metrics or is_for_der else {}
    if is_for_der and "der" not in measured:
        raise InputError(
            "--skip-overlap is for DER, and --collar for DER or the time-constrained metric; "
            "add --metric der or --speakers tcp"
        )
    return result


@spelled_out(ScoreOptions, unit="word")
def wer(ref: Texts, hyp: Texts, **options: Unpack[ScoreOptions]) -> float:
    """The word error rate, as a fraction. Takes the inputs and keywords of `score`.

    >>> wer("The cat sat down.", "the bat sat down")
    0.25
    >>> wer("人工 智能", "人工只能")
    0.5
    """
    return _rate(ref, hyp, "word", options)


@spelled_out(ScoreOptions, unit="char")
def cer(ref: Texts, hyp: Texts, **options: Unpack[ScoreOptions]) -> float:
    """The character error rate, as a fraction. Takes the inputs and keywords of `score`.

    Spaces are not counted unless `count_spaces=True`.

    >>> cer("人工 智能", "人工只能")
    0.25
    """
    return _rate(ref, hyp, "char", options)


def _rate(ref: Any, hyp: Any, unit: str, options: Any) -> float:
    """As `score(...).rate`, but without the counts wherever the rate can be had alone."""
    if scorer := pair_scorer(ref, hyp, unit, options):
        # A quick look for an extension or a folder spares nearly every pair the full check.
        if "." in ref[-9:-1] or "/" in ref:
            refuse_file_names(ref, hyp)
        rate = calls.pair_rate(ref, hyp, scorer.tokenizer.rate_table)
        return scorer.tokenizer.rate(ref, hyp) if rate is None else rate
    options = {"unit": unit, **options, "keep_utterances": False}
    ref, [hyp] = read_paths(ref, [hyp])
    if not options.get("other_refs"):
        given = {name: value for name, value in options.items() if name not in OF_A_CALL}
        settings = make_settings(**gather_metric_options(given))
        if (rate := rate_by_distance(settings, ref, hyp, options.get("progress"))) is not None:
            return rate
    return score(ref, hyp, **options).rate


@spelled_out(AlignOptions)
def align(ref: str, hyp: str, **options: Unpack[AlignOptions]) -> Alignment:
    """Align one pair, as `score` does with the same keywords.

    >>> print(align("take ibuprofen daily", "take uh ibuprofin daily"))
    REF  take ** ibuprofen daily
    HYP  take uh ibuprofin daily
              I  S
    """
    if scorer := pair_scorer(ref, hyp, None, options):
        return Alignment(*scorer.tokenizer.align(ref, hyp))
    _require_one_pair("align", ref, hyp)
    settings = make_settings(**options)
    if settings.matching is not PLAIN or settings.normalization.profile == AUTO:
        return score([ref], [hyp], **options).utterances[0].alignment
    return Alignment(*settings.tokenizer().align(ref, hyp))


@spelled_out(Options)
def severity(ref: str, hyp: str, model: "Model | None" = None, **options: Unpack[Options]) -> float:
    """How bad one hypothesis is for a reader: 0 if it is right, and higher if it is worse.

    A rare word that is lost adds about 1, a missed keyword 1 more, and a change of meaning 1.5.

    Args:
        model: A sentence-embedding model, which improves the ranking: its name on Hugging Face,
            its folder, or a function from a list of texts to their vectors.

    >>> said = "do not take the pills"
    >>> severity(said, "do take the pills") > 1 > severity(said, "do not take a pill")
    True
    """
    _require_one_pair("severity", ref, hyp)
    return score(ref, hyp, **options).utterances.severities(model)[0]


def _require_one_pair(function: str, ref: object, hyp: object) -> None:
    for side, text in (("reference", ref), ("hypothesis", hyp)):
        if not isinstance(text, str):
            raise InputError(
                f"{function} takes one string a side, but the {side} is {quote(text)}; "
                "for many pairs, use score(ref, hyp).utterances"
            )


@spelled_out(ProfileOptions)
def normalize(text: str, profile: Normalizer = "basic", **options: Unpack[ProfileOptions]) -> str:
    """The text as it is scored. `profile` and the keywords are as in `score`.

    >>> normalize("[noise] It’s -3.5°, isn't it?")
    "it's -3.5° isn't it"
    >>> normalize("Um, it's twenty-three dollars.", "en")
    'it is 23 dollars'
    """
    if not isinstance(text, str):
        raise InputError(f"normalize takes one string, not {quote(text)}")
    settings = make_settings(normalize=profile, **options)
    if profile == AUTO:
        from misheard.scoring.languages import resolved

        settings = resolved(settings, as_transcripts(text, text, "the text"))
    return settings.tokenizer().normalize(text)


def distance(a: Sequence[Hashable], b: Sequence[Hashable]) -> int:
    """The edit distance between two strings, or sequences of hashable items, exactly as given.

    >>> distance("kitten", "sitting"), distance([1, 2, 3], [1, 3])
    (3, 1)
    """
    if isinstance(a, str) and isinstance(b, str):
        return calls.text_distance(a, b)
    try:
        return calls.sequence_distance(_items(a), _items(b))
    except TypeError as error:
        raise InputError(
            f"distance takes two strings or sequences of hashable items: {error}"
        ) from None


def _items(sequence: Sequence[Hashable]) -> Sequence[Hashable]:
    if isinstance(sequence, set | frozenset | dict):
        raise TypeError(f"a {type(sequence).__name__} is not a sequence")
    # A tensor's elements hash by identity, so equal ones would count as different.
    return sequence.tolist() if hasattr(sequence, "tolist") else sequence
