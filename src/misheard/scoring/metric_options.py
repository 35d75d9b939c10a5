"""The metrics' own options, which users give beside the others.

Settings hold them inside `metrics`, so that a score that drops a metric drops its options too.
"""

from collections.abc import Mapping
from typing import Any

from misheard.errors import InputError
from misheard.scoring.metric import METRICS
from misheard.scoring.options import OPTIONS, Option
from misheard.scoring.settings import read_metrics

# Besides `OPTIONS`: the flags and parameters of the commands and functions that take a metric.
RESERVED = """
    allow_commands apply audio baseline batch_size by cache capitalization color concurrency
    condition csv csv_table dataset device embed_audio errors_only fail_on_regression files
    glm_encoding help hotwords hotwords_out html hyp hyps id ids json lang latex markdown
    max_increase max_rate metric metric_options model model_version name nbest no_alternatives
    no_cache no_ignore_spacing other_ref output partials path paths price punctuation rank_by ref
    results resume rtfx save scheduler seed set severity_model shards shared sort sources
    speakers_file systems title top train train_speakers_file utt2spk utterance_keywords vocabulary
    width without worst
""".split()


def options_of(metric: str) -> Mapping[str, Option]:
    """A metric's options, if none has the name of one of ours."""
    options = METRICS.require(metric).options
    for name, option in options.items():
        for spelling in (name, option.repeated.lstrip("-").replace("-", "_")):
            if spelling in OPTIONS or spelling in RESERVED:
                raise InputError(
                    f"the metric {metric} has an option {spelling!r}, which misheard has too; "
                    f"rename it in its package, such as to '{metric}_{spelling}'"
                )
    return options


def installed_options() -> dict[str, Option]:
    """Those of every installed metric. This is slow, so ask only about a name that is not ours."""
    return {name: each for metric in METRICS for name, each in options_of(metric).items()}


def gather_metric_options(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords for `make_settings`: each metric's own are moved under its name in `metrics`."""
    gathered = dict(keywords)
    if keywords.get("metrics") is not None:
        gathered["metrics"] = read_metrics(keywords["metrics"])
        for metric, known in gathered["metrics"].items():
            given = {name: keywords[name] for name in options_of(metric) if name in keywords}
            gathered["metrics"][metric] = METRICS[metric].option_values(known | given)
            for name in given:
                gathered.pop(name, None)
    for name in gathered.keys() - OPTIONS.keys():
        for metric in METRICS:
            if name in METRICS[metric].options:
                raise InputError(f"{name} is an option of a metric; add --metric {metric}")
    return gathered
