"""align, analyze, compare, report and stored results, on alternatives, recordings and meetings."""

import csv
import json
import random
from pathlib import Path

import pytest
from meeting_files import CHINESE, ENGLISH, ctm, heard, stm, turns
from test_report import page_data

import misheard
from misheard.analysis.comparison.paths import merge_paths

CHOICES = "we are { going to / gonna } win (u1)\n{ uh / @ } that is { all right / alright } (u2)\n"
LONG = "we are going two win (u1)\nuh that is all right (u2)\n"
SHORT = "we are gonna win (u1)\nthis is alright (u2)\n"
LANGUAGES = {"WER": (ENGLISH, " "), "CER": (CHINESE, "")}


@pytest.fixture
def choices(write):
    return write("ref.trn", CHOICES), write("long.trn", LONG), write("short.trn", SHORT)


def meeting(write, metric="WER", form=stm):
    words, space = LANGUAGES[metric]
    spoken = [*turns(0, 14, words, "abc"), *turns(1, 8, words, "ab", "call")]
    written = (lambda each: stm(each, space)) if form is stm else form
    return (
        write("ref.stm", stm(spoken, space)),
        write(f"old.{form.__name__}", written(heard(1, spoken, 0.3, 0.2))),
        write(f"new.{form.__name__}", written(heard(2, spoken, 0.1))),
    )


def as_json(cli, *words):
    status, out, err = cli(*words, "--json")
    assert status == 0, err
    return json.loads(out)


def causes(analysis):
    return {cause.name: cause.errors for cause in analysis.causes}


def test_merged_paths_hold_each_path_in_order():
    rng = random.Random(0)
    for _ in range(300):
        paths = [rng.choices(["a", "b", " ", "猫"], k=rng.randint(0, 7)) for _ in range(3)]
        tokens, places = merge_paths(paths)
        assert [[tokens[at] for at in each] for each in places] == paths
        assert all(list(each) == sorted(set(each)) for each in places)
        assert {at for each in places for at in each} == set(range(len(tokens)))
    assert merge_paths([[*"abcd"], [*"axd"]]).tokens == [*"abcxd"]


@pytest.mark.parametrize("metric", LANGUAGES)
@pytest.mark.parametrize(
    ("form", "options"),
    [
        (ctm, ""),
        (ctm, "--uem part.uem"),
        (ctm, "--resegment"),
        (ctm, "--optional-words --fragments"),
        (stm, ""),
        (stm, "--speakers cp"),
        (stm, "--speakers tcp --collar 1"),
        (stm, "--speakers orc"),
        (stm, "--speakers cp --unit word --uem part.uem"),
    ],
)
def test_every_view_counts_as_score_does(form, options, metric, write, cli):
    ref, old, new = meeting(write, metric, form)
    write("part.uem", "meeting 1 5 30\ncall 1 0 100\n")
    options = options.split()
    scores = [as_json(cli, "score", ref, hyp, *options) for hyp in (old, new)]
    counts = [(each["errors"], each["ref_len"]) for each in scores]

    aligned = as_json(cli, "align", ref, old, *options)["utterances"]
    assert sum(step["op"] != "C" for each in aligned for step in each["alignment"]) == counts[0][0]

    analysis = as_json(cli, "analyze", ref, old, *options, "--by", "speaker", "--by", "recording")
    for parts in (analysis["causes"], *analysis["groups"].values()):
        assert sum(each["errors"] for each in parts) == counts[0][0]

    assert cli("score", ref, old, *options, "--save", "old.result")[0] == 0
    for files in ((ref, old, new), (ref, "old.result", new), ("old.result", new)):
        compared = as_json(cli, "compare", *files, *options)
        first, second = compared["systems"]
        assert [(each["errors"], each["ref_len"]) for each in (first, second)] == counts
        before, after = (each.get("as_spoken", each)["errors"] for each in (first, second))
        assert second["fixed"] - second["introduced"] == before - after
        assert (compared["metric"], compared["signature"]) == (
            scores[0]["metric"],
            scores[0]["signature"],
        )

    assert cli("report", ref, old, new, *options)[0] == 0
    for system, (errors, length) in zip(page_data("report.html")["systems"], counts, strict=True):
        assert sum(each["errors"] for each in system["timeline"]) == errors
        assert sum(each["ref_len"] for each in system["timeline"]) == length


def test_speakers_names_a_metric_or_says_who_spoke(write, cli):
    ref, old, new = map(misheard.read, meeting(write, "CER"))
    systems = {"old": old, "new": new}
    assert misheard.analyze(ref, old, speakers="cp").score.metric == "cpCER"
    assert misheard.compare(ref, systems, speakers="tcp", collar=1).metric == "tcpCER"
    assert misheard.write_report(ref, systems, "r.html", speakers="orc")["new"].metric == "ORC-CER"
    # A file may be called as a metric is.
    write("cp", "".join(f"{key} p{n % 6}\n" for n, key in enumerate(ref)))
    files = "ref.stm", "old.stm", "new.stm", "--speakers-file", "cp"
    for options, metric in (((), "CER"), (("--speakers", "tcp"), "tcpCER")):
        compared = as_json(cli, "compare", *files, *options)
        assert (compared["metric"], compared["units"]) == (metric, 6)
    with pytest.raises(misheard.InputError, match="names a metric"):
        misheard.analyze(ref, old, speakers=["a"], utt2spk="cp")


def test_analyze_shows_the_attribution_as_tables(write, cli):
    ref, old, _ = meeting(write)
    out = cli("analyze", ref, old, "--speakers", "cp", "--markdown", "--by", "speaker")[1]
    assert "Speaker attribution causes" in out
    assert "| Assignment | Reference | Hypothesis |" in out
    assert (out.count("| By speaker |"), out.count("| Speaker |")) == (1, 0)


def test_each_system_has_its_own_denominator_and_errors_are_tested(choices, cli):
    compared = as_json(cli, "compare", *choices, "--csv", "systems.csv")
    long, short = compared["systems"]
    assert [(each["errors"], each["ref_len"]) for each in (long, short)] == [(1, 10), (1, 7)]
    assert (compared["tested"], short["difference"], short["p_value"]) == ("errors", 0, 1)
    assert (short["fixed"], short["introduced"]) == (1, 1)
    assert short["interval"][0] != long["interval"][0] < 1 / 10 < long["interval"][1]
    rows = csv.DictReader(Path("systems.csv").read_text("utf-8-sig").splitlines())
    assert [row["ref_len"] for row in rows] == ["10", "7"]
    assert "error counts are tested" in cli("compare", *choices)[1]
    assert "| short | 14.29 | 1 | 7 |" in cli("compare", *choices, "--markdown")[1]


def test_a_longer_path_does_not_make_a_system_better():
    refs = ["a { b c d e f g h / i } j k"] * 40
    systems = {"short": ["a i j x"] * 40, "long": ["a b c d e f g h x x"] * 40}
    short, long = misheard.compare(refs, systems, alternatives=True).systems
    assert long.rate < short.rate
    assert (long.verdict, long.fixed, long.introduced) == ("worse", 0, 40)
    assert long.interval == pytest.approx((0.2, 0.2))


@pytest.mark.parametrize(
    ("ref", "old", "new", "changes"),
    [
        ("{ a b c / d } e f g h", "a b c e f g x", "d e f g x", (0, 0, 1)),
        ("e { a b / c d } f", "e a x f", "e c x f", (0, 0, 1)),
        ("{ a b c / d } e f g h", "a b c x f g h", "d e f g x", (1, 1, 2)),
        ("我们{ 一会儿 / 等下 }开会吧", "我们一会儿开灰吧", "我们等下开灰吧", (0, 0, 1)),
    ],
)
def test_errors_are_lined_up_across_different_paths(ref, old, new, changes):
    found = misheard.compare(ref, {"old": old, "new": new}, alternatives=True).systems[1].changes
    assert (found.fixed, found.introduced, found.mapsswe.segments) == changes


@pytest.mark.parametrize(
    ("ref", "other_refs"),
    [("{ a b / @ } c", []), ("{ a / x } c", []), ("{ a / b } c", [["d c"]])],
)
def test_references_with_other_choices_are_refused(ref, other_refs):
    ours = misheard.score(["{ a / b } c"], ["a c"], alternatives=True)
    theirs = misheard.score([ref], ["a c"], alternatives=True, other_refs=other_refs)
    with pytest.raises(misheard.InputError, match="references of ours and theirs differ"):
        misheard.compare(None, {"ours": ours, "theirs": theirs})


def test_a_meeting_with_other_speakers_is_refused(write):
    hyp = misheard.read(write("hyp.stm", "m 1 x 0 2 a b\n"))
    scores = {
        name: misheard.score(
            misheard.read(write("ref.stm", f"m 1 p 0 1 a\nm 1 {name} 1 2 b\n")), hyp, speakers="cp"
        )
        for name in "pq"
    }
    with pytest.raises(misheard.InputError, match="references of p and q differ"):
        misheard.compare(None, scores)


def test_a_stored_result_keeps_its_braces(choices, cli):
    ref, long, short = map(misheard.read, choices)
    misheard.save(misheard.score(ref, long), "long.result")
    system = misheard.compare(None, {"a": misheard.load("long.result"), "b": short}).systems[1]
    assert (system.counts.errors, system.counts.ref_len) == (1, 7)
    assert as_json(cli, "compare", "long.result", "short.trn")["systems"][1]["ref_len"] == 7


def test_other_references_and_a_glm_must_be_given_again(write, cli):
    ref, other = (
        write("ref.txt", "u1 it is ok\nu2 yes\n"),
        write("other.txt", "u1 it's ok\nu2 yes\n"),
    )
    old, new = write("old.txt", "u1 it is oak\nu2 yes\n"), write("new.txt", "u1 it's ok\nu2 yes\n")
    glm = write("en.glm", ";;\nit's => { it is / it has } / [ ] __ [ ]\n")
    for options, remedy in ((("--other-ref", other), "--other-ref"), (("--glm", glm), "glm is")):
        assert cli("score", ref, old, *options, "--save", "old.result")[0] == 0
        for files in (("old.result", new), (ref, old, new)):
            systems = as_json(cli, "compare", *files, *options)["systems"]
            assert [each["errors"] for each in systems] == [1, 0]
        status, _, err = cli("compare", "old.result", new)
        assert (status, remedy in err) == (2, True), err
        assert cli("report", ref, old, new, *options)[0] == 0
        assert [each["errors"] for each in page_data("report.html")["systems"]] == [1, 0]


def test_a_result_stored_without_its_segments_asks_for_the_references(write, cli):
    ref, old, new = meeting(write, form=ctm)
    misheard.save(misheard.score(misheard.read(ref), misheard.read(old)), "old.result")
    assert cli("compare", "old.result", new)[0] == 0
    # Release 0.1.0 stored the segments only if it was given the references again.
    header, *rest = Path("old.result").read_text(encoding="utf-8").splitlines()
    bare = {key: value for key, value in json.loads(header).items() if key != "segments"}
    write("old.result", "\n".join([json.dumps(bare), *rest]))
    status, _, err = cli("compare", "old.result", new)
    assert (status, "give the references too" in err) == (2, True)
    assert cli("compare", ref, "old.result", new)[0] == 0
    assert cli("compare", "old.result", "again=old.result")[0] == 0


def test_damaged_segments_are_named(write, cli):
    ref, old, new = meeting(write, form=ctm)
    cli("score", ref, old, "--save", "old.result")
    write("old.result", Path("old.result").read_text().replace('"start": 0.0', '"start": "x"'))
    status, _, err = cli("compare", "old.result", new)
    assert (status, "damaged" in err) == (2, True)


def test_formatting_is_judged_on_the_chosen_path():
    refs, hyps = ["{ uh huh / yes } twenty three cats"], ["yes 23 bats"]
    analysis = misheard.analyze(refs, hyps, alternatives=True, language="en")
    assert causes(analysis) == {"formatting": 2, "sound_alike": 1}


def test_words_out_of_time_are_not_formatting(write):
    ref = misheard.read(write("ref.stm", "m 1 a 0 2 we sold twenty three\n"))
    hyp = misheard.read(write("hyp.stm", "m 1 x 60 62 we sold 23\n"))
    analysis = misheard.analyze(ref, hyp, speakers="tcp", language="en")
    assert analysis.score.errors == 7
    assert "formatting" not in causes(analysis)


@pytest.mark.parametrize(
    "texts", [("a b c d e", "f g h", "i j k l"), ("今天先开会", "好的呀", "那就开始")]
)
def test_a_turn_given_to_another_speaker_is_not_a_failed_decode(texts, write):
    lines = "m 1 {3} 0 2 {0}\nm 1 {4} 2 4 {1}\nm 1 {5} 4 6 {2}\n"
    ref = misheard.read(write("ref.stm", lines.format(*texts, *"abb")))
    hyp = misheard.read(write("hyp.stm", lines.format(*texts, *"xxy")))
    analysis = misheard.analyze(ref, hyp, speakers="cp")
    assert causes(analysis) == {"misplaced": 6}
    assert analysis.diagnosis[0].name == "misplaced"


def test_right_words_in_place_are_seldom_called_misplaced(write):
    spoken = list(turns(0, 300))
    ref = misheard.read(write("ref.stm", stm(spoken)))
    for form, options in ((stm, {"speakers": "cp"}), (ctm, {})):
        hyp = misheard.read(write(f"hyp.{form.__name__}", form(heard(0, spoken, 0.2))))
        analysis = misheard.analyze(ref, hyp, **options)
        assert causes(analysis).get("misplaced", 0) < 0.02 * analysis.score.errors


def test_a_word_timed_into_the_next_segment_is_not_a_clipped_end(write):
    ref = misheard.read(write("ref.stm", "m 1 a 0 2 go on now\nm 1 a 2 4 stop it please\n"))
    times = {"go": 0, "on": 1, "now": 2.1, "stop": 2.5, "it": 3}
    hyp = write("hyp.ctm", "".join(f"m 1 {time} 0.2 {word}\n" for word, time in times.items()))
    assert causes(misheard.analyze(ref, misheard.read(hyp))) == {"misplaced": 2, "clipped_end": 1}


def test_each_of_an_n_best_list_chooses_its_own_path(write):
    ref = misheard.read(write("ref.trn", "{ going to / gonna } win (u1)\n"))
    oracle = misheard.analyze(ref, nbest={"u1": ["going two win", "gonna win"]}).oracle
    assert [(each.errors, each.rate) for each in oracle] == [(1, 1 / 3), (0, 0)]
    oracle = misheard.analyze(["a b"], nbest=[["a x", "c d"]], other_refs=[["c d"]]).oracle
    assert [each.errors for each in oracle] == [1, 0]


def test_punctuation_and_leaks_follow_the_paths(write):
    ref = misheard.read(write("ref.trn", "{ Well, / So? } we are { going to / gonna } win. (u1)\n"))
    marks = misheard.score(ref, {"u1": "Well, we are gonna win."}).orthography().punctuation
    assert (marks.precision, marks.recall) == (1, 1)
    assert misheard.leakage(ref, ["so we are gonna win"]).sentences == ["u1"]


@pytest.mark.parametrize("kept", ["meeting", "call"])
@pytest.mark.parametrize("options", [[], ["--speakers", "cp"]])
def test_a_recording_that_one_system_lacks_is_skipped_for_all(kept, options, write, cli):
    ref, old, new = meeting(write)
    lines = Path(new).read_text().splitlines(keepends=True)
    write(new, "".join(line for line in lines if line.startswith(kept)))
    files = ref, old, new, "--missing", "skip", *options
    compared = as_json(cli, "compare", *files)["systems"]
    assert cli("report", *files)[0] == 0
    data = page_data("report.html")
    assert [each["name"] for each in data["timeline"]["recordings"]] == [kept]
    assert [each["rate"] for each in data["systems"]] == [each["rate"] for each in compared]


def test_skipping_a_segment_keeps_the_others_paired(write, cli):
    lines = "m 1 a 0 1 one two\n", "m 1 b 1 2 three\n", "m 1 a 2 3 four\n"
    ref, part = write("ref.stm", "".join(lines)), write("part.stm", "".join(lines[:2]))
    assert cli("report", ref, f"all={ref}", part, "--missing", "skip")[0] == 0
    assert [(x["errors"], x["ref_len"]) for x in page_data("report.html")["systems"]] == [
        (0, 3)
    ] * 2


def test_a_segment_plays_its_stretch_of_the_recording(write, cli):
    ref = write("ref.stm", "m 1 a 1 2.5 one\nm 1 b 3 4 two\n")
    write("m.wav", "RIFF")
    write("m_b_3-4.wav", "RIFF")
    assert cli("report", ref, ref, "--audio", ".")[0] == 0
    assert page_data("report.html")["audio"] == {
        "sources": ["m.wav", "m_b_3-4.wav"],
        "clips": [[0, 1, 2.5], [1]],
    }


def test_clips_have_no_timeline(write):
    rows = [{"id": key, "recording_id": key, "duration": 2, "text": "a"} for key in "uv"]
    ref = misheard.read(write("ref.jsonl", "\n".join(map(json.dumps, rows))))
    misheard.write_report(ref, {"x": ref}, "report.html")
    assert page_data("report.html")["timeline"] is None
