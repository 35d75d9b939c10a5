"""The profile `en`."""

from misheard.text.languages.digit_strings import DigitStrings
from misheard.text.languages.english import terms
from misheard.text.languages.english.bonding import english_bonds
from misheard.text.languages.english.negations import NEGATIONS
from misheard.text.languages.english.number_words import is_numeric
from misheard.text.languages.english.rewrite import normalize_english
from misheard.text.languages.english.spoken_forms import english_readings
from misheard.text.languages.english.words import HESITATIONS
from misheard.text.languages.language import Language
from misheard.text.languages.spoken_addresses import ENGLISH_MARKS

_DICTATED = {
    **ENGLISH_MARKS,
    "+": "plus",
    "0": "oh|o",
    "double": "double",
    "triple": "triple|treble",
}

ENGLISH = Language(
    "en",
    "English",
    kept_whole=NEGATIONS,
    version="3",
    hesitations=HESITATIONS,
    negations=NEGATIONS,
    is_number=is_numeric,
    steps=normalize_english,
    written_readings=english_readings,
    bonds=english_bonds,
    lexicon=f"{__package__}.lexicon:EnglishLexicon",
    dictated=_DICTATED,
    regroupings=[DigitStrings(_DICTATED)],
    affirmations=terms.AFFIRMATIONS,
    refusals=terms.REFUSALS,
    opposites=terms.OPPOSITES,
    number_at=terms.multipliers_at,
    number_terms=terms.english_terms,
)
