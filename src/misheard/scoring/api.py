"""The scoring functions that users call."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, Unpack

from misheard.errors import InputError, quote
from misheard.kernels import calls
from misheard.scoring import engine
from misheard.scoring.alignment import Alignment
from misheard.scoring.counts import error_rate
from misheard.scoring.pairing import pair_up
from misheard.scoring.score import Score
from misheard.scoring.settings import Missing, PairOptions, ProfileOptions, Settings, make_settings
from misheard.scoring.sides import Texts
from misheard.scoring.utterances import Shard, Utterances
from misheard.text.normalization import Normalizer
from misheard.text.tables import Unit


class Options(PairOptions, total=False):
    """The keywords of `score`."""

    missing: Missing
    keep_utterances: bool
    progress: engine.Progress | None


_WORD_TABLE = make_settings(unit="word").tokenizer().raw_table
_CHAR_TABLE = make_settings(unit="char").tokenizer().raw_table


def score(ref: Texts, hyp: Texts, **options: Unpack[Options]) -> Score:
    """Score hypotheses against references.

    `ref` and `hyp` are a string each; or lists, iterables or Series of strings, paired by
    position; or mappings from id to string, paired by id.

    Keywords, with the default first:
        unit: "mixed" takes each Chinese, Japanese or Thai character and each other word as a
            token; "word"; or "char".
        normalize: "basic" forgives case, width, punctuation and tags. "en", "zh" and "ja" also
            forgive that language's ways of writing the same speech. Or "none", "whisper", or a
            function from text to text.
        aligner: "default" finds the fewest errors and, among those, the most matches. "kaldi",
            "funasr", "wenet", "jiwer" and "sclite" use that tool's costs and ties instead.
        missing: A reference without a hypothesis is all deletions ("count"), is left out
            ("skip"), or is refused ("error").
        keep_hesitations: False; True scores them under "en", "zh" and "ja".
        remove_erhua: False; True drops the suffix 儿 under "zh".
        by_reading: False; True compares katakana readings under "ja".
        rules: None; or your own equivalences, as `Rules` or the path of a file whose lines are
            like `okay = ok` and `ignore: you know, like`.
        count_spaces: False; True counts the spaces between words with the unit "char".
        segmenter: With the unit "word", "reference" lets the reference set Chinese and Japanese
            words. "jieba", "thulac", "sudachi" or a function cuts each side on its own, and
            "space" trusts both sides' spaces.
        dictionary: None; or words that a segmenter must keep whole, as a list or a path.
        keep_utterances: True; False keeps only totals, and streams iterables in constant memory.
        progress: None; or a function, called from any thread with each number of pairs finished.

    Raises:
        InputError: The texts cannot be paired, one is not a string, or a setting is unknown.

    >>> result = score("我想吃苹果", "我今天想吃香蕉")
    >>> result.metric, result.rate, result.substitutions, result.insertions
    ('CER', 0.8, 2, 2)
    """
    keywords: dict[str, Any] = {**options}
    keep_utterances, progress = (
        keywords.pop("keep_utterances", True),
        keywords.pop("progress", None),
    )
    return score_with(make_settings(**keywords), ref, hyp, keep_utterances, progress)


def score_with(
    settings: Settings,
    ref: Texts,
    hyp: Texts,
    keep_utterances: bool = True,
    progress: engine.Progress | None = None,
) -> Score:
    tokenizer = settings.tokenizer()
    pairing = pair_up(ref, hyp, settings.missing)
    totals, shards = engine.Totals(), []
    for batch in pairing.batches:
        batch_totals, rows = engine.count(batch, tokenizer, keep_utterances, progress)
        totals = totals.plus(batch_totals)
        if keep_utterances:
            shards.append(Shard(batch.copy(), rows))
    utterances = Utterances(shards, settings) if keep_utterances else None
    return Score(totals, settings, pairing.missing, pairing.extra, utterances)


def wer(ref: Texts, hyp: Texts, **options: Unpack[Options]) -> float:
    """The word error rate, as a fraction. Takes the inputs and keywords of `score`.

    >>> wer("The cat sat down.", "the bat sat down")
    0.25
    >>> wer("人工 智能", "人工只能")
    0.5
    """
    if not options and (rate := calls.pair_rate(ref, hyp, _WORD_TABLE)) is not None:
        return rate
    return _rate(ref, hyp, "word", options)


def cer(ref: Texts, hyp: Texts, **options: Unpack[Options]) -> float:
    """The character error rate, as a fraction. Takes the inputs and keywords of `score`.

    Spaces are not counted unless `count_spaces=True`.

    >>> cer("人工 智能", "人工只能")
    0.25
    """
    if not options and (rate := calls.pair_rate(ref, hyp, _CHAR_TABLE)) is not None:
        return rate
    return _rate(ref, hyp, "char", options)


def _rate(ref: Texts, hyp: Texts, unit: Unit, options: Any) -> float:
    progress = options.pop("progress", None)
    options.pop("keep_utterances", None)
    settings = make_settings(**{"unit": unit, **options})
    tokenizer = settings.tokenizer()
    if not tokenizer.rule.fewest_errors:
        return score_with(settings, ref, hyp, False, progress).rate
    if progress is None and (rate := calls.pair_rate(ref, hyp, tokenizer.raw_table)) is not None:
        return rate
    errors = ref_len = 0
    for batch in pair_up(ref, hyp, settings.missing).batches:
        batch_errors, batch_len = engine.measure(batch, tokenizer, progress)
        errors += batch_errors
        ref_len += batch_len
    return error_rate(errors, ref_len)


def align(ref: str, hyp: str, **options: Unpack[PairOptions]) -> Alignment:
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
    return Alignment(*make_settings(**options).tokenizer().align(ref, hyp))


def normalize(text: str, profile: Normalizer = "basic", **options: Unpack[ProfileOptions]) -> str:
    """The text as it is scored. `profile` and the keywords are as in `score`.

    >>> normalize("[noise] It’s -3.5°, isn't it?")
    "it's -3.5° isn't it"
    >>> normalize("Um, it's twenty-three dollars.", "en")
    'it is 23 dollars'
    """
    if not isinstance(text, str):
        raise InputError(f"normalize takes one string, not {quote(text)}")
    return make_settings(normalize=profile, **options).tokenizer().normalize(text)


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
