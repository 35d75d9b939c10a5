"""Spreadsheets, Parquet, JSON documents, and other toolkits' files."""

import datetime
import gzip
import json
from zipfile import ZipFile

import openpyxl
import pytest
import xlwt

import misheard

ROWS = [("007", "NA", "42"), ("8", "你好", "")]


def sides(*paths, **options):
    refs, hyps = misheard.read_pair(*paths, **options)
    return [(key, refs[key], hyps[key]) for key in refs]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("a.xlsx")
    return "a.xlsx"


def test_a_spreadsheet_under_a_title_with_numbers_for_text(write):
    rows = [["Results"], [], [None, "ID", "Reference", "Hypothesis"], [None, "007", "NA", 42], []]
    rows.append([None, 8, "你好", None])
    assert sides(workbook(notes=[["made in May"]], scores=rows)) == ROWS


def test_two_sheets_of_transcripts_need_a_choice(write):
    path = workbook(dev=[["ref", "hyp"], ["a", "b"]], test=[["id", "ref", "hyp"], *ROWS])
    with pytest.raises(misheard.InputError, match=r"'dev', 'test'.*--sheet"):
        sides(path)
    assert sides(path, sheet="test") == ROWS


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("scores")
    for number, row in enumerate(rows):
        for place, value in enumerate(row):
            sheet.write(number, place, value)
    book.save("a.xls")
    return "a.xls"


def ods(rows):
    def cell(value):
        if value is None:
            return "<table:table-cell/>"
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="{kind}">{text}</table:table-cell>'

    table = "".join(f"<table:table-row>{''.join(map(cell, x))}</table:table-row>" for x in rows)
    return ods_of(table)


def ods_of(rows):
    prefixes = ("office", "table", "text")
    spaces = " ".join(
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in prefixes
    )
    with ZipFile("a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table {spaces} table:name="scores">{rows}</table:table>'
        book.writestr("content.xml", table)
    return "a.ods"


def test_a_far_cell_of_an_ods_is_refused_but_empty_padding_is_not(write):
    def row(cells, times=1):
        return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'

    def filled(*texts):
        start = '<table:table-cell office:value-type="string"><text:p>'
        return "".join(f"{start}{text}</text:p></table:table-cell>" for text in texts)

    gap = '<table:table-cell table:number-columns-repeated="16000"/>'
    padded = row(filled("ref", "hyp") + gap) + row(filled("a", "b") + gap) + row(gap, 1_000_000)
    assert misheard.read(ods_of(padded)).texts == ["a"]
    with pytest.raises(misheard.InputError, match="row 1,000,003 and column 16,001"):
        misheard.read(ods_of(padded + row(gap + filled("stray"))))


@pytest.mark.parametrize("save", [xls, ods])
def test_older_and_open_spreadsheets(save, write):
    top = [[None], [None, "Results"], [None, "ID", "Reference", "Hypothesis"]]
    assert sides(save([*top, [None, "007", "NA", "42"], [None, 8, "你好", None]])) == ROWS
    with pytest.raises(misheard.InputError, match=r"row 4: 'Hypothesis' is not text.*\.xlsx"):
        sides(save([*top, [None, "007", "100%", 1]]))
    with pytest.raises(misheard.InputError, match="no sheet 'dev'; it has 'scores'"):
        sides(save(top), sheet="dev")


def one_cell(value, format="General"):
    book = openpyxl.Workbook()
    for row in (["id", "text", "start"], [7, value, 1.25]):
        book.active.append(row)
    for name, shown_as in {"A2": "000", "B2": format, "C2": "0"}.items():
        book.active[name].number_format = shown_as
    book.save("a.xlsx")
    return misheard.read("a.xlsx")


@pytest.mark.parametrize(
    ("value", "format", "shown"),
    [
        (0.5, "General", "0.5"),
        (13800138000, "General", "13800138000"),
        (0.125, "0%", "13%"),
        (1, "0.0%", "100.0%"),
        (42, "0000", "0042"),
        (0, "General", "0"),
        (-1234.5, "#,##0.00", "-1,234.50"),
        (5, '"$"#,##0.00_);[Red]("$"#,##0.00)', "$5.00"),
        (True, "General", "TRUE"),
        ("a_x000D_b", "General", "a\rb"),
    ],
)
def test_a_cell_is_what_it_shows(value, format, shown, write):
    texts = one_cell(value, format)
    assert (dict(texts), texts.metadata["007"]) == ({"007": shown}, {"start": "1.25"})


@pytest.mark.parametrize(
    ("value", "format", "cause"),
    [
        (datetime.date(2020, 3, 1), "d-mmm", "a date or a time"),
        ("#NAME?", "General", "the error '#NAME"),
        (0.5, "# ?/?", "a number in the format"),
        (110101199003070011, "General", "a number in the format"),
        ("=A2", "General", "a formula with no saved result"),
    ],
)
def test_a_cell_whose_text_is_not_known_is_refused_with_its_row(value, format, cause, write):
    with pytest.raises(misheard.InputError, match=rf"a\.xlsx, row 2: 'text' is {cause}"):
        one_cell(value, format)


@pytest.mark.slow
def test_parquet_without_its_audio(write):
    import pyarrow as pa
    import pyarrow.parquet as pq

    audio = [{"bytes": b"RIFF", "path": f"{key}.wav"} for key, _, _ in ROWS]
    columns = {
        "audio": audio,
        "text": ["NA", "你好"],
        "prediction": ["42", ""],
        "speaker_id": [1, 2],
    }
    pq.write_table(pa.table(columns), "a.parquet")
    assert sides("a.parquet") == [(f"{key}.wav", ref, hyp) for key, ref, hyp in ROWS]
    assert misheard.read("a.parquet").metadata["8.wav"]["speaker_id"] == 2
    assert "RIFF" not in str(misheard.read("a.parquet").metadata)
    pq.write_table(pa.table({"text": ["a", None]}), "a.parquet")
    with pytest.raises(misheard.InputError, match="row 2: 'text' is null"):
        misheard.read("a.parquet")
    with pytest.raises(misheard.InputError, match="not a readable Parquet file"):
        misheard.read(write("b.parquet", "id,text"))


@pytest.mark.parametrize("indent", [None, 2])
def test_json_lists_and_objects(indent, write):
    records = [{"id": key, "ref": ref, "hyp": hyp} for key, ref, hyp in ROWS]
    assert sides(write("a.json", json.dumps(records, indent=indent))) == ROWS
    refs, hyps = (json.dumps({row[0]: row[side] for row in ROWS}, indent=indent) for side in (1, 2))
    assert sides(write("ref.txt", refs), write("hyp.json", hyps)) == ROWS


def test_icefall_recogs(write):
    text = "007:\tref=['NA']\n007:\thyp=['42']\n007:\ttimestamp_hyp=[0.1]\n\n"
    text += "8:\tref=['你好']\n8:\thyp=[]\n"
    assert sides(write("recogs-test.txt", text)) == ROWS
    with pytest.raises(misheard.InputError, match="line 1: expected a line such as"):
        misheard.read(write("recogs-test.txt", "# May\n" + text))


def test_lhotse_supervisions(write):
    row = {"id": "u1", "recording_id": "r", "start": 1.0, "duration": 2.5, "channel": 0}
    row |= {"text": "hi", "speaker": "s1", "custom": {"room": "hall"}}
    texts = misheard.read(write("supervisions.jsonl.gz", gzip.compress(json.dumps(row).encode())))
    assert (dict(texts), texts.speakers, texts.times) == (
        {"u1": "hi"},
        {"u1": "s1"},
        {"u1": (1, 3.5)},
    )
    assert texts.metadata["u1"]["custom.room"] == "hall"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlsx", "id,text", "not a readable spreadsheet"),
        ("a.txt", "u:\tref=['A']\nu:\thyp=['A'\n", "line 2: a broken list"),
        ("a.txt", "u:\tref=['A']\nv:\tref=[]\nv:\thyp=[]\n", "line 1: 'u' needs both"),
        ("a.txt", "u:\tref=['A']\nu:\tref=['B']\n", "line 2: the id 'u' is repeated"),
        ("a.json", '{"u1": "a", "u1": "b"}', "'u1' is repeated"),
        ("a.json", '["a", "b"]', "record 1: 'a' is not a JSON object"),
    ],
)
def test_malformed(name, content, message, write):
    with pytest.raises(misheard.InputError, match=message):
        misheard.read(write(name, content))
