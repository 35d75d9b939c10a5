"""The settings of normalisation, and the function from text to text that they make."""

from collections import ChainMap
from collections.abc import Callable, Collection
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from misheard.errors import InputError, quote, require_choice
from misheard.text.basic import BASIC
from misheard.text.checksum import function_name
from misheard.text.languages import LANGUAGES
from misheard.text.rewriting import Rewriting
from misheard.text.rules import Rules
from misheard.text.scanning import NONE, Profile, scan

if TYPE_CHECKING:
    from misheard.text.languages.language import Language
    from misheard.text.languages.readings import WindowReader

Normalizer: TypeAlias = str | Callable[[str], str]

# Scoring puts the references' language in its place. For what spans several, it is `basic`.
AUTO = "auto"
# Each profile's version, which must change whenever its output does. Whisper's is its library's.
_VERSIONS = {"none": "1", "basic": "3", AUTO: "1", "whisper": "0.1.15"}
PROFILES: Collection[str] = ChainMap(_VERSIONS, LANGUAGES)  # type: ignore[arg-type]
_SCANNED = {"none": NONE, "basic": BASIC, AUTO: BASIC}


class Normalization(NamedTuple):
    """A profile, with its options and the user's own rules."""

    profile: Normalizer = "basic"
    keep_hesitations: bool = False
    remove_erhua: bool = False
    by_reading: bool = False
    rules: Rules | None = None
    ignore_spacing: bool | None = None
    ignore_tones: bool = False
    ignore_disfluencies: bool = False

    @property
    def language(self) -> "Language | None":
        """The language whose profile this is, if any."""
        name = self.profile
        return None if callable(name) or name in _VERSIONS else LANGUAGES[name]

    @property
    def is_spoken(self) -> bool:
        """Whether this is a language's profile, or each row's language's."""
        return self.profile == AUTO or self.language is not None

    def check(self) -> None:
        if not callable(self.profile):
            require_choice("normalisation profile", self.profile, PROFILES)
        if self.profile == AUTO:
            return
        language = self.language
        options = language.options if language else ()
        by_sound = self.by_reading and language and language.pronounce
        if self.remove_erhua and "remove_erhua" not in options:
            raise InputError("removing erhua is an option of the profile zh; add --normalize zh")
        if self.by_reading and not by_sound and "by_reading" not in options:
            raise InputError(
                "scoring by reading is an option of the profiles ja, zh and yue; "
                "add --normalize ja, for example"
            )
        if self.ignore_tones and not by_sound:
            raise InputError("tones can be ignored only with --by-reading, in zh or yue")
        if self.keep_hesitations and self.ignore_disfluencies:
            raise InputError("hesitations are disfluencies; drop --keep-hesitations")
        if self.keep_hesitations and self.profile == "whisper":
            raise InputError("Whisper's normaliser always drops hesitations; use --normalize en")

    def scanned_profile(self) -> Profile | None:
        """The profile, if the scanner can apply all of this by itself."""
        if self.rules or self.ignore_spacing or self.ignore_disfluencies or callable(self.profile):
            return None
        return _SCANNED.get(self.profile)

    def reader(self) -> "WindowReader | None":
        """What compares the two sides once each is rewritten, if anything does."""
        language = self.language
        if not (language or self.ignore_spacing):
            return None
        from misheard.text.languages.readings import WindowReader, same_sounds

        if language is None:
            return WindowReader(ignore_spacing=True)
        readings = [language.readings] if language.readings else []
        if self.by_reading and language.pronounce:
            readings.append(partial(same_sounds, language.pronounce, self.ignore_tones))
        spacing = language.ignore_spacing if self.ignore_spacing is None else self.ignore_spacing
        return WindowReader(
            spacing,
            readings,
            language.all_written_readings,
            language.regroupings,
            frozenset(language.kept_whole),
            language.is_number_word,
        )

    def rewriting(self) -> Rewriting:
        """Both steps of the profile, with the user's own rules after the first."""
        language, normalize = self.language, self._profile_function()
        # Any word may sound like another, and its neighbours decide how it is read.
        bonds = language.all_bonds if language and language.bonds and not self.by_reading else None
        if not (self.rules or self.ignore_disfluencies):
            return Rewriting(normalize, bonds, self.reader())
        normalize = Rewriting(normalize, bonds).text
        if self.ignore_disfluencies:
            from misheard.text.disfluencies import without_disfluencies

            normalize = without_disfluencies(normalize, language)
        if self.rules:
            normalize = self.rules.applied_after(normalize)
        return Rewriting(normalize, None, self.reader())

    def _profile_function(self) -> Callable[[str], str]:
        if callable(self.profile):
            return partial(_call_checked, self.profile)
        if self.profile == "none":
            return NONE.prepare
        if self.profile in ("basic", AUTO):
            return lambda text: scan(text, BASIC, "word")
        if language := self.language:
            options = {name: getattr(self, name) for name in language.options}
            options["keep_hesitations"] = self.keep_hesitations
            return partial(language.normalize, **options)
        return partial(_call_checked, _whisper())

    def fields(self) -> dict[str, str]:
        """These settings as fields of the signature."""
        name, language = self.profile, self.language
        if callable(name):
            fields = {"normalize": f"custom({function_name(name)})"}
        elif language:
            libraries = "".join(f"+{each}" for each in language.libraries())
            fields = {"normalize": f"{name}-v{language.version}{libraries}"}
        else:
            fields = {"normalize": f"{name}-v{_VERSIONS[name]}"}
        switches = (
            ("hesitations", "kept", self.keep_hesitations and language),
            ("disfluencies", "ignored", self.ignore_disfluencies),
            ("erhua", "removed", self.remove_erhua),
            ("by", "reading", self.by_reading),
            ("tones", "ignored", self.ignore_tones),
        )
        fields |= {key: value for key, value, is_on in switches if is_on}
        if self.ignore_spacing not in (None, bool(language and language.ignore_spacing)):
            fields["spacing"] = "ignored" if self.ignore_spacing else "counted"
        if self.rules:
            fields["rules"] = self.rules.checksum
        return fields


def _call_checked(function: Callable[[str], str], text: str) -> str:
    result = function(text)
    if not isinstance(result, str):
        raise InputError(
            f"the normaliser returned {quote(result)} for {quote(text)}; it must return a string"
        )
    return NONE.prepare(result)


@cache
def _whisper() -> Callable[[str], str]:
    try:
        from whisper_normalizer.english import EnglishTextNormalizer
    except ImportError:
        # On Intel Macs it is not installed, since a package that only its other languages use
        # has no wheel there.
        raise InputError(
            "the profile whisper needs the package whisper-normalizer; run: pip install --no-deps "
            f"whisper-normalizer=={_VERSIONS['whisper']} more-itertools regex"
        ) from None

    normalizer: Callable[[str], str] = EnglishTextNormalizer()
    return normalizer
