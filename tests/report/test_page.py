"""The report in headless Chromium."""

import csv
import json
import random
import re
import wave

import pytest
from browsers import FILES, SPEAKERS, downloaded, follow, ids_shown, marked, visit
from oracles import garble

import misheard

pytestmark = pytest.mark.slow


@pytest.fixture
def loop(page, cli):
    assert cli("report", *FILES, *SPEAKERS, "--by", "speaker")[0] == 0
    visit(page)
    return page


def test_the_totals_are_those_of_json(loop, cli):
    compared = json.loads(cli("compare", *FILES, *SPEAKERS, "--json")[1])["systems"]
    exported = json.loads(downloaded(loop, "#json"))["systems"]
    for number, hyp in enumerate(FILES[1:]):
        score = json.loads(cli("score", FILES[0], hyp, "--json")[1])
        visit(loop, f"system={hyp.stem}")
        assert loop.inner_text("#rate") == f"{(score['as_spoken'] or score)['rate']:.2%}"
        assert loop.inner_text("#totals") == (
            f"{score['errors']} errors in {score['ref_len']} reference tokens ({score['rate']:.2%})"
        )
        split = [int(text.split()[-1]) for text in loop.locator("#split a").all_inner_texts()]
        assert split == [score[key] for key in ("substitutions", "deletions", "insertions")]
        del score["format_version"], score["metrics"]
        assert exported[number].items() >= score.items()
        assert exported[number]["interval"] == compared[number]["interval"]
        visit(loop, f"view=utterances&system={hyp.stem}")
        assert loop.inner_text("#matches") == (
            f"{score['errors']} errors in {score['sentence_errors']} utterances"
        )
    assert all(exported[1][key] == compared[1][key] for key in ("fixed", "introduced", "p_value"))
    visit(loop, "view=compare")
    assert loop.inner_text(".verdict") == compared[1]["summary"]


@pytest.mark.parametrize("view", ["overview", "errors", "breakdown", "compare"])
def test_every_link_leads_to_utterances(view, loop):
    visit(loop, f"view={view}&system=baseline")
    addresses = loop.eval_on_selector_all(
        "main a[href*='view=utterances']", "(all) => all.map((a) => a.hash)"
    )
    assert len(addresses) >= 4
    for number, address in enumerate(addresses):
        loop.evaluate(
            "(hash) => new Promise((done) => { onhashchange = done; location.hash = hash; })",
            f"{address}&n={number}",
        )
        assert ids_shown(loop), address
        assert loop.locator(".chip").count() == ("kind=" in address or "id=" in address), address


def test_a_confusion_is_one_click_from_its_examples(loop):
    visit(loop, "view=errors&system=baseline")
    follow(loop, loop.get_by_role("link", name="metformin → foreman", exact=True))
    assert sorted(ids_shown(loop)) == ["caller1_1", "caller2_2", "caller5_3"]
    assert loop.locator(".sought").first.locator("> *").all_inner_texts() == [
        "metformin",
        "foreman",
        "metformin",
    ]
    loop.locator("button.raw").first.click()
    assert "take met foreman with your evening meal" in loop.inner_text(".written")


def test_what_is_forgiven_is_listed_by_kind_and_leads_to_its_utterances(page):
    refs = {"a": "we sold thirty of them", "b": "um it is thirty now", "c": "that is the cat"}
    hyps = {"a": "we sold 30 of them", "b": "it is 30 now", "c": "that is the hat"}
    misheard.write_report(refs, {"only": hyps}, "report.html", language="en")
    visit(page)
    assert "the WER as spoken would be 0.00%" in page.inner_text(".findings")
    visit(page, "view=errors")
    assert page.locator("#forgiven span").all_inner_texts() == ["number: 2", "hesitation: 1"]
    card = page.locator(".card", has=page.locator("#forgiven"))
    follow(page, card.get_by_role("link", name="thirty → 30"))
    assert sorted(ids_shown(page)) == ["a", "b"]


def test_filters_and_search_are_kept_in_the_address(loop):
    follow(loop, loop.get_by_role("link", name="Utterances", exact=True))
    loop.get_by_label("Show", exact=True).select_option("introduced")
    assert ids_shown(loop) == ["caller6_2"]
    loop.get_by_label("Show", exact=True).select_option("fixed")
    loop.keyboard.press("Escape")
    loop.get_by_role("searchbox").fill("LISTEN april")
    assert sorted(ids_shown(loop)) == ["caller2_1", "caller5_2"]
    loop.reload()
    assert sorted(ids_shown(loop)) == ["caller2_1", "caller5_2"]
    visit(loop, "view=utterances&q=(")
    assert ids_shown(loop) == []


def test_the_page_draws_the_alignment_that_was_scored(page):
    rng = random.Random(0)
    words = ["a", "cat", "cart", "Chart,", "猫", "😀"]
    tokens = [rng.choices(words, k=rng.randint(0, 9)) for _ in range(25)]
    refs, hyps = (
        [" ".join(each) for each in tokens],
        [" ".join(garble(rng, each, words, 0.4, 3)) for each in tokens],
    )
    score = misheard.write_report(refs, {"x": hyps}, "report.html")["x"]
    visit(page, "view=utterances&show=all&sort=order")
    drawn = page.eval_on_selector_all(
        "article",
        """(all) => all.map((article) => [...article.querySelectorAll(".column:not(.labels)")]
            .map(({ children: [ref, hyp] }) =>
                [hyp.dataset.mark ?? "C", ref.textContent, hyp.textContent]))""",
    )
    for columns, utterance in zip(drawn, score.utterances, strict=True):
        steps = [
            (op, ref or None, None if op == "D" else token)
            for op, ref, hyp in columns
            for token in hyp.split(" ")
        ]
        assert steps == list(utterance.alignment)


def test_keys_step_through_every_error_across_pages(page):
    misheard.write_report([f"w{n} a" for n in range(30)], {"x": ["b a"] * 30}, "report.html")
    visit(page, "view=utterances")
    assert len(ids_shown(page)) == 25
    seen = []
    for key in "n" * 27 + "pp":
        page.keyboard.press(key)
        seen.append(page.inner_text(":focus > :first-child"))
    assert seen == [f"w{n}" for n in [*range(27), 25, 24]]


def test_a_long_recording_has_a_map_folds_and_flags(page):
    ref = [f"w{n}" for n in range(5000)]
    misheard.write_report(
        " ".join(ref), {"x": " ".join(["oops", *ref[1:3000], *ref[3020:]])}, "report.html"
    )
    visit(page, "view=utterances")
    assert page.locator(".column").count() < 20
    page.keyboard.press("n")
    page.keyboard.press("n")
    assert page.inner_text(":focus > :first-child") == "w3000"
    page.click(".map", position={"x": 1, "y": 5})
    page.click(".fold")
    assert page.locator(".column").count() == 241
    page.get_by_role("button", name="20 deleted in a row").click()
    assert page.locator(".edit.D").count() == 20


def test_hostile_text_stays_text(page):
    texts = [
        "</script><script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "${x}$data{{7*7}}{count}",
        "=1+1",
        "<!--",
        "__proto__",
    ]
    refs, systems = (
        {text: text for text in texts},
        {text: dict.fromkeys(texts, text) for text in texts},
    )
    misheard.write_report(
        refs, systems, "report.html", normalize="none", title=texts[0], by=[refs], keywords=texts
    )
    for view in (
        "overview",
        "errors",
        "worst",
        "breakdown",
        "compare",
        "audit",
        "utterances&show=all",
    ):
        visit(page, f"view={view}")
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 3)
    assert (page.title(), sorted(ids_shown(page))) == (texts[0], sorted(texts))
    assert all(name in page.inner_text("#tools") for name in texts)
    header, *rows = csv.reader(downloaded(page, ".export").splitlines())
    # The system on show is right on the one utterance that has its name.
    ids = {row[0] for row in rows} | {rows[0][1]}
    assert ids == {text.replace("=1", "'=1") for text in texts}
    assert not [cell for row in (header, *rows) for cell in row if cell.startswith("=")]


@pytest.mark.parametrize("embed", [False, True])
def test_the_player_plays(embed, page):
    with wave.open("u1.wav", "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(16_000))
    misheard.write_report(
        {"u1": "a"}, {"x": {"u1": "b"}}, "report.html", audio=".", embed_audio=embed
    )
    visit(page, "view=utterances")
    load = """(audio) => new Promise((done, fail) => {
        Object.assign(audio, { preload: "auto", onerror: fail });
        audio.onloadedmetadata = () => done(audio.duration);
        audio.load();
    })"""
    assert page.eval_on_selector("audio", load) == 1


def test_chinese_and_right_to_left_on_a_narrow_screen(page):
    refs, hyps = ["送 我 去 机场", "مرحبا بالعالم"], ["送我去剧场", "مرحبا عالم"]
    misheard.write_report(refs, {"旧": hyps, "新": refs}, "report.html", lang="zh")
    page.set_viewport_size({"width": 360, "height": 700})
    for view in ("overview", "errors", "breakdown", "compare", "utterances&show=all&sort=order"):
        visit(page, f"view={view}&system=旧")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert not re.search(r"undefined|NaN|[a-z]+\.(?!txt)[a-z_]+", page.inner_text("main"))
    first, second = (
        each.bounding_box() for each in page.locator("[dir=rtl] .column:not(.labels)").all()
    )
    assert first["x"] > second["x"]
    page.get_by_role("searchbox").fill("去机场")
    assert ids_shown(page) == ["0"]


def focused_slots(page, keys):
    slots = []
    for key in keys:
        page.keyboard.press(key)
        slots.append(int(page.get_attribute(":focus", "data-slot")) // 2)
    return slots


def test_skipped_utterances_are_named(page):
    misheard.write_report({"u1": "a", "u2": "d"}, {"b": {"u1": "b"}}, "report.html", missing="skip")
    visit(page)
    page.click("#skipped summary")
    assert page.inner_text("#skipped").split()[-2:] == ["1", "u2"]
    assert page.inner_text("#totals") == "1 error in 1 reference token"


@pytest.mark.parametrize(("errors", "length"), [(1, 32), (3, 32), (1, 8), (19, 151), (107, 4000)])
def test_rates_are_rounded_as_python_rounds_them(errors, length, page):
    hyp = "b " * errors + "a " * (length - errors)
    misheard.write_report("a " * length, {"x": hyp}, "report.html")
    visit(page)
    assert page.inner_text("#rate") == f"{errors / length:.2%}"
    assert f"{errors / length:.1%}" in page.inner_text(".card:has(h2:text('Commonest'))")
    visit(page, "view=utterances")
    assert f"· {errors / length:.0%}" in page.inner_text("article")


@pytest.fixture
def call(page):
    ref = ["the", "sales"] * 1000
    hyp = ref.copy()
    for at, said, heard in [
        (3, "cat", "dog"),
        (500, "of", "off"),
        (700, "dividend", "dividend"),
        (900, "big", "pig"),
        (901, "deal", "meal"),
        (1200, "not", "now"),
        (1500, "of", "off"),
    ]:
        ref[at], hyp[at] = said, heard
    systems = {"old": " ".join(ref), "new": " ".join(hyp)}
    misheard.write_report(
        " ".join(ref), systems, "report.html", keywords=["dividend", "meal"], normalize="none"
    )
    return page


@pytest.mark.parametrize(
    ("address", "tokens"),
    [
        ("q=dividend", ["dividend"]),
        ("q=pig+meal", ["big", "deal"]),
        ("kind=phrase&ref=big+deal&hyp=pig+meal", ["big", "deal"]),
        ("kind=flip&ref=not&hyp=now", ["not"]),
        ("kind=keyword&value=dividend", ["dividend"]),
        ("kind=keyword&value=meal", ["deal"]),
        ("kind=token&value=not&show=introduced", ["not"]),
    ],
)
def test_a_long_recording_opens_at_what_was_sought(address, tokens, call):
    visit(call, f"view=utterances&system=new&{address}")
    assert marked(call) == tokens
    assert call.locator(".map .hit").count() == 1
    assert call.locator(".maps .key").all_inner_texts() == ["A", "B"]


def test_a_finding_is_marked_and_named(loop):
    finding = loop.locator(".findings a").first
    evidence = finding.inner_text()
    follow(loop, finding)
    assert evidence in loop.inner_text(".chip")
    assert loop.locator("article:has(.sought)").count() == len(ids_shown(loop))


def test_keys_follow_the_filter(call):
    visit(call, "view=errors&system=new")
    follow(call, call.get_by_role("link", name="of → off"))
    assert call.locator(".map .hit").count() == 2
    assert focused_slots(call, "nnnp") == [500, 1500, 1500, 500]


def test_keys_start_from_the_viewport_or_the_focused_card(page):
    misheard.write_report([f"w{n} a" for n in range(30)], {"x": ["b a"] * 30}, "report.html")
    visit(page, "view=utterances")
    page.locator("article").nth(10).evaluate("(card) => card.scrollIntoView()")
    page.keyboard.press("n")
    assert page.inner_text(":focus > :first-child") == "w10"
    page.locator("button.raw").nth(20).focus()
    page.keyboard.press("n")
    assert page.inner_text(":focus > :first-child") == "w20"
    page.locator(".pager .forward").press("Enter")
    assert page.inner_text(":focus") == "Previous"


def test_changes_are_sorted_by_their_number_and_marked(page):
    systems = {"old": ["x x x x e", "x x c d e"], "new": ["a x x x x", "a b c d e"]}
    misheard.write_report(["a b c d e"] * 2, systems, "report.html", normalize="none")
    visit(page, "view=utterances&show=fixed")
    assert (ids_shown(page), marked(page)) == (["1", "0"], ["a", "b", "a"])
    page.get_by_label("Show", exact=True).select_option("introduced")
    assert marked(page) == ["e"]


def test_back_returns_to_the_same_place(page):
    refs = [f"w{n}" for n in range(80)]
    misheard.write_report(refs, {"x": ["b"] * 80}, "report.html", normalize="none")
    visit(page, "view=errors")
    page.locator("table + button").first.click()
    row = page.locator("tbody a").nth(60)
    row.scroll_into_view_if_needed()
    text, box = row.inner_text(), row.bounding_box()
    follow(page, row)
    page.go_back()
    assert (page.inner_text("a:focus"), row.bounding_box()) == (text, box)


def test_the_focus_survives_a_choice_and_slash_searches_from_anywhere(loop):
    visit(loop, "view=errors")
    for label, value in (("Baseline", "boosted"), ("System", "baseline")):
        before = loop.query_selector("#tabs a")
        loop.get_by_label(label, exact=True).focus()
        loop.get_by_label(label, exact=True).select_option(value)
        loop.wait_for_function("(old) => !old.isConnected", arg=before)
        assert loop.get_attribute(":focus", "aria-label") == label
    visit(loop)
    loop.keyboard.type("/april")
    assert loop.get_by_role("searchbox").input_value() == "april"


def test_a_filter_survives_a_change_of_system_and_is_cleared_alone(page):
    systems = {"x": ["p q", "a q"], "y": ["r b", "r q"], "z": ["a b"] * 2}
    misheard.write_report(["a b"] * 2, systems, "report.html", normalize="none")
    visit(page, "view=utterances&system=x&kind=confusion&ref=b&hyp=q&q=a")
    follow(page, "[aria-label=System]", "y")
    assert (page.inner_text(".chip"), ids_shown(page)) == ("Sb → q ✕", ["1"])
    follow(page, "[aria-label=System]", "z")
    assert (page.inner_text(".notice"), ids_shown(page)) == ("z has nothing like this here.", [])
    follow(page, page.get_by_label("Clear this filter"))
    assert page.locator(".chip").count() == 0
    assert page.get_by_role("searchbox").input_value() == "a"


def test_a_printout_is_light_lined_up_and_says_what_it_shows(loop):
    visit(loop, "view=utterances&q=april")
    loop.emulate_media(media="print", color_scheme="dark")
    assert "Search: april" in loop.inner_text(".printed:visible")
    assert loop.evaluate("getComputedStyle(document.documentElement).colorScheme") == "light"
    label, cell = (
        loop.locator(".column").nth(n).locator("> *").last.bounding_box() for n in (0, 1)
    )
    assert label["y"] == pytest.approx(cell["y"], abs=1)


def test_the_chinese_diagnosis_has_its_evidence(page):
    misheard.write_report(["去机场"] * 1200, {"x": ["去剧场"] * 1200}, "report.html", lang="zh")
    visit(page)
    assert "1,200 个错误\n例如：机场 → 剧场" in page.inner_text(".findings")
