"""The kinds of difference that are no error as spoken."""

from collections.abc import Callable
from typing import NamedTuple

from misheard.text.basic import BASIC
from misheard.text.lexicon import Lexicon
from misheard.text.scanning import scan
from misheard.text.spacing import as_text


class _Forgiven(NamedTuple):
    """Each side of a forgiven difference, as `basic` writes it."""

    ref: str
    hyp: str
    lexicon: Lexicon


def _is_hesitation(each: _Forgiven) -> bool:
    normalize = each.lexicon.language.normalize
    ref, hyp = (
        [word for word in side.split() if normalize(f"x {word} x") != "x x"]
        for side in (each.ref, each.hyp)
    )
    return ref == hyp


def _is_spacing(each: _Forgiven) -> bool:
    return each.ref.replace(" ", "") == each.hyp.replace(" ", "")


def _is_number(each: _Forgiven) -> bool:
    tokens = scan(f"{each.ref} {each.hyp}", BASIC, "mixed").split()
    return any(map(str.isdigit, each.ref + each.hyp)) or any(map(each.lexicon.is_number, tokens))


def _is_contraction(each: _Forgiven) -> bool:
    """Whether the side with fewer words has no symbol, and the profile writes it out in more."""
    short = min(each.ref, each.hyp, key=lambda text: text.count(" "))
    if each.lexicon.is_unspaced or not short.replace("'", "").replace(" ", "").isalpha():
        return False
    return each.lexicon.language.normalize(short).count(" ") > short.count(" ")


def _is_on_one_side(each: _Forgiven) -> bool:
    return not (each.ref and each.hyp)


# The kind of a forgiven difference is the first that fits, or else "spelling".
_KINDS: list[tuple[str, Callable[[_Forgiven], bool]]] = [
    ("hesitation", _is_hesitation),
    ("spacing", _is_spacing),
    ("number", _is_number),
    ("contraction", _is_contraction),
    ("unspoken", _is_on_one_side),
]


def as_basic(written: str) -> str:
    """Some words as `basic` writes them."""
    return as_text(scan(written, BASIC, "mixed").split())


def _as_shown(written: str) -> str:
    """Some words as `basic` has them, but with any punctuation inside one, which may be said."""
    words = []
    for word in written.split():
        said = [at for at, char in enumerate(word) if as_basic(char)]
        if " " in as_basic(word) and said:
            words.append(word[said[0] : said[-1] + 1].lower())
        else:
            words += scan(word, BASIC, "mixed").split()
    return as_text(words)


def describe_forgiven(written_ref: str, written_hyp: str, lexicon: Lexicon) -> tuple[str, str, str]:
    """Two ways to write the same speech, and the kind of their difference."""
    each = _Forgiven(as_basic(written_ref), as_basic(written_hyp), lexicon)
    if each.ref == each.hyp:
        return each.ref, each.hyp, "spelling"
    kind = next((kind for kind, fits in _KINDS if fits(each)), "spelling")
    return _as_shown(written_ref), _as_shown(written_hyp), kind
