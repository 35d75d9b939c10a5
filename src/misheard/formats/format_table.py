"""The table of formats. A reader is imported only when a file may need it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

from misheard.data.transcripts import Transcripts
from misheard.formats.source import Source, extension_of
from misheard.registry import Registry, load

Role: TypeAlias = Literal["ref", "hyp"]


class Request(NamedTuple):
    """What is wanted from a file: the sides, each with the column that the user named, if any."""

    sides: dict[Role, str | None]
    id_column: str | None = None
    # With no other file in play, hypotheses will do where there are no references.
    alone: bool = False
    split: str | None = None
    sheet: str | None = None
    tiers: str | Sequence[str] | None = None
    # For a folder of files, the format to take if it has several.
    preferred_format: str | None = None
    # Whether a corpus too large to hold may leave out its training splits.
    without_training: bool = False
    # Phrases that look like speakers' labels, but are known to have been said.
    spoken: frozenset[str] = frozenset()
    # Whether a table's rows are wanted as they are: every column a field, and each place an id.
    as_rows: bool = False

    def named(self) -> list[str]:
        return [name for name in (*self.sides.values(), self.id_column) if name is not None]


Reader: TypeAlias = Callable[[Source, Request], Mapping[str, str] | list[Transcripts]]
Sniffer: TypeAlias = Callable[[Source, Request], bool]


class Format(NamedTuple):
    """A kind of file, and how to recognise and read it.

    Attributes:
        name: What `--format` calls it.
        extensions: In lower case, with the dot.
        read: Returns the texts by id, or `Transcripts`; or, if a file can hold both sides, a list
            with one for each side of the request. It may be given as "module:function".
        sniff: Whether a file or folder is in this format, whatever its extension.
        title: What notes call it, if not its name. The catalogue has those of our own formats.
        is_vague: Whether `sniff` gives way to another format's extension.
        is_binary: Whether it is not text.
        in_folders: Whether a folder of recordings may hold such files.
        reads_folders: Whether `read` and `sniff` take a folder too.
        has_columns: Whether the options that name columns apply to it.
        is_corpus: Whether it is a whole corpus, with splits.
    """

    name: str
    extensions: tuple[str, ...]
    read: Reader | str
    sniff: Sniffer | str | None = None
    title: str = ""
    is_vague: bool = False
    is_binary: bool = False
    in_folders: bool = True
    reads_folders: bool = False
    has_columns: bool = False
    is_corpus: bool = False

    def recognises(self, source: Source, request: Request) -> bool:
        sniff = load(self.sniff) if isinstance(self.sniff, str) else self.sniff
        return sniff is not None and sniff(source, request)

    def read_sides(self, source: Source, request: Request) -> list[Transcripts]:
        """One `Transcripts` for each side of the request, or just one if the file has only one."""
        found = (load(self.read) if isinstance(self.read, str) else self.read)(source, request)
        if not isinstance(found, Transcripts | list):
            found = Transcripts([*found], [*found.values()], source=source.name, format=self.name)
        sides = [
            side if side.format else side.replace(source=source.name, format=self.name)
            for side in (found if isinstance(found, list) else [found])
        ]
        return [side.replace(is_corpus=True) for side in sides] if self.is_corpus else sides


def _own(name: str, module: str, extensions: str = "", sniff: str = "", **traits: Any) -> Format:
    """A format whose module has the function `read`. `sniff` names a function of sniffing.py."""
    traits.setdefault("in_folders", False)
    if sniff:
        traits["sniff"] = f"misheard.formats.sniffing:{sniff}"
    read = f"misheard.formats.{module}:read"
    return Format(name, (*extensions.split(),), read, **traits)


_corpus = partial(_own, is_corpus=True, reads_folders=True)
_table = partial(_own, has_columns=True)
_recording = partial(_own, in_folders=True)

# Of two formats that recognise a file, the first wins.
_BUILT_IN = (
    _own("kaldi", "plain.kaldi"),
    _own("lines", "plain.lines"),
    _corpus("librispeech", "corpora.librispeech", "", "is_librispeech"),
    _corpus("aishell", "corpora.aishell", "", "is_aishell"),
    _corpus("wenetspeech", "corpora.wenetspeech", "", "is_wenetspeech"),
    _corpus("commonvoice", "corpora.commonvoice", "", "is_common_voice", has_columns=True),
    _table(
        "parquet", "tables.parquet", ".parquet", "is_parquet", is_binary=True, reads_folders=True
    ),
    _own("rttm", "timed.rttm", ".rttm", "is_rttm", reads_folders=True),
    _table("folder", "folder", "", "is_folder", reads_folders=True),
    _table("xlsx", "tables.xlsx", ".xlsx .xlsm .xls .ods", is_binary=True),
    _recording("textgrid", "timed.textgrid", ".textgrid", "is_textgrid", is_binary=True),
    _recording("eaf", "timed.elan", ".eaf", "is_eaf", is_binary=True),
    _table("lhotse", "tables.lhotse", "", "is_lhotse"),
    _own("partials", "timed.partials", "", "is_partials"),
    _table("jsonl", "tables.jsonl", ".jsonl .ndjson", "is_jsonl"),
    _table("json", "tables.json_document", ".json", "is_json", in_folders=True),
    _own("seglst", "timed.seglst", ".seglst"),
    _recording("vtt", "timed.subtitles", ".vtt", "is_vtt"),
    _recording("srt", "timed.subtitles", ".srt", "is_srt"),
    _recording("nlp", "timed.nlp", ".nlp", "is_nlp"),
    _table("recogs", "tables.recogs", "", "is_recogs"),
    _own("switchboard", "corpora.switchboard", "", "is_switchboard"),
    _own("ksponspeech", "corpora.ksponspeech", "", "is_ksponspeech"),
    _own("ctm", "timed.ctm", ".ctm", "is_ctm", is_vague=True),
    _own("stm", "timed.stm", ".stm", "is_stm", is_vague=True),
    _own("prefixed", "plain.prefixed", "", "is_prefixed", is_vague=True),
    _own("trn", "plain.trn", ".trn", "is_trn", is_vague=True),
    _table("csv", "tables.delimited", ".csv", "is_delimited", is_vague=True),
    _table("tsv", "tables.delimited", ".tsv", in_folders=True),
    _recording("docx", "plain.word", ".docx", is_binary=True),
    _recording("typed", "plain.typed", "", "is_typed", is_vague=True),
)
FORMATS: Registry[Format] = Registry(
    "format", "misheard.formats", {format.name: format for format in _BUILT_IN}
)
BY_EXTENSION = {ending: format.name for format in _BUILT_IN for ending in format.extensions}
# Text files are often named so. Any other ending may belong to another package's format.
TEXT_EXTENSIONS = ("", *".txt .text .lab .ref .hyp .out .log .tra .trans .scp .result".split())


def formats_for(extension: str) -> list[Format]:
    """The formats that a file with this extension could be in, other packages' first."""
    is_usual = extension in BY_EXTENSION or extension in TEXT_EXTENSIONS
    return [*(FORMATS[name] for name in (() if is_usual else FORMATS.plugins)), *_BUILT_IN]


def is_table(path: str) -> bool:
    """Whether a file's name is that of a format with columns."""
    format = BY_EXTENSION.get(extension_of(path))
    return format is not None and FORMATS[format].has_columns
