import csv
import json
import random
import re
from pathlib import Path
from statistics import fmean

import pytest

import misheard
from misheard import InputError
from misheard.analysis.comparison.resampling import Difference, Estimate, mean_difference

WORDS = "alpha bravo charlie delta echo foxtrot golf hotel india juliet".split()


def heard(share, seed, count=60):
    """Utterances of ten words, each of which is wrong with this chance."""
    rng = random.Random(seed)
    return {
        f"utt{n}": " ".join("oops" if rng.random() < share else word for word in WORDS)
        for n in range(count)
    }


def sets():
    easy = {"ref": heard(0, 0), "good": heard(0.05, 1), "twin": heard(0.05, 2)}
    hard = {"ref": heard(0, 0, 30), "good": heard(0.2, 3, 30), "twin": heard(0.2, 4, 30)}
    easy |= {"poor": heard(0.3, 5), "partial": heard(0.01, 6)}
    return {"easy": easy, "hard": hard | {"poor": heard(0.5, 7, 30)}}


@pytest.fixture
def folder(write):
    for name, files in sets().items():
        Path("results", name).mkdir(parents=True)
        for system, texts in files.items():
            write(f"results/{name}/{system}.txt", "".join(f"{k} {v}\n" for k, v in texts.items()))
    return Path("results")


def figures(board):
    return [
        (x.name, x.rank, x.average, {k: v.rate for k, v in x.sets.items()}) for x in board.systems
    ]


def test_cells_equal_scores_and_every_set_weighs_the_same(folder, cli):
    systems = json.loads(cli("leaderboard", folder, "--json")[1])["systems"]
    for system in systems:
        for name, cell in system["sets"].items():
            assert cell["rate"] == misheard.wer(sets()[name]["ref"], sets()[name][system["name"]])
            assert cell["interval"][0] < cell["rate"] < cell["interval"][1]
    averages = [fmean(cell["rate"] for cell in each["sets"].values()) for each in systems[:3]]
    assert [each["average"] for each in systems[:3]] == averages == sorted(averages)
    assert [each["rank"] for each in systems] == [1, 2, 3, None]


def test_only_systems_that_differ_by_chance_are_tied():
    board = misheard.leaderboard(sets())
    assert [board[x].tied_with for x in ("good", "twin", "poor")] == [["twin"], ["good"], []]


def test_a_system_that_lacks_the_hard_set_is_shown_last_with_no_average():
    board = misheard.leaderboard(sets())
    assert board.systems[-1][:3] == ("partial", None, None)
    assert "partial is not ranked, as it lacks hard." in str(board)
    assert misheard.leaderboard(sets(), without=["hard"]).systems[0].name == "partial"


def test_skipping_the_hard_utterances_flatters_no_system():
    ref, whole = heard(0, 0), heard(0.1, 1)
    picky = {key: text for key, text in whole.items() if "oops" not in text}
    board = misheard.leaderboard(
        {"s": {"ref": ref, "whole": whole, "picky": picky}}, missing="skip"
    )
    assert [(each.rank, each.average) for each in board.systems] == [(1, 0), (1, 0)]


def test_one_set_gives_the_p_of_compare():
    easy = sets()["easy"]
    pair = misheard.compare(easy["ref"], {name: easy[name] for name in ("good", "twin")})
    pooled = mean_difference([pair.samples[0].difference("twin", "good")])
    assert pooled.p_value == pytest.approx(pair.systems[1].p_value)


def test_equal_systems_are_seldom_told_apart_over_several_sets():
    import numpy as np

    rng, alarms = np.random.default_rng(0), 0
    for _ in range(1000):
        differences = []
        for speakers, rate in ((6, 0.3), (12, 0.05), (40, 0.1)):
            lengths = rng.integers(200, 1000, speakers)
            errors = rng.binomial(lengths, rate * np.exp(rng.normal(0, 0.2, (2, speakers))))
            old, new = (Estimate.of_ratio(x, lengths.tolist(), True) for x in errors.tolist())
            differences.append(new.minus(old, differing=1000))
        alarms += mean_difference(differences).p_value < 0.05
    assert 20 <= alarms <= 70


def test_a_set_of_one_utterance_neither_hides_a_lead_nor_makes_one():
    one = Difference(0.5, None, 1, 1)
    clear, doubtful = Difference(0.1, 0.01, 30, 50), Difference(0.01, 0.01, 30, 50)
    assert mean_difference([clear, one]).p_value == pytest.approx(clear.p_value)
    assert mean_difference([doubtful, one]).p_value == pytest.approx(doubtful.p_value)
    assert mean_difference([clear, one._replace(value=-0.5)]).p_value == 1


def test_the_rank_is_the_one_that_holds_as_spoken():
    spoken = ["我们今天开会讨论这个问题", "这个软件没有问题"] * 10
    systems = {
        "traditional": ["我們今天開會討論這個問題", "這個軟件沒有問題"] * 10,
        "deaf": ["我们明天开会讨论这个问题", "这个软件没有问题"] * 10,
    }
    board = misheard.leaderboard({"zh": {"ref": spoken, **systems}})
    assert [(x.name, x.average_as_spoken) for x in board.systems] == [
        ("traditional", 0),
        ("deaf", 0.05),
    ]
    assert board["traditional"].average == misheard.cer(spoken, systems["traditional"])
    assert "deaf would be first" in str(board)
    named = misheard.leaderboard({"zh": {"ref": spoken, **systems}}, normalize="basic")
    assert named.systems[0].name == "deaf"


def test_the_systems_that_nothing_beats_on_both(folder, cli):
    best, second = (each.name for each in misheard.leaderboard(folder).systems[:2])
    words = f"--rtfx {best}=10 --rtfx {second}=5 --rtfx poor=90 --rtfx partial=999 --price poor=1"
    found = json.loads(cli("leaderboard", folder, "--json", *words.split())[1])
    assert found["pareto"] == {"speed": [best, "poor"], "price": ["poor"]}
    assert "choose from" in cli("leaderboard", folder, "--price", "nobody=1")[2]
    assert "must be 0 or more" in cli("leaderboard", folder, "--price", "poor=nan")[2]


@pytest.mark.parametrize("labelled", [True, False])
def test_stored_results_give_the_same_table(folder, cli, labelled):
    for path in folder.glob("*/[!r]*.txt"):
        Path("stored", name := path.parent.name).mkdir(parents=True, exist_ok=True)
        labels = ("--name", path.stem, "--dataset", name) * labelled
        stem = f"x{path.stem}" if labelled else path.stem
        cli("score", path.with_stem("ref"), path, "--save", f"stored/{name}/{stem}.result", *labels)
    expected = figures(misheard.leaderboard(folder))
    assert figures(misheard.leaderboard("stored")) == expected
    assert figures(misheard.leaderboard(sorted(Path("stored").glob("*/*")))) == expected


def test_results_stored_under_other_settings_are_refused_and_make_no_second_set(write, cli):
    write("ref.txt", "utt1 I have 21 books\n")
    for name in ("basic", "en"):
        cli("score", "ref.txt", "ref.txt", "--normalize", name, "--save", f"{name}.result")
    with pytest.raises(InputError, match="not comparable: normalize"):
        misheard.leaderboard(["basic.result", "en.result"])


def test_a_configurations_folder_must_be_one(write):
    with pytest.raises(InputError, match="is not a folder"):
        misheard.leaderboard(write("board.toml", 'folder = "board.toml"'))


def test_any_format_will_do_and_other_files_are_passed_over(folder, write):
    expected = figures(misheard.leaderboard(folder))
    easy = sets()["easy"]
    (folder / "easy/ref.txt").rename(folder / "easy/Reference.TXT")
    for name in ("good", "twin"):
        (folder / f"easy/{name}.txt").unlink()
    rows = (json.dumps({"id": key, "text": text}) + "\n" for key, text in easy["good"].items())
    write("results/easy/good.jsonl", "".join(rows))
    for name in ("twin", "wav", "keywords"):
        (folder / "easy" / name).mkdir()
    for key, text in easy["twin"].items():
        write(f"results/easy/twin/{key}.txt", text)
    for name in "README.md easy/.DS_Store easy/wav/utt0.wav easy/keywords/names.txt".split():
        write(f"results/{name}", "something")
    board = misheard.leaderboard(folder)
    assert figures(board) == expected
    assert board.ignored == [str(folder / "easy" / x) for x in (".DS_Store", "wav", "keywords")]


def test_every_file_of_a_set_is_a_system_or_is_named(folder, write):
    (folder / "easy/twin.txt").rename(folder / "easy/segments.v2.txt")
    write("results/easy/utt2spk", "".join(f"utt{n} s{n % 6}\n" for n in range(60)))
    for name in ("segments", "tiny.log", "utt0.wav", "utt1.wav"):
        write(f"results/easy/{name}", "utt0 a\n")
    board = misheard.leaderboard(folder / "easy")
    easy = sets()["easy"]
    assert board["segments.v2"].average == misheard.wer(easy["ref"], easy["twin"])
    skipped = f"{folder / 'easy/segments'}, {folder / 'easy/tiny.log'}, 2 audio files."
    assert f"Not read, as they seem to be no results: {skipped}" in str(board)


def test_notes_metadata_and_backups_are_no_systems(folder, write):
    expected = figures(misheard.leaderboard(folder))
    for name in ("logs", "old"):
        (folder / name).mkdir()
    strays = "easy/notes.txt easy/test-metadata.csv hard/config.json logs/run.txt old/a.txt"
    for name in (*strays.split(), "easy/good.txt.bak", "easy/good.txt~"):
        write(f"results/{name}", "Run on Tuesday.\n")
    (folder / "unheard").mkdir()
    write("results/unheard/ref.txt", "utt0 a\n")
    board = misheard.leaderboard(folder, without=["old", "notes"])
    assert figures(board) == expected
    ignored = " ".join(Path(each).name for each in board.fields()["ignored"])
    assert ignored == (
        "good.txt.bak good.txt~ notes.txt test-metadata.csv config.json logs old ref.txt"
    )


@pytest.mark.parametrize(
    "layout", ["{system}/{set}.txt", "{system}/{set}/text", "{set}/{system}/text", "{set}/{cased}"]
)
def test_other_layouts_give_the_same_table(folder, layout):
    expected = figures(misheard.leaderboard(folder))
    for path in folder.glob("*/*"):
        cased = path.name.upper() if path.parent.name == "hard" else path.name
        moved = Path("moved", layout.format(system=path.stem, set=path.parent.name, cased=cased))
        moved.parent.mkdir(parents=True, exist_ok=True)
        moved.write_bytes(path.read_bytes())
    assert figures(misheard.leaderboard("moved")) == expected


def test_sets_in_folders_of_one_name_are_called_by_their_paths(folder):
    for name in ("easy", "hard"):
        Path("corpora", name).mkdir(parents=True)
        (folder / name).rename(f"corpora/{name}/test")
    assert [*misheard.leaderboard("corpora").sets] == ["easy/test", "hard/test"]


def test_responses_need_not_be_named_after_the_references(write):
    write("ref.txt", "call1 a b\n")
    Path("amazon/call1").mkdir(parents=True)
    write("amazon/call1/asrOutput.json", '{"results": {"transcripts": [{"transcript": "a x"}]}}')
    Path("azure").mkdir()
    phrases = [{"nBest": [{"display": "a b"}]}]
    write(
        "azure/contenturl_0.json", json.dumps({"source": "call1.wav", "recognizedPhrases": phrases})
    )
    board = misheard.leaderboard(".")
    assert [(each.name, each.average) for each in board.systems] == [("azure", 0), ("amazon", 0.5)]
    write("azure/contenturl_1.json", '{"error": {"message": "no audio"}}')
    with pytest.raises(misheard.InputError, match=r"no audio.*as deleted.*--without azure$"):
        misheard.leaderboard(".")


def test_each_set_of_a_configuration_has_its_own_options(folder, write):
    write("zh.txt", "utt1 我有二十本书\n")
    write("heard.txt", "utt1 我有20本书\n")
    write(
        "board.toml",
        """title = "Vendors"
        folder = "results"
        sets.hard.unit = "char"
        sets.zh = { ref = "zh.txt", hyps = { good = "heard.txt" }, normalize = "zh" }
        systems.good.price = 2""",
    )
    board = misheard.leaderboard("board.toml")
    assert [each.comparison.metric for each in board.sets.values()] == ["WER", "CER", "CER"]
    assert (board.title, board["good"].price, board["good"].sets["zh"].rate) == ("Vendors", 2, 0)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("results/easy/good.csv", "id,text\nutt0,a\n", "has the system 'good' twice"),
        ("results/easy/refs.csv", "id,text\nutt0,a\n", "are both references"),
        ("results/easy/sizes.csv", "a,b,c\n1,2,3\n", "add --without sizes"),
        ("results/easy/to do.txt", "Run it again.\nThen rest.\n", "add --without 'to do'$"),
        ("results/third/gold.txt", "utt0 a\n", "third has no references.*--without third$"),
    ],
)
def test_a_folder_that_is_unclear_is_refused(folder, write, name, text, message):
    Path(name).parent.mkdir(exist_ok=True)
    write(name, text)
    with pytest.raises(InputError, match=message):
        misheard.leaderboard(folder)


def test_names_stay_text_in_every_output(folder, cli):
    (folder / "easy/partial.txt").rename(folder / "easy/=a_b&input{x}.txt")
    latex = cli("leaderboard", folder, "--latex", "--csv", "table.csv")[1]
    table = re.sub(r"(?m)^%.*", "", latex)
    assert r"input\{x\}" in table
    assert {line.count(" & ") for line in table.splitlines() if line.endswith(r"\\")} == {5}
    assert len(re.findall(r"\\textbf\{[\d.]+\}\\\\\S+tiny [\d.]+ to [\d.]+\\end", table)) == 2
    rows = list(csv.DictReader(Path("table.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0]["hard_interval_low"] < rows[0]["hard_rate"]
    assert (rows[-1]["name"][:3], rows[-1]["hard_rate"]) == ("'=a", "")
    assert cli("leaderboard", folder, "--markdown")[1].count("| **") == 2


def test_an_input_is_not_overwritten(folder, cli):
    before = (path := folder / "easy/good.txt").read_text()
    assert cli("leaderboard", folder, "--csv", path)[0] == 2
    assert path.read_text() == before


@pytest.mark.parametrize(
    ("name", "without"),
    [
        ("easy/good.txt", "good"),
        ("easy/good.csv", "good"),
        ("easy/good/utt0.txt", "good"),
        ("hard/good.txt", "hard"),
        ("old/good.csv", "old"),
        ("easy/metadata.csv", "good"),
        ("easy/README.md", "good"),
    ],
)
def test_what_is_left_out_is_not_overwritten(folder, cli, name, without):
    (path := folder / name).parent.mkdir(exist_ok=True)
    path.write_text("utt0 a\n")
    status, _, err = cli("leaderboard", folder, "--without", without, "--csv", path)
    assert (status, "one of the inputs" in err, path.read_text()) == (2, True, "utt0 a\n")


def test_a_system_that_a_configuration_names_is_not_overwritten_if_left_out(folder, cli, write):
    write("tiny.csv", "id,text\nutt0,a\n")
    write("board.toml", 'folder = "results"\nsets.easy.hyps.tiny = "tiny.csv"')
    assert cli("leaderboard", "board.toml", "--without", "tiny", "--csv", "tiny.csv")[0] == 2
    assert Path("tiny.csv").read_text() == "id,text\nutt0,a\n"


def test_an_earlier_output_is_replaced(folder, cli):
    words = "leaderboard", folder, "--csv", folder / "table.csv", "-o", folder / "easy/page.html"
    assert [cli(*words)[0], cli(*words)[0]] == [0, 0]


def test_a_der_is_not_averaged_with_rates_of_words(folder, write):
    expected = [each[:3] for each in figures(misheard.leaderboard(folder))]
    (folder / "who").mkdir()
    for name, seconds in {"ref": 10, "good": 1, "poor": 10, "diarizer": 9}.items():
        write(f"results/who/{name}.rttm", f"SPEAKER r 1 0 {seconds} <NA> <NA> a <NA> <NA>\n")
    board = misheard.leaderboard(folder)
    assert [each[:3] for each in figures(board)] == [*expected, ("diarizer", None, None)]
    assert board["good"].sets["who"].rate == pytest.approx(0.9)
    assert board.fields()["averaged"] == ["easy", "hard"]
    assert "Not in the average, as a DER is no rate of words: who." in str(board)
    alone = misheard.leaderboard(folder / "who")
    assert [each.average for each in alone.systems] == pytest.approx([0, 0.1, 0.9])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["english_sets", "cantonese", "fleurs"])
def test_public_sets_take_one_command(name, data, cli):
    for system in json.loads(cli("leaderboard", data / name, "--json")[1])["systems"]:
        for part, cell in system["sets"].items():
            files = (data / name / part / f"{stem}.txt" for stem in ("ref", system["name"]))
            assert cell["rate"] == misheard.score(*files).rate


def test_a_silent_set_shows_its_errors_and_is_not_averaged(write, tmp_path):
    for name in ("speech", "silence"):
        (tmp_path / "quiet" / name).mkdir(parents=True)
    for name, speech, silence in [
        ("ref", "a b c d", ""),
        ("good", "a b c x", "thank you"),
        ("poor", "a x x x", ""),
    ]:
        write(f"quiet/speech/{name}.csv", f"id,text\nu1,{speech}\nu2,{speech}\n")
        write(f"quiet/silence/{name}.csv", f"id,text\nu1,{silence}\nu2,{silence}\n")
    board = misheard.leaderboard("quiet")
    assert [(each.name, each.average) for each in board.systems] == [("good", 0.25), ("poor", 0.75)]
    column = board.table().header.index("silence errors")
    assert [row[column] for row in board.table().rows] == ["4", "0"]
    assert "Not in the average, as the references are silent: silence." in str(board)


def punctuated():
    """`wordy` has the better words, and `tidy` and its twin have the better marks."""

    def marked(texts, lacking):
        return {x: texts[x] + ("" if n % lacking == 0 else ".") for n, x in enumerate(texts)}

    systems = {"wordy": marked(heard(0.02, 1), 2), "tidy": marked(heard(0.2, 2), 20)}
    systems["twin"] = marked(heard(0.3, 3), 15)
    return {"ref": {key: f"{text}." for key, text in heard(0, 0).items()}, **systems}


def test_ranking_by_a_metric_agrees_with_its_comparison():
    texts = punctuated()
    board = misheard.leaderboard({"talks": texts}, rank_by="punctuation")
    assert [(x.name, x.rank, x.tied_with) for x in board.systems] == [
        ("tidy", 1, ["twin"]),
        ("twin", 2, ["tidy"]),
        ("wordy", 3, []),
    ]
    ref = texts.pop("ref")
    compared = misheard.compare(ref, texts, baseline="tidy", metrics=["punctuation"])
    found = {each.name: each.metrics["punctuation"] for each in compared.systems}
    assert (found["twin"].verdict, found["wordy"].verdict) == ("unclear", "worse")
    assert {x.name: x.metric_average for x in board.systems} == {x: found[x].value for x in found}
    assert board.fields()["rank_by"] == "punctuation"
    assert "tidy has the best average for punctuation" in str(board)


def test_a_set_without_the_metric_is_not_in_its_average():
    mixed = {
        "ref": ["请把 report 发给我们大家"],
        "a": ["请把发给我们大家"],
        "b": ["请把 report 发"],
    }
    plain = {"ref": ["one two"], "a": ["one two"], "b": ["three"]}
    board = misheard.leaderboard({"mixed": mixed, "plain": plain}, rank_by="switching")
    assert [(x.name, x.metric_average) for x in board.systems] == [("b", 0), ("a", 1 / 3)]
    assert "with no figure for switching: plain." in str(board)
    with pytest.raises(InputError, match="no set has a figure for switching"):
        misheard.leaderboard({"plain": plain}, rank_by="switching")
    with pytest.raises(InputError, match="unknown metric 'speed'"):
        misheard.leaderboard({"plain": plain}, rank_by="speed")
