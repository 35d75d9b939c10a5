"""Sharded files score as the whole does, and a cluster gives the local answer."""

import json
import os
import random
from pathlib import Path

import pytest
from audio_samples import MODEL, write_set
from oracles import seeds

import misheard
from misheard import InputError
from misheard.recognition.transcription import transcribe
from misheard.scoring.shard_files import score_shards


def lines(texts):
    return "".join(f"{key} {text}\n" for key, text in texts.items())


def scatter(write, name, texts, count, chance):
    keys = list(texts)
    if chance.random() < 0.5:
        chance.shuffle(keys)
    for number in range(count):
        write(f"{name}.{number + 1}.txt", lines({key: texts[key] for key in keys[number::count]}))
    return write(f"whole-{name}", lines(texts))


def corpus(chance):
    def text():
        return " ".join(chance.choices(["a", "b", "c", "你"], k=chance.randint(2, 6)))

    return [{f"u{n}": text() for n in range(60) if chance.random() < 0.9} for _ in range(2)]


def comparable(output):
    fields = json.loads(output)
    # What is shown unasked needs the utterances, which shards do not keep.
    del fields["failures_note"]
    fields["metrics"].pop("switching", None)
    return {**fields, "missing": sorted(fields["missing"]), "extra": sorted(fields["extra"])}


@pytest.mark.parametrize("missing", ["count", "skip"])
@pytest.mark.parametrize("seed", seeds(4, 12))
def test_any_sharding_gives_the_score_of_the_whole(write, cli, seed, missing):
    chance = random.Random(seed)
    refs, hyps = corpus(chance)
    ref = scatter(write, "ref", refs, chance.choice([1, 3, 12]), chance)
    hyp = scatter(write, "hyp", hyps, chance.choice([1, 3, 12]), chance)
    options = ["--json", "--missing", missing]
    whole = comparable(cli("score", ref, hyp, *options)[1])
    for pair in [("ref.{}.txt", "hyp.{}.txt"), (ref, "hyp.{}.txt"), ("./ref.{}.txt", hyp)]:
        assert comparable(cli("score", *pair, "--shards", *options)[1]) == whole


def test_shards_have_the_rate_as_spoken_of_the_whole(write, cli):
    refs = {f"u{n}": "we have thirty of them" if n else "okay" for n in range(12)}
    hyps = {key: text.replace("have thirty", "had 30") for key, text in refs.items()}
    chance = random.Random(1)
    whole = scatter(write, "ref", refs, 12, chance), scatter(write, "hyp", hyps, 12, chance)
    found = comparable(cli("score", "ref.{}.txt", "hyp.{}.txt", "--shards", "--json")[1])
    assert (found["errors"], found["as_spoken"]["errors"]) == (22, 11)
    assert found == comparable(cli("score", *whole, "--json")[1])


def test_a_lost_shard_counts_as_missing(write, cli):
    for name, text in {"r1": "u1 a b", "r2": "u2 c d", "h1": "u1 a b"}.items():
        write(name, text)
    _, out, err = cli("score", "r{}", "h{}", "--shards", "--csv", "rows.csv", "--save", "saved")
    assert ("[ 2 / 4, 0 ins, 2 del" in out, "h{} has no file for '2'" in err) == (True, True)
    assert len(Path("rows.csv").read_text("utf-8").splitlines()) == 3
    assert cli("score", "r{}", "h{}", "--shards", "--missing", "error")[0] == 2
    assert "one of the inputs" in cli("score", "r{}", "h{}", "--shards", "--csv", "r2")[2]
    assert "need {}" in cli("score", "r1", "h1", "--shards")[2]
    assert "no file matches" in cli("score", "r{}", "x{}", "--shards")[2]


@pytest.mark.parametrize(("ref", "hyp"), [("u2 a\nu1 a", "u2 a"), ("u2 a", "u2 a\nu1 a")])
def test_an_id_in_two_shards_is_refused(write, ref, hyp):
    pairs = [(write("r1", "u1 a"), write("h1", "u1 a")), (write("r2", ref), write("h2", hyp))]
    with pytest.raises(InputError, match=r"'u1' in .*2 is repeated from .*1"):
        score_shards(pairs)
    with pytest.raises(InputError, match="in two shards"):
        score_shards([pairs[0], pairs[0]])


def test_shards_without_ids_or_with_both_sides(write):
    pairs = [(write(f"r{n}", "a b\nc d\n"), write(f"h{n}", "a b\nc x\n")) for n in (1, 2)]
    whole = misheard.score(["a b", "c d"] * 2, ["a b", "c x"] * 2)
    assert score_shards(pairs, format="lines") == whole
    with pytest.raises(InputError, match="same shards"):
        score_shards([pairs[0], ("r2", None)], format="lines")
    tables = [write(f"{n}.csv", f"id,ref,hyp\nu{n},a b,a\n") for n in (1, 2)]
    assert score_shards(tables, unit="char").deletions == 2


def test_recordings_must_be_sharded_alike(write):
    def ctm(*names):
        return "".join(f"{name} 1 0.5 0.2 a\n" for name in names)

    write("1.stm", "x 1 s 0.0 2.0 a b\ny 1 s 0.0 2.0 a\n")
    write("2.stm", "z 1 s 0.0 2.0 a\n")
    pairs = [("1.stm", write("1.ctm", ctm("x", "y"))), ("2.stm", write("2.ctm", ctm("z")))]
    assert (score_shards(pairs).errors, score_shards(pairs).ref_len) == (1, 4)
    write("1.ctm", ctm("x"))
    write("2.ctm", ctm("y", "z"))
    with pytest.raises(InputError, match="'y', whose references are in"):
        score_shards(pairs)


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp://",
        processes=True,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster.scheduler_address


@pytest.mark.slow
def test_a_cluster_scores_shards(write, cli, scheduler):
    chance = random.Random(0)
    for name, texts in zip(("ref", "hyp"), corpus(chance), strict=True):
        scatter(write, name, texts, 5, chance)
    words = ["score", "ref.{}.txt", "hyp.{}.txt", "--rules", write("rules", "a = b"), "--csv"]
    local = cli(*words, "local.csv", "--shards")
    assert cli(*words, "cluster.csv", "--scheduler", scheduler)[:2] == (0, local[1])
    assert Path("cluster.csv").read_bytes() == Path("local.csv").read_bytes()
    write("hyp.3.txt", b"\xff")
    assert "hyp.3.txt, line 1" in cli(*words, "cluster.csv", "--scheduler", scheduler)[2]


@pytest.mark.slow
def test_a_worker_with_another_model_or_file_is_refused(write, scheduler):
    """The workers started in another folder, where these relative paths lead nowhere."""
    clips, options = write_set("set", 1), {"scheduler": scheduler, "cache": False}
    with pytest.raises(InputError, match=r"a worker has another words\.txt"):
        transcribe(clips, MODEL, settings={"word": write("words.txt", "a")}, **options)
    with pytest.raises(InputError, match=r"there is no model folder|a worker has another"):
        transcribe(clips, "transformers:./set", **options)


@pytest.mark.slow
def test_workers_import_an_edited_module_again(write, scheduler):
    distributed = pytest.importorskip("distributed")
    clips, here = write_set("set", 4), os.getcwd()
    with distributed.Client(scheduler, set_as_default=False) as client:
        client.run(os.chdir, here)
        try:
            for word in ("one", "two"):
                write("workers_asr.py", f"def hear(samples): return {word!r}")
                heard = transcribe(clips, "python:workers_asr:hear", scheduler=scheduler, cache="c")
                assert set(heard.values()) == {word}
        finally:
            client.run(os.chdir, Path(__file__).parents[1])


# These come last: a worker that restarts takes the working folder of the test then running.
@pytest.mark.slow
@pytest.mark.parametrize("order", ["slow", "die-500"])
def test_a_cluster_transcribes_even_if_a_worker_is_killed(write, cli, scheduler, order):
    words = ["transcribe", write_set("set", 12), "--model", MODEL, "--condition", "noise:5"]
    write("set/u3.wav", "not audio")
    local = cli(*words, "--no-cache", "-o", "local.txt")
    write(order, "")
    words += ["--scheduler", scheduler, "--set", f"notes={Path.cwd()}", "--cache", "cache"]
    assert cli(*words, "-o", "cluster.txt")[:2] == (1, local[1])
    assert Path("cluster.txt").read_bytes() == Path("local.txt").read_bytes()
    workers = {int(line.split()[1]) for line in Path("calls").read_text().splitlines()}
    assert len(workers - {os.getpid()}) >= 2
    assert not Path("die-500").exists()
    assert "11 reused" in cli(*words, "--resume")[2]
    assert cli(*words, "--set", "beam=2")[0] == 2


@pytest.mark.slow
def test_a_clip_that_kills_every_worker_fails_alone(write, scheduler):
    write("poison-200", "")
    options = {"settings": {"notes": str(Path.cwd())}, "batch_size": 3, "cache": False}
    result = transcribe(write_set("set", 3), MODEL, scheduler=scheduler, **options)
    assert (list(result), list(result.failed)) == (["u1", "u3"], ["u2"])
