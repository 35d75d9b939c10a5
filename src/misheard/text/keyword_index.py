"""Find keywords among tokens."""

from collections.abc import Iterable, Iterator

from misheard.errors import strings


def phrases_of(keywords: Iterable[str] | str) -> list[str]:
    """A list of keywords, which for one utterance may come as a line of words."""
    return keywords.split() if isinstance(keywords, str) else strings("keywords", keywords)


class KeywordIndex:
    """Keywords by their pieces, which are tokens; but characters, where Chinese is in words."""

    def __init__(self, keywords: Iterable[tuple[tuple[str, ...], str]]) -> None:
        self.names = {pieces: name for pieces, name in reversed([*keywords]) if pieces}
        self._sizes: dict[str, set[int]] = {}
        for pieces in self.names:
            self._sizes.setdefault(pieces[0], set()).add(len(pieces))

    def find(self, pieces: list[str]) -> Iterator[tuple[str, range]]:
        """Each keyword found, and the pieces that it covers."""
        for start, piece in enumerate(pieces):
            for size in self._sizes.get(piece, ()):
                candidate = tuple(pieces[start : start + size])
                if len(candidate) == size and candidate in self.names:
                    yield self.names[candidate], range(start, start + size)
