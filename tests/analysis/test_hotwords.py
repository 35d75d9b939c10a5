import random

import pytest

import misheard


def hotwords(ref, hyp, **options):
    return [each.word for each in misheard.analyze(ref, hyp, **options).hotwords]


def test_hotwords_are_rare_words_and_names_as_written():
    refs = ["We met Okafor by the house", "We saw Okafor and the costs", "The warfarin is there"]
    hyps = ["we met a coffer by a house", "we saw oak for and the cost", "the war is their"]
    assert [each.word for each in misheard.analyze(refs, hyps).hotwords] == ["Okafor", "warfarin"]
    assert [each.word for each in misheard.analyze("他去了苍南县", "她去了仓南县").hotwords] == [
        "苍南县"
    ]


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("据伟嘉安捷统计", "据尾家安杰统计", ["伟嘉安捷"]),
        ("演员许玮甯说", "演员许伟宁说", ["许玮甯"]),
        ("演員許瑋甯說", "演員許偉寧說", ["許瑋甯"]),
        ("그는 신시내티에서 왔다", "그는 신신애티에서 왔다", ["신시내티"]),
        ("董健虽不在场", "懂见虽不在场", ["董健"]),
        ("她们很美丽", "他们很没力", []),
        ("We thank Ana Okafor for that", "we thank ana oak for for that", ["Ana Okafor"]),
        ("Then Okafor spoke to the press", "then oak for spoke to the press", ["Okafor"]),
        ("the liquid was in the house", "the lid quit was in the mouse", []),
    ],
)
def test_names_come_whole_and_common_words_never(ref, hyp, expected):
    assert hotwords(ref, hyp) == expected


def test_a_name_takes_in_no_word_beside_it():
    refs = ["朴泰桓的教练", "称朴泰桓服药", "朴泰桓会参赛", "尧都区刘村的人"]
    hyps = ["普太环的教练", "称普太环服药", "普太环会参赛", "摇都区刘村的人"]
    assert set(hotwords(refs, hyps)) == {"朴泰桓", "尧都区"}


def test_a_term_that_the_segmenter_does_not_know_is_found_by_recurring():
    refs = ["阿托伐他汀是晚上吃吗", "我想再开一盒阿托伐他汀", "吃了阿托伐他汀以后腿疼"]
    assert hotwords(refs, [text.replace("伐他汀", "法他丁") for text in refs]) == ["阿托伐他汀"]


def test_the_list_is_short_but_has_every_missed_keyword():
    letters = random.Random(0)
    words = ["".join(letters.choices("bdgkzaou", k=9)) for _ in range(300)]
    refs = [f"it is the {word} and the house" for word in words]
    found = hotwords(refs, ["it is the thing and the mouse"] * 300, keywords=["house"])
    assert (len(found), found[0]) == (201, "house")


@pytest.mark.slow
def test_most_of_the_first_hundred_are_listed_entities(data):
    folder = data / "aishell1/test"
    entities = (folder / "keywords/entities.txt").read_text(encoding="utf-8").split()
    assert len({*hotwords(folder / "ref.txt", folder / "conformer.txt")[:100]} & {*entities}) > 50
