"""Rewriting phrase by phrase gives what the language's rules make of the whole text."""

import random
from pathlib import Path

import pytest

import misheard
from misheard.text.bonds import OWN_KINDS, Bonds
from misheard.text.languages import LANGUAGES
from misheard.text.languages.english.compounds import COMPOUNDS
from misheard.text.languages.english.contractions import WHOLE
from misheard.text.languages.english.number_words import NUMBER_WORDS
from misheard.text.languages.english.units import UNIT_NAMES
from misheard.text.languages.english.words import TITLES
from misheard.text.rewriting import Rewriting
from misheard.text.scanning import mixed_tokens

SHARED = "5 20 3.5 1,000 % $ - , . ( ) [ ] [noise] [background noise] < > cat"
WORDS = {
    "en": """one two five twenty fifty nineteen oh hundred thousand million point and a an half
    first third thirds second quarter party 05 3:05 3.30 1/2 555 0148 £ usd minus negative dollars
    pounds cents to double nineties jan may um uh mm er hmm huh the few b c t i p m re non day
    night health care any it's he'd just been asked don 't phase iii km per cent MW days colour""",
    "zh": """一 二 两 三 五 十 百 千 万 零 〇 幺 点 分 半 月 号 年 块 毛 钱 度 负 至
    第 个 之 嗯 呃 儿 女 好 我 們 著 看 2019 10:30 km colour the ， 。 、""",
    "ja": "一 二 三 十 百 千 万 〇 時 分 月 年 円 ヶ えーと あのー ゼロ は の 2018 10:30 km 、 。",
    "fr": "l' d’ ami euh hum cœur coût vingt et un",
    "ko": "서울 (Seoul) (New York) 에 음 만 '",
}


def jumbles(code, count):
    rng = random.Random(0)
    words = f"{WORDS[code]} {SHARED}".split()
    gaps = ["", "", " "] if code in ("zh", "ja") else [" "] * 6 + [", ", ". "]
    for _ in range(count):
        yield "".join(word + rng.choice(gaps) for word in rng.choices(words, k=rng.randint(1, 9)))


@pytest.mark.parametrize("code", WORDS)
def test_no_rule_looks_past_its_phrase(code):
    for text in jumbles(code, 1500):
        whole = LANGUAGES[code].normalize(text)
        assert mixed_tokens(misheard.normalize(text, code)) == mixed_tokens(whole), text


@pytest.mark.parametrize("code", ["ar", "de", "fr", "hi", "ja", "ko", "ru", "zh"])
def test_real_texts_are_rewritten_as_they_would_be_whole(data, code):
    for path in sorted(Path(data, "fleurs", code).glob("*.txt"))[::4]:
        for text in misheard.read(path).values():
            assert misheard.normalize(text, code) == LANGUAGES[code].normalize(text)


def test_each_word_that_an_english_rule_lists_is_rewritten_as_it_would_be_whole():
    for word in [*COMPOUNDS, *UNIT_NAMES, *TITLES, *WHOLE, *NUMBER_WORDS, *WORDS["en"].split()]:
        for text in (word, f"{word.title()},", f"{word.upper()}.", f"{word}'s"):
            assert misheard.normalize(text, "en") == LANGUAGES["en"].normalize(text), text


def counting_profile():
    """Writes digits that follow each other as one number, and lists what it is asked."""
    asked = []

    def normalize(text):
        asked.append(text)
        return text.replace(" ", "")

    def bonds(word):
        return Bonds(OWN_KINDS[0], OWN_KINDS[0]) if word.isdigit() else Bonds()

    return Rewriting(normalize, bonds), asked


def test_each_distinct_word_and_phrase_is_met_once_in_a_call():
    rewriting, asked = counting_profile()
    refs, hyps = ["call 1 2 now", "call 1 2"] * 50, ["call 1 3 now", "call 1 2 now"] * 50
    assert rewriting.pairs(refs, hyps, {})[0] == ("call 12 now", "call 13 now")
    assert sorted(asked) == ["1", "1 2", "1 3", "2", "3", "call", "now"]


def test_no_phrase_is_remembered_between_calls():
    rewriting, asked = counting_profile()
    assert [rewriting.text("1 2"), rewriting.text("1 2")] == ["12", "12"]
    assert asked.count("1 2") == 2


@pytest.mark.slow
def test_a_full_table_of_words_starts_again():
    rewriting, asked = counting_profile()
    words = [f"word{'x' * 100}{number}y" for number in range(12_000)]
    assert all(rewriting.text(f"{word} ,") == f"{word} ," for word in words)
    assert asked.count(",") > 1
