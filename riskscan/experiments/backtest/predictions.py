"""Scoring every case with what was known before it, by riskscan and by each baseline."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from riskscan.attributes.tables import Rows
from riskscan.experiments.backtest.cases import Cases, ledger_at
from riskscan.experiments.backtest.rivals import highest_in_functions, paper_predictions, rival_predictions
from riskscan.history.ledger import Ledger
from riskscan.learn.logistic import sigmoid
from riskscan.ranking.model import Prior, names_in
from riskscan.ranking.paper.model import fit_paper_model
from riskscan.ranking.workspace import Workspace

RISKSCAN = "riskscan"
PAPER = "static log-NB"
COMPLEXITY_RULE = "v(g) > 10"
MEASURED_LINES = 250_000
"""How much code lizard reads for the cases themselves."""
_LARGEST_SAMPLED_UNIT = MEASURED_LINES // 20
_COMPLEXITY_LIMIT = 10
_FITS_PER_PAPER_FIT = 5
"""Each fit of the paper's model traces fixes to the functions of several past trees."""


class Scores(NamedTuple):
    values: np.ndarray
    flagged: np.ndarray | None = None
    """None for a score with no threshold of its own."""
    worth: np.ndarray | None = None
    """As for a `Baseline`."""
    needs_lizard: bool = False

    def take(self, which: np.ndarray) -> "Scores":
        flagged, worth = (None if each is None else each[which] for each in (self.flagged, self.worth))
        return Scores(self.values[which], flagged, worth, self.needs_lizard)


class Predictions(NamedTuple):
    rows: Rows
    scores: dict[str, Scores]
    is_measured: np.ndarray
    """The rows that lizard read, once the paper's model could be fitted. Static scores mean nothing elsewhere."""


def predict(
    workspace: Workspace,
    ledger: Ledger,
    cases: Cases,
    prior: Prior,
    learners: Sequence[str] = (),
    static_baselines: bool = True,
    measures_all: bool = False,
) -> Predictions:
    count, groups = len(cases.rows), workspace.settings.attributes
    other_names = names_in(cases.groups, [group for group in groups if group != "static"])
    is_static = not other_names
    with_lizard = static_baselines or is_static or "mccabe" in learners
    is_measured = _sampled(cases.rows) if with_lizard and not measures_all else np.full(count, measures_all)
    measured = cases.measure(np.flatnonzero(is_measured))

    def empty(needs_lizard: bool) -> Scores:
        return Scores(np.zeros(count), np.zeros(count, dtype=bool), needs_lizard=needs_lizard)

    scores = {RISKSCAN: empty(is_static)}
    scores |= {name: Scores(each.scores, None, each.worth) for name, each in cases.baselines.items()}
    if static_baselines:
        scores[PAPER] = empty(needs_lizard=True)
        complexity = highest_in_functions(measured, ["cyclomatic_complexity"])[:, 0]
        scores[COMPLEXITY_RULE] = Scores(complexity, complexity > _COMPLEXITY_LIMIT, needs_lizard=True)
    scores |= {learner: empty(is_static or learner == "mccabe") for learner in learners}

    fits = np.unique(cases.rows.facts["fit"])
    paper, has_paper = None, np.zeros(count, dtype=bool)
    for done, position in enumerate(fits):
        workspace.progress("Replaying history", done, len(fits))
        then, is_due = ledger_at(workspace, ledger, int(position)), cases.rows.facts["fit"] == position
        due = measured.take(is_due)
        model = cases.train(then, prior)
        log_odds = model.additive.log_odds(due.rows.matrix(model.additive.names))
        found = {RISKSCAN: (sigmoid(log_odds), log_odds >= cases.alert_cut(model, log_odds, prior))}
        if static_baselines and (paper is None or done % _FITS_PER_PAPER_FIT == 0):
            paper = fit_paper_model(workspace, then, then.totals.size, then.totals.day) or paper
        if paper:
            found[PAPER], has_paper = paper_predictions(paper, due), has_paper | is_due
        if learners:
            past, names = cases.past(then, is_static), other_names or names_in(cases.groups, groups)
            found |= {learner: rival_predictions(learner, names, past, due) for learner in learners}
        for name, (values, flagged) in found.items():
            np.place(scores[name].values, is_due, values)
            np.place(np.asarray(scores[name].flagged), is_due, flagged)
    if not paper:
        scores.pop(PAPER, None)
    return Predictions(measured.rows, scores, is_measured & has_paper if paper else is_measured)


def _sampled(rows: Rows) -> np.ndarray:
    """Whole units, in an order that no outcome bears on, until lizard has enough to read."""
    units, unit = np.unique(rows.facts["unit"], return_inverse=True)
    lengths = np.bincount(unit, rows.facts["length"])
    if lengths.sum() <= MEASURED_LINES:
        return np.ones(len(rows), dtype=bool)
    order = np.argsort([zlib.crc32(b"%d" % each) for each in units], kind="stable")
    order = order[lengths[order] <= _LARGEST_SAMPLED_UNIT]
    return np.isin(unit, order[np.cumsum(lengths[order]) <= MEASURED_LINES])
