"""Evaluate speech recognition: how wrong a recogniser is, why, and whether a change helped.

>>> import misheard
>>> misheard.wer("The cat sat down.", "the bat sat down")
0.25
"""

from typing import TYPE_CHECKING

from misheard.version import VERSION as __version__

if TYPE_CHECKING:
    from misheard.analysis.comparison.comparison import compare
    from misheard.analysis.comparison.leaderboard.board import Leaderboard
    from misheard.analysis.comparison.leaderboard.building import leaderboard
    from misheard.analysis.comparison.results import Comparison
    from misheard.analysis.errors.analysis import Analysis, analyze
    from misheard.analysis.errors.audit import Audit, audit
    from misheard.analysis.leakage import leakage
    from misheard.data.alignment import Alignment, Step
    from misheard.data.counts import Counts
    from misheard.data.segments import Segment, Word
    from misheard.data.transcripts import Transcripts
    from misheard.errors import InputError
    from misheard.formats.format_table import Format
    from misheard.formats.glm import read_glm
    from misheard.formats.reading import read
    from misheard.formats.word_lists import read_rules
    from misheard.pairing.files import read_pair
    from misheard.recognition.augmentation import augment
    from misheard.recognition.backends.protocol import Backend, Hypothesis
    from misheard.recognition.benchmark.benchmarking import benchmark
    from misheard.recognition.clips import read_audio
    from misheard.recognition.conditions import parse_condition
    from misheard.recognition.correction.api import correct
    from misheard.recognition.outcomes import Transcription
    from misheard.recognition.rescoring.rescorer import rescore
    from misheard.recognition.transcription import Transcriber, transcribe
    from misheard.recognition.tuning.running import tune
    from misheard.report.html_report import write_report
    from misheard.report.runs import write_benchmark, write_tuning
    from misheard.scoring.api import align, cer, distance, normalize, score, severity, wer
    from misheard.scoring.diarization import Diarization
    from misheard.scoring.metric import Metric
    from misheard.scoring.options import Option
    from misheard.scoring.score import Score
    from misheard.scoring.shard_files import score_shards
    from misheard.scoring.storing import load, save
    from misheard.scoring.utterances import Utterance
    from misheard.text.languages.language import Language
    from misheard.text.rules import Rules

# Each is imported on first use, so that a command loads only what it needs.
_NAMES = {
    "analysis.errors.analysis": "Analysis analyze",
    "analysis.comparison.comparison": "Comparison compare",
    "analysis.comparison.leaderboard.building": "leaderboard",
    "analysis.comparison.leaderboard.board": "Leaderboard",
    "analysis.errors.audit": "Audit audit",
    "analysis.leakage": "leakage",
    "scoring.storing": "load save",
    "errors": "InputError",
    "formats.glm": "read_glm",
    "formats.reading": "read",
    "pairing.files": "read_pair",
    "data.segments": "Segment Word",
    "data.transcripts": "Transcripts",
    "formats.word_lists": "read_rules",
    "recognition.augmentation": "augment",
    "recognition.backends.protocol": "Backend Hypothesis",
    "recognition.benchmark.benchmarking": "benchmark",
    "recognition.clips": "read_audio",
    "recognition.conditions": "parse_condition",
    "recognition.correction.api": "correct",
    "recognition.outcomes": "Transcription",
    "recognition.rescoring.rescorer": "rescore",
    "scoring.shard_files": "score_shards",
    "recognition.transcription": "Transcriber transcribe",
    "recognition.tuning.running": "tune",
    "report.html_report": "write_report",
    "report.runs": "write_benchmark write_tuning",
    "data.alignment": "Alignment Step",
    "scoring.api": "align cer distance normalize score severity wer",
    "data.counts": "Counts",
    "scoring.score": "Score",
    "scoring.diarization": "Diarization",
    "scoring.metric": "Metric",
    "scoring.options": "Option",
    "formats.format_table": "Format",
    "text.languages.language": "Language",
    "scoring.utterances": "Utterance",
    "text.rules": "Rules",
}

__all__ = [
    "Alignment",
    "Analysis",
    "Audit",
    "Backend",
    "Comparison",
    "Counts",
    "Diarization",
    "Format",
    "Hypothesis",
    "InputError",
    "Language",
    "Leaderboard",
    "Metric",
    "Option",
    "Rules",
    "Score",
    "Segment",
    "Step",
    "Transcriber",
    "Transcription",
    "Transcripts",
    "Utterance",
    "Word",
    "__version__",
    "align",
    "analyze",
    "audit",
    "augment",
    "benchmark",
    "cer",
    "compare",
    "correct",
    "distance",
    "leaderboard",
    "leakage",
    "load",
    "normalize",
    "parse_condition",
    "read",
    "read_audio",
    "read_glm",
    "read_pair",
    "read_rules",
    "rescore",
    "save",
    "score",
    "score_shards",
    "severity",
    "transcribe",
    "tune",
    "wer",
    "write_benchmark",
    "write_report",
    "write_tuning",
]


def __getattr__(name: str) -> object:
    # Not at the top, where the command would pay for it.
    from misheard.lazy import import_name

    return import_name(globals(), _NAMES, name)


def __dir__() -> list[str]:
    return __all__
