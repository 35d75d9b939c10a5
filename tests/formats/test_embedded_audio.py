from pathlib import Path

import pytest

import misheard
from misheard.formats.audio.lists import read_listing
from misheard.formats.format_table import Request


def table(name, sounds, **columns):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    audio = [{"bytes": sound, "path": f"../{n}.wav"} for n, sound in enumerate(sounds)]
    parquet.write_table(arrow.table({"audio": audio, **columns}), name, row_group_size=2)
    return name


def heard(path, split=None):
    listing = read_listing(
        path, Request({"ref": None}, alone=True, split=split), False, "utf-8", ""
    )
    clips = {x.id: (Path(x.recording.location).read_bytes(), x.start, x.end) for x in listing.clips}
    return clips, listing.references and dict(listing.references)


def test_each_row_is_a_whole_clip_whatever_its_times(write):
    columns = {"id": [*"abc"], "text": [*"xyz"], "begin_time": [5, 6, 7], "end_time": [6, 7, 8]}
    table("t.parquet", [b"1", b"2", b"3"], split=["test", "dev", "test"], **columns)
    clips = {"a": (b"1", 0, None), "c": (b"3", 0, None)}
    assert heard("t.parquet", "test") == (clips, {"a": "x", "c": "z"})


def test_a_folder_of_splits(write):
    Path("data").mkdir()
    for name, sound in (("test-00000-of-00002", b"1"), ("test-00001-of-00002", b"2"), ("d", b"3")):
        table(f"data/{name}.parquet", [sound], id=[sound.decode()], text=["x"])
    assert heard("data", "test")[0] == {"1": (b"1", 0, None), "2": (b"2", 0, None)}


def test_audio_without_references(write):
    assert heard(table("t.parquet", [b"1"], id=["a"])) == ({"a": (b"1", 0, None)}, None)


def test_a_row_without_audio_is_named(write):
    with pytest.raises(misheard.InputError, match="no audio for 'b'"):
        heard(table("t.parquet", [b"1", None], id=[*"ab"], text=[*"xy"]))
