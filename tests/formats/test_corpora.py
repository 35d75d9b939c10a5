"""Corpora in the layouts that they unpack to, with made-up content."""

import json
from pathlib import Path

import pytest

import misheard
from misheard.formats.corpora import wenetspeech


@pytest.fixture
def put(write):
    def put(path, content=""):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        return write(path, content)

    return put


def facts(texts, key):
    return texts[key], texts.splits[key], texts.speakers.get(key), Path(texts.audio[key]).as_posix()


def test_librispeech(put, cli):
    put("LibriSpeech/test-clean/12/34/12-34.trans.txt", "12-34-0000 A B\n12-34-0001 C\n")
    put("LibriSpeech/dev-other/5/6/5-6.trans.txt", "5-6-0000 D\n")
    texts = misheard.read("LibriSpeech")
    assert facts(texts, "5-6-0000") == (
        "D",
        "dev-other",
        "5",
        "LibriSpeech/dev-other/5/6/5-6-0000.flac",
    )
    assert list(misheard.read(".", split="dev-other")) == list(
        misheard.read("LibriSpeech/dev-other")
    )
    _, out, err = cli("score", "LibriSpeech", put("hyp", "12-34-0000 a b\n"))
    assert "[ 1 / 3," in out
    assert "LibriSpeech (test-clean)" in err
    with pytest.raises(
        misheard.InputError, match="no split 'test'; it has 'dev-other', 'test-clean'"
    ):
        misheard.read("LibriSpeech", split="test")
    put("LibriSpeech/dev-other/5/6/5-6.trans.txt", "5-6-0000 D\nwrapped\n")
    with pytest.raises(misheard.InputError, match=r"5-6\.trans\.txt, line 2"):
        misheard.read("LibriSpeech")


def test_aishell(put):
    lines = "BAC009S0002W0001   你好 世界\nBAC009S0764W0001   再见\n"
    put("data_aishell/transcript/aishell_transcript_v0.8.txt", lines)
    with pytest.raises(misheard.InputError, match="unpack the archives"):
        misheard.read("data_aishell", split="test")
    put("data_aishell/wav/train/S0002/BAC009S0002W0001.wav")
    audio = put("data_aishell/wav/test/S0764/BAC009S0764W0001.wav")
    texts = misheard.read("data_aishell", split="test")
    assert len(texts) == 1
    assert facts(texts, "BAC009S0764W0001") == (
        "再见",
        "test",
        "S0764",
        Path(audio).absolute().as_posix(),
    )


@pytest.mark.parametrize("indent", [None, 2])
def test_wenetspeech(indent, put, monkeypatch):
    monkeypatch.setattr(wenetspeech, "_LINES_AT_ONCE", 7)
    audios = [
        {
            "aid": f"Y{number}",
            "path": f"audio/Y{number}.opus",
            "segments": [
                {
                    "sid": f"Y{number}_S0",
                    "begin_time": 1,
                    "end_time": 2,
                    "text": "你好",
                    "subsets": subsets,
                }
            ],
        }
        for number, subsets in enumerate([["L", "M"], ["TEST_NET"], ["L"]])
    ]
    text = json.dumps({"version": "1", "audios": audios}, indent=indent)
    put("wenet/WenetSpeech.json", text)
    texts = misheard.read("wenet")
    assert facts(texts, "Y1_S0") == ("你好", "TEST_NET", None, "wenet/audio/Y1.opus")
    assert texts.times["Y2_S0"] == (1, 2)
    assert list(misheard.read("wenet/WenetSpeech.json", split="m")) == ["Y0_S0"]
    put("train", "Y2_S0 你\n")
    assert list(misheard.read_pair("wenet", "train")[0]) == ["Y0_S0", "Y2_S0"]
    put("test", "Y1_S0 你\n")
    assert list(misheard.read_pair("wenet", "test")[0]) == ["Y1_S0"]
    line = text[: text.index('"Y2_S0"')].count("\n") + 1
    put("wenet/WenetSpeech.json", text.replace('"Y2_S0"', "oops"))
    with pytest.raises(misheard.InputError, match=f"line {line}: not valid JSON"):
        misheard.read("wenet")


def test_common_voice(put):
    header = "client_id\tpath\tsentence_id\tsentence\tup_votes\tage\n"
    test, train = 'c1\tcv_1.mp3\ts1\t"Go," he said\t2\t\n', 'c2\tcv_2.mp3\ts2\t"Stay"\t2\tteens\n'
    for split, rows in {"test": test, "train": train, "dev": "", "validated": test + train}.items():
        put(f"cv/en/{split}.tsv", header + rows)
    texts = misheard.read("cv")
    assert facts(texts, "cv_1") == ('"Go," he said', "test", "c1", "cv/en/clips/cv_1.mp3")
    assert (texts["cv_2"], texts.metadata["cv_2"]["age"]) == ('"Stay"', "teens")
    assert len(misheard.read("cv/en", split="validated")) == 2
    for ref in ("cv", "cv/en/test.tsv"):
        result = misheard.score(*misheard.read_pair(ref, put("hyp", "clips/cv_1.mp3 go he said")))
        assert (result.errors, result.ref_len) == (0, 3)


def test_common_voice_spontaneous_speech(put):
    rows = [
        "client_id\taudio_id\taudio_file\tduration_ms\tprompt\ttranscription\tsplit",
        'c1\t11\tss-en-11.mp3\t900\tWhat did he say?\t"Go [noise] he said\ttest',
        "c2\t12\tss-en-12.mp3\t800\tWhat did he say?\tStay\ttrain",
        "c2\t13\tss-en-13.mp3\t700\tAnd then?\t\t",
    ]
    put("sps/ss-corpus-en.tsv", "\n".join(rows))
    put("sps/ss-reported-audios-en.tsv", "client_id\taudio_id\taudio_file\treason\n")
    texts = misheard.read("sps")
    assert list(texts) == ["ss-en-11", "ss-en-12"]
    assert facts(texts, "ss-en-12") == ("Stay", "train", "c2", "sps/audios/ss-en-12.mp3")
    assert list(misheard.read("sps", split="train")) == ["ss-en-12"]
    for ref in ("sps", "sps/ss-corpus-en.tsv"):
        result = misheard.score(*misheard.read_pair(ref, put("hyp", "ss-en-11.mp3 go he sad")))
        assert (result.errors, result.ref_len) == (1, 3)
