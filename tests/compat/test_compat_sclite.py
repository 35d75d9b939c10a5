"""The sclite stand-in, against NIST's expected outputs and against sclite itself."""

import random
import shutil
import subprocess
from itertools import accumulate
from pathlib import Path

import pytest
from oracles import seeds

import misheard
from misheard.cli.main import main
from misheard.compat.sclite.letters import LANGUAGES

CSRNAB = "-r ./csrnab.ref -h ./csrnab.hyp -i wsj"
CASES = "-r ./tests.ref -h ./tests.hyp -i spu_id"
MANDARIN = "-e gb -r ./mand_ref.stm stm -h ./mand_hyp.ctm ctm"
TIMED = "-r ./tima_ref.ctm ctm -h ./tima_hyp.ctm ctm"
CANTONESE = "-r ./test.cantonese.stm stm -h ./test.cantonese.ctm ctm -e utf-8"
MISSING = "-r ./stm2ctm_missing.ref.stm stm -h ./stm2ctm_missing.hyp{}.ctm ctm"
GAPS = "all file1 file1chanA file1chanb file2 file2chanA file2chanB".split()
# Each of SCTK's own tests that uses only the supported flags and inputs.
NIST = {
    "test1": CSRNAB,
    "test1e": f"{CSRNAB} -e utf-8",
    "test3": "-r ./lvc_ref.stm stm -h ./lvc_hyp.ctm ctm",
    "test3a": "-r ./lvc_refe.stm stm -h ./lvc_hyp.ctm ctm",
    "test3b": "-r ./lvc_ref.stm stm -h ./lvc_hypc.ctm ctm",
    "test7": f"{CASES} -F -D",
    "test7_noD": f"{CASES} -F",
    "test7_r": "-h ./tests.ref -r ./tests.hyp -i spu_id -F -D",
    "test7_5": f"{CASES} -c DH",
    "test7_6": f"{CASES} -F -D -e utf-8",
    **{
        f"test7-{kind}": f"-r ./tests.ref.{kind} -h ./tests.hyp.{kind} -i spu_id -F -D -e utf-8"
        for kind in ("utf8-2bytes", "utf8-3bytes", "utf8-4bytes")
    },
    "test8": "-r ./csrnab1.ref -h ./csrnab1.hyp -i wsj -c",
    "test9": f"{MANDARIN} -c",
    "test9_1": f"{MANDARIN} -c DH",
    "test10": f"{MANDARIN} -c NOASCII",
    "test10_1": f"{MANDARIN} -c NOASCII DH",
    "test13": TIMED,
    "test13_D": f"{TIMED} -D",
    "test15_a": CANTONESE,
    "test15_b": f"{CANTONESE} -c NOASCII DH",
    "test15_c": "-r ./test.turkish.ref trn -h ./test.turkish.hyp -e utf-8 babel_turkish -i spu_id",
    "test15_d": "-r ./test.ukranian.ref trn -h ./test.ukranian.hyp -e utf-8 ukrainian -i spu_id",
    **{f"test16_{number}": MISSING.format(f"-miss{gap}") for number, gap in enumerate(GAPS, 2)},
    "test16_9": MISSING.format(""),
    "test17": "-r ./test.vietnamese.ref.trn trn -h test.vietnamese.hyp.trn trn -i spu_id "
    "-e utf-8 babel_vietnamese",
}
TRN = "-r ref -h hyp -i rm"
STM = "-r ref stm -h hyp ctm"
CTM = "-r ref ctm -h hyp ctm"
REPORTS = "-o all dtl stdout"


@pytest.fixture
def ours(capsysbinary):
    def ours(command):
        status = main(["compat", "sclite", *command.split()])
        printed, notes = capsysbinary.readouterr()
        return status, printed, notes.decode()

    return ours


@pytest.fixture
def agrees(ours):
    program = shutil.which("sclite") or shutil.which("sclite", path="/usr/lib/sctk/bin")
    if not program:
        pytest.skip("NIST's SCTK is not installed")

    def agrees(command):
        words = [program, *command.split()]
        # On some input sclite never ends.
        printed = subprocess.run(words, capture_output=True, check=True, timeout=20).stdout
        # Later releases correct this spelling.
        expected = printed.replace(b"with substitions  ", b"with substitutions")
        status, found, notes = ours(command)
        assert status == 0, notes
        assert found.split(b"\n") == expected.split(b"\n")

    return agrees


def scores(printed):
    return [line[22:] for line in printed.decode().splitlines() if line.startswith("Scores:")]


@pytest.mark.parametrize("name", NIST)
def test_nists_expected_outputs(name, data, ours, tmp_path, monkeypatch):
    monkeypatch.chdir(data / "formats/sctk/sclite")
    assert ours(f"{NIST[name]} -o all dtl -O {tmp_path} -f 0 -n {name}")[:2] == (0, b"")
    expected = [Path(f"base/{name}.{kind}") for kind in ("sys", "raw", "pra", "dtl")]
    assert expected[0].exists()
    for path in filter(Path.exists, expected):
        assert (tmp_path / path.name).read_bytes().split(b"\n") == path.read_bytes().split(b"\n")


WORDS = "a b c A ab ba abc".split()
MARKED = WORDS + "(a) (b) (ab) a- -b ab- (a-) (-b) a-b a;x b* a\\;b @".split()
CHINESE = "我 你 我们 你们好 ok OK 好ok a-b 好- (我) (你们) É é".split()


def random_text(rng, words, choices=0.0, longest=8, nests=True):
    def item():
        if rng.random() >= choices:
            return rng.choice(words)
        inner = choices / 2 if nests else 0
        options = (random_text(rng, words, inner, 2) or "@" for _ in range(rng.randint(2, 3)))
        return f"{{ {' / '.join(options)} }}"

    return " ".join(item() for _ in range(rng.randint(0, longest)))


def write_trn(write, rng, words, choices=0.0, count=60, encoding="utf-8", **shape):
    speakers = ["s", "Bob", "a_much_longer_name", "x1"][: rng.randint(1, 4)]
    ids = [f"{rng.choice(speakers)}-{number}" for number in range(count)]
    for name in ("ref", "hyp"):
        rng.shuffle(ids)
        lines = (f"{random_text(rng, words, choices, **shape)} ({key})\n" for key in ids)
        write(name, "".join(lines).encode(encoding))


def write_recordings(write, rng, words, choices=0.0, confidences=False):
    segments, spoken = [], []
    for channel in ("f1 A", "f1 B", "f2 1"):
        start = 0
        for _ in range(rng.randint(1, 8)):
            start += rng.choice([0, 0, 10, 45])
            end = start + rng.choice([25, 50, 110, 205])
            label, text = rng.choice(["", "<O,F0> "]), random_text(rng, words, choices, 5)
            text = "IGNORE_TIME_SEGMENT_IN_SCORING" if segments and rng.random() < 0.1 else text
            speaker = rng.choice(["Ann", "bo", "speaker_three"])
            segments.append(f"{channel} {speaker} {start / 100} {end / 100} {label}{text}\n")
            start = end - rng.choice([0, 0, 0, 20])

        def word(at, channel=channel):
            sure = f" {rng.randint(0, 100) / 100}" if confidences else ""
            return f"{channel} {at / 100} {rng.choice([0.1, 0.2, 0.3])} {rng.choice(words)}{sure}\n"

        for at in sorted(rng.sample(range(0, end + 100, 5), rng.randint(1, end // 25 + 1))):
            if rng.random() < choices:
                begin, middle, close = (
                    f"{channel} * * <ALT{kind}>\n" for kind in ("_BEGIN", "", "_END")
                )
                spoken += begin, word(at), middle, word(at), word(at + 1), close
            else:
                spoken.append(word(at))
    write("ref", "".join(segments))
    write("hyp", "".join(spoken))


SEEDS = seeds(2, 4)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("words", "choices", "flags"),
    [
        (WORDS, 0, ""),
        (WORDS, 0, "-s -l 30"),
        (WORDS, 0.3, ""),
        (WORDS, 0.3, "-c"),
        (MARKED, 0, ""),
        (MARKED, 0, "-c DH -D"),
        (MARKED, 0.2, "-F"),
        (MARKED, 0.2, "-D"),
        (MARKED, 0.2, "-D -F -l 41"),
        (CHINESE, 0, "-e utf-8 -c"),
        (CHINESE, 0, "-e utf-8 -c NOASCII -F"),
        (CHINESE, 0, "-e utf-8 -c NOASCII DH -D -F"),
        (CHINESE, 0.2, "-e utf-8 -c NOASCII DH"),
        (CHINESE, 0.2, "-e utf-8 babel_vietnamese"),
        (CHINESE[:-2], 0, "-e gb -c NOASCII"),
    ],
)
def test_random_trn(words, choices, flags, seed, agrees, write):
    encoding = "gbk" if "gb" in flags else "utf-8"
    # Under -c, ties between nested alternatives may fall another way.
    write_trn(
        write, random.Random(seed), words, choices, encoding=encoding, nests="-c" not in flags
    )
    agrees(f"{TRN} {flags} {REPORTS}")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("words", "choices", "confidences", "flags"),
    [
        (WORDS, 0, False, ""),
        (WORDS, 0, True, "-s"),
        (WORDS, 0.2, True, ""),
        (MARKED, 0.2, True, "-D -F"),
        (CHINESE, 0, True, "-e utf-8 -c NOASCII DH"),
    ],
)
def test_random_recordings(words, choices, confidences, flags, seed, agrees, write):
    write_recordings(write, random.Random(seed), words, choices, confidences)
    agrees(f"{STM} {flags} {REPORTS}")


@pytest.mark.parametrize("seed", SEEDS)
def test_small_sets_with_long_titles(seed, agrees, write):
    rng = random.Random(seed)
    for _ in range(5):
        title = "t" * rng.randint(55, 130) + rng.choice(["", "//hyp"])
        write_trn(write, rng, WORDS, count=rng.randint(1, 6), longest=3)
        agrees(f"-r ref -h hyp trn {title} -i {rng.choice(['rm', 'wsj'])} {REPORTS}")
        write_recordings(write, rng, WORDS, confidences=True)
        agrees(f"{STM} {title} -o sum rsum stdout")


@pytest.mark.parametrize("outputs", ["", "-o all dtl", "-o none", "-f 0", "-o sum -O . -n name"])
def test_progress(outputs, agrees, write):
    write_trn(write, random.Random(0), WORDS)
    agrees(f"{TRN} {outputs}")
    write_recordings(write, random.Random(0), WORDS)
    agrees(f"{STM} {outputs}")


def test_several_systems(agrees, write):
    write_trn(write, random.Random(0), WORDS)
    agrees("-r ref -h hyp trn first -h ref -i rm")
    agrees("-r ref -h hyp -h ref -i rm -o all")


@pytest.mark.parametrize(
    ("count", "heard"),
    [(1100, "a"), (3000, "x"), pytest.param(10_001, "a", marks=pytest.mark.slow)],
)
def test_wide_numbers(count, heard, agrees, write, needs_compiled):
    for name, first, word in (("ref", "a", "a"), ("hyp", "x " * 1200, heard)):
        lines = "".join(f"{f'{word} ' * 10}(b-{number})\n" for number in range(count))
        write(name, f"{first} (a-1)\n{lines}(c-1)\n")
    agrees(f"{TRN} -o sum rsum dtl stdout")


def test_words_on_a_boundary(agrees, ours, write):
    rng = random.Random(0)
    ends = list(accumulate(rng.choice([50, 50, 75, 60, 73]) for _ in range(300)))
    halves = [rng.randint(1, 24) for _ in ends]
    write("ref", "".join(f"f 1 s {(end - 50) / 100} {end / 100} a\n" for end in ends))
    times = zip(ends, halves, strict=True)
    write("hyp", "".join(f"f 1 {(end - half) / 100} {half / 50} a\n" for end, half in times))
    agrees(f"{STM} -o pra stdout")
    agrees(STM)
    pair = misheard.read_pair("ref", "hyp", format="stm", hyp_format="ctm")
    utterances = misheard.score(*pair, aligner="sclite").utterances
    counts = [f"{x.hits} {x.substitutions} {x.deletions} {x.insertions}" for x in utterances]
    assert counts == scores(ours(f"{STM} -o pra stdout")[1])


def write_timed_words(write, rng, count):
    said, heard, time = [], [], 0
    for _ in range(count):
        time += rng.choice([0, 0, 0, 1, 5, 50])
        length, word, late = rng.randint(8, 50), rng.choice(WORDS), rng.randint(0, 2)
        said.append(f"f 1 {time / 100} {length / 100} {word}\n")
        if rng.random() > 0.1:
            word = word if rng.random() > 0.2 else rng.choice(WORDS)
            heard.append(f"f 1 {(time + late) / 100} {(length - 2) / 100} {word} 0.7\n")
        time += length
    write("ref", "".join(said))
    write("hyp", "".join(heard))
    return heard


@pytest.mark.parametrize("seed", SEEDS)
def test_ctm_against_ctm(seed, agrees, write):
    write_timed_words(write, random.Random(seed), 40)
    agrees(f"{CTM} {REPORTS}")
    agrees(CTM)


def test_cutting_ctm_files_loses_no_word_in_any_order(ours, write):
    rng = random.Random(0)
    heard = write_timed_words(write, rng, 400)
    _, printed, _ = ours(f"{CTM} -o pra stdout")
    pieces = [list(map(int, line.split())) for line in scores(printed)]
    assert max(c + s + d for c, s, d, _ in pieces) == 51
    assert sum(c + s + d for c, s, d, _ in pieces) == 400
    assert sum(c + s + i for c, s, _, i in pieces) == len(heard)
    write("hyp", "".join(rng.sample(heard, len(heard))))
    assert ours(f"{CTM} -o pra stdout")[1] == printed
    write("hyp", "")
    assert scores(ours(f"{CTM} -o pra stdout")[1]) == ["0 0 400 0"]


@pytest.mark.parametrize(
    ("encoding", "codec"),
    [
        *((f"utf-8 {name}", "utf-8") for name in LANGUAGES if name != "ukrainian"),
        ("ext_ascii", "latin-1"),
        ("euc", "euc_jp"),
    ],
)
def test_letter_case(encoding, codec, agrees, write):
    codes = [*range(65, 91), *range(97, 123), *range(0xC0, 0x500), *range(0x1E00, 0x1F00)]
    letters = [chr(code).encode(codec, "ignore") for code in codes]
    # sclite cuts EUC's three-byte characters in two.
    letters = [each for each in letters if each and each[0] != 0x8F]
    write("ref", b"".join(b"%s %s (s-%d)\n" % (each, each, n) for n, each in enumerate(letters)))
    write("hyp", b"".join(b"%s (s-%d)\n" % (each, n) for n, each in enumerate(letters)))
    agrees(f"{TRN} -e {encoding} -o pra stdout")


@pytest.mark.parametrize(
    ("command", "named"),
    [
        *(
            (f"{TRN} {flag}", flag.split()[0])
            for flag in "-d,-T,-P,-p,-m ref,-S algo1 x".split(",")
        ),
        *((f"{TRN} {flag} x", flag) for flag in ("-L", "-w", "-C", "-Dx", "--unit")),
        *((f"{TRN} -o {report}", report) for report in "sgml lur prf snt spk wws nl.sgml".split()),
        (f"{TRN} -f 2", "-f"),
        (f"{TRN} -c WORDS", "WORDS"),
        (f"{TRN} -e big5", "big5"),
        (f"{TRN} -e utf-8 klingon", "klingon"),
        (f"{TRN} -O nowhere", "nowhere"),
        ("-r ref -h hyp -i atis", "atis"),
        ("-r ref -h hyp", "-i"),
        ("-r ref ctm -h hyp trn", "'trn' against 'ctm'"),
        ("-r ref stm -h hyp txt", "'txt' against 'stm'"),
        ("-r ref -h hyp trn two words -i rm", "'words'"),
        (f"{TRN} -h absent", "cannot read absent"),
        (f"{TRN} -h ./hyp", "would both be"),
    ],
)
def test_refusals_write_nothing(command, named, ours, write):
    write("ref", "a (s-1)\n")
    write("hyp", "a (s-1)\n")
    status, printed, notes = ours(f"-o all {command}")
    assert (status, printed) == (2, b"")
    assert named in notes
    assert sorted(path.name for path in Path().iterdir()) == ["hyp", "ref"]


@pytest.mark.parametrize(
    ("command", "ref", "hyp", "problem"),
    [
        (TRN, "a (s-1)", "a (s-1)\nb (s-2)", "no reference for 1 id ('s-2')"),
        (TRN, "a (s-1)", "a (s-1)\nb (S-1)", "hyp, line 2: the id 's-1' is repeated"),
        (TRN, "a (s-1)\n{ a / b (s-2)", "a (s-1)", "ref, line 2: unbalanced"),
        (TRN, "a (s-1)", "s-1 a", "hyp, line 1: no id"),
        (TRN, "a (s-1)", "", "hyp is empty"),
        (TRN, "我 (s-1)".encode("gbk"), "a (s-1)", "-e gb"),
        (f"{TRN} --missing=error", "a (s-1)\nb (s-2)", "a (s-1)", "no hypothesis"),
        (STM, "f 1 s 0 1 a", "f 2 0 1 a", "no reference for 1 channel ('f 2')"),
        (STM, "f 1 s 0 1 IGNORE_TIME_SEGMENT_IN_SCORING", "f 1 0 1 a", "no segment to score"),
    ],
)
def test_bad_input(command, ref, hyp, problem, ours, write):
    write("ref", ref)
    write("hyp", hyp)
    status, printed, notes = ours(command)
    assert (status, printed) == (2, b"")
    assert problem in notes


@pytest.mark.parametrize(
    ("command", "ref", "hyp", "expected", "noted"),
    [
        (TRN, "a b (s-1)\nc (s-2)", "c (s-2)", ["1 0 0 0", "0 0 2 0"], "counted as deletions"),
        (f"{TRN} --missing=skip", "a b (s-1)\nc (s-2)", "c (s-2)", ["1 0 0 0"], "left out"),
        (f"{TRN} -c", "你好 (s-1)", "你号 (s-1)", ["1 1 0 0"], "bytes"),
        (TRN, "\ufeffa (s-1)\r\n\r\n", "a (s-1)", ["1 0 0 0"], "byte-order mark"),
        (TRN, "a (s-1)", "a (s-1)\na (s-1)", ["1 0 0 0"], "repeats"),
        (STM, "f 1 s 0 2 a b", "f 1 1 1 b\nf 1 0 1 a", ["2 0 0 0"], "hyp is not in order"),
        (STM, "f 1 s 1 2 b\nf 1 s 0 1 a", "f 1 0 1 a", ["1 0 0 0", "0 0 1 0"], "ref is not in"),
        (STM, "f 1 s 0 2 <unk> a", "f 1 0 1 a", ["1 0 1 0"], "drops as labels"),
        (STM, "f 1 s 0 2 a", "", ["0 0 1 0"], "all deletions"),
        (
            STM,
            "f 1 s 0 1 a\nf 1 s 5 6 IGNORE_TIME_SEGMENT_IN_SCORING",
            "f 1 0 1 a\nf 1 2 1 b",
            ["1 0 0 0"],
            "beside an ignored segment",
        ),
    ],
)
def test_where_sclite_is_silently_wrong(command, ref, hyp, expected, noted, ours, write):
    write("ref", ref)
    write("hyp", hyp)
    status, printed, notes = ours(f"{command} -o pra stdout")
    assert (status, scores(printed)) == (0, expected)
    assert noted in notes


def test_statistics_pass_over_every_speaker_without_words(ours, write):
    write("ref", "(a-1)\n(b-1)\nx y (c-1)\n")
    write("hyp", "x (a-1)\nx (b-1)\nx (c-1)\n")
    _, printed, notes = ours(TRN)
    assert b"|  Mean  |  1.0    0.7 | 50.0+   0.0+  50.0+   0.0+  50.0+ 100.0 |" in printed
    assert "speakers without words" in notes


def test_each_system_keeps_its_reports(ours, write):
    write("ref", "a (s-1)\n")
    write("hyp", "b (s-1)\n")
    assert ours(f"{TRN} -h ref -o pra -n run")[0] == 0
    assert scores(Path("run.hyp.pra").read_bytes()) == ["0 1 0 0"]
    assert scores(Path("run.ref.pra").read_bytes()) == ["1 0 0 0"]


def test_no_report_replaces_an_input(ours, write):
    write("hyp.pra", "a (s-1)\n")
    write("hyp", "b (s-1)\n")
    status, _, notes = ours("-r hyp.pra -h hyp -i rm -o all")
    assert (status, Path("hyp.pra").read_text()) == (2, "a (s-1)\n")
    assert "one of the inputs" in notes
    assert not Path("hyp.sys").exists()
