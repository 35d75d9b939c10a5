"""Published and independently computed answers on real transcripts."""

import json
import re

import pytest
from oracles import counts, replay
from rapidfuzz.distance import Levenshtein

import misheard

pytestmark = pytest.mark.slow
LIBRISPEECH = [
    "rnnt_baseline",
    "rnnt_nnlm",
    "wfst_bias_100",
    "deep_bias_100",
    "deep_bias_wfst_dbnnlm_100",
]


@pytest.fixture
def score(cli):
    def score(*words):
        status, out, err = cli("score", *words, "--json")
        assert status == 0, err
        return json.loads(out)

    return score


def fields(result):
    return [result[key] for key in ("ref_len", "substitutions", "insertions", "deletions")]


@pytest.mark.parametrize("system", LIBRISPEECH)
def test_librispeech_counts_are_the_published_ones(system, data, score):
    folder = data / "librispeech/test-clean"
    published = (folder / f"published/{system}.result").read_text().splitlines()[0]
    result = score(folder / "ref.txt", folder / f"{system}.txt", "--normalize", "none")
    assert fields(result) == [int(count) for count in re.findall(r"s=(\d+)", published)]


def test_aishell(data, score):
    folder = data / "aishell1/test"
    result = score(folder / "ref.txt", folder / "conformer.txt", "--normalize", "none")
    assert (result["metric"], fields(result)) == ("CER", [104_765, 4624, 91, 122])


@pytest.mark.parametrize(("name", "rate"), [("Conf_test", 1.1761), ("Context_test", 2.5933)])
def test_nemo(name, rate, data, score):
    result = score(data / f"formats/nemo/{name}.json", "--normalize", "none")
    assert round(100 * result["rate"], 4) == rate


@pytest.mark.parametrize(("system", "rate"), [("large_v3", 17.39), ("base", 26.35)])
def test_whisper_without_normalisation(system, rate, data, score, needs_compiled):
    folder = data / "whisper_en/librispeech-dev-clean"
    result = score(folder / "ref.txt", folder / f"whisper_{system}.txt", "--normalize", "none")
    assert round(100 * result["rate"], 2) == rate


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize("system", ["amazon", "google", "rev_kaldi"])
def test_hour_long_calls_agree_with_rapidfuzz(system, unit, data, needs_compiled):
    refs, hyps = misheard.read_pair(data / "earnings21/ref.txt", data / f"earnings21/{system}.txt")
    for utterance in misheard.score(refs, hyps, unit=unit).utterances:
        alignment = utterance.alignment
        assert counts(alignment) == counts(utterance)
        assert utterance.errors == Levenshtein.distance(alignment.ref, alignment.hyp, score_hint=64)
        assert replay(alignment, alignment.ref) == alignment.hyp


def test_en_forgives_more_of_earnings_21_than_whispers_normaliser(data, score, needs_compiled):
    whisper = {"rev_kaldi": 11.98, "microsoft": 13.35, "speechmatics": 13.85}
    whisper |= {"google": 14.78, "amazon": 15.88}
    folder = data / "earnings21"
    rates = {
        system: 100 * score(folder / "ref.txt", folder / f"{system}.txt", "--normalize=en")["rate"]
        for system in whisper
    }
    assert all(rates[system] < whisper[system] for system in whisper)
    assert sorted(rates, key=rates.get) == list(whisper)


@pytest.mark.parametrize(("system", "published"), [("large_v3", 2.11), ("base", 6.01)])
def test_whispers_output_under_its_own_normaliser_and_ours(
    system, published, data, score, needs_compiled
):
    folder = data / "whisper_en/librispeech-dev-clean"
    files = folder / "ref.txt", folder / f"whisper_{system}.txt"
    assert round(100 * score(*files, "--normalize=whisper")["rate"], 2) == published
    assert 100 * score(*files, "--normalize=en")["rate"] < published


def test_zh_hardly_moves_aishell(data, score, needs_compiled):
    files = data / "aishell1/test/ref.txt", data / "aishell1/test/conformer.txt"
    assert score(*files, "--normalize=zh")["rate"] == pytest.approx(
        score(*files)["rate"], abs=0.0005
    )


@pytest.mark.parametrize("system", ["whisper_large_v3", "kotoba_whisper_v2"])
def test_ja_has_fewer_errors_than_basic(system, data, score, needs_compiled):
    folder = data / "japanese/common-voice-8"
    words = folder / "ref.txt", folder / f"{system}.txt", "--unit=char"
    assert score(*words, "--normalize=ja")["errors"] < score(*words)["errors"]


@pytest.mark.parametrize(("nlp", "text"), [("ref", "ref"), ("amazon", "amazon")])
def test_revs_own_files_hold_the_same_words(nlp, text, data, score):
    folder = data / "earnings21"
    result = score(folder / f"original/4387332.{nlp}.nlp", folder / f"{text}.txt")
    assert (result["errors"], len(result["extra"])) == (0, 10)


@pytest.mark.parametrize("kind", ["vtt", "tsv", "txt", "words.json"])
def test_whispers_formats_hold_the_same_words(kind, data, score):
    stem = data / "formats/whisper/punctuations.mp3"
    result = score(f"{stem}.srt", f"{stem}.{kind}")
    assert (result["errors"], result["ref_len"]) == (0, 7)


@pytest.mark.parametrize("system", LIBRISPEECH)
def test_biased_and_unbiased_rates_are_the_published_ones(system, data, cli, needs_compiled):
    folder = data / "librispeech/test-clean"
    published = re.findall(r"rate=([\d.]+)", (folder / f"published/{system}.result").read_text())
    keywords = "--utterance-keywords", folder / "keywords/rare_words_per_utt.txt"
    out = cli("analyze", folder / "ref.txt", folder / f"{system}.txt", *keywords, "--json")[1]
    rates = [100 * json.loads(out)["keywords"][side]["rate"] for side in ("unbiased", "biased")]
    assert rates == pytest.approx(list(map(float, published[1:])), abs=0.1)


def test_the_aishell_oracle(data, cli, needs_compiled):
    folder = data / "aishell1/test"
    out = cli(
        "analyze", folder / "ref.txt", "--nbest", folder / "nbest/conformer_5best.txt", "--json"
    )[1]
    assert round(100 * json.loads(out)["oracle"][4]["rate"], 3) == 2.728


def swap_n_and_l(text):
    return text.translate(str.maketrans("南年能内你里理力来老", "蓝连棱累李你拟逆耐脑"))


@pytest.mark.parametrize(
    ("folder", "system", "plant", "finding"),
    [
        (
            "librispeech/test-clean",
            "rnnt_baseline",
            lambda text: text.rsplit(" ", 2)[0],
            "clipped_end",
        ),
        (
            "librispeech/test-clean",
            "rnnt_baseline",
            lambda text: text.split(" ", 1)[-1],
            "clipped_start",
        ),
        (
            "librispeech/test-clean",
            "rnnt_baseline",
            lambda text: text + f" {' '.join(text.split()[-2:])}" * 3,
            "loop",
        ),
        ("aishell1/test", "conformer", lambda text: text[:-2], "clipped_end"),
        ("aishell1/test", "conformer", lambda text: text + text[-1:] * 5, "loop"),
        ("aishell1/test", "conformer", swap_n_and_l, "n/l"),
    ],
)
def test_the_diagnosis_finds_a_planted_fault_and_no_other(
    folder, system, plant, finding, data, needs_compiled
):
    usual = {
        "rare_word",
        "sound_alike",
        "formatting",
        "function_word",
        "word_ending",
        "word_boundary",
    }

    def faults(texts):
        findings = misheard.analyze(refs.texts, texts).diagnosis
        return {each.detail or each.name for each in findings if each.name not in usual}

    refs, hyps = misheard.read_pair(data / folder / "ref.txt", data / folder / f"{system}.txt")
    every = 3 if finding == "n/l" else 12
    assert faults(hyps.texts) == set()
    assert faults([text if n % every else plant(text) for n, text in enumerate(hyps.texts)]) == {
        finding
    }


def test_kanji_for_kana_at_the_start_is_not_clipping(data, needs_compiled):
    folder = data / "japanese/common-voice-8"
    analysis = misheard.analyze(
        *misheard.read_pair(folder / "ref.txt", folder / "whisper_large_v3.txt")
    )
    assert not [each for each in analysis.diagnosis if each.name.startswith("clipped")]
