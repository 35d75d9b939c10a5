"""What e-mail and web addresses look like in writing."""

from collections.abc import Mapping

from misheard.lazy import lazy_pattern

# Latin letters, with or without accents, and digits.
LETTER = "[A-Za-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff]"
# These show that a name is a domain. Others, such as "it" and "de", are also words that may follow
# a full stop without a space, so they count only after "@" or "www".
TOP_LEVEL = "(?:com|org|net|edu|gov|info|biz|io|ai|co|uk|cn|jp|kr|hk|tw|vn|ru|fr|nl|br|mx|ch|pl|ca)"

_LABEL = f"{LETTER}+(?:-{LETTER}+)*"
_ANY_DOMAIN = rf"(?:{_LABEL}\.){{1,6}}[a-z]{{2,}}"
_KNOWN_DOMAIN = rf"(?:{_LABEL}\.){{1,6}}{TOP_LEVEL}(?:\.[a-z]{{2}})?"
_NAME = f"{LETTER}+(?:[._+-]+{LETTER}+)*"
_START = f"(?<!{LETTER})(?<!{LETTER}[._+-])"
_END = f"(?!{LETTER})"

ADDRESS = lazy_pattern(
    rf"(?i)(?:{_START}{_NAME})?@{_ANY_DOMAIN}{_END}"
    rf"|{_START}(?:(?:https?://|www\.){_ANY_DOMAIN}|{_KNOWN_DOMAIN}){_END}(?:/{_NAME})*"
)
# Every address has this, and few other texts do.
_DOT_IN_A_WORD = lazy_pattern(rf"\.(?<={LETTER}\.)[A-Za-z]{{2}}")


def with_addresses_translated(text: str, table: Mapping[int, str]) -> str:
    """The text with `str.translate` applied to each address in it."""
    pieces: list[str] = []
    done = 0
    # `ADDRESS` is slow to search with, so it gets only the words that could hold one.
    while found := _DOT_IN_A_WORD.search(text, done):
        start = max(done, text.rfind(" ", done, found.start()))
        end = text.find(" ", found.end())
        word = text[start : end if end >= 0 else None]
        pieces += text[done:start], ADDRESS.sub(lambda each: each[0].translate(table), word)
        done = start + len(word)
    return "".join([*pieces, text[done:]])
