import random

import pytest
from equivalence import check_row, rows
from num2words import num2words

import misheard

TABLE = """
a hundred and five = one hundred five = 105
twelve hundred = one thousand, two hundred = 1,200
1.5 million = one and a half million = one million five hundred thousand = 1,500,000
half a million = 500,000
between one hundred and two hundred = between 100 and 200
two thousand to three thousand = 2,000-3,000
two million, three million = 2 million, 3 million
ten million and twenty percent = 10 million and 20%
a point five rise ≠ a 5 rise
up point five = up .5 = up zero point five = up 0.5
three point one four = 3.14
version one point two point three = version 1.2.3
minus eight = negative eight = -8 = −8
twenty nineteen = two thousand and nineteen = 2019
nineteen oh five = 1905
the nineteen nineties = the 1990s = the 1990's
the twenty first century = the 21st century
March thirty first, twenty twenty = March 31, 2020 = march 31st 2020
Dec. 5 = December fifth
twenty twenty first quarter = 2020 first quarter
two thirds = 2/3
two and a half = 2 1/2 = 2½ = 2.5
$1 = one dollar
$5.50 = five dollars and fifty cents = five dollars fifty = $5.5
$0.50 = fifty cents = 50¢
$5.00 = five dollars
a $5 million deal = a five million dollar deal = a $5M deal
$5 to $10 million = $5-10 million = five to ten million dollars
-$5 = minus five dollars
£40 = forty pounds
five per cent = 5% = 5 %
5-10% = five to ten percent
at 3:30 p.m. = at three thirty PM = at 3:30pm = at three thirty p m
at 3:05 = at three oh five
7:00 = seven o'clock
7:00 am = seven a.m.
at 14:30 = at fourteen thirty
room 302 = room three oh two = room three hundred two
room two fifteen = room 215
gate 23 = gate two three
two fifty = 250
two fifty = 2.50
at 15:20 = at fifteen twenty
Oak Dr. = oak drive
is any one here = is anyone here
any one hundred people = any 100 people
et cetera et cetera = etc. etc.
so %HESITATION yes = so yes
dial one two three = dial 123
zero zero four two = double oh four two = 0042
call 555-123-4567 = call (555) 123 4567 = call five five five, one two three, four five six seven
one, two, three = one two three = 1, 2, 3
Q3 = q three
COVID-19 = covid nineteen
phase III = phase three
5 km = five kilometres = 5km
25°C = twenty five degrees celsius
R&D = r and d = R & D
C++ = c plus plus
Dr. Okafor = doctor okafor
Mrs. Lee = missus lee
Main St. = main street
St. Louis = saint louis
the U.S. = the US = the u s
a U.S. firm = a u s firm
an A.I. lab = an AI lab
the C.E.O.'s plan = the c e o's plan = the CEO's plan
I can't = I cannot = I can not
we won't = we will not
it's been = it has been
it's here = it is here
I'd go = I would go
she'd gone = she had gone
shouldn't've = should not have
gonna = going to
organise the neighbour's programme = organize the neighbor's program
travelled, analysed, centred = traveled, analyzed, centered
paediatric archaeology = pediatric archeology
health care web site = healthcare website = health-care web-site
e-mail to-day = email today
non-profit = nonprofit
café = cafe
so, um, uh, yes = so yes
mm-hmm = mhm
OK = okay = O.K.
$5-$10 = five to ten dollars
$1 = a dollar
3.30pm = three thirty pm
the 1800s = the eighteen hundreds
a 30-second ad = a thirty second ad
a TV = a t v
A.I. = a i
AT&T = a t and t
at 5 pm I left = at five p m I left
2 million and 3 kids = 2 million and three kids
five million. Two hundred left ≠ 5,000,200 left
0.5 pounds of beef ≠ 50 pence of beef
8 pounds 11 ≠ 8.11 pounds
$20 15 min ago ≠ $20.15 min ago
$10 B shares ≠ $10 billion shares
500-1250 mg ≠ 5001250 mg
fifteen twenty minutes ≠ 1520 minutes
a few mm wide ≠ a few wide
a T shirt ≠ at shirt
ER visit ≠ visit
Mm-mm, I did ≠ I did
on May 1 one left ≠ on May 1 first left
we may one day ≠ we may first day
day-to-day ≠ day today
one third-party tool ≠ 1/3 party tool
two, three people ≠ 23 people
two three people ≠ 23 people
twenty, five ≠ 25
twenty, five = twenty five
twenty, five ≠ twenty six
1, 2, 3 = 123
one one ≠ 11
3:30 ≠ 330 ≠ 3.30
5 million ≠ 5 billion ≠ 5
first ≠ one
one second ≠ 1/2
3.10 ≠ 3.1
$5 ≠ 5 ≠ 5% ≠ €5 ≠ 5 cents ≠ -5
$5.05 ≠ $5.50
5 mm ≠ 5 ≠ 5 cm
5-10 ≠ 5 10 ≠ 510
oh I see ≠ 0 I see ≠ I see
John's book ≠ John is book ≠ Johns book
its ≠ it's
we'll ≠ well
he'd ≠ he's
Main Street ≠ main saint
every day ≠ everyday
a part ≠ apart
may be ≠ maybe
re-sign ≠ resign
four ≠ for
our ≠ or
advise ≠ advice
prise ≠ prize
go to the ER ≠ go to the
uh-huh ≠ uh-uh ≠ uh
price (including tax) ≠ price
x < 5 and y > 3 ≠ x 3
"""


@pytest.mark.parametrize("row", rows(TABLE))
def test_row(row):
    check_row(row, "en")


def test_ordinary_words_keep_their_spelling():
    text = "surprise advise exercise promise otherwise pour hour tour acre poet does filled crises"
    assert misheard.normalize(text, "en") == text


@pytest.mark.parametrize("words", ["one", "uh", "twenty", "Twenty,", "oh five", "b", "double two"])
def test_each_word_of_a_loop_is_an_error(words):
    result = misheard.score("thank you", "thank you" + f" {words}" * 5000, normalize="en")
    assert result.errors == 5000 * len(words.split())


def test_counting_aloud_is_no_loop():
    counted = ", ".join(map(num2words, range(1, 41)))
    assert misheard.wer(", ".join(map(str, range(1, 41))), counted, normalize="en") == 0


def test_the_same_number_words_match_however_they_are_punctuated(thorough):
    rng = random.Random(0)
    for _, (*_, spoken) in list(forms(rng))[:: 1 if thorough else 11]:
        # Readings look at one window, so the pauses must be near each other.
        words = ["we", "saw", *misheard.normalize(spoken).split()[-10:], "there"]
        ref, hyp = (" ".join(word + rng.choice(["", "", ",", "."]) for word in words) for _ in "ab")
        assert misheard.wer(ref, hyp, normalize="en") == 0, (ref, hyp)


def test_hesitations_can_be_kept():
    assert misheard.wer("so um yes", "so yes", normalize="en", keep_hesitations=True) == 1 / 3


def integers(rng, count):
    """Mostly with zeros among their digits, where readings go wrong."""
    return [
        int("".join(rng.choices("0001123456789", k=rng.randint(1, 13)))) for _ in range(count)
    ] + list(range(130))


def forms(rng):
    """Each value's written and spoken forms. The spoken ones come from num2words."""
    for number in integers(rng, 500):
        words = num2words(number)
        plain = words.replace(",", "").replace("-", " ").replace(" and ", " ")
        yield ("number", number), [str(number), f"{number:,}", words, plain]
        yield (
            ("percent", number % 9999),
            [f"{number % 9999}%", f"{num2words(number % 9999)} percent"],
        )
        if number:
            yield ("minus", number), [f"-{number}", f"minus {words}"]
            yield ("nth", number), [num2words(number, to=to) for to in ("ordinal_num", "ordinal")]
            cents = rng.randint(1, 99)
            spoken = f"{words} dollars and {num2words(cents)} cents"
            yield ("dollars", number, cents), [f"${number:,}.{cents:02}", spoken]
        decimals = "".join(rng.choices("0123456789", k=rng.randint(1, 3)))
        by_digit = " ".join(num2words(int(digit)) for digit in decimals)
        yield ("decimal", number, decimals), [f"{number}.{decimals}", f"{words} point {by_digit}"]
    for year in range(1300, 2100):
        yield ("number", year), [str(year), num2words(year, to="year")]
    for _ in range(200):
        digits = "".join(rng.choices("0123456789", k=rng.randint(4, 10)))
        value = digits if digits[0] == "0" else int(digits)
        yield ("number", value), [digits, " ".join(num2words(int(digit)) for digit in digits)]


def test_a_numbers_forms_all_match_and_match_no_other_number():
    values = {}
    for value, texts in forms(random.Random(0)):
        normalized = {misheard.normalize(f"we saw {text} there", "en") for text in texts}
        assert len(normalized) == 1, texts
        assert values.setdefault(normalized.pop(), value) == value


def test_any_jumble_is_normalised_and_keeps_its_ordinary_words():
    rng = random.Random(0)
    pieces = "one twenty oh hundred million point and a half first third 5 05 1.5 3:05 $ £ % - , . "
    pieces += "k – no second hundreds "
    pieces += "minus dollars cents to double nineties may um mm hmm uh huh a b c's re st # ° / cat"
    for _ in range(4000):
        chosen = rng.choices(pieces.split(), k=rng.randint(1, 7))
        text = "".join(piece + rng.choice(["", " ", " ", " "]) for piece in chosen)
        normalized = misheard.normalize(text, "en")
        assert normalized.count("cat") == text.count("cat"), text
        assert normalized.isprintable(), text
        assert normalized == " ".join(normalized.lower().split()), text
