"""The report's file, and results in notebooks and Markdown. test_page.py opens it in a browser."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

import misheard
from misheard.data.json_output import json_pieces

HOSTILE = "<img/src=x>|`*@all_[a](b)"


def page_data(path):
    text = Path(path).read_text(encoding="utf-8")
    return json.loads(re.search(r'class="set">(.*?)</script>', text, re.S)[1])


def test_the_same_input_gives_the_same_bytes(write):
    for name in ("first.html", "second.html"):
        misheard.write_report(
            iter(["a b", "你好"]), {"x": ["a", "你号"], "y": iter(["b", ""])}, name
        )
    assert Path("first.html").read_bytes() == Path("second.html").read_bytes()


def test_columns_of_few_values_are_grouped_by(write, cli):
    rows = "".join(f"u{n},room{n % 2},note{n},a b,a\n" for n in range(4))
    assert cli("report", write("t.csv", f"id,room,note,ref,hyp\n{rows}"))[0] == 0
    assert list(page_data("report.html")["groups"]) == ["length", "room"]


def test_what_any_system_skips_is_left_out_for_all(write):
    systems = {"x": {1: "a", 2: "b"}, "y": {2: "b", 3: "c"}}
    misheard.write_report({1: "a", 2: "b", 3: "c"}, systems, "r.html", missing="skip")
    assert page_data("r.html")["ids"] == ["2"]


def test_only_audio_on_disk_is_linked_or_embedded(write):
    paths = {
        1: write("a b.wav", "RIFF"),
        2: write("secret.txt", "x"),
        3: "https://example.invalid/c.wav",
    }
    texts = dict.fromkeys(paths, "a")
    Path("out").mkdir()
    for embed, source in ((False, "../a%20b.wav"), (True, "data:audio/wav;base64,UklGRg==")):
        misheard.write_report(texts, {"x": texts}, "out/r.html", audio=paths, embed_audio=embed)
        assert page_data("out/r.html")["audio"] == {
            "sources": [source],
            "clips": [[0], "", "c.wav"],
        }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "ref"], "one of the inputs"),
        (["--audio", "."], "found no audio"),
        (["-o", "no/r.html"], "cannot write"),
    ],
)
def test_bad_input(options, message, write, cli):
    status, _, err = cli("report", write("ref", "u1 a"), write("hyp", "u1 b"), *options)
    assert (status, Path("ref").read_text()) == (2, "u1 a")
    assert message in err


@pytest.mark.slow
def test_five_librispeech_systems_make_under_3_mb(data, write, cli, needs_compiled):
    ref, *systems = sorted(
        (data / "librispeech/test-clean").glob("*.txt"), key=lambda path: path.stem != "ref"
    )
    assert (len(systems), cli("report", ref, *systems)[0]) == (5, 0)
    assert Path("report.html").stat().st_size < 3_000_000


def results():
    ref, hyp, options = {HOSTILE: f"{HOSTILE} b"}, {HOSTILE: "a b"}, {"normalize": "none"}
    yield misheard.analyze(ref, hyp, **options)
    yield misheard.compare(ref, {"old": ref, HOSTILE: hyp}, **options)


@pytest.mark.parametrize(
    "result", [*results(), misheard.align(HOSTILE, "a", normalize="none")], ids=type
)
def test_in_a_notebook_text_stays_text(result):
    tags, text = set(), []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), text.append
    parser.feed(result._repr_html_())
    assert "img" not in tags
    assert HOSTILE in "".join(text)


@pytest.mark.parametrize("result", list(results()), ids=type)
def test_in_markdown_text_stays_text(result):
    markdown = result.to_markdown()
    assert "\\<img/src=x\\>\\|\\`\\*@\u200ball\\_\\[a\\](b)" in markdown
    assert not re.search(r"(?<!\\)<img", markdown)


def test_a_score_in_a_notebook_and_from_the_command(write, cli):
    assert ">50.00</td>" in misheard.score("a b", "a")._repr_html_()
    out = cli("score", write("ref", "u1 a b"), write("hyp", "u1 a"), "--markdown")[1]
    assert "| all | 50.00 | 1 | 2 | 0 | 1 | 0 |" in out


def test_skipped_utterances_are_missing_and_not_extra(cli, write):
    ref, hyp = write("r.txt", "u1 a b\nu2 c d\n"), write("h.txt", "u1 a x\nu9 e\n")
    for command in ("report", "compare"):
        status, _, notes = cli(command, ref, f"b={ref}", hyp, "--missing", "skip")
        assert status == 0
        assert re.findall(r"(extra|missing) .*(.)\.txt.*: '(u\d)'", notes) == [
            ("missing", "h", "u2"),
            ("extra", "h", "u9"),
        ]
    assert page_data("report.html")["skipped"] == ["u2"]


def test_nested_causes_keep_their_indent():
    analysis = misheard.analyze("我去机场", "我去鸡场")
    assert "\n| &ensp;&ensp;" in analysis.to_markdown()
    assert ">&ensp;&ensp;" in analysis._repr_html_()


def test_keywords_cost_little_for_each_system(write):
    refs = [f"a word{number}" for number in range(1000)]
    keywords = [text.split()[1] for text in refs]
    misheard.write_report(refs, dict.fromkeys("xy", refs), "r.html", keywords=keywords)
    assert len(json.dumps(page_data("r.html")["systems"][1]["keywords"])) < 12 * len(keywords)


@pytest.mark.parametrize(
    ("refs", "message"),
    [
        (["a"] * 1_000_001, "1,000,000 utterances"),
        (["a " * 50_000] * 1501, "300,000,000 characters"),
    ],
)
def test_a_report_too_large_to_open_is_refused_before_scoring(write, refs, message):
    with pytest.raises(misheard.InputError, match=message):
        misheard.write_report(refs, {"x": refs}, "r.html", normalize=pytest.fail)
    assert not Path("r.html").exists()


def test_data_longer_than_a_browsers_strings_leaves_the_earlier_report(write, monkeypatch):
    write("r.html", "earlier")
    monkeypatch.setattr("misheard.report.document._LONGEST_STRING", 1000)
    with pytest.raises(misheard.InputError, match="too large for a browser"):
        misheard.write_report("a b", {"x": "a"}, "r.html")
    assert Path("r.html").read_text() == "earlier"


@pytest.mark.parametrize("size", [0, 1, 1000, 1001, 2000])
def test_json_in_pieces_is_the_same_json(size):
    rows = [{"n": n, "text": ['"好"', None]} for n in range(size)]
    value = {"rows": rows, "inner": [{"places": dict(enumerate(rows))}, 0, {}], "pair": (1, 2)}
    encoder = json.JSONEncoder()
    assert "".join(json_pieces(value, encoder)) == encoder.encode(value)
