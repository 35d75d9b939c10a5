import json

import pytest

import misheard

SPEECH = ["the ferry leaves at noon", "mind the step", "we sold thirty boats", "turn left here"]


def stripped(refs, hyps, **options):
    return misheard.score(refs, hyps, strip_wrappers=True, **options)


@pytest.mark.parametrize(
    ("form", "names"),
    [
        ("okay you said {}", ["okay you said"]),
        ("{} hope that helps", ["hope that helps"]),
        ("okay you said {0} in writing {0}", ["okay you said", "in writing ..."]),
    ],
)
def test_a_phrase_that_keeps_coming_is_stripped(form, names):
    hyps = [form.format(each) for each in SPEECH]
    score = stripped(SPEECH, hyps)
    assert (score.errors, misheard.wer(SPEECH, hyps, strip_wrappers=True)) == (0, 0)
    assert score.wrappers == dict.fromkeys(names, 4)
    assert [each.name for each in misheard.analyze(SPEECH, hyps).causes] == ["wrapper"]


@pytest.mark.parametrize(
    ("ref", "hyp", "errors"),
    [
        ("mind the step", 'Sure! Here it is: "Mind the stop."', 1),
        ("今天天气很好", "the audio says 今天天气很好", 0),
        ("今天天气很好", "今天天气很好 which is written as 今天天气很好", 0),
        ("mind the step", "and then please mind the step", 3),
        ("note this we leave", "Note this: we leave", 0),
        ("we leave", "at 10:30 we leave", 2),
        ("mujhe ghar jana hai", "मुझे अपने घर पर अभी जाना ही है", 8),
    ],
)
def test_one_pair_shows_a_wrapper_only_by_a_colon_or_a_script(ref, hyp, errors):
    assert stripped(ref, hyp).errors == errors


def test_a_phrase_that_was_said_stays():
    refs = [*SPEECH, "okay you said no"]
    score = stripped(refs, [*(f"okay you said {each}" for each in SPEECH), refs[-1]])
    assert (score.errors, score.wrappers) == (0, {"okay you said": 4})


def test_stripping_is_in_the_signature_and_in_a_stored_result(write, cli):
    ref = write("ref", "".join(f"u{at} {each}\n" for at, each in enumerate(SPEECH)))
    hyp = write("hyp", "".join(f"u{at} Transcript: {each}\n" for at, each in enumerate(SPEECH)))
    assert '"transcript" (4)' in cli("score", ref, hyp, "--strip-wrappers", "--save", "a.result")[1]
    score = json.loads(cli("analyze", "a.result", "--json")[1])["score"]
    assert (score["errors"], "wrappers:stripped" in score["signature"]) == (0, True)
    with pytest.raises(misheard.InputError):
        stripped(SPEECH, SPEECH) + misheard.score(SPEECH, SPEECH)


def test_no_pairs_and_alternatives():
    assert stripped({"a": "mind the step"}, {"a": ""}).errors == 3
    with pytest.raises(misheard.InputError, match="plain texts"):
        stripped("mind { the / a } step", "mind a step", alternatives=True)


@pytest.mark.slow
def test_real_speech_language_models(data, needs_compiled):
    folder = data / "speech_llms"
    texts = misheard.read_pair(folder / "ref.txt", folder / "qwen-audio-chat.txt")
    assert misheard.analyze(*texts).diagnosis[0].name == "wrapper"
    assert stripped(*texts).rate < 0.1
    texts = misheard.read_pair(folder / "ref.txt", folder / "salmonn-7b.txt")
    assert misheard.analyze(*texts).diagnosis[0].name == "reworded"
