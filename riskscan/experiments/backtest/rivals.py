"""The 2007 paper's model and the learners of the studies, fitted on a repository's past for comparison."""

from collections.abc import Sequence

import numpy as np

from riskscan.attributes.tables import Rows
from riskscan.experiments.backtest.cases import Measured, is_buggy
from riskscan.learn.additive import probability
from riskscan.learn.gaussians import Gaussians, tame
from riskscan.learn.logistic import fit_logistic, sigmoid
from riskscan.learn.measures import placements

_MCCABE_NAMES = ("cyclomatic_complexity", "design_complexity")
_MOST_ROWS = 4000
"""The newest are kept. The cost of an SVM grows faster than its rows."""
_ONE_HELD_OUT_IN = 4
_FEWEST_OF_A_CLASS = 3


def highest_in_functions(measured: Measured, names: Sequence[str]) -> np.ndarray:
    """Rows by `names`: 0 for a row without functions, and NaN for one that was not measured."""
    x = np.full((len(measured.rows), len(names)), np.nan)
    for index, functions in measured.functions.items():
        x[index] = [max((each.attributes.get(name, 0) for each in functions), default=0) for name in names]
    return x


def paper_predictions(model: Gaussians, judged: Measured) -> tuple[np.ndarray, np.ndarray]:
    """Each row's riskiest function, on a scale that does not stick at 0 and 1, and whether it is likelier buggy."""
    log_odds = np.full(len(judged.rows), -np.inf)
    for index, functions in judged.functions.items():
        log_odds[index] = max((model.log_odds(each.attributes) for each in functions), default=-np.inf)
    return np.array([probability(tame(each)) for each in log_odds]), log_odds > 0


def rival_predictions(
    learner: str, names: Sequence[str], past: Rows, judged: Measured
) -> tuple[np.ndarray, np.ndarray]:
    """A score for each judged row, and whether the learner calls it buggy."""
    # These load scikit-learn, which a plain backtest does without.
    from riskscan.learn.catalog import fit_learner
    from riskscan.learn.resampling import smaller_class

    if learner == "mccabe":  # a fixed rule, which any two rows will do to set up
        rule = fit_learner(learner, np.eye(2), np.array([False, True]), _MCCABE_NAMES)
        return rule.predict(highest_in_functions(judged, _MCCABE_NAMES))
    x, new_x = past.matrix(names), judged.rows.matrix(names)
    usable = np.flatnonzero(~np.isnan(x).all(axis=1))[-_MOST_ROWS:]
    x, y = x[usable], is_buggy(past)[usable]
    rate = (y.sum() + 1) / (len(y) + 10)
    is_held_out = np.arange(len(y)) % _ONE_HELD_OUT_IN == 0
    if smaller_class(y[~is_held_out]) < _FEWEST_OF_A_CLASS:
        return np.full(len(new_x), rate), np.zeros(len(new_x), dtype=bool)
    classifier = fit_learner(learner, x[~is_held_out], y[~is_held_out], names)
    scores, flagged = classifier.predict(new_x)
    return _as_probabilities(scores, classifier.scores(x[is_held_out]), y[is_held_out], rate), flagged


def _as_probabilities(scores: np.ndarray, held_out: np.ndarray, y: np.ndarray, rate: float) -> np.ndarray:
    """Learners score on scales of their own, which can be neither pooled over dates nor divided by effort."""

    def design(values: np.ndarray) -> np.ndarray:
        return np.column_stack([placements(values, held_out) - 0.5, np.ones(len(values))])

    start = np.array([1.0, np.log(rate / (1 - rate))])
    slope, shift = fit_logistic(
        design(held_out), y.astype(float), start, np.full(2, 0.1), np.zeros(len(y)), np.ones(len(y))
    )
    return sigmoid(design(scores) @ [max(slope, 0.01), shift])
