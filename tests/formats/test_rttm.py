import pytest

import misheard

RTTM = """;; a comment
SPKR-INFO call 1 <NA> <NA> <NA> unknown A <NA>
SPEAKER call 1 0.1 0.2 <NA> <NA> A <NA> <NA>
SPEAKER\tcall\t1\t2.5\t2\t<NA>\t<NA>\tB\t<NA>

SPEAKER call 1 2.5 2 <NA> <NA> B <NA> <NA>
"""
TURNS = [("call", "A", 0.1, 0.3), ("call", "B", 2.5, 4.5), ("call", "B", 2.5, 4.5)]


def turns(texts):
    return [(each.recording, each.speaker, each.start, each.end) for each in texts.segments]


@pytest.mark.parametrize("name", ["a.rttm", "a.txt", "rttm"])
def test_turns_have_speakers_and_times_but_no_text(write, name):
    texts = misheard.read(write(name, RTTM))
    assert turns(texts) == TURNS
    assert (len(texts), texts.lists_turns, texts.has_text) == (1, True, False)


def test_a_folder_is_read_as_one_file(write, tmp_path):
    write("a.rttm", RTTM)
    write("b.rttm", "SPEAKER other 1 0 1 <NA> <NA> A <NA> <NA>\n")
    write("silent.rttm", "")
    assert turns(misheard.read(tmp_path)) == [*TURNS, ("other", "A", 0, 1)]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("SPEAKER call 1 0,5 1 <NA> <NA> A <NA> <NA>", "not a start and a duration"),
        ("SPEAKER call 1 2 -1 <NA> <NA> A <NA> <NA>", "not a start and a duration"),
        ("SPEAKER call 1 nan 1 <NA> <NA> A <NA> <NA>", "not a start and a duration"),
        ("SPEAKER call 1 0 1 <NA> <NA> Host One <NA> <NA>", "no spaces"),
        ("SPEAKER call 1 0 1 <NA> <NA> <NA> <NA> <NA>", "no speaker"),
        ("call 1 0 1 A", "an RTTM line is"),
    ],
)
def test_a_broken_line_is_named(write, line, problem):
    with pytest.raises(misheard.InputError, match=f"line 7: .*{problem}"):
        misheard.read(write("a.rttm", RTTM + line))


def test_real_meetings(data):
    texts = misheard.read(data / "diarization/ami/ref.rttm")
    assert len(set(texts.recordings.values())) == 16
    assert turns(texts)[0] == ("EN2002a.Mix-Headset", "MEE071", 106.183, 106.808)
