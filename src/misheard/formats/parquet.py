"""Parquet. Embedded audio is never read, only its path."""

from __future__ import annotations

from io import BytesIO
from typing import Any

from misheard.errors import InputError
from misheard.extras import import_extra
from misheard.formats.columns import Request
from misheard.formats.records import Records
from misheard.formats.source import Source
from misheard.formats.transcripts import Transcripts


def parse(source: Source, request: Request) -> list[Transcripts]:
    arrow = import_extra("pyarrow", "parquet", "reading Parquet")
    parquet = import_extra("pyarrow.parquet", "parquet", "reading Parquet")
    try:
        # Given a name, pyarrow would also open addresses.
        with open(source.name, "rb") if source.is_plain_file else BytesIO(source.data()) as stream:
            file = parquet.ParquetFile(stream)
            table = file.read(columns=_light_columns(arrow, file.schema_arrow)).flatten()
    except (arrow.ArrowException, OSError) as error:
        raise InputError(
            f"{source.name} is not a readable Parquet file ({error}); write it again"
        ) from None
    records = Records(source, "parquet", "row")
    rows = zip(*(column.to_pylist() for column in table.columns), strict=True)
    records.add_table(table.column_names, enumerate(rows, 1))
    return records.transcripts(request)


def _light_columns(arrow: Any, schema: Any) -> list[str]:
    names = []
    for field in schema:
        if arrow.types.is_struct(field.type):
            names += [f"{field.name}.path"] * (field.type.get_field_index("path") >= 0)
        elif not (arrow.types.is_nested(field.type) or "binary" in str(field.type)):
            names.append(field.name)
    return names
