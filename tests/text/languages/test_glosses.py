"""What a gloss costs when something else is wrong. The plain pairs are in `pairs/han.txt`."""

import pytest

import misheard


@pytest.mark.parametrize(
    ("code", "ref", "hyps"),
    [
        ("zh", "州长库莫(Cuomo)表示", ["州长库默表示", "州长库默Cuomo表示", "州长库默(Cuomo)表示"]),
        ("zh", "州长库莫(Cuomo)表示", ["州长库莫标示", "州长库莫Cuomo标示"]),
        ("ja", "管理室（EMO）による", ["管理局による", "管理局EMOによる"]),
        ("ko", "서울(Seoul)에 간다", ["소울에 간다", "소울(Seoul)에 간다"]),
        ("ko", "서울(Seoul)에 간다", ["서울에 갔다", "서울 Seoul에 갔다"]),
    ],
)
def test_one_wrong_word_is_one_error_with_or_without_the_gloss(code, ref, hyps):
    score = misheard.score([ref] * len(hyps), hyps, normalize=code)
    assert {each.errors for each in score.utterances} == {1}


def test_a_gloss_follows_the_particle_so_that_the_word_stays_whole():
    assert misheard.normalize("뉴욕 (New York)에서 5(mg)을", "ko") == "뉴욕에서 new york 5 mg 을"
