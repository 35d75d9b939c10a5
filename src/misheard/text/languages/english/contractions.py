"""Contractions, written out. A noun's 's may be a possessive, so it stays."""

WHOLE = {
    "won't": "will not",
    "can't": "can not",
    "cannot": "can not",
    "shan't": "shall not",
    "ain't": "ain't",
    "let's": "let us",
    "y'all": "you all",
    "gonna": "going to",
    "wanna": "want to",
    "gotta": "got to",
    "kinda": "kind of",
    "sorta": "sort of",
    "outta": "out of",
    "lemme": "let me",
    "gimme": "give me",
    "dunno": "do not know",
    "coulda": "could have",
    "shoulda": "should have",
    "woulda": "would have",
    "alright": "all right",
}
_ENDINGS = {"re": "are", "ve": "have", "ll": "will", "m": "am"}
_PRONOUNS = frozenset("he she it that there here what who where when why how".split())
_SUBJECTS = _PRONOUNS | {"i", "you", "we", "they"}
ADVERBS = frozenset(
    "actually already also always certainly ever just never not obviously only really".split()
)
# Participles that hardly ever follow "is".
AFTER_HAS = frozenset("been got gotten had become come gone happened".split())
_AFTER_HAD = frozenset(
    "been better got gotten had done gone seen taken given known made said told left found heard "
    "thought brought bought lost met paid sent spent written forgotten".split()
)
# The verb after one of these tells "has" from "is", and "had" from "would".
AMBIGUOUS = frozenset([*(f"{word}'s" for word in _PRONOUNS), *(f"{word}'d" for word in _SUBJECTS)])


def expand(token: str) -> str | None:
    """The words that a contraction stands for, or None if the token is not one."""
    if token in AMBIGUOUS:
        return expand_before(token, [])
    stem, _, ending = token.rpartition("'")
    if token in WHOLE or not stem:
        return WHOLE.get(token)
    if ending == "t" and len(stem) > 2 and stem.endswith("n"):
        return f"{stem[:-1]} not"
    if ending in _ENDINGS and stem.count("'") < 3:
        return f"{expand(stem) or stem} {_ENDINGS[ending]}"
    return None


def expand_before(token: str, following: list[str]) -> str:
    """The words that one of `AMBIGUOUS` stands for, where these words follow it."""
    verb = next((word for word in following if word not in ADVERBS), "")
    if token[-1] == "s":
        return token[:-2] + (" has" if verb in AFTER_HAS else " is")
    past = verb in _AFTER_HAD or (verb.endswith("ed") and not verb.endswith("eed"))
    return token[:-2] + (" had" if past else " would")
