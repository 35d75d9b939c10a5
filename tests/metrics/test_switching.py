import json

import pytest

import misheard


def switching(refs, hyps, **options):
    return misheard.score(refs, hyps, metrics=["switching"], **options).metrics["switching"]


def test_errors_beside_a_switch_are_counted_apart():
    #       at switches:  的 big   meeting 改
    refs = ["明天的 big team meeting 改到下午", "我们去吃饭"]
    found = switching(refs, ["今天的 pig team 会 改到下午", "我们吃饭吧"])
    assert (found.at_switches, found.elsewhere) == (2 / 4, 2 / 11)
    assert (found.translated, found.mixed_utterances) == (1 / 3, 1)


@pytest.mark.parametrize(
    ("ref", "tokens_at_switches"),
    [
        ("मुझे कल meeting में जाना है", 3),
        ("открой новый browser", 2),
        ("привет κόσμε", 2),
        ("房间 302 room", 2),
        ("东西在 302 房间", 0),
        ("私はコーヒーを飲む", 0),
        ("un café très noir", 0),
    ],
)
def test_what_is_a_switch(ref, tokens_at_switches):
    found = switching(ref, ref, normalize="basic")
    assert found.counts["tokens_at_switches"] == tokens_at_switches
    assert found.at_switches == (0 if tokens_at_switches else None)


def test_it_is_counted_as_spoken_and_shards_add_up():
    refs, hyps = ["請把 report 發給我", "这个 bug 修好了"], ["请把 report 发给我", "这个八修好了"]
    whole = switching(refs, hyps, language="zh")
    first, second = (switching(*pair, language="zh") for pair in zip(refs, hyps, strict=True))
    assert (whole.at_switches, first + second) == (1 / 6, whole)


@pytest.mark.parametrize(
    ("refs", "is_shown"),
    [
        (["请把 report 发给我"], True),
        (["открой новый browser"], True),
        (["请把报告发给我", "send me the report"], False),
        (["请把 report 发给我", *["我们先去楼下吃饭吧"] * 20], False),
    ],
)
def test_it_is_shown_unasked_where_references_mix_scripts(refs, is_shown, write, cli):
    write("ref.csv", "id,text\n" + "".join(f"u{n},{ref}\n" for n, ref in enumerate(refs)))
    out = cli("score", "ref.csv", "ref.csv")[1]
    metrics = json.loads(cli("score", "ref.csv", "ref.csv", "--json")[1])["metrics"]
    assert (out.count("at switches"), "switching" in metrics) == (is_shown, is_shown)
    assert cli("score", "ref.csv", "ref.csv", "--metric", "switching")[1].count("at switches") == 1
    assert "(match error rate)" in out
