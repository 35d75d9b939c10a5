import csv
import io
import json
import os
import re
from pathlib import Path

import pytest
from wcwidth import wcswidth

from misheard.data import csv_output

REF = "u1 the cat sat\nu2 我想吃苹果\nu3 good bye\n"
HYP = "u2 我想吃香蕉啊\nu1 The cat, sat.\nu9 stray\n"


@pytest.fixture
def files(write):
    return write("ref.txt", REF), write("hyp.txt", HYP)


def test_the_summary_opens_as_kaldis_does_and_notes_go_to_stderr(files, cli):
    status, out, err = cli("score", *files)
    assert status == 0
    assert out.splitlines()[:3] == [
        "%MixedER 50.00 [ 5 / 10, 1 ins, 2 del, 2 sub ]",
        "%SER 66.67 [ 2 / 3 ]",
        "Scored 3 sentences, 1 not present in hyp.",
    ]
    assert out.splitlines()[3].startswith("Signature: unit:mixed|normalize:basic-v3|")
    assert "  Han     60.00 [ 3 / 5, 1 ins, 0 del, 2 sub ]" in out
    assert err.splitlines() == [
        "misheard: read both files as `id text` lines, paired by id",
        "misheard: 1 reference missing from hyp.txt, counted as deletions: 'u3'",
        "misheard: 1 extra hypothesis in hyp.txt, not scored: 'u9'",
        "misheard: the sides write the same speech differently; --normalize zh forgives that",
    ]


def test_json_has_every_attribute(files, cli):
    result = json.loads(cli("score", files[0], "--json", "--missing", "skip", files[1])[1])
    expected = {"format_version": 1, "rate": 3 / 8, "errors": 3, "ref_len": 8, "hits": 6}
    expected |= {"substitutions": 2, "deletions": 0, "insertions": 1, "ser": 0.5, "mer": 3 / 9}
    expected |= {"wip": 0.5, "wil": 0.5, "metric": "MixedER", "missing": ["u3"], "extra": ["u9"]}
    assert {key: result[key] for key in expected} == expected
    assert "missing:skip" in result["signature"]


@pytest.mark.parametrize(
    ("limit", "status"), [("0.5", 0), ("50%", 0), ("0.49", 1), ("49.9%", 1), ("49", 1), ("0", 1)]
)
def test_the_gate(limit, status, files, cli):
    result = cli("score", *files, "--max-rate", limit)
    assert result[0] == status
    assert result[1].startswith("%MixedER 50.00")


def test_csv_has_a_row_an_utterance_and_no_formulas(write, cli):
    write("both.csv", 'id,ref,hyp\n=1+1,"a, b",@SUM(A1)\nu2,你好,你好\n')
    assert cli("score", "both.csv", "--csv", "out.csv")[0] == 0
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["id"], first["ref"], first["hyp"]) == ("'=1+1", "a, b", "'@SUM(A1)")
    assert (first["errors"], second["errors"], second["ref"]) == ("2", "0", "你好")


def test_an_output_never_replaces_an_input(files, cli):
    os.symlink("hyp.txt", "link.csv")
    for output in ("ref.txt", "link.csv"):
        assert cli("score", *files, "--csv", output)[0] == 2
    assert [Path(name).read_text(encoding="utf-8") for name in files] == [REF, HYP]


def test_a_failed_write_leaves_the_earlier_output(files, write, cli, monkeypatch):
    def fail(utterances, file):
        file.write("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(csv_output, "write_rows", fail)
    status, _, err = cli("score", *files, "--csv", write("out.csv", "earlier"))
    assert (status, Path("out.csv").read_text()) == (2, "earlier")
    assert "No space left" in err
    assert sorted(os.listdir()) == ["hyp.txt", "out.csv", "ref.txt"]


@pytest.mark.parametrize("command", ["score", "align"])
@pytest.mark.parametrize(
    ("hyp", "options", "cause"),
    [
        (None, [], "cannot read hyp: No such file"),
        ("", [], "hyp is empty"),
        ("\n\n", [], "hyp is empty"),
        (bytes(range(256)), [], "binary"),
        ("u1 你好".encode("gbk"), [], "--encoding"),
        ("u1 a\nu1 b\n", [], "line 2: the id 'u1' is repeated"),
        ("x1 a\nx2 b\n", [], "no id in common"),
        ("a\nb\n", ["--format", "lines"], "unequal lengths"),
        ('{"id": "u1", "text": null}', [], "record 1: 'text' is null"),
        ("u1 a\n", ["--missing", "error"], "no hypothesis in hyp for 2 references"),
        ("u1 a\n", ["--unit", "letter"], "invalid choice"),
        ("u1 a\n", ["--encoding", "hex"], "unknown text encoding"),
        ("u1 a\n", ["--hyp-column", "x"], "no header with a column 'x'"),
    ],
)
def test_bad_input_is_status_2_and_one_message(command, hyp, options, cause, write, cli):
    if hyp is not None:
        write("hyp", hyp)
    status, out, err = cli(command, write("ref", REF), "hyp", *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_each_file_may_have_its_own_encoding(write, cli):
    ref, hyp = write("ref", "u1 你好".encode("gbk")), write("hyp", "u1 你好")
    assert (
        cli("score", ref, hyp, "--encoding", "gbk", "--hyp-encoding", "utf-8")[1][:9] == "%CER 0.00"
    )


def test_alignments_line_up_under_wide_characters(write, cli):
    out = cli("align", write("ref", "u1 打开 email 吧 3"), write("hyp", "u1 打 e mail 吧 三"))[1]
    assert out.splitlines()[1:4] == [
        "REF  打 开 email 吧 3",
        "HYP  打 e  mail  吧 三",
        "        S  S        S",
    ]


@pytest.mark.parametrize("width", [12, 31, 60])
def test_alignments_wrap_and_lose_nothing(width, write, cli):
    ref = "这是 a rather long 句子 with ข้าว " * 6 + "x" * 70
    out = cli("align", write("r", f"u1 {ref}"), write("h", "u1 a 句"), "--width", width)[1]
    rows = out.splitlines()[1:]
    assert max(map(wcswidth, rows)) <= width
    shown = "".join(row[5:] for row in rows if row.startswith("REF"))
    assert shown.replace(" ", "").replace("◌", "") == ref.replace(" ", "")


def shown_ids(out):
    return [line.split()[0] for line in out.splitlines() if "%" in line]


def test_choosing_utterances(files, cli):
    assert shown_ids(cli("align", *files)[1]) == ["u1", "u2", "u3"]
    assert shown_ids(cli("align", *files, "--errors-only")[1]) == ["u2", "u3"]
    assert shown_ids(cli("align", *files, "--worst", 1)[1]) == ["u2"]
    assert shown_ids(cli("align", *files, "--id", "u3", "--id", "u1")[1]) == ["u3", "u1"]
    assert cli("align", *files, "--id", "u7")[0] == 2


def test_alignments_as_json(files, cli):
    result = json.loads(cli("align", *files, "--json")[1])
    assert sum(each["errors"] for each in result["utterances"]) == result["score"]["errors"]
    assert result["utterances"][2]["alignment"][0] == {"op": "D", "ref": "good", "hyp": None}


def test_escape_codes_in_a_transcript_stay_text(write, cli):
    write("both.jsonl", json.dumps({"id": "\x1b]0;x\x07", "ref": "a\x1b[2J\x9b", "hyp": "\ud800"}))
    for options in ([], ["--json"]):
        out = cli("align", "both.jsonl", "--normalize", "none", *options)[1]
        assert "\\u001b[2J\\u009b" in out
        assert out.replace("\n", "").isprintable()


def test_normalize_keeps_ids_and_blank_lines(write, cli):
    assert cli("normalize", write("a", "U_1 Hi, 你好!\nU_2 [noise]\n"))[1] == "U_1 hi 你好\nU_2\n"
    assert (
        cli("normalize", write("b", "Hi 你好\n\nA b\n"), "--unit", "mixed")[1]
        == "hi 你 好\n\na b\n"
    )


def test_normalize_takes_a_sentence_on_standard_input_as_words(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"COVID-19 costs $5 (1999)")))
    assert cli("normalize", "--normalize", "en")[1] == "covid 19 costs 5 dollars 1999\n"


@pytest.mark.parametrize(
    ("ref", "hyp", "profile"),
    [
        ("twenty two cats", "22 cats", "en"),
        ("二十二只猫", "22只猫", "zh"),
        ("这个问题", "這個問題", "zh"),
        ("猫は二匹です", "猫は2匹です", "ja"),
        ("22 cats", "23 cats", None),
        ("電車で会う", "電車で合う", None),
    ],
)
def test_a_profile_that_would_plainly_matter_is_named(ref, hyp, profile, write, cli):
    files = write("ref", f"u1 {ref}"), write("hyp", f"u1 {hyp}")
    assert re.findall(r"--normalize (\w+)", cli("score", *files)[2]) == [profile] * bool(profile)
    assert "--normalize" not in cli("score", *files, "--normalize", profile or "en")[2]


def test_a_gate_of_a_bare_one_is_refused(write, cli):
    files = write("ref", "u1 a b"), write("hyp", "u1 a c")
    assert [cli("score", *files, "--max-rate", rate)[0] for rate in ("1", "1%", "1.0")] == [2, 1, 0]
