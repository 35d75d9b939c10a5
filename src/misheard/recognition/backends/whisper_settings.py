"""What Whisper's settings have in common, whichever library runs it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from misheard.errors import InputError, quote
from misheard.recognition.backends.decoding_settings import (
    POSITIVE,
    SWITCH,
    TEXT,
    SettingKind,
    one_of,
    refuse,
    whole,
)

WINDOW_TOKENS = 448
PROMPT_TOKENS = WINDOW_TOKENS // 2 - 1
_MARKS = 5  # of the prompt, the start, the language, the task and the lack of timestamps

SETTINGS = {
    "language": TEXT,
    "word_timestamps": SWITCH,
    "task": one_of("transcribe", "translate"),
    "repetition_penalty": POSITIVE,
    "no_repeat_ngram_size": whole(0),
    "max_new_tokens": whole(1),
    "temperature": SettingKind("0, since sampled text cannot be reproduced", one_of(0).accepts),
}


def check_language(settings: Mapping[str, Any], languages: Collection[str]) -> None:
    """Refuse a language or task that the model lacks. An English-only one has no `languages`."""
    if not languages:
        nothing_to_do = {"language": ("en", "english"), "task": ("transcribe",)}
        others = [name for name, same in nothing_to_do.items() if settings.get(name) not in same]
        refuse(settings, others, "on an English-only model")
    elif "language" in settings and settings["language"] not in languages:
        language = quote(settings["language"])
        raise InputError(f"Whisper has no language {language}; use a code such as en or zh")


def check_room(settings: Mapping[str, Any], prompt_tokens: int, conditioned: bool) -> None:
    """Refuse a prompt that the library would cut short, or that leaves no room for the text."""
    if prompt_tokens > PROMPT_TOKENS:
        raise InputError(
            f"the prompt or hotwords come to {prompt_tokens} tokens, and Whisper reads only "
            f"{PROMPT_TOKENS}; give fewer words"
        )
    room = WINDOW_TOKENS - _MARKS - (PROMPT_TOKENS if conditioned else prompt_tokens)
    if settings.get("max_new_tokens", 0) > room:
        raise InputError(f"max_new_tokens can be at most {room}, to leave room for the prompt")
