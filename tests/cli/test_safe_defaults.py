"""Mistakes that would give a wrong number, pass a gate or lose a file."""

import os
from pathlib import Path

import pandas as pd
import pytest

import misheard
from misheard import InputError


@pytest.fixture
def files(write):
    write("ref.txt", "".join(f"utt{n} a b c d\n" for n in range(6)))
    write("hyp.txt", "".join(f"utt{n} a b c x\n" for n in range(6)))
    write("few.txt", "utt0 a b c d\n")


@pytest.mark.parametrize("function", [misheard.wer, misheard.cer, misheard.score, misheard.analyze])
def test_the_names_of_files_are_not_scored(files, function):
    with pytest.raises(InputError, match="Path"):
        function("ref.txt", "hyp.txt")


def test_paths_are_read(files):
    assert misheard.wer(Path("ref.txt"), Path("hyp.txt")) == 0.25
    assert misheard.wer("go to example.com", "go to example.org") == pytest.approx(1 / 3)


def test_a_sorted_column_of_speakers_goes_with_lists_by_position():
    table = pd.DataFrame({"ref": "a b", "hyp": ["a b", "x x", "a b"], "who": ["z", "m", "z"]})
    table = table.sort_values("who")
    result = misheard.analyze(list(table.ref), list(table.hyp), by="speaker", utt2spk=table.who)
    groups = result.fields()["groups"]["speaker"]
    assert {each["name"]: each["errors"] for each in groups} == {"m": 2, "z": 0}


def test_a_system_that_skips_utterances_fails_the_gates(files, cli):
    skip = "--missing", "skip"
    assert cli("score", "ref.txt", "hyp.txt", *skip, "--max-rate", "30%")[0] == 0
    assert cli("score", "ref.txt", "few.txt", *skip, "--max-rate", "30%")[0] == 1
    status, _, err = cli("compare", "ref.txt", "hyp.txt", "few.txt", *skip, "--fail-on-regression")
    assert (status, "few lacks 5 utterances" in err) == (1, True)
    assert (
        cli("compare", "ref.txt", "a=few.txt", "b=few.txt", *skip, "--fail-on-regression")[0] == 1
    )


@pytest.mark.parametrize("words", ["score --csv", "score --save", "analyze --csv", "report -o"])
def test_a_write_protected_file_is_left_alone(files, write, cli, words):
    command, option = words.split()
    os.chmod(write("kept", "precious"), 0o444)
    status, _, err = cli(command, "ref.txt", "hyp.txt", option, "kept")
    assert (status, "write-protected" in err, Path("kept").read_text()) == (2, True, "precious")


@pytest.mark.parametrize("audio", [(), ("--audio", "wav.scp"), ("--audio", ".")])
def test_a_report_is_not_written_over_audio(files, write, cli, audio):
    write("utt1.wav", "RIFF")
    write("wav.scp", "utt1 utt1.wav\n")
    assert cli("report", "ref.txt", "hyp.txt", *audio, "-o", "utt1.wav")[0] == 2
    assert Path("utt1.wav").read_text() == "RIFF"
