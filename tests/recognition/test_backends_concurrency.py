"""Requests and commands that run at once."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from audio_samples import write_set
from mock_server import transcribe

import misheard
from misheard import InputError

pytestmark = pytest.mark.usefixtures("server")


def test_eight_requests_at_once_wait_for_a_slow_server_an_eighth_as_often(server):
    """The server answers only when it holds eight. Waits are counted, so load cannot matter."""
    waits = []
    together = threading.Barrier(8, lambda: waits.append(len(server.requests)), timeout=60)
    server.answer = lambda hertz: together.wait() and None
    heard = transcribe(write_set("many", 16), concurrency=8, max_retries=0)
    assert dict(heard) == {f"u{number}": f"hertz {100 * number}" for number in range(1, 17)}
    assert waits == [8, 16]


def test_a_slow_request_does_not_hold_up_the_others(server):
    all_sent, waited = threading.Event(), []

    def answer(hertz):
        if len(server.requests) == 6:
            all_sent.set()
        if hertz == server.requests[0]["hertz"]:
            waited.append(all_sent.wait(60))

    server.answer = answer
    assert (len(transcribe(concurrency=2)), waited) == (6, [True])


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_commands_run_at_once(write):
    os.mkdir("begun")
    write(
        "wait.sh", "touch begun/$$; until [ $(ls begun | wc -l) = 6 ]; do sleep 0.01; done; echo a"
    )
    heard = misheard.transcribe(
        "set", "command:sh wait.sh", settings={"timeout": 20}, concurrency=6
    )
    assert list(heard.values()) == ["a"] * 6
    with pytest.raises(InputError, match="for servers and commands"):
        misheard.transcribe("set", lambda samples: "", concurrency=2)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("concurrency", [1, 3])
def test_an_interrupted_run_leaves_no_command_running(write, concurrency):
    write("slow.sh", "sleep 60 & echo $! >> children; wait")
    children = Path(write("children", ""))
    words = "transcribe", "set", "--model=command:sh slow.sh", f"--concurrency={concurrency}"
    with subprocess.Popen([sys.executable, "-m", "misheard", *words]) as run:
        while len(children.read_text().split()) < concurrency and run.poll() is None:
            time.sleep(0.05)
        run.send_signal(signal.SIGTERM)
        assert run.wait(20) == 130
    for child in children.read_text().split():
        status = Path("/proc", child, "stat")
        assert not status.exists() or status.read_text().split()[2] == "Z"
