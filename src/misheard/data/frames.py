"""Tables and columns of pandas, Polars, Arrow and Hugging Face, told without importing those."""

from typing import Any


def is_frame(value: object) -> bool:
    return hasattr(value, "column_names") or hasattr(value, "columns")


def is_series(value: object) -> bool:
    """Whether it is a column of pandas, whose index may hold ids."""
    return hasattr(value, "iloc") and hasattr(value, "tolist")


def columns_of(frame: Any) -> dict[str, Any]:
    """Each column by its name: a Series with its index, and any other as a list."""
    names = frame.column_names if hasattr(frame, "column_names") else frame.columns
    return {str(name): _column(frame[name]) for name in names}


def _column(column: Any) -> Any:
    if is_series(column):
        return column
    return column.to_pylist() if hasattr(column, "to_pylist") else list(column)


def as_label(cell: object) -> str | None:
    """A cell as the name of a speaker or a group. A table's gap is none."""
    return None if cell is None or str(cell) in ("", "nan", "<NA>") else str(cell)
