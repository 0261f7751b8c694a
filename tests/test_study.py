import json
import math

import numpy as np
import pytest
from conftest import run_riskscan

from riskscan.errors import RiskscanError
from riskscan.experiments.study.dataset import load_datasets
from riskscan.experiments.study.deltas import Quartiles, quartile_charts
from riskscan.experiments.study.herzig import run_herzig
from riskscan.experiments.study.menzies import run_menzies
from riskscan.experiments.study.scores import Result
from riskscan.experiments.study.statistics import correlations, delong, importances
from riskscan.formats.machine import csv_text
from riskscan.formats.study import as_csv, as_json
from riskscan.formats.study_table import quartile_bar
from riskscan.learn.measures import balance


def write(path, /, **columns):
    path.write_text(csv_text(list(columns), zip(*columns.values(), strict=True)))
    return path


@pytest.fixture
def table(tmp_path):
    random = np.random.default_rng(0)
    y = random.random(150) < 0.3
    size, depth, noise = random.lognormal(np.outer([2, 1.5, 0], y))
    return write(tmp_path / "[red]set.csv", noise=noise, size=size, depth=depth, fixes=2 * y)


@pytest.fixture
def releases(tmp_path):
    """Test failures foretell this release's defects and the next one's; the rows are in different orders."""
    random = np.random.default_rng(0)
    frail = random.random(120) < 0.4
    paths = []
    for number in (1, 2, 3):
        order = random.permutation(120)[:110]
        columns = {
            "path": [f"{file}.py" for file in order],
            "tp_failures_sum": random.poisson(1 + 8 * frail[order]),
            "fp_gates_max": random.poisson(2, 110),
            "languages_sum": [1] * 110,
            "pre_release_defects": random.poisson(1, 110) if number == 1 else 2 * frail[order],
            "post_release_defects": frail[order] * random.integers(1, 4, 110),
            "defective": np.where(frail[order], "Y", "N"),
        }
        paths.append(write(tmp_path / f"m{number}.csv", **columns))
    return paths


def test_json_has_one_result_for_each_of_the_papers_methods(table):
    report = json.loads(run_riskscan("study", table, "--repeats", 1, "--format", "json").stdout)
    results = {result["learner"]: result for result in report["results"]}
    assert list(results) == ["nb", "log-nb", "tree", "log-tree", "oner", "log-oner"]
    best = results["log-nb"]
    assert best["dataset"] == "[red]set"
    assert best["auc"] > 0.9
    assert best["balance"] == balance(best["pd"], best["pf"])
    assert report["deltas"]["balance"][0]["method"] == "log-nb"


def test_the_terminal_report_fits_80_columns_in_ascii(table):
    report = run_riskscan("study", table, "--repeats", 1, "--folds", 3, "--select").stdout
    assert "[red]set" in report
    assert "size, depth" in report
    assert report.count("Performance deltas") == 4
    assert report.isascii()
    assert max(map(len, report.splitlines())) <= 80


def test_the_report_never_replaces_a_table(table):
    before = table.read_text()
    assert "choose another --output" in run_riskscan("study", table, "--output", table, expect=2).stderr
    assert table.read_text() == before


def test_the_seed_decides_the_figures(table):
    first, again, other = (
        as_csv(run_menzies(load_datasets([table]), ["log-nb"], 1, 3, seed)) for seed in (1, 1, 2)
    )
    assert first == again != other


def test_selection_never_sees_the_test_rows(tmp_path):
    """Among many columns of noise, those chosen on all rows would seem to predict."""
    random = np.random.default_rng(0)
    paths = [
        write(
            tmp_path / f"{number}.csv",
            **{f"a{index}": random.lognormal(size=40) for index in range(60)},
            defective=np.arange(40) % 2,
        )
        for number in range(12)
    ]
    report = json.loads(as_json(run_menzies(load_datasets(paths), ["log-nb"], 1, 4, selecting=True)))
    assert [result["attributes"] for result in report["results"]] == ["exhaustive"] * 12
    assert np.mean([result["auc"] for result in report["results"]]) < 0.6


def test_a_small_class_means_fewer_folds_and_one_class_is_refused(tmp_path):
    few = write(tmp_path / "few.csv", loc=range(1, 21), defective="YY" + "N" * 18)
    study = run_menzies(load_datasets([few]), repeats=1, selecting=True)
    assert len(study.results[0].marks) == 2
    assert "2 folds" in study.notes[0]
    with pytest.raises(RiskscanError, match=r"one\.csv: the column defective has only one class"):
        run_menzies(load_datasets([write(tmp_path / "one.csv", loc=range(4), defective="NNNN")]))


def test_charts_go_by_mean_and_share_a_rank_without_a_significant_gap():
    def method(pds):
        return [Result("set", "", "", np.array([[pd, 0, 0, 0] for pd in pds]))]

    methods = {"low": method([0.1, 0.3] * 9), "twin": method([0.3, 0.12] * 9), "high": method([0.9] * 18)}
    chart = quartile_charts(methods)["pd"]
    assert [(row.method, row.rank) for row in chart] == [("high", 1), ("twin", 2), ("low", 2)]
    assert (chart[0].minimum, chart[0].maximum) == pytest.approx((0.6, 0.8))


def test_quartile_bar():
    bar = quartile_bar(Quartiles("", 1, 0, -1, -0.9, 0.1, 0.5, 0.6))
    assert bar == "[---" + " " * 17 + "| *" + " " * 7 + "---" + " " * 8 + "]"


def test_delong_agrees_with_its_definition():
    random = np.random.default_rng(0)
    y = np.arange(60) < 25
    scores = np.round(random.normal([1.5 * y, 0.5 * y]))
    wins = (np.sign(scores[:, y, None] - scores[:, None, ~y]) + 1) / 2
    covariance = np.cov(wins.mean(axis=2)) / 25 + np.cov(wins.mean(axis=1)) / 35
    areas, contrast = wins.mean(axis=(1, 2)), np.array([1, -1])
    z = areas @ contrast / math.sqrt(contrast @ covariance @ contrast)
    test = delong(y, *scores)
    assert (test.auc, test.baseline_auc, test.p_value) == pytest.approx((*areas, math.erfc(abs(z) / 2**0.5)))
    assert delong(y, scores[0], scores[0]).p_value == 1


def test_correlations_and_importance_skip_what_is_missing_or_constant():
    x = np.array([[9, 1], [4, 1], [np.nan, 1], [2, 1], [1, 1]])
    counts = np.array([0, 1, 1, 2, 3])
    [correlation], [importance] = correlations(["a", "b"], x, counts), importances(["a", "b"], x, counts > 0)
    assert correlation.rho == pytest.approx(-1)
    assert (importance.auc, importance.rises_with_defects) == (1, False)


def test_herzig_compares_tests_with_pre_release_defects(releases):
    report = json.loads(as_json(run_herzig(load_datasets(releases[:1]), splits=2)))
    areas = {(result["attributes"], result["learner"]): result["auc"] for result in report["results"]}
    assert len(areas) == 3 * 6
    assert all((area > 0.85) == (attributes != "pre-release") for (attributes, _), area in areas.items())
    [release] = report["datasets"]
    assert release["correlations"]["post_release"][0]["metric"] == "tp_failures_sum"
    assert [row["metric"] for row in release["importance"]] == ["tp_failures_sum", "fp_gates_max"]
    assert release["delong"]["p_value"] < 0.001


def test_a_milestone_predicts_the_next_by_path(releases):
    study = run_herzig(load_datasets(releases), ["logistic"], splits=2)
    areas = {(result.dataset, result.attributes): result.auc for result in study.milestones}
    assert list(dict.fromkeys(name for name, _ in areas)) == ["m1 -> m2", "m2 -> m3", "m1 + m2 -> m3"]
    assert areas["m1 -> m2", "tests"] > 0.9
    assert areas["m1 -> m2", "pre-release"] < 0.7


def test_herzig_in_the_terminal(releases):
    options = ("--protocol", "herzig", "--repeats", 1, "--learner", "nb")
    report = run_riskscan("study", *releases[:2], *options).stdout
    for part in ("Spearman", "ROC importance", "DeLong", "precision", "m1 -> m2"):
        assert part in report
