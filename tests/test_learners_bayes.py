import math

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB

from riskscan.errors import RiskscanError
from riskscan.learn.log_bayes import LogBayes
from riskscan.learn.measures import auc, balance, pd_pf, precision, recall_at_effort, top_is_buggy


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    y = random.random(300) < 0.2
    return np.floor(random.lognormal(1 + y[:, None], 1, (300, 5))), y


def test_log_nb_agrees_with_gaussian_nb_on_log_values(rows):
    x, y = rows
    x[y, 4] = 3  # constant within one class
    assert (x == 0).any()
    logs = np.log(np.where(x < 0.000001, 0.000001, x))
    joint = GaussianNB().fit(logs[:200], y[:200]).predict_joint_log_proba(logs[200:])
    assert LogBayes.fit(x[:200], y[:200]).log_odds(x[200:]) == pytest.approx(joint[:, 1] - joint[:, 0])


@pytest.mark.filterwarnings("error")
def test_missing_values_and_useless_columns_add_nothing(rows):
    x, y = rows
    wider = np.c_[np.ones(300), np.full(300, np.nan), np.where(y, np.nan, x[:, 0]), x]
    model = LogBayes.fit(wider, y)
    assert model.log_odds(wider) == pytest.approx(LogBayes.fit(x, y).log_odds(x))
    assert model.log_odds(np.full((1, 8), np.nan)) == pytest.approx([math.log(y.sum() / (~y).sum())])


def test_log_nb_needs_both_classes(rows):
    with pytest.raises(RiskscanError, match="both"):
        LogBayes.fit(rows[0], np.zeros(300))


def test_auc_agrees_with_scikit_learn_on_tied_scores(rows):
    x, y = rows
    assert auc(y, x[:, 0]) == pytest.approx(roc_auc_score(y, x[:, 0]))


def test_pd_pf_precision_and_balance():
    labels, predicted = [1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0]
    assert pd_pf(labels, predicted) == (0.5, 0.25)
    assert precision(labels, predicted) == 0.5
    assert balance(0.71, 0.25) == pytest.approx(0.729, abs=0.001)


def test_recall_reads_by_score_per_effort_and_shares_ties():
    assert recall_at_effort([1, 0, 1], [1, 2, 0], [20, 70, 10]) == 0.5
    assert recall_at_effort([1, 0, 0, 0], [1, 1, 1, 1], [5, 5, 5, 5]) == pytest.approx(0.2)


def test_top_is_buggy_counts_mixed_groups_only():
    assert top_is_buggy([1, 0, 1, 0, 1, 0], [2, 1, 5, 5, 9, 9], list("aabbcd")) == 0.75


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("labels", [[], [0, 0]])
def test_undefined_measures_are_nan(labels):
    ones = [1] * len(labels)
    assert math.isnan(auc(labels, ones))
    assert math.isnan(balance(*pd_pf(labels, ones)))
    assert math.isnan(recall_at_effort(labels, ones, ones))
    assert math.isnan(top_is_buggy(labels, ones, ones))
