"""Fuzz the readers and normalisers: any file gives a score or an `InputError`, and nothing else.

python fuzz/readers.py -max_total_time=60
"""

import json
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from runpy import run_path
from zipfile import ZipFile

import atheris
import docx
import openpyxl

with atheris.instrument_imports(include=["misheard"], exclude=["misheard.kernels"]):
    import pkgutil
    from importlib import import_module

    import misheard

    for package in ("formats", "scoring", "text"):
        path = import_module(f"misheard.{package}").__path__
        for module in pkgutil.walk_packages(path, f"misheard.{package}."):
            import_module(module.name)

ROOT = Path(__file__).parents[1]
ANNOTATIONS = run_path(str(ROOT / "tests/formats/test_annotations.py"))
RESPONSES = run_path(str(ROOT / "tests/formats/vendors/made_responses.py"))
SUPERVISION = {"id": "u1", "recording_id": "r", "start": 0, "duration": 1, "text": "a"}
SEGMENT = {"session_id": "r", "speaker": "a", "start_time": 0, "end_time": 2, "words": "one 二"}
SAMPLES = {
    "txt": "u1 It's $3.50, twenty-one\nu2 后来涨了百分之十二，2024年3月\n",
    "trn": ";; x\na { b / c d / @ } (e) f- (u1)\n(u2)\n",
    "stm": ';; LABEL "F" "f" ""\nr A s 0 2.5 <O,F> a { b / @ }\n'
    "r A t 3 4 IGNORE_TIME_SEGMENT_IN_SCORING\n",
    "ctm": "r A 0.1 0.2 a 0.9\nr A * * <ALT_BEGIN>\nr A 1 1 b\nr A * * <ALT>\nr A * * <ALT_END>\n",
    "seglst": json.dumps([SEGMENT]),
    "csv": 'Title\nid,ref,hyp,speaker,start,end\nu1,"a, b",a,s,0,1\n',
    "tsv": "start\tend\ttext\n0\t10\ta b\n",
    "jsonl": '{"audio_filepath": "a.wav", "offset": 1, "text": "a", "pred_text": "b"}\n' * 2,
    "json": '{"text": "", "segments": [{"text": "a"}]}',
    "srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>a</i> b\n\n",
    "vtt": "WEBVTT\n\nNOTE x\n\n00:01.000 --> 00:02.000\n<v A><ruby>a<rt>b</rt></ruby>&amp;\n",
    "zoom.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nA: <b>a</b> b\n\n"
    "00:02.000 --> 00:03.000\nA: a<00:02.500><c> b</c>\nB: c\n",
    "spontaneous.tsv": "client_id\taudio_file\ttranscription\tsplit\nc\ta.mp3\ta b\ttest\n",
    "colon.txt": "u1:a b\nu2：二\n",
    "typed.txt": "Call\n[00:01] Ann: a [noise 0:02]\n\nSpeaker 2  0:05\nb #00:00:07-1#\nAnn: c\n",
    "captions.srt": "1\n00:01,000 --> 00:02,000\n[a b]\nAim: a\n\n00:02,000 --> 00:03,000\n甲：b\n",
    "moss.txt": "[0.00][S01]a b[1.20][1.30][S02]二[3.00]\n",
    "answers.txt": 'r [{"Start": 0, "End": 1, "Speaker": 0, "Content": "a"}]\n'
    "s language English<asr_text>b\nt Speaker 1: c\n",
    "turns.json": '[{"Start": 0, "End": 1, "Speaker": 0, "Content": "a"}]',
    "switchboard.text": "sw1A-ms98-a-1 0.0 1.5 [laughter-a] b[c]- {d} e_1 [f/g]\n",
    "kspon.trn": "a.pcm :: b/ 어/ (3시)/(세 시)에+\n",
    "marks.txt": "u1 (F えー)(L (A エヌ;N))(? 話,花)<H>\nu2 [ENS]好+&嗯&<_>\n",
    "chunks.jsonl": '{"text": "a b", "pred_text": "a", "parent_id": "r", "chunk_index": 0}\n'
    '{"text": "a b", "pred_text": "b", "parent_id": "r", "chunk_index": 1}\n',
    "document": "<w:p><w:r><w:t>Host: a</w:t><w:br/></w:r></w:p><w:tbl><w:tr><w:tc><w:p><w:r>"
    "<w:t>Guest</w:t></w:r></w:p></w:tc><w:tc><w:p><w:r><w:t>b</w:t></w:r></w:p></w:tc></w:tr></w:tbl>",
    "words.json": '[{"id": "r", "text": "a", "audio": {"path": "a"}, "words": [["a", 0, 1]]}]',
    "rivals.csv": "name,text,heard\nx1,a b,a c\nx2,d e,d e\nTotal,,\n",
    "sheet": '<row r="1"><c r="A1" t="str"><v>text</v></c></row>'
    '<row r="2"><c r="A2" s="1"><f>B2</f><v>0.5</v></c></row>',
    "nlp": "token|speaker|ts|endTs|punctuation|case|tags\na|0|||.|LC|[]\n",
    "recogs": "u1:\tref=['a']\nu1:\thyp=['b']\n",
    "rttm": "SPKR-INFO r 1\nSPEAKER r 1 0.5 2 <NA> <NA> s <NA> <NA>\n"
    "NOSCORE r 1 0 1 <NA> <NA> <NA>\nNON-LEX r 1 2 .1 <NA> cough s\nLEXEME r 1 1 1 a lex s\n",
    "TextGrid": (ROOT / "examples/vendors/call.TextGrid").read_text(encoding="utf-8"),
    "long.TextGrid": ANNOTATIONS["long_textgrid"](ANNOTATIONS["MEETING"]),
    "eaf": ANNOTATIONS["eaf"](ANNOTATIONS["MEETING"]),
    "cuts.jsonl": json.dumps({"id": "c", "start": 1, "supervisions": [SUPERVISION]}),
    **{
        f"{x.__name__}.json": json.dumps(x(RESPONSES["ENGLISH"]))
        for x in RESPONSES["VENDORS"] + RESPONSES["NO_WORDS"]
    },
    "glm": ";; x\n* case_sensitive = 'F'\nA => { B / C } / [ ] __ [ ]\n[D ] => E\n",
    "uem": "r A 0 2\n",
    "rules": "okay = ok\nignore: you know, like\n",
}
OPTIONS = [
    {},
    {"normalize": "en"},
    {"normalize": "ko"},
    {"normalize": "ja"},
    {"normalize": "zh", "unit": "word"},
    {"normalize": "none", "unit": "char", "count_spaces": True},
    {"alternatives": True, "optional_words": True, "fragments": True},
    {"alternatives": True, "aligner": "sclite", "unit": "word"},
    {"resegment": True},
    *({"speakers": metric, "alternatives": False} for metric in ("cp", "tcp", "orc")),
]
FOLDER = tempfile.TemporaryDirectory()


def written(name, content):
    path = Path(FOLDER.name, name)
    path.write_bytes(content)
    return path


def filled(blank_path, element, xml):
    """A spreadsheet or a document with this XML inside one of its elements."""
    path = blank_path.with_stem("fuzzed")
    inside = re.compile(rb"(?s)(?<=<%s>).*(?=</%s>)" % (element, element))
    with ZipFile(blank_path) as blank, ZipFile(path, "w") as archive:
        for name in blank.namelist():
            archive.writestr(name, inside.sub(lambda _: xml, blank.read(name)))
    return path


BLANK_BOOK = Path(FOLDER.name, "blank.xlsx")
_book = openpyxl.Workbook()
_book.active["A1"].number_format = "0%"
_book.save(BLANK_BOOK)
BLANK_DOCUMENT = Path(FOLDER.name, "blank.docx")
docx.Document().save(str(BLANK_DOCUMENT))
INTACT = {kind: written(f"intact.{kind}", text.encode()) for kind, text in SAMPLES.items()}


def try_one(data):
    """The first two bytes choose the kind of file and the options; the rest is the file."""
    if len(data) < 2:
        return
    kind = [*SAMPLES][data[0] % len(SAMPLES)]
    options = OPTIONS[data[1] % len(OPTIONS)]
    path = written(f"fuzzed.{kind}", data[2:])
    if kind == "sheet":
        path = filled(BLANK_BOOK, b"sheetData", data[2:])
    if kind == "document":
        path = filled(BLANK_DOCUMENT, b"w:body", data[2:])
    if kind in ("glm", "uem", "rules"):
        pairs, options = [(INTACT["stm"], INTACT["ctm"])], {**options, kind: path}
    else:
        pairs = [(path, path), (path, INTACT["ctm"]), (INTACT["stm"], path), (path, None)]
    for pair in pairs:
        with suppress(misheard.InputError):
            result = misheard.score(*misheard.read_pair(*pair), **options)
            if isinstance(result, misheard.Score):
                assert sum(each.alignment.errors for each in result.utterances) == result.errors
            assert str(result)


def seeds():
    folder = Path(FOLDER.name, "seeds")
    folder.mkdir()
    for number, (kind, text) in enumerate(SAMPLES.items()):
        for choice in range(len(OPTIONS)):
            (folder / f"{kind}{choice}").write_bytes(bytes([number, choice]) + text.encode())
    return str(folder)


if __name__ == "__main__":
    replaying = any(not word.startswith("-") for word in sys.argv[1:])
    atheris.Setup([*sys.argv, "-timeout=10", *([] if replaying else [seeds()])], try_one)
    atheris.Fuzz()
