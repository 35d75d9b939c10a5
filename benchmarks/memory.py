"""Check the limits on memory and growth. Each job runs in a fresh process. Needs Linux."""

import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from corpora import corpus
from timing import check_limits

MB = 1e6
MILLION = 1_000_000
PEAK = """
import re
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
ALIGN = """
import sys, misheard
ref, hyp = (open(path, encoding="utf-8").read() for path in sys.argv[1:])
result = misheard.score(ref, hyp, unit="char")
assert result.utterances[0].alignment.errors == result.errors
"""
COMMAND = """
import sys, misheard.cli.main
sys.argv.insert(1, "score")
assert misheard.cli.main.main() == 0
"""
STREAM = """
import sys, misheard
refs, hyps = (open(path, encoding="utf-8") for path in sys.argv[1:])
misheard.score(refs, hyps, keep_utterances=False)
"""


def run(code, paths):
    """The job's peak memory in bytes, and its time in seconds."""
    start = time.perf_counter()
    command = [sys.executable, "-c", code + PEAK, *paths]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return 1024 * int(output.split()[-1]), time.perf_counter() - start


def write_keyed(folder, name, count):
    paths = [folder / f"{name}-{count}.{side}" for side in ("ref", "hyp")]
    for path, texts in zip(paths, corpus(name), strict=True):
        with path.open("w", encoding="utf-8") as file:
            lines = (f"utterance{n:07} {text}\n" for n, text in enumerate(cycle(texts)))
            file.writelines(islice(lines, count))
    return paths


def write_whole(folder, texts):
    paths = [folder / "whole.ref", folder / "whole.hyp"]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    return paths


def measurements(folder):
    """Each check's name, its figure, its limit and their unit."""
    refs, hyps = corpus("long")
    peak, _ = run(ALIGN, write_whole(folder, [" ".join(refs), " ".join(hyps)]))
    yield "Ten hours as one pair, by character, with its alignment", peak / MB, 500, " MB"
    peak, _ = run(ALIGN, write_whole(folder, [refs[0], "".join(corpus("chinese")[0][:1000])]))
    yield "An hour of English against unrelated Chinese, likewise", peak / MB, 500, " MB"
    for name in ("english", "chinese"):
        small, large = (write_keyed(folder, name, count) for count in (MILLION // 10, MILLION))
        peak, seconds = min(run(COMMAND, large) for _ in range(3))
        size = sum(path.stat().st_size for path in large)
        title = f"A million {name.capitalize()} utterances"
        yield f"{title} ({seconds:.1f} s): memory over the files' size", peak / size, 5, "x"
        tenth = min(run(COMMAND, small)[1] for _ in range(3))
        yield f"{title}: time over that of 100,000", seconds / tenth, 12, "x"
        growth = run(STREAM, large)[0] / run(STREAM, small)[0]
        yield f"{title}, streamed: memory over that of 100,000", growth, 1.2, "x"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(check_limits(measurements(Path(folder))))
