"""Read one file, or a reference and a hypothesis together."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from misheard.data.transcripts import Transcripts
from misheard.errors import InputError, examples, quote, require_choice
from misheard.formats.detect import structured_format
from misheard.formats.format_table import BY_EXTENSION, FORMATS, Request
from misheard.formats.marks import without_marks
from misheard.formats.plain import id_detection, kaldi
from misheard.formats.source import STDIN, Path, Source


def read(
    path: Path,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    column: str | None = None,
    id_column: str | None = None,
    split: str | None = None,
    sheet: str | None = None,
    tiers: str | Sequence[str] | None = None,
) -> Transcripts:
    """Read a file of transcripts, a folder or a corpus; or standard input, if `path` is "-".

    Args:
        format: Such as "kaldi", "lines", "csv" or "srt". By default it is worked out.
        encoding: Any that Python knows. A byte-order mark is skipped.
        column: The column or JSON key with the texts. By default it is the references', or
            the hypotheses' if the file has only those.
        id_column: The column or JSON key with the ids.
        split: The one part of a corpus to read, such as "test-clean".
        sheet: The sheet of a spreadsheet to read, if several have transcripts.
        tiers: The tiers of a TextGrid or ELAN file to read, as a list or separated by commas.

    Raises:
        InputError: The file is unreadable or malformed, or its lines may or may not start with
            ids. `read_pair` has two files to tell that from.
    """
    request = Request({"ref": column}, id_column, alone=True, split=split, sheet=sheet, tiers=tiers)
    return read_source(Source(path, encoding), format, request)


def read_hypotheses(path: Path, refs: Transcripts | None, **options: Any) -> Transcripts:
    """Read hypotheses for references that have no file. The keywords are those of `read_sides`."""

    def own(name: str) -> Any:
        return options.get(f"hyp_{name}") or options.get(name)

    format = own("format")
    format = None if format in FORMATS and FORMATS[format].is_corpus else format
    request = Request(
        {"hyp": own("column")}, own("id_column"), sheet=own("sheet"), tiers=own("tiers")
    )
    return read_source(Source(path, own("encoding") or "utf-8"), format, request, other=refs)


def read_source(
    source: Source,
    format: str | None,
    request: Request,
    if_undecided: str | None = None,
    other: Transcripts | None = None,
) -> Transcripts:
    """Read one side. `other` is the side that it will meet, whose ids help to recognise its own."""
    file = _File(source, format, request)
    texts = file.read(other, if_undecided)[0]
    file.check(texts, other)
    texts = file.with_spoken_labels(texts, [] if other is None else [other])
    return _in_split(texts if other is None else _named_as(other, texts), request.split)


def read_sides(
    ref: Path,
    hyps: Sequence[Path],
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    hyp_format: str | None = None,
    hyp_encoding: str | None = None,
    ref_column: str | None = None,
    hyp_column: str | None = None,
    id_column: str | None = None,
    split: str | None = None,
    sheet: str | None = None,
    hyp_sheet: str | None = None,
    tiers: str | Sequence[str] | None = None,
    hyp_tiers: str | Sequence[str] | None = None,
) -> tuple[Transcripts, list[Transcripts]]:
    """Read the references, once, and each file of hypotheses. With none, `ref` holds both sides.

    Each file helps to tell whether the other's lines start with ids.
    """
    if [ref, *hyps].count(STDIN) > 1:
        raise InputError("only one of the files can be standard input")
    request = Request(
        {"ref": ref_column, "hyp": hyp_column}, id_column, split=split, sheet=sheet, tiers=tiers
    )
    if not hyps and hyp_sheet is None and hyp_tiers is None:
        refs, own = _both_sides(_File(Source(ref, encoding), format, request))
        return refs, [own]
    ref_source = Source(ref, encoding)
    sources = [Source(path, hyp_encoding or encoding) for path in hyps or [ref]]
    ref_format = format if hyp_format else _format_meant(format, ref_source, sources[0])
    ref_file = _File(ref_source, ref_format, request._replace(sides={"ref": ref_column}))
    hyp_request = request._replace(
        sides={"hyp": hyp_column}, split=None, sheet=hyp_sheet or sheet, tiers=hyp_tiers or tiers
    )
    shared = None if format and FORMATS[format].is_corpus else format
    files = [
        _File(source, hyp_format or _format_meant(shared, source, ref_source), hyp_request)
        for source in sources
    ]
    # The id column need only be on one side.
    if any(file.has_columns() for file in (ref_file, *files)):
        for file in (ref_file, *files):
            if not file.has_columns():
                file.request = file.request._replace(id_column=None)
    if ref_file.format is None:
        for file in [file for file in files if file.format is None]:
            ref_guess, file.format = id_detection.text_formats(ref_source, file.source)
            ref_file.format = ref_file.format or ref_guess
            if ref_guess != file.format:
                bare = file if ref_guess == "kaldi" else ref_file
                bare.lacks_ids = True
    if ref_file.format is None:
        found = [file.read()[0] for file in files]
        refs = ref_file.read(found[0])[0]
    elif FORMATS[ref_file.format].is_corpus and split is None and not ref_source.is_pipe:
        refs, found = _sparing_training(ref_file, files)
    else:
        refs = ref_file.read()[0]
        found = [file.read(refs)[0] for file in files]
    ref_file.check(refs, found[0])
    for file, texts in zip(files, found, strict=True):
        file.check(texts, refs)
    hyp_sides = [x.with_spoken_labels(y, [refs]) for x, y in zip(files, found, strict=True)]
    refs = ref_file.with_spoken_labels(refs, found)
    return _in_split(refs, split), [_named_as(refs, each) for each in hyp_sides]


def _named_as(refs: Transcripts, hyps: Transcripts) -> Transcripts:
    if hyps.format != "folder":
        return hyps
    from misheard.formats.folder import named_as

    return named_as(refs, hyps)


def _sparing_training(ref: _File, files: list[_File]) -> tuple[Transcripts, list[Transcripts]]:
    """Read a corpus without its millions of training segments, unless a hypothesis is of one."""
    again = Source(ref.source.name, ref.source.encoding)
    refs = _File(again, ref.format, ref.request._replace(without_training=True)).read()[0]
    hyps = [file.read(refs)[0] for file in files]
    if all(each.keyed and all(key in refs for key in each) for each in hyps):
        return refs, hyps
    return ref.read()[0], hyps


def _format_meant(format: str | None, source: Source, other: Source) -> str | None:
    """The format named for this file. Beside a text file, "kaldi" or "lines" is for that one."""
    if format is not None:
        require_choice("format", format, FORMATS)
    for_other = source.extension in BY_EXTENSION and other.extension not in BY_EXTENSION
    return None if format in ("kaldi", "lines", "prefixed") and for_other else format


class _File:
    """A source and what is wanted of it. `format` is None while it is text with or without ids."""

    def __init__(self, source: Source, format: str | None, request: Request) -> None:
        if format is not None:
            require_choice("format", format, FORMATS)
        self._named_format = format
        # Kaldi keeps the transcripts of a data folder in the file "text".
        text = os.path.join(source.name, "text")
        self.data_folder = None
        if source.is_folder and format in (None, "kaldi") and os.path.isfile(text):
            self.data_folder, source, format = source, Source(text, source.encoding), "kaldi"
        if source.is_folder and format is not None and not FORMATS[format].reads_folders:
            format, request = "folder", request._replace(preferred_format=format)
        if not isinstance(request.split, str | None):
            raise InputError(f"split takes one name, not {quote(request.split)}")
        self.source = source
        self.format = format or structured_format(source, request)
        self.request = request
        self.lacks_ids = False
        self._is_guessed = self.format is None
        self._strays: dict[str, int] = {}

    def has_columns(self) -> bool:
        return self.format is not None and FORMATS[self.format].has_columns

    def read(
        self, other: Transcripts | None = None, if_undecided: str | None = None
    ) -> list[Transcripts]:
        sides = self._read_as_written(other, if_undecided)
        return sides if self._named_format == "lines" else [*map(without_marks, sides)]

    def with_spoken_labels(self, texts: Transcripts, others: list[Transcripts]) -> Transcripts:
        """The texts; or the file read again, if some of its labels turn out to be speech."""
        if not texts.origin.labels:
            return texts
        from misheard.formats.labels import said_after_all

        if not (said := said_after_all(texts, others)):
            return texts
        source = self.source
        again = source if source.is_pipe else Source(source.name, source.encoding)
        file = _File(again, self._named_format, self.request._replace(spoken=said))
        # Lines that open with such words have no ids.
        file.format = file.format or "lines"
        return file.read()[0]

    def _read_as_written(
        self, other: Transcripts | None, if_undecided: str | None
    ) -> list[Transcripts]:
        if self.request.named() and not self.has_columns():
            raise InputError(
                f"{self.source.name} has no header with a column {self.request.named()[0]!r}; "
                "leave that option out, or name the file's format with --format"
            )
        format = self.format or id_detection.text_format(self.source, other, if_undecided)
        if format == "kaldi" and self._is_guessed:
            return [self._read_guessed_ids()]
        sides = FORMATS[format].read_sides(self.source, self.request)
        if self.data_folder is None:
            return [sides[0].replace(lacks_ids=True)] if self.lacks_ids else sides
        from misheard.formats.plain.kaldi_folder import with_details

        return [with_details(sides[0], self.data_folder)]

    def _read_guessed_ids(self) -> Transcripts:
        # A tab sets off an id whatever it looks like.
        starts = id_detection.Starts(self.source) if "\t" in "".join(self.source.opening) else None
        has_named_ids = starts and starts.tabbed and starts.odd
        numbers, keys, texts = kaldi.columns(self.source)
        self._strays = {} if has_named_ids else id_detection.stray_lines(keys, numbers)
        a_stray_repeats = self._strays and sum(x in self._strays for x in keys) > len(self._strays)
        if a_stray_repeats:
            id_detection.refuse_strays(self.source, keys, self._strays, ())
        return kaldi.from_columns(self.source, "kaldi", numbers, keys, texts)

    def check(self, texts: Transcripts, other: Transcripts | None) -> None:
        """Refuse a guess about this file's texts that the other side puts in doubt."""
        # The names of files are ids whatever they look like.
        file_names = other if other is not None and other.lists_recordings else ()
        if not all(key in file_names for key in self._strays):
            id_detection.refuse_strays(self.source, texts.ids, self._strays, other or ())
        is_column_guessed = "hyp" in self.request.sides and self.request.sides["hyp"] is None
        if other is not None and is_column_guessed and texts.column and texts.fields:
            from misheard.formats.tables.rivals import refuse_copied_references

            refuse_copied_references(texts, other)


def _both_sides(file: _File) -> tuple[Transcripts, Transcripts]:
    is_listing = file.source.is_folder and file.format != "parquet"
    sides = file.read() if file.has_columns() and not is_listing else []
    if len(sides) < 2:
        raise InputError(
            f"{file.source.name} has no columns for references and hypotheses; give the "
            "hypotheses as a second file, or use a table with a header such as id,ref,hyp"
        )
    file.check(sides[1], sides[0])
    return _in_split(sides[0], file.request.split), _in_split(sides[1], file.request.split)


def _in_split(texts: Transcripts, split: str | None) -> Transcripts:
    if split is None:
        return texts
    rows = [
        row for row, key in enumerate(texts) if texts.splits.get(key, "").lower() == split.lower()
    ]
    if not rows:
        known = examples(dict.fromkeys(texts.splits.values()), 10) or "none"
        raise InputError(f"{texts.source} has no split {quote(split)}; it has {known}")
    return texts.select(rows)
