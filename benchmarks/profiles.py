"""Time `score` under each language's profile: in repeated calls, and on words that it has not met.

A profile keeps its table of words between calls. So each time for a first call comes from a new
process, which has scored one other sentence to load its code.
"""

import re
import time
from functools import partial
from itertools import starmap
from multiprocessing import get_context

import jiwer
import kaldialign
from corpora import corpus, fleurs
from num2words import num2words
from timing import Job, job_parser, print_heading, print_row, print_times, wanted
from whisper_normalizer.basic import BasicTextNormalizer

import misheard

BARE = "jiwer, not normalising"


def as_on_the_leaderboard(code, *texts):
    """The Open ASR Leaderboard's method for languages other than English."""
    basic = BasicTextNormalizer()

    def words(text):
        return re.sub(r"\d+", lambda number: num2words(number[0], lang=code), basic(text)).split()

    sides = ([words(text) for text in side] for side in texts)
    return kaldialign.batch_error_rate(*sides, merge_compounds=True)


def cases():
    """Each job's name, which starts with its profile; its target, its peer and its systems."""
    for name in "talks", "meetings", "parliament", "consultations", "voice agents":
        yield f"en, {name}", 2, BARE, jiwer.wer, [corpus(name)]
    yield "zh, AISHELL-1", 3, BARE, jiwer.cer, [corpus("chinese")]
    yield "zh, FLEURS", 3, BARE, jiwer.cer, fleurs("zh")
    # num2words has no Hindi.
    for code in "ar", "de", "fr", "ko", "ru":
        peer = partial(as_on_the_leaderboard, code)
        yield f"{code}, FLEURS", 5, "num2words and kaldialign", peer, fleurs(code)


def score_each(call, systems):
    return list(starmap(call, systems))


def first_call(call, systems):
    call(["it costs 20"], ["it cost twenty"])
    start = time.perf_counter()
    score_each(call, systems)
    return time.perf_counter() - start


def best_first_calls(calls, systems, seconds):
    deadline = time.perf_counter() + seconds
    best = [float("inf")] * 2
    while True:
        for side, call in enumerate(calls):
            with get_context("spawn").Pool(1) as pool:
                best[side] = min(best[side], pool.apply(first_call, (call, systems)))
        if time.perf_counter() > deadline:
            return best


def main():
    args = job_parser(__doc__).parse_args()
    print_heading()
    for name, target, peer_name, peer, systems in cases():
        if not wanted(name, args):
            continue
        calls = partial(misheard.score, normalize=name.partition(",")[0]), peer
        job = Job(name, peer_name, target, *(partial(score_each, x, systems) for x in calls))
        print_times(job, args.seconds)
        times = best_first_calls(calls, systems, 3 * args.seconds)
        print_row(job._replace(name=f"{name}, first call"), *times)


if __name__ == "__main__":
    main()
