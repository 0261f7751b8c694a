"""Herzig's metrics, and the tables of releases."""

import csv

import pytest
from ci_history import CI

from riskscan.testruns.metrics import bursts

EXAMPLE = [True, True, False, True, False, False, True]


@pytest.fixture
def ci(repo):
    system = CI(repo)
    system.change("Start", "net/a.py", "net/b.py", "c.py")
    system.run()
    return system


def measured(ci, *options):
    ci.store()
    return {
        row["path"]: row["attributes"]
        for row in ci.repo.json("metrics", "--attributes", "tests", *options)["rows"]
    }


def picked(values, **expected):
    return {name: values[name] for name in expected} == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("gap", "size", "expected"), [(1, 1, [2, 1, 1]), (2, 1, [3, 1]), (3, 1, [4]), (1, 2, [2]), (1, 3, [])]
)
def test_bursts(gap, size, expected):
    assert bursts(EXAMPLE, gap, size) == expected


def test_a_change_has_the_bursts_of_its_runs(ci):
    ci.change("Add retries", "net/a.py")
    for has_failed in EXAMPLE:
        ci.run(*["test_retry"] * has_failed)
    rows = measured(ci)
    assert picked(
        rows["net/a.py"],
        fp_failures_sum=4,
        fp_failures_mean=2,
        fp_failures_relative_max=4 / 28,
        fp_gates_sum=1,
        tp_failures_sum=0,
        num_fp_bursts_g1_b1_max=3,
        num_fp_bursts_g1_b2_max=1,
        max_fp_burst_g2_b1_max=3,
        max_fp_burst_g3_b3_relative_max=4 / 7,
    )
    assert not any(rows["c.py"].values())


def test_a_gate_counts_once_however_it_is_spelt(ci):
    ci.change("Add retries", "net/a.py")
    ci.run("test_retry", gate="Unit")
    ci.run("test_retry")
    ci.run()
    assert picked(measured(ci)["net/a.py"], fp_failures_sum=2, fp_gates_sum=1, fp_gates_relative_max=1)


def test_a_change_is_tested_by_its_pull_request_and_its_merge_but_by_nothing_later(ci):
    ci.repo.git("switch", "-qc", "topic")
    ci.change("Add retries", "net/a.py", "net/b.py")
    run = ci.run("test_retry", "test_other", architecture="arm", branch="topic")
    ci.run(architecture="x64", branch="topic", run=run)
    ci.change("Fix the crash on retry", "net/a.py")
    ci.run(architecture="arm", branch="topic")
    ci.repo.git("switch", "-q", "main")
    ci.repo.merge("topic", "Merge pull request #7 from ada/topic")
    ci.run(architecture="arm", branch="main", gate="lint", tests=None)
    ci.change("Add colours\n\nReviewed-by: Bo <bo@example.com>", "c.py")
    ci.run("test_third")
    ci.run()
    rows = measured(ci)
    assert picked(
        rows["net/a.py"],
        tp_failures_sum=2,
        tp_failures_median=0,
        tp_failures_relative_max=2 / 13,
        tp_gates_relative_max=1 / 2,
        test_cases_relative_max=2 / 4,
        test_suites_sum=1,
        architectures_relative_max=1 / 2,
        branches_relative_max=1 / 2,
        fp_failures_sum=0,
        bug_changes=1,
        bug_changes_relative=1 / 3,
        reviews=2,
    )
    assert picked(rows["c.py"], reviews=1, tp_failures_sum=0, fp_failures_sum=1)
    assert picked(measured(ci, "--level", "component")["net"], tp_failures_sum=2, bug_changes=1)


def test_a_release_has_the_defects_and_runs_of_its_period(ci):
    ci.change("Fix the crash at start", "c.py")
    ci.run("test_retry")
    ci.run()
    ci.repo.git("tag", "v1.0.0")
    ci.change("Add retries", "net/a.py")
    ci.run("test_retry")
    ci.repo.git("tag", "v1.1.0-rc1")
    ci.change("Fix the crash on retry", "net/a.py")
    ci.run()
    ci.repo.git("tag", "-a", "-m", "Release", "v1.1.0")
    ci.run("test_other", time=ci.repo.clock + 30 * 86400)
    ci.change("Fix the leak of sockets (#9)", "net/b.py")
    ci.change("Fix the crash at exit", "c.py", days=400)
    ci.repo.git("switch", "-qc", "unfinished", "v1.1.0")
    ci.change("Fix the crash in colours", "c.py")
    ci.repo.git("switch", "-qc", "release-1.1", "v1.1.0")
    ci.change("Fix the leak of sockets (#9) (#10)", "net/b.py")
    ci.change("Fix the deadlock on close", "net/b.py")
    ci.repo.git("switch", "-q", "main")
    ci.store()
    table = ci.repo.riskscan("metrics", "--release", "v1.1.0", "--format", "csv").stdout
    names = ("tp_failures_sum", "fp_failures_sum", "pre_release_defects", "post_release_defects", "defective")
    assert {row["path"]: [row[name] for name in names] for row in csv.DictReader(table.splitlines())} == {
        "c.py": ["0", "0", "0", "0", "N"],
        "net/a.py": ["1", "0", "1", "0", "N"],
        "net/b.py": ["0", "0", "0", "2", "Y"],
    }
    assert "no tag 'v9'" in ci.repo.riskscan("metrics", "--release", "v9", expect=2).stderr


def test_with_no_results_the_user_is_told(repo):
    repo.commit("Start", {"a.py": "x = 1\n"})
    assert "tests import" in repo.riskscan("metrics", "--attributes", "tests").stderr
