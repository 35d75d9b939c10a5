"""A row of counts for each utterance."""

from __future__ import annotations

import csv
from collections.abc import Iterable
from operator import attrgetter
from typing import TextIO

from misheard.report.escape import for_spreadsheet
from misheard.report.json_output import COUNT_KEYS
from misheard.scoring.utterances import Utterance


def write_utterances(utterances: Iterable[Utterance], file: TextIO) -> None:
    # Without a byte-order mark, Excel garbles Chinese.
    file.write("\ufeff")
    writer = csv.writer(file)
    writer.writerow(["id", *COUNT_KEYS, "ref", "hyp"])
    counts = attrgetter(*COUNT_KEYS)
    for utterance in utterances:
        key, ref, hyp = map(for_spreadsheet, (str(utterance.id), utterance.ref, utterance.hyp))
        writer.writerow([key, *counts(utterance), ref, hyp])
