"""The options of a run. They give the Python keywords, their help and the flags."""

from collections.abc import Mapping
from typing import Annotated, Any, TypedDict

from misheard.errors import InputError, quote
from misheard.formats.source import Path
from misheard.scoring.options import Option, PairOptions, table_of


class RunOptions(TypedDict, total=False):
    """How and where any model is run."""

    resume: Annotated[
        bool, Option(help="continue a run that was interrupted or had failures", default=False)
    ]
    cache: Annotated[
        Path | bool,
        Option(help="the store's folder; True for the usual one, False for none", default=True),
    ]
    device: Annotated[
        str | None,
        Option(takes="NAME", help="cpu or cuda:0, say; by default a GPU, if there is one"),
    ]
    batch_size: Annotated[
        int | None,
        Option(
            takes="N",
            help="clips in one call to a model; by default the back end's choice",
            parse=int,
        ),
    ]
    concurrency: Annotated[
        int | None,
        Option(
            takes="N",
            help="requests to a server at once, 4 by default; or runs of a command, 1 by default",
            parse=int,
        ),
    ]
    scheduler: Annotated[str | None, Option(takes="ADDRESS", help="work on this Dask cluster")]


class ModelRunOptions(RunOptions, total=False):
    """How one model is run."""

    model_version: Annotated[
        str | None,
        Option(
            takes="TEXT",
            help="lets a server's, command's or function's results be reused, until it changes",
        ),
    ]


class TuneOptions(ModelRunOptions, PairOptions, total=False):
    """How one model is run and scored."""


RUN_OPTIONS = table_of(ModelRunOptions)


def checked_run(given: Mapping[str, Any], kind: type = ModelRunOptions) -> dict[str, Any]:
    """Every option of a class, with its default unless it is given. Bad values are refused."""
    defaults = {name: option.default for name, option in table_of(kind).items()}
    if unknown := given.keys() - defaults.keys():
        raise TypeError(f"unknown keyword {min(unknown)!r}; a run takes {', '.join(defaults)}")
    run = {**defaults, **given}
    for name in ("batch_size", "concurrency"):
        if run[name] is not None and (type(run[name]) is not int or run[name] < 1):
            raise InputError(f"{name} must be a whole number above 0, not {quote(run[name])}")
    if run["cache"] is None:
        raise InputError("cache is a folder, True for the default one, or False for none")
    if run["resume"] and run["cache"] is False:
        raise InputError("a run is resumed from the store; leave out --no-cache")
    if run["concurrency"] and run["scheduler"]:
        raise InputError("on a cluster each worker decodes one batch; leave out --concurrency")
    return run
