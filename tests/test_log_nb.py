import math
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from ci_history import CI
from conftest import DAY, START, Sandbox
from sklearn.naive_bayes import GaussianNB

from riskscan.attributes.failures import FAILURE_NAMES
from riskscan.git.repository import Repository
from riskscan.ranking.inputs import Options
from riskscan.ranking.paper.model import fit_paper_model, riskiest_function
from riskscan.ranking.paper.rows import function_rows, past_files
from riskscan.ranking.questions import with_history
from riskscan.source.measure import ATTRIBUTE_NAMES, measure

PAPER = ("--learner", "log-nb", "--attributes", "static")


def function(name, branches, version=0):
    """Has a decision, so that every attribute is defined."""
    tests = "".join(f"    if x > {n}:\n        x = step_{n}(x)\n" for n in range(branches))
    return f"def {name}(x):\n{tests}    return x + {version}\n\n\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Four years in which the functions of many branches get most of the fixes."""
    chance = random.Random(1)
    branches = [[chance.randint(1, 3) if n else chance.randint(4, 14) for n in range(4)] for _ in range(12)]
    versions = [[0] * 4 for _ in branches]

    def file(number):
        text = "".join(function(f"f{number}_{n}", branches[number][n], versions[number][n]) for n in range(4))
        return f"M 100644 inline m{number}.py\ndata {len(text)}\n{text}\n"

    stream = ""
    for step in range(150):
        number, is_fix = chance.randrange(12), step % 3 == 2
        versions[number][0 if is_fix and chance.random() < 0.9 else chance.randrange(4)] = step
        message = "Fix a crash" if is_fix else "Tune the steps"
        stream += f"commit refs/heads/main\ncommitter Ada <ada@example.com> {START + step * 10 * DAY} +0000\n"
        stream += f"data {len(message)}\n{message}\n" + "".join(map(file, [number] if step else range(12)))
    repo = Sandbox.create(tmp_path_factory.mktemp("paper") / "repo")
    repo.git("fast-import", "--quiet", stdin=stream)
    return repo


@pytest.fixture
def history(original, tmp_path):
    return original.clone(tmp_path / "clone")


def in_history(repo, work):
    return with_history(Repository.discover(repo.path), Options(), lambda space: work(space, space.ledger()))


def test_it_is_gaussian_naive_bayes_on_the_logarithms_of_function_rows(history):
    def fit(workspace, ledger):
        known = (workspace, ledger, ledger.totals.size, ledger.totals.day)
        return fit_paper_model(*known), *function_rows(past_files(*known))

    model, x, y = in_history(history, fit)
    complexity = x[:, ATTRIBUTE_NAMES.index("cyclomatic_complexity")]
    assert y[complexity > 4].mean() > 0.4 > 0.15 > y[complexity <= 4].mean()
    logs = np.log(np.maximum(x, 1e-6))
    negative, positive = GaussianNB().fit(logs, y).predict_joint_log_proba(logs).T
    ours = [model.log_odds(dict(zip(ATTRIBUTE_NAMES, row, strict=True))) for row in x]
    assert ours == pytest.approx(positive - negative, abs=1e-4)

    metrics = measure("a.py", ("x = 1\n" + function("small", 1) + function("large", 9)).encode())
    small, large = metrics.functions
    assert model.log_odds(large.attributes) > model.log_odds(small.attributes)
    assert riskiest_function(model, metrics, None) == large
    assert riskiest_function(model, metrics, [[2, 1, 2, 1]]) == small
    assert riskiest_function(model, metrics, [[0, 1, 0, 1]]) is None


def test_a_fit_as_of_a_date_is_the_fit_of_a_history_that_ends_there(history):
    def as_of(size):
        return lambda space, ledger: fit_paper_model(space, ledger, size, ledger.commits[size - 1].day)

    looking_back, latest = in_history(history, as_of(120)), in_history(history, as_of(150))
    assert in_history(history, as_of(40)) is None
    history.git("reset", "-q", "--hard", "HEAD~30")
    history.git("remote", "remove", "origin")
    assert in_history(history, as_of(120)) == looking_back != latest


def test_a_change_is_judged_by_its_riskiest_changed_function(history):
    both = "LIMIT = 1\n" + function("small", 1) + function("large", 9)
    history.commit("Add", {name: both + f"# {name}\n" for name in ("a.py", "b.py", "c.py")})
    history.stage(
        {
            "a.py": both.replace("step_8", "leap") + "# a.py\n",
            "b.py": both.replace("step_0", "leap", 1) + "# b.py\n",
            "c.py": both.replace("LIMIT = 1", "LIMIT = 2") + "# c.py\n",
            "d.sh": "ls\n",
        }
    )
    cold = history.json("rank", "--staged", *PAPER)
    files = {file["path"]: file for file in cold["files"]}
    assert (cold["model"]["learner"], cold["model"]["prior_share"]) == ("log-nb", 0)
    assert 0.99 > files["a.py"]["risk"] > files["b.py"]["risk"] > 0.001
    raising, lowering = files["a.py"]["reasons"], files["b.py"]["reasons"]
    assert (raising[0]["text"].split()[0], lowering[0]["text"].split()[0]) == ("`large`", "`small`")
    assert any(reason["text"].endswith("has 10 independent paths (usually 3)") for reason in raising)
    assert all(reason["weight"] < 0 for reason in lowering)
    assert files["c.py"]["reasons"][0]["text"] == "changes no function"
    assert "could not be measured" in files["d.sh"]["reasons"][0]["text"]
    assert history.json("rank", "--staged", *PAPER) == cold

    command = [sys.executable, "-X", "importtime", "-m", "riskscan", "rank", "--staged", *PAPER]
    warm = subprocess.run(
        command, cwd=history.path, env=os.environ, capture_output=True, text=True, check=True
    )
    assert "riskscan.ranking.paper.scoring" in warm.stderr
    assert "numpy" not in warm.stderr


def test_whole_files_take_their_riskiest_function(history):
    history.commit("Add", {"plain.py": function("small", 1) * 9, "knot.py": function("large", 9)})
    risks = {file["path"]: file["risk"] for file in history.json("rank", "--all", *PAPER)["files"]}
    assert risks["knot.py"] > risks["plain.py"]
    listed = history.json("rank", "--all", "--functions", "m0.py", *PAPER)["files"][0]["functions"]
    assert listed[0]["name"] == "f0_0"
    assert "past functions" in history.riskscan("train", *PAPER).stdout


@pytest.mark.parametrize("question", [("--commit", "HEAD"), ("--all",)])
def test_other_groups_are_learned_from_edits_or_files(history, question):
    ranking = history.json("rank", *question, "--learner", "log-nb")
    assert not ranking["model"]["by_function"]
    assert ranking["model"]["prior_share"] == 0
    assert all(
        0 < file["risk"] < 1 and math.isfinite(file["reasons"][0]["weight"]) for file in ranking["files"]
    )
    assert ranking["files"] != history.json("rank", *question)["files"]


@pytest.mark.parametrize("groups", ["static", "change,history"])
def test_without_commits_it_ranks_by_the_shipped_fit_and_says_so(repo, groups):
    repo.write({"a.py": function("small", 1), "b.py": function("large", 12)})
    screen = " ".join(repo.riskscan("rank", "--learner", "log-nb", "--attributes", groups).stdout.split())
    assert screen.index("b.py") < screen.index("a.py")
    assert "rests on the built-in fit" in screen


def test_imported_test_results_are_among_its_attributes(history):
    ci = CI(history)
    for step, line in enumerate(history.git("log", "--reverse", "--format=%H %ct").splitlines()):
        commit, time = line.split()
        ci.run(*["test_retry"] * (step % 3 == 1), commit=commit, time=int(time) + 60)
    ci.store()
    learned = history.json("train", "--learner", "log-nb", "--attributes", "tests")["attributes"]
    assert set() < {each["attribute"] for each in learned} <= set(FAILURE_NAMES)
