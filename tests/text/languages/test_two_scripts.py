"""Words in two scripts, in bulk. Single pairs are in pairs/scripts.txt."""

import random

import pytest
import wordfreq

import misheard


def common_words(code, count):
    words = (word for word in wordfreq.iter_wordlist(code) if word.isascii() == (code == "en"))
    return [word for word, _ in zip(words, range(count), strict=False)]


@pytest.mark.parametrize("code", ["hi", "bn", "ta"])
def test_common_words_seldom_meet_english_ones_by_chance(code):
    rng = random.Random(code)
    refs = rng.choices(common_words(code, 1000), k=3000)
    hyps = rng.choices(common_words("en", 1000), k=3000)
    result = misheard.score(refs, hyps, normalize=code)
    assert sum(not each.errors for each in result.utterances) <= 3


def test_a_wrong_hypothesis_has_one_count_in_either_script():
    refs = ["mera ATM card block ho gaya", "मेरा एटीएम कार्ड ब्लॉक हो गया"]
    hyps = ["mere ATM card lock ho gaya", "मेरे एटीएम कार्ड लॉक हो गया", "मेरे ATM card lock हो गया"]
    assert {misheard.score(ref, hyp, normalize="hi").errors for ref in refs for hyp in hyps} == {2}


@pytest.mark.parametrize("system", ["deepgram", "whisper"])
def test_references_in_roman_hindi_get_a_rate_as_spoken(data, system):
    ref, hyp = (misheard.read(data / "hinglish" / f"{name}.txt") for name in ("ref", system))
    result = misheard.score(ref, hyp)
    assert result.as_spoken.rate < result.rate / 2
