"""A user's own normalisation rules: equivalent phrases, and phrases to ignore."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy

from misheard.errors import InputError, quote, strings
from misheard.text.checksum import checksum


class Rules:
    """Groups of spellings or phrases that count as equal, and phrases that are not scored.

    >>> rules = Rules([["wifi", "wireless"]], ignore=["you know"])
    >>> from misheard import wer
    >>> wer("the wifi is down", "You know, the wireless is down", rules=rules)
    0.0
    """

    def __init__(
        self,
        equivalents: Iterable[Iterable[str]] = (),
        ignore: Iterable[str] = (),
        *,
        places: dict[str, str] | None = None,
    ) -> None:
        """`places` gives the file and line of each phrase, for error messages."""
        self.equivalents = [strings("each group of equivalents", group) for group in equivalents]
        self.ignore = strings("the phrases to ignore", ignore)
        self._places = places or {}
        self._is_strict = True
        groups = ["=".join([group[0], *sorted(group[1:])]) for group in self.equivalents if group]
        self.checksum = checksum([*groups, *(f"={phrase}" for phrase in self.ignore)])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[str, bool]:
        return self.checksum, self._is_strict

    def for_any_profile(self) -> Rules:
        """The same rules, for a profile that the user did not choose.

        A phrase that the profile drops is passed over, and one in two rules follows the first.
        """
        lenient = copy(self)
        lenient._is_strict = False
        return lenient

    def applied_after(self, normalize: Callable[[str], str]) -> Callable[[str], str]:
        """A function that normalises a text, and then applies the rules.

        It matches whole tokens, longest phrase first, and never rewrites its own output.
        """
        from misheard.text.spacing import join_tokens, spaced_mixed_tokens

        replacements: dict[tuple[str, ...], str] = {}
        targets = [(phrase, "") for phrase in self.ignore]
        targets += [(phrase, group[0]) for group in self.equivalents for phrase in group]
        for phrase, target in targets:
            tokens = tuple(token for _, token in spaced_mixed_tokens(normalize(phrase)))
            replacement = target and normalize(target).strip()
            kept = replacements.setdefault(tokens, replacement) if tokens else replacement
            if self._is_strict and target and not tokens:
                raise self._error(phrase, "is nothing once normalised; remove it")
            if self._is_strict and kept != replacement:
                raise self._error(phrase, "is in two rules; join them, or remove it from one")
        longest: dict[str, int] = {}
        for tokens in replacements:
            longest[tokens[0]] = max(len(tokens), longest.get(tokens[0], 0))

        def rewrite(text: str) -> str:
            units = spaced_mixed_tokens(normalize(text))
            tokens = tuple(token for _, token in units)
            pieces, at = [], 0
            while at < len(units):
                size = min(longest.get(tokens[at], 0), len(units) - at)
                while size and tokens[at : at + size] not in replacements:
                    size -= 1
                pieces.append(
                    (units[at][0], replacements[tokens[at : at + size]] if size else tokens[at])
                )
                at += size or 1
            return join_tokens(pieces)

        return rewrite

    def _error(self, phrase: str, problem: str) -> InputError:
        return InputError(f"{self._places.get(phrase, 'the rules')}: {quote(phrase)} {problem}")
