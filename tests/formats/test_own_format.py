"""`Transcripts` as another package's format builds them."""

import pytest

import misheard
from misheard import Format, InputError, Segment, Transcripts, Word
from misheard.formats.format_table import Request
from misheard.formats.source import Source


def plain(texts, segments):
    return Transcripts([*texts], [*texts.values()], source="toy", format="toy", segments=segments)


def two_turns(second, **names):
    return [
        Segment(speaker="A", start=0, end=2, text=f"a {second}", **names),
        Segment(speaker="B", start=2, end=4, text="c d", **names),
    ]


def words(second):
    said = zip(["a", second, "c", "d"], "AABB", strict=True)
    return [Word(text, at, at + 1, None, speaker) for at, (text, speaker) in enumerate(said)]


def word_segments(second):
    return [Segment("m", "m", "", x.speaker, x.start, x.end, x.text, (x,)) for x in words(second)]


def text_each(second, **names):
    a, b = two_turns(second, **names)
    segments = [a._replace(id="u1"), b._replace(id="u2")]
    return plain({"u1": f"a {second}", "u2": "c d"}, segments)


def text_for_each_speaker(second):
    segments = [each._replace(id=each.speaker) for each in word_segments(second)]
    return plain({"A": f"a {second}", "B": "c d"}, segments)


# A says "a" and a second word, and then B says "c d".
MEETINGS = {
    "one text": lambda x: plain({"m": f"a {x} c d"}, two_turns(x, id="m", recording="m")),
    "no recording": lambda x: plain({"m": f"a {x} c d"}, two_turns(x, id="m")),
    "no id": lambda x: plain({"m": f"a {x} c d"}, two_turns(x, recording="m")),
    "no names": lambda x: plain({"m": f"a {x} c d"}, two_turns(x)),
    "a segment a word": lambda x: plain({"m": f"a {x} c d"}, word_segments(x)),
    "only words": lambda x: plain({"m": f"a {x} c d"}, [Segment("m", words=(*words(x),))]),
    "a text each": lambda x: text_each(x, recording="m"),
    "a text each, no recording": text_each,
    "a text a speaker": text_for_each_speaker,
    "of_turns": lambda x: Transcripts.of_turns(two_turns(x, recording="m")),
    "of_recordings": lambda x: Transcripts.of_recordings({"m": f"a {x} c d"}, two_turns(x)),
}


@pytest.mark.parametrize("metric", ["cp", "tcp", "orc"])
@pytest.mark.parametrize("hyp", MEETINGS)
@pytest.mark.parametrize("ref", MEETINGS)
def test_one_word_in_four_is_wrong_however_a_meeting_is_given(ref, hyp, metric):
    score = misheard.score(MEETINGS[ref]("b"), MEETINGS[hyp]("x"), speakers=metric)
    assert (score.errors, score.ref_len) == (1, 4)


def test_a_recording_is_found_by_its_id_where_one_speaker_was_heard_in_each():
    texts = {"m": "a b c d", "n": "a b c d"}
    ref = plain(texts, two_turns("b", id="m") + two_turns("b", id="n"))
    hyp = plain(texts, [Segment(key, speaker="X") for key in texts])
    assert misheard.score(ref, hyp, speakers="cp").errors == 8


def test_a_text_without_segments_is_still_scored():
    ref = plain({"m": "a b c d", "n": "a b c d"}, two_turns("b", id="m") + two_turns("b", id="n"))
    hyp = plain({"m": "a b c d", "n": "a b"}, two_turns("b", id="m"))
    assert misheard.score(ref, hyp, speakers="cp").errors == 2


def test_texts_of_one_segment_have_its_speaker_and_times():
    texts = text_each("b")
    assert (texts.speakers, texts.times) == ({"u1": "A", "u2": "B"}, {"u1": (0, 2), "u2": (2, 4)})


def test_words_go_to_turns_by_their_times():
    score = misheard.score(MEETINGS["of_turns"]("b"), Transcripts.of_words(word_segments("x")))
    assert (score.errors, score.signature.settings["segments"]) == (1, "by-time")


def test_a_reader_need_not_name_its_file_or_format(write):
    toy = Format("toy", (".toy",), lambda source, request: Transcripts.of_texts(source.lines()))
    [texts] = toy.read_sides(Source(write("a.toy", "a b"), "utf-8"), Request({"ref": None}))
    assert (texts.source, texts.format, texts.keyed) == ("a.toy", "toy", False)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Transcripts.of_texts(["a"], ["u1", "u2"]), "1 text but 2 values under 'id'"),
        (lambda: Transcripts.of_texts(["a"], fields={"age": []}), "0 values under 'age'"),
        (lambda: Transcripts.of_texts(["a", "b"], ["u1", "u1"]), "the id 'u1' is repeated"),
        (lambda: Transcripts.of_texts(["a"]).replace(texts=[]), "0 texts but 1 value"),
        (lambda: Transcripts.of_turns([]), "no segment to score"),
        (lambda: Transcripts.of_turns([Segment(start=1, text="a")]), "both a start and an end"),
        (lambda: Transcripts.of_diarization([Segment(speaker="A")]), "its recording's name"),
        (lambda: Transcripts.of_words([Segment(text="a")]), "its recording, start and end"),
        (lambda: Transcripts.of_recordings({"m": "a"}, [Segment("n")]), "'n', which no text has"),
        (lambda: plain({"m": "a", "n": "b"}, [Segment(text="a")]), "'', which no text has"),
        (lambda: plain({"m": "a"}, [Segment("m", "x"), Segment("m", "y")]), "several recordings"),
    ],
)
def test_what_cannot_be_scored_is_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()
