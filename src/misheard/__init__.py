"""How wrong a speech recogniser is: error rates and alignments, for Chinese and English alike.

>>> import misheard
>>> misheard.wer("The cat sat down.", "the bat sat down")
0.25
"""

from misheard.errors import InputError
from misheard.formats.reading import read, read_pair
from misheard.formats.transcripts import Transcripts
from misheard.formats.word_lists import read_rules
from misheard.scoring.alignment import Alignment, Step
from misheard.scoring.api import align, cer, distance, normalize, score, wer
from misheard.scoring.counts import Counts
from misheard.scoring.score import Score
from misheard.scoring.utterances import Utterance
from misheard.text.rules import Rules
from misheard.version import VERSION as __version__

__all__ = [
    "Alignment",
    "Counts",
    "InputError",
    "Rules",
    "Score",
    "Step",
    "Transcripts",
    "Utterance",
    "__version__",
    "align",
    "cer",
    "distance",
    "normalize",
    "read",
    "read_pair",
    "read_rules",
    "score",
    "wer",
]
