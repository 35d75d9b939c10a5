"""A test set of tones, and a recogniser whose every error is known in advance.

A clip's length gives its number. Clip n is by speaker n // 4, who has four.
"""

import wave
from pathlib import Path

import numpy as np

WORDS = "we all went down to see what they had made".split()
CALLS = []


def tone(number):
    return 0.3 * np.sin(np.arange(1600 + 16 * number) * 0.2)


def make_set(folder, speakers=12, text=None, utt2spk=True):
    Path(folder).mkdir(parents=True)
    ids = [f"u{number:02}" for number in range(4 * speakers)]
    for number, key in enumerate(ids):
        with wave.open(f"{folder}/{key}.wav", "wb") as file:
            file.setparams((1, 2, 16000, 0, "NONE", ""))
            file.writeframes((tone(number) * 32767).astype("<i2").tobytes())
    lines = (f"{key} {text or ' '.join(WORDS)}\n" for key in ids)
    Path(folder, "ref.txt").write_text("".join(lines), encoding="utf-8")
    if utt2spk:
        Path(folder, "utt2spk").write_text("".join(f"{k} s{n // 4}\n" for n, k in enumerate(ids)))
    return folder


def number_of(samples):
    return (len(samples) - 1600) // 16


def with_errors(count):
    return " ".join(["no"] * count + WORDS[count:])


def recognize(samples, beam: int = 1, penalty: float = 0.0, note: str = "", broken: int = -1):
    """Four errors less the beam; one more from odd speakers; more with noise or a penalty."""
    number = number_of(samples)
    CALLS.append(number)
    if broken in (number, 99):
        raise RuntimeError("out of luck")
    noise = np.sqrt(np.mean((samples - tone(number)) ** 2) / np.mean(tone(number) ** 2))
    extra = int(noise > 0.2) + int(noise > 0.7) + round(4 * abs(penalty))
    return with_errors(max(0, 4 - beam) + number // 4 % 2 + extra)


def mandarin(samples):
    return "这里天气很好"
