"""Read one file, or a reference and a hypothesis together."""

from __future__ import annotations

import os

from misheard.errors import InputError, examples, quote, require_choice
from misheard.formats import ids, recordings, registry
from misheard.formats.columns import Request
from misheard.formats.detect import structured_format
from misheard.formats.joining import join
from misheard.formats.registry import BY_EXTENSION, FORMATS
from misheard.formats.source import STDIN, Path, Source
from misheard.formats.transcripts import Transcripts


def read(
    path: Path,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    column: str | None = None,
    id_column: str | None = None,
    split: str | None = None,
    sheet: str | None = None,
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

    Raises:
        InputError: The file is unreadable or malformed, or its lines may or may not start with
            ids. `read_pair` has two files to tell that from.
    """
    request = Request({"ref": column}, id_column, alone=True, split=split, sheet=sheet)
    return read_source(Source(path, encoding), format, request)


def read_source(
    source: Source,
    format: str | None,
    request: Request,
    if_undecided: str | None = None,
    other: Transcripts | None = None,
) -> Transcripts:
    """`other` is the side that it will be paired with, whose ids help to recognise its own."""
    file = _File(source, format, request)
    return _in_split(file.parse(other, if_undecided)[0], request.split)


def read_pair(
    ref: Path,
    hyp: Path | None = None,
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
    resegment: bool = False,
    turns: bool = False,
) -> tuple[Transcripts, Transcripts]:
    """Read references and hypotheses, from two files or from one that holds both.

    This is how the commands read. The keywords are as in `read`; `format`, `encoding` and `sheet`
    apply to both files unless `hyp_format`, `hyp_encoding` or `hyp_sheet` is given. If only one
    file has ids, the two are paired by position, and neither result is `keyed`. With `resegment`,
    the hypotheses are whole recordings, and are left for `score` to pair. With `turns`, an
    nlp file is cut into its speakers' turns; add `resegment` for a speaker metric.
    """
    if ref == hyp == STDIN:
        raise InputError("only one of the two files can be standard input")
    request = Request({"ref": ref_column, "hyp": hyp_column}, id_column, split=split, sheet=sheet)
    if hyp is None and hyp_sheet is not None:
        hyp = ref
    if hyp is None:
        return _both_sides(_File(Source(ref, encoding), format, request))
    ref_source, hyp_source = Source(ref, encoding), Source(hyp, hyp_encoding or encoding)
    ref_format = format if hyp_format else _format_meant(format, ref_source, hyp_source)
    ref_file = _File(ref_source, ref_format, request._replace(sides={"ref": ref_column}))
    if hyp_format is None and not (format and FORMATS[format].is_corpus):
        hyp_format = _format_meant(format, hyp_source, ref_source)
    hyp_request = request._replace(sides={"hyp": hyp_column}, split=None, sheet=hyp_sheet or sheet)
    hyp_file = _File(hyp_source, hyp_format, hyp_request)
    if resegment:
        refs = ref_file.parse()[0]
        refs, hyps = _in_split(refs, split), hyp_file.parse(refs, whole=True)[0]
        return _by_turns(refs, hyps, both=True) if turns else (refs, hyps)
    if ref_file.format is None and hyp_file.format is None:
        keyed = ids.both_have_ids(ref_file.source, hyp_file.source)
        ref_file.format = hyp_file.format = "kaldi" if keyed else "lines"
    # The id column need only be in one of the two.
    for file, other in ((ref_file, hyp_file), (hyp_file, ref_file)):
        if other.has_columns() and not file.has_columns():
            file.request = file.request._replace(id_column=None)
    if ref_file.format is None:
        hyps = hyp_file.parse()[0]
        refs = ref_file.parse(hyps)[0]
    elif ref_file.format == "wenetspeech" and split is None and not ref_source.is_pipe:
        refs, hyps = _sparing_training(ref_file, hyp_file)
    else:
        refs = ref_file.parse()[0]
        hyps = hyp_file.parse(refs)[0]
    refs, hyps = join(_in_split(refs, split), hyps)
    return _by_turns(refs, hyps, both=False) if turns else (refs, hyps)


def _sparing_training(ref: _File, hyp: _File) -> tuple[Transcripts, Transcripts]:
    """Millions of training segments are held in memory only if a hypothesis may be of one."""
    again = Source(ref.source.name, ref.source.encoding)
    refs = _File(again, ref.format, ref.request._replace(without_training=True)).parse()[0]
    hyps = hyp.parse(refs)[0]
    if hyps.keyed and all(key in refs for key in hyps):
        return refs, hyps
    return ref.parse()[0], hyps


def _by_turns(refs: Transcripts, hyps: Transcripts, both: bool) -> tuple[Transcripts, Transcripts]:
    from misheard.formats.timed.turns import by_turns

    # Given times, a ctm's words would be shared out by them, and the score would change.
    refs = by_turns(refs, hyps, timed=both)
    return refs, by_turns(hyps, refs) if both else hyps


def _format_meant(format: str | None, source: Source, other: Source) -> str | None:
    """Beside a text file, "kaldi" or "lines" is not for one whose extension says otherwise."""
    if format is not None:
        require_choice("format", format, FORMATS)
    for_other = source.extension in BY_EXTENSION and other.extension not in BY_EXTENSION
    return None if format in ("kaldi", "lines") and for_other else format


class _File:
    """A source and what is wanted of it. `format` is None while it is text with or without ids."""

    def __init__(self, source: Source, format: str | None, request: Request) -> None:
        if format is not None:
            require_choice("format", format, FORMATS)
        # Kaldi keeps the transcripts of a data folder in the file "text".
        text = os.path.join(source.name, "text")
        self.data_folder = None
        if source.is_folder and format in (None, "kaldi") and os.path.isfile(text):
            self.data_folder, source, format = source, Source(text, source.encoding), "kaldi"
        if (
            source.is_folder
            and format not in (None, "folder", "parquet")
            and not FORMATS[format or ""].is_corpus
        ):
            format, request = "folder", request._replace(preferred_format=format)
        if not isinstance(request.split, str | None):
            raise InputError(f"split takes one name, not {quote(request.split)}")
        self.source = source
        self.format = format or structured_format(source, request)
        self.request = request

    def has_columns(self) -> bool:
        return self.format is not None and FORMATS[self.format].has_columns

    def parse(
        self, other: Transcripts | None = None, if_undecided: str | None = None, whole: bool = False
    ) -> list[Transcripts]:
        """`whole` says that its texts are recordings, of which `other` has the segments."""
        if self.request.named() and not self.has_columns():
            raise InputError(
                f"{self.source.name} has no header with a column {self.request.named()[0]!r}; "
                "leave that option out, or name the file's format with --format"
            )
        if self.format is None and other is not None and (whole or other.segments):
            names = recordings.names_in(other) if other.keyed else ()
            if ids.Starts(self.source).are_among(names):
                self.format = "kaldi"
            elif whole and not (len(self.source.head(2)) > 1 and ids.clearly_has_ids(self.source)):
                self.format = "lines"
        format = self.format or self._text_format(other, if_undecided)
        sides = registry.parse(self.source, format, self.request)
        if self.data_folder is None:
            return sides
        from misheard.formats.kaldi_folder import with_details

        return [with_details(sides[0], self.data_folder)]

    def _text_format(self, other: Transcripts | None, if_undecided: str | None) -> str:
        if other is not None and other.is_recording:
            has_ids = ids.lists_recordings(self.source, recordings.possible_ids(other))
        else:
            has_ids = ids.one_has_ids(self.source, other.ids if other and other.keyed else ())
        if has_ids is not None:
            return "kaldi" if has_ids else "lines"
        if if_undecided is None:
            raise ids.undecided(ids.Starts(self.source))
        return if_undecided


def _both_sides(file: _File) -> tuple[Transcripts, Transcripts]:
    is_listing = file.source.is_folder and file.format != "parquet"
    sides = file.parse() if file.has_columns() and not is_listing else []
    if len(sides) < 2:
        raise InputError(
            f"{file.source.name} has no columns for references and hypotheses; give the "
            "hypotheses as a second file, or use a table with a header such as id,ref,hyp"
        )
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
