"""A result that describes itself once, for the terminal, Markdown, notebooks, JSON and CSV."""

from collections.abc import Iterable
from typing import Any, ClassVar, TypeAlias

from misheard.data.tables import Section, as_text
from misheard.errors import require_choice
from misheard.extras import import_extra

Fields: TypeAlias = dict[str, Any]


class Described:
    """The base of every result. Each form in which it is shown comes from these two methods."""

    __slots__ = ()

    def sections(self) -> list[Section]:
        """Its sentences and tables, for people."""
        raise NotImplementedError

    def fields(self) -> Fields:
        """All its figures, as `--json` prints them. Rates are fractions."""
        raise NotImplementedError

    def __str__(self) -> str:
        return as_text(self.sections())

    def _repr_html_(self) -> str:
        from misheard.data.html_and_markdown import as_html

        return as_html(self.sections())

    def to_markdown(self) -> str:
        """Its tables, for a pull request."""
        from misheard.data.html_and_markdown import as_markdown

        return as_markdown(self.sections())


class Tabular(Described):
    """A result that also has tables too long to show. `TABLES` names them."""

    __slots__ = ()

    TABLES: ClassVar[tuple[str, ...]]

    def rows(self, table: str = "") -> Iterable[Fields]:
        """One of its tables in full, as `--csv` writes it. By default it is the main one."""
        raise NotImplementedError

    def to_pandas(self, table: str | None = None) -> Any:
        """The same rows as a DataFrame."""
        if table is not None:
            require_choice("table", table, self.TABLES)
        rows = self.rows() if table is None else self.rows(table)
        return import_extra("pandas", "pandas", "a DataFrame").DataFrame(rows)


def flattened(fields: Fields, prefix: str = "") -> Fields:
    """One row of a table: each end of an interval, and each nested figure, has its own column."""
    row: Fields = {}
    for key, value in fields.items():
        if isinstance(value, dict):
            row |= flattened(value, f"{prefix}{key}_")
        elif key.endswith("interval"):
            row[f"{prefix}{key}_low"], row[f"{prefix}{key}_high"] = value or (None, None)
        else:
            row[prefix + key] = value
    return row
