"""A profile with its options and rules, and the function from text to text that they make."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple, TypeAlias

from misheard.errors import InputError, quote, require_choice
from misheard.text.basic import BASIC
from misheard.text.checksum import function_name
from misheard.text.profile import NONE, Profile
from misheard.text.rules import Rules
from misheard.text.tables import scan

Normalizer: TypeAlias = str | Callable[[str], str]

# Each profile's version, which must change whenever its output does. Whisper's is its library's.
PROFILES = {"none": "1", "basic": "1", "en": "1", "zh": "1", "ja": "1", "whisper": "0.1.15"}
LANGUAGES = ("en", "zh", "ja")
_SCANNED = {"none": NONE, "basic": BASIC}


class Normalization(NamedTuple):
    profile: Normalizer = "basic"
    keep_hesitations: bool = False
    remove_erhua: bool = False
    by_reading: bool = False
    rules: Rules | None = None

    def check(self) -> None:
        if not callable(self.profile):
            require_choice("normalisation profile", self.profile, PROFILES)
        if self.remove_erhua and self.profile != "zh":
            raise InputError("removing erhua is an option of the profile zh; add --normalize zh")
        if self.by_reading and self.profile != "ja":
            raise InputError(
                "scoring by reading is an option of the profile ja; add --normalize ja"
            )
        if self.keep_hesitations and self.profile == "whisper":
            raise InputError("Whisper's normaliser always drops hesitations; use --normalize en")

    def scanned_profile(self) -> Profile | None:
        """The profile, if the scanner can apply all of this by itself."""
        return None if self.rules or callable(self.profile) else _SCANNED.get(self.profile)

    def function(self) -> Callable[[str], str]:
        normalize = self._profile_function()
        if self.rules is None:
            return normalize
        rewrite = self.rules.rewriter(normalize)
        return lambda text: rewrite(normalize(text))

    def _profile_function(self) -> Callable[[str], str]:
        if callable(self.profile):
            return partial(_call_checked, self.profile)
        if self.profile == "none":
            return NONE.prepare
        if self.profile == "basic":
            return lambda text: scan(text, BASIC, "word")
        if self.profile == "whisper":
            return partial(_call_checked, _whisper())
        keep = self.keep_hesitations
        if self.profile == "en":
            from misheard.text.english.profile import normalize_english

            return partial(normalize_english, keep_hesitations=keep)
        if self.profile == "zh":
            from misheard.text.chinese.profile import normalize_chinese

            return partial(normalize_chinese, keep_hesitations=keep, remove_erhua=self.remove_erhua)
        from misheard.text.japanese import normalize_japanese

        return partial(normalize_japanese, keep_hesitations=keep, by_reading=self.by_reading)

    def describe(self) -> str:
        if callable(self.profile):
            name = f"custom({function_name(self.profile)})"
        else:
            name = f"{self.profile}-v{PROFILES[self.profile]}"
        return (
            f"normalize:{name}"
            + "|hesitations:kept" * (self.keep_hesitations and self.profile in LANGUAGES)
            + "|erhua:removed" * self.remove_erhua
            + "|by:reading" * self.by_reading
            + (f"|rules:{self.rules.checksum}" if self.rules else "")
        )


def _call_checked(function: Callable[[str], str], text: str) -> str:
    result = function(text)
    if not isinstance(result, str):
        raise InputError(
            f"the normaliser returned {quote(result)} for {quote(text)}; it must return a string"
        )
    return NONE.prepare(result)


@cache
def _whisper() -> Callable[[str], str]:
    from whisper_normalizer.english import EnglishTextNormalizer

    normalizer: Callable[[str], str] = EnglishTextNormalizer()
    return normalizer
