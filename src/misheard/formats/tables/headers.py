"""Find a table's header, and the column that holds each side's text."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from misheard.data.columns import AUDIO, HYP, ID, REF, START, TEXT, matching, plain
from misheard.errors import InputError, examples, quote
from misheard.formats.format_table import Request, Role
from misheard.formats.guessing import LOOKS, USUAL, decide

Place = TypeVar("Place")

# How far down a header is looked for.
TITLE_ROWS = 20
_SIDES = {"ref": "references", "hyp": "hypotheses"}


class ChosenColumns(NamedTuple):
    """The columns chosen. `audio` stands in for ids where there are none."""

    texts: list[str]
    id: str | None
    audio: str | None
    # Hypotheses that were passed over, unasked, in favour of references.
    unread_predictions: str | None


def _count_roles(header: Iterable[str], request: Request) -> int:
    """How many different roles these cells name: id, reference, hypothesis and so on."""
    cells = set(map(plain, header)) - {""}
    named = cells.intersection(map(plain, request.named()))
    roles = (ID + AUDIO, REF, HYP, TEXT, START)
    return len(named) + sum(not (cells - named).isdisjoint(names) for names in roles)


def best_header(
    rows: Iterable[tuple[Place, list[str]]], request: Request
) -> tuple[Place, list[str], int] | None:
    """Of the rows near the top, the first that names two roles, else the first that names one."""
    best = None
    for place, cells in rows:
        names = [str(cell).strip() for cell in cells]
        while names and not names[-1]:
            names.pop()
        roles = _count_roles(names, request)
        if roles > 1:
            return place, names, roles
        if roles and best is None:
            best = place, names, roles
    return best


def choose(header: Collection[str], request: Request, where: str) -> ChosenColumns:
    named = {
        side: _find(header, name, where) for side, name in request.sides.items() if name is not None
    }
    id_column = None
    # Of two files, one may have its ids under a usual name.
    if request.id_column and (
        matching(header, [plain(request.id_column)]) or not _has_ids(header, request)
    ):
        id_column = _find(header, request.id_column, where)
    free = [column for column in header if column not in (id_column, *named.values())]
    texts = []
    for side in request.sides:
        texts.append(named[side] if side in named else _text_column(free, side, request, where))
        free = [column for column in free if column != texts[-1]]
    if id_column is None:
        id_column = next(iter(matching(free, ID)), None)
    audio = next(iter(matching(free, AUDIO)), None)
    unread = matching(free, HYP) if request.alone and not named else []
    return ChosenColumns(texts, id_column, audio, next(iter(unread), None))


def _has_ids(header: Collection[str], request: Request) -> bool:
    return len(request.sides) == 1 and not request.alone and bool(matching(header, ID + AUDIO))


def _find(header: Collection[str], name: str, where: str) -> str:
    found = [column for column in header if column == name] or matching(header, [plain(name)])
    if len(found) != 1:
        problem = "there is no column" if not found else "more than one column is called"
        raise InputError(f"{where}: {problem} {quote(name)}; it has {examples(header, 12)}")
    return found[0]


def _text_column(free: Sequence[str], side: Role, request: Request, where: str) -> str:
    ranked = {LOOKS: REF if side == "ref" else HYP, USUAL: TEXT}
    clues = [(weight, x) for weight, names in ranked.items() for x in matching(free, names)]
    if not clues and request.alone:
        clues = [(USUAL, name) for name in matching(free, HYP)]
    if not clues:
        second_file = ", or give a second file" if side == "hyp" and len(request.sides) > 1 else ""
        raise InputError(
            f"{where}: found no column of {_SIDES[side]} among {examples(free, 12) or 'the rest'}; "
            f"name the column with {column_option(side, request)}{second_file}"
        )
    return decide(clues, partial(which_column, where, side, request))


def which_column(where: str, side: Role, request: Request, *names: str) -> str:
    return (
        f"{where}: the {_SIDES[side]} could be in any of {examples(names, 12)}; "
        f"name the column with {column_option(side, request)}"
    )


def column_option(side: Role, request: Request) -> str:
    return "--column" if request.alone else f"--{side}-column"


def no_header(cells: Iterable[object], request: Request) -> str:
    options = "--column and --id-column" if request.alone else "--ref-column and --hyp-column"
    return (
        f"found no known column name among {examples(cells, 8)}; add a header such as id,ref,hyp, "
        f"or, if this is the header, name its columns with {options}"
    )
