"""The English words that deny something. Other profiles read them without loading all of `en`."""

NEGATIONS = frozenset(
    """not no never none nothing nobody nowhere neither nor without dunno ain't n't
    dont doesnt didnt isnt arent wasnt werent cant couldnt wouldnt shouldnt""".split()
)
