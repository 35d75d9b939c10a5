"""The page's leaderboard, which it can show without reading any test set."""

from __future__ import annotations

from misheard.analysis.comparison.leaderboard.board import Leaderboard
from misheard.data.catalogue import labelled
from misheard.data.description import Fields
from misheard.report.page_data.metrics_data import headline_data
from misheard.report.page_data.verdicts_data import rate_data, unit_of
from misheard.scoring.metric import Metric


def leaderboard_data(board: Leaderboard) -> Fields:
    """Each system's `cells` are in the order of the sets, with None for one that it lacks."""
    sets = [
        {
            "name": name,
            "metric": comparison.metric,
            "unit": unit_of(next(iter(scores.values()))),
            "judged_as_spoken": comparison.judged_as_spoken,
            "averaged": name in board.averaged,
            "best": comparison.best,
        }
        for name, scores, comparison in board.sets.values()
    ]
    by, systems = board.rank_by, []
    for standing in board.systems:
        fields = standing._asdict()
        own = fields.pop("sets")
        cells = [
            cell
            and rate_data(cell)
            | {"missing": len(cell.missing)}
            | {"metrics": {name: headline_data(name, x) for name, x in cell.metrics.items()}}
            for cell in map(own.get, board.sets)
        ]
        fields |= {"cells": cells, "tied_ranks": board.tied_ranks(standing)}
        systems.append(fields | {"shown": by and by.show(standing.metric_average)})
    return {
        "sets": sets,
        "systems": systems,
        "lead": board.lead(),
        "notes": [*board.unaveraged(), *board.unranked()],
        "has_average": board.has_average,
        "rank_by": by and {"name": by.name, "unit": by.unit, "title": _title(by)},
        "pareto": board.pareto,
        "judged_as_spoken": board.judged_as_spoken,
    }


def _title(by: Metric) -> str:
    return labelled(by.heading, by.title_of(str(by.headline)))
