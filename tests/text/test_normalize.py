import random
import sys
import unicodedata
from functools import partial

import pytest

import misheard
from misheard.kernels import calls
from misheard.text.basic import BASIC
from misheard.text.characters import may_combine
from misheard.text.scanning import NONE, UNITS, raw_table, scan_prepared


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello, World!", "hello world"),
        ("你好，世界。", "你好 世界"),
        ("ＡＢＣ　１２", "abc 12"),
        ("'Tis the dogs' bone, isn’t it", "tis the dogs bone isn't it"),
        ("don´t don`t donʼt 1990's", "don't don't don't 1990's"),
        ("他说'好'", "他说 好"),
        ("and/or snake_case e.g. U.S.A.", "and or snake case e g u s a"),
        ("1,000.50 at 10:30, 1/2 of 2*3.", "1,000.50 at 10:30 1/2 of 2*3"),
        ("-5 (-5) −5 –5 －5 是-9", "-5 -5 -5 -5 -5 是-9"),
        ("-$5 $-5 -.5 .5 $.50", "-$5 $-5 -.5 .5 $.50"),
        ("10-20 10–20 5%-10% 3~5 3～5", "10-20 10-20 5%-10% 3~5 3~5"),
        ("COVID-19 wait--5 wait...5 end.5 5—6", "covid 19 wait 5 wait 5 end 5 5 6"),
        ("5 − 3 x−5", "5 − 3 x−5"),
        ("C++ C# AT&T 50% €5 a@b 30°", "c++ c# at&t 50% €5 a@b 30°"),
        ("10² 10⁻³ 2¹⁰ m² H₂O 10₂", "10^2 10^-3 2^10 m2 h2o 10 2"),
        ("1½ -½ ½5 ①② ⒈5", "1 1/2 -1/2 1/2 5 1 2 1 5"),
        ("第1，2名 100，200，300 1、2", "第1 2名 100 200 300 1 2"),
        ("１，０００円 １，２", "1,000円 1 2"),
        ("<|zh|><|0.00|>a<unk>b </s> [BLANK_AUDIO] ［noise］", "a b"),
        ("1<unk>2 [噪音]好【笑】 [background noise]", "1 2 好"),
        ("[not today] (not) [5] <不想> <foreign words>", "not today not 5 不想 foreign words"),
        ("a < b and c > d, <5 or >9", "a < b and c > d <5 or >9"),
        ("♪ la la ♪ 好的~ 约翰·史密斯", "la la 好的 约翰 史密斯"),
        ("a\u200db\x00c\x1b 葛\U000e0100", "abc 葛"),
        ("कि ข้าว ǰ", "कि ข้าว ǰ"),
        ("...", ""),
        ("🎼好。😊 a👩‍💻b 👍🏽 🇫🇷 ❓ ⭐ ❤️ 1️⃣2️⃣ \U0001fae9", "好 a b 1 2"),
        ("C♯ B♭ 二○○八 ❶", "c♯ b♭ 二○○八 ❶"),
        ("۲۵ ٣٫٥٪ ١٬٠٠٠ २५ ২৫ ๒๐ ២ 𝟙", "25 3.5% 1,000 25 25 20 2 1"),
        ("İZMİR I\u0307z i\u0307z ılık", "izmir iz iz ılık"),
        ("جمـــيل ـ 5ـ10", "جميل 5-10"),
        ("▁open▁the ▁window", "open the window"),
        ("5 % 5\u202f% 20 °C 5 €, $ 5, £  5", "5% 5% 20°c 5€ $5 £5"),
        ("in 2019 $5, 2019 $ 5, 5€ 10, a % b", "in 2019 $5 2019 $ 5 5€ 10 a % b"),
        ("അവന്\u200d അവര്\u200d അവള്\u200d അവന്", "അവൻ അവർ അവൾ അവന്"),
        ("എന്\u200dറെ എൻ്റെ എൻറെ", "എന്റെ എന്റെ എന്റെ"),
        ("হঠাত্\u200d दर्\u200dया क्\u200dष", "হঠাৎ दऱ्या क्ष"),
        ("น้ำ นํ้า นำ้ เเมว ນ້ຳ ນໍ້າ", "น้ํา น้ํา น้ํา แมว ນ້ໍາ ນ້ໍາ"),
    ],
)
def test_basic(text, expected):
    assert misheard.normalize(text) == expected
    assert misheard.normalize(expected) == expected
    assert misheard.normalize(f"é {text} " * 30) == " ".join([f"é {expected}".strip()] * 30)


@pytest.mark.parametrize("listed", ["3、4天", "3，4天", "3 、 4 天", "3；4天", "3・4天", "٣،٤天"])
def test_listed_figures_are_not_one_number_by_character(listed):
    assert misheard.score(listed, "34天", unit="char").errors == 1
    assert misheard.cer(listed, "3,4天") == misheard.score(listed, "3 4天").rate == 0
    assert misheard.cer(listed, listed.replace("天", "、天")) == 0


def test_none_only_composes():
    assert misheard.normalize(" Cafe\u0301,  １ ", "none") == " Café,  １ "


def test_a_function_is_a_profile():
    assert misheard.normalize("a-b", str.upper) == "A-B"
    assert (
        misheard.wer(["a-b"], ["A b"], normalize=lambda text: text.lower().replace("-", " ")) == 0
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((None,), "one string"),
        (("a", "fancy"), "choose from .*none, basic"),
        (("a", str.split), "must return a string"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(misheard.InputError, match=message):
        misheard.normalize(*arguments)


def scans_agree(profile, unit, text):
    """Where the table can scan a raw text, it gives what preparing the text first would."""
    quick = calls.spaced_tokens(text, raw_table(profile, unit))
    return quick in (None, scan_prepared(profile.prepare(text), profile, unit))


@pytest.mark.parametrize("profile", [NONE, BASIC], ids=["none", "basic"])
@pytest.mark.parametrize("unit", UNITS)
def test_scanning_raw_text_equals_preparing_it_first(profile, unit):
    rng = random.Random(0)
    alphabet = "aAeß1２ .,，-−–－'’`:/~$%<>[]|中の。²½①\u0301\u200bｶﾞ\u1100\u1161Σİ…\ud800😀"
    for _ in range(3000):
        text = "".join(rng.choices(alphabet, k=rng.randint(1, 6)))
        assert scans_agree(profile, unit, text), ascii(text)


@pytest.mark.parametrize(
    "parts",
    [
        [*"5５٣ \t%％$€°.-a、，;،😊▁ـ\u200b", "<unk>"],
        [*"iIİ\u0307\u0301\u0316\u0323\u200b"],
        [*"นเำาํุู้่ຳໍ້າເ \u200b"],
        [*"നൻറര്ত্र्\u200d\u200c "],
    ],
    ids=["signs", "dotted i", "Thai", "joiners"],
)
@pytest.mark.parametrize("unit", UNITS)
def test_characters_judged_with_their_neighbours_scan_as_prepared(parts, unit, compiled):
    rng = random.Random(0)
    for _ in range(4000 if compiled else 300):
        text = "".join(rng.choices(parts, k=rng.randint(1, 6)))
        assert scans_agree(BASIC, unit, text), ascii(text)


@pytest.mark.parametrize(
    "text",
    [
        "I ❤️ it 👍🏽",
        "up 5%, 6 % to $3 or 4€",
        "İzmir ۲۵ २५",
        "▁a▁b",
        "เขาเก่ง",
        "എന്റെ",
        "Straße… ﬁne",
        "３時，１０分",
        "नमस्ते हिन्दी",
        "ผู้ใหญ่",
        "a\u00ad'\u200bb",
        "<|en|><|0.00|>-5 [noise] it's</s>",
        "น้ำ",
        "\u09ad\u09be\u09b2\u09c7\u09be \u09df",
        "\u0930\u095b \u091c\u093c",
        "Vie\u0323\u0302t",
        "\u1112\u1161\u11ab",
        "\u0631\u0628\u0651\u064e",
        "தமிழ்நாடு",
        "և",
    ],
)
def test_common_texts_need_no_preparing(text):
    assert calls.spaced_tokens(text, raw_table(BASIC, "mixed")) is not None
    assert scans_agree(BASIC, "mixed", text)


@pytest.mark.parametrize("profile", [NONE, BASIC], ids=["none", "basic"])
def test_combining_characters_scan_as_they_are_prepared(profile, compiled, thorough):
    rng = random.Random(0)
    marks = [char for char in map(chr, range(0x20000)) if may_combine(char)]
    bases = [char for char in map(chr, range(0x2000)) if unicodedata.decomposition(char)]
    bases += [unicodedata.normalize("NFD", char)[0] for char in bases] + ["\u200b"] * 200
    for _ in range((60_000 if thorough else 10_000) if compiled else 1000):
        near = rng.randrange(len(marks))
        text = rng.choice(bases) + "".join(
            rng.choices([*marks[near : near + 9], rng.choice(bases)], k=3)
        )
        assert scans_agree(profile, "word", text), ascii(text)


@pytest.mark.parametrize("profile", [NONE, BASIC], ids=["none", "basic"])
def test_every_composition_scans_as_it_is_prepared(profile, compiled):
    rng = random.Random(0)
    wholes = [char for char in map(chr, range(0x20000)) if unicodedata.decomposition(char)]
    strays = [*"\u0301\u0307\u0316\u0323\u0338\u0345\u064e\u0651\u093c\u3099\u200b'.-5", "[a]"]
    for whole in [*wholes, *"가각힣"][:: 1 if compiled else 40]:
        parts = [*unicodedata.normalize("NFD", whole)]
        for pieces in ([whole], parts, parts[:1] + parts[:0:-1], [parts[0].upper(), *parts[1:]]):
            at = rng.randint(0, len(pieces))
            for stray in ("", *rng.sample(strays, 2)):
                text = "".join([*pieces[:at], stray, *pieces[at:]])
                assert scans_agree(profile, "mixed", text), ascii(text)


def test_an_iota_subscript_composes_past_other_marks():
    assert misheard.normalize("ω\u0316\u0345") == misheard.normalize("ῳ\u0316")


def test_tags_scan_as_they_are_prepared(compiled):
    rng = random.Random(0)
    parts = [*"<>[]|/a5-.' `\t\u0338\u200b＜é", "<unk>", "[No_1]", "<|en|>", "</s>", "<|", "|>"]
    for _ in range(40_000 if compiled else 1000):
        text = "".join(rng.choices(parts, k=rng.randint(1, 6)))
        assert scans_agree(BASIC, "word", text), ascii(text)


@pytest.mark.parametrize("profile", ["none", "basic"])
def test_counted_spaces_score_as_in_texts_normalised_first(profile):
    rng = random.Random(0)
    parts = [*"aB5 ,.'-\t\u3000中\u0301…", " ", "<unk>"]
    options = {"unit": "char", "count_spaces": True}
    for _ in range(500):
        ref, hyp = (["".join(rng.choices(parts, k=rng.randint(0, 7)))] for _ in range(2))
        found = misheard.score(ref, hyp, normalize=profile, **options)
        first = partial(misheard.normalize, profile=profile)
        expected = misheard.score(ref, hyp, normalize=first, **options)
        assert found.scripts == expected.scripts, (ref, hyp)
        assert found.signature.partition("refs:")[2] == expected.signature.partition("refs:")[2]
        assert found.utterances[0].alignment == expected.utterances[0].alignment


def test_a_batch_with_tags_scores_as_its_normalised_texts_do():
    rng = random.Random(0)
    parts = [
        "<unk>",
        "[Noise]",
        "<|en|>",
        "<",
        ">",
        "[",
        "]",
        "a",
        "-",
        "5",
        " ",
        "½",
        "\u0338",
        "＜",
    ]
    refs, hyps = (["".join(rng.choices(parts, k=5)) for _ in range(400)] for _ in range(2))
    found = misheard.score(refs, hyps).utterances
    for ref, hyp, utterance in zip(refs, hyps, found, strict=True):
        expected = misheard.align(ref, hyp)
        assert (utterance.ref_len, utterance.errors) == (expected.ref_len, expected.errors)


@pytest.mark.parametrize(("profile", "form"), [("none", "NFC"), ("basic", "NFKC")])
def test_a_long_run_of_marks_is_put_in_order_quickly(profile, form):
    text = "a" + "\u0301\u0323\u0f73" * 1000 + "b"
    assert misheard.normalize(text, profile) == unicodedata.normalize(form, text)
    # Sorting these by swapping neighbours takes over a minute.
    run = "\u0301" * 200_000 + "\u0323" * 200_000
    assert (NONE if profile == "none" else BASIC).prepare(f"q{run}") == f"q{run[::-1]}"


def test_every_character_scans_as_it_is_prepared(needs_compiled):
    for char in map(chr, range(0x20000)):
        if unicodedata.category(char) not in ("Cn", "Co"):
            assert scans_agree(BASIC, "mixed", f"a{char}b 1{char}2 {char}{char}3"), ascii(char)


def test_no_character_fuses_with_a_digit_beside_it(needs_compiled):
    for char in map(chr, range(0x20000)):
        if not char.isdecimal() and any(map(str.isdecimal, unicodedata.normalize("NFKC", char))):
            digits = "".join(
                c if c.isdecimal() or c == "." else " " for c in misheard.normalize(f"7{char}7")
            )
            assert digits.split()[0] == "7", char
            assert digits.split()[-1] == "7", char


def test_every_character_that_composes_is_known_to():
    for code in range(min(sys.maxunicode, 0x20000)):
        parts = unicodedata.normalize("NFD", chr(code))
        if unicodedata.normalize("NFC", parts) == chr(code):
            assert all(map(may_combine, parts[1:])), hex(code)


def test_none_splits_words_as_python_does():
    rng = random.Random(0)
    alphabet = "ab中😀,\u200b \t\n\x1f\x85\xa0\u2003\u2028\u3000"
    for _ in range(500):
        text = "".join(rng.choices(alphabet, k=rng.randint(0, 12)))
        assert (
            misheard.align(text, "", unit="word", normalize="none", segmenter="space").ref
            == text.split()
        )


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("我用iPhone15拍3.5张", ["我", "用", "iphone15", "拍", "3.5", "张"]),
        ("コーヒーと人々", list("コーヒーと人々")),
        ("안녕 하세요 привет", ["안녕", "하세요", "привет"]),
        ("ข้าว๒๐", ["ข", "้", "า", "ว", "20"]),
    ],
)
def test_mixed_tokens(text, tokens):
    assert misheard.align(text, text).ref == tokens


@pytest.mark.parametrize("profile", ["en", "zh", "ja"])
@pytest.mark.parametrize("unit", ["1", "oh ", "one, ", "1-", "a'll", "一"])
def test_a_looping_text_is_normalised_to_the_end(profile, unit, needs_compiled):
    assert misheard.normalize(unit * 10_000 + " end", profile).endswith(" end")
