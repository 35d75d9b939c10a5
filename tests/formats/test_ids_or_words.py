"""Whether the lines of two text files start with ids."""

import pytest

import misheard
from misheard.pairing.speakers import find_speakers


def read(write, ref, hyp, **options):
    return misheard.read_pair(write("ref.txt", ref), write("hyp.txt", hyp), **options)


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("u1 a b\nu2 c\n", "u2 c\nu1 a\n"),
        ("u1 a b\nu2 c\nu3 d\n", "u2\n"),
        ("u1\nu2\n", "u1 uh\nu2 um\n"),
        ("Utt1 hello\n", "Utt1 hullo\n"),
        ("BAC009S0764W0121 你好\n", "BAC009S0764W0121 你号\n"),
        ("007 hello\n", "007 hullo\n"),
        ("1 good day\n2 bye\n", "1 good\n2 by\n"),
        ("录音1 你好\n录音2 再见\n", "录音2 在见\n录音1 你好\n"),
        ("会议室甲的第一段录音_01 你好\n", "会议室甲的第一段录音_01 你好\n"),
        ("intro\twelcome all\noutro\tbye\n", "outro\tby\nintro\twelcome\n"),
        ("u1 a\nintro b\nu3 c\n", "u3 c\nintro b\nu1 a\n"),
        ("u1 1 2 3\nu2 4 5\n", "u1 1 2\nu2 4 5\n"),
    ],
)
def test_ids(ref, hyp, write):
    assert [side.format for side in read(write, ref, hyp)] == ["kaldi"] * 2


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("the cat sat\nthe dog ran\n", "the cat sit\nthe dog ran\n"),
        ("Well, yes\nNo way\n", "well yes\nno way\n"),
        ("hello world\n\na\nfine day\n", "hello word\nuh\nb\nfine day\n"),
        ("hello world\ngood day\nsee you\n", "hello word\n\nsee you\n"),
        ("yes\nno\n", "yes\nno\n"),
        ("今天天气真好\n我有3个苹果\n", "今天天气真好啊\n我有3个苹果\n"),
        ("我有3个 apple\n", "我有三个 apple\n"),
        ("911\n112\n", "911\n113\n"),
        ("2020 was long\nit was\nit ended\n", "2020 was long\nit was\nit end\n"),
        ("a b\n", "\n"),
        ("good day\nbye now\nsee you\n", "good day\nbye bow\nsee you\n"),
        ("at 10:30 we go\nnote: be there\n", "at 10:30 we go\nnote be there\n"),
        ("我今年25，住在北京\n", "我今年25，住在背景\n"),
        ("<unk> a\n<s> b </s>\n", "<s> a </s>\n<s> b </s>\n"),
        ("[noise] a\n{ b / c } d\n", "[noise]\n{ a / b }\n"),
    ],
)
def test_words(ref, hyp, write):
    refs, hyps = read(write, ref, hyp)
    assert (refs.texts, hyps.texts) == (ref.splitlines(), hyp.splitlines())


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("utta good\nuttb bye\nuttc no\n", "utta good\nuttb by\nuttc no\n"),
        ("a.wav good day\nb.wav bye\n", "a.wav good\nb.wav by\n"),
        ("alice GOOD DAY\nbob BYE\n", "alice GOOD\nbob BY\n"),
        ("Q3 was long\n", "Q3 was wrong\n"),
        ("A1C levels fell\n", "A1C levels fell too\n"),
        ("HbA1c is high\n", "HbA1c is hi\n"),
        ("1. mix it\n2. bake it\n", "1. mix it\n2. make it\n"),
        ("alice good day\nbob bye now\n", "bob by now\nalice good\n"),
        ("alice good day\nbob bye now\n", "bob by now\n"),
        ("1 2 3\n4 5 6\n", "1 2 3\n4 5 7\n"),
        ("2020 was long\n", "2020 was wrong\n"),
        ("3rd floor\n", "3rd flour\n"),
        ("u1 a b\nu2 c d\n", "a b\nc d\n"),
    ],
)
def test_either_stops_and_names_the_option(ref, hyp, write):
    with pytest.raises(misheard.InputError, match="--format"):
        read(write, ref, hyp)
    assert read(write, ref, hyp, format="kaldi")[0].keyed


def test_a_table_with_ids_pairs_with_text_by_id_or_by_position(write):
    ref = write("ref.csv", "id,text\nx,a b\ny,c d\n")
    assert misheard.wer(*misheard.read_pair(ref, write("ids.txt", "y c d\nx a\n"))) == 1 / 4
    assert misheard.wer(*misheard.read_pair(ref, write("lines.txt", "a e\nc d\n"))) == 1 / 4


def test_unequal_line_counts_name_both_files(write):
    with pytest.raises(misheard.InputError, match=r"ref.txt has 2 utterances but hyp.txt has 1"):
        read(write, "a\nb\n", "a\n")
    with pytest.raises(misheard.InputError, match="unequal lengths"):
        read(write, "a\nb\n\n", "a\nb\n\nc\n")
    assert [side.texts for side in read(write, "a\nb\n\n\n", "a\n\n")] == [["a", "b"], ["a", ""]]


@pytest.mark.parametrize(
    "line",
    [
        "u{},{}",
        "u{}|{}",
        "u{}; {}",
        "my file {}.wav\t{}",
        *(f"u{{}}{mark}{{}}" for mark in (":", ": ", "：", "，", "｜")),
    ],
)
def test_ids_set_off_by_another_separator_are_not_scored(line, write):
    ref = "\n".join([line.format(1, "hello world"), line.format(2, "你好")])
    result = misheard.score(*read(write, ref, ref.replace("world", "word")))
    assert (result.errors, result.ref_len) == (1, 4)


@pytest.mark.parametrize(
    "text", ["a b\tu1\nc d\tu2\n", "u1\ts1\t0.0\ta b\nu2\ts1\t1.0\tc d\n", "1984 a b\n2001 c d\n"]
)
def test_other_layouts_stop(text, write):
    with pytest.raises(misheard.InputError, match="--format"):
        read(write, text, text.replace("2001", "2010"))


@pytest.mark.parametrize(
    "text",
    [
        "the first thing\nGold, truth, and beauty\nthe end\n",
        "1,000 came\n2,500 went\n2,500 left\n",
        "play this (1997)\nplay that (2009)\n",
    ],
)
def test_prose_is_not_a_table_or_trn(text, write):
    assert read(write, text, text)[0].format == "lines"


def test_a_column_of_no_known_name_that_holds_the_ids_is_used(write):
    ref = write("ref.csv", "序号,clip,text\n1,x,a b\n2,y,c d\n")
    for hyp in (
        write("hyp.csv", "序号,name,text\n1,y,c d\n2,x,a b\n"),
        write("id.csv", "id,text\ny,c d\nx,a b\n"),
    ):
        assert misheard.wer(*misheard.read_pair(ref, hyp)) == 0
    assert misheard.wer(*misheard.read_pair(ref, "id.csv", id_column="clip")) == 0


def test_audio_paths_stand_in_for_ids_that_the_other_side_lacks(write):
    table = write("a.csv", "id,Audio file,text\n1,clips/x7.mp3,a b\n2,clips/y7.mp3,c d\n")
    lines = write("b.txt", "y7 c d\nx7 a b\n")
    assert misheard.wer(*misheard.read_pair(table, lines)) == 0
    assert misheard.wer(*misheard.read_pair(lines, table)) == 0


def test_the_id_that_ends_a_long_line_is_found(write):
    lines = ["word " * 400 + "(call1)", "other " * 400 + "(call2)"]
    files = write("ref.txt", "\n".join(lines)), write("hyp.txt", "\n".join(lines[::-1]))
    assert misheard.wer(*misheard.read_pair(*files)) == 0


def test_references_read_by_default_are_not_scored_as_hypotheses(write):
    path = write("m.json", '{"text": "a b", "pred_text": "a"}')
    with pytest.raises(misheard.InputError, match="column='pred_text'"):
        misheard.wer(misheard.read(path), misheard.read(path))
    assert misheard.wer(misheard.read(path), misheard.read(path, column="pred_text")) == 0.5


def test_a_numbered_list_has_ids_if_asked(write):
    refs, hyps = read(write, "1. a b\n2) c", "2、c\n1. a", format="prefixed")
    assert (dict(refs), dict(hyps)) == ({"1": "a b", "2": "c"}, {"1": "a", "2": "c"})


def test_a_colon_may_be_part_of_the_id(write):
    assert misheard.read(write("a.txt", "r1:0-5 a b\nr2:0-7 c")).ids == ["r1:0-5", "r2:0-7"]


@pytest.mark.parametrize("line", ["u{} a b", "u{}\ta b", "{} a b", "u{}:a b"])
def test_every_line_is_judged(line, write):
    lines = [line.format(number) for number in range(2000)]
    ref = "\n".join(lines)
    assert misheard.wer(*read(write, ref, "\n".join(lines[300:] + lines[:300]))) == 0
    lines.insert(1500, "thanks again")
    with pytest.raises(misheard.InputError, match=r"hyp\.txt, line 1501: .*wrapped"):
        read(write, ref, "\n".join(lines))


def test_ids_show_after_many_empty_hypotheses(write):
    ids = [f"录音{number}" for number in range(600)]
    assert misheard.read(write("a.txt", "\n".join(ids) + " 好\n"), format="kaldi").ids == ids
    refs, hyps = read(write, " 好\n".join(ids) + " 好", "\n".join(ids[::-1]))
    assert (refs.keyed, hyps.ids[0]) == (True, "录音599")


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("no,text\n1,a b\n2,c d", "no,text\n2,c d\n1,a b"),
        ("id,text\n1,a b\n2,c d", "no,text\n2,c d\n1,a b"),
        ("clip,text\nx1,a b\nx2,c d", "clip,text\ny1,a b\ny2,c d"),
        ("clip,text\nx,a\ny,b\nz,c", "clip,text\ny,b\nx,a\n,c"),
        ("id,text\nx1,a b\nx2,c d", "clip,text\ny1,a b\ny2,c d"),
    ],
)
def test_tables_whose_ids_disagree_do_not_pair_by_position(ref, hyp, write):
    with pytest.raises(misheard.InputError, match="--id-column"):
        misheard.read_pair(write("ref.csv", ref), write("hyp.csv", hyp))


def test_tables_with_only_row_numbers_and_measures_pair_by_position(write):
    ref = write("ref.csv", "no,text,seconds\n1,a b,1.5\n2,c d,2")
    hyp = write("hyp.csv", "no,text,errors\n1,a b,2\n2,c,1")
    assert misheard.wer(*misheard.read_pair(ref, hyp)) == 1 / 4


@pytest.mark.parametrize(
    ("header", "rows", "errors"),
    [
        ("text,heard", ["a b c,a b x", "d e f,d e f"], None),
        ("text,heard", ["a b c,v w", "d e f,x y"], None),
        ("text,heard", ["a b c,yes", "d e f,no"], None),
        ("text,heard", ["a b c,thank you", "d e f,thank you"], None),
        ("text,heard", ["a b c,", "d e f,"], None),
        ("text,accent", ["a b c,Welsh", "d e f,Welsh"], 0),
        ("text,heard", ["a b x,a b c", "d e f,d e f"], 1),
        ("text,model", ["a b c,whisper large", "d e f,whisper large"], 0),
        ("text,cased", ["a b c,A b c.", "d e f,D e f."], 0),
        ("hyp,draft", ["a b c,a b x", "d e f,d e x"], 0),
    ],
)
def test_a_copy_of_the_references_is_not_taken_for_the_hypotheses(header, rows, errors, write):
    files = write("ref.csv", "text\na b c\nd e f"), write("hyp.csv", "\n".join([header, *rows]))
    if errors is None:
        with pytest.raises(misheard.InputError, match=r"may be in 'heard'.*--hyp-column"):
            misheard.read_pair(*files)
        assert misheard.wer(*misheard.read_pair(*files, hyp_column="text")) == 0
    else:
        assert misheard.score(*misheard.read_pair(*files)).errors == errors


@pytest.mark.parametrize(
    ("ids", "speakers"),
    [
        (["19-198-0000", "2035-147960-0001"], ["19", "2035"]),
        (["BAC009S0764W0121", "BAC009S0765W0121"], ["S0764", "S0765"]),
        (["2023-11-0000", "2024-12-0000"], None),
        (["2023-1105-0000", "2024-1231-0000"], None),
        (["20240105-1-0000", "20240106-2-0000"], None),
        (["30-1-2024", "1-12-2023"], None),
    ],
)
def test_only_a_corpus_own_ids_name_speakers(ids, speakers):
    assert find_speakers(ids, None, None) == speakers
