"""The scoring functions that users call."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TypedDict, Unpack

from misheard.errors import InputError, quote
from misheard.kernels import calls
from misheard.scoring import engine
from misheard.scoring.alignment import Alignment, align_texts
from misheard.scoring.counts import error_rate
from misheard.scoring.pairing import Texts, pair_up
from misheard.scoring.score import Score
from misheard.scoring.settings import Missing, Settings
from misheard.scoring.utterances import Shard, Utterances
from misheard.text.tokenizer import Normalizer, Unit, tokenizer


class Options(TypedDict, total=False):
    """The keywords of `score`."""

    unit: Unit
    normalize: Normalizer
    aligner: str
    missing: Missing
    count_spaces: bool
    keep_utterances: bool
    progress: engine.Progress | None


_WORD_TABLE = tokenizer("basic", "word").raw_table
_CHAR_TABLE = tokenizer("basic", "char").raw_table


def score(
    ref: Texts,
    hyp: Texts,
    *,
    unit: Unit = "mixed",
    normalize: Normalizer = "basic",
    aligner: str = "default",
    missing: Missing = "count",
    count_spaces: bool = False,
    keep_utterances: bool = True,
    progress: engine.Progress | None = None,
) -> Score:
    """Score hypotheses against references.

    Args:
        ref, hyp: A string each; or lists, iterables or Series of strings, paired by position;
            or mappings from id to string, paired by id.
        unit: "mixed" takes each Chinese, Japanese or Thai character and each other word as a
            token. "word" splits at whitespace. "char" takes code points.
        normalize: "basic" forgives case, width, punctuation and tags. "none" forgives nothing.
            A function from text to text is accepted too.
        aligner: "default" finds the fewest errors and, among those, the most matches.
        missing: A reference without a hypothesis is all deletions ("count"), is left out
            ("skip"), or is refused ("error").
        count_spaces: With the unit "char", count the spaces between words too.
        keep_utterances: False keeps only the totals, and streams iterables in constant memory.
        progress: Called, possibly from another thread, with the number of pairs just finished.

    Raises:
        InputError: The texts cannot be paired, one is not a string, or a setting is unknown.

    >>> result = score("我想吃苹果", "我今天想吃香蕉")
    >>> result.metric, result.rate, result.substitutions, result.insertions
    ('CER', 0.8, 2, 2)
    """
    settings = Settings(unit, normalize, aligner, missing, count_spaces)
    tokens = settings.tokenizer()
    pairing = pair_up(ref, hyp, missing)
    totals, shards = engine.Totals(), []
    for batch in pairing.batches:
        batch_totals, rows = engine.count(batch, tokens, keep_utterances, progress)
        totals = totals.plus(batch_totals)
        if keep_utterances:
            shards.append(Shard(batch.copy(), rows))
    utterances = Utterances(shards, settings) if keep_utterances else None
    return Score(totals, settings, pairing.missing, pairing.extra, utterances)


def wer(ref: Texts, hyp: Texts, **options: Unpack[Options]) -> float:
    """The word error rate, as a fraction. Takes the inputs and keywords of `score`.

    >>> wer("The cat sat down.", "the bat sat down")
    0.25
    """
    if not options and (rate := calls.pair_rate(ref, hyp, _WORD_TABLE)) is not None:
        return rate
    options.setdefault("unit", "word")
    return _rate(ref, hyp, **options)


def cer(ref: Texts, hyp: Texts, **options: Unpack[Options]) -> float:
    """The character error rate, as a fraction. Takes the inputs and keywords of `score`.

    Spaces are not counted unless `count_spaces=True`.

    >>> cer("人工 智能", "人工只能")
    0.25
    """
    if not options and (rate := calls.pair_rate(ref, hyp, _CHAR_TABLE)) is not None:
        return rate
    options.setdefault("unit", "char")
    return _rate(ref, hyp, **options)


def _rate(
    ref: Texts,
    hyp: Texts,
    *,
    unit: Unit,
    normalize: Normalizer = "basic",
    aligner: str = "default",
    missing: Missing = "count",
    count_spaces: bool = False,
    keep_utterances: bool = False,
    progress: engine.Progress | None = None,
) -> float:
    tokens = Settings(unit, normalize, aligner, missing, count_spaces).tokenizer()
    if progress is None and (rate := calls.pair_rate(ref, hyp, tokens.raw_table)) is not None:
        return rate
    errors = ref_len = 0
    for batch in pair_up(ref, hyp, missing).batches:
        batch_errors, batch_len = engine.measure(batch, tokens, progress)
        errors += batch_errors
        ref_len += batch_len
    return error_rate(errors, ref_len)


def align(
    ref: str,
    hyp: str,
    *,
    unit: Unit = "mixed",
    normalize: Normalizer = "basic",
    aligner: str = "default",
    count_spaces: bool = False,
) -> Alignment:
    """Align one pair, as `score` does with the same keywords.

    >>> print(align("take ibuprofen daily", "take uh ibuprofin daily"))
    REF  take ** ibuprofen daily
    HYP  take uh ibuprofin daily
              I  S
    """
    for side, text in (("reference", ref), ("hypothesis", hyp)):
        if not isinstance(text, str):
            raise InputError(
                f"align takes one string a side, but the {side} is {quote(text)}; "
                "for many pairs, use score(ref, hyp).utterances"
            )
    settings = Settings(unit, normalize, aligner, count_spaces=count_spaces)
    return align_texts(ref, hyp, settings.tokenizer())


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
