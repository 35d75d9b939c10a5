"""Time each job beside its fastest peer, and check that the answers agree.

misheard runs with its defaults, so it normalises raw text as it goes. The peers do not normalise:
they are handed text that is normalised already, which is not timed.
"""

import subprocess
import sys
import tempfile
from functools import partial
from itertools import compress, product
from pathlib import Path

import agwer
import jiwer
import kaldialign
import pandas as pd
import rjieba
import werx
from corpora import corpus, untuned_long
from files import keyed, write_lines
from peer_calls import editops, normalized, unspaced
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from timing import Job, job_parser, print_heading, report, wanted
from whisper_normalizer.english import EnglishTextNormalizer

import misheard

ONE_PAIR_OPTIONS = [
    ("normalize", "none"),
    ("normalize", "en"),
    ("normalize", "de"),
    ("ignore_spacing", True),
    ("alternatives", True),
    ("aligner", "sclite"),
]


def english_jobs(system):
    refs, hyps = corpus("english", system)
    clean = normalized(refs), normalized(hyps)
    yield Job("short wer", "werx", 5, lambda: misheard.wer(refs, hyps), lambda: werx.wer(*clean))
    yield Job(
        "short counts",
        "rapidfuzz editops",
        5,
        lambda: misheard.score(refs, hyps).errors,
        lambda: editops(*clean, str.split),
    )
    yield Job(
        "one pair",
        "werx",
        3,
        lambda: sum(map(misheard.wer, refs, hyps)),
        lambda: sum(map(werx.wer, *clean)),
    )
    yield cer_job("english cer", 2, refs, hyps, clean)


def command_jobs(folder):
    yield command_job("command", "english", folder)
    yield command_job("command with options", "english", folder, "--unit=word", "--aligner=kaldi")
    yield command_job("command, chinese", "chinese", folder)
    yield command_job("command, punctuated", "punctuated", folder)


def one_pair_jobs(system):
    """A call for each pair, with an option."""
    refs, hyps = corpus("english", system)
    clean = normalized(refs), normalized(hyps)

    def each_pair(call, *sides):
        return list(map(call, *sides))

    theirs = partial(each_pair, jiwer.wer, *clean)
    for call, (name, value) in product((misheard.wer, misheard.score), ONE_PAIR_OPTIONS):
        ours = partial(each_pair, partial(call, **{name: value}), refs, hyps)
        title = f"one pair, {call.__name__}, {name}={value}"
        yield Job(title, "jiwer", 2, ours, theirs, compared=False)


def option_jobs(system):
    """Other ways to ask. Peers take lists, so theirs are made from the same containers."""
    refs, hyps = corpus("english", system)
    clean = normalized(refs), normalized(hyps)
    for name, sides, options in (
        ("cer with spaces", (refs, hyps), {}),
        ("cer with spaces, as written", clean, {"normalize": "none"}),
    ):
        ours = partial(misheard.cer, *sides, count_spaces=True, **options)
        yield Job(name, "agwer", 1, ours, lambda: agwer.cer(*clean))

    def by_id(ref, hyp):
        return list(ref.values()), [hyp[key] for key in ref]

    def mapping(texts):
        return {f"utt{number}": text for number, text in enumerate(texts)}

    for name, make, as_lists in (
        ("mappings", lambda ref, hyp: (mapping(ref), mapping(hyp)), by_id),
        (
            "mappings in two orders",
            lambda ref, hyp: (mapping(ref), dict(sorted(mapping(hyp).items()))),
            by_id,
        ),
        (
            "series",
            lambda *sides: [*map(pd.Series, sides)],
            lambda *sides: map(pd.Series.tolist, sides),
        ),
    ):
        ours, theirs = make(refs, hyps), make(*clean)
        yield Job(
            f"wer of {name}",
            "werx",
            1,
            partial(misheard.wer, *ours),
            lambda as_lists=as_lists, theirs=theirs: werx.wer(*as_lists(*theirs)),
        )


def cer_job(name, target, refs, hyps, clean):
    # agwer counts spaces, so its answer is checked against ours when we count them too.
    return Job(
        name,
        "agwer",
        target,
        lambda: misheard.cer(refs, hyps),
        lambda: agwer.cer(*clean),
        lambda: misheard.cer(refs, hyps, count_spaces=True),
    )


def run(program, *words):
    program = Path(sys.executable).with_name(program)
    return subprocess.run([program, *words], check=True, capture_output=True, text=True).stdout


def command_job(name, kind, folder, *options):
    refs, hyps = corpus(kind)
    clean = normalized(refs), normalized(hyps)
    if by_character := kind == "chinese":
        clean = [list(map(unspaced, texts)) for texts in clean]
    # jiwer's command drops lines of under two characters, and then fails on the unequal counts.
    usable = [min(len(ref), len(hyp)) > 1 for ref, hyp in zip(*clean, strict=True)]
    refs, hyps, *clean = (list(compress(texts, usable)) for texts in (refs, hyps, *clean))
    files = enumerate((keyed(refs), keyed(hyps), *clean))
    paths = [write_lines(folder / f"{kind}{number}.txt", lines) for number, lines in files]
    theirs = "-r", paths[2], "-h", paths[3], *["--cer"] * by_character
    return Job(
        name,
        "jiwer",
        1.5,
        lambda: float(run("misheard", "score", *paths[:2], *options).split()[1]),
        lambda: round(100 * float(run("jiwer", *theirs)), 2),
        compared=not by_character,
    )


def chinese_jobs(system):
    refs, hyps = corpus("chinese", system)
    clean = normalized(refs), normalized(hyps)
    ref_len = sum(len(unspaced(text)) for text in clean[0])

    def peer_cer():
        sides = ([text.replace(" ", "") for text in texts] for texts in clean)
        return cpdist(*sides, scorer=Levenshtein.distance).sum() / ref_len

    yield Job("chinese cer", "rapidfuzz cpdist", 3, lambda: misheard.cer(refs, hyps), peer_cer)
    yield Job(
        "chinese counts",
        "rapidfuzz editops",
        4,
        lambda: misheard.score(refs, hyps).errors,
        lambda: editops(*clean, unspaced),
        lambda: misheard.score(refs, hyps, unit="char").errors,
    )


def long_jobs(system):
    refs, hyps = corpus("long", system)
    clean = normalized(refs), normalized(hyps)
    yield Job("long wer", "agwer", 4, lambda: misheard.wer(refs, hyps), lambda: agwer.wer(*clean))
    yield Job(
        "long counts",
        "rapidfuzz editops",
        4,
        lambda: misheard.score(refs, hyps).errors,
        lambda: editops(*clean, str.split, score_hint=64),
    )
    yield cer_job("long cer", 4, refs, hyps, clean)
    yield Job(
        "long char counts",
        "rapidfuzz editops",
        4,
        lambda: misheard.score(refs, hyps, unit="char").errors,
        lambda: editops(*clean, unspaced, score_hint=64),
    )
    looping = [texts[0] for texts in untuned_long("looping")]
    words = [text.split() for text in normalized(looping)]
    yield Job(
        "sclite's weights, looping",
        "kaldialign",
        2,
        lambda: misheard.score(*looping, aligner="sclite").errors,
        lambda: kaldialign.edit_distance(*words, sclite_mode=True)["total"],
    )
    ref, hyp, clean_ref, clean_hyp = map(" ".join, (refs, hyps, *clean))
    yield Job(
        "ten hours",
        "rapidfuzz editops",
        4,
        lambda: misheard.score(ref, hyp).errors,
        lambda: editops([clean_ref], [clean_hyp], str.split, score_hint=64),
    )


def text_jobs(english, chinese):
    """Normalising alone, and cutting Chinese into words."""
    texts = corpus("english", english)[1]
    whisper = EnglishTextNormalizer()
    yield Job(
        "en, sentences",
        "whisper-normalizer",
        2,
        lambda: len([misheard.normalize(text, "en") for text in texts]),
        lambda: len([whisper(text) for text in texts]),
    )
    calls = corpus("long")[0]
    yield Job(
        "en, calls",
        "whisper-normalizer",
        2,
        lambda: len([misheard.normalize(text, "en") for text in calls]),
        lambda: len([whisper(text) for text in calls]),
    )
    refs, hyps = corpus("chinese", chinese)

    def spaced(texts):
        return [" ".join(rjieba.cut(text)) for text in texts]

    clean = normalized(refs), normalized(hyps)
    yield Job(
        "chinese words",
        "rjieba, then jiwer",
        2,
        lambda: misheard.wer(refs, hyps),
        lambda: jiwer.wer(*map(spaced, clean)),
        lambda: misheard.wer(refs, hyps, segmenter=rjieba.cut),
    )


def bootstrap_jobs(system):
    """kaldialign reports more than a rate, but the rate is what is checked."""
    refs, hyps = corpus("english", system)
    clean = [[text.split() for text in normalized(texts)] for texts in (refs, hyps)]
    systems = {"baseline": hyps, "other": refs[:1000] + hyps[1000:]}
    other = clean[0][:1000] + clean[1][1000:]
    yield Job(
        "bootstrap",
        "kaldialign",
        2,
        lambda: round(misheard.compare(refs, systems).systems[0].rate, 3),
        lambda: round(kaldialign.bootstrap_wer_ci(*clean, other)["system1"]["wer"], 3),
    )


def main():
    parser = job_parser(__doc__)
    for name in ("english", "chinese", "long"):
        parser.add_argument(f"--{name}", metavar="SYSTEM", help="another system's hypotheses")
    args = parser.parse_args()
    print_heading()
    with tempfile.TemporaryDirectory() as folder:
        jobs = [
            *english_jobs(args.english),
            *command_jobs(Path(folder)),
            *one_pair_jobs(args.english),
            *option_jobs(args.english),
            *chinese_jobs(args.chinese),
            *long_jobs(args.long),
            *text_jobs(args.english, args.chinese),
            *bootstrap_jobs(args.english),
        ]
        for job in jobs:
            if wanted(job.name, args):
                report(job, args.seconds)


if __name__ == "__main__":
    main()
