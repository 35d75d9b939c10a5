import json
from pathlib import Path

import pytest

import misheard

LINES = Path(__file__).parents[1].joinpath("error_cases.jsonl").read_bytes().splitlines()
CASES = [case for case in map(json.loads, LINES) if "entities" in case]


def entities(ref, hyp, **options):
    return misheard.score(ref, hyp, metrics=["entities"], **options).metrics["entities"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_cases(case):
    types = entities(case["ref"], case["hyp"], language=case["language"]).types
    found = {name: [each["count"], each["right"]] for name, each in types.items() if each["count"]}
    assert found == case["entities"]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "go to 192.168.0.1 now", "address: 192.168.0.1"),
        ("en", "call +1 (312) 555-0148 now", "digits: +1 (312) 555-0148"),
        (
            "en",
            "four oh seven or three hundred five",
            "digits: four oh seven; number: three hundred five",
        ),
        ("en", "it is flight BA249 or A N 0 6 7", "code: BA249; code: A N 0 6 7"),
        ("en", "on Monday or the 3rd of May 2021", "date: Monday; date: 3rd of May 2021"),
        ("en", "born on 15/03/1980 or 15 3 1980", "date: 15/03/1980; date: 15 3 1980"),
        ("en", "you may come at half past three", "time: half past three"),
        ("en", "come at 3 pm or 15:30", "time: 3 pm; time: 15:30"),
        ("en", "it cost $5 million", "money: $5 million"),
        ("en", "give 5 mg per kg", "measure: 5 mg per kg"),
        ("en", "it is 37.5 degrees Celsius", "measure: 37.5 degrees Celsius"),
        ("en", "it was 120 over 80", "number: 120 over 80"),
        ("en", "Ask Ana Okafor, then Yeah we go. Maybe not.", "name: Ana Okafor"),
        ("de", "um drei Uhr kamen zwölf Leute", "time: drei Uhr; number: zwölf"),
        ("fr", "le quinze mars à 15h30", "date: quinze mars; time: 15h30"),
        ("ru", "он дал двадцать рублей", "money: двадцать рублей"),
        ("vi", "zip code 7 0 0 0 1", "digits: 7 0 0 0 1"),
        ("vi", "ngày 15 tháng 3 năm 2026", "date: 15 tháng 3 năm 2026"),
        ("ko", "5000원을 냈다", "money: 5000원을"),
        ("ja", "3月15日の午後3時に", "date: 3月15日; time: 午後3時"),
        ("zh", "二零二六年涨了百分之五", "date: 二零二六年; measure: 百分之五"),
        ("zh", "谢谢，万一我去北京市有一点晚", "name: 北京市"),
    ],
)
def test_each_type_is_found(language, text, expected):
    wrong = entities(text, "", language=language).wrong
    assert "; ".join(f"{each['type']}: {each['ref']}" for each in wrong) == expected


@pytest.mark.parametrize(
    ("hyp", "right"),
    [
        ("so it is +44 1234 then", 1),
        ("it is +44 +44 1234 then", 1),
        ("it is 44 1234 then", 0),
        ("it is +44 12345 then", 0),
        ("it is +44 1234 10", 0),
    ],
)
def test_a_string_is_right_only_if_all_of_it_and_no_more_was_heard(hyp, right):
    found = entities("it is plus 4 4 1 2 3 4 then", hyp, language="en")
    assert (found.count, found.right) == (1, right)


def test_keywords_are_entities_though_the_rate_as_spoken_decides():
    ref, hyp = "take vitamin b12 for twenty days", "take vitamin d12 for 20 days"
    result = misheard.score(ref, hyp, language="en", metrics=["entities"], keywords=["vitamin b12"])
    assert result.as_spoken
    assert [each["type"] for each in result.metrics["entities"].wrong] == ["keyword"]
    again = result.with_metrics(keywords=["take"]).metrics["entities"]
    assert again.types["keyword"] == {"accuracy": 1.0, "count": 1, "right": 1}


def test_one_type_can_be_counted_alone(cli, write):
    files = write("r.txt", "a pay 5 dollars to 1 2 3\n"), write("h.txt", "a pay $6 to 123\n")
    flags = "--metric", "entities", "--entity-type", "digits", "--language", "en", "--json"
    found = json.loads(cli("score", *files, *flags)[1])["metrics"]["entities"]
    assert (found["count"], found["accuracy"]) == (1, 1)
    with pytest.raises(misheard.InputError, match="choose from address"):
        entities("a", "a", entity_types=["phone"])


def test_without_entities_there_is_no_accuracy():
    assert entities("good morning", "good evening").accuracy is None


def test_a_system_that_gets_every_string_right_is_not_certain_to():
    refs = [f"my code is 4 7 {number} 2" for number in range(10)] * 3
    comparison = misheard.compare(refs, {"a": refs, "b": refs}, metrics=["entities"])
    assert comparison.systems[0].metrics["entities"].interval == pytest.approx((0.9, 1))
