"""Which language the references are in: the user's word, a column's, or that of their own words."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, quote
from misheard.pairing.matching import Settings
from misheard.scoring.settings import make_settings
from misheard.text.languages import LANGUAGES
from misheard.text.languages.codes import language_code
from misheard.text.languages.detection import could_be_english, detect_language
from misheard.text.normalization import AUTO

UNKNOWN = "(none)"
# ISO's code for several languages. As a label, it leaves each row to its column.
SEVERAL = "mul"


def row_languages(ref: Transcripts, ids: Iterable[Hashable]) -> list[str]:
    """The language of each id by the references' column: its code, or else its label."""
    labels: dict[Any, str] = ref.languages
    codes = {label: language_code(label) or label for label in set(labels.values())}
    return [codes.get(labels.get(key, ""), UNKNOWN) for key in ids]


def stated_languages(ref: Transcripts, label: str | None) -> set[str]:
    """The languages that the user or a column gives for the references, if either does."""
    if label == SEVERAL:
        return {SEVERAL, UNKNOWN}
    if label:
        return {language_code(label) or label}
    return set(row_languages(ref, ref.languages))


def profile_for(stated: set[str], detect: Callable[[], str | None]) -> str | None:
    """The profile for the stated languages, `auto` if they are several; else the detected one."""
    if len(stated) > 1:
        return AUTO if any(code in LANGUAGES for code in stated) else None
    code = min(stated) if stated else detect()
    return code if code and code in LANGUAGES else None


def spoken_profile(settings: Settings, ref: Transcripts, label: str | None) -> str | None:
    """The profile that scores these references as spoken, if their language is known."""
    if settings.normalization.is_spoken:
        return str(settings.normalization.profile)
    return _profile_of(ref, label)


def _profile_of(ref: Transcripts, label: str | None) -> str | None:
    return profile_for(stated_languages(ref, label), lambda: detect_language(ref.texts))


def is_taken_for_english(ref: Transcripts, label: str | None) -> bool:
    """Whether the errors in references of no known language are judged as English."""
    return not stated_languages(ref, label) and could_be_english(ref.texts)


def resolved(settings: Settings, ref: Transcripts, label: str | None = None) -> Settings:
    """The settings with the references' language in place of `auto`, unless they have several."""
    label = settings.options.get("language") or label
    if settings.normalization.profile != AUTO or len(stated := stated_languages(ref, label)) > 1:
        return settings
    if code := _profile_of(ref, label):
        return in_language(settings, code)
    if stated:
        raise InputError(
            f"there is no profile for the language {quote(stated.pop())}; use --normalize basic"
        )
    raise InputError(
        f"cannot tell the language of {ref.source}; name it, as in --normalize de, or give a "
        "table with a language column"
    )


def row_settings(settings: Settings, ref: Transcripts, ids: Iterable[Hashable]) -> list[Settings]:
    """Each id's settings. Under `auto`, they have its language's profile, or else `basic`."""
    settings = resolved(settings, ref)
    codes = row_languages(ref, ids)
    if settings.normalization.profile != AUTO:
        return [settings] * len(codes)
    own = {code: in_language(settings, code) for code in set(codes)}
    return [own[code] for code in codes]


def in_language(settings: Settings, code: str | None) -> Settings:
    """The settings under a language's profile, or under `basic` if it has none."""
    return make_settings(
        **{**settings.options, "normalize": code if code and code in LANGUAGES else "basic"}
    )
