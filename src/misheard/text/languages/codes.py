"""Recognise a language under the labels that data sets give it."""

import re
from functools import lru_cache

from misheard.text.languages import LANGUAGES

# Common Voice's zh-HK is Cantonese.
_SPECIAL = {"zh-hk": "yue", "zh-yue": "yue", "mandarin": "zh", "cantonese": "yue"}
# These profiles work without ICU, which knows the names of the others.
_SPECIAL |= {"english": "en", "eng": "en", "chinese": "zh", "zho": "zh", "cmn": "zh"}
_SPECIAL |= {"japanese": "ja", "jpn": "ja"}
_UNDETERMINED = "und"


@lru_cache(1024)
def language_code(label: str) -> str | None:
    """The code in `LANGUAGES` for "de", "de-AT", "deu" or "German"; or None if there is none."""
    label = label.strip().lower().replace("_", "-")
    first = label.partition("-")[0]
    for code in (label, _SPECIAL.get(label, first)):
        if code in LANGUAGES:
            return code
    if label == _UNDETERMINED:
        return None
    from misheard.text.languages import cldr

    if re.fullmatch("[a-z]{2,3}", first):
        return code if (code := cldr.shortest_code(first)) in LANGUAGES else None
    names = {cldr.english_name(code).lower(): code for code in LANGUAGES.built_in}
    return names.get(label)
