"""The search, and the place that the address holds. `either` is Chromium and then Firefox."""

from urllib.parse import parse_qsl, urlencode

import pytest
from browsers import address_of, follow, ids_shown, marked, texts, until, visit

import misheard

pytestmark = pytest.mark.slow
SEARCH = "input[type=search]"
LONG = [f"w{n}" for n in range(2000)]


def report(ref, hyp, **options):
    misheard.write_report(ref, {"x": hyp}, "report.html", **options)


def parts(page):
    return dict(parse_qsl(address_of(page)))


def is_in_view(page, selector):
    return page.evaluate(
        """(x) => {
            const element = document.querySelector(x), box = element?.getBoundingClientRect();
            return !!box && element.contains(document.elementFromPoint(box.x + 4, box.y + 4));
        }""",
        selector,
    )


def test_search_ignores_optional_marks_and_the_kind_of_apostrophe(either):
    same = [
        ("ذَهَبَ الوَلَدُ", "ذهب الولد"),
        ("الأطلسي", "الاطلسي"),
        ("שָׁלוֹם", "שלום"),
        ("Élève", "eleve"),
        ("cafe\u0301 noir", "café noir"),
        ("naive", "naïve"),
        ("we’re", "we're"),
        ("l'eau", "l’eau"),
    ]
    other = [("किताब", "कताब"), ("กิน", "กน"), ("がき", "かき"), ("мой", "мои")]
    ref = {f"u{n}": text for n, (text, _) in enumerate(same + other)}
    report(ref, ref, normalize="none")
    visit(either, "view=utterances")
    for number, (text, query) in enumerate(same + other):
        either.fill(SEARCH, query)
        assert ids_shown(either) == ([f"u{number}"] if number < len(same) else []), query
        assert len(marked(either)) == (len(text.split()) if number < len(same) else 0)


def test_whole_words_are_a_switch_that_the_address_keeps(either):
    ref = {"a": "We can.", "b": "scan", "c": "I can't", "d": "我can说", "e": "'can'"}
    report(ref, ref)
    visit(either, "view=utterances&q=can")
    assert len(ids_shown(either)) == 5
    either.click("[aria-label='Whole words']")
    either.reload()
    assert ids_shown(either) == ["a", "d", "e"]
    either.fill(SEARCH, "说")
    assert ids_shown(either) == ["d"]


def test_a_search_inside_a_filter_counts_its_own_matches(page):
    ref = {"a": "revenue was 1 or 2 or 3 and revenue rose 4", "b": "revenue fell", "c": "just 5"}
    hyp = {"a": "revenue was 6 or 7 or 8 and avenue rose 9", "b": "avenue fell", "c": "just 6"}
    report(ref, hyp)
    for more, count in [
        ({"q": "revenue"}, "2 occurrences in 1 utterance"),
        ({"q": "revenue", "only": "wrong"}, "0 utterances"),
        ({"q": "rose 4", "only": "wrong"}, "1 occurrence in 1 utterance"),
    ]:
        visit(page, "view=utterances&kind=cause&value=number&" + urlencode(more))
        assert page.inner_text("#matches") == count


def test_a_cause_is_sorted_by_its_own_errors(page):
    ref = {"garbled": "take 1 red hat to my old aunt", "numbers": "take 1 or 2"}
    report(ref, {"garbled": "take 3 red cat to me odd ant", "numbers": "take 3 or 4"})
    visit(page, "view=utterances&kind=cause&value=number")
    assert (ids_shown(page), texts(page, ".hits")) == (["numbers", "garbled"], ["2 occurrences"])


@pytest.fixture
def calls(either):
    """Three long calls, the last of which drops a stretch."""
    hyp = {key: " ".join(x if n % 7 else "x" for n, x in enumerate(LONG)) for key in "ab"}
    report(dict.fromkeys("abc", " ".join(LONG)), hyp | {"c": " ".join(LONG[:1500] + LONG[1520:])})
    visit(either, "view=utterances")
    return either


def test_enter_goes_to_the_first_match(calls):
    calls.fill(SEARCH, "w1234")
    calls.keyboard.press("Enter" if hasattr(calls, "locator") else "\ue007")
    assert texts(calls, ".column:focus > :first-child") == ["w1234"]
    assert (parts(calls)["from"], parts(calls)["at"]) == ("a", "1234")


def test_the_address_holds_a_dropped_stretch_through_the_title_and_back(calls):
    column = "article:last-of-type [data-slot='3001']"
    calls.click("button.flag")
    calls.click("article:last-of-type button.raw")
    place = {"from": "c", "at": "1500", "word": "w1500", "written": "open"}
    assert parts(calls).items() >= place.items()
    follow(calls, "article:last-of-type > .controls > a")
    assert ids_shown(calls) == ["c"]
    assert texts(calls, ".written .here") == ["w1500"]
    calls.evaluate("() => history.back()")
    until(calls, "() => document.querySelectorAll('article').length === 3")
    assert (is_in_view(calls, column), texts(calls, ".written .here")) == (True, ["w1500"])
    visit(calls, urlencode({"view": "utterances", **place}))
    assert (is_in_view(calls, column), texts(calls, ".written .here")) == (True, ["w1500"])


def test_a_title_opens_at_the_match_and_a_turned_window_stays(calls):
    calls.fill(SEARCH, "w1234")
    follow(calls, "article a")
    assert marked(calls) == ["w1234"]
    calls.click("article .forward")
    window = texts(calls, ".maps + .controls .faint")
    calls.reload()
    assert texts(calls, ".maps + .controls .faint") == window == ["Tokens 1,469 to 1,708 of 2,000"]


def test_scrolling_moves_the_place_and_a_list_outlives_it(either):
    ref = {f"u{n:02}": f"w{n} a" for n in range(60)}
    report(ref, dict.fromkeys(ref, "b a"))
    visit(either, "view=utterances")
    either.click(".pager .forward")
    either.evaluate("() => document.querySelectorAll('article')[10].scrollIntoView()")
    until(either, "() => location.hash.includes('from=u35')")
    address = address_of(either)
    visit(either, address)
    assert ids_shown(either)[0] == "u25"
    assert is_in_view(either, "article:nth-of-type(11) a")
    del ref["u35"]
    report(ref, dict.fromkeys(ref, "b a"))
    visit(either, address)
    assert (len(ids_shown(either)), '"u35"' in either.inner_text(".notice")) == (25, True)


def test_the_link_to_wrongly_attributed_words_opens_at_the_first(page, write, cli):
    turns = ["ann 0 5 shall we begin now", "bob 5 9 yes we can", "ann 9 10 fine", "ann 11 12 so"]
    turns += [f"guest{n} {20 + n} {21 + n} word{n}" for n in range(9)]
    ref = "".join(f"{name} 1 {turn}\n" for name in ("right", "wrong") for turn in turns)
    hyp = ref.replace("wrong 1 ann 9", "wrong 1 bob 9").replace("wrong 1 ann 11", "wrong 1 bob 11")
    assert cli("report", write("ref.stm", ref), write("hyp.stm", hyp), "--speakers", "cp")[0] == 0
    visit(page)
    follow(page, ".attribution a")
    assert (ids_shown(page), marked(page)) == (["wrong_ann_9-10"], ["fine"])
    assert is_in_view(page, ".sought")
