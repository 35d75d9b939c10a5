import json
from pathlib import Path

import pytest

import misheard
from misheard.data.segments import Partial
from misheard.metrics.streaming import follow


def log(results, key="a"):
    """A text that ends in "!" is final."""
    return "".join(
        json.dumps({"id": key, "time": time, "text": text, "final": text.endswith("!")}) + "\n"
        for time, text in results
    )


def ctm(text):
    """Word n lasts from second n to n + 1."""
    return "".join(f"a 1 {at} 1 {word}\n" for at, word in enumerate(text.split(), 1))


@pytest.fixture
def streaming(write):
    def streaming(name, ref, results, **options):
        paths = Path(write(name, ref)), Path(write("log.jsonl", results))
        return misheard.score(*paths, metrics=["streaming"], **options).metrics["streaming"]

    return streaming


@pytest.mark.parametrize(
    ("texts", "since", "taken_back"),
    [
        (["no", "no no", "no no no"], [0, 1, 2], 0),
        (["the", "the cat", "the cat and", "the cat and the"], [0, 1, 2, 3], 0),
        # A lucky guess that is withdrawn counts from its return.
        (["a", "a cat", "a cap", "a cat sat"], [0, 3, 3], 2),
        # The first "the" was a mistake for "a", not an early sight of the later one.
        (["the", "a cat on the"], [1, 1, 1, 1], 1),
        (["cat sat", "the cat sat on"], [1, 0, 0, 1], 0),
        (["their cat sat", "the cat sat"], [1, 0, 0], 1),
        (["hello world", "Hello, world."], [0, 0], 0),
        (["uh huh", ""], [], 2),
        (["今天", "今天天", "今天天气"], [0, 0, 1, 2], 0),
    ],
)
def test_words_are_followed_from_result_to_result(texts, since, taken_back):
    words, found = follow([Partial(*each) for each in enumerate(texts)])
    assert ([word.start for word in words], found) == (since, taken_back)


def test_a_worked_example(streaming):
    results = [(0.5, ""), (2.1, "go"), (3.2, "go no"), (4.3, "go go on"), (5.9, "go go on hone!")]
    found = streaming("ref.ctm", ctm("go go on home"), log(results))
    assert found["first_word"] == {"median": 1.1, "p95": 1.1}
    # The delays are 0.1, 1.3 and 0.3; the wrong last word has none.
    assert found["word_delay"] == pytest.approx({"median": 0.3, "p95": 1.2})
    assert (found["finalization"]["median"], found["unstable_words"]) == (0.9, 1 / 5)


def test_a_word_that_is_guessed_before_it_is_said_has_no_delay(streaming):
    found = streaming("ref.ctm", ctm("thank you"), log([(2, "thank you"), (4, "thank you!")]))
    assert found["word_delay"] == {"median": 0, "p95": 0}


def test_a_number_is_right_once_it_is_whole(streaming):
    results = log([(1.5, "twenty"), (2.4, "twenty one"), (3, "twenty one!")])
    found = streaming("ref.ctm", ctm("21"), results, normalize="en")
    assert (found["word_delay"]["median"], found["unstable_words"]) == (0.4, 0)


def test_a_long_stream_against_turns(streaming):
    ref = "a 1 x 1 3 good morning\na 1 y 5 6 hello\n"
    results = [(1.6, "good"), (3.2, "good morning!"), (5.5, "yellow"), (6.6, "hello!")]
    found = streaming("ref.stm", ref, log(results))
    assert (found["first_word"]["median"], found["word_delay"]["median"]) == (0.6, None)
    assert found["finalization"] == pytest.approx({"median": 0.4, "p95": 0.58})


def test_systems_are_judged_by_their_delay_and_by_what_they_take_back(write, cli):
    write("ref.ctm", "".join(f"u{n} 1 1 1 go\n" for n in range(8)))
    write("ref.txt", "".join(f"u{n} go\n" for n in range(8)))
    write("slow.jsonl", "".join(log([(3 + n / 7, "go!")], f"u{n}") for n in range(8)))
    write("fast.jsonl", "".join(log([(2, "no"), (2.25, "go!")], f"u{n}") for n in range(8)))
    systems = "slow.jsonl", "fast.jsonl", "--metric", "streaming"
    found = json.loads(cli("compare", "ref.ctm", *systems, "--json")[1])
    fast = found["systems"][1]["metrics"]["streaming"]
    assert (fast["headline"], fast["value"], fast["verdict"]) == ("mean_word_delay", 0.25, "better")
    assert (fast["cost"]["value"], fast["cost"]["verdict"]) == (0.5, "worse")
    assert "Mean delay of the first word" in cli("compare", "ref.txt", *systems)[1]
    for name in ("slow", "fast"):
        cli("score", "ref.ctm", f"{name}.jsonl", *systems[2:], "--save", f"{name}.result")
    for command in ("compare", "leaderboard"):
        out = cli(command, "slow.result", "fast.result")[1]
        assert ("0.25 s" in out, "50.00" in out) == (True, True)


def test_without_reference_times(streaming):
    results = log([(0.4, "hi"), (1, "hello!")]) + log([(0.6, "bye!")], "b")
    found = streaming("ref.txt", "a hello\nb bye\n", results)
    assert (found["first_word"]["median"], found["unstable_words"]) == (0.5, 1 / 3)
    assert found["word_delay"] == found["finalization"] == {"median": None, "p95": None}


def test_a_clips_times_count_from_its_own_start(streaming):
    ref = "id,recording_id,start,end,text\na,talk,100,102,hello\n"
    found = streaming("ref.csv", ref, log([(0.4, "hello"), (2.5, "hello!")]))
    assert (found["first_word"]["median"], found["finalization"]["median"]) == (0.4, 0.5)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": "a", "time": -1, "text": "", "final": true}', "not a time"),
        ('{"id": "a", "time": NaN, "text": "", "final": true}', "not a time"),
        ('{"id": "a", "time": 0.5, "text": "", "final": true}', "goes back"),
        ('{"id": "a", "time": 2, "text": "", "final": "no"}', "wrong type"),
        ('{"id": "a", "time": 1e308, "text": "", "final": true}', "not a time"),
        ('{"id": "a", "time": 2}', "key is missing"),
        ('{"id": "a", "ti', "not valid JSON"),
    ],
)
def test_bad_lines(write, line, message):
    with pytest.raises(misheard.InputError, match=f"line 2.*{message}"):
        misheard.read(write("log.jsonl", log([(1, "a")]) + line))


def test_what_is_missing_is_named():
    with pytest.raises(misheard.InputError, match="needs partial results"):
        misheard.score("a", "a", metrics=["streaming"])


@pytest.mark.slow
def test_a_real_recogniser(data, streaming):
    import soundfile
    from pocketsphinx import Decoder

    path = min((data / "audio/librispeech-test-other").rglob("*.flac"), key=lambda x: x.name)
    samples = soundfile.read(path, dtype="int16")[0][: 16000 * 6]
    decoder, results = Decoder(samprate=16000, loglevel="FATAL"), []
    decoder.start_utt()
    for start in range(0, len(samples), 1600):
        decoder.process_raw(samples[start : start + 1600].tobytes())
        results.append(((start + 1600) / 16000, decoder.hyp().hypstr if decoder.hyp() else ""))
    decoder.end_utt()
    results.append((results[-1][0], f"{decoder.hyp().hypstr}!"))
    # Its own last words and times stand for the reference.
    ref = "".join(
        f"a 1 {x.start_frame / 100} {(x.end_frame + 1 - x.start_frame) / 100} {x.word}\n"
        for x in decoder.seg()
    )
    found = streaming("ref.ctm", ref, log(results))
    assert 0 < found["first_word"]["median"] < 1
    assert 0 <= found["word_delay"]["median"] < found["word_delay"]["p95"] < 6
    assert 0.1 < found["unstable_words"] < 0.95
