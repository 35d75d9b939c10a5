"""What each condition does to a waveform. All keep its length, except `change_speed`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from misheard.errors import InputError
from misheard.formats.audio.lists import Recording
from misheard.recognition.waveforms import COLOURS, RATE, ClipError, Samples, audio_library, load

# Rumble below this would count towards the noise's power without masking any speech.
_LOWEST_HERTZ = 20
_TELEPHONE_HERTZ = 300, 3400
_MEL_HERTZ = 700  # the mel scale is about linear below this, and logarithmic above
_FILTER_TAPS = 1024
_NOISE_DRAWS = 20
_WARP_WINDOW = 512
_WARP_SEARCH = 160


def add_noise(
    samples: Samples, random: Generator, snr: float, source: str | Sequence[str]
) -> Samples:
    """Add noise at a ratio of mean powers over the whole clip. Digital silence stays silent."""
    if not (power := _power(samples)):
        return samples
    if isinstance(source, str):
        noise = _coloured(len(samples), random, COLOURS[source])
    else:
        noise = _excerpt(len(samples), random, source)
    gain = (power / _power(noise)) ** 0.5 * 10 ** (-snr / 20)
    return np.asarray(samples + gain * noise, np.float32)


def _power(samples: Samples) -> float:
    return float(np.square(samples).mean(dtype=np.float64))


def _coloured(length: int, random: Generator, slope: int) -> Samples:
    if not slope:
        return random.standard_normal(length, dtype=np.float32)
    size = 1 << max(length - 1, RATE).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE).astype(np.float32)
    spectrum = np.fft.rfft(random.standard_normal(size, dtype=np.float32))
    spectrum *= (hertz >= _LOWEST_HERTZ) * np.maximum(hertz, 1) ** (-slope / 2)
    return np.fft.irfft(spectrum)[:length].astype(np.float32)


def _excerpt(length: int, random: Generator, paths: Sequence[str]) -> Samples:
    for _ in range(_NOISE_DRAWS):
        path = paths[int(random.integers(len(paths)))]
        try:
            noise = _noise_file(path, os.stat(path).st_ctime_ns)
        except (OSError, ClipError) as error:
            raise InputError(f"{error}; mend the noise file, or remove it") from None
        if len(noise) >= length:
            start = int(random.integers(len(noise) - length + 1))
            excerpt = noise[start : start + length]
        else:  # it is played in a loop
            excerpt = np.resize(np.roll(noise, -int(random.integers(len(noise)))), length)
        # An offset from zero has power, but makes no sound.
        if excerpt.min() < excerpt.max():
            return np.asarray(excerpt - excerpt.mean())
    raise InputError(f"the noise in {path} is silent wherever it was tried; give other noise")


@lru_cache(maxsize=8)
def _noise_file(path: str, version: object) -> Samples:
    return load(Recording(path))[0]


def change_speed(samples: Samples, random: Generator, factor: float) -> Samples:
    """Resample the clip, as Kaldi's speed perturbation does. The pitch moves too."""
    if factor == 1:
        return samples
    changed: Samples = audio_library("soxr").resample(samples, RATE * factor, RATE)
    return changed


def telephone(samples: Samples, random: Generator) -> Samples:
    low, high = _TELEPHONE_HERTZ
    return _without_bands(samples, [(0, low), (high, RATE)])


def mask_frequencies(samples: Samples, random: Generator, share: float, count: int) -> Samples:
    if not share:
        return samples
    top = np.log1p(RATE / 2 / _MEL_HERTZ)
    bands = [
        (_MEL_HERTZ * np.expm1(low * top), _MEL_HERTZ * np.expm1(high * top))
        for low, high in _masks(random, share, count)
    ]
    return _without_bands(samples, bands)


def mask_times(samples: Samples, random: Generator, share: float, count: int) -> Samples:
    masked = samples.copy()
    for start, end in _masks(random, share, count):
        masked[round(start * len(samples)) : round(end * len(samples))] = 0
    return masked


def _masks(random: Generator, share: float, count: int) -> list[tuple[float, float]]:
    """Equal spans between 0 and 1 that never overlap, so that they cover exactly the share."""
    width = share / count
    starts = np.sort(random.random(count)) * (1 - share) + width * np.arange(count)
    return [(start, start + width) for start in starts.tolist()]


def _without_bands(samples: Samples, bands: list[tuple[float, float]]) -> Samples:
    """Remove frequency bands with a windowed-sinc filter, leaving no delay."""
    half = _FILTER_TAPS // 2
    lags = np.arange(-half, half + 1)

    def low_pass(hertz: float) -> Samples:
        cutoff = min(1.0, 2 * hertz / RATE)
        return np.asarray(cutoff * np.sinc(cutoff * lags), np.float32)

    taps = low_pass(RATE) - sum(low_pass(high) - low_pass(low) for low, high in bands)
    windowed = (taps * np.hanning(len(lags))).astype(np.float32)
    return np.convolve(samples, windowed)[half : half + len(samples)].astype(np.float32)


def warp_time(samples: Samples, random: Generator, shift: float) -> Samples:
    """Move one moment by `shift` seconds, stretching one side and squeezing the other."""
    length = len(samples)
    distance = min(shift * RATE, length / 4)
    if distance < 1:
        return samples
    # Twice the distance from either end, so that no part is squeezed to less than half.
    moment = random.uniform(2 * distance, length - 2 * distance)
    moved = moment + distance * random.choice([-1, 1])
    centres = np.arange(0, length + _WARP_WINDOW // 2, _WARP_WINDOW // 2)
    sources = np.interp(centres, [0, moved, length], [0, moment, length])
    return _overlap_add(samples, sources.round().astype(int).tolist())


def _overlap_add(samples: Samples, centres: list[int]) -> Samples:
    """Stretch time and keep the pitch (WSOLA): each window slides to continue the last one."""
    size, hop, search = _WARP_WINDOW, _WARP_WINDOW // 2, _WARP_SEARCH
    padded = np.pad(samples, (hop + search, 2 * size + search))
    window = np.hanning(size + 1)[:-1]
    output = np.zeros((len(centres) + 1) * hop, np.float32)
    start = search - hop
    for index, centre in enumerate(centres):
        follows = padded[start + hop : start + hop + size]
        likeness = np.correlate(padded[centre : centre + size + 2 * search], follows)
        start = centre + (int(likeness.argmax()) if index and likeness.any() else search)
        output[index * hop : index * hop + size] += window * padded[start : start + size]
    return output[hop : hop + len(samples)]
