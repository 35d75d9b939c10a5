"""Make `Settings` of users' keywords, and state them in a signature."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from os import PathLike
from types import FunctionType, MethodDescriptorType, NoneType
from typing import Any, Self

from misheard.errors import InputError, quote, require_choice, strings
from misheard.formats.source import Path
from misheard.formats.word_lists import read_dictionary, read_phrases, read_rules
from misheard.pairing.matching import SPEAKER_METRICS, Settings, make_matching
from misheard.scoring.options import ScoreOptions, table_of
from misheard.text.normalization import Normalization
from misheard.text.rules import Rules
from misheard.text.tokenizer import Tokenization
from misheard.version import VERSION

_TABLE = table_of(ScoreOptions)
_DEFAULTS = {name: option.default for name, option in _TABLE.items()}
_SWITCHES = {name for name, option in _TABLE.items() if option.default is False}
# These keywords belong to one call, and are not settings.
OF_A_CALL = ("progress", "keep_utterances", "other_refs")
# For each keyword, the types of value that always make the same settings.
_REUSABLE: dict[str, tuple[type, ...]] = {
    **{name: (str, bool, NoneType) for name, option in _TABLE.items() if option.takes != "FILE"},
    **dict.fromkeys(("metrics", "keywords", "progress"), (NoneType,)),
    "normalize": (str, NoneType, FunctionType, MethodDescriptorType),
    "rules": (Rules, NoneType),
}


class Signature(str):
    """Everything that moves a score, as one line. Scores compare if all but the version agree.

    `settings` has each of its fields, `references` is the fingerprint of the references that were
    scored, and `version` is misheard's.
    """

    settings: dict[str, str]
    references: int
    version: str

    def __new__(cls, settings: dict[str, str], references: int, version: str = VERSION) -> Self:
        line = f"{describe(settings)}|refs:{references:016x}|version:{version}"
        signature = super().__new__(cls, line)
        signature.settings, signature.references, signature.version = settings, references, version
        return signature

    def __reduce__(self) -> tuple[Any, ...]:
        return Signature, (self.settings, self.references, self.version)


def describe(fields: Mapping[str, str]) -> str:
    return "|".join([f"{name}:{value}" for name, value in fields.items()])


def make_settings(**options: Any) -> Settings:
    """Settings from the keywords of `score`, with the files that they name read."""
    return _remembered(**options) if is_reusable(options) else _made(**options)


def is_reusable(options: Mapping[str, Any]) -> bool:
    """Whether these keywords always make the same settings: none names a file or can change."""
    return all(type(value) in _REUSABLE.get(name, ()) for name, value in options.items())


def _made(**options: Any) -> Settings:
    if unknown := options.keys() - _TABLE.keys():
        raise TypeError(f"unknown keyword {min(unknown)!r}; see help(misheard.score)")
    # None asks for the default, so that a caller can pass on what it was given.
    given = {name: value for name, value in options.items() if value is not None}
    given |= {name: bool(given[name]) for name in _SWITCHES.intersection(given)}
    given |= {name: read(given[name]) for name, read in _READERS.items() if name in given}
    values: dict[str, Any] = _DEFAULTS | given
    require_choice("aligner", values["aligner"], _TABLE["aligner"].choices or ())
    require_choice("missing policy", values["missing"], _TABLE["missing"].choices or ())
    values |= {"profile": values["normalize"], "dictionary": values["dictionary"] or frozenset()}
    return Settings(
        Normalization(*[values[name] for name in Normalization._fields]),
        Tokenization(*[values[name] for name in Tokenization._fields]),
        values["aligner"],
        values["missing"],
        make_matching(values),
        given,
    )


_remembered = lru_cache(maxsize=64)(_made)


def _rules(rules: Rules | Path) -> Rules:
    if not isinstance(rules, Rules | str | PathLike):
        raise InputError(f"rules must be a path or misheard.Rules, not {quote(rules)}")
    return rules if isinstance(rules, Rules) else read_rules(rules)


def _dictionary(words: Iterable[str] | Path) -> frozenset[str]:
    if isinstance(words, str | PathLike):
        return read_dictionary(words)
    return frozenset(strings("the dictionary", words))


def _keywords(keywords: Any) -> Any:
    if isinstance(keywords, str | PathLike):
        return read_phrases(keywords)
    return keywords if isinstance(keywords, Mapping) else strings("keywords", keywords)


def _glm(glm: Any) -> Any:
    from misheard.formats.glm import read_glm
    from misheard.text.choices.glm_rules import Glm

    if not isinstance(glm, Glm | str | PathLike):
        raise InputError(f"glm must be a path, or what misheard.read_glm gives, not {quote(glm)}")
    return glm if isinstance(glm, Glm) else read_glm(glm)


def _uem(uem: Any) -> Any:
    from misheard.formats.timed.uem import Uem, read_uem

    return uem if isinstance(uem, Uem) else read_uem(uem)


def _language(label: object) -> str:
    if not isinstance(label, str):
        raise InputError(
            f"language is one code, such as 'de', not {quote(label)}; for several, give the "
            "references as a file with a language column"
        )
    return label


def read_metrics(names: Iterable[str] | str) -> dict[str, Any]:
    """By each metric's name, the values of its options, which only a mapping has."""
    listed = [names] if isinstance(names, str) else strings("metrics", names)
    for name in listed:
        if (kind := name.lower()[:-3].rstrip("-")) in SPEAKER_METRICS:
            raise InputError(
                f"{name} takes the place of the error rate; for it, add --speakers {kind}"
            )
    return dict(names) if isinstance(names, Mapping) else {name: {} for name in listed}


# Each takes its own result too, so the options that settings keep can make them again.
_READERS: dict[str, Any] = {
    "language": _language,
    "rules": _rules,
    "dictionary": _dictionary,
    "keywords": _keywords,
    "glm": _glm,
    "uem": _uem,
    "metrics": read_metrics,
}
