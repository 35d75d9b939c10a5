"""The usual names of columns and JSON keys, and which one holds each side's text."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from misheard.errors import InputError, examples, quote

Side: TypeAlias = Literal["ref", "hyp"]


def _names(spaced: str) -> tuple[str, ...]:
    return tuple(spaced.split())


# Names are compared in lower case, without spaces or punctuation. For ids, the first wins.
ID = _names("id uttid utteranceid utt key segmentid sampleid audioid cutid uid 编号 序号")
AUDIO = _names(
    "audiofilepath audiopath wavpath filepath path filename file audio wav 文件名 音频 文件"
)
REF = _names(
    "ref reference references refs reftext referencetext referencetranscript groundtruth truth gt "
    "gold target 参考 参考文本 标注 标注文本"
)
HYP = _names(
    "hyp hypothesis hypotheses hyps hyptext hypothesistext pred preds predtext prediction "
    "predictions predicted predictedtext asr asrtext asroutput recognized 识别结果 识别文本 预测"
)
TEXT = _names("text sentence transcript transcription txt 文本")
SPEAKER = _names("speaker speakerid spk spkid clientid 说话人")
START = _names("start starttime begin begintime offset")
END = _names("end endtime")
DURATION = _names("duration")


class Request(NamedTuple):
    """The sides to read from one file, each with the column that the user named, if any."""

    sides: dict[Side, str | None]
    id_column: str | None = None
    # With no other file in play, hypotheses will do where there are no references.
    alone: bool = False

    def named(self) -> list[str]:
        return [name for name in (*self.sides.values(), self.id_column) if name is not None]


class Layout(NamedTuple):
    """The columns chosen. `audio` stands in for ids where there are none."""

    texts: list[str]
    id: str | None
    audio: str | None


def plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def matching(header: Iterable[str], names: Iterable[str]) -> list[str]:
    """The header's columns that go by one of the names, in the order of the names."""
    plain_header = [(plain(column), column) for column in header]
    return [column for name in names for key, column in plain_header if key == name]


def recognised(header: Iterable[str], request: Request) -> int:
    """How many of these cells are names of ids or texts."""
    known = {*ID, *AUDIO, *REF, *HYP, *TEXT, *map(plain, request.named())} - {""}
    return sum(plain(cell) in known for cell in header)


def choose(header: Collection[str], request: Request, where: str) -> Layout:
    named = {
        side: _find(header, name, where) for side, name in request.sides.items() if name is not None
    }
    id_column = None if request.id_column is None else _find(header, request.id_column, where)
    free = [column for column in header if column not in (id_column, *named.values())]
    texts = []
    for side in request.sides:
        texts.append(named[side] if side in named else _text_column(free, side, request, where))
        free = [column for column in free if column != texts[-1]]
    if id_column is None:
        id_column = next(iter(matching(free, ID)), None)
    return Layout(texts, id_column, next(iter(matching(free, AUDIO)), None))


def _find(header: Collection[str], name: str, where: str) -> str:
    found = [column for column in header if column == name] or matching(header, [plain(name)])
    if len(found) != 1:
        problem = "there is no column" if not found else "more than one column is called"
        raise InputError(f"{where}: {problem} {quote(name)}; it has {examples(header, 12)}")
    return found[0]


def _text_column(free: Sequence[str], side: Side, request: Request, where: str) -> str:
    tiers = (REF, TEXT) if side == "ref" else (HYP, TEXT)
    found = next(filter(None, (matching(free, names) for names in tiers)), [])
    if not found and request.alone:
        found = matching(free, HYP)
    if len(found) == 1:
        return found[0]
    texts = "references" if side == "ref" else "hypotheses"
    option = "--column" if request.alone else f"--{side}-column"
    if found:
        problem = f"the {texts} could be in any of {examples(found, 12)}"
    else:
        problem = f"found no column of {texts} among {examples(free, 12) or 'the rest'}"
    second_file = ", or give a second file" if side == "hyp" and len(request.sides) > 1 else ""
    raise InputError(f"{where}: {problem}; name the column with {option}{second_file}")
