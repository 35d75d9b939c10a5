"""Decide which of the phrases that open a file's lines are speakers' labels, and were not said.

The file's own evidence comes first, in `speakers`. The other side's may undo it: `said_after_all`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from misheard.data.origin import Label
from misheard.data.transcripts import Transcripts
from misheard.lazy import lazy_pattern

_ROLES = frozenset(
    "speaker interviewer interviewee respondent participant moderator facilitator host guest "
    "narrator operator agent caller customer client doctor patient nurse teacher student man woman "
    "主持人 嘉宾 记者 采访者 受访者 客服 客户 坐席 医生 患者 老师 学生 男 女 甲 乙 问 答 "
    "司会 質問者 回答者 사회자 상담원 고객".split()
)
_SPEAKER = "speaker|spk|sprecher|locuteur|hablante|说话人|說話人|发言人|發言人|讲话人|話者|화자"
ROLE = "|".join(sorted(map(str.capitalize, _ROLES)))
NUMBERED = rf"(?i:{_SPEAKER})[ _-]?(?:\d{{1,3}}|[A-Z])"
# In a script without capitals, these show that a phrase introduces what follows.
_CLAUSE_ENDS = tuple("说說道问問是为為有下了的はがをで")
_HAN = "\u3400-\u9fff"
_TOKEN = lazy_pattern(rf"[\u3040-\u30ff{_HAN}]|[^\W_\u3040-\u30ff{_HAN}]+")
_BEFORE_COLON = re.compile(r"([^:：!?。，！？]{1,50}?)(?::(?![\d/])|：)(?:\*\*)?\s*")
_IN_BRACKETS = re.compile(r"[\[(【（]([^\])】）]{1,50})[\])】）](?:\*\*)?\s?[:：]?\s*")
_REMARK = re.compile(r"\(.*\)|（.*）")
_MOST_WORDS = 5
_MOST_HAN = 4
# Turns may be long, but a test set in which a few lines start with "Note:" is no dialogue.
_LONGEST_TURNS = 10
_FEW_BLOCKS = 5


def split(line: str) -> tuple[str, str]:
    """The phrase that is set off as a label would be, or else ""; and the rest of the line."""
    bare = line.lstrip("-*> ")
    match = _IN_BRACKETS.match(bare)
    # Brackets also hold sounds, such as [Music].
    if not (match and (is_known(match[1]) or match[0].rstrip()[-1] in ":：")):
        match = _BEFORE_COLON.match(bare)
    name = tidy(match[1]) if match else ""
    return (name, bare[match.end() :]) if match and name else ("", line)


def tidy(name: str) -> str:
    """A name without Markdown's bold type, and with single spaces."""
    return " ".join(name.strip("* ").split())


def is_numbered(name: str) -> bool:
    return bool(re.fullmatch(NUMBERED, name))


def is_known(name: str) -> bool:
    """Whether it can hardly be anything but a speaker: "Speaker 2", "S01" or "Interviewer"."""
    name = _REMARK.sub("", name).strip()
    is_role = name.casefold().rstrip("0123456789 ") in _ROLES
    return is_role or is_numbered(name) or bool(re.fullmatch(r"S\d\d", name))


def is_like_a_name(phrase: str) -> bool:
    """Whether it is short and has capitals, unlike "he said"."""
    words = _REMARK.sub("", phrase).split()
    if not words or len(words) > _MOST_WORDS or not words[0][0].isalpha():
        return False
    if is_known(phrase):
        return True
    starts_with_id = len(words) > 1 and re.search(r"[\d_]", words[0])
    is_long = any(len(re.findall(f"[{_HAN}ぁ-ゖ]", word)) > _MOST_HAN for word in words)
    if starts_with_id or is_long:
        return False
    return not (words[0].islower() or words[-1].islower() or words[-1].endswith(_CLAUSE_ENDS))


def speakers(openings: Sequence[str], blocks: int, timed: Collection[str] = ()) -> dict[str, bool]:
    """The phrases that are labels, each with whether the file alone makes that sure.

    Args:
        openings: What `split` found on each line.
        blocks: How many paragraphs or cues the lines make.
        timed: Those of the phrases that stand beside a time.
    """
    counts = Counter(filter(None, openings))
    names = {name for name in counts if is_like_a_name(name)}
    established = {name for name in names if counts[name] > 1 or is_known(name) or name in timed}
    turns = sum(counts[name] for name in established)
    # Zoom puts a name before every cue, and lets people call themselves anything.
    recurring = sum(count for count in counts.values() if count > 1)
    opens_every_block = blocks > _FEW_BLOCKS and counts.total() >= blocks
    if opens_every_block and recurring > blocks / 2:
        names |= {name for name in counts if not name.endswith(_CLAUSE_ENDS)}
        established, turns = names, counts.total()
    is_dialogue = len(established) > 1 and _LONGEST_TURNS * turns >= blocks
    is_monologue = turns > blocks / 2
    if is_dialogue or is_monologue:
        return dict.fromkeys(names, True)
    # "Ann:" and "Bob:", once each, cannot be told from "Diagnosis:" and "Plan:".
    if len(names) > 1 and sum(counts[name] for name in names) > blocks / 2:
        return {name: name in established for name in names}
    return {name: True for name in established if is_numbered(name) or name in timed}


def label(name: str, rest: str, is_sure: bool) -> Label:
    """The record of a label that was left out before the text `rest`."""
    words = _words(name) + _words(rest[:50])[:1]
    return Label(name, tuple(words[-2:]), is_sure)


def said_after_all(texts: Transcripts, others: Sequence[Transcripts]) -> frozenset[str]:
    """The labels of `texts` that are speech after all, since another side says them there.

    Those that the file left in doubt stand or fall together. With no other side, they are speech.
    """
    labels = texts.origin.labels
    groups: dict[str, list[Label]] = {}
    for each in labels:
        groups.setdefault(each.name if each.is_sure else "", []).append(each)
    found = set() if others else {each.name for each in labels if not each.is_sure}
    own = _word_pairs(texts.texts)
    for other in others:
        # Where one turn ends by naming the next speaker, both sides have the pair.
        surplus = _word_pairs(other.texts) - own
        surplus.update(each.words for each in other.origin.labels if not each.is_sure)
        for group in groups.values():
            if sum(each.words in surplus for each in group) >= len(group) / 2:
                found.update(each.name for each in group)
    return frozenset(found)


def _words(text: str) -> list[str]:
    return _TOKEN.findall(text.casefold())


def _word_pairs(texts: Iterable[str]) -> Counter[tuple[str, ...]]:
    return Counter(pairwise(_words("\n".join(texts))))
