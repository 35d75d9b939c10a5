"""The English words that carry a value or an answer, as the profile writes them."""

from collections.abc import Iterator

from misheard.text.languages.digit_strings import Group
from misheard.text.languages.english.number_words import MONTHS, MULTIPLIERS
from misheard.text.languages.number_terms import Term, listed, measures

AFFIRMATIONS = frozenset("yes yeah yep yup yea aye uhhuh mhm".split())
REFUSALS = frozenset("no nope nah naw uhuh".split())
OPPOSITES = """
    left|right before|after above|below over|under up|down upper|lower inside|outside
    internal|external front|back anterior|posterior north|south east|west on|off
    more|less more|fewer most|least high|low higher|lower highest|lowest maximum|minimum max|min
    better|worse best|worst good|bad early|late earlier|later first|last next|last always|sometimes
    once|twice daily|weekly weekly|monthly morning|evening yesterday|tomorrow hot|cold
    positive|negative true|false right|wrong correct|incorrect valid|invalid normal|abnormal
    regular|irregular possible|impossible legal|illegal active|inactive complete|incomplete
    able|unable well|unwell safe|unsafe sure|unsure paid|unpaid lock|unlock agree|disagree
    continue|discontinue connect|disconnect like|dislike benign|malignant acute|chronic
    symptomatic|asymptomatic typical|atypical start|stop started|stopped open|close open|closed
    buy|sell bought|sold credit|debit deposit|withdraw profit|loss gain|loss gained|lost won|lost
    rise|fall rose|fell add|remove accept|reject accepted|rejected approved|denied pass|fail
    increas-|decreas- includ-|exclud- import-|export- inhal-|exhal- enabl-|disabl-
    activat-|deactivat- hyper-|hypo- tachy-|brady- micro-|macro- intra-|extra- pre-|post-
    over-|under- up-|down- un-|- non-|-
""".split()

_MONTHS_THAT_ARE_VERBS = ("march", "may")
_ROLES = {
    "currency": "dollars|dollar|bucks cents|cent pounds|pound|quid pence paise",
    "unit": """percent degrees|degree kilograms|kilos|kilo
        celsius|centigrade|degreescelsius|degreescentigrade fahrenheit|degreesfahrenheit
        inches|inch stone|stones units|unit tablets|tablet
        days|day weeks|week months|month years|year""",
    "sign": "minus|negative",
    "link": "to over per point",
    "filler": "of the",
    "weekday": "monday tuesday wednesday thursday friday saturday sunday",
    "clock": "o'clock",
    "part_of_day": "am pm",
    "part_of_hour": "half quarter",
    "past": "past",
}


def english_terms() -> Iterator[Term]:
    yield from listed(_ROLES)
    for number, name in enumerate(MONTHS, 1):
        role = "doubtful_month" if name in _MONTHS_THAT_ARE_VERBS else "month"
        yield Term(role, str(number), [name])
    for term in measures("en"):
        yield term._replace(names=[*term.names, term.value.removesuffix("s") or term.value])


def multipliers_at(tokens: list[str], start: int) -> Group | None:
    """A number such as "hundred million". The profile writes every other number as a figure."""
    stop = start
    while stop < len(tokens) and tokens[stop] in MULTIPLIERS:
        stop += 1
    if stop == start:
        return None
    value = "1" + "0" * sum(MULTIPLIERS[word] for word in tokens[start:stop])
    return Group(start, stop, value, (value,), in_words=True)
