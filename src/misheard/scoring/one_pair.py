"""The settings for one pair of strings. Checking keywords anew would take longer than a score."""

from collections.abc import Mapping
from typing import Any

from misheard.pairing.inputs import REFERENCES, as_transcripts
from misheard.pairing.matching import PLAIN, Settings
from misheard.scoring.settings import is_reusable, make_settings
from misheard.text.normalization import AUTO

_MOST_SCORERS = 64
_scorers: dict[object, "PairScorer"] = {}


class PairScorer:
    """The scorer for one set of options. A text that has one of `signs` may have markup."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.tokenizer = settings.tokenizer()
        self.signs = ""
        if (matching := settings.matching) is not PLAIN:
            from misheard.text.choices.markup import Markup

            braces = bool(matching.alternatives)
            self.signs = Markup(braces, matching.optional_words, matching.fragments).signs


def pair_scorer(
    ref: Any, hyp: Any, unit: str | None, options: Mapping[str, Any]
) -> PairScorer | None:
    """The scorer for these keywords, if it is enough for these inputs. `unit` is their default."""
    if not type(ref) is type(hyp) is str:
        return None
    key = (unit, *options.items()) if options else unit
    try:
        scorer = _scorers[key]
    except (KeyError, TypeError):
        if (settings := _settings_for_pairs(unit, options)) is None:
            return None
        if len(_scorers) >= _MOST_SCORERS:
            _scorers.clear()
        scorer = _scorers[key] = PairScorer(settings)
    if scorer.signs:
        for sign in scorer.signs:
            if sign in ref or sign in hyp:
                return None
    return scorer


def _settings_for_pairs(unit: str | None, options: Mapping[str, Any]) -> Settings | None:
    """The settings, unless they could change, or depend on the texts, or need times or speakers."""
    if not is_reusable(options):
        return None
    settings = make_settings(**{"unit": unit, **options, "keep_utterances": None})
    without_markup = settings.matching._replace(
        alternatives=None, optional_words=False, fragments=False
    )
    if without_markup != PLAIN or settings.strips_wrappers:
        return None
    if settings.normalization.profile != AUTO:
        return settings
    from misheard.scoring.languages import resolved

    if options.get("language"):
        return resolved(settings, as_transcripts([], [], REFERENCES))
    return None
