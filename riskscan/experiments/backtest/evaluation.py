"""The backtest as a whole, and its verdict."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from riskscan.errors import RiskscanError
from riskscan.experiments.backtest.cases import Cases, EditCases, FileCases
from riskscan.experiments.backtest.comparison import Band, Comparison, calibration, compare
from riskscan.experiments.backtest.predictions import RISKSCAN, predict
from riskscan.ranking.model import Prior, names_in
from riskscan.ranking.workspace import Workspace

DECIDING_MEASURES = ("auc", "recall_at_20")
FEWEST_BUGGY_UNITS = 15


class Evaluation(NamedTuple):
    kind: str
    """What was judged: "edits" or "files"."""
    fits: int
    days: tuple[float, float] | None
    """Of the first and the last row that was judged."""
    overall: Comparison
    sample: Comparison | None
    """Every score on the rows that lizard read; None if that is no row, or the rows of `overall`."""
    calibration: list[Band]
    """All the rows of `overall`, then each band of risk."""

    @property
    def baseline(self) -> str:
        """The score that costs nothing to know, which riskscan has to beat."""
        return "lines added" if self.kind == "edits" else "file size"

    def standing(self, name: str, measure: str) -> int:
        """1 if riskscan is ahead of that score beyond chance, -1 if it is behind, else 0."""
        lead = self.overall.results[name].lead[measure]
        return (lead.low > 0) - (lead.high < 0)

    def verdict(self, name: str) -> str:
        """Against that score: better, mixed, no better, worse, or too few fixes."""
        if self.overall.buggy_units < FEWEST_BUGGY_UNITS or not self.overall.results:
            return "too few fixes"
        standings = {self.standing(name, measure) for measure in DECIDING_MEASURES}
        if 1 in standings:
            return "mixed" if -1 in standings else "better"
        return "worse" if -1 in standings else "no better"


def evaluate(
    workspace: Workspace,
    prior: Prior,
    *,
    whole_files: bool = False,
    learners: Sequence[str] = (),
    static_baselines: bool = True,
    measures_all: bool = False,
) -> Evaluation:
    """Backtest the workspace's history. `learners` are names of the catalog, to compare with.

    lizard reads every judged row with `measures_all`, else a sample for the `static_baselines`, else none.
    The static attributes of the others count as usual.
    """
    ledger = workspace.ledger()
    cases: Cases = (FileCases if whole_files else EditCases)(workspace, ledger)
    if not names_in(cases.groups, workspace.settings.attributes):
        raise RiskscanError(
            f"Those attributes say nothing about {cases.kind}; give --attributes some of {','.join(cases.groups)}."
        )
    if (chosen := workspace.settings.learner) != "weighted-nb":
        workspace.note(f"The settings choose {chosen}, but the row named riskscan is always weighted-nb.")
    everything = predict(workspace, ledger, cases, prior, learners, static_baselines, measures_all)
    measured_rows = everything.rows.take(everything.is_measured)
    measured = {name: each.take(everything.is_measured) for name, each in everything.scores.items()}
    if everything.is_measured.all() or everything.scores[RISKSCAN].needs_lizard:
        rows, scores, sample = measured_rows, measured, None
    else:
        rows = everything.rows
        scores = {name: each for name, each in everything.scores.items() if not each.needs_lizard}
        sample = compare(measured_rows, measured, workspace.progress) if len(measured_rows) else None
    days = rows.facts["day"]
    return Evaluation(
        kind=cases.kind,
        fits=len(np.unique(rows.facts["fit"])),
        days=(float(days.min()), float(days.max())) if len(days) else None,
        overall=compare(rows, scores, workspace.progress),
        sample=sample,
        calibration=calibration(rows, scores[RISKSCAN].values),
    )
