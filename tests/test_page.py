"""The report in headless Chromium. Every test also checks for a clean console and no request."""

import csv
import json
import random
import re
import shutil
import wave
from pathlib import Path

import pytest
from oracles import garble

import misheard

pytestmark = pytest.mark.slow
LOOP = Path(__file__).parents[1] / "examples/loop"
FILES = [LOOP / name for name in ("ref.txt", "baseline.txt", "boosted.txt")]
SPEAKERS = "--speakers-file", LOOP / "utt2spk"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on the path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, write):
    page = browser.new_page(viewport={"width": 1200, "height": 800})
    page.set_default_timeout(5000)
    complaints, requests = [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    yield page
    page.close()
    assert [str(each) for each in complaints] == []
    assert all(url.startswith((Path.cwd().as_uri(), "data:", "blob:")) for url in requests)


def visit(page, address=""):
    page.goto("about:blank")
    page.goto(f"{Path('report.html').absolute().as_uri()}#{address}")


def follow(page, locator):
    before = page.query_selector("#tabs a")
    locator.click()
    page.wait_for_function("(old) => !old.isConnected", arg=before)


def ids_shown(page):
    return page.locator("article > .controls > a").all_inner_texts()


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path()).read_text(encoding="utf-8-sig")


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
        visit(loop, f"system={number}")
        assert loop.inner_text("#rate") == f"{score['rate']:.2%}"
        assert (
            loop.inner_text("#totals")
            == f"{score['errors']} errors in {score['ref_len']} reference tokens"
        )
        split = [int(text.split()[-1]) for text in loop.locator("#split a").all_inner_texts()]
        assert split == [score[key] for key in ("substitutions", "deletions", "insertions")]
        del score["format_version"]
        assert exported[number].items() >= score.items()
        assert exported[number]["interval"] == compared[number]["interval"]
        visit(loop, f"view=utterances&system={number}")
        assert loop.inner_text("#matches") == f"Utterances: {score['sentence_errors']}"
    visit(loop)
    assert loop.inner_text(".verdict") == compared[1]["summary"]


@pytest.mark.parametrize("view", ["overview", "errors", "breakdown", "compare"])
def test_every_link_leads_to_utterances(view, loop):
    visit(loop, f"view={view}&system=0")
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
        assert loop.locator(".chip").count() == ("kind=" in address), address


def test_a_confusion_is_one_click_from_its_examples(loop):
    visit(loop, "view=errors&system=0")
    follow(loop, loop.get_by_role("link", name="metformin → foreman", exact=True))
    assert sorted(ids_shown(loop)) == ["caller1_1", "caller2_2", "caller5_3"]
    assert loop.locator(".sought").first.locator("> *").all_inner_texts() == [
        "metformin",
        "foreman",
        "metformin",
    ]
    loop.locator("button.raw").first.click()
    assert "take met foreman with your evening meal" in loop.inner_text(".written")


def test_filters_and_search_are_kept_in_the_address(loop):
    follow(loop, loop.get_by_role("link", name="Utterances", exact=True))
    loop.get_by_label("Show").select_option("broken")
    assert ids_shown(loop) == ["caller6_2"]
    loop.get_by_label("Show").select_option("fixed")
    loop.keyboard.press("Escape")
    loop.get_by_role("searchbox").fill("LISTEN april")
    assert sorted(ids_shown(loop)) == ["caller2_1", "caller5_2"]
    loop.reload()
    assert sorted(ids_shown(loop)) == ["caller2_1", "caller5_2"]
    visit(loop, "view=utterances&kind=confusion&value=999&page=x&system=9&q=(")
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
    for view in ("overview", "errors", "breakdown", "compare", "utterances&show=all"):
        visit(page, f"view={view}")
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert (page.title(), sorted(ids_shown(page))) == (texts[0], sorted(texts))
    assert all(name in page.inner_text("#tools") for name in texts)
    header, *rows = csv.reader(downloaded(page, "#csv").splitlines())
    assert sorted(row[0] for row in rows) == sorted(text.replace("=1", "'=1") for text in texts)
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
        visit(page, f"view={view}&system=0")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert not re.search(r"undefined|NaN|[a-z]+\.[a-z_]+", page.inner_text("main"))
    first, second = (
        each.bounding_box() for each in page.locator("[dir=rtl] .column:not(.labels)").all()
    )
    assert first["x"] > second["x"]
    page.get_by_role("searchbox").fill("去机场")
    assert ids_shown(page) == ["0"]
