"""Audio in any usual format to mono samples at 16 kHz, and back to a WAV file."""

from __future__ import annotations

import hashlib
import os
import re
import stat
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, TypeAlias

from misheard.errors import InputError
from misheard.extras import import_extra
from misheard.formats.audio.lists import Clip, Recording

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RATE = 16_000

Samples: TypeAlias = "NDArray[np.float32]"  # one channel at RATE, from -1 to 1

# How fast the power of each colour of noise falls with frequency.
COLOURS = {"white": 0, "pink": 1, "brown": 2}
# Playlists are left out, and no protocol is allowed: a file cannot make FFmpeg open anything else.
_OPTIONS = {
    "format_whitelist": "aac,ac3,aiff,amr,asf,au,avi,caf,flac,matroska,mov,mp3,nistsphere,ogg,"
    "shn,w64,wav,wv",
    "protocol_whitelist": "none",
}
_BLOCK_SAMPLES = 1 << 16
_MP3_BAD_PACKETS = 2
_MP3_PADDING_FRAMES = 4  # the decoder drops what the encoder added at each end
# The count of frames in an MP3 file's first one. Without it, the length is only an estimate.
_MP3_FRAME_COUNT = re.compile(
    rb"(?:(?:Xing|Info)\0{3}[\1\3\5\7\11\13\15\17]|VBRI.{10})(.{4})", re.S
)
_EXACT_LENGTHS = ("aiff", "flac", "nistsphere")
# A WAV file that was written to a pipe claims at least this many bytes.
_UNKNOWN_WAV_SIZE = 0x7FFF0000
_CUT_SHORT = "it is cut short of the length in its header; copy it again"
# As in Kaldi, a segment may end this many seconds after its recording does.
_OVERSHOOT = 0.5
_PAUSE = RATE * 3 // 10  # longer than the silence inside a word


class ClipError(Exception):
    """An error that fails one clip, and does not end the run."""


class Content(NamedTuple):
    """A recording's SHA-256 and size in bytes, and a command's output if that is kept."""

    digest: str
    size: int
    output: bytes


def audio_library(name: str) -> Any:
    return import_extra(name, "audio", "working with audio")


@contextmanager
def _opened(recording: Recording) -> Iterator[BinaryIO]:
    location = recording.location
    try:
        if recording.run_in is not None:
            yield BytesIO(recording.output or _output(location, recording.run_in))
            return
        if not stat.S_ISREG(os.stat(location).st_mode):
            raise ClipError(f"{location} is not a file")
        with open(location, "rb") as file:
            yield file
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        problem = getattr(error, "strerror", None) or error
        if "://" in location and recording.run_in is None:
            problem = "addresses are not fetched; download it first"
        raise ClipError(f"cannot read {location}: {problem}") from None


def _output(command: str, folder: str) -> bytes:
    done = subprocess.run(
        command, shell=True, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ClipError(f"`{command}` ended with status {done.returncode}: {said}".rstrip(": "))
    return done.stdout


def _digest(file: Any) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


def identify(recording: Recording, keep_output: bool = False) -> Content:
    with _opened(recording) as file:
        output = file.getvalue() if keep_output and isinstance(file, BytesIO) else b""
        return Content(_digest(file), file.seek(0, os.SEEK_END), output)


def load(recording: Recording, channel: int | None = None) -> tuple[Samples, str]:
    """The samples, and the digest of the bytes that they came from."""
    av = audio_library("av")
    with _opened(recording) as file:
        digest = _digest(file)
        try:
            # A command cannot go back to put the true length in its header.
            if recording.run_in is None and _is_short_wav(file):
                raise ClipError(_CUT_SHORT)
            mp3_frames = _mp3_frames(file)
            file.seek(0)
            # PyAV 18 refuses a tag that is not UTF-8 unless told otherwise; 19 has no such keyword.
            lenient = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
            with av.open(file, options=_OPTIONS, **lenient) as container:
                return _decode(container, channel, mp3_frames), digest
        except (av.FFmpegError, OSError) as error:
            problem = f"it is damaged, or not audio ({error.strerror})"
        except ClipError as error:
            problem = str(error)
    raise ClipError(f"cannot read {recording.location}: {problem}")


def _is_short_wav(file: BinaryIO) -> bool:
    """Whether a WAV file is shorter than its header says, which FFmpeg does not report."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    header = file.read(8)
    promised = int.from_bytes(header[4:], "little")
    return header.startswith(b"RIFF") and size + 1024 < promised < _UNKNOWN_WAV_SIZE


def _mp3_frames(file: BinaryIO) -> int:
    """The frames that an MP3 file's header promises, or 0."""
    file.seek(0)
    while (start := file.read(10)).startswith(b"ID3"):
        size = sum(byte << 7 * place for place, byte in enumerate(reversed(start[6:])))
        file.seek(size, os.SEEK_CUR)
    found = _MP3_FRAME_COUNT.search(file.read(48))
    return int.from_bytes(found[1]) if found else 0


def _promised_seconds(container: Any, mp3_frames: int) -> float:
    """The least that a whole file holds, by its header."""
    stream = container.streams.audio[0]
    if container.format.name == "mp3":
        rate = stream.codec_context.sample_rate
        frame_samples = 1152 if rate >= 32_000 else 576
        return float((mp3_frames - _MP3_PADDING_FRAMES) * frame_samples / rate)
    if container.format.name in _EXACT_LENGTHS:
        return float((stream.duration or 0) * stream.time_base) - 0.1
    return 0.0


def _decode(container: Any, channel: int | None, mp3_frames: int) -> Samples:
    numpy = audio_library("numpy")
    if not container.streams.audio:
        raise ClipError("it has no sound track")
    if container.streams.audio[0].codec_context is None:
        raise ClipError("FFmpeg cannot decode its codec; convert it to WAV, as sph2pipe does")
    # Handing each small frame to a pool of threads takes longer than decoding it.
    container.streams.audio[0].codec_context.thread_count = 1
    pieces, resampler = [], None
    for block, rate in _blocks(container):
        if channel is not None and channel >= block.shape[1]:
            raise ClipError(f"it has no channel {channel}, counting from 0")
        mono = block.mean(axis=1) if channel is None else block[:, channel].copy()
        if rate != RATE:
            resampler = resampler or audio_library("soxr").ResampleStream(rate, RATE, 1)
            mono = resampler.resample_chunk(mono)
        pieces.append(mono)
    if not pieces:
        raise ClipError("it has no samples")
    if resampler:
        pieces.append(resampler.resample_chunk(numpy.zeros(0, numpy.float32), last=True))
    samples: Samples = numpy.concatenate(pieces)
    if not numpy.isfinite(samples).all():
        raise ClipError("some of its samples are not numbers")
    if len(samples) / RATE < _promised_seconds(container, mp3_frames):
        raise ClipError(_CUT_SHORT)
    return samples


def _blocks(container: Any) -> Iterator[tuple[Any, int]]:
    """Floats with a column for each channel, and their rate."""
    to_floats = audio_library("av").AudioResampler(format="flt", frame_size=_BLOCK_SAMPLES)
    for frame in chain(_frames(container), [None]):
        for block in to_floats.resample(frame):
            yield block.to_ndarray().reshape(block.samples, -1), block.sample_rate


def _frames(container: Any) -> Iterator[Any]:
    # Tags and padding at the ends of an MP3 file reach the decoder as if they were frames.
    spare = _MP3_BAD_PACKETS if container.format.name == "mp3" else 0
    for packet in container.demux(audio=0):
        try:
            frames = packet.decode()
        except audio_library("av").InvalidDataError:
            if (spare := spare - 1) < 0:
                raise
            continue
        for frame in frames:
            frame.pts = None
            yield frame


class ClipReader:
    """Reads clips. It keeps the last recording, which is decoded once for all its segments."""

    def __init__(self) -> None:
        self._kept: dict[object, tuple[Samples, str] | str] = {}

    def read(self, clip: Clip, version: str = "") -> tuple[Samples, str]:
        """The clip's samples and its recording's digest. A new `version` is read again."""
        if not clip.start and clip.end is None:
            return load(clip.recording, clip.channel)
        key = clip.recording, clip.channel, version
        if (loaded := self._kept.get(key)) is None:
            self.forget()
            try:
                loaded = load(clip.recording, clip.channel)
            except ClipError as error:
                loaded = str(error)
            self._kept[key] = loaded
        if isinstance(loaded, str):
            raise ClipError(loaded)
        return _cut(loaded[0], clip), loaded[1]

    def forget(self) -> None:
        self._kept.clear()


def _cut(samples: Samples, clip: Clip) -> Samples:
    length = len(samples) / RATE
    end = length if clip.end is None else clip.end
    span = f"{clip.start:g} to {end:g} s"
    if clip.start >= length or end > length + _OVERSHOOT:
        raise ClipError(f"{span} is past the end of {clip.recording.location}, at {length:g} s")
    first, last = round(clip.start * RATE), round(end * RATE)
    if last <= first:
        raise ClipError(f"{span} is an empty segment")
    return samples[first:last].copy()


def cut_at_pauses(samples: Samples, longest: int) -> list[tuple[int, Samples]]:
    """Pieces of at most `longest` samples, each with its start. Together they are the clip."""
    numpy = audio_library("numpy")
    pieces, start = [], 0
    while len(samples) - start > longest:
        # No piece is left so short that a model would make up its words.
        first, last = start + longest // 2, min(start + longest, len(samples) - longest // 10)
        energy = numpy.square(samples[first:last], dtype="float64").cumsum()
        quietest = int((energy[_PAUSE:] - energy[:-_PAUSE]).argmin())
        end = first + quietest + _PAUSE // 2
        pieces.append((start, samples[start:end]))
        start = end
    return [*pieces, (start, samples[start:])]


def as_pcm16(samples: Samples) -> tuple[Any, float]:
    """16-bit samples, and the gain that made them fit. Clipping would spoil a mix's SNR."""
    gain = 1 / max(1.0, float(abs(samples).max(initial=0)))
    return (samples * (gain * 32768)).round().clip(-32768, 32767).astype("int16"), gain


def encode(samples: Samples, format: str = "wav") -> bytes:
    """A WAV or FLAC file of the samples, in their own type: 32-bit floats or 16-bit integers."""
    av = audio_library("av")
    form, codec = ("flt", "pcm_f32le") if samples.dtype.kind == "f" else ("s16", "pcm_s16le")
    frame = av.AudioFrame.from_ndarray(samples[None], format=form, layout="mono")
    frame.sample_rate = RATE
    file = BytesIO()
    with av.open(file, "w", format=format, options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream(
            codec if format == "wav" else format, rate=RATE, layout="mono"
        )
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
