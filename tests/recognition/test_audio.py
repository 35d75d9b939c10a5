"""Audio files and the lists that name them."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from audio_samples import RATE, pitch, tone, write_set, write_wav

import misheard
from misheard import InputError
from misheard.formats.audio.lists import Clip, Recording
from misheard.recognition import waveforms
from misheard.recognition.clips import read_audio
from misheard.recognition.waveforms import ClipError, ClipReader

av = pytest.importorskip("av")
soundfile = pytest.importorskip("soundfile")

PATHS = ["u1.wav", "u2.wav"]


@pytest.fixture(autouse=True)
def _in_a_fresh_folder(write):
    pass


def samples_of(path, **span):
    return ClipReader().read(Clip("u", Recording(str(Path(path).absolute())), **span))[0]


def pitches(source, **options):
    reader = ClipReader()
    return {clip.id: pitch(reader.read(clip)[0]) for clip in read_audio(source, **options).clips}


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def two(**row):
    return "".join(jsonl(row).replace("#", number) for number in "12")


@pytest.mark.parametrize(
    ("name", "format", "subtype", "rate", "channels"),
    [
        ("a.wav", "WAV", "PCM_16", 44100, 2),
        ("a.wav", "WAV", "PCM_24", 48000, 9),
        ("a.wav", "WAV", "PCM_U8", 11025, 1),
        ("a.wav", "WAV", "DOUBLE", 16000, 3),
        ("a.wav", "WAV", "ALAW", 8000, 1),
        ("a.flac", "FLAC", "PCM_16", 96000, 8),
        ("a.mp3", "MP3", "MPEG_LAYER_III", 32000, 1),
        ("a.ogg", "OGG", "VORBIS", 22050, 2),
        ("a.opus", "OGG", "OPUS", 48000, 1),
        ("a.sph", "NIST", "PCM_16", 16000, 1),
        ("a.sph", "NIST", "ULAW", 8000, 2),
        ("a.aiff", "AIFF", "PCM_16", 44100, 1),
        ("TIMIT.WAV", "NIST", "PCM_16", 16000, 1),
        ("misnamed.mp3", "FLAC", "PCM_16", 16000, 1),
    ],
)
def test_any_format_rate_and_channel_count(name, format, subtype, rate, channels):
    written = np.tile(tone(440, 5, rate)[:, None], channels)
    soundfile.write(name, written, rate, subtype, format=format)
    samples = samples_of(name)
    assert (samples.dtype, len(samples)) == (np.float32, 5 * RATE)
    assert np.abs(samples - tone(440, 5))[800:-800].max() < 0.05


@pytest.mark.parametrize(("name", "codec"), [("a.m4a", "aac"), ("a.webm", "libopus")])
def test_containers_that_hold_video_too(name, codec):
    frame = av.AudioFrame.from_ndarray(tone(440, 1, 48000)[None], format="flt", layout="mono")
    frame.sample_rate = 48000
    with av.open(name, "w") as container:
        stream = container.add_stream(codec, rate=48000, layout="mono")
        container.mux([*stream.encode(frame), *stream.encode(None)])
    samples = samples_of(name)
    assert (pitch(samples), len(samples)) == (440, pytest.approx(RATE, abs=400))


def test_samples_are_exactly_those_of_another_decoder(data):
    for path in sorted((data / "audio").glob("*/*.[fw][la][av]*"))[::15]:
        assert np.array_equal(samples_of(path), soundfile.read(path, dtype="float32")[0])


def test_channels_are_mixed_unless_one_is_named():
    write_wav("call.wav", np.stack([tone(200), tone(700)], axis=1))
    assert np.abs(samples_of("call.wav") - (tone(200) + tone(700)) / 2).max() < 1e-3
    assert pitch(samples_of("call.wav", channel=1)) == 700
    with pytest.raises(ClipError, match="no channel 2"):
        samples_of("call.wav", channel=2)


def test_what_is_above_8_khz_does_not_fold_down():
    write_wav("a.wav", tone(9000, 1, 44100), 44100)
    assert np.abs(samples_of("a.wav"))[800:-800].max() < 1e-3


@pytest.mark.parametrize("content", [b"", b"hello", b"RIFF\0\0\0\0WAVE", bytes(5000)])
def test_what_is_not_audio_fails(write, content):
    with pytest.raises(ClipError, match=r"cannot read .*a\.wav"):
        samples_of(write("a.wav", content))


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.sph"])
def test_a_file_cut_short_fails(write, name):
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 4 * RATE)
    soundfile.write(name, noise, RATE, format="NIST" if name == "a.sph" else None)
    whole = Path(name).read_bytes()
    with pytest.raises(ClipError, match=r"cut short|damaged"):
        samples_of(write(name, whole[: len(whole) // 2]))


@pytest.mark.parametrize("size", [0, 0x7FFFF000, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_wav_written_to_a_pipe_has_no_true_length(write, size):
    whole = Path(write_wav("a.wav", tone(300))).read_bytes()
    claim = size.to_bytes(4, "little")
    write("a.wav", whole[:4] + claim + whole[8:40] + claim + whole[44:])
    assert len(samples_of("a.wav")) == 8000


@pytest.mark.parametrize(
    "ending", [b"TAG" + bytes(125), b"LYRICSBEGIN" + b"la " * 900, bytes(3000)]
)
def test_an_mp3_may_end_in_tags_or_padding(write, ending):
    soundfile.write("a.mp3", tone(440, 2), RATE)
    samples = samples_of(write("a.mp3", Path("a.mp3").read_bytes() + ending))
    assert (pitch(samples), len(samples)) == (440, pytest.approx(2 * RATE, rel=0.03))


def test_a_tag_need_not_be_utf8(write):
    with soundfile.SoundFile("a.wav", "w", RATE, 1) as file:
        file.title = "XXXX"
        file.write(tone(440))
    write("a.wav", Path("a.wav").read_bytes().replace(b"XXXX", "语音".encode("gbk"), 1))
    assert pitch(samples_of("a.wav")) == 440


def test_samples_that_are_not_numbers_fail():
    soundfile.write("a.wav", np.array([0, np.nan, 0]), RATE, "FLOAT")
    with pytest.raises(ClipError, match="not numbers"):
        samples_of("a.wav")


def test_a_playlist_opens_nothing_else(write):
    write_wav("other.wav", tone(300))
    with pytest.raises(ClipError, match="not audio"):
        samples_of(write("a.wav", "ffconcat version 1.0\nfile other.wav\n"))


def test_an_address_is_a_path(write):
    address = Path(write_wav("a.wav", tone(300))).absolute().as_uri()
    with pytest.raises(ClipError, match="not fetched"):
        pitches(write("wav.scp", f"u1 {address}\n"))


def test_a_folder():
    write_set("set", 3)
    Path("set/._u1.wav").write_bytes(b"")
    found = read_audio("set")
    assert (found.ids, found.references["u2"]) == (["u1", "u2", "u3"], "hertz 200")
    part = found.subset(["u3", "u1"])
    assert part.ids == list(part.references) == ["u1", "u3"]
    with pytest.raises(InputError, match="no utterance 'u9'"):
        found.subset(["u9"])


def test_files_of_one_name_keep_their_folders(write):
    write_wav("set/a/1.wav", tone(100))
    write_wav("set/b/1.WAV", tone(200))
    write("set/a/1.txt", "one")
    write("set/b/1.lab", "two")
    assert pitches("set") == {"a/1": 100, "b/1": 200}
    assert dict(read_audio("set").references) == {"a/1": "one", "b/1": "two"}


def test_references_may_name_the_files(write):
    write_set("set", 2)
    refs = read_audio(
        "set", references=write("r.csv", "file,text\nu2.wav,b\nu1.wav,a\n")
    ).references
    assert dict(refs) == {"u2": "b", "u1": "a"}
    with pytest.raises(InputError, match="none of the ids"):
        read_audio("set", references=write("r.txt", "x1 a\nx2 b\n"))
    one = read_audio("set/u1.wav", references=write("r.txt", "Hello there.\nAnd more.\n"))
    assert dict(one.references) == {"u1": "Hello there.\nAnd more."}


def test_a_kaldi_folder_decodes_each_recording_once(write, monkeypatch):
    write_wav("data/long one.wav", np.concatenate([tone(100, 1), tone(200, 1), tone(300, 1)]))
    write("data/wav.scp", "\ufeffrec long one.wav\r\n\r\n")
    write("data/segments", "s1 rec 0 1\ns3 rec 2 -1\ns2\trec\t1.0\t2.0\n")
    write("data/text", "s1 a\ns2 b\ns3 c\n")
    write("data/utt2spk", "s1 x\ns2 y\ns3 x\n")
    loads, load = [], waveforms.load
    monkeypatch.setattr(waveforms, "load", lambda *given: loads.append(given) or load(*given))
    assert pitches("data") == {"s1": 100, "s3": 300, "s2": 200}
    assert len(loads) == 1
    found = read_audio("data/wav.scp")
    assert (found.references["s2"], found.speakers) == ("b", {"s1": "x", "s2": "y", "s3": "x"})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("s1 rec 0", "line 1: expected"),
        ("s1 rec 0,5 1,5", "line 1: expected"),
        ("s1 rec nan 1", "not times"),
        ("s1 other 0 1", "no recording 'other'"),
        ("s1 rec 0 1\ns1 rec 1 2", "line 2: the id 's1' is repeated"),
    ],
)
def test_bad_segments(write, line, message):
    write("segments", line)
    with pytest.raises(InputError, match=message):
        read_audio(write("wav.scp", "rec a.wav"))


def test_a_segment_may_overshoot_only_a_little():
    write_wav("a.wav", tone(100, 1))
    assert len(samples_of("a.wav", start=0.5, end=1.3)) == RATE // 2
    for start, end in [(0.5, 900), (1, 1.2), (0.5, 0.5)]:
        with pytest.raises(ClipError, match=r"past the end|empty"):
            samples_of("a.wav", start=start, end=end)


def test_commands_run_only_when_allowed(write, monkeypatch):
    write_wav("a.wav", tone(100))
    write("wav.scp", "u1 a.wav\nu2 cat a.wav |\n")
    assert pitches("wav.scp", allow_commands=True) == {"u1": 100, "u2": 100}
    with pytest.raises(ClipError, match="status 3: no disk"):
        pitches(write("b.scp", "u1 echo no disk >&2; exit 3 |"), allow_commands=True)
    monkeypatch.setattr(subprocess, "run", None)
    with pytest.raises(InputError, match=r"line 2: .*--allow-commands"):
        read_audio("wav.scp")
    with pytest.raises(ClipError, match="No such file"):
        pitches(write("m.jsonl", jsonl({"audio": "cat a.wav |"})), allow_commands=True)


@pytest.mark.parametrize(
    ("name", "content", "ids", "labelled"),
    [
        ("m.json", two(audio_filepath="u#.wav", duration=0.1, text="a"), PATHS, True),
        ("m.jsonl", two(audio_filepath="u#.wav", text=""), PATHS, False),
        ("m.jsonl", two(audio_filepath="u#.wav"), PATHS, False),
        ("m.jsonl", two(key="k#", source="u#.wav", target="a"), ["k1", "k2"], True),
        ("m.list", two(key="k#", wav="u#.wav", txt="a"), ["k1", "k2"], True),
        ("m.csv", "My set\n\nID;Path\na b;u1.wav\nc;u2.wav\n", ["a b", "c"], False),
        ("m.csv", "k1,u1.wav\nk2,u2.wav\n", ["k1", "k2"], False),
        ("m.tsv", "file_name\ttranscription\nu1.wav\ta\nu2.wav\tb\n", PATHS, True),
        ("m.txt", "u1.wav\nu2.wav\n", ["u1", "u2"], False),
        ("m.txt", "k1 u1.wav\nk2 u2.wav\n", ["k1", "k2"], False),
        ("m.scp", "k1\tu1.wav\nk2\tu2.wav\n", ["k1", "k2"], False),
    ],
)
def test_manifests(write, name, content, ids, labelled):
    write_set("set", 2)
    write_wav("u1.wav", tone(900))
    path = write(f"set/{name}", content)
    assert pitches(path) == dict(zip(ids, [100, 200], strict=True))
    found = read_audio(path)
    assert (list(found.references or ()), found.clips[0].end) == (ids * labelled, None)


@pytest.mark.parametrize("text", [{}, {"text": "a"}])
def test_a_manifest_of_segments(write, text):
    write_wav("a.wav", np.concatenate([tone(100, 1), tone(200, 2)]))
    row = {"audio_filepath": "a.wav", "duration": 1, **text}
    assert pitches(write("m.jsonl", jsonl(row, {**row, "offset": 1.5}))) == {
        "a.wav": 100,
        "a.wav@1.5": 200,
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("ref.txt", "u1 hello\nu2 there\n", "names no audio"),
        ("m.csv", "id,text\nu1,hello\n", "names no audio"),
        ("m.csv", "id,audio,text\nu1,a.wav,x\nu2,,y\n", "no audio for 'u2'"),
        ("m.csv", "audio,start,text\na.wav,soon,x\n", "give seconds"),
        ("m.jsonl", jsonl({"audio": "a.wav", "text": "x"}, {"audio": "b.wav"}), "line 2"),
        ("m.jsonl", jsonl({"audio": "a.wav"}, {"audio": "a.wav"}), "twice"),
        ("wav.scp", "u1 a.wav\nu2\n", "line 2: 'u2' has no audio"),
        ("wav.scp", "", "empty"),
    ],
)
def test_bad_lists(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_audio(write(name, content))


def test_corpora(write):
    for split, speaker in [("dev-clean", 1), ("test-clean", 2)]:
        chapter = Path(f"LibriSpeech/{split}/{speaker}/7")
        write_wav(chapter / f"{speaker}-7-0000.flac", tone(100 * speaker))
        write(str(chapter / f"{speaker}-7.trans.txt"), f"{speaker}-7-0000 HELLO\n")
    assert pitches("LibriSpeech", split="test-clean") == {"2-7-0000": 200}
    assert read_audio("LibriSpeech").speakers == {"1-7-0000": "1", "2-7-0000": "2"}

    write_wav("aishell/wav/test/S0002/BAC009S0002W0122.wav", tone(300))
    Path("aishell/transcript").mkdir()
    write(
        "aishell/transcript/aishell_transcript_v0.8.txt",
        "BAC009S0002W0122 你\nBAC009S0003W0001 好\n",
    )
    assert pitches("aishell") == {"BAC009S0002W0122": 300}

    write_wav("cv/en/clips/c_1.mp3", tone(400))
    write("cv/en/test.tsv", "client_id\tpath\tsentence\nx\tc_1.mp3\thello\n")
    assert pitches("cv", split="test") == pitches("cv/en/test.tsv") == {"c_1": 400}

    write_wav("wenet/audio/a.opus", np.concatenate([tone(100, 1), tone(500, 1)]))
    segment = {"sid": "Y_S1", "text": "你", "begin_time": 1, "end_time": 2, "subsets": ["DEV"]}
    recordings = {"audios": [{"path": "audio/a.opus", "segments": [segment]}]}
    write("wenet/WenetSpeech.json", json.dumps(recordings, indent=1))
    assert pitches("wenet", split="dev") == {"Y_S1": 500}


def test_columns_can_be_named(write):
    write_wav("a.wav", tone(300))
    write("list.jsonl", jsonl({"clip": "u1", "path": "a.wav", "said": "one", "tidy": "1"}))
    named = {"ref_column": "said", "id_column": "clip"}
    assert dict(read_audio("list.jsonl", **named).references) == {"u1": "one"}
    write("refs.csv", "clip,said\na,two\n")
    assert dict(read_audio("a.wav", references="refs.csv", **named).references) == {"a": "two"}
    for source in ("list.jsonl", "a.wav"):
        with pytest.raises(InputError, match="no column 'absent'"):
            read_audio(source, ref_column="absent")


def test_a_codec_with_no_decoder_is_one_failed_clip(write):
    header = (
        "NIST_1A\n   1024\nchannel_count -i 1\nsample_count -i 800\nsample_rate -i 8000\n"
        "sample_n_bytes -i 1\nsample_coding -s27 ulaw,embedded-shorten-v2.00\nend_head\n"
    )
    write_wav("set/good.wav", tone(100))
    write("set/bad.sph", header.encode().ljust(1024) + b"ajkg" + bytes(800))
    heard = misheard.transcribe("set", lambda samples: "a", cache=False)
    assert (len(heard), "cannot decode its codec" in heard.failed["bad"]) == (1, True)


@pytest.mark.parametrize("rate", [8000, 22050, 44100])
@pytest.mark.parametrize("tag", [b"", b"ID3\4\0\0\0\0\1\0" + bytes(128)])
def test_an_mp3_that_is_shorter_than_its_header_says_fails(write, rate, tag):
    soundfile.write("a.mp3", tone(440, 4, rate), rate)
    whole = tag + Path("a.mp3").read_bytes()
    assert len(samples_of(write("a.mp3", whole))) / RATE == pytest.approx(4, abs=0.1)
    with pytest.raises(ClipError, match="cut short"):
        samples_of(write("a.mp3", whole[: len(whole) * 3 // 4]))
