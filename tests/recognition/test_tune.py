import inspect
import json
import shlex
from pathlib import Path

import pytest

import misheard
from misheard.recognition.backends.decoding_settings import refuse, under_own_names
from misheard.recognition.backends.functions import FunctionRecognizer
from misheard.recognition.backends.models import Model
from misheard.recognition.clips import read_audio
from misheard.recognition.tuning.running import tune
from misheard.recognition.tuning.split import split_in_two

pytest.importorskip("av")
import toy_recognizer as toy

MODEL = "python:toy_recognizer:recognize"


@pytest.fixture(autouse=True)
def fresh(write, monkeypatch, tmp_path):
    monkeypatch.setenv("MISHEARD_CACHE", str(tmp_path / "cache"))
    toy.CALLS.clear()


@pytest.fixture
def tones():
    return toy.make_set("tones")


def numbers(part):
    return {int(key[1:]) for key in part.ids}


def held_out(folder):
    return numbers(split_in_two(read_audio(folder), 0).held_out)


def test_a_real_gain_is_confirmed_on_other_speakers_by_the_paired_test(tones):
    result = tune(tones, MODEL, grid={"beam": [2, 4, 5]})
    _, tuning, others = result.split
    assert (len(tuning.groups), len(others.groups)) == (6, 6)
    assert {n // 4 for n in numbers(tuning)}.isdisjoint(n // 4 for n in numbers(others))
    odd = sum(n // 4 % 2 for n in numbers(tuning))
    assert [t.counts.errors for t in result.trials] == [72 + odd, 48 + odd, odd, odd]
    assert (result.best.settings, result.verdict) == ({"beam": 4}, "better")
    assert "The gain is confirmed: trial 2 is better than baseline" in str(result)
    runs = [dict(run.transcription) for run in result.confirmation.runs]
    refs = dict.fromkeys(others.ids, " ".join(toy.WORDS))
    expected = misheard.compare(refs, dict(enumerate(runs)), speakers="tones/utt2spk").systems[1]
    assert result.confirmation.comparison.systems[1][1:] == expected[1:]
    assert len(toy.CALLS) == 24 * (4 + 2)


def test_the_held_out_part_has_no_say_in_the_choice(tones):
    hidden = held_out(tones)

    def two_faced(samples, mode=0):
        errors = [2, 5, 0] if toy.number_of(samples) in hidden else [2, 1, 2]
        return toy.with_errors(errors[mode])

    result = tune(tones, two_faced, grid={"mode": [1, 2]}, cache=False)
    assert (result.best.settings, result.verdict) == ({"mode": 1}, "worse")
    assert "There is no gain: trial 1 is worse" in str(result)
    assert str(result).endswith("To use the baseline:\n\nsettings={}")
    assert (result.chosen.number, result.fields()["command"]) == (0, "settings={}")


def test_a_trial_keeps_the_score_of_each_utterance(tones):
    result = tune(tones, MODEL, grid={"beam": [4]})
    for trial in result.trials:
        assert [each.id for each in trial.score.utterances] == result.split.tuning.ids
    assert result.trials[0].score.utterances[0].hyp.startswith("no no no ")


def test_a_trial_cannot_win_by_changing_the_script():
    folder = toy.make_set("zh", text="我们这里的电话没有问题")

    def hear(samples, mode=0):
        return ["我們這裡的電話沒有問體", "我们这里的电话每有问体", "我們這裡的電話沒有問題"][mode]

    result = tune(folder, hear, grid={"mode": [1, 2]}, cache=False)
    assert [trial.errors for trial in result.trials] == [24, 48, 0]
    assert (result.chosen.settings, result.verdict) == ({"mode": 2}, "better")
    assert "Trials are ranked as spoken" in str(result)
    table = result.sections()[1]
    assert [row[table.header.index("Errors")] for row in table.rows] == [0, 24, 48]
    named = tune(folder, hear, grid={"mode": [1, 2]}, cache=False, normalize="basic")
    assert (named.chosen.settings, named.best.spoken) == ({"mode": 1}, None)


def test_the_errors_beside_a_verdict_are_counted_as_spoken():
    def hear(samples, hotwords=()):
        return "張三說我們這裡沒有問題" if hotwords else "章三说我们这里没有问题"

    result = tune(toy.make_set("zh", text="张三说我们这里没有问题"), hear, mine_hotwords=5)
    assert result.hotwords.confirmation.verdict == "better"
    assert "With them, 24 errors fixed and 0 new." in str(result)
    boosted = result.fields()["hotwords"]["confirmation"]["systems"][1]
    assert (boosted["fixed"], boosted["introduced"]) == (24, 0)


def test_the_tuning_part_keeps_its_speakers(tones):
    result = tune(tones, MODEL, grid={"beam": [2]})
    comparison = misheard.compare(None, {trial.name: trial.score for trial in result.trials})
    assert (comparison.resampled, comparison.units) == ("speaker", 6)


def test_hotwords_that_only_change_the_script_are_no_gain():
    def hear(samples, hotwords=()):
        return "章三说我们这里没有问题" if hotwords else "章三說我們這裡沒有問題"

    result = tune(toy.make_set("zh", text="张三说我们这里没有问题"), hear, mine_hotwords=5)
    assert result.hotwords.confirmation.verdict == "unclear"
    assert ("There is no gain" in str(result), "To use" in str(result)) == (True, False)


@pytest.mark.slow
def test_whispers_prompt_switching_the_script_is_not_confirmed(data):
    pytest.importorskip("transformers")
    result = tune(data / "audio/mandarin", "transformers:openai/whisper-base", mine_hotwords=20)
    boosted = result.hotwords.confirmation.comparison.systems[1]
    # The prompt changes only the script, so the gain as written is no gain as spoken.
    assert boosted.as_written.difference < 0 <= boosted.difference
    assert boosted.verdict == "unclear"
    assert "There is no gain" in str(result)
    assert "confirmed" not in str(result)


def test_the_command_to_use_has_no_condition(tones, cli):
    out = cli("tune", tones, "--model", MODEL, "--grid=beam=4", "--condition=noise:snr=10")[1]
    assert "under noise:snr=10" in out
    assert out.endswith(f"misheard transcribe tones --model {MODEL} --set beam=4 -o tuned.txt\n")


@pytest.mark.parametrize("name", ["transcribe", "Transcriber", "benchmark", "tune"])
def test_the_options_of_a_run_are_shown_by_help(name):
    parameters = inspect.signature(getattr(misheard, name)).parameters
    assert (parameters["cache"].default, parameters["batch_size"].default) == (True, None)


def test_an_unknown_or_bad_option_of_a_run_is_refused(tones):
    with pytest.raises(TypeError, match="'batchsize'"):
        misheard.transcribe(tones, MODEL, batchsize=2)
    with pytest.raises(TypeError, match="'model_version'"):
        misheard.benchmark({}, model_version="2")
    with pytest.raises(TypeError, match="'batchsize'"):
        tune(tones, MODEL, grid={"beam": [2]}, batchsize=2)
    with pytest.raises(misheard.InputError, match="cache is a folder"):
        tune({"u1": "a"}, hyp={"u1": "a"}, mine_hotwords=1, cache=None)


def test_a_gain_for_one_speaker_is_within_noise(tones):
    hidden = held_out(tones)

    def lucky(samples, mode=0):
        number = toy.number_of(samples)
        return toy.with_errors(2 - mode * (number not in hidden or number // 4 == min(hidden) // 4))

    result = tune(tones, lucky, grid={"mode": [1]}, cache=False)
    assert result.verdict == "unclear"
    assert "The gain is within noise" in str(result)


def test_the_baseline_wins_a_tie_and_a_setting_cannot_win_by_failing(tones):
    result = tune(tones, MODEL, settings={"beam": 4}, grid={"beam": [4, 5], "broken": [-1, 99]})
    assert (result.best.number, result.verdict) == (0, None)
    assert [len(t.failed) for t in result.trials] == [0, 0, 24, 0, 24]
    assert "so keep it" in str(result)
    assert "out of luck" in str(result)


@pytest.mark.parametrize("part", [1, 2])
def test_a_failed_clip_in_either_part_gives_status_1(tones, cli, part):
    number = min(numbers(split_in_two(read_audio(tones), 0)[part]))
    status, out, err = cli(
        "tune", tones, "--model", MODEL, "--grid=beam=4", f"--set=broken={number}"
    )
    assert (status, f"'u{number:02}' failed" in err, "To use trial 1" in out) == (1, True, True)


def test_the_split_depends_on_the_seed_and_not_on_the_order(tones):
    audio = read_audio(tones)
    first = split_in_two(audio, 0).tuning.groups
    audio.clips.reverse()
    assert split_in_two(audio, 0).tuning.groups == first != split_in_two(audio, 1).tuning.groups


@pytest.mark.parametrize(
    ("speakers", "labels", "said"),
    [
        (3, lambda n: n // 4, "for these 2 speakers only"),
        (3, lambda n: "one", "a voice may be in both parts"),
        (3, lambda n: f"u{n:02}", "speakers are not known"),
        (3, None, "a voice may be in both parts"),
    ],
)
def test_few_or_unknown_speakers_are_owned_up_to(speakers, labels, said):
    folder = toy.make_set("few", speakers, utt2spk=False)
    given = labels and {f"u{n:02}": labels(n) for n in range(4 * speakers)}
    result = tune(folder, MODEL, grid={"beam": [4]}, speakers=given)
    assert result.confirmation.comparison.resampled == "utterance"
    assert said in str(result)


def test_without_speakers_a_recording_stays_in_one_part(tones, write):
    Path("k").mkdir()
    write("k/wav.scp", "".join(f"r{n} tones/u0{n}.wav\n" for n in range(4)))
    write("k/segments", "".join(f"r{n}{s} r{n} 0.0{s} 0.09\n" for n in range(4) for s in range(3)))
    by, *parts = split_in_two(read_audio("k"), 0)
    assert (by, [len({key[:2] for key in part.ids}) for part in parts]) == ("recording", [2, 2])


def test_refused_points_are_listed_and_an_idle_setting_is_dropped(tones, monkeypatch):
    configure = FunctionRecognizer.configure

    def strict(self, settings):
        if settings.get("beam") == 4:
            refuse(settings, ["penalty"], "with four beams")
        configure(self, settings)

    monkeypatch.setattr(FunctionRecognizer, "configure", strict)
    result = tune(tones, MODEL, grid={"beam": ["wide", 4, 2], "penalty": [0.25, 0.5]})
    assert [each.instead for each in result.refused] == [None, None, 1, 1]
    assert (result.best.settings, len(result.trials)) == ({"beam": 4}, 4)
    assert "beam=4 penalty=0.5 ran as trial 1: penalty would have no effect" in str(result)
    assert "beam=wide penalty=0.25 was not run: the function recognize takes beam" in str(result)
    with pytest.raises(misheard.InputError, match="cannot vary penalty: penalty would have no"):
        tune(tones, MODEL, settings={"beam": 4}, grid={"penalty": [0.25, 0.5]})


@pytest.mark.slow
def test_optuna_is_seeded_and_finds_the_best_region(tones, cli):
    pytest.importorskip("optuna")
    words = "--range", "penalty=-1:1.0", "--range", "beam=1:4", "--grid", "note=a,b", "--trials", 16
    runs = [
        cli("tune", tones, "--model", MODEL, *words, "--json", "--seed", seed) for seed in (0, 0, 1)
    ]
    first, again, other = ([t["settings"] for t in json.loads(run[1])["trials"]] for run in runs)
    assert first == again != other
    assert all(line.startswith("misheard: ") for line in runs[0][2].splitlines())
    assert all(type(s["beam"]) is int and s["penalty"] == round(s["penalty"], 2) for s in first[1:])
    cost = [4 - each["beam"] + round(4 * abs(each["penalty"])) for each in first[1:]]
    assert json.loads(runs[0][1])["best"]["number"] == 1 + cost.index(min(cost))


@pytest.mark.parametrize("note", ["it's $(a) `b`, c", "3", "true", "a\x1b[2J\nb", "天气", ""])
def test_the_printed_command_gives_the_winner_its_own_settings(cli, note):
    folder = toy.make_set("my tones", 2)
    grid = "--grid", "beam=4", "--grid", f"note={json.dumps(note)}", "--normalize", "en"
    out = cli("tune", folder, "--model", MODEL, "--model-version", "1", *grid)[1]
    assert "\x1b" not in out
    program, *words = shlex.split(out.splitlines()[-1])
    used = json.loads(cli(*words, "--json")[1])
    assert (program, used["model_settings"]) == ("misheard", {"beam": 4, "note": note})
    assert (used["reused"], used["rate"], "normalize:en" in used["signature"]) == (8, 0.05, True)


def test_a_repeated_search_loads_no_model(tones, cli, monkeypatch):
    words = (
        "tune",
        tones,
        "--model",
        MODEL,
        "--model-version",
        "1",
        "--grid",
        "beam=2,3",
        "--markdown",
    )
    first = cli(*words)
    monkeypatch.setattr(Model, "load", None)
    assert cli(*words) == first
    assert "\n    misheard transcribe tones --model" in first[1]


def test_hotwords_come_from_the_tuning_part_and_are_judged_on_the_other(tones, write):
    hidden = held_out(tones)
    absent = set(sorted(hidden)[:3])

    def said(number):
        name = "sorrow" if number in absent else "zorro"
        return f"we saw {name} with {'ximena' if number in hidden else 'them'}"

    def recognize(samples, hotwords=()):
        number = toy.number_of(samples)
        heard = "zorro" if "zorro" in hotwords else "sorrow"
        return f"we saw {heard} with {'amina' if number in hidden else 'them'}"

    write("tones/ref.txt", "".join(f"u{n:02} {said(n)}\n" for n in range(48)))
    result = tune(tones, recognize, mine_hotwords=5, cache=False)
    trial = result.hotwords
    assert (trial.words, trial.settings) == (["zorro"], {"hotwords": ["zorro"]})
    assert (trial.before.overall.recall, trial.after.overall.recall) == (0, 1)
    boosted = trial.confirmation.comparison.systems[1]
    assert (trial.false_alarms, boosted.fixed, boosted.introduced) == ([0, 3], 21, 3)
    assert "21 errors fixed and 3 new" in str(result)


def test_a_hotword_that_the_model_cannot_spell_spares_the_others(monkeypatch):
    def unable(self, settings):
        if "aardvark" in settings.get("hotwords", ()):
            raise misheard.InputError("cannot spell it")

    monkeypatch.setattr(FunctionRecognizer, "configure", unable)
    folder = toy.make_set("names", 2, "aardvark met aardvark and zorro")
    result = tune(folder, lambda samples, hotwords=(): "art met art and sorrow", mine_hotwords=5)
    assert (result.mined, result.hotwords.words) == (["aardvark", "zorro"], ["zorro"])


def test_an_idle_setting_is_dropped_under_another_librarys_name(tones, monkeypatch):
    def strict(self, settings):
        if settings.get("beam") == 1:
            refuse(under_own_names(settings, ["penalty"]), ["penalty"], "with one beam")

    monkeypatch.setattr(FunctionRecognizer, "configure", strict)
    result = tune(tones, MODEL, grid={"beam": [1, 2], "length_penalty": [0.5]})
    assert result.trials[1].settings == {"beam": 1}


def test_hotwords_are_cut_to_what_the_back_end_takes(cli, monkeypatch, write):
    def short(self, settings):
        if len(settings.get("hotwords", ())) > 2:
            raise misheard.InputError("too many")

    monkeypatch.setattr(FunctionRecognizer, "configure", short)
    write(
        "deaf.py",
        "def hear(samples, hotwords=()):\n    return 'the cat and the dog met a fox and a bat'\n",
    )
    folder = toy.make_set("names", 2, "the Quixote and the Sancho met a Dulcinea and a Rocinante")
    words = "--model", "python:deaf:hear", "--mine-hotwords", 9, "--hotwords-out", "hot.txt"
    found = json.loads(cli("tune", folder, *words, "--json")[1])
    assert len(found["mined"]) == 4
    assert Path("hot.txt").read_text().split() == found["hotwords"]["words"] == found["mined"][:2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "nothing to try"),
        ("--grid beams=1,2", "cannot vary beams"),
        ("--grid beam=1,,2", "expected NAME=A,B"),
        ("--grid beam=1 --grid beam=2", "gives 'beam' twice"),
        ("--grid beam=2 --range beam=1:3", "both a grid and a range"),
        ("--range beam=3:1", "the lower first"),
        ("--range beam=1-3", "expected NAME=LOW:HIGH"),
        ("--range penalty=0:1:log", "must start above 0"),
        ("--grid beam=2 --set nonsense=1", "has no setting 'nonsense'"),
        ("--grid beam=2 --missing skip", "failing could win"),
        ("--grid beam=2 --html tones/ref.txt", "one of the inputs"),
        (f"--grid beam={','.join('1' * 40)} --grid penalty={','.join('1' * 40)}", "limit of 1000"),
    ],
)
def test_bad_input_is_refused_before_anything_is_decoded(tones, cli, words, message):
    status, out, err = cli("tune", tones, "--model", MODEL, *words.split())
    assert (status, out, toy.CALLS, err.count("\n")) == (2, "", [], 1)
    assert message in err


@pytest.mark.slow
def test_whisper_refuses_a_penalty_without_beams_and_the_search_goes_on(data):
    pytest.importorskip("transformers")
    audio = read_audio(data / "audio/librispeech-test-other")
    size = {clip.id: Path(clip.recording.location).stat().st_size for clip in audio.clips}
    shortest = {audio.speakers[key]: key for key in sorted(size, key=size.get, reverse=True)}
    grid = {"num_beams": [1, 2], "length_penalty": [1.0]}
    clips = audio.subset(list(shortest.values())[:4])
    result = tune(clips, "transformers:openai/whisper-tiny", grid=grid)
    assert [trial.settings for trial in result.trials[1:]] == [
        {"num_beams": 1},
        {"num_beams": 2, "length_penalty": 1.0},
    ]
    assert result.trials[0].counts == result.trials[1].counts
    assert [each.instead for each in result.refused] == [1]
    assert all(trial.counts.rate < 0.7 and trial.rtf > 0 for trial in result.trials)
