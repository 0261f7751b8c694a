"""`riskscan explain`."""

import math
import re

import pytest

from riskscan.formats.attribute_labels import label_of

CODE = "def parse(x):\n    x = start(x)\n    return {}\n"


@pytest.fixture
def fixes(repo):
    repo.commit("Start", {"src/[id].py": CODE.format("x"), "idle.py": "x = 1\n"})
    made = [
        repo.commit("Fix a crash", {"src/[id].py": CODE.format(f"x + {n}")}, days=400 * n) for n in (1, 2)
    ]
    repo.stage({"src/[id].py": CODE.format("x if x else other(x)"), "notes.md": "hello\n"})
    return made


def test_the_terms_add_up_to_the_score_that_rank_gives(repo, fixes):
    for question in ("--staged", "--all"):
        report = repo.json("explain", "[id].py", question, cwd=repo.path / "src")
        assert report["risk"] == repo.json("rank", "src", question)["files"][0]["risk"]
        log_odds = report["intercept"] + sum(term["push"] for term in report["terms"])
        assert 1 / (1 + math.exp(-log_odds)) == pytest.approx(report["risk"], rel=1e-5)
        assert [fix["sha"] for fix in report["fixes"]] == report["functions"][0]["fixes"] == fixes[::-1]


def test_the_printed_figures_add_up_too(repo, fixes):
    shown = repo.riskscan("explain", "src/[id].py", env={"PYTHONIOENCODING": "cp1252"}).stdout
    *pushes, score = map(float, re.findall(r" ([-+]\d+\.\d\d)\b", shown))
    assert len(pushes) > 2
    assert sum(pushes) == pytest.approx(score)
    assert re.findall(r"^(20\d\d) (\d)", shown, re.MULTILINE) == [("2018", "1"), ("2019", "0"), ("2020", "1")]
    assert shown.startswith("src/[id].py\n")
    assert "|#" in shown
    assert "\\u" not in shown
    assert max(map(len, shown.splitlines())) <= 80
    assert f"| {score:+.2f} |" in repo.riskscan("explain", "src/[id].py", "--format", "markdown").stdout


def test_a_path_without_a_score(repo, fixes):
    for path, cause in (("idle.py", "is not in the change"), ("notes.md", "skipped"), ("src", "is a folder")):
        assert cause in repo.riskscan("explain", path, expect=2).stderr
    # A command with the path from the root would not work here.
    assert "rank src" not in repo.riskscan("explain", ".", cwd=repo.path / "src", expect=2).stderr
    assert "not among the files at HEAD" in repo.riskscan("explain", "typo.py", "--all", expect=2).stderr
    notes = repo.riskscan("rank", "idle.py", "src", "notes.md").stderr
    assert re.findall(r"(\S+) is not in the change", notes) == ["idle.py"]


def test_an_attribute_without_a_label_is_shown_by_its_name():
    assert label_of("some_new_count") == "some new count"
