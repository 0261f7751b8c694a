"""What was learned from a history, for `train`."""

import math
from typing import NamedTuple

from riskscan.ranking.levels import LEVELS, risk_of
from riskscan.ranking.model import Evidence
from riskscan.ranking.training.cached import edit_model
from riskscan.ranking.workspace import Workspace


class Influence(NamedTuple):
    attribute: str
    odds_factor: float
    """The odds at the attribute's riskiest value over those at its safest."""
    rises: bool
    """Whether its riskiest value is the larger of the two."""


class Training(NamedTuple):
    learner: str
    commits: int
    older_commits: int
    fixes: int
    first_day: float
    last_day: float
    evidence: Evidence
    cuts: dict[str, dict[str, float]]
    influences: list[Influence]
    """Strongest first."""


def training_summary(workspace: Workspace) -> Training:
    ledger = workspace.ledger()
    model, totals = edit_model(workspace, ledger), ledger.totals
    influences = []
    for curve in model.additive.curves:
        terms = [curve.weight * ratio for ratio in curve.ratios]
        factor = round(math.exp(max(terms) - min(terms)), 2)
        influences.append(Influence(curve.name, factor, terms.index(max(terms)) > terms.index(min(terms))))
    return Training(
        workspace.settings.learner,
        totals.size - totals.start,
        totals.start,
        totals.fixes,
        totals.first_day,
        totals.day,
        model.evidence,
        {kind: dict(zip(LEVELS, map(risk_of, cuts), strict=False)) for kind, cuts in model.cuts.items()},
        sorted(influences, key=lambda influence: -influence.odds_factor),
    )
