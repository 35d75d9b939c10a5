"""The benchmark runs and its answers agree with the peers'. No time is asserted."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "job"),
    [
        ("speed", "ten hours"),
        ("profiles", "en, talks, first call"),
        ("compat", "jiwer.wer"),
        ("meetings", "cp, 10,000 words, 4 speakers"),
    ],
)
def test_every_job_agrees_with_its_peer(name, job, needs_compiled):
    script = Path(__file__).parents[1] / f"benchmarks/{name}.py"
    result = subprocess.run([sys.executable, script, "--seconds=0"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert f"| {job} |" in result.stdout


@pytest.mark.slow
def test_the_training_jobs_agree_with_their_peers(needs_compiled):
    script = Path(__file__).parents[1] / "benchmarks/training.py"
    command = [sys.executable, script, "--seconds=0", "--most-pairs=32"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "| 32 | 1,000 |" in result.stdout


@pytest.mark.slow
def test_the_untuned_inputs_agree_with_their_peers(needs_compiled):
    script = Path(__file__).parents[1] / "benchmarks/untuned.py"
    command = [sys.executable, script, "--seconds=0", "--sizes", "test set", "hours"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "| looping, hours, score |" in result.stdout


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory as Linux gives it")
def test_every_feature_is_timed():
    script = Path(__file__).parents[1] / "benchmarks/features.py"
    command = [sys.executable, script, "--seconds=0", "--sizes=pair"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "| streaming | punctuated | 1 |" in result.stdout
