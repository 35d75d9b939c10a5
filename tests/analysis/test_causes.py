import json
import random
import shlex
from collections import Counter

import pytest
from oracles import garble

import misheard
from misheard.analysis.errors.causes import CAUSES

SPEECH = "we need a new approach to the financing of development in these countries"


def causes(ref, hyp, **options):
    return dict(Counter(error.cause for error in misheard.analyze(ref, hyp, **options).errors))


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("good day", "", {"no_output": 2}),
        ("", "thank you", {"words_on_silence": 2}),
        ("go to a store and buy milk", "go to the the the the the", {"loop": 5}),
        (SPEECH, "thank you very much", {"hallucination": 13}),
        ("it is twelve thousand six hundred ten now", "it is 1250 now", {"number": 5}),
        (
            f"you {SPEECH} today and it is so",
            "thank you very much and it is so",
            {"hallucination": 15},
        ),
        (SPEECH, "we need", {"dropped_stretch": 11}),
        ("one went to the big shop", "went to the", {"clipped_start": 1, "clipped_end": 2}),
        ("um so we uh left", "so we left", {"hesitation": 2}),
        ("it is the the end you know of it", "it is the end of it", {"disfluency": 3}),
        ("and we were we are going", "and we are going", {"disfluency": 2}),
        ("it is a vib vibrating thing", "it is a vibrating thing", {"disfluency": 1}),
        ("dial five five one now", "dial five one now", {"number": 1}),
        ("take fifteen of them", "take fifty of them", {"number": 1}),
        ("it was twenty five of them", "it was 26 of them", {"number": 2}),
        ("it was twenty five of them", "it was 25 of them", {"formatting": 2}),
        ("it cost $5 million in all", "it cost five million dollars in all", {"formatting": 2}),
        ("the colour of cats is", "the color of hats is", {"formatting": 1, "sound_alike": 1}),
        ("we ate ice cream there", "we ate icecream there", {"word_boundary": 2}),
        ("the design uh of it", "the designed of it", {"word_ending": 1, "hesitation": 1}),
        ("the union's view of it", "the union view of it", {"word_ending": 1}),
        ("he begged leocadia to go", "he begged little katy to go", {"rare_word": 2}),
        ("she walked to it", "she walks to it", {"word_ending": 1}),
        ("take metformin daily", "take met foreman daily", {"rare_word": 2}),
        ("we take the warfarin now", "we take war foreign now", {"rare_word": 2}),
        (
            "we met in oslo with okafor",
            "we met and oslo with oak",
            {"rare_word": 1, "function_word": 1},
        ),
        ("bring the mail here", "bring the male hear", {"sound_alike": 2}),
        ("it is for us", "it is four us", {"sound_alike": 1}),
        ("bring the table to me", "bring the window to me", {"other": 1}),
        ("她去了渤海湾", "她去了博海湾", {"rare_word": 1}),
        ("总量超过五亿斤", "总量超过五亿金", {"sound_alike": 1}),
        ("我们这个这个问题很难", "我们这个问题很难", {"disfluency": 2}),
        ("他去了苍南县", "他去了仓南县", {"rare_word": 1}),
        ("这是我的问题", "这是我问题", {"function_word": 1}),
        ("这个问题", "這個問題", {"formatting": 4}),
        ("我在用这个metformin治病", "我在用这个met foreman治病", {"rare_word": 2}),
        ("我想吃饭", "我想做饭", {"other": 1}),
    ],
)
def test_causes(ref, hyp, expected):
    assert causes(ref, hyp) == expected


@pytest.mark.parametrize(
    ("language", "ref", "hyp", "cause"),
    [
        ("de", "mit einem kleinen kind", "mit einem kleinem kind", "word_ending"),
        ("de", "sie reisten in einer kutsche", "sie reisten an einer kutsche", "function_word"),
        ("de", "das ist mehr wert", "das ist meer wert", "sound_alike"),
        ("de", "es sind drei tage", "es sind vier tage", "number"),
        ("fr", "ils sont prévus demain", "ils sont prévues demain", "word_ending"),
        ("ru", "я читаю книгу дома", "я читаю книги дома", "word_ending"),
        ("ru", "это сказал мендоса вчера", "это сказал ментосо вчера", "rare_word"),
        ("hi", "उसे टीम में लो", "उसे team में लो", "formatting"),
        ("hi", "यह सबसे दूर है", "यह सबसे دور है", "formatting"),
        ("ko", "나는 학교에 간다", "나는 학교를 간다", "word_ending"),
        ("yue", "我想买楼", "我想卖楼", "sound_alike"),
        ("sw", "habari za asubuhi rafiki", "habari za asubui rafiki", "sound_alike"),
    ],
)
def test_causes_in_other_languages(language, ref, hyp, cause):
    assert causes(ref, hyp, language=language) == {cause: 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ref", "hyp", "cause"),
    [
        ("わたしは学生です", "私は学生です", "formatting"),
        ("物を創造するのです", "物を想像するのです", "sound_alike"),
        ("彼は学校に行きます", "彼は学校を行きます", "function_word"),
    ],
)
def test_causes_in_japanese(ref, hyp, cause):
    pytest.importorskip("sudachipy")
    assert list(causes(ref, hyp)) == [cause]


def test_english_lists_are_not_used_for_another_language():
    analysis = misheard.analyze("ninapenda kusoma vitabu", "ninapenda kupika vitabu")
    assert (analysis.language, analysis.errors[0].cause) == (None, "other")


@pytest.mark.parametrize(
    ("ref", "hyp", "kind"),
    [
        ("bring the mail", "bring the male", "homophone"),
        ("bring the floor", "bring the flower", "near sound"),
        ("人工智能", "人工制能", "same pinyin"),
        ("我想买房", "我想卖房", "tone only"),
        ("他在湖南住", "他在湖蓝住", "n/l"),
        ("这是知识", "这是资识", "zh/z"),
        ("他的心情", "他的星情", "in/ing"),
        ("他慢慢地走", "他慢慢的走", "same pinyin|polyphone"),
        ("去银行了", "去银航了", "polyphone"),
        ("去机场", "去剧场", "near sound"),
    ],
)
def test_kinds_of_sound_alike(ref, hyp, kind):
    [error] = misheard.analyze(ref, hyp).errors
    assert error.cause == "sound_alike"
    assert error.detail in kind.split("|")


@pytest.mark.parametrize(
    ("ref", "hyp", "options", "expected"),
    [
        (
            "take metformin in it",
            "take metforman on it",
            {"unit": "char"},
            {"rare_word": 1, "function_word": 1},
        ),
        (
            "the ice cream",
            "the icecream",
            {"unit": "char", "count_spaces": True},
            {"word_boundary": 1},
        ),
        ("我们明天去北京", "我们明天去北", {"unit": "word"}, {"clipped_end": 1}),
        (
            "It is the mail.",
            "it is the male.",
            {"normalize": "none"},
            {"formatting": 1, "sound_alike": 1},
        ),
    ],
)
def test_causes_are_those_of_the_words_in_every_unit(ref, hyp, options, expected):
    assert causes(ref, hyp, **options) == expected


def test_a_finding_gives_the_rate_that_its_command_then_gives():
    refs = ["we we said you know that it is", "and it is the the end", "take metformin with it"]
    hyps = ["we said that it is", "and it is the end", "take metforman with it"]
    first, second = misheard.analyze(refs, hyps).diagnosis
    assert (first.name, first.errors, first.rate_without) == ("disfluency", 4, 1 / 18)
    assert first.command.endswith("--normalize en --ignore-disfluencies")
    assert misheard.score(refs, hyps, normalize="en", ignore_disfluencies=True).errors == 1
    assert second.example == ("metformin", "metforman", 1, 2)


def test_each_command_runs_on_the_same_files_with_the_same_options(write, cli):
    pairs = [
        ("it is the the end of the colour", "it is the end of the color"),
        ("we ate ice cream in oslo", "we ate icecream and oslo"),
        ("take metformin now", "take met foreman now"),
        (SPEECH, "thank you very much"),
    ]
    table = write("my calls.csv", "id,a,b\n" + "".join(f"-u {a[:4]},{a},{b}\n" for a, b in pairs))
    options = "--ref-column", "a", "--hyp-column", "b", "--normalize", "en"
    findings = json.loads(cli("analyze", table, *options, "--json")[1])["diagnosis"]
    commands = {each["name"]: shlex.split(each["command"])[1:] for each in findings}
    assert "[ 17 / " in cli(*commands["word_boundary"])[1]
    assert "financing" in cli(*commands["hallucination"])[1]
    assert cli(*commands["rare_word"])[0] == 0


def test_a_command_keeps_a_named_profile_and_the_encoding_of_its_rules(write, cli, tmp_path):
    (tmp_path / "rules.glm").write_text(";; règles\ncafé => cafe\n", encoding="cp1252")
    files = write("ref", "u1 we ate ice cream"), write("hyp", "u1 we ate icecream")
    options = "--glm", "rules.glm", "--glm-encoding", "cp1252", "--normalize", "basic"
    [finding] = json.loads(cli("analyze", *files, *options, "--json")[1])["diagnosis"]
    assert "--normalize basic" in finding["command"]
    assert cli(*shlex.split(finding["command"])[1:])[0] == 0


def test_two_forms_of_an_article_are_not_a_misheard_number():
    assert causes("voici un plan", "voici une plan", language="fr") == {"function_word": 1}
    assert causes("voici un plan", "voici deux plan", language="fr") == {"number": 1}


def test_a_repeat_is_shown_with_its_neighbours():
    [finding] = misheard.analyze("so we we left", "so we left").diagnosis
    assert "we we" in finding.example.ref


def test_a_stored_result_is_not_offered_for_scoring_again(write, cli):
    cli(
        "score", write("a", "we ate ice cream"), write("b", "we ate icecream"), "--save", "c.result"
    )
    assert "misheard score REF HYP --ignore-spacing" in cli("analyze", "c.result")[1]


def test_an_option_that_is_on_is_not_advised():
    texts = "and we were we are going", "and we are going"
    [finding] = misheard.analyze(*texts, normalize="en", ignore_disfluencies=True).diagnosis
    assert (finding.name, finding.command) == ("disfluency", "")
    [finding] = misheard.analyze(
        "es ist ein sog (rip) hier", "es ist ein sog hier", normalize="de"
    ).diagnosis
    assert finding.name == "unspoken_notes"


def test_each_language_of_a_table_is_judged_by_its_own_words(write):
    rows = "1,de,wir kaufen ein haus,wir kaufen eine maus\n2,en,take metformin,take metforman\n"
    rows += "3,de,es sind zwei,es sind 2\n"
    analysis = misheard.analyze(*misheard.read_pair(write("t.csv", f"id,language,ref,hyp\n{rows}")))
    assert [each.cause for each in analysis.errors][1:] == [
        "sound_alike",
        "rare_word",
        "formatting",
    ]
    assert [each.word for each in analysis.hotwords] == ["metformin"]
    assert ("zwei", "2", "number") in [each[:3] for each in analysis.forgiven]


def test_on_silence_the_words_per_clip_take_the_place_of_a_rate():
    analysis = misheard.analyze(["", "", "", ""], ["thank you", "you", "", "thanks for watching"])
    [finding] = analysis.diagnosis
    assert (finding.detail, finding.rate_without) == ("1.5", None)
    assert "1.5 words per silent clip" in str(analysis)
    assert "600" not in str(analysis)
    assert "1.5 words were invented per clip" in str(analysis.score)


def test_words_on_a_few_silent_clips_come_first():
    refs, hyps = ["it is in the house"] * 100 + [""] * 3, ["it is on the house"] * 100 + ["you"] * 3
    names = [each.name for each in misheard.analyze(refs, hyps).diagnosis]
    assert names == ["words_on_silence", "function_word"]


def test_a_hotword_change_is_judged_on_its_hotwords_and_their_cost(write, cli):
    files = {"ref": "take metformin in the morning", "old": "take met foreman in the morning"}
    files["new"] = "take metformin and the morning"
    paths = [write(name, f"{text}\n" * 8) for name, text in files.items()]
    words = "compare", *paths, "--keywords", write("keywords", "metformin\n")
    new = json.loads(cli(*words, "--json")[1])["systems"][1]
    assert new["causes"] == [
        {"name": "rare_word", "fixed": 16, "introduced": 0},
        {"name": "function_word", "fixed": 0, "introduced": 8},
    ]
    keywords = new["metrics"]["keywords"]
    assert (keywords["verdict"], keywords["value"], keywords["cost"]["value"]) == (
        "better",
        0,
        0.25,
    )
    assert "Rate elsewhere" in cli(*words)[1]


@pytest.mark.parametrize("seed", range(6))
def test_changes_by_cause_add_up(seed):
    rng = random.Random(seed)
    words = f"{SPEECH} um two 25 metformin".split() if seed < 3 else list("我们的机场二十不")
    refs = [rng.choices(words, k=rng.randint(0, 14)) for _ in range(30)]
    systems = {x: [" ".join(garble(rng, each, words, 0.3, 4)) for each in refs] for x in "ab"}
    unit = ["mixed", "word", "char"][seed % 3]
    old, new = misheard.compare(list(map(" ".join, refs)), systems, unit=unit).systems
    names, fixed, introduced = zip(*new.changes.causes, strict=True)
    assert set(names) <= set(CAUSES)
    assert (sum(fixed), sum(introduced)) == (new.fixed, new.introduced)
    before, after = ((each.as_spoken or each).counts.errors for each in (old, new))
    assert new.fixed - new.introduced == before - after


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "system"),
    [
        ("librispeech/test-clean", "rnnt_baseline"),
        ("earnings21", "google"),
        ("english_sets/ami", "whisper-small"),
        ("aishell1/test", "conformer"),
        *((f"fleurs/{code}", "deepgram-nova-3") for code in "ar de fr hi ja ko ru zh".split()),
    ],
)
def test_most_real_errors_have_a_cause(folder, system, data, needs_compiled):
    found = causes(*misheard.read_pair(data / folder / "ref.txt", data / folder / f"{system}.txt"))
    assert found["other"] < sum(found.values()) / 2


@pytest.mark.slow
def test_biasing_mends_rare_words_and_a_language_model_mends_others(data, needs_compiled):
    folder = data / "librispeech/test-clean"
    names = "rnnt_baseline", "deep_bias_100", "wfst_bias_100", "rnnt_nnlm"
    systems = {name: misheard.read(folder / f"{name}.txt") for name in names}
    shares = [
        sum(a - b for name, a, b in each.changes.causes if name == "rare_word")
        / (each.fixed - each.introduced)
        for each in misheard.compare(misheard.read(folder / "ref.txt"), systems).systems[1:]
    ]
    assert min(shares[:2]) > 0.5 > shares[2]
