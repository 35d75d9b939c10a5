"""For each finding, one thing to try and a command that helps with it.

The sentences are in the catalogue, under `advice.` and the finding's name.
"""

from __future__ import annotations

import shlex
from collections import Counter
from typing import NamedTuple

from misheard.data.catalogue import say
from misheard.scoring.judging.differences import Error
from misheard.scoring.judging.judges import Judges
from misheard.scoring.score import Score

_CLIPS_TO_SHOW = 3
_SCORE, _ANALYZE = "misheard score REF HYP", "misheard analyze REF HYP"
_CLIPS = "misheard align REF HYP {clips}"
_WORST = "misheard align REF HYP --worst 10 --sort severity"
_HOTWORDS = f"{_ANALYZE} --hotwords-out hotwords.txt"
_RESCORE = (
    "misheard tune REF --nbest NBEST --scores SCORES --set lm=MODEL --grid lm_weight=0.3,0.6,1"
)
_COMMANDS = {
    "wrapper": f"{_SCORE} --strip-wrappers",
    "loop": _CLIPS,
    "wrong_language": _CLIPS,
    "reworded": _CLIPS,
    "reference": _CLIPS,
    "hallucination": _CLIPS,
    "meaning": _WORST,
    "backchannel": f"{_SCORE} --rules rules.txt",
    "dropped_stretch": _CLIPS,
    "dropped_words": _CLIPS,
    "hesitation": f"{_SCORE} --normalize {{profile}}",
    "disfluency": f"{_SCORE} --normalize {{profile}} --ignore-disfluencies",
    "word_boundary": f"{_SCORE} --ignore-spacing",
    "formatting": f"{_SCORE} --normalize {{profile}}",
    "other_spelling": f"{_SCORE} --rules rules.txt",
    "unspoken_notes": _CLIPS,
    "out_of_vocabulary": _HOTWORDS,
    "number": _WORST,
    "word_ending": _CLIPS,
    "rare_word": _HOTWORDS,
    "confused_sounds": f"{_ANALYZE} --by speaker",
    "function_word": _WORST,
}
_MENDED_BY_RESCORING = ("word_ending", "sound_alike")


class Advice(NamedTuple):
    lever: str
    command: str = ""


def advise(name: str, errors: list[Error], score: Score, judges: Judges, has_nbest: bool) -> Advice:
    """What to try for a finding. It never adds an option that the score already has."""
    options = score.settings.normalization
    language = judges.of(errors[0].id).lexicon.language
    if has_nbest and name in _MENDED_BY_RESCORING:
        return Advice(say(f"advice.{name}.nbest"), _RESCORE)
    if name == "other_spelling" and "by_reading" in language.options and not options.by_reading:
        command = f"{_SCORE} --normalize {language.code} --by-reading"
        return Advice(say("advice.other_spelling.by_reading"), command)
    if name == "hesitation" and options.keep_hesitations:
        return Advice(say("advice.hesitation.kept"))
    if name == "disfluency" and options.ignore_disfluencies:
        return Advice(say("advice.disfluency.ignored"))
    counts = Counter([error.id for error in errors])
    worst = sorted(counts, key=lambda key: (-counts[key], str(key)))[:_CLIPS_TO_SHOW]
    clips = shlex.join(f"--id={key}" for key in worst)
    command = _COMMANDS.get(name, "").format(profile=judges.profile or "basic", clips=clips)
    return Advice(say(f"advice.{name}"), command)
