import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import misheard
from misheard import InputError, correct
from misheard.formats.word_lists import read_phrases
from misheard.recognition.rescoring.rescorer import Rescorer

DRUGS = ["metformin", "lisinopril", "painkillers", "antiinflammatory", "hydralazine", "medicine"]


@pytest.fixture
def terms(write):
    return write("terms.txt", "\n".join(DRUGS))


@pytest.fixture
def model_that_likes(monkeypatch):
    """Stand a model that likes one word in for the language model."""

    def install(word):
        class Model:
            def scores(self, lists):
                return [[-10.0 * (word not in text) for text in own] for own in lists]

        files = "misheard.recognition.rescoring.rescorer._ModelFiles"
        monkeypatch.setattr(f"{files}.of", classmethod(lambda cls, _: cls("lm", word, "float32")))
        monkeypatch.setattr(Rescorer, "_load", lambda self, lm: Model())

    return install


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("Take  met foreman,\tnow!", "Take  metformin,\tnow!"),
        ("Metforman's taste is bad.", "Metformin's taste is bad."),
        ("TAKE THE LITHINOPRIL", "TAKE THE LISINOPRIL"),
        ("take the metforman and the lisinoprol", "take the metformin and the lisinopril"),
        ("我今天吃了metforman。", "我今天吃了metformin。"),
    ],
)
def test_near_misses_are_mended_and_nothing_else_changes(written, mended):
    assert correct(written, DRUGS) == mended
    assert correct(mended, DRUGS) == mended


@pytest.mark.parametrize(
    "text",
    [
        "we met. Foreman Jones came",
        "take a painkiller or pain killers",
        "it is an inflammatory condition",
        "an anti-inflammatory",
        "she takes hydroxyzine",
        "he made a sign",
        "write to metforman@example.com <metforman>",
        "",
    ],
)
def test_what_may_be_right_is_left(text):
    assert correct(text, DRUGS, language="en") == text


@pytest.mark.parametrize(
    ("language", "term", "written", "mended"),
    [
        ("zh", "王晓鸣", "记者王小明报道", "记者王晓鸣报道"),
        ("zh", "王晓鸣", "记者 王 小 明 报道", "记者 王 晓 鸣 报道"),
        ("zh", "王晓鸣", "记者王，小明报道", "记者王，小明报道"),
        ("zh", "工事", "这家公司很大", "这家公司很大"),
        ("zh", "深水埗", "我住喺心水寶", "我住喺心水寶"),
        ("yue", "深水埗", "我住喺心水寶", "我住喺深水埗"),
        ("de", "Ibuprofen", "sie nimmt Ibubrofen", "sie nimmt Ibuprofen"),
    ],
)
def test_languages(language, term, written, mended):
    assert correct(written, [term], language=language) == mended


def test_two_terms_that_fit_alike_leave_the_text_in_either_order():
    for listed in (["王晓鸣", "王晓铭"], ["王晓铭", "王晓鸣"]):
        assert correct("记者王小明报道", listed) == "记者王小明报道"


def test_the_result_has_the_shape_of_the_input(write, terms):
    changes = []
    assert correct({7: "take metforman"}, terms, on_change=changes.append) == {7: "take metformin"}
    assert [change[:5] for change in changes] == [(7, 5, 14, "metforman", "metformin")]
    assert correct(iter(["take metforman", ""]), set(DRUGS)) == ["take metformin", ""]
    assert correct([], DRUGS) == []
    ctm = write("a.ctm", "r 1 0.0 0.5 take\nr 1 0.5 0.5 met\nr 1 1.0 0.5 foreman\nr 1 2 1 now\n")
    words = correct(Path(ctm), DRUGS).words["r"]
    assert [word[:3] for word in words] == [
        ("take", 0, 0.5),
        ("metformin", 0.5, 1.5),
        ("now", 2, 3),
    ]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([None], DRUGS), {}, "not a string"),
        (("hyp.txt", DRUGS), {}, "pathlib.Path"),
        (("a", [1]), {}, "terms must be"),
        (("a", []), {}, "no term"),
        (("a", "absent.txt"), {}, "cannot read"),
        (("a", DRUGS), {"language": "ja"}, "cannot correct"),
        (("a", DRUGS), {"language": "xx"}, "language"),
        (("a", DRUGS), {"lm_dtype": "float16"}, "without lm"),
    ],
)
def test_bad_input(arguments, options, message):
    with pytest.raises(InputError, match=message):
        correct(*arguments, **options)


def test_a_language_model_decides_only_the_doubtful(model_that_likes):
    text = "is listen april or metforman safe"
    assert correct(text, DRUGS) == "is listen april or metformin safe"
    model_that_likes("lisinopril")
    assert correct(text, DRUGS, lm="lm") == "is lisinopril or metformin safe"
    model_that_likes("april")
    assert correct(text, DRUGS, lm="lm") == "is listen april or metformin safe"


def test_the_command_lists_each_change(cli, write, terms):
    hyp = write("hyp.txt", "u1 take met foreman\nu2 is listen april safe\n")
    status, out, err = cli("correct", hyp, "--terms", terms, "-o", "out.txt")
    assert (status, out.split()[3:]) == (0, ["u1", "met", "foreman", "metformin"])
    assert "1 change in 1 of 2 texts; 1 left as doubtful" in err
    assert Path("out.txt").read_text() == "u1 take metformin\nu2 is listen april safe\n"
    assert cli("correct", hyp, "--terms", terms)[1] == Path("out.txt").read_text()
    listed = json.loads(cli("correct", hyp, "--terms", terms, "--json")[1])
    assert [listed[name][0]["term"] for name in ("changes", "left")] == ["metformin", "lisinopril"]


def test_the_command_never_writes_over_an_input(cli, write, terms):
    hyp = write("hyp.txt", "u1 take met foreman\nu2 no\n")
    for output in (hyp, terms):
        before = Path(output).read_bytes()
        status, _, err = cli("correct", hyp, "--terms", terms, "-o", output)
        assert (status, Path(output).read_bytes()) == (2, before)
        assert "is one of the inputs" in err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", "1\r\n00:00:01,000 --> 00:00:03,000\r\n<i>Take met foreman</i> now.\r\n"),
        ("a.stm", ";; kept\nr 1 A 0 2 take met foreman as we met\nr 1 B 2 3 foreman speaking\n"),
        ("a.trn", "take met foreman (s_1)\nthank you (s_2)\n"),
        ("a.csv", '\ufeffid,text,speaker\nu1,"take met foreman, now",s\n'),
    ],
)
def test_a_copy_in_the_same_format_differs_only_in_the_terms(cli, write, terms, name, content):
    assert cli("correct", write(name, content), "--terms", terms, "-o", f"new-{name}")[0] == 0
    assert Path(f"new-{name}").read_bytes().decode() == content.replace("met foreman", "metformin")


def test_a_copy_that_would_lose_a_time_is_refused(cli, write, terms):
    ctm = write("a.ctm", "r 1 0.0 0.5 take\nr 1 0.5 0.5 met\nr 1 1.0 0.5 foreman\n")
    status, _, err = cli("correct", ctm, "--terms", terms, "-o", "new.ctm")
    assert (status, Path("new.ctm").exists()) == (2, False)
    assert "use -o OUT.jsonl" in err


def test_json_lines_keep_columns_words_and_turns(cli, write, terms):
    def row(*words):
        text = " ".join(word for word, *_ in words)
        listed = [dict(zip(("word", "start", "end", "speaker"), x, strict=True)) for x in words]
        turns = [{"text": word, "speaker": speaker} for word, _, _, speaker in words]
        return {"id": "u1", "text": text, "words": listed, "turns": turns, "room": 3}

    rest = ("met", 2, 3, "A"), ("foreman", 3, 4, "B")
    hyp = write("a.jsonl", json.dumps(row(("met", 0, 1, "A"), ("foreman", 1, 2, "A"), *rest)))
    assert cli("correct", hyp, "--terms", terms, "-o", "b.jsonl")[0] == 0
    assert json.loads(Path("b.jsonl").read_text()) == row(("metformin", 0, 2, "A"), *rest)


def test_it_needs_no_extra():
    code = """
import sys
sys.modules.update(dict.fromkeys(["numpy", "torch", "transformers", "av"]))
import misheard.cli.correct
print(misheard.correct("take metforman", ["metformin"]))
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "take metformin\n", result.stderr


def test_it_follows_rescoring():
    lists = {"u1": [("take a walk", -1.0), ("take the metforman now", -1.5)]}
    settings = {"length_bonus": 1, "correct": DRUGS}
    assert misheard.rescore(lists, settings=settings)["u1"] == "take the metformin now"


def test_tune_confirms_it_on_transcripts_and_its_command_runs(cli, write, terms):
    for name, drug in (("ref.txt", "metformin"), ("hyp.txt", "met foreman")):
        write(name, "".join(f"u{n} she takes {drug} every day\n" for n in range(20)))
    write("utt2spk", "".join(f"u{n} s{n}\n" for n in range(20)))
    words = "tune", "ref.txt", "--hyp", "hyp.txt", "--utt2spk", "utt2spk", "--json"
    result = json.loads(cli(*words, "--grid", f"correct={terms}")[1])
    assert (result["verdict"], result["split"]["by"]) == ("better", "speaker")
    mined = json.loads(cli(*words, "--mine-hotwords", 3, "--hotwords-out", "mined.txt")[1])
    for command in (result["command"], mined["hotwords"]["command"]):
        Path("tuned.txt").unlink(missing_ok=True)
        assert cli(*command.split()[1:])[0] == 0
        assert Path("tuned.txt").read_text() == Path("ref.txt").read_text()
    assert "no setting 'beam_size'" in cli(*words, "--grid", "beam_size=2")[2]
    search = misheard.tune("ref.txt", hyp="hyp.txt", grid={"correct": [DRUGS]})
    assert search.chosen.settings == {"correct": DRUGS}


def test_a_recogniser_is_not_given_the_setting_and_decodes_once(write):
    heard = []

    def recogniser(samples):
        heard.append(samples)
        return "take the metforman now"

    folder = Path(__file__).parents[2] / "examples/audio"
    lines = [f"{key} take the metformin now" for key in misheard.read(folder / "ref.txt")]
    audio = misheard.read_audio(folder, references=write("ref.txt", "\n".join(lines)))
    texts = misheard.transcribe(audio, recogniser, settings={"correct": DRUGS})
    assert set(texts.values()) == {"take the metformin now"}
    heard.clear()
    search = misheard.tune(audio, recogniser, grid={"correct": [DRUGS, ["metformin"]]})
    assert (len(search.trials), len(heard)) == (3, len(audio))
    # It takes no hotwords, so those that are mined correct its texts.
    mined = misheard.tune(audio, recogniser, mine_hotwords=3).hotwords
    assert mined.settings == {"correct": ["metformin"]}


@pytest.mark.slow
def test_aishell(data):
    folder = data / "aishell1/test"
    hyp = misheard.read(folder / "conformer.txt")
    mended = correct(hyp, folder / "keywords/entities.txt")
    after = misheard.compare(folder / "ref.txt", {"before": hyp, "after": mended}).systems[1]
    assert after.counts.rate <= 0.0405
    assert 10 * after.introduced <= after.fixed


@pytest.mark.slow
def test_drugs(data):
    drugs = read_phrases(data / "medical/keywords/drugs.txt")
    refs, on_drugs = misheard.read(data / "medical/ref.txt"), [0, 0]
    for path in (data / "medical").glob("*-*.txt"):
        hyp = misheard.read(path)
        scores = [misheard.score(refs, x, keywords=drugs) for x in (hyp, correct(hyp, drugs))]
        assert scores[1].errors <= scores[0].errors
        for at, score in enumerate(scores):
            on_drugs[at] += score.metrics["keywords"]["biased"]["errors"]
    assert on_drugs[1] <= 0.75 * on_drugs[0]
    changes = []
    correct(data / "librispeech/test-clean/rnnt_baseline.txt", drugs, on_change=changes.append)
    assert sum(len(change.written.split()) for change in changes) <= 5


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("our Phase III trial", "Phase II"),
        ("He has hepatitus C", "hepatitis B"),
        ("他在第四人民医院", "第十人民医院"),
        ("He has hypomagnesaemia", "hypermagnesaemia"),
        ("adjusted EBITA rose", "Obama"),
        ("这将影响房价", "浙江"),
        ("Eversource has grown", "Eversource Gas"),
    ],
)
def test_no_value_opposite_acronym_or_function_word_is_overwritten(text, term):
    assert misheard.correct(text, [term]) == text


def test_terms_that_cannot_be_sought_are_named(cli, write):
    terms = write("terms.txt", "metformin\nNode.js\n5G网络\n")
    _, out, err = cli("correct", write("hyp.txt", "she takes the met foreman\n"), "--terms", terms)
    assert out == "she takes the metformin\n"
    assert "'Node.js', '5G网络'" in err


@pytest.mark.parametrize(
    ("text", "mended", "terms"),
    [
        ("take met foreman", "take metformin", ["metformin", "Node.js", "Ford"]),
        ("记者王小明报道", "记者王晓鸣报道", ["王晓鸣", "5G网络", "王"]),
    ],
)
def test_python_warns_of_terms_that_cannot_be_sought(text, mended, terms):
    with pytest.warns(UserWarning, match=f"2 terms not sought.*'{terms[1]}', '{terms[2]}'$"):
        assert correct(text, terms) == mended


def test_tunes_commands_read_and_score_as_it_did(cli, write, terms):
    for name, drug in (("ref.txt", "metformin"), ("my hyp.txt", "met foreman")):
        rows = "".join(f"u{n},she takes {drug} at the café\n" for n in range(20))
        Path(name).with_suffix(".csv").write_text(f"-clip,text\n{rows}", encoding="cp1252")
    words = "tune", "ref.csv", "--hyp", "my hyp.csv", "--json"
    words += "--encoding", "cp1252", "--id-column=-clip", "--unit", "char"

    def suggested(value):
        return shlex.split(json.loads(cli(*words, "--grid", f"correct={value}")[1])["command"])[1:]

    assert cli(*suggested(terms))[0] == 0
    assert "u0 she takes metformin at the café\n" in Path("tuned.txt").read_text("utf-8")
    assert cli(*suggested("lisinopril"))[1].startswith("%CER")
    assert suggested("metformin")[:4] == ["correct", "my hyp.csv", "--terms", "TERMS"]
