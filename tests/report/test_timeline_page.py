"""The report's timeline, and stacked alternatives, in headless Chromium."""

import json

import pytest
from browsers import downloaded, follow, ids_shown, visit
from meeting_files import CHINESE, heard, stm, turns
from test_matched_views import CHOICES, LONG, SHORT

import misheard

pytestmark = pytest.mark.slow

REF = """\
m 1 ann 0 10 a b c d e f g h i j
m 1 bob 10 20 k l m n
m 1 gap 20 25 ignore_time_segment_in_scoring
m 1 ann 25 30 o p q
m 1 bob 30 40 r s t u v
n 1 <i>cy</i> 5 9 w x
"""
HYP = """\
m 1 one 0 10 a b c d e f g h i z
m 1 two 10 20 k l m n
m 1 two 25 30 o p q
m 1 two 30 40 r s t u v
n 1 one 5 9 w x
"""


@pytest.fixture
def timeline(page, write, cli):
    assert cli("report", write("ref.stm", REF), write("hyp.stm", HYP), "--speakers", "cp")[0] == 0
    visit(page, "view=timeline")
    return page


def test_segments_stand_at_their_times_and_are_marked_by_rate(timeline):
    lane = timeline.locator(".lane").first.bounding_box()
    boxes = [each.bounding_box() for each in timeline.locator(".segment").all()]
    times = [(box["x"] - lane["x"], box["width"]) for box in boxes]
    assert [[round(40 * x / lane["width"]) for x in each] for each in times] == [
        [0, 10],
        [25, 5],
        [10, 10],
        [30, 10],
    ]
    heights = timeline.eval_on_selector_all(
        ".segment", "(all) => all.map((x) => parseFloat(getComputedStyle(x, '::after').height))"
    )
    assert heights[1] > heights[0] > min(heights)
    assert timeline.locator(".segment").all_inner_texts()[:2] == ["10%", "100%"]
    assert timeline.locator(".matched").all_inner_texts() == ["→ one", "→ two"]
    assert timeline.inner_text("#recording-rate") == "cpWER 31.82% (7 / 22)"
    assert "attribution: 6 (86%)" in timeline.inner_text(".attribution")
    assert timeline.locator(".gaps .unscored").count() == 1


def test_a_click_or_a_key_opens_the_utterance(timeline):
    timeline.locator(".segment").nth(2).click()
    assert ids_shown(timeline) == ["m_bob_10-20"]
    for key, opened in (
        ("ArrowRight", "m_bob_30-40"),
        ("ArrowUp", "m_ann_25-30"),
        ("Home", "m_ann_0-10"),
        ("ArrowLeft", "m_ann_0-10"),
        ("End", "m_ann_25-30"),
    ):
        timeline.keyboard.press(key)
        assert ids_shown(timeline) == [opened], key
    timeline.reload()
    assert timeline.locator("article .edit.D").count() == 3
    visit(timeline, "view=timeline")
    timeline.keyboard.press("n")
    assert ids_shown(timeline) == ["m_ann_0-10"]


def test_recordings_and_utterances_link_to_the_timeline(timeline):
    follow(timeline, timeline.get_by_role("link", name="n", exact=True))
    assert timeline.locator(".speaker a").all_inner_texts() == ["<i>cy</i>"]
    follow(timeline, timeline.locator(".speaker a"))
    follow(timeline, timeline.locator("a.when"))
    assert timeline.get_attribute(".segment[aria-current]", "title").startswith("0:05.0–0:09.0")


def test_an_hour_zooms_to_the_chosen_segment_on_a_narrow_screen(page, write):
    spoken = list(turns(0, 1200, CHINESE, ("张经理", "李工", "王芳", "主持人")))
    ref = misheard.read(write("ref.stm", stm(spoken, "")))
    hyp = misheard.read(write("hyp.stm", stm(heard(0, spoken, 0.1), "")))
    misheard.write_report(ref, {"x": hyp}, "report.html", lang="zh")
    page.set_viewport_size({"width": 380, "height": 800})
    visit(page, f"view=timeline&id={list(ref)[900]}")
    assert page.locator(".segment").count() == 1200
    for key in "++++":
        page.keyboard.press(key)
    assert page.get_by_label("缩放").input_value() == "30"
    box = page.locator(".segment[aria-current]").bounding_box()
    assert 100 < box["x"] < box["x"] + box["width"] < 380
    assert box["width"] > 8
    assert page.evaluate("document.documentElement.scrollWidth") == 380
    assert ids_shown(page) == [list(ref)[900]]


def test_systems_that_chose_different_alternatives_are_stacked(page, write, cli):
    files = write("ref.trn", CHOICES), write("long.trn", LONG), write("short.trn", SHORT)
    assert cli("report", *files)[0] == 0
    visit(page, "view=utterances&system=short&show=all&sort=order")
    rows = page.eval_on_selector_all(
        "article",
        """(all) => all.map((article) => [1, 2, 3].map((row) =>
            [...article.querySelectorAll(`.column:not(.labels) > :nth-child(${row})`)]
                .map((cell) => cell.textContent).join(" ")))""",
    )
    assert rows == [
        ["we are going to gonna win", "we are going two · win", "we are · · gonna win"],
        ["uh that is all right alright", "uh that is all right ·", "· this is · · alright"],
    ]
    assert "0 / 5" in page.locator("article").last.inner_text()
    assert "1 / 3" in page.locator("article").last.inner_text()
    exported = downloaded(page, ".export").splitlines()
    assert exported[1].endswith(
        '"short",1,"S","function_word","uh","that","this","is all right alright"'
    )
    for address, token in (("show=fixed", "to"), ("show=introduced", "that"), ("q=gonna", "gonna")):
        visit(page, f"view=utterances&{address}")
        assert page.locator(".sought > :first-child").all_inner_texts() == [token]
    visit(page)
    # As spoken, "uh" is no word, and "gonna" is two.
    assert page.locator("td:nth-child(6)").all_inner_texts()[:2] == ["1 / 9", "1 / 9"]
    assert "error counts are tested" in page.inner_text(".tested")
    assert json.loads(downloaded(page, "#json"))["tested"] == "errors"
    assert page.get_by_role("link", name="Timeline").count() == 0


def test_a_forgiven_word_is_shown_as_it_was_heard(page):
    options = {"optional_words": True, "fragments": True}
    misheard.write_report("(uh) th- cat", {"x": "the cat"}, "report.html", **options)
    visit(page, "view=utterances&show=all")
    assert page.locator(".same").all_inner_texts() == ["(uh)", "the", "cat"]


def test_the_note_on_resampling_names_a_meetings_stretches(page, write, cli):
    ref = "".join(f"m 1 s{n % 2} {n} {n + 1} a b c\n" for n in range(16))
    files = write("ref.stm", ref), write("hyp.stm", ref.replace("c\n", "x\n", 5))
    assert cli("report", *files, "--speakers", "cp")[0] == 0
    visit(page, "")
    assert "of 8 stretches of time" in page.inner_text("#view")
