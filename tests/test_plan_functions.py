"""Functions, the line to point at, evidence and the budget."""

import csv
import io
import math
import random
from difflib import SequenceMatcher

import pytest

from riskscan.git.remotes import link_prefix
from riskscan.ranking.plan.budget import plan_reading
from riskscan.ranking.plan.evidence import _span_before
from riskscan.ranking.results import RankedFile, RankedFunction


def function(name, branches=0, result="x"):
    body = "".join(f"    if x == {n}:\n        x = {name}_step({n})\n" for n in range(branches))
    return f"def {name}(x):\n    x = {name}_start(x)\n{body}    return {result}\n\n\n"


def by_name(report):
    return {each["name"]: each for each in report["files"][0]["functions"]}


def test_changed_functions_are_ranked_and_make_up_the_files_risk(repo):
    repo.commit("Start", {"a.py": function("small") + function("idle") + function("parse", 2)})
    repo.stage({"a.py": function("small", 0, "x + 1") + function("idle") + function("parse", 9)})
    [file] = repo.json("rank", "--staged", "--functions")["files"]
    assert [(f["name"], f["start"], f["end"]) for f in file["functions"]] == [
        ("parse", 11, 31),
        ("small", 1, 3),
    ]
    assert 1 - math.prod(1 - f["risk"] for f in file["functions"]) == pytest.approx(file["risk"], rel=1e-4)

    [plain] = repo.json("rank", "--staged")["files"]
    assert (plain["functions"], plain["risk"]) == ([], file["risk"])
    assert plain["line"] == file["line"] == 17
    assert plain["worsened"] == [{"function": "parse", "start": 11, "before": 3, "after": 10}]
    assert "complexity of `parse` 3 → 10" in repo.riskscan("rank").stdout
    assert "complexity of `parse` 3 -> 10" in repo.riskscan("rank", env={"PYTHONIOENCODING": "ascii"}).stdout
    assert "3 → 10" in repo.riskscan("rank", "--format", "markdown").stdout

    assert set(by_name(repo.json("rank", "--all", "--functions"))) == {"small", "idle", "parse"}
    assert set(by_name(repo.json("rank", "--functions", "--attributes", "change"))) == {"small", "parse"}
    rows = csv.DictReader(io.StringIO(repo.riskscan("rank", "--functions", "--format", "csv").stdout))
    assert [(row["function"], row["start"]) for row in rows] == [("", ""), ("parse", "11"), ("small", "1")]


def test_the_line_is_new_code_rather_than_a_comment_or_a_removal(repo):
    old = function("big", 8) + function("small")
    repo.commit("Start", {"a.py": old, "b.py": old, "c.py": old})
    new = (
        "# note\n" * 30
        + function("big")
        + function("small").replace("    return", "    # why\n    go()\n    return")
    )
    repo.stage({"a.py": new, "b.py": function("big", 2) + function("small"), "c.py": function("small")})
    files = {file["path"]: file for file in repo.json("rank", "--staged", "--functions")["files"]}
    assert new.split("\n")[files["a.py"]["line"] - 1] == "    go()"
    assert (files["b.py"]["line"], [f["name"] for f in files["b.py"]["functions"]]) == (6, ["big"])
    assert (files["c.py"]["line"], files["c.py"]["functions"]) == (1, [])


def test_a_function_cites_its_own_fixes_even_overwritten_ones(repo):
    repo.git("remote", "add", "origin", "https://ada:s3cret@github.com/acme/tool.git")
    repo.commit("Start", {"a.py": function("other") + function("parse")})
    first = repo.commit("Fix crash in parse", {"a.py": function("other") + function("parse", 0, "x or 0")})
    elsewhere = repo.commit(
        "Fix crash in other", {"a.py": function("other", 1) + function("parse", 0, "x or 0")}
    )
    repo.commit("Add scaling", {"a.py": function("other", 1) + function("parse", 0, "x * 2")})
    subject = "Fix crash on <b>[x](y)</b> | @all \x1b[31m"
    last = repo.commit(subject, {"a.py": function("other", 1) + function("parse", 1, "x * 2")})
    repo.stage({"a.py": function("other", 1) + function("fresh", 1) + function("parse", 2, "x * 2")})

    report = repo.json("rank", "--staged", "--functions")
    assert by_name(report)["parse"]["fixes"] == [last, first]
    assert (by_name(report)["fresh"]["fixes"], by_name(report)["fresh"]["complexity_before"]) == ([], None)
    url = f"https://github.com/acme/tool/commit/{last}"
    assert report["fixes"][last] == {"sha": last, "date": "2017-07-19", "subject": subject, "url": url}
    assert {sha for reason in report["files"][0]["reasons"] for sha in reason["commits"]} <= set(
        report["fixes"]
    )
    assert by_name(repo.json("rank", "--all", "--functions"))["other"]["fixes"] == [elsewhere]

    markdown = repo.riskscan("rank", "--functions", "--format", "markdown").stdout
    table = repo.riskscan("rank", "--functions").stdout
    assert f"[{last[:7]}]({url}) 2017-07-19 Fix crash on \\<b\\>\\[x\\]" in markdown
    assert f"{last[:7]} 2017-07-19 Fix crash on <b>[x](y)</b>" in table
    assert not any(text in markdown + table for text in ("s3cret", "\x1b"))


@pytest.mark.parametrize(
    ("address", "prefix"),
    [
        ("git@github.com:a/b.git", "https://github.com/a/b/commit/"),
        ("ssh://git@ssh.github.com:443/a/b", "https://github.com/a/b/commit/"),
        ("https://me:p@ss@GitHub.com/a/b.js/", "https://github.com/a/b.js/commit/"),
        (
            "https://ci:token@gitlab.example.org:8443/a/b/c.git",
            "https://gitlab.example.org:8443/a/b/c/-/commit/",
        ),
        ("https://github.com/a/b?token=secret", None),
        ("https://github.com:12/se/cret@example.org/a/b", None),
        ("https://github.com/a/b)[x](y", None),
        ("https://example.org/a/b.git", None),
        ("/srv/github.com/a/b", None),
    ],
)
def test_links(address, prefix):
    assert link_prefix(address) == prefix


def test_a_span_followed_back_holds_its_old_lines_and_no_other_surviving_line():
    chance = random.Random(1)
    for _ in range(500):
        old = list(range(20))
        new = [x for line in old for x in [-1] * (chance.random() < 0.2) + [line] * (chance.random() < 0.7)]
        steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        hunks = [(a, b - a, d - c) for kind, a, b, c, d in steps if kind != "equal"]
        first, last = sorted(chance.choices(range(len(new)), k=2))
        span = _span_before((first, last), hunks)
        inside = {line for line in new[first : last + 1] if line >= 0}
        assert (set(range(span[0], span[1] + 1)) & set(new) if span else set()) == inside


def test_the_budget_goes_by_risk_per_line_and_splits_a_file_that_does_not_fit():
    files = [
        RankedFile(*row, "low", [], lines, 1)
        for *row, lines in (("big", 0.6, 100), ("a", 0.3, 10), ("b", 0.1, 90))
    ]
    inside = {
        "big": [
            RankedFunction("hot", 5, 24, 0.37, 0.5, 20, 3),
            RankedFunction("long", 30, 99, 0.3, 0.4, 70, 3),
        ]
    }

    def plan(allowance):
        budget = plan_reading(files, allowance, lambda file: inside.get(file.path, []))
        return [(each.path, each.function) for each in budget.read], budget.lines, budget.share_of_bugs

    assert plan(0.2) == plan(40) == ([("a", None), ("big", "hot")], 30, 0.6)
    assert plan(1.0) == ([("a", None), ("big", None), ("b", None)], 200, 1)
    assert plan(1) == plan(0.001) == ([("a", None)], 1, 0.03)
    files[2].risk, files[2].lines = 0.59, 80  # denser than "big", but less so than its function "hot"
    assert plan(99)[0] == [("a", None), ("big", "hot")]


def test_the_budget_prefers_some_of_the_best_part_to_scraps():
    files = [RankedFile("big", 0.5, "high", [], 100, 1), RankedFile("tiny", 0.001, "low", [], 2, 1)]
    functions = [
        RankedFunction("hot", 1, 80, 0.46, 0.9, 80, 9),
        RankedFunction("get", 81, 82, 0.01, 0.02, 2, 1),
    ]

    def plan(allowance, inside=functions):
        read = plan_reading(files, allowance, lambda file: inside if file.path == "big" else []).read
        return [(each.function or each.path, each.lines, each.out_of) for each in read]

    assert plan(20) == [("hot", 20, 80)]
    assert plan(82) == [("hot", 80, None), ("get", 2, None)]
    assert plan(20, functions[1:]) == [("big", 20, 100)]
    files[1].risk = 0.07  # picked first, so that "hot" would no longer fit
    assert plan(81) == [("hot", 80, None)]


def test_a_budget_for_one_function_names_it(repo):
    repo.stage({"a.py": function("parse", 20)})
    assert "9 of 43 lines a.py, `parse` lines 1-43" in repo.riskscan("rank", "--budget", "20%").stdout
    markdown = repo.riskscan("rank", "--budget", "20%", "--format", "markdown").stdout
    assert "- 9 of 43 lines: a.py, <code>parse</code> lines 1-43" in markdown


def test_an_explanation_in_markdown_shows_a_reasons_function_as_code(repo):
    repo.stage({"a.py": function("parse", 20)})
    explained = repo.riskscan("explain", "a.py", "--learner", "log-nb", "--format", "markdown").stdout
    assert "- <code>parse</code> has" in explained


def test_the_budget_from_the_option_and_the_settings(repo):
    repo.commit("Start", {".riskscan.toml": 'budget = "100%"\nfunctions = true\n'})
    repo.stage({"a.py": function("one", 1), "b.py": function("two", 20)})
    assert repo.json("rank")["budget"]["share_of_bugs"] == 1
    report = repo.json("rank", "--budget", "10", "--no-functions")
    risks = {file["path"]: file["risk"] for file in report["files"]}
    assert [each["path"] for each in report["budget"]["read"]] == ["a.py"]
    assert report["budget"]["share_of_bugs"] == pytest.approx(risks["a.py"] / sum(risks.values()), abs=1e-5)
    assert report["files"][0]["functions"] == []
    for format in ("table", "markdown"):
        assert (
            "Read first: 7 of 52 lines" in repo.riskscan("rank", "--budget", "10", "--format", format).stdout
        )
    for bad in ("0", "120%", "0.2", "nan%"):
        assert "--budget cannot be" in repo.riskscan("rank", "--budget", bad, expect=2).stderr
