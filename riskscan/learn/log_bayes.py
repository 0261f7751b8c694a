"""The model of Menzies, Greenwald and Frank (2007): Gaussian naive Bayes on the logarithms of attributes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from riskscan.errors import RiskscanError
from riskscan.learn.gaussians import LOG_FLOOR, Bells, Gaussians

# An attribute that is constant within one class has no Gaussian. The paper is silent on that, so every
# variance is raised by this share of the largest, as in scikit-learn's GaussianNB.
_VARIANCE_SMOOTHING = 1e-9


def log_filter(x: ArrayLike) -> np.ndarray:
    """The paper's logNums. NaN stays NaN."""
    logs: np.ndarray = np.log(np.maximum(np.asarray(x, dtype=float), LOG_FLOOR))
    return logs


@dataclass(frozen=True, eq=False)
class LogBayes:
    """Takes raw values, rows by attributes, with NaN for a missing one."""

    intercept: float
    """The log-odds of the observed class shares."""
    columns: np.ndarray
    """The attributes in use: those that vary, and that were seen in both classes."""
    means: np.ndarray
    """Of the logarithms of those attributes: the negative class, then the positive. So too `variances`."""
    variances: np.ndarray

    @classmethod
    def fit(cls, x: ArrayLike, y: ArrayLike) -> Self:
        logs, positive = log_filter(x), np.asarray(y, dtype=bool)
        if positive.all() or not positive.any():
            raise RiskscanError("log-nb needs both defective and clean rows to learn from; give it more.")
        known = ~np.isnan(logs)
        varies = np.fmax.reduce(logs) > np.fmin.reduce(logs)
        columns = np.flatnonzero(varies & known[positive].any(axis=0) & known[~positive].any(axis=0))
        logs = logs[:, columns]
        classes = (logs[~positive], logs[positive])
        smoothing = _VARIANCE_SMOOTHING * np.nanvar(logs, axis=0).max(initial=0)
        return cls(
            intercept=math.log(len(classes[1]) / len(classes[0])),
            columns=columns,
            means=np.array([np.nanmean(rows, axis=0) for rows in classes]),
            variances=np.array([np.nanvar(rows, axis=0) for rows in classes]) + smoothing,
        )

    def terms(self, x: ArrayLike) -> np.ndarray:
        """Each attribute's log-likelihood ratio; 0 where it is missing or not in use."""
        logs = log_filter(x)
        negative, positive = (
            -0.5 * (np.log(variance) + (logs[:, self.columns] - mean) ** 2 / variance)
            for mean, variance in zip(self.means, self.variances, strict=True)
        )
        terms = np.zeros(logs.shape)
        terms[:, self.columns] = np.nan_to_num(positive - negative)
        return terms

    def log_odds(self, x: ArrayLike) -> np.ndarray:
        total: np.ndarray = self.intercept + self.terms(x).sum(axis=1)
        return total


def fit_gaussians(x: np.ndarray, y: np.ndarray, names: Sequence[str]) -> Gaussians:
    model = LogBayes.fit(x, y)
    bells = [
        Bells(
            names[column],
            means.tolist(),
            variances.tolist(),
            np.nanpercentile(x[:, column], (5, 50, 95)).tolist(),
        )
        for column, means, variances in zip(model.columns, model.means.T, model.variances.T, strict=True)
    ]
    return Gaussians(model.intercept, bells)
