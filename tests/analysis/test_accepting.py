"""`audit --apply`: new references from the suspects that were accepted."""

import csv
import json
from pathlib import Path

import pytest

import misheard

HEADER = "id,before,ref,suggested,after,position\n"
REF = "u1 Turn right, here.\nu2 All is well\n"
ROW = "u1,turn,right,left,here,1\n"


def audited(cli, ref, hyp, *options):
    systems = [f"{name}={hyp}" for name in "abc"]
    assert cli("audit", ref, *systems, "--csv", "found.csv", *options)[0] == 0
    return "found.csv"


@pytest.mark.parametrize(
    ("ref", "heard", "expected", "profile"),
    [
        ("Send it to (Leads), OK?", "send it to york ok", "Send it to (York), OK?", "basic"),
        ("It did arrive.", "it did not arrive", "It did not arrive.", "basic"),
        ("It did arrive.", "it did arrive late", "It did arrive late.", "basic"),
        ("It fell -5 points", "it fell by -5 points", "It fell by -5 points", "basic"),
        ("It fell 5%.", "it fell 5% again", "It fell 5% again.", "basic"),
        ("It fell 5 points", "it fell -7 points", "It fell -7 points", "basic"),
        ("Well, Tom, we won.", "well we won", "Well, we won.", "basic"),
        ("We won, Tom. Good.", "we won good", "We won. Good.", "basic"),
        ("Tom, we won the cup", "we won the", "we won the", "basic"),
        ("A well-known <unk> fact", "a well worn fact", "A well-worn <unk> fact", "basic"),
        ("TURN RIGHT HERE", "turn left here", "TURN LEFT HERE", "basic"),
        ("请送我去机场，谢谢。", "请送我去车站谢谢", "请送我去车站，谢谢。", "basic"),
        ("“好”，我们明天去。", "好我们明天不去", "“好”，我们明天不去。", "basic"),
        ("It cost $5, I think.", "it cost five yen i think", "It cost 5 yen, I think.", "en"),
        ("Twenty one red cats!", "21 red hats", "Twenty one red hats!", "en"),
        ("Up 5%, we said.", "up 5 metres we said", "Up 5 meters, we said.", "en"),
    ],
)
def test_only_the_suspect_changes_in_the_written_text(ref, heard, expected, profile, cli, write):
    files = write("ref.txt", f"u1 {ref}\nu2 Fine.\n"), write("hyp.txt", f"u1 {heard}\nu2 fine\n")
    options = "--normalize", profile
    found = audited(cli, *files, *options)
    assert cli("audit", files[0], "--apply", found, "-o", "new.txt", *options)[0] == 0
    assert Path("new.txt").read_text("utf-8") == f"u1 {expected}\nu2 Fine.\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ref.txt", "u0\tAll is well\r\n\r\nu1\tTurn right, here.\r\n"),
        ("ref.trn", "All is { well / good } (u0)\nTurn right, here. (u1)\n"),
        ("ref.csv", 'id,room,text\nu0,a,All is well\nu1,b,"Turn ""right"", here."\n'),
        ("ref.jsonl", json.dumps({"id": "u1", "text": "Turn right… here.", "n": 1}) + "\n"),
        ("ref.stm", ";; note\nm 1 ann 0 2 <o> All is well\nm 1 bob 2 3 <o> Turn right, here.\n"),
    ],
)
def test_the_rest_of_the_file_is_copied(name, content, cli, write):
    Path(name).write_bytes(content.encode())
    rows = write("rows.csv", HEADER + ROW.replace("u1", misheard.read(name).ids[-1]))
    assert cli("audit", name, "--apply", rows, "-o", f"new.{name}")[0] == 0
    assert Path(f"new.{name}").read_bytes() == content.replace("right", "left").encode()


def test_another_format_gets_ids_and_texts(cli, write):
    ref, rows = write("ref.txt", REF), write("rows.csv", HEADER + ROW)
    status, _, err = cli("audit", ref, "--apply", rows, "-o", "new.jsonl")
    assert (status, "only ids and texts" in err) == (0, True)
    assert dict(misheard.read("new.jsonl")) == {"u1": "Turn left, here.", "u2": "All is well"}


def test_rows_may_be_deleted_reordered_and_edited_in_a_spreadsheet(cli, write):
    from openpyxl import Workbook

    ref = write("ref.txt", "7 We sold 15 red chairs to a shop in Leads today.\n8 Fine.\n")
    hyp = write("hyp.txt", "7 we sold 50 red chairs to a ship in york today\n8 fine\n")
    header, *rows = csv.reader(Path(audited(cli, ref, hyp)).read_text("utf-8-sig").splitlines())
    book = Workbook()
    book.active.append(["Checked on Monday"])
    book.active.append([name.title() for name in header])
    for row in (row for row in reversed(rows) if "ship" not in row):
        book.active.append([int(x) if x.isdigit() else x.replace("york", "McKay") for x in row])
    book.save("checked.xlsx")
    assert cli("audit", ref, "--apply", "checked.xlsx", "-o", "new.txt")[0] == 0
    assert misheard.read("new.txt")["7"] == "We sold 50 red chairs to a shop in McKay today."


def test_cells_may_differ_in_case_and_in_how_accents_are_stored(cli, write):
    ref = write("ref.txt", "u1 True, right café\nu2 Fine\n")
    rows = write("rows.csv", HEADER + "u1,TRUE,right,left,cafe\u0301,1\n")
    assert cli("audit", ref, "--apply", rows, "-o", "new.txt")[0] == 0
    assert misheard.read("new.txt")["u1"] == "True, left café"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (HEADER + ROW + "u3,,a,b,,0\n", "rows.csv, line 3: ref.txt has no id 'u3'"),
        (HEADER + ROW.replace("right", "back"), "line 2: 'u1' has 'turn [right] here' there"),
        (HEADER + "u2,all is,,now,,2\n", "line 2: 'u2' has 'all is [] well' there"),
        (HEADER + "u2,,,now,,99\n", "rows.csv, line 2"),
        (HEADER + ROW.replace(",1", ",first"), "line 2: 'first' is not a position"),
        (HEADER + ROW + ROW, "line 3: it changes the same words as rows.csv, line 2"),
        ("id,ref,suggested\nu1,right,left\n", "'before'"),
        (HEADER, "rows.csv is empty"),
    ],
)
def test_a_row_that_does_not_fit_is_refused(rows, message, cli, write):
    words = write("ref.txt", REF), "--apply", write("rows.csv", rows), "-o", "new.txt"
    status, _, err = cli("audit", *words)
    assert (status, Path("new.txt").exists()) == (2, False)
    assert message in err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--apply rows.csv -o ref.txt", "one of the inputs"),
        ("--apply rows.csv -o rows.csv", "one of the inputs"),
        ("--apply rows.csv -o new.stm", "cannot write the format"),
        ("--apply rows.csv", "-o NEW"),
        ("-o new.txt", "--apply FILE"),
        ("ref.txt --apply rows.csv -o new.txt", "alone"),
    ],
)
def test_no_input_is_written_over(words, message, cli, write):
    ref, rows = write("ref.txt", REF), write("rows.csv", HEADER + ROW)
    status, _, err = cli("audit", ref, *words.split())
    assert (status, message in err) == (2, True)
    assert (Path(ref).read_text(), Path(rows).read_text()) == (REF, HEADER + ROW)


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["medical", "fleurs/zh", "fleurs/ar", "fleurs/hi"])
def test_accepting_all_gives_the_rates_that_the_audit_promised(folder, data, cli, write):
    ref = data / folder / "ref.txt"
    systems = [path for path in sorted((data / folder).glob("*.txt")) if path != ref][:4]
    promised = json.loads(cli("audit", ref, *systems, "--csv", "all.csv", "--json")[1])
    assert promised["suspects"]
    assert cli("audit", ref, "--apply", "all.csv", "-o", "new.txt")[0] == 0
    for path, system in zip(systems, promised["systems"], strict=True):
        rate = misheard.score(misheard.read("new.txt"), misheard.read(path)).rate
        assert rate == pytest.approx(system["corrected_rate"])
