"""Each rule for a cause has a case here whose causes change without it."""

from collections import Counter

import pytest

import misheard
from misheard.analysis.errors import run_rules
from misheard.analysis.study import study
from misheard.scoring.judging import word_causes

SPEECH = "we need a new approach to the financing of development in these countries"
REPLY = "what time does the last ferry leave tonight", "the last ferry usually goes around midnight"

# The rule, the reference, the hypothesis, and the causes.
RUN_CASES = [
    ("_wrapper", "mind the step", "Here is what I heard: mind the step", {"wrapper": 5}),
    ("_loop", "mind the step", "mind the step the step the step", {"loop": 4}),
    (
        "_translated",
        "wir treffen uns morgen um über den plan zu sprechen",
        "we will meet tomorrow to talk about the plan",
        {"wrong_language": 10},
    ),
    (
        "_told_by_words",
        "the athsma got so very much worse today",
        "the asthma today",
        {"reference": 1, "dropped_stretch": 5},
    ),
    ("_unspoken_note", "it is a rip (riptide) here", "it is a rip here", {"formatting": 1}),
    ("_reworded", *REPLY, {"reworded": 7}),
    ("_replaced", "close my account", "thanks everybody", {"hallucination": 3}),
    ("_phrase_for_a_stretch", f"{SPEECH} {SPEECH}", f"thank you {SPEECH}", {"hallucination": 13}),
    ("_invention", "mind the step", "mind the step and then go on", {"hallucination": 4}),
    (
        "_dropped_stretch",
        SPEECH,
        "we need a new approach in these countries",
        {"dropped_stretch": 5},
    ),
    ("_changed_meaning", "we are now going there", "we are not going there", {"meaning": 1}),
    ("_backchannel", "it hurts okay when i walk", "it hurts when i walk", {"backchannel": 1}),
    ("_disfluency", "it is the the end", "it is the end", {"disfluency": 1}),
    ("_clipped", "we went to the big shop", "we went to the", {"clipped_end": 2}),
    ("_dropped_words", "i use my inhaler at night", "i use at night", {"dropped_words": 2}),
    (
        "_misheard_together",
        "in may while demand is up",
        "in may well the man is up",
        {"sound_alike": 3},
    ),
    (
        "_garbled",
        "so he put the green table down now",
        "so he put some window chair down now",
        {"other": 3},
    ),
]
WORD_CASES = [
    ("_backchannel", "Ohh that is good", "Oh that is good", {"backchannel": 1}),
    ("_other_number", "一共二十五个", "一共二十六个", {"number": 1}),
    ("_word_boundary", "an ice house", "a nice house", {"word_boundary": 2}),
    (
        "_other_spelling",
        "это наш новый компьютер и он не работает",
        "это наш новый kompyuter и он не работает",
        {"formatting": 1},
    ),
    ("_translated", "这是一个很大的problem", "这是一个很大的问题", {"wrong_language": 2}),
    ("_typing_slip", "my daily activites", "my daily activities", {"reference": 1}),
    ("_figure", "take the 5 pills", "take the fine pills", {"number": 1}),
    ("_function_word", "it is in the house", "it is on the house", {"function_word": 1}),
    ("_word_ending", "i get headaches a lot", "i get headache a lot", {"word_ending": 1}),
    ("_rare_word", "take metformin daily", "take metforman daily", {"rare_word": 1}),
    ("_sound_alike", "bring the mail here", "bring the male here", {"sound_alike": 1}),
    ("_number_for_a_word", "他买了五本书", "他买了本书", {"number": 1}),
]
CASES = [(run_rules, "RUN_RULES", *each) for each in RUN_CASES]
CASES += [(word_causes, "RULES", *each) for each in WORD_CASES]


def counted(analysis):
    return dict(Counter(error.cause for error in analysis.errors))


def causes(ref, hyp, **options):
    return counted(misheard.analyze(ref, hyp, **options))


def among(ref, *hyps):
    """The causes of the first of several systems."""
    scores = {str(at): misheard.score(ref, hyp) for at, hyp in enumerate(hyps)}
    return counted(study(scores, audited=False).analyses[0])


@pytest.mark.parametrize(("module", "table", "rule", "ref", "hyp", "expected"), CASES)
def test_a_rule_is_needed(module, table, rule, ref, hyp, expected, monkeypatch):
    assert causes(ref, hyp) == expected
    monkeypatch.setattr(module, table, [x for x in getattr(module, table) if x.__name__ != rule])
    assert causes(ref, hyp) != expected


def test_every_rule_has_a_case():
    tested_below = {"_added_by_others", "_replaced_by_most", "_hesitation"}
    for rules, cases in ((run_rules.RUN_RULES, RUN_CASES), (word_causes.RULES, WORD_CASES)):
        assert {rule.__name__ for rule in rules} - tested_below == {case[0] for case in cases}


def test_a_hesitation_that_the_profile_keeps_is_a_word():
    assert "hesitation" not in causes("take metformin ER 500 mg", "take metformin 500 mg")
    kept = causes("so we uh left", "so we left", normalize="en", keep_hesitations=True)
    assert kept == {"hesitation": 1}


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("so it it is", "so it is", "repeat"),
        ("it is sort of red", "it is red", "filler"),
        ("and we were we are going", "and we are going", "restart"),
        ("it is a vib vibrating thing", "it is a vibrating thing", "restart"),
        ("it is s very red", "it is very red", "restart"),
        ("so when i go to bed when i sleep it hurts", "so when i sleep it hurts", "restart"),
        ("give me the theory now", "give me theory now", ""),
        ("take twenty mg twenty mg now", "take twenty mg now", "repeat"),
        ("room 21 21 is free", "room 21 is free", ""),
        ("เขารักกันมาก", "เขารักันมาก", ""),
    ],
)
def test_kinds_of_disfluency(ref, hyp, expected):
    assert {error.detail for error in misheard.analyze(ref, hyp).errors} == {expected}


def test_an_edge_is_blamed_only_if_it_loses_far_more_than_the_inside():
    clipped, holed = "need a new plan", "we need new plan"
    assert causes(["we need a new plan"] * 3, [clipped] * 3) == {"clipped_start": 3}
    assert causes(["we need a new plan"] * 3, [clipped, holed, holed]) == {"function_word": 3}


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("close my account", "clothes mine amount"),
        ("close my account", "thanks"),
        ("pay the water bill", "paper waiter build now"),
        (f"{SPEECH} {SPEECH}", f"phoid ient {SPEECH}"),
    ],
)
def test_what_is_left_of_the_speech_is_no_hallucination(ref, hyp):
    assert "hallucination" not in causes(ref, hyp)


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("eight knights write", "ate nites right"),
        ("we aisle eye ewe", "wee i'll aye you"),
    ],
)
def test_a_hypothesis_that_sounds_like_the_speech_has_not_replaced_it(ref, hyp):
    assert "hallucination" not in causes(ref, hyp, language="en")


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        (
            f"{SPEECH} {SPEECH}",
            "we need a new approach ick blur financing of development zap these",
        ),
        ("so is it in the big house", "well is anybody in that garden"),
        (
            "the ferry sails past the white tower tonight",
            "a ferry sales passed a wide tower to knight",
        ),
    ],
)
def test_lost_unrelated_or_misheard_words_are_no_rewording(ref, hyp):
    assert "reworded" not in causes(ref, hyp, language="en")


def test_rewording_must_be_a_habit():
    pairs = [
        REPLY,
        ("what is the capital of australia", "the capital of australia is a city called canberra"),
        ("how many ounces are there in a pound", "there are sixteen ounces in one pound"),
        ("who wrote the book", "sorry i cannot say"),
        ("it is a big house", "it is a large house"),
    ]
    refs, hyps = map(list, zip(*pairs, strict=True))
    assert list(causes(refs, hyps)) == ["reworded"]
    assert "reworded" not in causes(refs + [SPEECH] * 96, hyps + [SPEECH] * 96)
    assert "reworded" not in causes(SPEECH, "we approach financing development countries")


def test_words_that_two_others_heard_are_the_references_fault():
    ref, longer = "mind the step", "mind the step and then go on"
    assert among(ref, longer, longer, ref) == {"hallucination": 4}
    assert among(ref, longer, longer, longer) == {"reference": 4}
    looped = among(ref, ref + " step" * 9, f"{ref} step", f"{ref} step")
    assert looped == {"reference": 1, "loop": 8}


def test_a_swapped_word_takes_most_systems():
    ref, other = "it is in the house", "it is on the house"
    assert among(ref, other, other, other, ref) == {"reference": 1}
    assert among(ref, other, other, other, ref, ref, ref) == {"function_word": 1}


def test_variants_of_one_model_are_one_witness():
    refs = ["take metformin daily"] * 60 + ["mind the step"]
    hyps = ["take metforman daily"] * 60 + ["mind the step and then go on"]
    assert among(refs, hyps, hyps, hyps) == {"rare_word": 60, "hallucination": 4}


def test_the_gain_of_hotwords_is_that_for_another_speaker():
    refs = {"a": "take metformin", "b": "more metformin", "c": "take warfarin", "d": "ohh i see"}
    hyps = {"a": "take metforman", "b": "more metforman", "c": "take warfaren", "d": "oh i see"}

    def finding(speakers):
        analysis = misheard.analyze(refs, hyps, utt2spk=dict(zip(refs, speakers, strict=True)))
        assert [each.word for each in analysis.hotwords] == ["metformin", "warfarin"]
        return analysis.diagnosis[0]

    assert "other speakers' errors covers 67%" in finding("xyyy").lever
    assert finding("xxyy").lever.startswith("Few of these words recur")


def test_rescoring_is_advised_only_with_lists():
    ref, hyp = {"a": "bring the mail"}, {"a": "bring the male"}
    assert misheard.analyze(ref, hyp).diagnosis[0].command == ""
    with_lists = misheard.analyze(ref, nbest={"a": [hyp["a"], ref["a"]]})
    assert with_lists.diagnosis[0].command.startswith("misheard tune")
