"""Matching runs to commits, and telling real failures from false alarms."""

import random
from itertools import count

import pytest
from ci_history import ABSENT, CI

from riskscan.git.graph import steps_to
from riskscan.git.repository import Repository
from riskscan.ranking.inputs import Options
from riskscan.ranking.questions import with_history
from riskscan.testruns.graph import Graph
from riskscan.testruns.overview import overview
from riskscan.testruns.store import REF, Store


@pytest.fixture
def ci(repo):
    system = CI(repo)
    system.change("Start", "a.py", "b.py", "c.py")
    system.run()
    return system


def listed(ci):
    ci.store()
    repository = Repository.discover(ci.repo.path)
    return with_history(repository, Options(), lambda it: overview(it.commits, it.rules, it.tip))


def verdicts(ci):
    return [finding.verdict for finding in listed(ci).findings]


@pytest.mark.parametrize(
    ("message", "path", "verdict", "words"),
    [
        ("Fix the crash on retry", "b.py", "real", "the fix"),
        ('Revert "Add retries"', "a.py", "real", "the revert"),
        ("Wait longer", "a.py", "real", "changed a.py again"),
        ("Add colours", "b.py", "false-alarm", "unrelated"),
        ("Fix the crash on retry", "tests/test_a.py", "false-alarm", "only tests or configuration"),
        ("Fix the crash on retry", "setup.cfg", "false-alarm", "only tests or configuration"),
        ("Run it again", None, "false-alarm", "same code"),
    ],
)
def test_the_change_before_the_pass_decides(ci, message, path, verdict, words):
    ci.change("Add retries", "a.py")
    ci.run("test_retry")
    assert verdicts(ci) == ["undecided"]
    ci.change(message, *filter(None, [path]))
    ci.run()
    (finding,) = listed(ci).findings
    assert finding.verdict == verdict and words in finding.reason


def test_a_pass_on_a_retry_or_on_the_same_code_outweighs_a_fix(ci):
    ci.change("Add retries", "a.py")
    run = ci.run("test_retry", "test_other")
    ci.run("test_other", run=run, attempt=2)
    ci.change("Fix the crash on retry", "a.py")
    ci.run()
    ci.run("test_retry")
    found = [(each.case.case, each.verdict, each.reason) for each in listed(ci).findings]
    assert [each[:2] for each in found] == [
        ("test_other", "real"),
        ("test_retry", "false-alarm"),
        ("test_other", "real"),
        ("test_retry", "false-alarm"),
    ]
    assert "retry" in found[1][2] and "same code" in found[3][2]


def test_a_gate_is_followed_through_other_spellings_and_keeps_its_own(ci):
    ci.change("Add retries", "a.py")
    run = ci.run("test_retry", gate="Unit\xe9", architecture="Linux")
    ci.run(run=run, attempt=2, gate="unite\u0301", architecture="linux")
    (finding,) = listed(ci).findings
    assert (finding.verdict, finding.run.outcome, finding.result.gate) == (
        "false-alarm",
        "passed",
        "Unit\xe9",
    )
    ci.repo.riskscan("tests", "overrule", "--run", run, "--gate", "UNIT\xc9", "real")
    assert verdicts(ci) == ["real"]


def test_a_pass_in_another_context_or_a_run_without_the_test_says_nothing(ci):
    ci.change("Add retries", "a.py")
    ci.run("test_retry", language="3.12")
    ci.run(language="3.13")
    ci.change("Add colours", "b.py")
    ci.run(language="3.12", tests=["test_other"])
    assert verdicts(ci) == ["undecided"]


@pytest.mark.parametrize(("message", "verdict"), [("Fix the crash", "real"), ("Wait longer", "false-alarm")])
def test_a_lasting_failure_is_real_only_until_a_fix(ci, message, verdict):
    for path in ("a.py", "b.py"):
        ci.change("Add retries", path)
        ci.run("test_retry")
    ci.change(message, "a.py")
    ci.run()
    assert verdicts(ci) == [verdict, verdict]


def test_a_test_that_comes_and_goes_is_not_cured_by_an_unrelated_fix(ci):
    for message, path in [("Add colours", "b.py")] * 2 + [("Fix a crash", "b.py"), ("Fix a crash", "a.py")]:
        ci.change("Add retries", "a.py")
        ci.run("test_retry")
        ci.change(message, path)
        ci.run()
    assert verdicts(ci) == ["false-alarm"] * 3 + ["real"]
    assert listed(ci).flakiest() == [("Net", "test_retry", 3, 4)]


def test_a_pass_counts_only_on_a_descendant_and_follows_a_merge(ci):
    ci.repo.git("switch", "-qc", "topic")
    ci.change("Add retries", "a.py")
    ci.run("test_retry", branch="topic")
    ci.repo.git("switch", "-q", "main")
    ci.change("Add colours", "b.py")
    ci.run(branch="main")
    assert verdicts(ci) == ["undecided"]
    assert [run.match for run in listed(ci).runs] == ["merged", "unmerged", "merged"]
    ci.repo.git("switch", "-q", "topic")
    ci.change("Fix the crash on retry", "a.py")
    ci.repo.git("switch", "-q", "main")
    ci.repo.merge("topic")
    ci.run(branch="main")
    assert verdicts(ci) == ["real"]


def test_a_merge_that_says_fix_speaks_for_its_commits(ci):
    ci.change("Add retries", "a.py")
    ci.run("test_retry")
    ci.repo.git("switch", "-qc", "topic")
    ci.change("Wait longer", "b.py")
    ci.repo.git("switch", "-q", "main")
    ci.repo.merge("topic", "Merge pull request #3 from ada/topic\n\nFix the crash on retry")
    ci.run()
    assert verdicts(ci) == ["real"]


def test_a_run_is_matched_when_its_commit_arrives(ci, tmp_path):
    other = ci.repo.clone(tmp_path / "other")
    sha = other.commit("Add retries", {"a.py": "x = 0\n"})
    ci.run("test_retry", commit=sha[:10])
    ci.store()
    before = ci.repo.json("tests", "list")
    assert before["unmatched_runs"] == 1 and before["failures"][0]["verdict"] == "undecided"
    ci.repo.git("pull", "-q", other.path, "main")
    assert [(run.commit, run.match) for run in listed(ci).runs][-1] == (sha, "merged")


def test_runs_follow_a_squashed_pull_request_by_its_number(ci):
    ci.run("test_retry", commit=ABSENT, pull_request=12)
    ci.run(commit="cd" * 20, pull_request=12)
    ci.run(commit="ef" * 20, pull_request=13)
    squashed = ci.change("Add retries (#12)", "a.py")
    found = listed(ci)
    assert [run.commit for run in found.runs[1:]] == [squashed, squashed, "ef" * 20]
    assert [(each.verdict, each.reason) for each in found.findings] == [
        ("real", "it failed until a later push to #12")
    ]
    ci.run(commit=ABSENT, pull_request=12)
    assert verdicts(ci) == ["false-alarm"]


def test_the_commits_of_a_squashed_pull_request_are_consulted_if_they_are_here(ci):
    ci.repo.git("switch", "-qc", "topic")
    ci.change("Add retries", "a.py")
    ci.run("test_retry", pull_request=12)
    ci.change("Expect the new wording", "tests/test_a.py")
    ci.run(pull_request=12)
    ci.repo.git("switch", "-q", "main")
    ci.change("Add retries (#12)", "a.py", "tests/test_a.py")
    assert verdicts(ci) == ["false-alarm"]


def test_a_gate_that_names_no_test_is_judged_and_can_be_overruled(ci):
    ci.change("Add retries", "a.py")
    run = ci.run(tests=None, outcome="failed")
    ci.change("Fix the crash on retry", "a.py")
    ci.run(tests=None)
    assert verdicts(ci) == ["real"]
    Store(Repository.discover(ci.repo.path)).overrule("false-alarm", run, None, None, None)
    assert verdicts(ci) == ["false-alarm"]


def test_the_table_keeps_names_as_text_and_tells_of_damage(ci):
    ci.run("[red]x\x1b[2J", tests=["[red]x\x1b[2J"], outcome="failed")
    ci.store()
    ci.repo.git("switch", "-q", "--detach", REF)
    ci.repo.git("update-ref", REF, ci.repo.commit("Damage", {"results/aa/b.jsonl": "{"}))
    ci.repo.git("switch", "-q", "main")
    result = ci.repo.riskscan("tests", "list")
    assert "[red]x\\x1b[2J" in result.stdout and "2 runs, 0 unmatched" in result.stdout
    assert "results/aa/b.jsonl" in result.stderr


def test_ancestry_agrees_with_git(repo):
    chance, shas, number = random.Random(5), [repo.commit("Start")], count()
    tree = repo.git("rev-parse", "HEAD^{tree}")
    for _ in range(30):
        parents = chance.sample(shas[-6:], min(chance.choice((1, 1, 2, 3)), len(shas)))
        shas.append(repo.git("commit-tree", tree, "-m", next(number), *(f"-p{sha}" for sha in parents)))
    repository = Repository.discover(repo.path)
    order = [step.sha for step in steps_to(repository, shas[-1])]
    graph = with_history(repository, Options(), lambda it: Graph(it.commits, it.rules, order))
    ancestors = [set(repo.git("rev-list", sha).split()) for sha in order]
    for new in range(len(order)):
        for old in range(new + 1):
            assert set(graph.shas(graph.between(old, new))) == ancestors[new] - ancestors[old]
