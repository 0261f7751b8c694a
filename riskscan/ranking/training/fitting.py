"""Moving the prior toward one repository's own rows. Edits and whole files share these steps."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from riskscan.attributes.tables import Rows, scatter
from riskscan.learn.additive import AdditiveModel
from riskscan.learn.calibration import calibrate
from riskscan.learn.refinement import QUANTILES, refine, starting_point

_RIDGE = 100.0
_STIFFNESS = 3000.0
_MOST_CLEAN_ROWS = 8000
_DAYS_TO_SETTLE = 30
_LEVEL_HALF_LIFE = 270


class Target(NamedTuple):
    """For each row: whether it was positive, the log of how long it was watched, and how much it counts."""

    labels: np.ndarray
    offset: np.ndarray
    importance: np.ndarray


class Lesson(NamedTuple):
    rows: Rows
    shape: Target
    """What the curves are fitted to."""
    level: Target
    """What the probabilities are then matched to: the promise of `risk`."""
    age: np.ndarray


def needs_static_sample(groups: Collection[str], wanted: Sequence[str]) -> bool:
    """Beside all the other groups, refitting the prior's static curves gains nothing to repay running lizard."""
    return "static" in wanted and any(group not in wanted for group in groups)


def lesson_from(rows: Rows, keys: np.ndarray, age: np.ndarray, shape: Target, level: Target) -> Lesson:
    """Clean rows are thinned by their `keys`, which bounds the cost of a fit."""
    is_unmeasured = np.isnan(rows.matrix(["cyclomatic_density"])[:, 0])  # measured rows are too few to lose
    is_plentiful = is_unmeasured & ~(shape.labels | level.labels)
    kept_share = min(_MOST_CLEAN_ROWS / max(is_plentiful.sum(), 1), 1)
    kept = ~is_plentiful | (scatter(keys) >= 1 - kept_share)
    stands_for = np.where(is_plentiful, 1 / kept_share, 1)
    shape, level = (
        Target(labels[kept], offset[kept], (importance * stands_for)[kept])
        for labels, offset, importance in (shape, level)
    )
    return Lesson(rows.take(kept), shape, level, age[kept])


def adapt(prior: AdditiveModel, names: Sequence[str], lesson: Lesson) -> AdditiveModel:
    x = lesson.rows.matrix(names)
    start = starting_point(prior, x, names)
    model = refine(start, x, *lesson.shape, ridge=_RIDGE, stiffness=_STIFFNESS)
    if len(x):  # only the calibration may move the level, or the same rows would move it twice
        drift = np.average(model.log_odds(x) - start.log_odds(x), weights=lesson.shape.importance)
        model = model._replace(intercept=model.intercept - float(drift))
    # The level is that of the repository as it is now. But a few days say little about a year: one wide
    # commit that was mended at once would otherwise double every risk for months.
    timeliness = np.minimum(lesson.age / _DAYS_TO_SETTLE, 1) * 0.5 ** (lesson.age / _LEVEL_HALF_LIFE)
    labels, offset, importance = lesson.level
    return calibrate(model, x, labels, offset, importance * timeliness)


def prior_share(lesson: Lesson) -> float:
    """Each knot's ridge weighs about as much as that many positive rows."""
    own = float(lesson.shape.importance[lesson.shape.labels].sum())
    held = _RIDGE * len(QUANTILES)
    return round(held / (held + own), 3)
