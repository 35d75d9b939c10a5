"""The benchmark of every feature runs. No time is asserted."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory as Linux gives it")
def test_every_feature_is_timed_and_none_is_refused():
    script = Path(__file__).parents[1] / "benchmarks/features.py"
    result = subprocess.run(
        [sys.executable, script, "--sizes=pair"], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert "| report | english | 1 |" in result.stdout
    assert "refused" not in result.stdout
