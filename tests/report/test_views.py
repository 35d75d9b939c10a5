"""The views of leaderboards, benchmarks, searches and metrics; and all views on a phone."""

import csv
import json
import re
from pathlib import Path

import pytest
from browsers import downloaded, follow, ids_shown, marked, texts, visit
from meeting_files import CHINESE, heard, stm, turns

import misheard
from misheard.scoring.metric import METRICS, Metric

pytestmark = pytest.mark.slow
MODEL = "python:toy_recognizer:recognize"
MARKUP = '</title></text><img src=x onerror="alert(1)">$title'
# What a Chinese reader would write in Latin letters too.
ABBREVIATIONS = {*"CER cpCER DER JER AUC NCE CSV JSON RTFx MAPSSWE McNemar ms dB".split()}


@pytest.fixture
def tones(write):
    pytest.importorskip("av")
    from toy_recognizer import make_set

    return make_set("tones", 4)


@pytest.fixture
def folder(write):
    """Six sets by three systems, of which one lacks a set."""
    for number in range(6):
        Path(f"sets/集{number}").mkdir(parents=True)
        spoken = list(turns(number, 30, CHINESE))
        systems = {"ref": 0, "甲": 0.3, "乙": 0.05, **({"丙": 0.1} if number else {})}
        for name, rate in systems.items():
            lines = (f"u{n} {''.join(x[4])}\n" for n, x in enumerate(heard(1, spoken, rate)))
            write(f"sets/集{number}/{name}.txt", "".join(lines))
    return "sets"


def centres(locator):
    boxes = [each.bounding_box() for each in locator.all()]
    return [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]


def test_a_cell_of_the_leaderboard_opens_its_errors(either, folder, cli):
    assert cli("leaderboard", folder, "-o", "report.html")[0] == 0
    visit(either)
    assert either.inner_text("#choice").startswith("There is a clear winner. 乙 has")
    assert [x.split() for x in texts(either, "tbody .named")] == [
        ["1", "乙"],
        ["2", "甲"],
        ["–", "丙"],
    ]
    score = misheard.score(Path("sets/集5/ref.txt"), Path("sets/集5/甲.txt"))
    cell = "tbody tr:nth-child(2) td:last-child a"
    assert either.inner_text(cell).startswith(f"{score.rate:.2%}")
    follow(either, cell)
    assert either.inner_text("#rate") == f"{score.rate:.2%}"
    assert either.inner_text("#choice").startswith("On this test set alone: ")
    follow(either, "#totals a")
    assert either.inner_text("#matches").startswith(f"{score.errors} errors in")
    follow(either, "[aria-label='Test set']", "集0")
    other = misheard.score(Path("sets/集0/ref.txt"), Path("sets/集0/甲.txt"))
    assert either.inner_text("#matches").startswith(f"{other.errors} errors in")


def test_a_silent_set_of_a_leaderboard_shows_its_count_of_errors(page, cli, write):
    for name, ref, hyp in [("speech", "a b c d", "a b c x"), ("silence", "", "thank you")]:
        Path("quiet", name).mkdir(parents=True)
        write(f"quiet/{name}/ref.csv", f"id,text\nu1,{ref}\nu2,{ref}\n")
        for system in "ab":
            write(f"quiet/{name}/{system}.csv", f"id,text\nu1,{hyp}\nu2,{hyp}\n")
    assert cli("leaderboard", "quiet", "-o", "report.html")[0] == 0
    visit(page)
    assert "4 errors, empty reference" in page.inner_text("tbody")
    assert "Start with speech" in page.inner_text("#next")


def test_the_best_system_may_lack_a_set_that_is_not_in_the_average(page, folder, cli, write):
    Path("sets/who").mkdir()
    for name in ("ref", "甲"):
        write(f"sets/who/{name}.rttm", "SPEAKER r 1 0 10 <NA> <NA> a <NA> <NA>\n")
    assert cli("leaderboard", folder, "-o", "report.html")[0] == 0
    visit(page)
    assert page.inner_text("#choice").startswith("There is a clear winner. 乙 has")
    assert "a DER is no rate of words: who." in page.inner_text("body")


def test_a_leaderboards_report_is_never_written_over_an_input(folder, cli):
    assert cli("leaderboard", folder, "-o", "sets/集0/ref.txt")[0] == 2
    board = misheard.leaderboard(folder)
    with pytest.raises(misheard.InputError, match="one of the inputs"):
        misheard.write_report(board, "sets/集1/甲.txt")
    with pytest.raises(misheard.InputError, match="takes only"):
        misheard.write_report(board, "report.html", unit="char")


def test_a_curve_is_drawn_to_scale_and_its_points_open_their_errors(page, cli, write, tones):
    name = json.dumps(MARKUP)
    conditions = '["noise:snr=0", "clean", "noise:snr=10", "noise:snr=30"]'
    tables = f'models.{name} = "{MODEL}"\ndata.{name} = "tones"'
    write("b.toml", f"title = {name}\nconditions = {conditions}\n{tables}")
    assert cli("benchmark", "b.toml", "--no-cache", "--html", "report.html")[0] == 0
    visit(page)
    assert (page.title(), page.locator("img").count()) == (MARKUP, 0)
    across, down = zip(*centres(page.locator(".chart .mark")), strict=True)
    assert across[0] < across[1]
    assert across[2] - across[1] == pytest.approx(2 * (across[3] - across[2]), abs=1)
    # The rates are 35, 35, 45 and 55%.
    step = down[1] - down[2]
    assert step > 10
    assert [down[0] - down[1], down[2] - down[3]] == pytest.approx([0, step], abs=1)
    follow(page, page.locator(".chart .mark").last)
    assert page.inner_text("#rate") == "55.00%"


def test_a_curve_has_the_rates_as_spoken(page, cli, write):
    pytest.importorskip("av")
    from toy_recognizer import make_set

    make_set("zh", 2, text="這裡天氣不好")
    model = 'models.a = "python:toy_recognizer:mandarin"'
    write("b.toml", f'conditions = ["clean", "noise:snr=10"]\n{model}\ndata.zh = "zh"')
    assert cli("benchmark", "b.toml", "--no-cache", "--html", "report.html")[0] == 0
    visit(page)
    titles = page.locator(".chart title").all_text_contents()
    assert [each.split()[-1] for each in titles] == ["16.67%", "16.67%"]


def test_a_trial_opens_its_errors(page, cli, tones):
    words = "--grid", "beam=2,4", "--set", f"note={MARKUP}", "--no-cache", "--html", "report.html"
    result = json.loads(cli("tune", tones, "--model", MODEL, *words, "--json")[1])
    visit(page)
    assert (page.inner_text("pre"), page.locator("img").count()) == (result["command"], 0)
    assert page.inner_text(".verdict") in result["summary"]
    assert page.locator(".chart .mark").count() == 3
    follow(page, page.get_by_role("link", name="trial 1", exact=True))
    assert page.inner_text("#rate") == f"{result['trials'][1]['rate']:.2%}"
    follow(page, "#totals a")
    assert set(ids_shown(page)) <= set(result["split"]["tuning"]["ids"])
    assert ids_shown(page)


def test_a_metric_needs_no_code_in_the_page(page, monkeypatch):
    def count(shard):
        return ((each.id, {"letters": len(each.hyp)}) for each in shard)

    metric = Metric("verbosity", count, lambda totals: {"letters": totals["letters"]})
    monkeypatch.setitem(METRICS.built_in, "verbosity", metric)
    misheard.write_report(["a b"], {"x": ["abcdefg"]}, "report.html", metrics=["verbosity"])
    visit(page)
    follow(page, page.get_by_role("link", name="verbosity (letters): 7"))
    assert texts(page, "tbody tr")[-1].split() == ["letters", "7"]


def timed(write):
    """A recording's words with times and confidences, and a copy that drifts."""
    for name, drift in (("ref", 0), ("甲", 0.001)):
        words = (
            f"会 1 {n * (1 + drift):.3f} 0.5 {'错' if drift and n % 9 == 0 else CHINESE[n % 30]} "
            f"{0.3 if n % 3 == 0 else 0.9}\n"
            for n in range(600)
        )
        write(f"{name}.ctm", "".join(words))
    return "ref.ctm", "甲.ctm", "--metric", "timing", "--metric", "confidence"


def meeting(write):
    spoken = [*turns(0, 40, CHINESE, "张李王", "会一"), *turns(1, 9, CHINESE, "张李", "会二")]
    names = {"甲": 0.2, "乙": 0.1, "丙": 0.1}
    for seed, (name, rate) in enumerate(names.items()):
        write(f"{name}.stm", stm(heard(seed, spoken, rate, rate), "").replace("spk", "人"))
    options = "--speakers", "cp", "--metric", "punctuation", "--keywords", write("k.txt", "预算\n")
    return write("ref.stm", stm(spoken, "")), *(f"{name}.stm" for name in names), *options


def diarized(write):
    line = "SPEAKER 会 1 {} {} <NA> <NA> {} <NA> <NA>\n".format
    write("ref.rttm", line(0, 50, "a") + line(50, 50, "b"))
    return "ref.rttm", write("甲.rttm", line(0, 75, "x")), write("乙.rttm", line(0, 50, "x"))


def dictated(write):
    ref = write("ref.txt", "u1 我不想买\nu2 好的我的号码是一三九零五谢谢\nu3 一共二十元\n")
    hyp = write("甲.txt", "u1 我想买\nu2 好的我的号码是13906谢谢\nu3 一共20元\n")
    return ref, hyp, "--metric", "entities", "--metric", "meaning", "--language", "zh"


def test_a_wrong_entity_opens_its_utterance(page, write, cli):
    assert cli("report", *dictated(write))[0] == 0
    visit(page, "view=metrics")
    follow(page, page.locator("tbody a", has_text="13906"))
    assert (ids_shown(page), "".join(marked(page))) == (["u2"], "一三九零五")


def test_drift_and_reliability_are_plotted(page, write, cli):
    assert cli("report", *timed(write))[0] == 0
    visit(page, "view=metrics")
    drift, reliability = (centres(each.locator(".mark")) for each in page.locator(".chart").all())
    heights = [y for _, y in drift]
    assert (heights == sorted(heights, reverse=True), heights[0] - heights[-1] > 100) == (
        True,
        True,
    )
    assert len(reliability) == 2


def test_the_der_is_shown_without_words_and_beside_them(page, write, cli):
    assert cli("report", *diarized(write))[0] == 0
    visit(page, "system=甲")
    assert texts(page, "#tabs a") == ["Overview"]
    assert page.inner_text("#plain") == "Who is speaking is wrong about 50% of the time."
    assert page.locator(".strip.missed > *").first.evaluate("(x) => parseFloat(x.style.left)") > 70
    assert cli("report", *meeting(write))[0] == 0
    visit(page, "view=timeline")
    assert page.locator(".lanes .confusion > *").count() > 0


@pytest.mark.parametrize(
    "kind", ["meeting", "timed", "diarized", "dictated", "folder", "benchmark", "tune"]
)
def test_every_chinese_view_fits_a_phone_and_has_no_english(kind, page, cli, write, request):
    if kind == "folder":
        costs = "--price 甲=1 --price 乙=2 --rtfx 甲=9 --rtfx 乙=3".split()
        words = "leaderboard", request.getfixturevalue(kind), *costs, "-o"
    elif kind == "benchmark":
        tables = f'models."甲" = "{MODEL}"\ndata."集" = "{request.getfixturevalue("tones")}"'
        words = kind, write("b.toml", f'conditions = ["clean", "noise:snr=10"]\n{tables}'), "--html"
    elif kind == "tune":
        tones = request.getfixturevalue("tones")
        words = kind, tones, "--model", MODEL, "--grid", "beam=2,4", "--html"
    else:
        words = "report", *globals()[kind](write), "-o"
    assert cli(*words, "report.html", "--lang", "zh")[0] == 0
    # The user's own words stay as they are.
    own = (
        {"WER", "clean", "noise", "snr", "beam", *re.findall(r"[A-Za-z]{2,}", MODEL)}
        if "--html" in words
        else set()
    )
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page)
    for number in range(page.locator("#tabs a").count()):
        follow(page, page.locator("#tabs a").nth(number))
        overflowing = page.eval_on_selector_all(
            "html, .card", "(all) => all.filter((x) => x.scrollWidth > x.clientWidth).length"
        )
        assert overflowing == 0, page.url
        text = page.evaluate(
            """() => {
                const body = document.body.cloneNode(true);
                body.querySelectorAll("script, noscript, code, pre, [lang=en], .alignment")
                    .forEach((x) => x.remove());
                const words = (x) => [...x.childNodes].map((y) => y.data ?? words(y)).join(" ");
                return words(body);
            }"""
        )
        assert not re.search(r"undefined|NaN|null", text)
        if not own or number == 0:
            assert set(re.findall(r"[A-Za-z]{2,}", text)) <= ABBREVIATIONS | own, page.url


def test_a_cell_and_the_page_that_it_opens_lead_with_the_same_rate(page, cli, write):
    Path("set").mkdir()
    spoken = {
        "ref": "我们今天开会讨论问题",
        "old": "我們今天開會討論問提",
        "deaf": "我们明天开灰讨论问题",
    }
    for name, text in spoken.items():
        write(f"set/{name}.txt", "".join(f"utt{n} {text}\n" for n in range(20)))
    cli("leaderboard", "set", "-o", "report.html")
    visit(page)
    assert page.inner_text("tbody a").startswith("10.00%")
    follow(page, "tbody a")
    assert page.inner_text("#plain") == "About 1 character in 10 is wrong."
    assert (page.inner_text("#rate"), page.inner_text("#other").strip()) == ("10.00%", "(70.00%)")
    assert texts(page, ".card.wide tbody b") == ["10.00%", "20.00%"]


def test_a_leaderboard_that_is_ranked_by_a_metric(page):
    mixed = {
        "ref": ["请把 report 发给我们大家"],
        "a": ["请把发给我们大家"],
        "b": ["请把 report 发"],
    }
    board = misheard.leaderboard({"mixed": mixed}, rank_by="switching", price={"a": 1, "b": 2})
    misheard.write_report(board, "report.html")
    visit(page)
    assert "b has the best average for language switches" in page.inner_text("#choice")
    assert "33.33%" in page.inner_text("tbody tr:nth-child(2)")
    assert page.inner_text("#rate") == f"{board['b'].metric_average:.2%}"
    visit(page, "view=overview")
    assert page.inner_text(".answer .named bdi") == "b"


def test_the_worst_errors_open_and_export(page):
    refs = {"u1": "I saw the doctor", "u2": "It is not safe to drive"}
    hyps = {"u1": "I saw a doctor", "u2": "It is safe to drive"}
    misheard.write_report(refs, {"x": hyps}, "report.html")
    visit(page, "view=worst")
    assert page.inner_text("tbody td") == "It is not → ∗ safe to drive"
    rows = list(csv.DictReader(downloaded(page, ".export").lstrip("\ufeff").splitlines()))
    assert [(x["id"], x["meaning"]) for x in rows] == [("u2", "negation_lost"), ("u1", "")]
    follow(page, "tbody a")
    assert ids_shown(page) == ["u2"]
