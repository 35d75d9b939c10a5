"""Transcripts as people type them, as models mark them up, and as corpora annotate them."""

import io
import json
import sys
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import misheard

SPEECH = ["When does it leave?", "At 10:30, I think.", "Remember: bring a ticket.", "I will."]
HEARD = "when does it leave at 10:30 i think remember bring a ticket i will"
STARTS = [1, 5, 9, 14]
NAMED, NUMBERED = ["Host", "Dr. O'Neil"] * 2, ["Speaker 1", "Speaker 2"] * 2
TIMED_LAYOUTS = [
    "[00:00:{start:02}] {name}: {text}",
    "(0:{start:02}) {name}: {text}",
    "00:00:{start:02} {name}: {text}",
    "00:{start:02} - {name}: {text}",
    "[{start}.00s -> {start}.50s] {name}: {text}",
    "{name} (00:{start:02}):\n{text}",
    "{name} [00:00:{start:02}]: {text}",
    "{name}: [00:00:{start:02}] {text}",
    "{name}:\t00:{start:02}\t{text}",
    "{name}: (00:{start:02})\n{text}",
    "{name}  0:{start:02}  \n{text}",
    "{name}\t00:00:{start:02}\n{text}",
    "{name} 00:{start:02}\n{text}",
    "**{name}** (00:00:{start:02}):\n{text}",
    "**{name} (00:00:{start:02}):**\n{text}",
    "[{name} 00:{start:02}]: {text}",
    "[{name}] 00:00:{start:02}\n{text}",
    "[00:00:{start:02}]\n{name}: {text}",
    "00:00:{start:02}\n{name}\n{text}",
]
UNTIMED_LAYOUTS = ["{name}: {text}", "{name}:\t{text}", "{name}:\n{text}", "**{name}:** {text}"]
UNTIMED_LAYOUTS += ["[{name}]: {text}", "{name}：{text}", "- {name}: {text}", "{name} : {text}"]


def paragraphs(layout, names=NAMED):
    turns = zip(names, STARTS, SPEECH, strict=True)
    return [layout.format(name=name, start=start, text=text) for name, start, text in turns]


def turns_of(path):
    return [(x.speaker, x.start, x.text) for x in misheard.read(path).segments]


def counts(*paths, **options):
    result = misheard.score(*misheard.read_pair(*paths), **options)
    return result.errors, result.ref_len


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("names", [NAMED, NUMBERED])
@pytest.mark.parametrize("layout", TIMED_LAYOUTS + UNTIMED_LAYOUTS)
def test_each_layout_gives_speakers_times_and_speech(layout, names, gap, write):
    path = write("a.txt", gap.join(paragraphs(layout, names)))
    starts = STARTS if layout in TIMED_LAYOUTS else [None] * 4
    assert turns_of(path) == list(zip(names, starts, SPEECH, strict=True))
    assert counts(path, write("h.txt", HEARD)) == counts("h.txt", path) == (0, 14)


def test_names_in_lower_case_are_labels_if_they_open_every_line(write):
    turns = turns_of(write("a.txt", "left: a\nright: b\n" * 3))
    assert turns == [("left", None, "a"), ("right", None, "b")] * 3


def test_a_time_that_ends_a_paragraph_starts_the_next(write):
    path = write("a.txt", "I: a #00:00:02-5#\n\nB: b #00:00:04-0#\n\nI: c #00:00:07-1#\n\nB: d")
    assert turns_of(path) == [("I", 0, "a"), ("B", 2.5, "b"), ("I", 4, "c"), ("B", 7.1, "d")]


def test_what_is_left_out_is_named(write, cli):
    turns = "\n\n".join(paragraphs("{name}  0:{start:02}\n{text}"))
    text = f"---\ntags: a\n---\nCall 7\nDate: 3 May\n\n{turns}\n## End\nTranscribed by https://a.b"
    _, out, err = cli("score", write("r.txt", text), write("h.txt", HEARD))
    assert "[ 0 / 14," in out
    assert all(part in err for part in ("r.txt, as not speech", "Call 7", "'Host'", "End", "times"))


@pytest.mark.parametrize(
    "text",
    [
        "Note: it is late\nwe left\nthey stayed",
        "he said: go\nshe said: no\nhe said: yes",
        "10:30 is too late\nwe left",
        "他说：走吧\n原因如下：下雨\n他说：不走",
        "Note: a\nNote: b\nTip: c\nTip: d\n" + "we left\n" * 60,
    ],
)
def test_speech_before_a_colon_stays(text, write):
    refs, _ = misheard.read_pair(write("r.txt", text), write("h.txt", text))
    assert refs.texts == text.splitlines()


def test_an_id_is_no_part_of_a_name(write):
    texts = misheard.read(write("a.txt", "A_1 Speaker 1: a\nA_2 Speaker 2: b\n"))
    assert dict(texts) == {"A_1": "a", "A_2": "b"}


@pytest.mark.parametrize("name", ["r.txt", "r.srt", "-"])
@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("a cold\nrest", (0, 3)),
        ("diagnosis a cold\nplan rest", (0, 5)),
        ("diagnosis a cold\nrest", (1, 5)),
    ],
)
def test_the_other_side_settles_a_doubt(name, heard, expected, write, monkeypatch):
    lines = ["Diagnosis: a cold", "Plan: rest"]
    if name != "r.txt":
        lines = [f"00:0{at},000 --> 00:0{at},900\n{line}\n" for at, line in enumerate(lines)]
    text = "\n".join(lines)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert counts(name if name == "-" else write(name, text), write("h.txt", heard)) == expected


def test_a_name_that_is_also_said_stays_a_label(write):
    ref = write("r.txt", "Host: over to you, Guest\nGuest: thanks\nHost: go on\nGuest: yes")
    assert counts(ref, write("h.txt", "over to you guest thanks go on yes")) == (0, 8)


def test_format_lines_reads_every_word(write):
    text = "Speaker 1: a\nSpeaker 2: b"
    assert misheard.read(write("a.txt", text), format="lines").texts == text.split("\n")


@pytest.mark.parametrize("in_table", [False, True])
def test_word_documents(in_table, write):
    document = docx.Document()
    document.add_heading("Call 7")
    if in_table:
        times = [f"00:{start:02}" for start in STARTS]
        table = document.add_table(0, 3)
        for row in [("Time", "Speaker", "Text"), *zip(times, NAMED, SPEECH, strict=True)]:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
    else:
        for text in paragraphs("{name}   0:{start:02}\n{text}"):
            document.add_paragraph(text)
    Path("refs").mkdir()
    document.save("refs/a.docx")
    write("refs/~$a.docx", "Word's lock")
    assert turns_of("refs") == list(zip(NAMED, STARTS, SPEECH, strict=True))


def test_tracked_changes_count_as_accepted(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("the ")._p
    for change, run in (("del", "<w:delText>fairy</w:delText>"), ("ins", "<w:t>ferry</w:t>")):
        paragraph.append(parse_xml(f"<w:{change} {nsdecls('w')}><w:r>{run}</w:r></w:{change}>"))
    document.save(tmp_path / "a.docx")
    assert misheard.read(tmp_path / "a.docx").texts == ["the ferry"]


AS_JSON = (
    '[{"Start":0,"End":2,"Speaker":0,"Content":"a b"},'
    '{"Start":3,"End":4,"Speaker":1,"Content":"c"}]'
)


@pytest.mark.parametrize("name", ["call.txt", "cell.jsonl"])
@pytest.mark.parametrize(
    "answer",
    [
        "[0.00][S01]a b[2.00][3.00][S02]c[4.00]",
        "[0][S01] a b[2]\n[3][S02] c",
        "<|im_start|>[0.00][S01]a b[3.00][S02]c[4.00]",
        AS_JSON,
        f"assistant\n```json\n{AS_JSON}\n```",
        f"assistant\n{AS_JSON[:-3]}",
        f'assistant\n{AS_JSON[:-1]},{{"Start":4,"En',
    ],
)
def test_a_models_turns_in_a_file_or_a_cell(answer, name, write):
    ref = write("r.stm", "call 1 A 0 2 a b\ncall 1 B 3 4 c\n")
    rows = [{"id": "call", "text": answer}, {"id": "other", "text": ""}]
    hyp = write(name, answer if name == "call.txt" else "\n".join(map(json.dumps, rows)))
    assert [turn[1:] for turn in turns_of(hyp)[:2]] == [(0, "a b"), (3, "c")]
    result = misheard.score(misheard.read(ref), misheard.read(hyp), speakers="cp")
    assert (result.errors, result.ref_len) == (0, 3)


def test_broken_json_in_a_cell_is_named(write):
    with pytest.raises(misheard.InputError, match="text 'u2': its turns are not valid JSON"):
        misheard.read(write("a.txt", 'u1 a\nu2 [{"Content" a}]\n'))


@pytest.mark.parametrize("profile", ["basic", "en", "de", "zh", "ja", "ko"])
@pytest.mark.parametrize(
    "marked",
    [
        "language English<asr_text>hello there",
        "language Chinese,English <asr_text>hello there",
        "[0.32][S01]hello there[2.10]",
        "[00:01 - 00:05] [Speaker 1] hello [inaudible 00:04:12] there",
        "hello [laughter-there] [vocalized-noise]",
    ],
)
def test_every_profile_drops_headers_times_and_notes(marked, profile):
    assert misheard.wer(["hello there", marked], [marked, "hello there"], normalize=profile) == 0


@pytest.mark.parametrize(
    ("marked", "ways_to_say"),
    [
        (
            "[laughter-i] th[ink]- them_1 {weatherwise} [lem'me/let]",
            ["i th them weatherwise lem'me"],
        ),
        ("o/ 어/ 전+ 전화 (3시)/(세 시)에* b/", ["어 전 전화 3시에", "어 전 전화 세 시에"]),
        ("(F えー)(L (A エヌ;Ｎ)の<H>)(? 話,花)<雑音>", ["えーエヌの話", "えーNの話"]),
        ("[SONANT]好的+我们[*]<_>走&嗯&", ["好的我们走嗯"]),
    ],
)
def test_the_marks_of_corpora(marked, ways_to_say, write):
    for said in ways_to_say:
        assert counts(write("r.txt", f"u1 {marked}"), write("h.txt", f"u1 {said}"))[0] == 0
    assert counts("r.txt", write("h.txt", f"u1 {said} x"))[0] == 1


def test_the_lines_of_switchboard_and_ksponspeech(write):
    texts = misheard.read(write("a.text", "sw9001A-ms98-a-0001 0.50 2.125 hi\n"))
    assert [(x.speaker, x.start, x.end, x.text) for x in texts.segments] == [
        ("sw9001A", 0.5, 2.125, "hi")
    ]
    assert dict(misheard.read(write("a.trn", "a/K_1.pcm :: 네 (1)/(일)\n"))) == {
        "a/K_1.pcm": "네 { 1 / 일 }"
    }


def test_chunks_are_joined_in_their_order_whatever_the_rows_are(write):
    chunks = [("x", 10, "a b c", "c"), ("y", 0, "d", "e"), ("x", 2, "a b c", "a b")]
    keys = ("parent_id", "chunk_index", "text", "pred_text")
    rows = [json.dumps(dict(zip(keys, chunk, strict=True))) for chunk in chunks]
    refs, hyps = misheard.read_pair(write("m.jsonl", "\n".join(rows)))
    assert (dict(refs), dict(hyps)) == ({"x": "a b c", "y": "d"}, {"x": "a b c", "y": "e"})
    with pytest.raises(misheard.InputError, match="each chunk of 'x' its own chunk_index"):
        misheard.read_pair(write("m.jsonl", "\n".join(rows + rows[:1])))


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        (
            "A001 call my sister\nA002 10:30\nA003 11:45",
            "A001 call my sister\nA002 9:30\nA003 8",
            2,
        ),
        ("Monday 10:30", "Tuesday 11:45", 2),
        (
            "lights on\nplay jazz\n" + "Reminder: buy milk\nMessage: running late\n" * 2,
            "lights off\nplay chess\n" + "Reminder: buy milk\nMessage: running late\n" * 2,
            2,
        ),
        ("Interviewer: Ann\nLocation: Leeds\n\nInterviewer: Hello.\n\nGuest: Hi.", "hello hi", 0),
        ("c1 Agent: good morning Customer: hello", "c1 good morning hello", 0),
        ("c1 Patient: aged forty\nc2 yes", "c1 aged forty\nc2 yes", 1),
    ],
)
def test_speech_is_not_taken_for_the_layout_nor_the_layout_for_speech(ref, hyp, expected, write):
    paths = Path(write("ref.txt", ref)), Path(write("hyp.txt", hyp))
    assert misheard.score(*paths).errors == expected
