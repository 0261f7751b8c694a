"""Rescaling a model so that its probabilities match the observed rates."""

import numpy as np

from riskscan.learn.additive import AdditiveModel
from riskscan.learn.logistic import fit_logistic

_PENALTIES = np.array([300.0, 8.0])
"""How firmly the slope is held at 1, and the shift at 0."""


def calibrate(
    model: AdditiveModel, x: np.ndarray, y: np.ndarray, offset: np.ndarray, importance: np.ndarray
) -> AdditiveModel:
    """The same curves, all stretched by one factor and shifted by one amount."""
    design = np.c_[model.log_odds(x) - model.intercept, np.ones(len(y))]
    centre = np.array([1.0, model.intercept])
    slope, intercept = map(
        float, fit_logistic(design, y.astype(float), centre, _PENALTIES, offset, importance)
    )
    curves = [curve._replace(weight=round(curve.weight * slope, 5)) for curve in model.curves]
    return AdditiveModel(round(intercept, 5), curves)
