"""The `dtl` report: the totals, then the errors by how often each occurs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from misheard.compat.sclite.letters import Letters
from misheard.compat.sclite.sentences import (
    SKIPPED_HYP,
    SKIPPED_REF,
    Sentence,
    SystemOutput,
    add_up,
    percent,
    rounded,
)

_SUBSTITUTIONS_NOTE = """\
* NOTE: The 'Substitution' words are those reference words
        for which the recognizer supplied an incorrect word.
"""
_FALSELY_RECOGNIZED_NOTE = """\
* NOTE: The 'Falsely Recognized' words are those hypothesis words
        which the recognizer incorrectly substituted for a reference word.
"""


def details(system: SystemOutput, letters: Letters) -> Iterator[str]:
    sentences = system.sentences()
    yield f"DETAILED OVERALL REPORT FOR THE SYSTEM: {system.title}\n"
    yield _totals(sentences)
    errors = [
        (op, letters.as_bytes(ref), letters.as_bytes(hyp)) for op, ref, hyp in _errors(sentences)
    ]
    confused = [(ref, hyp) for op, ref, hyp in errors if op == "S"]
    yield from _ranking("CONFUSION PAIRS", (f"{ref} ==> {hyp}" for ref, hyp in confused), "")
    yield from _ranking("INSERTIONS", (hyp for op, _, hyp in errors if op == "I"), "")
    yield from _ranking("DELETIONS", (ref for op, ref, _ in errors if op == "D"), "")
    yield from _ranking("SUBSTITUTIONS", (ref for ref, _ in confused), _SUBSTITUTIONS_NOTE + "\n")
    yield from _ranking(
        "FALSELY RECOGNIZED", (hyp for _, hyp in confused), _FALSELY_RECOGNIZED_NOTE
    )


def _totals(sentences: list[Sentence]) -> str:
    totals = add_up(sentences)

    def share(count: int, whole: int = totals.words) -> str:
        return f"{_rate(percent(count, whole), whole)}   ({count:4})"

    def having(op: str) -> str:
        return share(sum([op in each.ops for each in sentences]), totals.sentences)

    accuracy = 100 - percent(totals.errors, totals.words)
    return f"""\
SENTENCE RECOGNITION PERFORMANCE

 sentences                                        {totals.sentences:4}
 with errors                           {share(totals.wrong_sentences, totals.sentences)}

   with substitutions                  {having("S")}
   with deletions                      {having("D")}
   with insertions                     {having("I")}


WORD RECOGNITION PERFORMANCE

Percent Total Error       = {share(totals.errors)}

Percent Correct           = {share(totals.correct)}

Percent Substitution      = {share(totals.substitutions)}
Percent Deletions         = {share(totals.deletions)}
Percent Insertions        = {share(totals.insertions)}
Percent Word Accuracy     = {_rate(accuracy, totals.words)}


Ref. words                =           ({totals.words:4})
Hyp. words                =           ({totals.words - totals.deletions + totals.insertions:4})
Aligned words             =           ({totals.words + totals.insertions:4})
"""


def _rate(value: float, whole: int) -> str:
    return f" {rounded(value, 1):5.1f}%" if whole else " UNDEF%"


def _errors(sentences: list[Sentence]) -> Iterator[tuple[str, str, str]]:
    for sentence in sentences:
        if sentence.ops.strip("C"):
            refs, hyps = iter(sentence.ref), iter(sentence.hyp)
            for op in sentence.ops:
                ref = "" if op in ("I", SKIPPED_HYP) else next(refs)
                hyp = "" if op in ("D", SKIPPED_REF) else next(hyps)
                if op in "SDI":
                    yield op, ref, hyp


def _ranking(heading: str, items: Iterable[str], footnote: str) -> Iterator[str]:
    counts = Counter(items)
    yield f"{heading:33}Total                 ({len(counts)})"
    yield f"{'':33}With >=  1 occurrences ({len(counts)})\n"
    for rank, item in enumerate(sorted(counts, key=lambda item: (-counts[item], item)), 1):
        yield f"{rank:4}: {counts[item]:4}  ->  {item}"
    yield f"     -------\n     {counts.total():5}\n\n\n{footnote}"
