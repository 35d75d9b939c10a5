"""The languages that have a normalisation profile, by code."""

from typing import TYPE_CHECKING

from misheard.registry import Registry

if TYPE_CHECKING:
    from misheard.text.languages.language import Language

# CLDR can spell out numbers in these. For any other, ICU would silently answer in English.
SPELLED_BY_CLDR = """
af ak am ar az be bg bs ca ccp chr cs cy da de ee el eo es et fa ff fi fil fo fr ga gu he hi hr hu
hy id is it ka kk kl km ko ky lb lo lrc lt lv mk ms mt my nb ne nl nn no pl pt qu ro ru se sk sl sq
sr su sv sw ta th tr uk vec vi
""".split()
STANDARD_CODES = SPELLED_BY_CLDR + "bn eu gl ha jv kn ml mn mr pa so te ur uz yo".split()

LANGUAGES: "Registry[Language]" = Registry(
    "language",
    "misheard.languages",
    {
        "en": f"{__name__}.english.profile:ENGLISH",
        "zh": f"{__name__}.chinese.profile:MANDARIN",
        "yue": f"{__name__}.chinese.cantonese:CANTONESE",
        "ja": f"{__name__}.japanese:JAPANESE",
        **{code: f"{__name__}.standard.profile:{code}" for code in sorted(STANDARD_CODES)},
    },
)
