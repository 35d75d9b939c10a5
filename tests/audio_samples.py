"""Small audio files, and a recogniser that hears their pitch."""

import os
import signal
import time
import wave
from pathlib import Path

import numpy as np

RATE = 16_000
MODEL = "python:audio_samples:hear"


def tone(hertz, seconds=0.5, rate=RATE, level=0.5):
    times = np.arange(round(seconds * rate)) / rate
    return (level * np.sin(2 * np.pi * hertz * times)).astype(np.float32)


def write_wav(path, samples, rate=RATE):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1 if samples.ndim == 1 else samples.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).round().astype("<i2").tobytes())
    return str(path)


def write_set(folder, count=6):
    """Clips u1, u2, ... at 100, 200, ... Hz, each longer than the last, with their references."""
    for number in range(1, count + 1):
        write_wav(Path(folder, f"u{number}.wav"), tone(100 * number, 0.5 + number / 50))
    lines = [f"u{number} hertz {100 * number}\n" for number in range(1, count + 1)]
    Path(folder, "ref.txt").write_text("".join(lines))
    return str(folder)


def pitch(samples):
    return int(round(np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples), -1))


def hear(samples, word="hertz", notes=""):
    """`notes` is a folder: calls are logged there, and files such as die-300 give it orders."""
    hertz = pitch(samples)
    if notes:
        with open(Path(notes, "calls"), "a") as log:
            log.write(f"{hertz} {os.getpid()}\n")
        if Path(notes, f"fail-{hertz}").exists():
            raise RuntimeError("out of memory")
        if (once := Path(notes, f"die-{hertz}")).exists():
            once.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        if Path(notes, f"poison-{hertz}").exists():
            os.kill(os.getpid(), signal.SIGKILL)
        if Path(notes, "slow").exists():
            time.sleep(0.1)
    return f"{word} {hertz}"


def calls(notes):
    """The pitches decoded since this was last asked."""
    log = Path(notes, "calls")
    lines = log.read_text().splitlines() if log.exists() else []
    log.unlink(missing_ok=True)
    return sorted(int(line.split()[0]) for line in lines)
