"""Work out which language some texts are in, from their letters and their commonest words.

A script only suggests a language. Most serve several, and one's profile may hide another's errors.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain, islice
from operator import add
from typing import NamedTuple

from misheard.extras import has_icu
from misheard.text.basic import BASIC
from misheard.text.languages import LANGUAGES
from misheard.text.scanning import scan

# A letter that is rarer than this may be from a foreign name.
_LEAST_SHARE_OF_LETTERS = 0.002
# With more of its script's letters outside its alphabet, the texts are not in a language.
_MOST_FOREIGN_LETTERS = 0.02
# Too few for a language's commonest words to be sure to show.
_FEW_WORDS = 200
# The share of rare words in English, among few distinct words and among many.
_RARE_AMONG_FEW, _RARE_AMONG_MANY = 0.5, 0.2
_UNLISTED = 2.99
# Shares of all letters. One of Han or kana stands for about three others, so a tenth is enough.
_MOSTLY_LATIN = 0.9
_LEAST_HAN_OR_KANA = 0.1
_LEAST_OWN_SCRIPT = 0.7
_LEAST_CANTONESE = 1 / 65
# Han and kana must be this share of the letters in scripts that suggest a language.
_MOSTLY_HAN_OR_KANA = 0.9
_LEAST_KANA_PER_HAN = 0.1
_FEW_LETTERS = 100
# A language's own common words outnumber a rival's by this much.
_LEAD = 3
# At least one token in so many is a common word, and at most one text in so many is a rival's.
_ONE_IN = 20
# How many different common words show a language in a short text, and in any text.
_SOME_WORDS, _ENOUGH_WORDS = 3, 7
_NEAR_ENGLISH = ("da", "de", "es", "fr", "it", "nl", "pl", "pt")
# The main language of some scripts, by the block of 128 code points that holds most letters.
_SCRIPTS = {
    **dict(zip(range(0x980, 0xD80, 128), "bn pa gu or ta te kn ml".split(), strict=True)),
    **dict(zip((0x380, 0x500, 0x580, 0x1080, 0x1380), "el hy he ka chr".split(), strict=True)),
    **dict(zip((0xE00, 0xE80, 0x1000, 0x1780), "th lo my km".split(), strict=True)),
    **dict.fromkeys(range(0x1200, 0x1380, 128), "am"),
    **dict.fromkeys(range(0x3000, 0x3100, 128), "kana"),
    **dict.fromkeys(range(0x4E00, 0xA000, 128), "han"),
    **dict.fromkeys(range(0xAC00, 0xD800, 128), "ko"),
}
# From Greek to Khmer.
_OTHER_ALPHABETS = range(0x370, 0x1800)
_CANTONESE = [*"嘅咗喺唔佢冇啲哋嘢嚟噉咁嗰㗎睇畀咩喇", "我係", "你係", "邊個", "點解", "乜都"]
_NOT_ONLY_ENGLISH = set("a are can for go have he i in is it my of on to was we".split())
# Each language's commonest words, with some that tell it from its neighbours. A few have no
# profile, and are here only so that they are not taken for a neighbour.
_COMMON_WORDS = """
af die van en is nie het in te wat om vir op met dat word ek hy hulle baie
am ነው እና ላይ ውስጥ ወደ ጋር ግን ነበር ይህ ናቸው ሁሉ ጊዜ እንደ አለ
ar في من على إلى أن التي عن الذي مع لا هذا هذه ما كان أو قد هو
as আৰু এই এটা কৰে হয় পৰা বাবে তেওঁ মই আছে আছিল নহয় কৰা নাই
ast de la y en el que los a les del un pa nun una col por al tamién foi
az və bir bu ilə üçün də da ki olan çox isə kimi daha sonra mən deyil
be і у на з не што да ў як гэта па ён але яго для таксама быў
bg и на в да се от за е с че не са по като това ще който
bho के में से आ बा बाटे बानी एगो पर का ई ऊ ह रहे नइखे बाड़े
bn এবং এই না করে হয় থেকে জন্য একটি আমি তার এর আর করা আছে ছিল যে আমার ও কি
bs i u je se na da su za od koji sa ili što kao nije bi iako tokom
ca de la i el que a en les els per un una amb del és no més dels
ceb sa ang nga og mga ug ka usa dili kini niini
cs a se na v je že to s z o do ve pro jako jsou ale které byl jsem
cy yn y a i o ar mae yr ei bod gan wedi am eu ond hefyd
da og i at er det en af til på for de som med der ikke har jeg blev
de der die und in den von zu das mit ist nicht ein eine sich auf ich sie es für dem er um was
en the and of to a in is that it you i was for we with this have he on are my
en can can't don't it's i'm what go not two three four five fifteen twenty thirty fifty hundred
eo la de kaj en estas al mi ne ke por li kun estis kiu tio
es de la que el en y a los se del las un por con una no es para su lo
et ja on ei et see oli ka kui mis või kuid ning oma ta siis aga
eu eta da ez bat du ere dira zen izan dute edo baina hau egin bere
fa و در به از که این را با است برای آن یک های می شده کرد
fi ja on ei että se oli ovat tai kun myös mutta hän kuin joka sen niin
fil ang ng sa na mga ay at para hindi ito ni kung siya ako may
fr de la le et les des en un une du est que à pour dans qui pas il je au ce
ga an na agus ar a is go ag le sa tá bhí ní sé atá chun
gl de a que o e en do da os un unha non as para co ao máis dun
ha da a ta na ya ba ne cikin su kuma za wani suka yana don
he של את על לא זה הוא היא עם גם כי אני מה כל אבל יש היה או אם
hi के है में की और से का को हैं पर एक कि यह लिए नहीं था
hi hai hain mein ke ka ki ko se aur nahi nahin kya yeh woh bhi tha thi raha rahi hoon mujhe
hi aap mera meri liye abhi bahut kuch haan
hr i u je se na da su za od koji s ili što kao nije bi te tijekom
hu a az és hogy nem is egy meg van volt de vagy csak ez mint már
id yang dan di untuk dengan dari ini tidak dalam pada itu akan ke saya bisa karena bahwa
is og að í á er sem til við um ekki það var með en af fyrir
it di e il la che in a un per è non del una con le i si della sono
jv lan ing sing kanggo ora saka iku karo ana bisa iki kang uga
kk және бұл мен бір үшін деп бар болып да де ол осы жоқ немесе
ky жана бул менен бир үчүн деп бар болуп да ал эле жок же
lb an den der vun de op ass fir mat et eng ze sinn net datt
lt ir kad į yra su iš buvo tai o bet kaip ar jis nuo taip apie
lv un ir ka ar no par uz kas bet lai vai arī to bija kā tas
mai के में से आ अछि छल छथि एक पर ई ओ सँ मे नहि
mk и на во да се од за е со не што ќе го ги како дека
mn нь юм бол энэ байна гэж болон нэг байдаг тэр их эсвэл
mr आणि आहे या आहेत हे एक मध्ये नाही तर व होते की किंवा
ms yang dan di untuk dengan dari ini tidak dalam pada itu akan ke saya boleh kerana bahawa
mt li u ta il l fil ma biex minn jew huwa kien dan għal
nb og i å er det en av til på for de som med ikke har jeg at ble
ne र छ पनि एक यो हो छन् लागि गर्न तथा भएको थियो गरेको
nl de van het een en in is dat op te zijn voor met niet die ik je worden
nn og i å er det ein av til på for dei som med ikkje har eg at
oc de e la lo en a que los un las es una dins per se del amb pas son
pl w i na z się nie do że to jest o a jak po od przez są ale
ps د په او چې ته له کې دا هم سره یو شي دی
pt de a que o e do da em os um uma não para com é no na as
ro de și în a la cu o că din pe un este nu care să se mai
ru и в не на что с по это как к он из для я но от то или был
sk a sa na v je že to s z o do vo pre ako sú ale ktoré bol som
sl in je v na se da so za z ki pa ne tudi kot ali lahko
so iyo ka ku oo ah in ee ay waa uu u la soo aan waxaa
sq të e në dhe i për një me që nga është se më nuk
sr и у је се на да су за од који са или што као није би
sv och i att är det en av till på för de som med inte har jag ett
sw na ya wa kwa katika za ni la kuwa cha kama hiyo au kwamba
tg ва дар ба ки аз бо ин як барои аст он
ti ኣብ እዩ ናይ ምስ ካብ ናብ እቲ እዚ ድማ እዮም ከም ግን ኣነ
tr ve bir bu için da de ile olarak çok daha en gibi olan ama değil veya
uk і в у на не що з до як це та для я але від або він
ur کے میں کی ہے اور سے کا کو ہیں پر ایک کہ یہ نہیں
uz va bir bu bilan uchun ham deb edi emas yoki kerak lekin esa
vi và của là các có được trong cho không những một người với này đã tôi
yi דער די און איז פון פֿון ניט נישט מיט צו איך ער זי דאס דאָס אויף אַ האט האָט
yo tí ní àti ti ni àwọn sí ó kò náà fún pé láti
"""


class Evidence(NamedTuple):
    """What some texts show of their language. That of a test set's parts adds up to its own.

    Attributes:
        texts: How many texts have each set of common words.
        words: How often each common word occurs, among all the `tokens`.
        letters: How often each letter occurs in the texts that are not ASCII.
        ascii_letters: How many letters and digits the other texts have.
        cantonese: How often the words that only Cantonese writes occur.
    """

    texts: Counter[frozenset[str]]
    words: Counter[str]
    tokens: int
    letters: Counter[str]
    ascii_letters: int
    cantonese: int

    def plus(self, other: "Evidence") -> "Evidence":
        return Evidence._make(map(add, self, other))

    def language(self) -> str | None:
        """The code of the texts' language, or None if that is not plain.

        A mixture gives None, except that Chinese and Japanese may have any amount of English.
        """
        scripts: Counter[str | None] = Counter({None: self.ascii_letters})
        for letter, count in self.letters.items():
            scripts[_script_of(letter)] += count
        letters = scripts.total()
        has_own_script = letters > 0 and scripts[None] / letters < _MOSTLY_LATIN
        code = _by_script(self, scripts) if has_own_script else _by_words(self)
        if code is None or code not in LANGUAGES.built_in or _has_foreign_letters(self, code):
            return None
        return code

    def usual_letters(self) -> set[str]:
        least = _LEAST_SHARE_OF_LETTERS * (self.letters.total() + self.ascii_letters)
        return {letter for letter, count in self.letters.items() if count >= least}


def gather_evidence(texts: Iterable[str]) -> Evidence:
    is_common = frozenset[str]().union(*_common_words().values()).__contains__
    sets: Counter[frozenset[str]] = Counter()
    words: Counter[str] = Counter()
    letters: Counter[str] = Counter()
    tokens = ascii_letters = cantonese = 0
    # Texts are taken many at a time, which is quicker than one by one and smaller than all.
    remaining = iter(texts)
    while scanned := [scan(text, BASIC, "word") for text in islice(remaining, 5000)]:
        common = [list(filter(is_common, text.split())) for text in scanned]
        sets.update(map(frozenset, common))
        words.update(chain.from_iterable(common))
        plain = " ".join([text for text in scanned if text and text.isascii()])
        others = " ".join([text for text in scanned if not text.isascii()])
        tokens += sum(part.count(" ") + 1 for part in (plain, others) if part)
        ascii_letters += len(plain) - plain.count(" ")
        letters.update(others)
        cantonese += sum(map(others.count, _CANTONESE))
    letters = Counter({letter: count for letter, count in letters.items() if letter.isalpha()})
    return Evidence(sets, words, tokens, letters, ascii_letters, cantonese)


def detect_language(texts: Iterable[str]) -> str | None:
    """The code of the language that all these texts are in, or None if that is not plain."""
    return gather_evidence(texts).language()


def could_be_english(texts: Iterable[str]) -> bool:
    """Whether to assume English for texts whose language is not plain, such as one sentence."""
    from misheard.text.frequency import frequencies

    tokens = {token for text in texts for token in scan(text, BASIC, "word").split()}
    if not (tokens and "".join(tokens).isascii() and (english := frequencies("en"))):
        return False
    words = sorted(token for token in tokens if token[0].isalpha())
    rare_share = _RARE_AMONG_FEW if len(words) < _FEW_WORDS else _RARE_AMONG_MANY
    if sum(map(english.is_rare, words)) > rare_share * len(words):
        return False
    # A word that a list lacks may be only just too rare for it.
    ours = [english.zipf(word) or _UNLISTED for word in words]
    # Half of "er kommt um acht" is English, but German has more of its words, and uses them more.
    for rival in filter(None, map(frequencies, _NEAR_ENGLISH)):
        theirs = [rival.zipf(word) or _UNLISTED for word in words]
        if theirs.count(_UNLISTED) < ours.count(_UNLISTED) and sum(theirs) > sum(ours):
            return False
    return True


@cache
def _common_words() -> dict[str, set[str]]:
    by_language: dict[str, set[str]] = {}
    for code, *common in map(str.split, _COMMON_WORDS.strip().split("\n")):
        by_language.setdefault(code, set()).update(common)
    return by_language


def _script_of(letter: str) -> str | None:
    return _SCRIPTS.get(ord(letter) // 128 * 128)


def _by_script(evidence: Evidence, scripts: Counter[str | None]) -> str | None:
    han, kana, letters = scripts["han"], scripts["kana"], scripts.total()
    has_enough = (han + kana) / letters > _LEAST_HAN_OR_KANA
    if not (has_enough and (han + kana) / (letters - scripts[None]) > _MOSTLY_HAN_OR_KANA):
        code, count = scripts.most_common(1)[0]
        is_main_script = count > _LEAST_OWN_SCRIPT * letters
        return code if code and is_main_script and _has_own_words(evidence, code) else None
    if not han or kana / han > _LEAST_KANA_PER_HAN:
        return "ja"
    if evidence.cantonese / letters > _LEAST_CANTONESE:
        return "yue"
    # A Japanese name or headline may have no kana, but it fits neither Chinese character set.
    if letters < _FEW_LETTERS and _fits(evidence.letters, "cp932"):
        is_chinese = _fits(evidence.letters, "gb2312") or _fits(evidence.letters, "big5")
        return "zh" if is_chinese else None
    return "zh"


def _has_own_words(evidence: Evidence, code: str) -> bool:
    """Whether the texts have far more of a language's common words than of others in its script.

    A language with no list has no such rival.
    """
    if not (ours := _common_words().get(code)):
        return True
    theirs = {word for word in evidence.words if _script_of(word[0]) == code} - ours
    return _total(evidence.words, ours) > _LEAD * _total(evidence.words, theirs)


def _has_foreign_letters(evidence: Evidence, code: str) -> bool:
    """Whether the texts use letters of a language's script, if not Latin, that it does not use."""
    letters = {letter for letter in evidence.letters if ord(letter) in _OTHER_ALPHABETS}
    most = _MOST_FOREIGN_LETTERS * (evidence.letters.total() + evidence.ascii_letters)
    if _total(evidence.letters, letters) <= most or not has_icu():
        return False
    from misheard.text.languages import cldr

    own, borrowed = cldr.alphabet(code), cldr.borrowed_letters(code)
    blocks = {ord(letter) >> 8 for letter in letters if own.contains(letter)}
    in_script = {letter for letter in letters if ord(letter) >> 8 in blocks}
    unknown = {each for each in in_script if not (own.contains(each) or borrowed.contains(each))}
    # A profile may take one for a letter of its own, as Urdu's takes the Arabic kaf.
    foreign = {letter for letter in unknown if LANGUAGES[code].normalize(letter) == letter}
    return _total(evidence.letters, foreign) > most


def _fits(letters: Iterable[str], encoding: str) -> bool:
    return all(letter.encode(encoding, "ignore") for letter in letters)


def _by_words(evidence: Evidence) -> str | None:
    counts, texts = evidence.words, evidence.texts.total()
    found = {code: counts.keys() & common for code, common in _common_words().items()}
    best = max(found, key=lambda code: _total(counts, found[code]))
    ours = found.pop(best)
    # In a sentence or two, one short word could be any language's. English is the likeliest.
    is_plainly_english = best == "en" and not ours <= _NOT_ONLY_ENGLISH
    if is_plainly_english:
        fewest_words = 1
    elif best == "en":
        fewest_words = _ENOUGH_WORDS
    else:
        fewest_words = _SOME_WORDS
    if _ONE_IN * _total(counts, ours) < evidence.tokens:
        return None
    # A sentence that is said many times shows no more words than if it were said once.
    unrepeated = evidence.tokens * len(evidence.texts) // max(texts, 1)
    if len(ours) < min(_ENOUGH_WORDS, fewest_words + unrepeated // _ONE_IN):
        return None
    margin = 0 if is_plainly_english else 1
    letters = evidence.usual_letters()
    only_ours = ours.difference(*found.values())
    doubtful = [words for words in evidence.texts if only_ours.isdisjoint(words)]
    for rival, theirs in found.items():
        # Words that two languages share say nothing about which it is.
        ours_alone, theirs_alone = ours - theirs, theirs - ours
        if _total(counts, ours_alone) <= _LEAD * _total(counts, theirs_alone) + margin:
            if not _writes(best, letters) or _writes(rival, letters):
                return None
        elif texts > 1 and _ONE_IN * _total(counts, theirs_alone) > texts:
            # Some of the texts may be wholly in the rival.
            rest = filter(ours_alone.isdisjoint, doubtful)
            in_rival = sum(evidence.texts[words] for words in rest if len(theirs_alone & words) > 1)
            if _ONE_IN * in_rival > texts:
                return None
    return best


def _total(counts: Counter[str], words: set[str]) -> int:
    return sum(map(counts.__getitem__, words))


def _writes(code: str, letters: set[str]) -> bool:
    """Whether a language's alphabet has those of the letters that are not ASCII."""
    if not (marked := [letter for letter in letters if not letter.isascii()]) or not has_icu():
        return True
    from misheard.text.languages import cldr

    return all(map(cldr.alphabet(code).contains, marked))
