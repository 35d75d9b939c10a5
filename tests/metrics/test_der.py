import itertools
import json
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

import misheard

MD_EVAL = "/usr/lib/sctk/bin/md-eval.pl"
PARTS = ("scored", "missed", "false_alarm", "confusion")

#       0    5    10   15   20
# ana   ==========       ===
# ben           =======
# x     =========
# y              ======= ===
REF = [("m", "ana", 0, 10), ("m", "ben", 8, 15), ("m", "ana", 17, 20)]
HYP = [("m", "x", 0, 9), ("m", "y", 9, 16), ("m", "y", 17, 20)]


def rttm(turns):
    return "".join(
        f"SPEAKER {name} 1 {start:.3f} {end - start:.3f} <NA> <NA> {who} <NA> <NA>\n"
        for name, who, start, end in turns
    )


def stm(turns):
    return "".join(f"{name} 1 {who} {start} {end} hello\n" for name, who, start, end in turns)


@pytest.fixture
def score(write):
    def score(ref, hyp, **options):
        paths = (Path(write(f"{name}.rttm", rttm(x))) for name, x in (("ref", ref), ("hyp", hyp)))
        return misheard.score(*paths, **options)

    return score


def parts(result):
    return [result.metrics["der"][name] for name in PARTS]


def test_a_worked_example(score):
    result = score(REF, HYP)
    assert parts(result) == [20, 2, 1, 3]
    assert (result.metric, result.rate) == ("DER", 0.3)
    der = result.metrics["der"]
    assert der["jer"] == pytest.approx((4 / 13 + 5 / 11) / 2)
    assert der["assignment"] == {"m": [["ana", "x"], ["ben", "y"]]}
    confusion = der["timeline"]["m"][2]
    assert (confusion["error"], confusion["seconds"][16:20]) == ("confusion", [0, 1, 1, 1])


def test_it_is_a_result_of_its_own_that_also_reads_as_a_score(score):
    result = score([("n", "a", 0, 5), *REF], [("n", "x", 0, 5), *HYP])
    assert type(result) is misheard.Diarization
    assert [getattr(result, name) for name in PARTS] == [25, 2, 1, 3]
    assert result.jer == result.metrics["der"]["jer"]
    assert (result.ref_len, result.deletions, result.insertions, result.substitutions) == (
        25,
        2,
        1,
        3,
    )
    assert (result.errors, result.sentences, result.ser, result.as_spoken) == (6, 2, 0.5, None)
    assert [(each.id, each.missed) for each in result.utterances.worst()] == [("m", 2)]
    assert result.utterances.by_id()["n"].rate == 0


def test_it_does_not_add_to_a_score_of_words(score):
    for both in itertools.permutations([score(REF, HYP), misheard.score("a", "b")]):
        with pytest.raises(misheard.InputError, match="different settings"):
            sum(both)


def test_collar_overlap_and_uem(score, write):
    assert parts(score(REF, HYP, collar=0.5)) == [15, 1, 0.5, 2]
    assert parts(score(REF, HYP, skip_overlap=True)) == [16, 0, 1, 3]
    assert parts(score(REF, HYP, uem=write("a.uem", "m 1 5 16\n"))) == [12, 2, 1, 0]
    options = {}, {"collar": 0.5}, {"skip_overlap": True}, {"uem": "a.uem"}
    assert len({score(REF, HYP, **each).signature for each in options}) == 4
    assert score(REF, HYP).signature != score([*REF[:2], ("m", "ben", 17, 20)], HYP).signature
    assert score(REF, HYP).signature == score(REF[::-1], REF).signature


def test_a_false_alarm_counts_outside_the_references_turns(score, write):
    sides = [("m", "a", 5, 6)], [("m", "x", 0, 9)]
    result = score(*sides)
    assert (parts(result), result.metrics["der"]["false_alarm_outside"]) == ([1, 0, 8, 0], 8)
    assert "as md-eval scores, the DER is 0.00%" in str(result)
    assert "md-eval" not in str(score(*sides, uem=write("a.uem", "m 1 0 9\n")))
    assert "md-eval" not in str(score(REF, HYP))


def test_the_counts_are_seconds(score, cli):
    result = score([("m", "a", 0, 0.5)], [("m", "x", 0, 0.1), ("m", "y", 0.1, 0.3)])
    assert (result.ref_len, result.deletions, result.rate) == pytest.approx((0.5, 0.2, 0.6))
    found = json.loads(cli("score", "ref.rttm", "hyp.rttm", "--json")[1])
    assert [found[x] for x in ("errors", "ref_len", "hits")] == [0.3, 0.5, 0.2]
    compared = json.loads(cli("compare", "ref.rttm", "ref.rttm", "hyp.rttm", "--json")[1])
    assert [each["errors"] for each in compared["systems"]] == [0, 0.3]
    assert compared["resampled"] == "recording"
    assert "0.3 more seconds of error" in cli("compare", "ref.rttm", "ref.rttm", "hyp.rttm")[1]


TURNS = [{"speaker": who, "start": start, "end": end} for _, who, start, end in HYP]
WITHOUT_WORDS = {
    "a.stm": stm(HYP).replace(" hello", ""),
    "a.json": json.dumps(TURNS),
    "a.jsonl": "".join(json.dumps({"file": "m", **turn}) + "\n" for turn in TURNS),
    "a.csv": "Recording;Speaker;Start;End\n" + "".join(";".join(map(str, x)) + "\n" for x in HYP),
    "m.rttm": rttm(HYP).replace(" m ", " <NA> "),
}


@pytest.mark.parametrize("name", WITHOUT_WORDS)
def test_any_file_with_speakers_and_times_will_do(name, write):
    paths = Path(write("ref.rttm", rttm(REF))), Path(write(name, WITHOUT_WORDS[name]))
    assert parts(misheard.score(*paths)) == [20, 2, 1, 3]
    assert parts(misheard.score(*paths[::-1])) == [19, 1, 2, 3]


@pytest.mark.parametrize(("row", "message"), [("x,3,2", "before it starts"), (",1,2", "missing")])
def test_a_bad_row_of_turns(write, row, message):
    with pytest.raises(misheard.InputError, match=f"line 3.*{message}"):
        misheard.read(write("a.csv", f"speaker,start,end\nx,0,1\n{row}\n"))


def test_systems_with_and_without_words_are_compared_by_der(write, cli):
    files = write("ref.stm", stm(REF)), write("a.stm", stm(HYP)), write("b.rttm", rttm(REF))
    found = json.loads(cli("compare", *files, "--json")[1])
    assert (found["metric"], [each["rate"] for each in found["systems"]]) == ("DER", [0.3, 0])


def test_speech_that_is_given_to_nobody_is_not_the_speaker_called_1(write, cli):
    said = (
        {"start": 0, "end": 1, "text": "one two", "speaker": "1"},
        {"start": 1, "end": 2, "text": "three"},
    )
    files = (
        write("ref.stm", "m 1 a 0 2 one two three\n"),
        write("m.json", json.dumps({"segments": said})),
    )
    found = misheard.score(*map(Path, files), speakers="cp")
    assert found.attribution.assignment == {"m": [("a", "1"), (None, "(unnamed)")]}
    assert "add --speakers tcp" in cli("score", *files, "--metric", "tcpWER")[2]


def test_missing_and_extra_recordings(score):
    ref, hyp = [*REF, ("n", "a", 0, 20)], [*HYP, ("o", "x", 0, 5)]
    result = score(ref, hyp)
    assert (parts(result), result.missing, result.extra) == ([40, 22, 1, 3], ["n"], ["o"])
    assert score(ref, hyp, missing="skip").rate == 0.3
    with pytest.raises(misheard.InputError, match="n"):
        score(ref, hyp, missing="error")


def test_scores_add_up_and_are_stored(score):
    other = [("n", *turn[1:]) for turn in REF]
    total = score(REF, HYP) + score(other, other)
    whole = score(REF + other, HYP + other)
    assert (total.rate, total.signature) == (0.15, whole.signature)
    misheard.save(whole, "a.result")
    loaded = misheard.load("a.result")
    assert (loaded.metric, loaded.rate, loaded.metrics) == ("DER", 0.15, whole.metrics)


def test_a_sum_of_many_shards_is_stored(score):
    rng = random.Random(0)
    total = 0
    for number in range(20):
        total += score([(f"m{number}", "a", 0, 1 + rng.random())], [(f"m{number}", "x", 0, 0.7)])
        misheard.save(total, "a.result")
        assert misheard.load("a.result").rate == pytest.approx(total.rate)


def test_the_commands(cli, write):
    names = [f"m{number}" for number in range(8)]
    for file, turns in (("ref", REF), ("old", HYP), ("new", REF)):
        write(f"{file}.rttm", rttm([(name, *turn[1:]) for name in names for turn in turns]))
    status, out, _ = cli("score", "ref.rttm", "old.rttm", "--max-rate", "20%")
    assert (status, out.split()[:2]) == (1, ["%DER", "30.00"])
    found = json.loads(cli("score", "ref.rttm", "old.rttm", "--json", "--collar", "0.5")[1])
    assert found["rate"] == found["metrics"]["der"]["rate"] == pytest.approx(3.5 / 15)
    old, new = json.loads(cli("compare", "ref.rttm", "old.rttm", "new.rttm", "--json")[1])[
        "systems"
    ]
    assert (old["rate"], new["rate"], new["verdict"]) == (0.3, 0, "better")
    assert all(new["metrics"]["der"][key] == new[key] for key in ("interval", "p_value"))
    for command, *options in (
        ["align"],
        ["score", "--speakers", "cp"],
        ["score", "--unit", "char"],
        ["analyze", "--nbest", write("nbest.txt", "m0-1 hello\n")],
    ):
        status, _, err = cli(command, "ref.rttm", "old.rttm", *options)
        assert (status, "no words" in err) == (2, True)


def test_results_for_other_references_are_not_compared(score):
    systems = {"a": score(REF, HYP), "b": score(REF[:2], HYP)}
    with pytest.raises(misheard.InputError, match="other times or speakers"):
        misheard.compare(None, systems)


def test_a_collar_that_nothing_uses_is_refused():
    with pytest.raises(misheard.InputError, match="add --metric der or --speakers tcp"):
        misheard.score("a", "a", collar=0.25)


def test_it_stands_beside_cpwer_whatever_the_collar_of_tcp(write):
    paths = Path(write("ref.stm", stm(REF))), Path(write("hyp.stm", stm(HYP)))
    for options in ({"speakers": "cp"}, {"speakers": "tcp", "collar": 5}, {"metrics": ["der"]}):
        result = misheard.score(*paths, **options)
        assert (parts(result), result.metric[-3:]) == ([20, 2, 1, 3], "WER")
    assert misheard.score(paths[0], Path(write("hyp.rttm", rttm(HYP)))).rate == 0.3


def test_a_diarized_response_is_cut_where_its_speaker_changes(write):
    words = [
        {"word": "hello", "start": start, "end": end, "speaker": who} for _, who, start, end in HYP
    ]
    segment = {"start": 0, "end": 20, "text": "hello hello hello", "words": words}
    hyp = Path(write("m.json", json.dumps({"segments": [segment]})))
    assert parts(misheard.score(Path(write("ref.rttm", rttm(REF))), hyp)) == [20, 2, 2, 3]


def test_what_is_missing_is_named(write):
    ref = Path(write("ref.rttm", rttm(REF)))
    with pytest.raises(misheard.InputError, match=r"needs speakers in hyp\.txt.*RTTM"):
        misheard.score(ref, Path(write("hyp.txt", "m hello\nn there\n")))


def random_turns(rng, prefix, least_pause=0.0):
    turns = []
    for name in ("a", "b", "c"):
        for speaker in range(rng.randint(1, 5)):
            time = 0.0
            while (start := time + least_pause + rng.choice([0, rng.uniform(0, 9)])) < 50:
                time = round(start + rng.uniform(0.05, 6), 3)
                turns.append((name, f"{prefix}{speaker}", round(start, 3), time))
    rng.shuffle(turns)
    return turns


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists(MD_EVAL), reason="needs NIST's sctk")
@pytest.mark.parametrize("seed", range(48))
def test_random_meetings_equal_md_eval(seed, score, write):
    rng = random.Random(seed)
    collar, skip_overlap, has_uem = (0, 0.25, 0.1)[seed % 3], seed // 3 % 2, seed // 6 % 2
    regions = ("3.5 20.25", "27 48") if has_uem else ("0 100",)
    write("a.uem", "".join(f"{name} 1 {span}\n" for name in "abc" for span in regions))
    options = {"collar": collar, "skip_overlap": skip_overlap, "uem": "a.uem" if has_uem else None}
    # md-eval fails to skip an overlap that starts just as another ends, if a region ends in it.
    pause = 0.002 if skip_overlap and has_uem and not collar else 0
    result = score(random_turns(rng, "r", pause), random_turns(rng, "h"), **options)
    found = parts(result)
    command = f"perl {MD_EVAL} -r ref.rttm -s hyp.rttm -c {collar}" + " -1" * skip_overlap
    if has_uem or seed >= 24:
        command += " -u a.uem"
    else:
        found[2] -= result.metrics["der"]["false_alarm_outside"]
    assert found == pytest.approx(md_eval_times(command), abs=0.0051)


def md_eval_times(command):
    out = subprocess.run(command.split(), capture_output=True, text=True, check=True).stdout
    names = ("SCORED SPEAKER", "MISSED SPEAKER", "FALARM SPEAKER", "SPEAKER ERROR")
    return [float(re.search(rf"{name} TIME = *([\d.]+)", out)[1]) for name in names]


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists(MD_EVAL), reason="needs NIST's sctk")
@pytest.mark.parametrize("seed", range(12))
def test_unscored_lines_are_as_in_md_eval(seed, write):
    rng = random.Random(seed)
    # md-eval scores nothing after a noise that no turn follows.
    lines = rttm([*random_turns(rng, "r"), *((name, "last", 70, 71) for name in "abc")])
    # It also scores one margin of two noises that meet at the end of a turn, so they are apart.
    kinds = [("NOSCORE", "<NA>", 3), ("NON-LEX", "laugh", 1), ("LEXEME", "lex", 3)]
    for name, at, (kind, subtype, spread) in itertools.product("abc", range(1, 50, 5), kinds):
        if kind != "NOSCORE" or at == 21:
            times = f"{at + rng.uniform(0, spread):.4f} {rng.uniform(0.1, 2):.4f}"
            lines += f"{kind} {name} 1 {times} <NA> {subtype} <NA> <NA>\n"
    paths = Path(write("ref.rttm", lines)), Path(write("hyp.rttm", rttm(random_turns(rng, "h"))))
    write("a.uem", "".join(f"{name} 1 0 100\n" for name in "abc"))
    expected = md_eval_times(f"perl {MD_EVAL} -r ref.rttm -s hyp.rttm -u a.uem")
    assert parts(misheard.score(*paths)) == pytest.approx(expected, abs=0.0051)


def test_noises_and_noscore_lines_are_left_out(write):
    marks = "NOSCORE m 1 0 2 <NA> <NA> <NA> <NA>\nNON-LEX m 1 3 1 <NA> cough ana <NA>\n"
    ref, hyp = write("ref.rttm", rttm(REF) + marks), write("hyp.rttm", rttm(REF) + marks)
    result = misheard.score(Path(ref), Path(hyp))
    assert parts(result) == [20 - 2 - (0.5 + 1 + 0.5), 0, 0, 0]
    misheard.save(result, "a.result")
    assert misheard.score(misheard.load("a.result").ref, Path(hyp)).scored == 16


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "rates"),
    [
        ({}, [23.56, 25.43]),
        ({"collar": 0.25}, [15.36, 18.39]),
        ({"collar": 0.25, "skip_overlap": True}, [5.00, 11.50]),
    ],
)
def test_ami(data, options, rates, needs_compiled):
    ref, *hyps = (data / f"diarization/ami/{name}.rttm" for name in ("ref", "sc", "rpn"))
    results = [misheard.score(ref, hyp, **options) for hyp in hyps]
    assert [round(100 * each.rate, 2) for each in results] == rates
    assert round(100 * results[0].metrics["der"]["jer"], 2) == 30.63
    if not options:
        # md-eval's, given a UEM that covers the whole of each recording.
        assert parts(results[0]) == pytest.approx([33952.95, 3896.73, 771.41, 3329.81], abs=0.0051)
        der = results[0].metrics["der"]
        assert round(der["false_alarm"] - der["false_alarm_outside"], 2) == 771.36
