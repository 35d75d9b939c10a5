"""Keep users' text from acting as anything but text."""

from __future__ import annotations

import re

# Controls, line separators, direction overrides, and halves of surrogate pairs.
_ACTIVE = "[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def for_terminal(text: str) -> str:
    """The text with each character that a terminal would obey written as a JSON escape."""
    if text.isprintable():
        return text
    return re.sub(_ACTIVE, lambda found: f"\\u{ord(found[0]):04x}", text)


def for_spreadsheet(text: str) -> str:
    """The text with an apostrophe before anything that would be run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def from_spreadsheet(cell: str) -> str:
    """Undo `for_spreadsheet`."""
    return cell[1:] if for_spreadsheet(cell[1:]) == cell else cell
