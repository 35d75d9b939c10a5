"""What a reader comes to do. Tests that take `either` run in Chromium and in Firefox."""

import json
import random
import re
import wave
from pathlib import Path

import pytest
from browsers import FILES, SPEAKERS, address_of, follow, ids_shown, marked, texts, until, visit
from oracles import garble

import misheard

pytestmark = pytest.mark.slow
SEARCH = "input[type=search]"


def report(ref, systems, **options):
    return misheard.write_report(ref, systems, "report.html", **options)


def garbled(seed, rates, size=60):
    """References, and a system for each rate."""
    rng = random.Random(seed)
    words = "one red fox ran over my old hat".split()
    refs = {f"u{n}": rng.choices(words, k=rng.randint(0, 12)) for n in range(size)}
    systems = {
        name: {key: " ".join(garble(rng, ref, words, rate, 2)) for key, ref in refs.items()}
        for name, rate in rates.items()
    }
    return {key: " ".join(ref) for key, ref in refs.items()}, systems


def test_the_first_screen_answers_in_plain_words(either, cli):
    assert cli("report", *FILES, *SPEAKERS)[0] == 0
    rate = misheard.score(*map(misheard.read, FILES[::2])).rate
    visit(either)
    assert either.inner_text("#plain") == f"About 1 word in {round(1 / rate)} is wrong."
    assert either.inner_text("#choice").startswith("There is a clear winner. boosted is the best")
    either.click(".headline .term")
    assert "wrong, missing and extra words" in either.inner_text("#explanation:popover-open")
    either.click("h1")
    follow(either, "#next a")
    assert marked(either)
    visit(either, "view=compare")
    assert [text for text in texts(either, "th") if "decides" in text] == ["p (decides)"]
    assert "These do not decide" in either.inner_text("main")


def test_the_page_says_how_far_to_trust_a_result(page):
    refs, systems = garbled(0, {"old": 0.1, "new": 0.1})
    systems["new"]["u0"] = "red " * 200
    report(refs, systems)
    needed = misheard.compare(refs, systems).systems[1].units_needed
    visit(page, "view=compare")
    assert f"more utterances ({needed} in all)" in page.inner_text("#settling")
    visit(page, "view=overview&system=new")
    assert "rests on 1 utterance" in page.inner_text("#shaky")


@pytest.mark.parametrize(
    ("ref", "hyp", "sentence"),
    [
        ("a b", "a b", "Not one word is wrong."),
        ("a b", "x y z", "There are about 15 errors for every 10 words."),
        ("我去机场", "我去剧场", "About 1 character in 4 is wrong."),
        ("", "thank you", "Nothing was said, so there is no error rate."),
    ],
)
def test_any_rate_has_its_sentence(ref, hyp, sentence, page):
    report([ref], {"x": [hyp]})
    visit(page)
    assert page.inner_text("#plain") == sentence


def test_any_system_can_be_the_baseline(either):
    ref, systems = garbled(0, {"old": 0.3, "best": 0.05, "close": 0.06})
    report(ref, systems)
    visit(either, "view=compare&system=best")
    for baseline in ("close", "old"):
        follow(either, "[aria-label=Baseline]", baseline)
        comparison = misheard.compare(ref, systems, baseline=baseline)
        [best] = (each for each in comparison.systems if each.name == "best")
        assert either.inner_text(".verdict") == comparison.verdict(best)
    visit(either)
    best, second, _ = comparison.ranking
    assert re.match(
        f"There is no clear winner. {best} .* runner-up, {second},", either.inner_text("#choice")
    )


@pytest.mark.parametrize("choices", [False, True])
def test_what_the_page_calls_fixed_and_introduced_is_what_compare_counts(choices, page):
    ref, systems = garbled(1, {"a": 0.3, "b": 0.3})
    if choices:
        ref = {key: text.replace("fox", "{ fox / old hat / @ }") for key, text in ref.items()}
    report(ref, systems, alternatives=choices)
    for baseline, name in ("ab", "ba"):
        changes = misheard.compare(ref, systems, baseline=baseline, alternatives=choices)
        changes = changes.systems[1].changes
        visit(page, f"view=compare&system={name}&baseline={baseline}")
        tests, _, words, causes = (
            [row.split("\t") for row in table.locator("tbody tr").all_inner_texts()]
            for table in page.locator("table").all()[:4]
        )
        assert tests[0][-2:] == [str(changes.fixed), str(changes.introduced)]
        worse = [each for each in changes.words if each.introduced > each.fixed]
        assert sorted(words) == sorted([*map(str, each)] for each in worse)
        counts = sorted([str(each.fixed), str(each.introduced)] for each in changes.causes)
        assert sorted(row[1:] for row in causes) == counts


def test_what_changed_is_counted_as_spoken_and_marked_as_written(page):
    ref = ["we have twenty five of them in the shop"]
    old, new = ["we had twenty five of them in the shop"], ["we have 25 of them in the ship"]
    report(ref, {"old": old, "new": new}, language="en")
    visit(page, "view=compare")
    assert page.locator("tbody tr").first.inner_text().split("\t")[-2:] == ["1", "1"]
    visit(page, "view=utterances&show=introduced")
    assert marked(page) == ["shop"]


def test_got_worse_opens_those_that_did_at_what_got_worse(either):
    ref = " ".join(f"w{n}" for n in range(1000))
    systems = {
        "old": {"long": ref.replace("w1 ", "x "), "swapped": "x b"},
        "new": {"long": ref.replace("w1 ", "x ").replace("w700 ", ""), "swapped": "a x"},
    }
    report({"long": ref, "swapped": "a b"}, systems)
    visit(either, "view=compare")
    assert either.inner_text("#worse") == "1 utterance"
    follow(either, "#worse a")
    assert either.inner_text("#matches") == "1 error introduced in 1 utterance"
    assert (ids_shown(either), marked(either)) == (["long"], ["w700"])
    visit(either, "view=compare")
    follow(either, "#worse + table a")
    assert marked(either) == ["w700"]


def test_a_count_and_its_list_agree(either):
    report(["cat and cat", "a cat"], {"x": ["hat and hat", "a hat"]})
    visit(either, "view=errors")
    follow(either, "tbody a")
    assert either.inner_text("#matches") == "3 occurrences in 2 utterances"


@pytest.mark.parametrize("view", ["errors", "compare"])
def test_every_count_in_a_table_is_that_of_its_list(view, page):
    ref, systems = garbled(2, {"a": 0.3, "b": 0.4}, 30)
    report(ref, systems)
    visit(page, f"view={view}")
    # The count is the link itself, or is in the next cell.
    links = page.eval_on_selector_all(
        "td a[href*='kind='], td a[href*='show=fixed'], td a[href*='show=introduced']",
        """(all) => all.map((a) =>
            [a.hash, Number(a.innerText) || Number(a.closest("td").nextSibling.innerText)])""",
    )
    assert len(links) > 8
    for address, number in links:
        page.evaluate(
            "(hash) => new Promise((done) => { onhashchange = done; location.hash = hash; })",
            address,
        )
        assert page.inner_text("#matches").startswith(f"{number} "), address


@pytest.fixture
def call(either):
    """A long call, whose written form is not its scored one."""
    ref = ["Well,", "😀", "sales", "rose."] * 500
    ref[1201], ref[1601], ref[1801] = "COVID-19", "fifteen percent", "COVID-19"
    new = [*ref[:400], *ref[420:]]
    new[1181], new[1581] = "covert 19", "15%"
    old = [*ref[:800], *ref[840:]]
    report(
        {"call": " ".join(ref)},
        {"old": {"call": " ".join(old)}, "new": {"call": " ".join(new)}},
        normalize="en",
    )
    return either


def test_as_written_shows_the_place_in_view_marked_on_every_side(call):
    visit(call, "view=utterances&kind=word&value=covid")
    call.click("button.raw")
    assert texts(call, ".written .sought") == ["COVID-", "COVID-", "covert"]
    assert all(text.startswith("…") and len(text) < 2500 for text in texts(call, ".written .text"))
    call.keyboard.press("n")
    assert texts(call, ".written .here") == ["COVID-", "COVID-", "covert"]


def test_search_marks_the_written_text_and_can_keep_only_what_is_wrong(call):
    visit(call, "view=utterances")
    call.fill(SEARCH, "fifteen percent")
    assert "".join(texts(call, ".written mark")) == "fifteen percent" * 2
    assert marked(call) == ["15", "percent"]
    call.fill(SEARCH, "COVID-19")
    assert call.inner_text("#matches") == "2 occurrences in 1 utterance"
    assert "".join(texts(call, ".written mark")) == "COVID-19" * 2
    call.click("input[type=checkbox]")
    assert call.inner_text("#matches") == "1 occurrence in 1 utterance"
    assert marked(call) == ["covid", "19"]


def test_lost_stretches_are_flagged_for_every_system(call):
    visit(call, "view=utterances")
    flags = [text.split() for text in texts(call, ".flags")]
    assert [(each[0], each[1]) for each in flags] == [("A", "D30"), ("B", "D15")]


def test_the_tables_of_errors_can_be_searched(either):
    report(["cat dog bird"], {"x": ["hat dog word"]})
    visit(either, "view=errors")
    either.fill(SEARCH, "HAT")
    assert texts(either, "tbody a") == ["cat → hat"]


def test_links_open_the_same_things_in_a_rebuilt_report(either):
    long = [f"w{n}" for n in range(1000)]
    ref = {"a": "cat", "long": " ".join(long)}
    hyp = {"a": "hat", "long": ref["long"].replace("w700", "x")}
    report(ref, {"old": ref, "new": hyp})
    visit(either, "view=errors&system=new")
    follow(either, "tbody a[href*=hat]")
    confusion = address_of(either)
    visit(either, "view=utterances&id=long")
    either.keyboard.press("n")
    place = address_of(either)
    # Another system, more utterances, a commoner confusion, and words before the place.
    ref = {"b": "dog dog", **ref, "long": f"so then {ref['long']}"}
    report(ref, {"new": {"b": "fog fog", **hyp}, "newer": ref, "old": ref})
    for address, words in ((confusion, ["cat"]), (place, ["w700"])):
        visit(either, address)
        assert marked(either) == words


@pytest.mark.parametrize(
    "address",
    [
        "system=gone",
        "baseline=gone",
        "set=gone",
        "view=gone",
        "view=utterances&id=gone",
        "view=utterances&from=gone",
        "view=utterances&kind=gone",
        "view=utterances&kind=keyword&value=gone",
        "view=utterances&kind=group&by=length&value=gone",
        "view=utterances&id=u&at=1&word=gone",
    ],
)
def test_a_link_to_nothing_says_so(address, either):
    report({"u": "a b"}, {"x": {"u": "a c"}})
    visit(either, address)
    assert re.search('no .*"gone"', either.inner_text(".notice"))
    follow(either, "#tabs a")
    assert either.inner_text("#rate") == "50.00%"


MEETING = """\
m 1 bob 0 10 shall we begin now
m 1 ann 10 20 the budget is still open for everyone
m 1 cy 20 30 one moment please
m 1 ann 30 34 yeah sure
m 1 cy 34 60 now i am ready
m 1 ann 60 62 fine
m 1 bob 90 100 thank you all
"""


def test_words_given_to_the_wrong_speaker_are_followed(either, write, cli):
    hyp = MEETING.replace("ann 30", "bob 30").replace("ann 60", "dee 60").replace("please", "x")
    files = write("ref.stm", MEETING), write("hyp.stm", hyp.replace("m 1 ", "m 1 s"))
    assert cli("report", *files, "--speakers", "cp")[0] == 0
    visit(either)
    assert "No output" not in either.inner_text("main")
    follow(either, ".attribution a")
    drawn = either.evaluate(
        """() => [...document.querySelectorAll(".lane .move")].map((x) =>
            [x.parentElement.ariaLabel, x.style.left, x.style.width])"""
    )
    assert drawn == [["bob", "30%", "4%"], ["sdee", "60%", "2%"]]
    assert texts(either, ".flag") == ["⇄ 2 tokens given to speaker sbob (matched with bob)"]
    assert (marked(either), len(texts(either, ".edit.moved"))) == (["yeah", "sure"], 2)
    either.keyboard.press("n")
    assert "1 token given to speaker sdee" in either.inner_text(".flag")
    either.keyboard.press("p")
    follow(either, "a.flag")
    assert texts(either, ".flag") == ["⇄ 2 tokens that speaker ann said at 0:30.0"]


def test_they_are_followed_in_a_meeting_without_times(page, write, cli):
    turns = [line.split(maxsplit=5)[2::3] for line in MEETING.splitlines()]
    for name, second in (("ref.json", "ann"), ("hyp.json", "bob")):
        turns[1][0] = second
        write(name, json.dumps([{"session_id": "m", "speaker": x, "words": y} for x, y in turns]))
    assert cli("report", "ref.json", "hyp.json", "--speakers", "cp")[0] == 0
    visit(page)
    follow(page, ".attribution a")
    assert sorted(texts(page, ".flag")) == [
        "⇄ 7 tokens given to speaker bob (matched with bob)",
        "⇄ 7 tokens that speaker ann said",
    ]


def test_missing_audio_is_named_and_one_clip_plays_at_a_time(page):
    for name in ("a", "b", "moved away"):
        with wave.open(f"{name}.wav", "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(bytes(16_000 * 60))
    ref = dict.fromkeys(["a", "b", "moved away", "never"], "x")
    report(ref, {"x": dict.fromkeys(ref, "y")}, audio=".")
    Path("moved away.wav").unlink()
    visit(page, "view=utterances")
    page.click("h1")
    for clip in page.locator("audio").all()[:2]:
        clip.evaluate("(audio) => audio.play()")
    assert page.eval_on_selector_all("audio", "(all) => all.map((x) => x.paused)")[:2] == [1, 0]
    page.locator("audio").last.evaluate("(audio) => audio.play().catch(() => {})")
    until(page, "() => document.querySelectorAll('.no-audio').length === 2")
    lost, never = texts(page, ".no-audio")
    assert ("moved away.wav" in lost, "never" in never) == (True, True)


def test_an_empty_reference_has_no_percentage(page):
    report({"said": "a b", "silent": ""}, {"x": {"said": "a b", "silent": "thank you"}})
    visit(page, "view=utterances")
    assert texts(page, "article .faint") == ["2 errors, empty reference"]
    visit(page, "view=breakdown")
    assert page.locator("tbody tr").first.inner_text().split()[:2] == ["0", "–"]


def test_an_interval_stays_within_what_is_possible(page):
    report(["a"] * 10, {"x": ["a", *[""] * 9]})
    visit(page)
    assert page.inner_text(".headline").endswith("to 100.00%")


def test_the_gravest_errors_can_come_first(page):
    ref = {"slight": "the a the a we saw it there", "grave": "do not take the tablets today"}
    hyp = {"slight": "a the the a we saw it there", "grave": "do take the tablets today"}
    report(ref, {"x": hyp})
    visit(page, "view=utterances")
    assert ids_shown(page) == ["slight", "grave"]
    page.get_by_label("Sort").select_option("severity")
    assert ids_shown(page) == ["grave", "slight"]


def test_a_suspect_in_the_reference_opens_at_its_word(page):
    report("turn right at the bridge", dict.fromkeys("abc", "turn left at the bridge"))
    visit(page, "view=audit")
    assert (texts(page, "del"), texts(page, "ins")) == (["right"], ["left"])
    follow(page, "tbody a")
    assert marked(page) == ["right"]


@pytest.mark.parametrize(
    ("ref", "hyp", "options", "wrong"),
    [
        ("[noise] It's Mr. O'Neil's 😀 car, um, OK?", "it's mr o'neil's cart um ok", {}, "car,"),
        ("我们，𠮷野家 去机场。", "我们𠮷野家去剧场", {}, "机"),
        ("我们 去 机场 吧", "我们去剧场吧", {"unit": "word"}, "机场"),
        ("Hello, world", "hello word", {"unit": "char"}, "l"),
        ("It was twenty one red cats", "it was 21 red hats", {"normalize": "en"}, "cats"),
        ("{ we are / we're } all here", "we're all hear", {"alternatives": True}, "here"),
        ("OK ذَهَبَ الوَلَدُ، إلى البيت", "OK ذهب الولد الى السوق", {"normalize": "ar"}, "البيت"),
    ],
)
def test_the_wrong_word_is_found_in_the_text_as_written(ref, hyp, options, wrong, page):
    report([ref], {"x": [hyp]}, **options)
    visit(page, "view=utterances")
    page.click("button.raw")
    assert texts(page, ".written .text") == [ref, hyp]
    assert texts(page, ".written p:first-child .wrong") == [wrong]
    assert page.get_attribute(".alignment", "dir") == ("rtl" if "OK ذ" in ref else "ltr")
