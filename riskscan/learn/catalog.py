"""Every learner by name: rows of attributes and their classes in, scores and a yes or no out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from riskscan.errors import RiskscanError
from riskscan.learn.additive import squash
from riskscan.learn.estimators import fit_estimator
from riskscan.learn.log_bayes import LogBayes, log_filter
from riskscan.learn.oner import OneR
from riskscan.learn.preparation import Transform, fit_scaling
from riskscan.learn.pruned_tree import PrunedTree
from riskscan.learn.resampling import Scorer, out_of_fold, smaller_class
from riskscan.learn.weighted_bayes import fit_weighted_bayes

PAPER_METHODS = ("nb", "log-nb", "tree", "log-tree", "oner", "log-oner")
_THRESHOLD_FOLDS = 3
# McCabe's limits, under the names that each attribute has in NASA's files, in aggregates and in PROMISE's.
_MCCABE_LIMITS = {
    ("cyclomatic_complexity", "cyclomatic_complexity_max", "v(g)"): 10,
    ("design_complexity", "design_complexity_max", "iv(g)"): 4,
}


@dataclass(frozen=True)
class Classifier:
    scores: Scorer
    """Higher is riskier. The scale differs between learners."""
    threshold: float

    def predict(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's score, and whether the row is called defective."""
        scores = self.scores(x)
        return scores, scores > self.threshold


@dataclass(frozen=True, eq=False)
class _Training:
    x: np.ndarray
    y: np.ndarray
    names: Sequence[str]
    seed: int


_Learner = Callable[[_Training], Classifier]


def fit_learner(name: str, x: np.ndarray, y: np.ndarray, names: Sequence[str], seed: int = 0) -> Classifier:
    """`x` is rows by `names`, raw values with NaN for missing. Thresholds come from these rows alone."""
    check_learner(name, names)
    positive = np.asarray(y, dtype=bool)
    if not smaller_class(positive):
        raise RiskscanError(f"{name} needs both defective and clean rows to learn from; give it more.")
    return _LEARNERS[name](_Training(np.asarray(x, dtype=float), positive, names, seed))


def check_learner(name: str, names: Sequence[str]) -> None:
    """Refuse a learner that is unknown, or that cannot work on attributes with these names."""
    if name not in _LEARNERS:
        raise RiskscanError(f"there is no learner named {name}; choose from {', '.join(_LEARNERS)}.")
    if name == "mccabe":
        _mccabe_columns(names)


def balanced_threshold(scores: np.ndarray, y: np.ndarray) -> float:
    """The cut, midway between two scores, above which flagging gives the best balance."""
    distinct, place = np.unique(scores, return_inverse=True)
    missed = np.bincount(place, y).cumsum() / y.sum()
    false_alarms = 1 - np.bincount(place, ~y).cumsum() / (~y).sum()
    best = int(np.hypot(missed, false_alarms).argmin())
    return float(distinct[best : best + 2].mean())


def _nb(data: _Training) -> Classifier:
    return Classifier(fit_estimator("nb", data.x, data.y, data.seed), 0)


def _log_nb(data: _Training) -> Classifier:
    return Classifier(LogBayes.fit(data.x, data.y).log_odds, 0)


def _tree(data: _Training) -> Classifier:
    return Classifier(PrunedTree.fit(data.x, data.y, data.seed).probability, 0.5)


def _oner(data: _Training) -> Classifier:
    rule = OneR.fit(data.x, data.y)
    return Classifier(lambda x: rule.predict(x).astype(float), 0.5)


def _mccabe(data: _Training) -> Classifier:
    columns, limits = _mccabe_columns(data.names), list(_MCCABE_LIMITS.values())
    return Classifier(lambda x: np.nan_to_num(x[:, columns] / limits).max(axis=1), 1)


def _mccabe_columns(names: Sequence[str]) -> list[int]:
    columns = []
    for spellings in _MCCABE_LIMITS:
        found = [names.index(name) for name in spellings if name in names]
        if not found:
            raise RiskscanError(
                f"mccabe needs the attribute {spellings[0]}; add it or choose another learner."
            )
        columns.append(found[0])
    return columns


def _weighted_nb(data: _Training) -> Classifier:
    model = fit_weighted_bayes(data.x, data.y, list(data.names))
    return Classifier(model.log_odds, balanced_threshold(model.log_odds(data.x), data.y))


def _balanced(name: str) -> _Learner:
    """A scikit-learn model on scaled logs. It may fit its own rows closely, so held-out ones set the cut."""

    def learn(data: _Training) -> Classifier:
        def fit(x: np.ndarray, y: np.ndarray) -> Scorer:
            return fit_estimator(name, x, y, data.seed, class_weight="balanced")

        held_out = out_of_fold(fit, data.x, data.y, _THRESHOLD_FOLDS, data.seed)
        return Classifier(fit(data.x, data.y), balanced_threshold(held_out, data.y))

    return _after(lambda x: squash, _after(fit_scaling, learn))


def _after(fit_transform: Callable[[np.ndarray], Transform], learner: _Learner) -> _Learner:
    def learn(data: _Training) -> Classifier:
        transform = fit_transform(data.x)
        inner = learner(replace(data, x=transform(data.x)))
        return Classifier(lambda x: inner.scores(transform(x)), inner.threshold)

    return learn


_LEARNERS: dict[str, _Learner] = {
    # Scaling changes no Gaussian's verdict, but it keeps GaussianNB's smoothing, which is a share of the
    # largest variance, from drowning the small attributes.
    "nb": _after(fit_scaling, _nb),
    "log-nb": _log_nb,
    "tree": _tree,
    "log-tree": _after(lambda x: log_filter, _tree),
    "oner": _oner,
    "log-oner": _after(lambda x: log_filter, _oner),
    "mccabe": _mccabe,
    "weighted-nb": _weighted_nb,
    **{name: _balanced(name) for name in ("logistic", "svm", "bagging", "forest")},
}
LEARNER_NAMES = tuple(_LEARNERS)
