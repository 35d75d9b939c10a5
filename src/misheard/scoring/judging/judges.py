"""Which judge each utterance of a score has: that of its language."""

from collections.abc import Hashable, Mapping
from functools import cache, cached_property
from typing import Any

from misheard.data.transcripts import Transcripts
from misheard.pairing.matching import Settings
from misheard.scoring.judging.judge import Heard, Judge
from misheard.scoring.judging.severity import Severity, Weighed
from misheard.scoring.languages import is_taken_for_english, row_languages
from misheard.scoring.options import OPTIONS
from misheard.scoring.settings import make_settings
from misheard.text.languages import LANGUAGES
from misheard.text.normalization import AUTO


class Judges:
    """The judges of one score's utterances, one for each language of its references.

    `profile` is that of their language, if it is known, and `label` is any that they were given.
    """

    def __init__(
        self,
        settings: Settings,
        ref: Transcripts,
        label: str | None,
        profile: str | None,
    ) -> None:
        self._settings, self._ref, self._label = settings, ref, label
        self.profile = profile
        if self.profile is None and is_taken_for_english(ref, label):
            self.profile = "en"
        self._of_language = cache(self._make)
        self._severity = cache(Severity)

    def __reduce__(self) -> tuple[Any, ...]:
        # Their caches cannot be pickled.
        return Judges, (self._settings, self._ref, self._label, self.profile)

    @property
    def language(self) -> str | None:
        """The code of the one language in which all are judged, if there is one."""
        return None if self.profile == AUTO else self.profile

    def options(self, profile: str | None) -> dict[str, Any]:
        """The keywords that change, to score as spoken and in `mixed` tokens."""
        normalization = self._settings.normalization
        options = dict.fromkeys(("unit", "count_spaces", "segmenter", "dictionary"))
        if normalization.is_spoken and profile == normalization.profile:
            return options
        # With no language to go by, a user's own function knows best what is the same.
        unknown = normalization.profile if callable(normalization.profile) else "basic"
        rules = normalization.rules and normalization.rules.for_any_profile()
        return options | {"normalize": profile or unknown, "rules": rules}

    def of(self, key: Hashable) -> Judge:
        return self._of_language(self._row_languages.get(key, self.language))

    def severity(self, key: Hashable, ref: str, hyp: str, errors: int) -> float:
        return self._severity(self.of(key)).of(key, ref, hyp, errors)

    def weigh(self, key: Hashable, heard: Heard) -> list[Weighed]:
        return self._severity(heard.judge).weigh(key, heard)

    @cached_property
    def _row_languages(self) -> Mapping[Hashable, str | None]:
        ids = self._ref.ids if self.profile == AUTO else []
        codes = row_languages(self._ref, ids)
        known = {code: code if code in LANGUAGES else None for code in set(codes)}
        return dict(zip(ids, map(known.__getitem__, codes), strict=True))

    def _make(self, code: str | None) -> Judge:
        # While a metric is counted, its own options are among ours.
        ours = {name: value for name, value in self._settings.options.items() if name in OPTIONS}
        return Judge(make_settings(**{**ours, **self.options(code)}), code)
