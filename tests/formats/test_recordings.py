"""Files that hold one recording, and folders of them."""

import json
from pathlib import Path

import pytest
from test_formats import SAVED

import misheard
from misheard.data.segments import Word
from misheard.formats.reading import read_sides

WORDS = "hello x < 5 and y > 3 <unk> r&d 42 bye"
FILES = {
    "a.srt": """\
2
00:00:03,000 --> 00:00:04,000
{\\an8}<font color="red">R&D</font>
42

1
00:00:01,000 --> 00:00:03,000
<i>Hello,</i>
x < 5 and y > 3 <unk>
3
00:00:04.000-->00:00:05.000

Bye.
""",
    "a.vtt": """\
WEBVTT - a title
Kind: captions

STYLE
::cue { color: red }

NOTE not
spoken

intro
00:01.000 --> 00:03.000 align:start
<v Speaker One>Hello,</v> x &lt; 5 and <c.loud>y</c> &gt; 3 <unk>

00:00:03.000 --> 00:00:05.000
R&amp;D <00:00:04.000>42
<ruby>bye<rt>bai</rt></ruby>
""",
    "a.json": json.dumps({"text": f" {WORDS}", "segments": [{"id": 0, "text": "x"}]}, indent=2),
    "a.mp3.json": json.dumps({"segments": [{"text": WORDS[:5]}, {"text": WORDS[6:]}]}),
    "a.tsv": f"start\tend\ttext\n0\t1\t{WORDS[:5]}\n1\t2\t{WORDS[6:]}\n",
    "a.csv": f"start,end,speaker,text\n0,1,s1,{WORDS[:5]}\n1,2,s2,{WORDS[6:]}\n",
    "a.wav.json": json.dumps([{"id": 1, "seek": 0, "start": 0, "end": 1, "text": WORDS}]),
    "a.log": f"[00:00.000 --> 00:01.000]  {WORDS[:5]}\n[00:01.000 --> 00:02.000] >> {WORDS[6:]}",
    "a.nlp": "token|speaker|ts|endTs|punctuation|case|tags\n"
    + "".join(f"{word}|0|||,|LC|[]\n" for word in WORDS.split()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_a_recording_is_one_text_however_it_is_cut_and_saved(name, saved, write):
    texts = misheard.read(write(name, SAVED[saved](FILES[name])))
    assert list(texts) == ["a"]
    assert misheard.normalize(texts["a"]) == misheard.normalize(WORDS)


@pytest.mark.parametrize("name", ["a.srt", "a.vtt", "a.json", "a.nlp"])
def test_it_is_recognised_without_its_extension(name, write):
    assert misheard.read(write("unnamed", FILES[name])).format == name[2:]


def test_a_recording_pairs_with_another_or_with_text(write):
    hyp = write("call1.engine.srt", FILES["a.srt"])
    for ref in (
        write("other.vtt", FILES["a.vtt"]),
        write("lines.txt", WORDS.replace(" x", "\n\nx")),
        write("keyed.txt", f"call0\ncall1 {WORDS}\n"),
    ):
        result = misheard.score(*misheard.read_pair(ref, hyp))
        assert (result.errors, result.ref_len) == (0, 11)
    with pytest.raises(misheard.InputError, match="name the file after its id"):
        misheard.read_pair(write("others.txt", "u1 a\nu2 b\n"), hyp)


def test_scrolling_captions_are_not_read_twice(write):
    cues = ["one<00:00.500><c> two</c>", "one two", "one two\nthree<00:02.500><c> four</c>"]
    text = "".join(f"\n00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n" for n, cue in enumerate(cues))
    assert misheard.read(write("a.vtt", f"WEBVTT\n{text}"))["a"] == "one two\nthree four"


def test_a_folder_has_a_recording_in_each_file(write):
    for folder in ("ref/day1", "hyp"):
        Path(folder).mkdir(parents=True)
    for name, text in {
        "day1/a.txt": WORDS,
        "b1.lab": "b1 one\ntwo",
        "README.txt": "x",
        "a.wav": "\0",
    }.items():
        write(f"ref/{name}", text)
    write("hyp/a.mp3.srt", FILES["a.srt"])
    write("hyp/b1.txt", "")
    write("hyp/._a.txt", b"\0\xff")
    result = misheard.score(*misheard.read_pair("ref", "hyp"))
    assert {each.id: each.errors for each in result.utterances} == {"a": 0, "b1": 2}
    write("hyp/a.vtt", FILES["a.vtt"])
    with pytest.raises(misheard.InputError, match=r"the same recording.*--format"):
        misheard.read("hyp")
    assert list(misheard.read("hyp", format="vtt")) == ["a"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\na\n\n2\n00:00:02,000 -> 00:00:03,000\nb",
            "line 6",
        ),
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\na\n\n2\nb\n",
            "line 5: expected a cue's times",
        ),
        ("a.srt", "1\n00:00:01,000 --> soon\na\n", "line 2"),
        ("a.srt", "00:01,000 --> 00:02,000\na\n\n00:02,000 00:03,000\nb", "line 4: broken times"),
        ("a.srt", "1\n00:99:02,000 --> 00:00:01,000\na\n", "line 2: broken times"),
        ("a.srt", "just words\n", "line 1: expected a cue's times"),
        ("a.srt", "", "is empty"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\na\n\nstray words\n", "line 6"),
        ("a.nlp", "token|speaker|ts\na|0|\nb|0\n", "line 3: 2 fields where the header has 3"),
        ("a.nlp", "a|0|\n", "line 1: expected the header"),
        ("a.json", '{\n"segments": [\n{"text": "a"},\n{"text" "b"}]}', "line 4: not valid JSON"),
        ("a.json", '{"segments": [{"text": "a"}, {"start": 1}]}', "segment 2"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(name, content, message, write):
    with pytest.raises(misheard.InputError, match=message):
        misheard.read(write(name, content))


def srt(*cues):
    return "".join(f"{n}\n00:0{n},000 --> 00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues, 1))


@pytest.mark.parametrize(
    ("cues", "said"),
    [
        (["<u>a</u> b", "a b", "a <u>b</u>", "<u>c</u>"], "a b c"),
        (["a", "a\nb", "b\nc"], "a b c"),
        (["no", "no", "no\nway", "x", "y", "z"], "no no no way x y z"),
        (["<b>a</b> b", "a <b>b</b>", "<b>a</b> b", "a <b>b</b>"], "a b a b"),
        (["<b>a</b> b c", "<b>a b</b> c", "<b>a b c</b>"], "a b c"),
        (["no way", "<i>no way</i>"], "no way no way"),
        (["a", "a b", "a b c.", "d", "d e", "d e"], "a b c. d e d e"),
        (["今", "今天", "今天开会"], "今天开会"),
        (["a", "a b", "a b\nc", "a b\nc d", "c d\ne", "c d\ne f"], "a b c d e f"),
        (["a\nb\nc", "b\nc\nd", "c\nd\ne"], "a b c d e"),
        (["I", "I do", "I do so", *"stuvwx"], "I I do I do so s t u v w x"),
        (["<v A>a</v><v B>b</v>", "1:23.45"], "a b 1:23.45"),
    ],
)
def test_what_is_shown_again_is_not_said_again(cues, said, write):
    assert misheard.read(write("a.srt", srt(*cues)))["a"].split() == said.split()


def test_a_first_word_is_not_lost_as_an_id(write):
    hyp = write("q.srt", srt("2020 was long", "2021 too"))
    assert misheard.wer(*misheard.read_pair(write("a.txt", "2020 was long\n2021 too"), hyp)) == 0
    ref, hyp = write("b.txt", "Q3 was long"), write("q.srt", srt("Q3 was long"))
    with pytest.raises(misheard.InputError, match="--format"):
        misheard.read_pair(ref, hyp)
    assert misheard.wer(*misheard.read_pair(ref, hyp, format="lines")) == 0
    Path("folder").mkdir()
    write("folder/stop.txt", "stop it")
    write("folder/1.txt", "1 2 go")
    assert dict(misheard.read("folder")) == {"1": "1 2 go", "stop": "stop it"}
    with pytest.raises(misheard.InputError, match="have no order"):
        misheard.read_pair("folder", write("lines.txt", "a\nb"))


@pytest.mark.parametrize(("name", "content"), [("a.json", '{"u1": "x"}'), ("a.txt", "u1 a\nu2 b")])
def test_a_folder_refuses_a_file_that_is_not_one_recording(name, content, write):
    write(name, content)
    with pytest.raises(misheard.InputError, match="not the transcript of one recording"):
        misheard.read(".")


def test_files_read_one_by_one_pair_as_they_do_together(write):
    rows = [("u2", 5, "c"), ("u1", 0, "a b")]
    rows = [
        {"id": key, "recording_id": "r", "start": at, "duration": 1, "text": text}
        for key, at, text in rows
    ]
    ref, hyp = write("s.jsonl", "\n".join(map(json.dumps, rows))), write("r.srt", srt("a", "b x"))
    assert misheard.wer(misheard.read(ref), misheard.read(hyp)) == 1 / 3
    assert misheard.wer(*misheard.read_pair(ref, hyp)) == 1 / 3


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.vtt", "WEBVTT\n\n01:00.500 --> 01:02.000\n<v A>hello there"),
        ("a.tsv", "start\tend\tspeaker\ttext\n60500\t62000\tA\thello there"),
        ("a.csv", "Start,End,Speaker,Text\n60.5,62,A,hello there"),
        ("a.csv", "start;end;speaker;text\n60,5;62;A;hello there"),
        ("a.csv", "start;end;speaker;text\n00:01:00,500;0:01:02;A;hello there"),
    ],
)
def test_a_recording_keeps_its_times_and_speakers(name, content, write):
    [segment] = misheard.read(write(name, content)).segments
    assert segment[:7] == ("a", "a", "", "A", 60.5, 62, "hello there")


@pytest.mark.parametrize(
    ("details", "confidence"),
    [
        ({"id": "a", "alignment": {"word": [["", 0, 1, None], ["hi", 1, 0.5, -7]]}}, None),
        ({"id": "a", "words": [{"word": "hi", "start": 1, "end": 1.5, "score": 0.5}]}, 0.5),
        ({"start": 1, "end": 1.5, "confidence": 0.5}, 0.5),
    ],
)
def test_rows_keep_their_words(details, confidence, write):
    texts = misheard.read(write("a.json", json.dumps([{"text": "hi", **details}])))
    assert texts.words == {"a": [Word("hi", 1, 1.5, confidence)]}


@pytest.mark.parametrize("hyp", ["call7 a b c x", "a b c x", "a\nb c\nx", "3rd b c d"])
def test_whole_recordings_are_read_without_knowing_how_they_will_be_scored(hyp, write):
    refs, [hyps] = read_sides(write("r.txt", "call7-1 a b\ncall7-2 c d"), [write("h.txt", hyp)])
    result = misheard.score(refs, hyps, resegment=True)
    assert (result.errors, result.ref_len) == (1, 4)
    with pytest.raises(misheard.InputError, match=r"--format|no id in common"):
        misheard.score(refs, hyps)


@pytest.mark.parametrize(
    ("cues", "said"),
    [
        (["<v A>a</v><v.loud B C>b\nc</v>"], [("A", "a"), ("B C", "b\nc")]),
        (
            ["Host: a", "b", "Guest (2): c: d"],
            [("Host", "a"), ("Host", "b"), ("Guest (2)", "c: d")],
        ),
        (["主持人：你好", "嘉宾：好"], [("主持人", "你好"), ("嘉宾", "好")]),
        (["[SPEAKER_00]: a", "b", "c"], [("SPEAKER_00", text) for text in "abc"]),
        (["Note: a", "b"], [(None, "Note: a"), (None, "b")]),
        (["He said: a", "She wrote: b"], [(None, "He said: a"), (None, "She wrote: b")]),
        (["At 10:30", "At 10:45"], [(None, "At 10:30"), (None, "At 10:45")]),
    ],
)
def test_speakers_come_from_voices_and_from_names_that_start_the_cues(cues, said, write):
    segments = misheard.read(write("a.srt", srt(*cues))).segments
    assert [(each.speaker, each.text) for each in segments] == said


def test_teams_pads_no_times_and_may_put_a_blank_line_before_the_text(write):
    cues = "WEBVTT\n\n0:0:7.90 --> 0:0:7.500\n<v Ann>hi</v>\n\n0:1:15.2 --> 1:2:17.950\n\nbye\n"
    said = misheard.read(write("a.vtt", cues)).segments
    assert [(x.start, x.end, x.text) for x in said] == [(7.09, 7.5, "hi"), (75.002, 3737.95, "bye")]


@pytest.mark.parametrize("clock", ["0:01:00.38", {"original": "0:01:0.3800000", "U01": "0:01:0.3"}])
def test_chimes_sessions_whose_ref_is_a_microphone(clock, write):
    Path("dev").mkdir()
    turn = {"start_time": clock, "end_time": clock, "speaker": "P05", "ref": "U02"}
    turn["words"] = "the blue [inaudible 0:01:00.38]"
    for session in ("S02", "S09"):
        write(f"dev/{session}.json", json.dumps([turn | {"session_id": session}]))
    said = misheard.read("dev").segments
    assert [(x.recording, x.start, x.text) for x in said] == [
        (session, 60.38, "the blue [inaudible]") for session in ("S02", "S09")
    ]
    write("dev/S10.txt", "the red")
    with pytest.raises(misheard.InputError, match="beside files of another kind"):
        misheard.read("dev")


def test_times_inside_a_cue_are_its_words(write):
    texts = misheard.read(
        write("a.vtt", "WEBVTT\n\n00:01.000 --> 00:03.000\na<00:01.500><c> b</c>")
    )
    assert [word[:3] for word in texts.words["a"]] == [("a", 1, 1.5), ("b", 1.5, 3)]


def test_subtitles_in_several_languages_meet_their_references(write):
    Path("hyp").mkdir()
    write("hyp/a1.en.srt", srt("yes")), write("hyp/b1.es-419.srt", srt("no"))
    assert misheard.wer(*misheard.read_pair(write("ref.txt", "a1 yes\nb1 si"), "hyp")) == 0.5


def test_each_form_of_a_real_whisper_result_has_the_same_times(data):
    forms = [
        misheard.read(data / f"formats/whisper/punctuations.mp3.{x}") for x in ("srt", "vtt", "tsv")
    ]
    assert [[each[4:6] for each in form.segments] for form in forms] == [[(0.38, 2.76)]] * 3


STEREO = "".join(f"call {side} {n} 1 {x}\n" for side in "AB" for n, x in enumerate("abc"))


@pytest.mark.parametrize(
    ("name", "ref", "options"),
    [("ref.txt", "call a b c", {}), ("ref.stm", "call 1 s 0 3 a b c", {"speakers": "cp"})],
)
def test_a_ctm_with_the_same_speech_on_two_channels(name, ref, options, write):
    def score(ctm):
        return misheard.score(*misheard.read_pair(write(name, ref), write("h.ctm", ctm)), **options)

    assert (score(STEREO).errors, score(STEREO).ref_len) == (0, 3)
    with pytest.raises(misheard.InputError, match=r"h\.ctm: the channels A and B of 'call'"):
        score(STEREO.replace("B 2 1 c", "B 2 1 x"))


@pytest.mark.parametrize("order", [1, -1])
def test_a_report_takes_one_recording_in_mixed_formats(order, cli, write):
    nlp = "token|speaker|ts|endTs|punctuation|case|tags\na|0||||LC|[]\nb|0||||LC|[]\n"
    systems = [write("x.ctm", "call A 0 1 a\n"), write("call.y.nlp", nlp), write("z.txt", "a\nc")]
    status, _, message = cli("report", write("call.ref.nlp", nlp), *systems[::order])
    assert (status, "wrote report.html" in message) == (0, True)
