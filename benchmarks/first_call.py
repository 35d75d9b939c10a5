"""Time `score` under `en` on words that it has not met, beside jiwer with no normalising.

A profile keeps its table of words between calls, which speed.py's repeated calls gain from. Here
each time comes from a new process, which has scored one other sentence to load its code.
"""

import time
from functools import partial
from multiprocessing import get_context

import jiwer
from corpora import ENGLISH_SETS, corpus
from timing import Job, job_parser, print_heading, print_row, wanted

import misheard


def first_call(call, name):
    refs, hyps = corpus(name)
    call(["it costs $20"], ["it cost twenty dollars"])
    start = time.perf_counter()
    call(refs, hyps)
    return time.perf_counter() - start


def ours(refs, hyps):
    return misheard.score(refs, hyps, normalize="en")


def in_new_process(call, name):
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(first_call, (call, name))


def main():
    args = job_parser(__doc__).parse_args()
    print_heading()
    for name in ENGLISH_SETS:
        sides = (partial(in_new_process, call, name) for call in (ours, jiwer.wer))
        job = Job(f"en, {name}, first call", "jiwer, not normalising", 2, *sides)
        if wanted(job.name, args):
            deadline = time.perf_counter() + args.seconds
            times = [(job.ours(), job.theirs())]
            while time.perf_counter() < deadline:
                times.append((job.ours(), job.theirs()))
            print_row(job, *map(min, zip(*times, strict=True)))


if __name__ == "__main__":
    main()
