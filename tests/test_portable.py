"""`train --export` and `rank --model`."""

import copy
import json
import math
import random
from functools import partial

import pytest
from histories import function
from pull_requests import RISKY, check_out, github_request, open_request, trial_merge

from riskscan.errors import RiskscanError
from riskscan.git.repository import Repository
from riskscan.ranking.inputs import Options
from riskscan.ranking.plan.assembly import review_plan
from riskscan.ranking.portable.model import PortableModel
from riskscan.ranking.portable.schema import model_text
from riskscan.ranking.questions import Question, answer

# Users keep such files, so every later release must open this one. Never change it.
VERSION_1 = """{
"type": "riskscan-model", "format": 1, "written_by": "0.1.0",
"models": {
  "edits": {
    "intercept": -2,
    "attributes": {
      "new_lines": {"knots": [0, 1], "ratios": [-1, 2], "weight": 0.5, "usual": 1},
      "since_withdrawn": {"knots": [0], "ratios": [3], "weight": 1, "usual": 0}},
    "cuts": {"commit": {"high": 0, "medium": -1.5}, "staged": {"high": 0, "medium": -1.5},
             "branch": {"high": 0, "medium": -1.5}},
    "evidence": {"commits": 900, "rows": 700, "buggy_rows": 60, "prior_share": 0.8}},
  "files": {
    "intercept": -1,
    "attributes": {"file_lines": {"knots": [0, 1], "ratios": [0, 1], "weight": 1, "usual": 1}},
    "cuts": {},
    "evidence": {"commits": 900, "rows": 50, "buggy_rows": 9, "prior_share": 0.9}}},
"history": {
  "commit": "2222222222222222222222222222222222222222", "day": 17000.5, "first_day": 16000,
  "commits": [{"sha": "1111111111111111111111111111111111111111", "day": 16990}],
  "edits": [{"commit": 0, "file": 0, "is_fix": true, "is_buggy": true}],
  "counts": {"edits": 90, "lines": 300, "fixes": 20, "bugs": 9, "burst": 2, "since_withdrawn": 1},
  "folders": {"/": {"edits": 9, "fixes": 2}},
  "files": [{"path": "a.py", "blob": "7d4290a117a4ddcc11daae7ea675841033830c8f", "born": 16100, "last_edited": 16990,
             "authors": 2, "fixes": [0], "counts": {"edits": 3, "fixes": 1}, "lines": [1, 1], "is_generated": false}]},
"checksum": "d20031a3d353d05102c533c6193d68f5e0caf12269101d82f1e9011a6b479ccc"
}"""


@pytest.fixture
def small(repo, tmp_path):
    """A depth-2 clone whose last commit rewrites the line that VERSION_1 knows."""
    repo.commit("Start")
    repo.commit("Add", {"a.py": "x = 1\n"})
    repo.commit("Change", {"a.py": function("new", branches=3)})
    return repo.clone(tmp_path / "small", "--depth=2")


def test_a_version_1_file_ranks_as_it_always_did(small, tmp_path):
    file = tmp_path / "model.json"
    file.write_bytes(b"\xef\xbb\xbf" + VERSION_1.replace("\n", "\r\n").encode())
    result = small.riskscan("rank", "--commit", "HEAD", "--model", file, "--format", "json")
    report = json.loads(result.stdout)
    assert [(each["risk"], each["level"]) for each in report["files"]] == [(0.268941, "medium")]
    assert report["model"]["commits"] == 900
    assert (
        "no longer has 1 of the attributes" in result.stderr and "lacks the commits between" in result.stderr
    )
    assert small.json("rank", "--all", "--model", file)["files"][0]["risk"] == 0.5
    assert "1111111" in small.riskscan("explain", "a.py", "--commit", "HEAD", "--model", file).stdout


def attributes(sandbox, question, **settings):
    def present(workspace, assessment):
        return {each.candidate.path: each.candidate.values for each in assessment.scored}, workspace.notes

    return answer(Repository.discover(sandbox.path), question, Options(settings), present)


@pytest.mark.parametrize(
    ("part", "name", "question"),
    [("edits", "code_added", Question(commit="HEAD")), ("files", "halstead_volume", Question(all=True))],
)
def test_attributes_that_only_earlier_exports_use_still_count(small, tmp_path, part, name, question):
    document = json.loads(VERSION_1)
    document["models"]["edits"]["attributes"] = {}
    document["models"][part]["attributes"] = {
        name: {"knots": [0, 1], "ratios": [0, 2], "weight": 1, "usual": 1}
    }
    del document["checksum"]
    (tmp_path / "model.json").write_text(model_text(document))

    def present(workspace, assessment):
        return assessment.scored[0].terms, workspace.notes

    options = Options({"model": str(tmp_path / "model.json")})
    terms, notes = answer(Repository.discover(small.path), question, options, present)
    assert terms == {name: 2}
    assert not any("no longer has" in note for note in notes)


def test_a_shallow_clone_sees_what_a_full_one_does(repo, tmp_path):
    open_request(repo, {}, commits=60).git("checkout", "-q", "main")
    file, parser = tmp_path / "model.json", repo.path / "core/parser.py"
    repo.riskscan("train", "--export", file)
    assert not any(word in file.read_text().lower() for word in ('"ada', '"bo"', "example.com", "crash"))

    repo.commit("Fix crash at the end", {"core/parser.py": parser.read_text().replace("return", "yield")})
    repo.git("checkout", "-q", "-B", "topic")
    repo.commit("Add more", {"core/parser.py": parser.read_text().replace("> 0", "> 9") + RISKY})
    trial_merge(repo)
    clone = check_out(repo, tmp_path / "ci", "refs/pull/7/merge", "--depth=3")
    shallow, notes = attributes(clone, Question(base="HEAD^"), model=str(file))
    full, _ = attributes(repo, Question(base="main", head="refs/pull/7/merge"))
    assert not notes and shallow["core/parser.py"]["past_fixes"] > 5
    differing = {
        name
        for name, value in full["core/parser.py"].items()
        if shallow["core/parser.py"][name] != pytest.approx(value, rel=1e-5, nan_ok=True)
    }
    assert differing <= {"familiarity"}

    environment = github_request(repo, clone)
    assert clone.json("rank", "--model", file, env=environment)["model"]["commits"] == 60
    assert clone.json("rank", env=environment)["model"]["commits"] == 2


def test_a_models_commits_are_cited_without_subjects_but_read_when_they_are_the_change(repo, tmp_path):
    repo.commit("Start")
    repo.commit("Add a parser", {"a.py": function("parse", 2, 1)})
    fix = repo.commit("Fix crash in the parser", {"a.py": function("parse", 2, 2)})
    file = tmp_path / "model.json"
    repo.riskscan("train", "--export", file)
    repo.commit("Fix another crash", {"a.py": function("parse", 2, 3)})
    for depth in (1, 3):
        clone = repo.clone(tmp_path / f"depth-{depth}", f"--depth={depth}")
        cited = clone.json("explain", "a.py", "--all", "--model", file)["fixes"]
        assert [each["subject"] for each in cited if each["sha"] == fix] == [""]
    assert cited[0]["subject"] == "Fix another crash"
    terms = clone.json("explain", "a.py", "--commit", fix, "--model", file)["terms"]
    assert [term["value"] for term in terms if term["name"] == "is_fix"] == [1]


def test_the_model_setting_is_read_from_the_base(repo):
    base = {".riskscan.toml": 'model = "model.json"\n', "model.json": VERSION_1}
    open_request(repo, {"model.json": "{}", "new.py": RISKY}, base)
    result = repo.riskscan("rank", "--base", "main", "--format", "json")
    assert json.loads(result.stdout)["files"][0]["risk"] == 0.268941 and "edits model.json" in result.stderr


def test_the_page_and_its_backtest_learn_from_the_clone_whatever_the_model_setting(small):
    small.write({".riskscan.toml": 'model = "model.json"\n', "model.json": VERSION_1})
    assert "in 900 commits" in small.riskscan("rank", "--all").stdout
    assert "in 900 commits" not in small.riskscan("report", "--output", "-").stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON"),
        (VERSION_1[:500], "cut short"),
        ("[" * 200_000, "not valid JSON"),
        ('{"format": 1, "files": []}', "not a riskscan model"),
        (VERSION_1.replace('"format": 1', '"format": 2'), "format 2, and this riskscan reads up to 1"),
        (VERSION_1.replace('"intercept": -2', '"intercept": -3'), "altered"),
        (VERSION_1.replace('"intercept": -2', '"intercept": NaN'), "models.edits.intercept must be a number"),
        (VERSION_1.replace('"intercept": -2', '"intercept": ' + "9" * 100_000), "intercept must be a number"),
        (VERSION_1.replace('"lines": [1, 1]', '"lines": [1, 999999999]'), "history.files.0.lines"),
        (VERSION_1.replace('"lines": [1, 1]', '"lines": [2, 1]'), "history.files.0.lines"),
    ],
    ids=range(10),
)
def test_a_doctored_file_is_refused_by_cause(content, cause):
    with pytest.raises(RiskscanError, match=cause):
        PortableModel.parse(content.encode(), "model.json")


def test_a_refusal_is_one_line_and_exit_2(small):
    small.write({"model.json": VERSION_1.replace("0.5", "50")})
    result = small.riskscan("rank", "--model", "model.json", expect=2)
    assert result.stderr.count("\n") == 1 and "train --export" in result.stderr and not result.stdout


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def test_any_file_with_a_right_checksum_is_refused_or_gives_probabilities(small, tmp_path):
    original, chance, file = json.loads(VERSION_1), random.Random(1), tmp_path / "model.json"
    del original["checksum"]
    values = [
        None,
        True,
        -1,
        0,
        1,
        2,
        0.5,
        99,
        1e9,
        -1e15,
        1e15,
        1e308,
        "",
        "/",
        "--all",
        [],
        [0],
        [1, 10**6],
        {},
    ]
    repository, outcomes = Repository.discover(small.path), []
    plan = partial(review_plan, paths=(), format="json")
    for _ in range(500):
        document = copy.deepcopy(original)
        node, key = chance.choice(list(places(document)))
        node[key] = chance.choice(values)
        if chance.random() < 0.15:
            del node[key]
        file.write_text(model_text(document))
        try:
            PortableModel.parse(file.read_bytes(), "model.json")
        except RiskscanError:
            outcomes.append("refused")
            continue
        if outcomes.count("ranked") < 30:
            ranking = answer(repository, Question(base="HEAD^"), Options({"model": str(file)}), plan)
            assert 0 <= ranking.risk <= 1 and all(math.isfinite(r.weight) for r in ranking.files[0].reasons)
            outcomes.append("ranked")
    assert outcomes.count("refused") > 200 and outcomes.count("ranked") == 30
