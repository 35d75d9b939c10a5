import json
from pathlib import Path

import pytest

import misheard

LINES = Path(__file__).parents[1].joinpath("error_cases.jsonl").read_bytes().splitlines()
CASES = [case for case in map(json.loads, LINES) if "changes_meaning" in case]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_list_and_the_metric_agree_on_each_case(case):
    result = misheard.score(
        case["ref"], case["hyp"], language=case["language"], metrics=["meaning"]
    )
    flips, counted = misheard.analyze(result).flips, result.metrics["meaning"]
    assert (bool(flips), len(flips)) == (case["changes_meaning"], counted.changes)


@pytest.mark.parametrize(
    ("ref", "hyp", "kind"),
    [
        ("我不想买", "我想买", "negation_lost"),
        ("我没收到短信", "我收到短信", "negation_lost"),
        ("i don't go", "i dont go", None),
        ("i can't go", "i can go", "negation_lost"),
        ("it is safe", "it is not safe", "negation_gained"),
        ("take fifteen drops", "take fifty drops", "number_changed"),
        ("take twenty five drops", "take twenty drops", "number_changed"),
        ("it is -5 out", "it is 5 out", "number_changed"),
        ("一共二十五个", "一共二十个", "number_changed"),
        ("一共二十五个", "一共26个", "number_changed"),
        ("i can't go", "i cannot go", None),
        ("i do not know", "i don't know", None),
        ("take twenty five drops", "take 25 drops", None),
        ("一共二十五个", "一共25个", None),
        ("这个非常好", "这个飞常好", None),
        ("the one i like", "the won i like", None),
        ("no no no we stay", "no we stay", None),
        ("oh it is you", "o it is you", None),
        ("it is not what we came here for", "it is a fine day out there for", None),
        ("他说普鲁申科赢了", "他说不鲁申科赢了", None),
        ("这是曹志为的报道", "这是曹志未的报道", None),
        ("这种药有效", "这种药无效", "negation_gained"),
        ("我们是朋友", "我们不是朋友", "negation_gained"),
        ("一共二人", "一共两人", None),
        ("give her 50 mcg a day", "give her 50 mg a day", "unit_changed"),
        ("it costs 5 dollars", "it costs 5 euros", "unit_changed"),
        ("i am free on monday", "i am free on sunday", "number_changed"),
        ("the code is K P 6 2 1", "the code is KB621", "number_changed"),
        ("does it hurt yes", "does it hurt no", "answer_reversed"),
        ("take it before meals", "take it after meals", "opposite"),
        ("we saw it increasing", "we saw it decreasing", "opposite"),
        ("it is unlikely to help", "it is likely to help", "opposite"),
        ("我们向左转", "我们向右转", "opposite"),
        ("he takes lisinopril daily", "he takes listen april daily", None),
        ("i stay unless it rains", "i stay less it rains", None),
        ("no nothing like that", "nothing like that", None),
        ("no not that bad", "no that bad", "negation_lost"),
        ("it does not hurt", "it doesn hurt", None),
        ("it is 4 to 5 4 to 5 times", "it is 4 to 5 times", None),
        ("it is 3 and a 3 and a bit", "it is 3 and a bit", None),
        ("call plus 4 4 1 2 3 4", "call plus 4 4 plus 4 4 1 2 3 4", None),
        ("你是不是要买", "你是要买", None),
        ("明日は学校に行きません", "明日は学校に行きます", "negation_lost"),
    ],
)
def test_flips(ref, hyp, kind):
    assert [flip.kind for flip in misheard.analyze(ref, hyp).flips] == [kind] * bool(kind)


@pytest.mark.parametrize(
    ("language", "ref", "hyp", "expected"),
    [
        ("de", "das ist nicht gut", "das ist gut", [("negation_lost", "nicht", "")]),
        (
            "de",
            "es sind zwölf tage",
            "es sind elf tage",
            [("number_changed", "zwölf tage", "elf tage")],
        ),
        ("de", "es sind zwölf tage", "es sind 12 tage", []),
        ("de", "jetzt links abbiegen", "jetzt rechts abbiegen", [("opposite", "links", "rechts")]),
        ("es", "creo que sí", "creo que no", [("answer_reversed", "sí", "no")]),
        ("de", "das ist ein haus", "das ist eine haus", []),
        ("ko", "오후 10 11시 사이", "오후 10시에서 11시 사이", []),
        ("th", "ฉันไม่ชอบ", "ฉันชอบ", [("negation_lost", "ันไม่ชอ", "ันชอ")]),
        ("th", "มันหยั่งราก", "มันอย่างราก", []),
        ("fr", "je ne veux pas", "je veux pas", []),
        ("ru", "там два дома", "там две дома", []),
        (
            "en",
            "we sold twenty five",
            "we sold twenty",
            [("number_changed", "twenty five", "twenty")],
        ),
    ],
)
def test_flips_in_each_language(language, ref, hyp, expected):
    flips = misheard.analyze(ref, hyp, language=language).flips
    assert [(each.kind, each.ref, each.hyp) for each in flips] == expected


@pytest.mark.slow
def test_garbled_names_are_not_negations(data):
    folder = data / "aishell1/test"
    kinds = [x.kind for x in misheard.analyze(folder / "ref.txt", folder / "conformer.txt").flips]
    assert kinds.count("negation_gained") < kinds.count("negation_lost")
