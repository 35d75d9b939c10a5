"""The table of options. It gives the Python keywords, their help, the flags and the TOML keys.

An option's flag is its name with dashes. Each class lists what one kind of function takes.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeAlias, TypedDict, TypeVar

from misheard.formats.source import Path
from misheard.kernels.rule import RULES
from misheard.pairing.batches import MISSING_POLICIES, Missing
from misheard.pairing.inputs import Texts
from misheard.pairing.matching import SPEAKER_METRICS, SpeakerMetric
from misheard.text.normalization import Normalizer
from misheard.text.rules import Rules
from misheard.text.scanning import UNITS, Unit
from misheard.text.tokenizer import SEGMENTERS, Segmenter

if TYPE_CHECKING:
    from misheard.formats.configuration import Kind
    from misheard.text.choices.glm_rules import Glm
else:
    Glm = object

Function = TypeVar("Function", bound=Callable[..., Any])
KeywordLists: TypeAlias = Iterable[str] | Mapping[Any, Iterable[str] | str]


class Option(NamedTuple):
    """An option of ours, or of a `Metric`. Give its fields by keyword.

    Attributes:
        group: For ours, its heading in a command's help; without one, it is for Python alone.
        takes: What its value is called, such as "N" or "FILE". A switch takes nothing.
        repeated: If it takes a list, the flag that is repeated to build that.
        parse: Turns a value's text into a number or a text, or raises ValueError, as `int` does.
    """

    group: str = ""
    takes: str = ""
    help: str = ""
    default: object = None
    choices: Collection[Any] | None = None
    repeated: str = ""
    parse: Callable[[str], Any] = str


def _switch(group: str, help: str) -> Option:
    return Option(group, "", help, False)


class ProfileOptions(TypedDict, total=False):
    """What changes a profile."""

    keep_hesitations: Annotated[bool, _switch("normalising", "score um, 呃 and the like")]
    ignore_disfluencies: Annotated[
        bool, _switch("normalising", "drop repeats, cut-off words and fillers such as `you know`")
    ]
    remove_erhua: Annotated[bool, _switch("normalising", "with zh, drop the suffix 儿")]
    by_reading: Annotated[
        bool, _switch("normalising", "with ja, zh or yue, let what is read alike match")
    ]
    ignore_tones: Annotated[bool, _switch("normalising", "by reading, let tones differ too")]
    ignore_spacing: Annotated[
        bool | None,
        Option(
            "normalising",
            "",
            "let words be written together or apart; by default, languages other than en do",
        ),
    ]
    rules: Annotated[
        Rules | Path | None,
        Option(
            "normalising", "FILE", "your own equivalents, such as `okay = ok`, and words to ignore"
        ),
    ]


class TextOptions(ProfileOptions, total=False):
    """What turns one text into tokens."""

    normalize: Annotated[
        Normalizer,
        Option(
            "normalising",
            "PROFILE",
            "basic forgives case, width, punctuation and tags; a language's code, such as en or "
            "de, also forgives how numbers and the like are written; auto is the references' "
            "language; or none, or whisper",
            "basic",
        ),
    ]
    unit: Annotated[
        Unit,
        Option(
            "scoring",
            "UNIT",
            "mixed takes each Chinese, Japanese or Thai character and each other word as a token; "
            "or word, or char",
            "mixed",
            UNITS,
        ),
    ]
    segmenter: Annotated[
        Segmenter,
        Option(
            "words without spaces",
            "NAME",
            "with the unit word: reference lets the reference set the words; space trusts spaces; "
            "jieba and the others cut each side alone",
            "reference",
            SEGMENTERS,
        ),
    ]
    dictionary: Annotated[
        Iterable[str] | Path | None,
        Option("words without spaces", "FILE", "words that a segmenter must keep whole"),
    ]


class PairOptions(TextOptions, total=False):
    """What scores two plain texts."""

    count_spaces: Annotated[
        bool, _switch("scoring", "with the unit char, count spaces, as jiwer does")
    ]
    aligner: Annotated[
        str,
        Option(
            "scoring",
            "NAME",
            "default finds the fewest errors, then the most matches; kaldi, funasr, wenet, jiwer "
            "and sclite copy that tool",
            "default",
            RULES,
        ),
    ]


class AlignOptions(PairOptions, total=False):
    """What scores one pair, which may have choices or times."""

    alternatives: Annotated[
        bool | None,
        Option(
            "alternatives",
            "",
            "read { a / b / @ } as a choice in any text, or in none; by default only trn, stm and "
            "ctm have choices",
        ),
    ]
    optional_words: Annotated[bool, _switch("alternatives", "a word such as (uh) may be left out")]
    fragments: Annotated[bool, _switch("alternatives", "th- matches any word that begins so")]
    glm: Annotated[
        Glm | Path | None, Option("alternatives", "FILE", "rewrite both sides by NIST's GLM rules")
    ]
    uem: Annotated[
        Path | None, Option("recordings", "FILE", "the parts of each recording to score")
    ]
    resegment: Annotated[
        bool,
        _switch(
            "recordings", "a hypothesis is a whole recording, and the references are its pieces"
        ),
    ]
    collar: Annotated[
        float | None,
        Option(
            "recordings",
            "SECONDS",
            "for tcp, how far out of place a word may be, 5 by default; else, how much DER leaves "
            "out on each side of a reference turn's start and end, 0 by default",
            parse=float,
        ),
    ]
    skip_overlap: Annotated[
        bool,
        _switch("recordings", "DER leaves out the time in which the reference's turns overlap"),
    ]


class MetricOptions(TypedDict, total=False):
    """What is measured besides the error rate. None of these moves it."""

    metrics: Annotated[
        Sequence[str],
        Option(
            "further metrics",
            "NAME",
            "also measure this, such as punctuation or der; its own options are keywords too",
            (),
            repeated="--metric",
        ),
    ]
    keywords: Annotated[
        KeywordLists | Path | None,
        Option("further metrics", "FILE", "phrases to score apart, one on each line"),
    ]


class Options(AlignOptions, MetricOptions, total=False):
    """The keywords of `score`, but for `speakers`, which other functions give a wider meaning."""

    language: Annotated[
        str | None,
        Option(
            "normalising",
            "CODE",
            "the references' language, for auto, the rate as spoken and the causes of errors; by "
            "default a language column gives it, or it is worked out",
        ),
    ]
    missing: Annotated[
        Missing,
        Option(
            "scoring",
            "POLICY",
            "a reference without a hypothesis is all deletions (count), is left out (skip), or is "
            "an error",
            "count",
            MISSING_POLICIES,
        ),
    ]
    strip_wrappers: Annotated[
        bool,
        _switch("scoring", "remove what a model keeps writing around the speech, as `Here it is:`"),
    ]
    other_refs: Annotated[
        Sequence[Texts],
        Option(
            "alternatives",
            "FILE",
            "references that are right too; the closest counts",
            (),
            repeated="--other-ref",
        ),
    ]
    keep_utterances: Annotated[
        bool,
        Option("", "", "False keeps only totals, and streams iterables in constant memory", True),
    ]
    progress: Annotated[
        Callable[[int], object] | None,
        Option("", "", "a function, called from any thread with each number of pairs finished"),
    ]


class ScoreOptions(Options, total=False):
    """The keywords of `score`."""

    speakers: Annotated[
        SpeakerMetric | None,
        Option(
            "recordings", "METRIC", "score who said it too: cp, tcp or orc", None, SPEAKER_METRICS
        ),
    ]


class FileOptions(TypedDict, total=False):
    """How one file is read."""

    format: Annotated[
        str | None,
        Option(
            "reading",
            "NAME",
            "such as kaldi (`id text` lines), lines or csv; by default it is worked out",
        ),
    ]
    encoding: Annotated[str, Option("reading", "NAME", "such as gbk or utf-16", "utf-8")]
    id_column: Annotated[str | None, Option("reading", "NAME", "the column or key of the ids")]
    split: Annotated[
        str | None, Option("reading", "NAME", "one part of a corpus, such as test-clean")
    ]
    sheet: Annotated[str | None, Option("reading", "NAME", "one sheet of a spreadsheet")]
    tiers: Annotated[
        str | Sequence[str] | None,
        Option("reading", "NAMES", "the tiers of a TextGrid or ELAN file, separated by commas"),
    ]


class ReadingOptions(FileOptions, total=False):
    """How references and hypotheses are read together."""

    ref_column: Annotated[
        str | None, Option("reading", "NAME", "the column or key of the references")
    ]
    hyp_column: Annotated[
        str | None, Option("reading", "NAME", "the column or key of the hypotheses")
    ]
    hyp_format: Annotated[str | None, Option("reading", "NAME", "if HYP's differs from REF's")]
    hyp_encoding: Annotated[str | None, Option("reading", "NAME", "if HYP's differs from REF's")]
    hyp_sheet: Annotated[str | None, Option("reading", "NAME", "if HYP's differs from REF's")]
    hyp_tiers: Annotated[
        str | Sequence[str] | None, Option("reading", "NAMES", "if HYP's differ from REF's")
    ]


def table_of(*kinds: type) -> dict[str, Option]:
    """The options of these classes, by name."""
    return {
        name: annotation.__metadata__[0]
        for kind in kinds
        for name, annotation in kind.__annotations__.items()
    }


OPTIONS = table_of(ScoreOptions, ReadingOptions)


def toml_kinds(*kinds: type) -> "dict[str, Kind]":
    """What each option of these classes takes as a key in a TOML file."""
    return {
        name: toml_kind(option)
        for name, option in table_of(*kinds).items()
        if option.group and not (option.repeated and option.takes == "FILE")
    }


def toml_kind(option: Option) -> "Kind":
    from misheard.formats.configuration import LIST, NUMBER, PATH, SWITCH, TEXT

    if option.repeated:
        return LIST
    if option.parse in (int, float):
        return NUMBER
    return {"": SWITCH, "FILE": PATH}.get(option.takes, TEXT)


def among(kind: type, options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the options that a class lists."""
    return {name: value for name, value in options.items() if name in kind.__annotations__}


def spelled_out(kind: type, **defaults: object) -> Callable[[Function], Function]:
    """Make `help` show each keyword that a function takes as `**options`, and explain it."""

    def decorate(function: Function) -> Function:
        code = function.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        values = reversed(function.__defaults__ or ())
        own = dict(zip(reversed(names[: code.co_argcount]), values, strict=False))
        own |= function.__kwdefaults__ or {}
        options = {name: each for name, each in table_of(kind).items() if name not in names}
        own |= {name: option.default for name, option in options.items()} | defaults
        shown = [f"{name}={own[name]!r}" if name in own else name for name in (*names, *options)]
        shown.insert(code.co_argcount, "*")
        # `inspect` reads this. Setting `__signature__` would import it, and slow every start.
        function.__dict__["__text_signature__"] = f"({', '.join(shown)})"
        lines = [f"        {name}: {option.help}.\n" for name, option in options.items()]
        function.__doc__ = f"{function.__doc__}\n    Keywords:\n{''.join(lines)}"
        return function

    return decorate
