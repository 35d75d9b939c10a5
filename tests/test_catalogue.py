"""The one catalogue of sentences, and `--lang zh` in the terminal."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

import misheard
from misheard.analysis.errors.causes import CAUSES
from misheard.data.catalogue import catalogue_of
from misheard.scoring.metric import METRICS

ENGLISH, CHINESE = catalogue_of("en"), catalogue_of("zh")
SOURCE = "\n".join(
    path.read_text("utf-8")
    for pattern in ("*.py", "*.js")
    for path in Path(misheard.__file__).parent.rglob(pattern)
)
FINDINGS = {*CAUSES, "confused_sounds", "other_spelling", "unspoken_notes"} - {"other"}


def blanks(text):
    return set(re.findall(r"\{(\w+)\}", text))


def test_both_languages_have_the_same_keys_and_blanks():
    assert all(key.endswith(".one") for key in ENGLISH.keys() - CHINESE.keys())
    assert CHINESE.keys() <= ENGLISH.keys()
    assert [key for key in CHINESE if blanks(CHINESE[key]) != blanks(ENGLISH[key])] == []


def test_every_key_that_the_code_names_is_there():
    named = set(re.findall(r'\b(?:say|t)\(\s*"([\w.]+)"', SOURCE))
    for arguments in re.findall(r"\bheadings\(([^()]*)\)", SOURCE):
        named |= set(re.findall(r'"([\w.]+)"', arguments))
    named |= {f"explain.{name}" for name in re.findall(r'\bterm\("([\w.]+)"', SOURCE)}
    named |= {f"{kind}.{name}" for name in CAUSES for kind in ("cause", "explain.cause")}
    named |= {f"{kind}.{name}" for name in FINDINGS for kind in ("finding", "advice")}
    for name in METRICS.built_in:
        headline, _ = METRICS[name].headline_of(METRICS[name].values(Counter()))
        named |= {f"metric.{name}", f"figure.{name}.{headline}", f"answer.{name}.{headline}"}
    assert named - ENGLISH.keys() == set()


def test_each_finding_has_advice_of_its_own_that_needs_no_audio():
    advice = [ENGLISH[f"advice.{name}"] for name in FINDINGS]
    assert len(set(advice)) == len(advice)
    assert not re.search("listen|diaris|N-best|threshold", " ".join(advice), re.IGNORECASE)


@pytest.fixture
def calls(write):
    """Three systems on Chinese speech: with few errors, with more, and one that fails and skips."""
    said = ["请把3号房间订到明天", "我不想去机场", "电话是13800138000", "张伟明天到北京"] * 10
    near = [text.replace("机场", "剧场").replace("3号", "三号") for text in said]
    wrong = [text.replace("不", "").replace("138000", "137000") for text in near]
    Path("sets/calls").mkdir(parents=True)
    for name, texts in {"ref": said, "甲": near, "乙": wrong, "丙": [""] * 9 + near[9:-1]}.items():
        write(f"sets/calls/{name}.txt", "\n".join(f"{n:03}_1 {x}" for n, x in enumerate(texts)))
    write("词表", "张伟\n机场")
    return [f"sets/calls/{name}.txt" for name in ("ref", "甲", "乙", "丙")]


METRIC_FLAGS = [f"--metric={x}" for x in ("entities", "meaning", "failures", "punctuation")]
# Commands, flags, signatures, Kaldi's counts, and the names of rates, tests and rules.
FIXED = (
    r"misheard( \w+ .*|:)|--[\w-]+( \w+)?|unit:\S+|sets/\S+|`.*?` lines|`.*?`|\b(ins|del|sub|zh)\b"
    r"|MixedER|[A-Z]{2,}|McNemar|Holm|calls|规则 \w+"
)


@pytest.mark.parametrize("command", ["score", "analyze", "compare", "leaderboard"])
def test_lang_zh_leaves_no_english_and_changes_no_figure(command, calls, cli):
    files = {"compare": calls, "leaderboard": ["sets"]}.get(command, [calls[0], calls[3]])
    words = [command, *files, *METRIC_FLAGS, "--keywords", "词表"]
    words += ["--by", "length"] if command in ("analyze", "compare") else []
    words += ["--fail-on-regression"] if command == "compare" else []
    status, english, _ = cli(*words)
    chinese_status, chinese, notes = cli(*words, "--lang", "zh")
    assert chinese_status == status
    assert re.findall("[A-Za-z]{2,}", re.sub(FIXED, "", chinese + notes)) == []
    figures = [Counter(re.findall(r"\d+\.\d+", each)) for each in (english, chinese)]
    assert figures[0] == figures[1] != Counter()


def test_json_has_the_same_names_in_either_language(calls, cli):
    english, chinese = (
        json.loads(cli("compare", *calls, "--json", "--lang", lang)[1]) for lang in ("en", "zh")
    )
    for one, other in zip(english["systems"][1:], chinese["systems"][1:], strict=True):
        assert one["summary"] != other["summary"]
        assert (one["verdict"], one["causes"]) == (other["verdict"], other["causes"])
    rules = [[each["figure"] for each in x["gate"]["breaches"]] for x in (english, chinese)]
    assert rules[0] == rules[1] != []


def test_a_chinese_report_leaves_its_scores_in_english(calls):
    scores = {"x": misheard.score(*map(misheard.read, (calls[0], calls[3])))}
    misheard.write_report(None, scores, "report.html", lang="zh")
    assert "failed utterances" in scores["x"].failures_note


def test_lang_is_not_taken_for_the_language_of_the_speech(calls, cli):
    status, _, message = cli("score", *calls[:2], "--lang", "de")
    assert (status, "--language" in message) == (2, True)
