"""Parquet: a file, or a folder of files that make one table. Embedded audio is not read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from io import SEEK_END, BytesIO
from typing import Any

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote
from misheard.extras import import_extra
from misheard.formats.format_table import Request
from misheard.formats.source import Source, files_below, require_modest_growth
from misheard.formats.tables.named_rows import Records

_NUMBERED = re.compile(r"(.+?)-\d+-of-(\d+)")


def read(source: Source, request: Request) -> list[Transcripts]:
    split, files = None, [source]
    if source.is_folder:
        split, paths = find_shards(source.name, request.split)
        files = [Source(path, source.encoding) for path in paths]
    records = Records(source, "parquet", "row")
    rows = (row for file in files for row in _rows(file))
    for number, row in enumerate(rows, 1):
        records.add(number, row if split is None else {**row, "split": split})
    return records.transcripts(request)


def _rows(source: Source) -> Iterator[dict[str, Any]]:
    arrow = import_extra("pyarrow", "parquet", "reading Parquet")
    parquet = import_extra("pyarrow.parquet", "parquet", "reading Parquet")
    try:
        # Given a name, pyarrow would also open addresses.
        with open(source.name, "rb") if source.is_plain_file else BytesIO(source.data()) as stream:
            size = stream.seek(0, SEEK_END)
            batches = _batches(arrow, parquet.ParquetFile(stream), source.name, size)
        if not batches:
            return
        table = arrow.Table.from_batches(batches).flatten()
    except (arrow.ArrowException, OSError) as error:
        raise InputError(
            f"{source.name} is not a readable Parquet file ({error}); write it again"
        ) from None
    names = table.column_names
    for cells in zip(*(column.to_pylist() for column in table.columns), strict=True):
        yield {name: cell for name, cell in zip(names, cells, strict=True) if name}


def _batches(arrow: Any, file: Any, name: str, size: int) -> list[Any]:
    """The file's rows, read in batches so that one that unpacks without end is refused early."""
    names = _light_columns(arrow, file.schema_arrow)
    require_modest_growth(name, size, 8 * len(names) * file.metadata.num_rows)
    batches, unpacked = [], 0
    for batch in file.iter_batches(512, columns=names):
        unpacked += batch.nbytes
        require_modest_growth(name, size, unpacked)
        batches.append(batch)
    return batches


def _light_columns(arrow: Any, schema: Any) -> list[str]:
    names = []
    for field in schema:
        if arrow.types.is_struct(field.type):
            if field.type.get_field_index("path") >= 0:
                names.append(f"{field.name}.path")
        elif not (arrow.types.is_nested(field.type) or "binary" in str(field.type)):
            names.append(field.name)
    return names


def find_shards(folder: str, split: str | None) -> tuple[str | None, list[str]]:
    """The files of one split, and its name if it is the one asked for and they are named for it."""
    parts: dict[str, list[str]] = {}
    for path in files_below(folder):
        if path.lower().endswith(".parquet"):
            parts.setdefault(_part(os.path.relpath(path, folder)), []).append(path)
    if not parts:
        raise InputError(f"{folder} has no .parquet file; check the path, or leave out --format")
    wanted = (split or "/").lower()
    named = [name for name in parts if f"/{name.lower()}".endswith(f"/{wanted}")]
    if len(chosen := named or [*parts]) > 1:
        raise InputError(
            f"{folder} has the splits {examples(chosen, 10)}; choose the references' with "
            "--split, or give a folder that has only one"
        )
    _require_whole(folder, parts[chosen[0]])
    return split if named else None, parts[chosen[0]]


def _part(path: str) -> str:
    """A file's split: clean/test-00000-of-00002.parquet and clean/test/0.parquet are clean/test."""
    *folders, name = path.split(os.sep)
    # Spark names a folder for each value of a column, as in lang=en.
    names = [each for each in folders if "=" not in each]
    numbered = _NUMBERED.match(name)
    return "/".join([*names, numbered[1]] if numbered else names) or "."


def _require_whole(folder: str, paths: list[str]) -> None:
    numbered = _NUMBERED.match(os.path.basename(paths[0]))
    if numbered and len(paths) < int(numbered[2]):
        raise InputError(
            f"{folder} has {len(paths)} of the {int(numbered[2])} files of {quote(numbered[1])}; "
            "fetch the rest, or give one file"
        )
