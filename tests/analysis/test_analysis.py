import csv
import json
import random

import pytest
from oracles import counts, garble

import misheard

WORDS = [
    "a",
    "not",
    "two",
    "too",
    "um",
    "25",
    "colour",
    "color",
    "你",
    "里",
    "不",
    "二",
    "十",
    "机",
    "场",
]


@pytest.mark.parametrize("seed", range(12))
def test_every_part_adds_up_to_the_score(seed):
    rng = random.Random(seed)
    words = WORDS[: rng.choice([8, 15])]
    tokens = [rng.choices(words, k=rng.randint(0, 14)) for _ in range(40)]
    refs = [" ".join(each) for each in tokens]
    hyps = [" ".join(garble(rng, each, words, 0.3, 4)) for each in tokens]
    analysis = misheard.analyze(
        refs,
        hyps,
        unit=["mixed", "word", "char"][seed % 3],
        keywords=["机场", "two too", "a"],
        vocabulary=words[2:],
        by=["length", "speaker"],
        speakers=rng.choices("xyz", k=40),
    )
    score = analysis.score
    tables = analysis.substitutions, analysis.deletions, analysis.insertions
    assert [sum(each.count for each in table) for table in tables] == list(counts(score)[1:])
    for table in tables:
        assert [each.count for each in table] == sorted(
            (each.count for each in table), reverse=True
        )
        assert all(0 < each.rate <= 1 for each in table)
    for each in analysis.substitutions:
        for key in each.utterances:
            assert ("S", each.ref, each.hyp) in list(score.utterances[key].alignment)
    assert sum(cause.errors for cause in analysis.causes) == score.errors
    assert sum(finding.errors for finding in analysis.diagnosis) <= score.deciding.errors
    parts = [[each.counts for each in groups] for groups in analysis.groups.values()]
    for split in [*parts, analysis.keywords[:2]]:
        assert tuple(map(sum, zip(*map(counts, split), strict=True))) == counts(score)
    assert "Diagnosis" in str(analysis)


def test_a_keyword_inside_a_wrong_word_is_still_a_hit():
    keywords = misheard.analyze(
        "北京大学很好", "北京大雪很好", keywords=["北京"], unit="word"
    ).keywords
    assert keywords.each == {"北京": (1, 1, 1)}


@pytest.mark.parametrize(
    "options", [{"keywords": 5}, {"keywords": {0: None}}, {"vocabulary": [1]}, {"nbest": {0: None}}]
)
def test_lists_that_are_not_of_strings(options):
    with pytest.raises(misheard.InputError, match="must be a list of strings"):
        misheard.analyze("a", "b", **options)


def test_out_of_vocabulary(write):
    path = write("lexicon.txt", "TAKE t ey k\nit ih t\n")
    analysis = misheard.analyze("take warfarin it daily", "make war it daily", vocabulary=path)
    assert analysis.out_of_vocabulary == (0.5, 2, 1, {"warfarin": 1, "daily": 1})
    assert [error.cause for error in analysis.errors] == ["sound_alike", "out_of_vocabulary"]


@pytest.mark.parametrize("unit", ["mixed", "char"])
@pytest.mark.parametrize("ref", ["送我去机场", "送 我 去 机场"])
def test_a_chinese_vocabulary_of_words_is_checked_by_word(ref, unit):
    words = ["送", "我", "去", "机会", "剧场"]
    analysis = misheard.analyze(ref, "送你去剧场", vocabulary=words, unit=unit)
    assert analysis.out_of_vocabulary == (0.4, 2, 1, {"机场": 1})
    assert [error.cause for error in analysis.errors] == ["function_word", "out_of_vocabulary"]


@pytest.mark.parametrize(
    ("vocabulary", "options", "expected"),
    [
        ([*"送我去场", "act", "go"], {}, (2, 2, {"cat": 1, "机": 1})),
        ([*"送我去场", "act", "go"], {"unit": "char"}, (4, 2, {"cat": 1, "机": 1})),
        ([*"送我去场", "go"], {"unit": "char", "count_spaces": True}, (4, 2, {"cat": 1, "机": 1})),
        ([*"送我去场机gocdt", "<unk>"], {"unit": "char"}, (1, 1, {"a": 1})),
    ],
)
def test_each_script_of_a_vocabulary_is_of_words_or_characters(vocabulary, options, expected):
    texts = "go cat 送我去机场", "go cut 送我去剧场"
    assert (
        misheard.analyze(*texts, vocabulary=vocabulary, **options).out_of_vocabulary[1:] == expected
    )


@pytest.mark.parametrize("count_spaces", [False, True])
@pytest.mark.parametrize(
    ("ref", "hyp", "keyword", "expected"),
    [
        ("the cat can concatenate", "the cat can concatenate", "cat", (1, 1, 1)),
        ("a cat", "a cats", "cat", (0, 1, 0)),
        ("a bobcat", "a bob cat", "cat", (0, 0, 1)),
        ("music at home", "music at home", "cat", None),
        ("in New York, now", "in new york now", "new york", (1, 1, 1)),
        ("用ai看 北 京的air", "用ai看 北 京的air", "AI", (1, 1, 1)),
        ("去 北 京 吧", "去 北 京 吧", "北京", (1, 1, 1)),
        ("서울에서 왔다", "서울에서 왔다", "서울", (1, 1, 1)),
    ],
)
def test_keywords_are_whole_words_by_character_too(ref, hyp, keyword, expected, count_spaces):
    options = {"unit": "char", "count_spaces": count_spaces}
    found = misheard.analyze(ref, hyp, keywords=[keyword], **options).keywords
    assert found.each.get(keyword) == expected


def test_words_are_found_among_the_characters_of_chosen_alternatives():
    analysis = misheard.analyze(
        "(uh) { a / the } cat concatenates",
        "the cat concatenates",
        keywords=["cat"],
        vocabulary=["uh", "the", "concatenates"],
        unit="char",
        alternatives=True,
        optional_words=True,
    )
    assert analysis.keywords.each == {"cat": (1, 1, 1)}
    assert analysis.out_of_vocabulary[1:] == (3, 0, {"cat": 1})


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("送我去机场", "送我去剧场", [("机场", "剧场")]),
        ("他在图书馆看书", "他在涂书管看书", [("图书馆", "涂书管")]),
        ("an ice cream cone", "a nice cream", [("an ice", "a nice"), ("cone", "")]),
    ],
)
def test_phrases(ref, hyp, expected):
    assert [each[:2] for each in misheard.analyze(ref, hyp).phrases] == expected


def test_keywords():
    #   fly to New York ** from Oslo now
    #   fly to new fork oslo from oslo no
    keywords = misheard.analyze(
        "fly to New York then from Oslo now",
        "fly to new fork then oslo from oslo no",
        keywords=["New York", "Oslo", "Rome"],
    ).keywords
    assert (counts(keywords.biased), counts(keywords.unbiased)) == ((3, 1, 0, 1), (5, 1, 0, 0))
    assert keywords.each == {"New York": (0, 1, 0), "Oslo": (1, 1, 2)}


@pytest.mark.parametrize("unit", ["mixed", "char", "word"])
def test_keywords_in_unspaced_chinese(unit):
    refs, hyps = (
        {"u": "我去首都机场", "v": "首都机场很大"},
        {"u": "我去首都剧场", "v": "首都机场很大"},
    )
    for keywords in (["首都 机场"], {"u": ["首都 机场"], "v": ["首都 机场"]}):
        found = misheard.analyze(refs, hyps, keywords=keywords, unit=unit).keywords
        assert (found.each, found.biased.errors) == ({"首都 机场": (1, 2, 1)}, 1)


@pytest.mark.parametrize(
    ("ids", "speakers"),
    [
        (["12-3-0000", "45-6-0001"], ["45", "12"]),
        (["BAC009S0764W0121", "BAC009S0765W0121"], ["S0765", "S0764"]),
    ],
)
def test_speakers_from_ids(ids, speakers):
    refs, hyps = dict.fromkeys(ids, "a"), dict(zip(ids, "ab", strict=True))
    assert [
        each.name for each in misheard.analyze(refs, hyps, by="speaker").groups["speaker"]
    ] == speakers


def test_the_oracle_at_each_depth():
    refs = {"u": "a b c", "v": "d e"}
    lists = {"u": ["x y c", "a b x", "a b c"], "v": ["d x"]}
    ranked = {f"{key}-{rank}": text for key in lists for rank, text in enumerate(lists[key], 9)}
    for analysis in (misheard.analyze(refs, nbest=lists), misheard.analyze(refs, ranked)):
        assert [each.errors for each in analysis.oracle] == [3, 2, 1]
        assert analysis.score.errors == 3
    partial = misheard.analyze(refs, {"u": "x y c", "v": "d e"}, nbest={"u": lists["u"]})
    assert partial.oracle[-1] == (3, 0, 0, 1)


def test_no_errors_give_no_findings():
    analysis = misheard.analyze("a", "a")
    assert (analysis.diagnosis, analysis.causes, analysis.hotwords) == ([], [], [])


@pytest.fixture
def table(write):
    return write("t.csv", "id,Speaker,room,ref,hyp\nu1,s1,hall,=a b c,x b c\nu2,s2,,d e,d\n")


def test_the_command(table, write, cli):
    words = "analyze", table, "--by", "speaker", "--by", "Room", "--keywords", write("k", "e\n")
    result = json.loads(cli(*words, "--json", "--csv", "out.csv")[1])
    assert result["substitutions"] == [
        {"ref": "=a", "hyp": "x", "count": 1, "rate": 1, "utterances": ["u1"]}
    ]
    assert [(each["token"], each["count"]) for each in result["deletions"]] == [("e", 1)]
    assert (result["keywords"]["biased"]["rate"], result["keywords"]["unbiased"]["ref_len"]) == (
        1,
        4,
    )
    assert [(each["name"], each["share"]) for each in result["groups"]["Room"]] == [
        ("(none)", 0.5),
        ("hall", 0.5),
    ]
    with open("out.csv", encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["ref"] == "'=a"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "age"], "choose from 'speaker', 'length', 'Speaker', 'room'"),
        (["--by", "speaker", "--speakers-file", "few"], "no speaker for 'u2'"),
        (["--utterance-keywords", "words"], "use --keywords"),
        (["--keywords", "absent"], "cannot read absent"),
        (["--keywords", "words", "--hotwords-out", "words"], "one of the inputs"),
        (["--csv", "same", "--hotwords-out", "same"], "name the same file"),
        (["--csv", "out", "--csv-table", "groups"], "needs --by"),
    ],
)
def test_bad_input(options, message, table, write, cli):
    write("few", "u1 s1\n")
    write("words", "alpha\nbeta\n")
    status, out, err = cli("analyze", table, *options)
    assert (status, out) == (2, "")
    assert message in err
