"""How wrong a speech recogniser is: error rates and alignments, for Chinese and English alike.

>>> import misheard
>>> misheard.wer("The cat sat down.", "the bat sat down")
0.25
"""

from misheard.errors import InputError
from misheard.formats.reading import read, read_pair
from misheard.formats.transcripts import Transcripts
from misheard.scoring.alignment import Alignment, Step
from misheard.scoring.api import align, cer, distance, score, wer
from misheard.scoring.counts import Counts
from misheard.scoring.score import Score
from misheard.scoring.utterances import Utterance
from misheard.text.tokenizer import normalize
from misheard.version import VERSION as __version__

__all__ = [
    "Alignment",
    "Counts",
    "InputError",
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
    "score",
    "wer",
]
