"""What a reader takes away from the page: tables, lists of errors, and accepted suspects."""

import csv
from pathlib import Path

import pytest
from browsers import FILES, SPEAKERS, downloaded, follow, texts, visit

import misheard

pytestmark = pytest.mark.slow


def saved(page, button):
    """The file's name and rows. A number is a float, since only texts are quoted."""
    with page.expect_download() as download:
        # Chromium drops downloads that come faster than ten a second.
        button.click(delay=120)
    lines = Path(download.value.path()).read_text("utf-8-sig").splitlines()
    return download.value.suggested_filename, [*csv.reader(lines, quoting=csv.QUOTE_NONNUMERIC)]


def export_of(page, title):
    return saved(page, page.locator(f".card:has(h2:has-text('{title}')) .export").first)


def test_every_table_of_every_view_exports_under_headings(page, cli):
    third = f"third={FILES[1]}"
    assert cli("report", *FILES, third, *SPEAKERS, "--metric", "entities")[0] == 0
    visit(page)
    for number in range(page.locator("#tabs a").count() - 1):
        follow(page, page.locator("#tabs a").nth(number))
        assert page.locator(".export").count() == page.locator("table, .findings").count()
        for button in page.locator(".export").all():
            _, [header, *rows] = saved(page, button)
            assert all(header), page.url
            assert {len(row) for row in rows} == {len(header)}, page.url


def test_a_table_exports_all_its_rows_with_plain_numbers(page):
    refs = ["007 " * 1200 + " ".join(f"w{n}" for n in range(30))]
    misheard.write_report(refs, {"x": ["1,000 " * 1230]}, "report.html", normalize="none")
    visit(page, "view=errors")
    name, rows = export_of(page, "Words most often wrong")
    assert (name, len(rows)) == ("Words most often wrong.csv", 32)
    assert rows[:2] == [["Reference", "Errors", "Rate (%)"], ["007", 1200, 100]]
    assert export_of(page, "Wrong (substitutions)")[1][1] == ["007 → 1,000", 1200, 100]
    visit(page, "view=breakdown")
    header, row = export_of(page, "By length")[1]
    assert header == ["Name", "WER (%)", "Utterances", "Tokens", "Share of errors (%)"]
    assert row[1:] == [100, 1, 1230, 100]


def test_the_diagnosis_exports_its_findings(page):
    refs, hyps = ["take 15 of them"] * 9, ["take 50 of them"] * 9
    misheard.write_report(refs, {"x": hyps}, "report.html")
    visit(page)
    _, [header, row] = saved(page, page.locator(".findings + .export"))
    [finding] = misheard.analyze(refs, hyps).diagnosis
    assert (header[:3], row[:3]) == (
        ["name", "evidence", "errors"],
        [finding.name, finding.evidence, 9],
    )


def test_a_leaderboard_exports_its_rates_apart_from_their_intervals(page):
    texts = {"ref": ["a b c d"] * 4, "x": ["a b c e", "a b c d"] * 2, "y": ["a b e e"] * 4}
    misheard.write_report(misheard.leaderboard({"news": texts}), "report.html")
    visit(page)
    name, [header, best, _] = saved(page, page.locator(".export").first)
    row = dict(zip(header, best, strict=True))
    assert (name, row["System"], row["news WER (%)"]) == ("Leaderboard.csv", "x", 12.5)
    assert " to " in row["news WER (note)"]


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("", [("new", 100, "w100", "x"), ("new", 300, "", "y"), ("new", 700, "w700", "")]),
        ("kind=op&value=D", [("new", 700, "w700", "")]),
        ("q=w100", [("new", 100, "w100", "x")]),
        ("q=call&kind=op&value=I", [("new", 300, "", "y")]),
        ("show=fixed", [("old", 500, "w500", "z")]),
        ("kind=keyword&value=w700", [("new", 700, "w700", "")]),
    ],
)
def test_a_list_exports_the_errors_that_it_is_about(address, expected, page):
    ref = " ".join(f"w{n}" for n in range(1000))
    new = ref.replace("w100 ", "x ").replace("w300 ", "y w300 ").replace("w700 ", "")
    systems = {"old": {"call": ref.replace("w500 ", "z ")}, "new": {"call": new}}
    misheard.write_report({"call": ref}, systems, "report.html", keywords=["w700"])
    visit(page, f"view=utterances&system=new&baseline=old&{address}")
    rows = [*csv.DictReader(downloaded(page, ".export").splitlines())]
    assert [(x["system"], int(x["position"]), x["ref"], x["hyp"]) for x in rows] == expected
    for row in rows:
        start = int(row["position"]) - 5
        around = " ".join([row["before"], row["ref"], row["after"]]).split()
        assert around == ref.split()[start : start + 10 + bool(row["ref"])]


@pytest.mark.parametrize("view", ["errors", "worst", "utterances"])
def test_no_cell_holds_a_whole_call(view, page):
    call = "we sold red chairs to a shop " * 100
    misheard.write_report([call] * 2, {"x": ["", "yes " * 700]}, "report.html")
    visit(page, f"view={view}")
    rows = [row for button in page.locator(".export").all() for row in saved(page, button)[1]]
    assert max(len(str(cell)) for row in rows for cell in row) < 300


def test_suspects_are_accepted_in_the_page_and_applied(page, cli, write):
    ref = write("ref.txt", "u1 Turn right at the bridge.\nu2 It did arrive on Monday.\n")
    hyp = write("hyp.txt", "u1 turn left at the bridge\nu2 it did not arrive on monday\n")
    systems = [f"{name}={hyp}" for name in ("one", "two", "three")] + [f"deaf={ref}"]
    assert cli("report", ref, *systems)[0] == 0
    visit(page, "view=audit")
    assert texts(page, ".voters") == ["heard by one, two, three"] * 2
    assert (page.is_disabled("#save"), texts(page, ".notice")) == (True, [])
    cli("audit", ref, *systems, "--csv", "all.csv")
    files = downloaded(page, ".export"), Path("all.csv").read_text("utf-8-sig")
    assert [*csv.reader(files[0].splitlines())] == [*csv.reader(files[1].splitlines())]
    page.check("tr:has-text('u2') input")
    follow(page, "tbody a")
    page.go_back()
    assert page.is_checked("tr:has-text('u2') input")
    accepted = write("accepted.csv", downloaded(page, "#save"))
    assert cli("audit", ref, "--apply", accepted, "-o", "new.txt")[0] == 0
    assert [*misheard.read("new.txt").values()] == [
        "Turn right at the bridge.",
        "It did not arrive on Monday.",
    ]


def test_the_audit_warns_of_related_systems_as_the_terminal_does(page):
    ref, systems = ["turn right now"] * 100, {x: ["turn left now"] * 100 for x in "abc"}
    misheard.write_report(ref, systems, "report.html")
    visit(page, "view=audit")
    assert page.inner_text(".notice") in " ".join(str(misheard.audit(ref, systems)).split())
