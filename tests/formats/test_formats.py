import gzip
import io
import json
import sys

import pytest

import misheard
from misheard.formats import source

TEXTS = {"007": "NA", "u2": "", "u3": 'null, he said "对"'}
FILES = {
    "a.txt": '007 NA\nu2\nu3 null, he said "对"\n',
    "tabs.txt": '007\tNA\nu2\t\nu3\tnull, he said "对"\n',
    "heading.txt": 'ID Text\n\n 007   NA \nu2 \n\nu3 null, he said "对"',
    "a.trn": 'NA (007)\n;; a comment\n(u2)\nnull, he said "对" (u3)\n',
    "trn.ref": 'NA (007)\n (u2)\nnull, he said "对"(u3) \n',
    "a.csv": 'id,text\n007,NA\nu2,\nu3,"null, he said ""对"""\n',
    "excel.CSV": 'Results;;\n\nUtt ID;Transcript;\n007;NA;\n;;\nu2;;\nu3;"null, he said ""对""";\n',
    "sep.csv": 'sep=|\ntext|key\nNA|007\n|u2\n"null, he said ""对"""|u3\n',
    "headless.csv": '007,NA\nu2,\nu3,"null, he said ""对"""\n',
    "csv.txt": '编号,文本\n007,NA\nu2,\n编号,文本\nu3,"null, he said ""对"""\n',
    "a.tsv": 'id\ttext\n007\tNA\nu2\nu3\tnull, he said "对"\n',
    "quoted.tsv": 'id\ttext\n007\tNA\nu2\t\nu3\t"null, he said ""对"""\n',
    "a.json": "".join(
        json.dumps({"id": key, "text": text}) + "\n\n" for key, text in TEXTS.items()
    ),
}
SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "doubled returns": lambda text: text.replace("\n", "\r\r\n").encode(),
    "gzipped": lambda text: gzip.compress(text.encode(), mtime=0),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_every_format_however_saved_gives_the_same_texts(name, saved, write):
    assert dict(misheard.read(write(name, SAVED[saved](FILES[name])))) == TEXTS


@pytest.mark.parametrize("saved", SAVED)
def test_blocks_may_end_anywhere(saved, write, monkeypatch):
    for size in range(1, 8):
        monkeypatch.setattr(source, "_BLOCK_BYTES", size)
        path = write("a.txt", SAVED[saved]("对\n\nb c\n"))
        assert misheard.read(path, format="lines").texts == ["对", "", "b c"]


@pytest.mark.parametrize("name", ["a.txt", "a.trn", "a.csv", "a.tsv", "a.json"])
def test_standard_input_is_recognised_by_its_content(name, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED["gzipped"](FILES[name]))))
    assert dict(misheard.read("-")) == TEXTS


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-be"])
def test_other_encodings_are_read_when_named_and_refused_when_not(encoding, write):
    path = write("a.txt", FILES["a.txt"].encode(encoding))
    assert dict(misheard.read(path, encoding=encoding)) == TEXTS
    line = 1 if encoding == "utf-16" else 3
    with pytest.raises(
        misheard.InputError, match=rf"a.txt, line {line}: .*--encoding.*gbk, utf-16"
    ):
        misheard.read(path)


def test_only_line_ends_end_a_line(write):
    assert len(misheard.read(write("a.txt", "u1 a\u2028b\x0cc\x85d\n"))) == 1


def test_unbalanced_quotes_in_tsv_swallow_no_rows(write):
    path = write("a.tsv", 'path\tsentence\na.mp3\t"Go, he said\nb.mp3\tand went."\n')
    assert dict(misheard.read(path)) == {"a.mp3": '"Go, he said', "b.mp3": 'and went."'}


def test_a_cell_may_span_lines_and_be_an_hour_long(write):
    text = "word\n" * 40_000
    assert misheard.read(write("a.csv", f'id,text\nu1,"{text}"\n'))["u1"] == text


def test_other_columns_are_kept(write):
    texts = misheard.read(write("a.csv", "id,Speaker,start,end,text,room\nu1,s1,1.5,4,hi,hall\n"))
    assert (texts.speakers, texts.times) == ({"u1": "s1"}, {"u1": (1.5, 4)})
    assert texts.metadata["u1"]["room"] == "hall"


def manifest(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_one_file_may_hold_both_sides(write):
    row = {"audio_filepath": "a.wav", "text": "a b", "pred_text": "a", "duration": 2}
    for path in (
        write("m.json", manifest(row, {**row, "offset": 2.0})),
        write("repeated.json", manifest(row, row)),
        write("a.csv", "Reference,Transcription\na b,a\na b,a\n"),
    ):
        refs, hyps = misheard.read_pair(path)
        assert (refs.texts, hyps.texts) == (["a b"] * 2, ["a"] * 2)
    assert misheard.read("m.json").times == {"a.wav": (0, 2), "a.wav@2": (2, 4)}


def test_the_second_manifest_gives_its_predictions(write):
    ref = write("ref.json", manifest({"audio_filepath": "a.wav", "text": "a b"}))
    hyp = write("hyp.json", manifest({"audio_filepath": "a.wav", "text": "a b", "pred_text": "a"}))
    assert misheard.wer(*misheard.read_pair(ref, hyp)) == 0.5


def test_options_name_other_columns(write):
    path = write("a.csv", "clip,said,heard,hyp\nx,a b,a,wrong\n")
    refs, hyps = misheard.read_pair(path, id_column="clip", ref_column="said", hyp_column="Heard")
    assert (dict(refs), dict(hyps)) == ({"x": "a b"}, {"x": "a"})


def test_trn_ids_pair_in_either_case(write):
    result = misheard.score(*misheard.read_pair(write("r.trn", "a (U1)"), write("h.trn", "a (u1)")))
    assert (result.errors, result.missing) == (0, [])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "a.txt is empty"),
        ("a.txt", "\ufeff", "a.txt is empty"),
        ("a.csv", "id,text\n\n", "a.csv is empty"),
        ("a.bin", b"RIFF\0\0\xff\xfe", "a.bin, line 1: this is binary data"),
        ("a.wav", b"RIFF\0\0\xff\xfe", "a.wav seems to be audio; .* transcribe"),
        ("a.docx", b"PK\0", "a.docx is not a Word document, or is damaged"),
        ("a.xlsb", b"\xd0\xcf", "save it as .xlsx or .csv"),
        ("a.txt", '<?xml version="1.0"?>\n<a>b</a>', "seems to be HTML or XML"),
        ("a.txt", "<calls>\n<call>a b</call>\n</calls>", "seems to be HTML or XML"),
        ("a.txt", "{\\rtf1 a b}", "a formatted document"),
        ("a.txt", "0:00:01.000,0:00:02.000\na b\n", "subtitles in a format that has no reader"),
        ("a.doc", b"\xd0\xcf", "a formatted document; save it as .docx or as plain text"),
        ("a.txt", "[00:03.00] a b\n[00:01.50] c d", "a transcript with times"),
        ("a.txt", "{'text': 'a b'}", "printed Python values"),
        ("a.cha", "@UTF8\n@Begin\n*CHI:\ta b .", "a CHAT transcript"),
        ("a.ctm", "r A 0 1 a\nr A -1 1 b", "line 2: it starts at -1"),
        ("a.ctm", "r A 0 1 a 0.5\nr A 1 1 b 87", "line 2: 87.0 is not a confidence"),
        ("a.ctm", "r A 0 1 a nan", "line 1: nan is not a confidence"),
        ("a.stm", "r A s 0 1 a\nr A s -2 1 b", "line 2: it starts at -2"),
        ("a.nlp", "token|speaker|ts|endTs\na|0|nan|1", "line 2: 'nan' and '1' are not times"),
        ("a.srt", "1\n00:02,000 --> 00:01,000\na", "line 2: the cue ends before it starts"),
        ("a.csv", "start,end,text\n0,1,a\n3,2,b", "line 3: it ends at 2, before it starts"),
        ("a.csv", "id,recording_id,start,duration,text\nu,r,n/a,2,a", "line 2: 'n/a' and"),
        ("a.csv", "id,recording_id,start,end,text\nu,r,3,2,a", "line 2: it ends at 2"),
        ("a.gz", gzip.compress(b"u1 a", mtime=0)[:-4], "a.gz is a damaged gzip file"),
        ("a.txt", "u1 a\nu2 b\n\nu1 c\n", "line 4: the id 'u1' is repeated from line 1"),
        ("a.txt", "Test set\nu1 a\nu2 b\n", "line 1: 'Test' does not look like the ids"),
        ("a.trn", "a (u1)\nb\n", "line 2: no id"),
        ("a.trn", "{ a / b (u1)\n", "line 1: "),
        ("a.csv", "id,text\nu1,a\nu2,b, c\n", "line 3: 3 cells where 2 were expected"),
        ("a.csv", 'id,text\nu1,"a\nu2,b\n', "line 2: broken quoting"),
        ("a.csv", "id,text\n,a\n", "line 2: no id under 'id'"),
        ("a.csv", "id,text,text\nu1,a,b\n", "two columns are called 'text'"),
        ("a.csv", "id,said\nu1,a\n", "no column of references among 'id', 'said'"),
        ("a.csv", "one,two,three\na,b,c\n", "line 1: found no known column name"),
        ("a.jsonl", '{"text": "a"}\n{"text": null}\n', "line 2: 'text' is null"),
        ("a.jsonl", '{"text": ""}\n{"text": NaN}\n', "line 2: 'text' is nan"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b\n', "line 2: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"text": "a"}\n[]', "line 3: not a JSON object"),
    ],
)
def test_a_bad_file_gets_one_clear_error(name, content, message, write):
    with pytest.raises(misheard.InputError, match=message):
        misheard.read(write(name, content))
