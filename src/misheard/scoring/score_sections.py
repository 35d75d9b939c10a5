"""A score's totals and groups, as lines and tables for people."""

from collections.abc import Iterator, Mapping

from misheard.data.catalogue import headings, labelled, listed, say
from misheard.data.counts import Counts, format_counts, format_rate
from misheard.data.tables import FixedForm, Table, display_width, figures_table, paragraph, percent
from misheard.scoring.result import Result

_WRAPPERS_SHOWN = 3


def summary_of(
    score: Result,
    mixed: Mapping[str, Counts],
    is_latin: bool,
    wrappers: Mapping[str, int],
    spoken: Result | None,
) -> FixedForm:
    """The totals, with those of any `mixed` scripts, wrappers removed and rate as spoken."""
    kaldi_lines = [
        f"%SER {percent(score.ser)} [ {score.sentence_errors} / {score.sentences} ]",
        say("summary.sentences", count=score.sentences, missing=len(score.missing)),
    ]
    facts = paragraph([*kaldi_lines, *_facts(score, is_latin, wrappers, spoken)])
    scripts = {say(f"script.{name}"): counts for name, counts in mixed.items()}
    lines = [f"%{score.metric} {format_counts(score)}", facts]
    if scripts:
        lines.append(say("summary.scripts"))
    for name, counts in scripts.items():
        lines.append(f"  {name}{' ' * (6 - display_width(name))} {format_counts(counts, 6)}")
    table = counts_table("", score.metric, {say("all"): score, **scripts})
    return FixedForm("\n".join(lines), [table, facts])


def _facts(
    score: Result, is_latin: bool, wrappers: Mapping[str, int], spoken: Result | None
) -> Iterator[str]:
    yield labelled(say("signature"), str(score.signature))
    # Beside other scripts than Latin, MER often stands for the mixed error rate.
    mer = f"{percent(score.mer)}%" + ("" if is_latin else say("summary.mer"))
    yield f"MER {mer}, WIL {percent(score.wil)}%, WIP {percent(score.wip)}%"
    if score.sentences and not score.ref_len:
        tokens = "unit.character" if score.settings.tokenization.unit == "char" else "unit.word"
        invented = f"{score.insertions / score.sentences:.1f}"
        yield say("silent.invented", count=invented, tokens=say(tokens))
    if named := [f'"{wrapper}" ({count})' for wrapper, count in wrappers.items()]:
        if rest := named[_WRAPPERS_SHOWN:]:
            named[_WRAPPERS_SHOWN:] = [say("summary.more", count=len(rest))]
        yield labelled(say("summary.wrappers"), listed(named))
    if spoken:
        flag = f"--normalize {spoken.settings.normalization.profile}"
        title = say("spoken.profile", profile=flag)
        yield labelled(title, f"{spoken.metric} {format_counts(spoken)}")


def counts_table(title: str, metric: str, parts: Mapping[str, Counts]) -> Table:
    rows = [(name, format_rate(x), x.errors, *x.as_row()) for name, x in parts.items()]
    counts = headings("errors", "tokens", "short.sub", "short.del", "short.ins")
    return figures_table([title, f"%{metric}", *counts], rows)
