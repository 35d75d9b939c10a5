"""Time a job beside its peer, check that the answers agree, and print a row of the table."""

import argparse
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from corpora import DATA


class Job(NamedTuple):
    """`ours` and `theirs` are timed, and must return the same; `check` stands in if they cannot.

    Normalisers differ in what they forgive, so their answers are not `compared`.
    """

    name: str
    peer: str
    target: float
    ours: Callable
    theirs: Callable
    check: Callable | None = None
    compared: bool = True


def best_times(job, seconds):
    """Each side's best time. They take turns, so that a busy spell falls on both."""
    best = [float("inf")] * 2
    deadline = time.perf_counter() + seconds
    while True:
        for side, call in enumerate((job.ours, job.theirs)):
            turn_ends = time.perf_counter() + seconds / 20
            while True:
                start = time.perf_counter()
                call()
                best[side] = min(best[side], (end := time.perf_counter()) - start)
                if end > turn_ends:
                    break
        if end > deadline:
            return best


def print_heading():
    print(f"Data: {'public test sets' if DATA else 'generated, as MISHEARD_DATA is not set'}\n")
    print("| Job | Peer | Peer, ms | misheard, ms | Ratio | Target | Holds |")
    print("| --- | --- | ---: | ---: | ---: | ---: | --- |")


def report(job, seconds):
    if job.compared:
        agree(job.name, (job.check or job.ours)(), job.peer, job.theirs())
    print_times(job, seconds)


def agree(name, answer, peer, expected):
    if abs(answer - expected) > 1e-9 * max(1, expected):
        sys.exit(f"{name}: misheard gives {answer}, but {peer} gives {expected}")


def print_times(job, seconds):
    print_row(job, *best_times(job, seconds))


def print_row(job, ours, theirs):
    ratio = theirs / ours
    holds = "yes" if ratio >= job.target else "**no**"
    print(
        f"| {job.name} | {job.peer} | {1e3 * theirs:.3g} | {1e3 * ours:.3g} | {ratio:.1f}x "
        f"| {job.target}x | {holds} |",
        flush=True,
    )


def job_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("jobs", nargs="*", help="run only jobs whose name has one of these words")
    parser.add_argument("--seconds", type=float, default=2, help="time to spend on each job")
    return parser


def wanted(name, args):
    return not args.jobs or any(word in name for word in args.jobs)


def check_limits(measurements):
    """Print each check's name, figure, limit and unit. Return whether any is past its limit."""
    print("| Check | Measured | Limit | Holds |\n| --- | ---: | ---: | --- |")
    broken = False
    for name, figure, limit, unit in measurements:
        broken |= figure > limit
        holds = "yes" if figure <= limit else "**no**"
        print(f"| {name} | {figure:.3g}{unit} | {limit}{unit} | {holds} |", flush=True)
    return broken
