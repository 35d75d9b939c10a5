"""Rebuild src/misheard/text/data/homophones.txt from the CMU Pronouncing Dictionary.

Usage: python tools/make_homophones.py path/to/cmudict.dict
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

words_by_sound = defaultdict(set)
for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
    word, *phones = line.partition("#")[0].split()
    word = re.sub(r"\(\d+\)$", "", word)
    if re.fullmatch(r"[a-z]+(?:'[a-z]+)?", word):
        words_by_sound[re.sub(r"\d", "", " ".join(phones))].add(word)

groups = sorted({" ".join(sorted(words)) for words in words_by_sound.values() if len(words) > 1})
output = Path(__file__).parents[1] / "src/misheard/text/data/homophones.txt"
output.write_text("\n".join(groups) + "\n", encoding="utf-8")
