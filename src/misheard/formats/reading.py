"""Read one file, or a reference and a hypothesis together."""

from __future__ import annotations

from importlib import import_module

from misheard.errors import InputError, plural, require_choice
from misheard.formats import keys
from misheard.formats.columns import Request
from misheard.formats.detect import structured_format
from misheard.formats.source import STDIN, Path, Source
from misheard.formats.transcripts import Transcripts

# Each format's module, imported only when a file needs it.
FORMATS = {
    "kaldi": "kaldi",
    "lines": "lines",
    "trn": "trn",
    "csv": "table",
    "tsv": "table",
    "jsonl": "jsonl",
}
_WITH_COLUMNS = ("csv", "tsv", "jsonl")


def read(
    path: Path,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    column: str | None = None,
    id_column: str | None = None,
) -> Transcripts:
    """Read a file of transcripts, gzipped or not, or standard input if `path` is "-".

    Args:
        format: "kaldi", "lines", "trn", "csv", "tsv" or "jsonl". By default it is worked out.
        encoding: Any that Python knows. A byte-order mark is skipped.
        column: The column or JSON key with the texts. By default it is the references', or
            the hypotheses' if the file has only those.
        id_column: The column or JSON key with the ids.

    Raises:
        InputError: The file is unreadable or malformed, or its lines may or may not start with
            ids. `read_pair` has two files to tell that from.
    """
    source = Source(path, encoding)
    return read_source(source, format, Request({"ref": column}, id_column, alone=True))


def read_source(
    source: Source, format: str | None, request: Request, if_undecided: str | None = None
) -> Transcripts:
    format = _known_format(source, format, request) or _text_format(source, None, if_undecided)
    _require_columns(source, format, request)
    return _parse(source, format, request)[0]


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
) -> tuple[Transcripts, Transcripts]:
    """Read references and hypotheses, from two files or from one that holds both.

    This is how the commands read. `format` and `encoding` are as in `read`, and apply to both
    files unless `hyp_format` or `hyp_encoding` is given. If only one file has ids, the two are
    paired by position, and neither result is `keyed`.
    """
    if ref == hyp == STDIN:
        raise InputError("only one of the two files can be standard input")
    ref_source = Source(ref, encoding)
    if hyp is None:
        request = Request({"ref": ref_column, "hyp": hyp_column}, id_column)
        return _read_both_sides(ref_source, format, request)
    hyp_source = Source(hyp, hyp_encoding or encoding)
    ref_request = Request({"ref": ref_column}, id_column)
    hyp_request = Request({"hyp": hyp_column}, id_column)
    ref_format = _known_format(ref_source, format, ref_request)
    hyp_format = _known_format(hyp_source, hyp_format or format, hyp_request)
    if ref_format is None and hyp_format is None:
        ref_format = hyp_format = "kaldi" if keys.both_have_ids(ref_source, hyp_source) else "lines"
    # The id column need only be in one of the two.
    shared_id = id_column if not {ref_format, hyp_format} & {*_WITH_COLUMNS} else None
    _require_columns(ref_source, ref_format, ref_request._replace(id_column=shared_id))
    _require_columns(hyp_source, hyp_format, hyp_request._replace(id_column=shared_id))
    if ref_format is None:
        assert hyp_format is not None
        [hyps] = _parse(hyp_source, hyp_format, hyp_request)
        [refs] = _parse(ref_source, _text_format(ref_source, hyps), ref_request)
    else:
        [refs] = _parse(ref_source, ref_format, ref_request)
        [hyps] = _parse(hyp_source, hyp_format or _text_format(hyp_source, refs), hyp_request)
    if not (refs.keyed and hyps.keyed):
        _require_equal_lengths(refs, hyps)
        refs.keyed = hyps.keyed = False
    return refs, hyps


def _read_both_sides(
    source: Source, format: str | None, request: Request
) -> tuple[Transcripts, Transcripts]:
    format = _known_format(source, format, request)
    if format is None or format not in _WITH_COLUMNS:
        raise InputError(
            f"{source.name} has no columns for references and hypotheses; give the hypotheses as "
            "a second file, or use a table with a header such as id,ref,hyp"
        )
    refs, hyps = _parse(source, format, request)
    return refs, hyps


def _known_format(source: Source, format: str | None, request: Request) -> str | None:
    if format is None:
        return structured_format(source, request)
    require_choice("format", format, FORMATS)
    return format


def _text_format(source: Source, other: Transcripts | None, if_undecided: str | None = None) -> str:
    has_ids = keys.one_has_ids(source, other.ids if other is not None and other.keyed else ())
    if has_ids is not None:
        return "kaldi" if has_ids else "lines"
    if if_undecided is None:
        raise keys.undecided(keys.Starts(source))
    return if_undecided


def _require_columns(source: Source, format: str | None, request: Request) -> None:
    if request.named() and format not in _WITH_COLUMNS:
        raise InputError(
            f"{source.name} has no header with a column {request.named()[0]!r}; "
            "leave that option out, or name the file's format with --format"
        )


def _parse(source: Source, format: str, request: Request) -> list[Transcripts]:
    sides: list[Transcripts] = import_module(f"misheard.formats.{FORMATS[format]}").parse(
        source, request
    )
    return sides


def _require_equal_lengths(refs: Transcripts, hyps: Transcripts) -> None:
    if len(refs) == len(hyps):
        return
    shorter, longer = sorted((refs, hyps), key=len)
    if longer.format == "lines" and not "".join(longer.texts[len(shorter) :]).strip():
        remedy = f"remove the blank lines that end {longer.source}, or add the absent ones"
    else:
        remedy = "give each utterance one line in both, blank if nothing was said, or give ids"
    raise InputError(
        f"unequal lengths: {refs.source} has {plural(len(refs), 'utterance')} but {hyps.source} "
        f"has {len(hyps)}, and without ids in both they pair by position; {remedy}"
    )
