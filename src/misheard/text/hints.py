"""Spot where a language's profile would plainly change a score."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from misheard.kernels import calls
from misheard.text.languages.detection import detect_language
from misheard.text.normalization import Normalization
from misheard.text.tokenizer import Tokenization, Tokenizer

_Pairs = list[tuple[str, str]]

_SAMPLED_CHARACTERS = 200_000
_SAMPLED_PAIRS = 2_000
_TRIED_PAIRS = 300
# The share of utterances that must show a difference, and of errors that a profile must forgive.
_PLAINLY = 0.005
_FORGIVEN = 0.03
# For each wrong utterance, chance errors leave up to 0.1 more of `_HABITS` on one side.
_HABITUAL = 0.2
_NUMBER_WORD = {
    "en": r"(?i)\b(?:two|three|four|five|six|seven|eight|nine|ten|twenty|fifty|hundred|thousand)\b",
    "zh": "[二两兩三四五六七八九十百千万萬]",
}
# What one writer has where another has a longer form, an American spelling, or nothing.
_HABITS = {
    "en": """n't 're 'll 've i'm it's he's at's re's gonna wanna alright okay mr cannot olour avour
        onour bour viour entre etre eatre grey alis ganis gnis isation gramme avell fence""",
    "zh": "呃 嗯",
}
# Common characters that differ between the scripts, in the same order.
_TRADITIONAL = "這們來說為會對學過還發開關經從現麼點電個時國後話見長東車門問間樣實動機業與無場"
_SIMPLIFIED = "这们来说为会对学过还发开关经从现么点电个时国后话见长东车门问间样实动机业与无场"


def profile_hint(
    refs: Sequence[str], hyps: Sequence[str], code: str | None = None
) -> tuple[str, str] | None:
    """The references' language and a reason, if its profile would plainly change the score.

    It is judged on a sample. English and Mandarin are first searched for signs that need no profile
    loaded, since most of their test sets have none of those signs.
    """
    count = min(len(refs), len(hyps))
    if not count:
        return None
    length = len(refs[0]) + len(refs[count // 2]) + len(refs[count - 1]) + 60
    step = max(count * length // (3 * _SAMPLED_CHARACTERS), count // _SAMPLED_PAIRS) + 1
    refs, hyps = refs[:count:step], hyps[:count:step]
    ref_text, hyp_text = " ".join(refs), " ".join(hyps)
    code = code or ("en" if _is_plainly_english(ref_text) else detect_language(refs))
    if code is None:
        return None
    wrong = [(ref, hyp) for ref, hyp in zip(refs, hyps, strict=True) if ref != hyp]
    wrong = wrong[:: len(wrong) // _TRIED_PAIRS + 1]
    if code not in _NUMBER_WORD:
        matters = _forgives_many(code, wrong)
        return (code, "the sides differ in spelling, spacing or figures") if matters else None

    def has(chars: str) -> bool:
        return any(char in ref_text or char in hyp_text for char in chars)

    def often(differ: Callable[[str, str], bool]) -> bool:
        return sum(map(differ, refs, hyps)) > _PLAINLY * len(refs)

    if code == "zh" and has(_TRADITIONAL) and often(_scripts_differ):
        return code, "one side has traditional characters where the other has simplified"
    if has("0123456789") and often(partial(_numbers_differ, spelled=_NUMBER_WORD[code])):
        return code, "one side has digits where the other spells numbers out"
    if code == "en" and _hesitations_differ(refs, hyps):
        return code, "one side writes hesitations that the other leaves out"
    if _habits_differ(_HABITS[code], wrong) and _forgives_many(code, wrong):
        return code, "the sides differ in spelling, contractions or hesitations"
    return None


def _is_plainly_english(text: str) -> bool:
    """A shortcut past `detect_language`, which takes as long as scoring a test set."""
    ends = text[:2000].lower(), text[-2000:].lower()
    return text.isascii() and all(40 * end.count(" the ") > end.count(" ") for end in ends)


def _forgives_many(code: str, pairs: _Pairs) -> bool:
    before = _errors("basic", pairs) if pairs else 0
    return before > 0 and before - _errors(code, pairs) > _FORGIVEN * before


def _errors(profile: str, pairs: _Pairs) -> int:
    tokenizer = Tokenizer(Normalization(profile), Tokenization(), "default")
    refs, hyps = zip(
        *tokenizer.prepare_all([x for x, _ in pairs], [y for _, y in pairs], {}), strict=True
    )
    return calls.measure_batch(list(refs), list(hyps), tokenizer.prepared_table)[0][0]


def _hesitations_differ(refs: Sequence[str], hyps: Sequence[str]) -> bool:
    """Whether one side has more of them than the other, by over one word in two hundred."""
    step = len(refs) // 100 + 1
    sides = [" ".join(texts[::step]).lower().replace(",", "") for texts in (refs, hyps)]
    in_ref, in_hyp = (side.count(" uh ") + side.count(" um ") for side in sides)
    return abs(in_ref - in_hyp) > sides[0].count(" ") / 200 + 1


def _habits_differ(habits: str, pairs: _Pairs) -> bool:
    """Whether the sides have these spellings so unequally that the profile is worth a trial."""
    step = len(pairs) // 100 + 1
    sides = [
        " ".join(texts).lower().replace("’", "'") for texts in zip(*pairs[::step], strict=True)
    ]
    gaps = (abs(sides[0].count(each) - sides[1].count(each)) for each in habits.split())
    return bool(pairs) and sum(gaps) > _HABITUAL * len(pairs[::step])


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
