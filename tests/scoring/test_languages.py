"""Finding the references' language, and scoring by it."""

import random
from itertools import accumulate

import pytest
import wordfreq

import misheard
from misheard.text.languages.codes import language_code
from misheard.text.languages.detection import detect_language

GERMAN = (
    ["Er kommt um 8 mit dem Zug, und sie ist nicht da.", "Das kostet 21 €."],
    ["kommt acht mit dem zug und sie ist nicht da", "das kostet einundzwanzig euro"],
)
TABLE = """id,Language,ref,hyp
a,de-AT,ich habe 21 Katzen,ich habe einundzwanzig Katzen
b,Korean,갈 수 있다,갈수 있다
c,tlh,21 targh,cha'maH wa' targh
d,cmn,他們有2015个,他们有两千零一十五个
e,de,er kommt um acht,kommt acht
"""


@pytest.fixture
def table(write):
    return misheard.read_pair(write("table.csv", TABLE))


def test_auto_is_the_references_language():
    result = misheard.score(*GERMAN, normalize="auto")
    assert result == misheard.score(*GERMAN, normalize="de")
    assert "normalize:de-v2" in result.signature
    assert misheard.wer(*map(iter, GERMAN), normalize="auto") == result.rate == 2 / 15


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "cannot tell the language"),
        ({"language": "tlh"}, "no profile"),
        ({"language": 3}, "one code"),
    ],
)
def test_auto_does_not_guess(options, message):
    with pytest.raises(misheard.InputError, match=message):
        misheard.score("er kommt um 8", "kommt acht", normalize="auto", **options)


def test_a_named_language_serves_auto_and_as_spoken_but_is_no_profile():
    assert misheard.wer("21", "einundzwanzig", normalize="auto", language="deu") == 0
    result = misheard.score("21", "einundzwanzig", language="German")
    assert (result.errors, result.as_spoken.errors, result.ref_language.code) == (1, 0, "de")


def test_english_is_not_advised_for_other_languages():
    assert misheard.score(*GERMAN).spoken_profile == "de"
    assert misheard.score("er kommt um 8 two", "kommt 8 2").as_spoken is None
    causes = misheard.analyze(*GERMAN).fields()["causes"]
    assert not {"hesitation", "disfluency"} & {each["name"] for each in causes if each["errors"]}


@pytest.mark.parametrize("ref", ["er kommt um acht", "eu tenho um carro", "det er godt"])
def test_a_short_sentence_is_not_taken_for_english(ref):
    hyp = " ".join(word for word in ref.split() if word not in ("er", "um"))
    assert [cause.name for cause in misheard.analyze(ref, hyp).causes] == ["dropped_words"]


def test_advice_on_several_languages_is_for_each_of_them(write):
    table = write(
        "two.csv", "id,lang,ref,hyp\na,de,ich ich gehe,ich gehe\nb,fr,je je vais,je vais\n"
    )
    assert "--normalize auto" in misheard.analyze(*misheard.read_pair(table)).diagnosis[0].command


def test_each_row_is_scored_by_its_own_language(table):
    result = misheard.score(*table, normalize="auto")
    assert [each.errors for each in result.utterances] == [0, 0, 2, 0, 2]
    assert [each.alignment.errors for each in result.utterances] == [0, 0, 2, 0, 2]
    errors = {code: counts.errors for code, counts in result.groups["language"].items()}
    assert errors == {"de": 2, "ko": 0, "tlh": 2, "zh": 0}
    profiles = result.signature.settings["profiles"].split(",")
    assert [each.partition("+")[0] for each in profiles] == ["basic-v3", "de-v2", "ko-v2", "zh-v3"]
    assert misheard.score(*table).as_spoken.signature == result.signature


def test_keywords_follow_each_rows_language(table):
    keywords = misheard.score(*table, normalize="auto", keywords=["他們"]).metrics["keywords"]
    assert keywords.biased["ref_len"] == 2


@pytest.mark.parametrize("profile", ["basic", "auto"])
def test_a_stored_result_keeps_its_languages(table, profile):
    result = misheard.score(*table, normalize=profile)
    misheard.save(result, "stored")
    loaded = misheard.load("stored")
    assert (loaded.signature, loaded.groups) == (result.signature, result.groups)
    assert loaded.rescored(normalize="auto").errors == 4
    assert misheard.compare(None, {"old": loaded, "new": result}).systems[1].rate == result.rate


def test_the_commands_take_such_a_table(table, cli):
    assert (
        "d 他们有两千零一十五个"
        in cli("normalize", "table.csv", "--column", "ref", "--normalize", "auto")[1]
    )
    status, _, message = cli("score", "table.csv", "--normalize", "auto", "--optional-words")
    assert (status, "several languages" in message) == (2, True)


@pytest.mark.parametrize(
    ("ref", "hyp", "options", "errors"),
    [
        ("a part of 3 5", "apart of 35", {"ignore_spacing": True}, 2),
        ("a part", "apart", {"normalize": "en"}, 2),
        ("not able", "notable", {"normalize": "en", "ignore_spacing": True}, 2),
        ("a part", "apart", {"normalize": "en", "ignore_spacing": True}, 0),
        ("갈 수", "갈수", {"normalize": "ko", "ignore_spacing": False}, 2),
        ("他在买", "她再卖", {"normalize": "zh", "by_reading": True}, 1),
        ("他在买", "她再卖", {"normalize": "zh", "by_reading": True, "ignore_tones": True}, 0),
        ("danke", "danke" + " äh" * 30, {"normalize": "de"}, 30),
    ],
)
def test_options(ref, hyp, options, errors):
    assert misheard.score(ref, hyp, **options).errors == errors


@pytest.mark.slow
def test_cantonese_is_read_in_jyutping():
    assert misheard.score("粵語", "月語", normalize="yue", by_reading=True).errors == 0
    assert misheard.score("在", "再", normalize="yue", by_reading=True).errors == 1


def test_a_language_without_a_profile_is_named(cli, write):
    table = write("a.csv", TABLE.replace("Korean", "Koreen"))
    assert "no profile for 'Koreen', 'tlh' in the language column" in cli("score", table)[2]


def test_labels_of_languages():
    labels = "de DE_at deu German cmn_hans_cn zh-HK klingon".split()
    assert list(map(language_code, labels)) == [*["de"] * 4, "zh", "yue", None]


@pytest.mark.parametrize(
    "code", "ar bg bn ca cs da de en es fa fr he hi id it ms nb nl pl pt ru tr uk ur".split()
)
def test_detection_is_right_on_a_test_set_and_never_wrong_on_a_sentence(code):
    frequencies, rng = wordfreq.get_frequency_dict(code, "small"), random.Random(0)
    words, weights = list(frequencies), list(accumulate(frequencies.values()))
    texts = [" ".join(rng.choices(words, cum_weights=weights, k=12)) for _ in range(100)]
    assert detect_language(texts) == code
    assert {detect_language([text]) for text in texts[:10]} <= {code, None}


@pytest.mark.parametrize(
    ("texts", "code"),
    [
        (["my to wiemy", "a on to wie", "we wtorek"], None),
        (["on a faim"], None),
        (["国際連合安全保障理事会の常任理事国"], None),
        (["你係邊個"], "yue"),
        (["এইখন মোৰ কিতাপ আৰু ভাল"], None),
        (["ער האָט אַ פּאָר"], None),
        (["איך בין נישט געווען אין דער היים, און ער על פי רוב אויך"], None),
        (["אני לא יודע מה הוא רוצה"], "he"),
        (["তেওঁ এই কথা কোৱা নাই"], None),
        (["আমি এই কথা জানি না"], "bn"),
        (["ኣነ ናብ ቤት ትምህርቲ እኸይድ ኣለኹ"], None),
        (["እኔ ወደ ቤት እሄዳለሁ"], "am"),
        (["ၵူၼ်းၵူႊၵေႃႉၼႆႉ ပဵၼ်ဢၼ်ၵိူတ်ႇမႃး"], None),
        (["ई एगो गाँव के नाम ह जे बिहार में बा आ नदी के किनारे पर बा"], None),
        (["ул да бар иде, мен ал деп җөмләне җүнләп"], None),
        (["يہ كتاب ميري ہے اور اس کے بارے میں ايك بات ہے"], "ur"),
        (["mujhe kal se bukhar hai aur sir mein dard ho raha hai"], "hi"),
        (["Вчера мы были на рынке и купили фрукты.", "Я не знаю, придет ли он."], "ru"),
        (["we have to go to the end of it"] * 9 + ["er kommt um acht"], None),
        (["we have to go to the end of it"] * 3 + ["오늘 날씨가 정말 좋네요 같이 갈까요"], None),
    ],
)
def test_detection_of_short_and_mixed_texts(texts, code):
    assert detect_language(texts) == code


@pytest.mark.slow
@pytest.mark.parametrize("code", "ar de fr hi ja ko ru zh".split())
def test_real_references_get_their_own_profile_which_forgives_more_than_basic(data, code):
    folder = data / "fleurs" / code
    ref = misheard.read(folder / "ref.txt")
    for path in set(folder.glob("*.txt")) - set(folder.glob("ref*")):
        found, named, basic = (
            misheard.score(ref, path, normalize=profile) for profile in ("auto", code, "basic")
        )
        assert found == named, path
        assert found.errors < basic.errors, path


@pytest.mark.parametrize("unit", ["mixed", "word", "char"])
@pytest.mark.parametrize("speakers", ["cp", "tcp", "orc"])
@pytest.mark.parametrize(
    ("code", "refs", "hyps"),
    [
        (
            "de",
            ["21 Katzen im Schengen", "Raum", "3,50 €"],
            ["einundzwanzig Katzen", "im Schengenraum", "drei Euro fünfzig"],
        ),
        (
            "en",
            ["Dr. Lee paid", "250", "on March 31"],
            ["doctor lee paid two", "fifty", "on march thirty first"],
        ),
        ("zh", ["2015女排", "世界杯", "打10086"], ["二零一五女排", "世界杯", "打幺零零八六"]),
    ],
)
def test_meetings_have_readings(write, code, refs, hyps, speakers, unit):
    def side(name, who, texts):
        turns = zip(who, range(3), texts, strict=True)
        return misheard.read(
            write(name, "".join(f"m 1 {x} {at} {at + 1} {text}\n" for x, at, text in turns))
        )

    sides = side("ref.stm", "AAB", refs), side("hyp.stm", "XXY", hyps)
    result = misheard.score(*sides, normalize=code, speakers=speakers, unit=unit)
    assert result.errors == 0
    assert "".join(each.hyp for each in result.utterances).replace(" ", "") == "".join(
        hyps
    ).replace(" ", "")


@pytest.mark.parametrize(
    ("ref", "code"),
    [
        ("no", "en"),
        ("no ibuprofen", "en"),
        ("aardvark met zorro and left", "en"),
        ("Don\u2019t take 250 mg", "en"),
        ("er kommt um acht", None),
        ("no me gusta", None),
        ("saya mahu makan", None),
    ],
)
def test_a_short_text_is_analysed_as_english_only_if_it_may_be(ref, code):
    assert misheard.analyze(ref, "x").language == code
