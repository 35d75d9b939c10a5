"""The catalogue of every sentence and heading of a result, for the terminal and the report alike.

Each language is one file in `sentences/`. A key that ends in `.one` is the form for a count of 1.
Words are looked up when a result is shown, so that one result can be shown in either language.
"""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from misheard.errors import require_choice

INTERFACE_LANGUAGES = ("en", "zh")

_language = ContextVar("language", default="en")


@contextmanager
def worded_in(lang: str) -> Iterator[None]:
    """Within this block, results are worded in this language."""
    require_choice("interface language", lang, INTERFACE_LANGUAGES)
    token = _language.set(lang)
    try:
        yield
    finally:
        _language.reset(token)


def interface_language() -> str:
    return _language.get()


@cache
def catalogue_of(lang: str) -> Mapping[str, str]:
    path = os.path.join(os.path.dirname(__file__), "sentences", f"{lang}.json")
    with open(path, encoding="utf-8") as file:
        return dict(json.load(file))


def say(key: str, /, **values: object) -> str:
    """The text under a key, with each {name} in it filled in."""
    texts = catalogue_of(_language.get())
    if values.get("count") == 1 and f"{key}.one" in texts:
        key = f"{key}.one"
    return texts[key].format(**values)


def headings(*keys: str) -> list[str]:
    return list(map(say, keys))


def title_of(family: str, name: str, otherwise: str = "") -> str:
    """The words for a name such as a cause's. One from a user or a plugin stands for itself."""
    return catalogue_of(_language.get()).get(f"{family}.{name}", otherwise or name)


def counted(noun: str, count: float) -> str:
    """A number of things, such as "3 speakers"."""
    return say(f"{noun}s.count", count=count)


def listed(names: Iterable[str]) -> str:
    return say("comma").join(names)


def labelled(label: object, text: str) -> str:
    return f"{label}{say('colon')}{text}"


def sentences(*texts: str) -> str:
    """Sentences on one line, without the empty ones. Chinese puts no space between them."""
    return say("between_sentences").join(filter(None, texts))


def in_form(title: str, is_spoken: bool) -> str:
    """The title of a figure, marked if that is counted as spoken."""
    return say("form.spoken", title=title) if is_spoken else title


def rate_name(metric: str, is_spoken: bool = False) -> str:
    """What a sentence calls an error rate, such as "WER as spoken"."""
    return say("rate.spoken", rate=metric) if is_spoken else metric
