"""Moving a prior toward new rows, and allowing for bugs that are not found yet."""

import numpy as np
import pytest

from riskscan.attributes.tables import Rows
from riskscan.learn.additive import AdditiveModel, Curve, probability, squash
from riskscan.learn.delay import AGES, fit_delay, log_exposure
from riskscan.learn.logistic import sigmoid
from riskscan.learn.refinement import refine, starting_point
from riskscan.ranking.model import shipped_prior
from riskscan.ranking.training.edits import fit_edit_model
from riskscan.ranking.training.files import fit_file_model

PRIOR = AdditiveModel(-2.0, [Curve("size", [0, 2, 4], [-1, 0, 1], 1.0, 6)])


def fitted(count):
    """On rows where size matters in the opposite way to the prior's, and so does an attribute that it lacks."""
    chance = np.random.default_rng(0)
    x = np.c_[np.expm1(chance.uniform(0, 4, count)), chance.integers(2, size=count)]
    truth = -1 - (squash(x[:, 0]) - 2) / 2 + x[:, 1]
    y = chance.random(count) < sigmoid(truth)
    start = starting_point(PRIOR, x, ["size", "flag"])
    return refine(start, x, y, np.zeros(count), np.ones(count), ridge=100, stiffness=300), x, truth


def test_no_rows_give_the_prior_and_many_give_the_truth():
    model, _, _ = fitted(0)
    assert (model.intercept, model.curves[0].ratios) == (-2, [-1, 0, 1])
    assert fitted(50)[0].curves[0].term(50) > 0
    model, x, truth = fitted(100_000)
    assert np.abs(model.log_odds(x) - truth).max() < 0.15


def test_one_row_scores_as_in_a_table_and_never_above_its_bound():
    model, x, _ = fitted(500)
    x[::3, 0] = np.nan
    for row, score in zip(x, model.log_odds(x), strict=True):
        terms = (curve.term(value) for curve, value in zip(model.curves, row, strict=True))
        assert model.intercept + sum(terms) == pytest.approx(score)
        assert model.highest_log_odds({"flag": row[1]}) >= score - 1e-9


def test_the_delay_is_recovered_although_most_rows_are_young():
    chance = np.random.default_rng(0)
    age = chance.exponential(300, 400_000)
    found_after = np.where(chance.random(len(age)) < 0.05, chance.uniform(0, 730, len(age)), np.inf)
    delay = fit_delay(np.minimum(age, found_after), found_after < age, None)
    assert delay[:7] == pytest.approx([days / 365.25 for days in AGES[:7]], rel=0.1)
    assert log_exposure(np.array([365.25]), delay) == 0


def test_one_wide_commit_mended_at_once_does_not_raise_every_risk():
    def level(mended):
        days = np.r_[np.linspace(0, 700, 2000), np.full(60, 700.0)]
        found = np.where(np.arange(len(days)) % 20, np.inf, days + 50)
        found = np.r_[
            np.where(found[:2000] < 701, found[:2000], np.inf), np.full(60, 701 if mended else np.inf)
        ]
        facts = {
            "edit": np.arange(len(days)),
            "position": days,
            "day": days,
            "is_observable": np.ones(len(days)),
        }
        attributes = {
            "placed_lines": np.full(len(days), 5),
            "files_changed": np.r_[np.ones(2000), np.full(60, 60)],
        }
        rows = Rows(facts | {"found_day": found, "sure_day": found}, attributes)
        return probability(fit_edit_model(rows, 701, [], shipped_prior()).additive.intercept)

    assert level(mended=True) < 1.15 * level(mended=False)


def test_one_busy_year_sets_the_level_of_whole_files_less_than_several():
    def level(years, files):
        days = np.repeat(np.arange(years) * 365.0, files)
        found = np.where(np.arange(len(days)) % 2, np.inf, days + 9)
        facts = {"position": days, "day": days, "blob": np.arange(len(days)), "found_day": found}
        prior = shipped_prior()._replace(files=AdditiveModel(-3.0, []))
        return probability(fit_file_model(Rows(facts, {}), years * 365, [], prior).additive.intercept)

    assert probability(-3) < level(1, 400) < level(1, 40_000) < level(4, 400) < 0.5
