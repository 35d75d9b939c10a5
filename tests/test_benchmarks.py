"""The benchmark runs and its answers agree with the peers'. No time is asserted."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_every_job_agrees_with_its_peer(needs_compiled):
    script = Path(__file__).parents[1] / "benchmarks/speed.py"
    result = subprocess.run([sys.executable, script, "--seconds=0"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "| ten hours |" in result.stdout
