"""Spot where a language's profile would plainly change a score."""

from __future__ import annotations

import re
from collections.abc import Sequence

_DIGITS = "0123456789"
_SPELLED = {
    "en": r"(?i)\b(?:two|three|four|five|six|seven|eight|nine|ten|twenty|fifty|hundred|thousand)\b",
    "zh": "[二两三四五六七八九十百千万]",
}
# Common characters that differ between the scripts, in the same order.
_TRADITIONAL = "這們來說為會對學過還發開關經從現麼點電"
_SIMPLIFIED = "这们来说为会对学过还发开关经从现么点电"
_SAMPLED_CHARS = 200_000
# The share of utterances that must be affected.
_PLAINLY = 0.005


def profile_hint(refs: Sequence[str], hyps: Sequence[str]) -> tuple[str, str] | None:
    """A profile worth trying and why, judged on the first pairs."""
    count = max(1, min(len(refs), _SAMPLED_CHARS // (len(refs[0]) + 20), 2000))
    pairs = list(zip(refs[:count], hyps[:count], strict=True))
    everything = "".join([*refs[:count], *hyps[:count]])
    japanese = sum(map(everything.count, "のはをす")) * 100 > len(everything)
    traditional = not japanese and any(char in everything for char in _TRADITIONAL)
    if traditional and sum(_scripts_differ(*pair) for pair in pairs) > _PLAINLY * count:
        return "zh", "one side has traditional characters where the other has simplified"
    if any(digit in everything for digit in _DIGITS):
        for language, spelled in _SPELLED.items():
            if sum(_numbers_differ(*pair, spelled) for pair in pairs) > _PLAINLY * count:
                return (
                    "ja" if japanese else language,
                    "one side has digits where the other spells numbers out",
                )
    return None


def _scripts_differ(ref: str, hyp: str) -> bool:
    return any(
        (old in ref and new in hyp and old not in hyp)
        or (old in hyp and new in ref and old not in ref)
        for old, new in zip(_TRADITIONAL, _SIMPLIFIED, strict=True)
    )


def _numbers_differ(ref: str, hyp: str, spelled: str) -> bool:
    if ref == hyp:
        return False
    (few, in_words), (many, in_digits) = sorted(
        (len(re.findall("[0-9]", text)), text) for text in (ref, hyp)
    )
    if many <= 1.5 * few:
        return False
    return len(re.findall(spelled, in_words)) > len(re.findall(spelled, in_digits))
