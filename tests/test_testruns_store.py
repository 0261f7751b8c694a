"""Importing, keeping and sharing test results."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import Sandbox

from riskscan.errors import RiskscanError
from riskscan.git.presence import find_commits
from riskscan.git.repository import Repository
from riskscan.testruns.details import RunDetails
from riskscan.testruns.importing import import_files
from riskscan.testruns.records import Case, Context, Result, last_word
from riskscan.testruns.store import REF, Store

SHA = "ab" * 20
RED = """<testsuite timestamp="2024-01-01T00:00:00"><testcase classname="A" name="good"/>
<testcase classname="A" name="off"><skipped/></testcase>
<testcase classname="A" name="bad"><failure message="hunter2">hunter2</failure></testcase></testsuite>"""
GREEN = RED.replace('<failure message="hunter2">hunter2</failure>', "")

# Released. Never edit this: add another store for another version.
VERSION_1 = {
    "version": "1\n",
    "results/79/a437c9fbed19e6bfacb1ae5d557dc4ba97414ee7bf329b44bc59ef9cd575bb.jsonl": (
        '{"run":"7","attempt":2,"commit":"abababababababababababababababababababab","pull_request":12,'
        '"time":1704067200,"branch":"main","gates":[{"gate":"lint","outcome":"passed"},'
        '{"gate":"unit","architecture":"x64","build_type":"debug","language":"3.12","outcome":"failed",'
        '"failures":[["A","bad","a.py","errored"],["A","caf\\u00e9","a.py","flaky"]],'
        '"names":"dcd3e9b93c7c6e9e5d3d4639aba1950fc0892b7610c2fea6cbc4f9a124ba5173"}]}\n'
        '{"run":"8","attempt":1,"commit":"abababa","time":1704067300,"gates":[{"outcome":"unknown"}]}\n'
    ),
    "names/dc/d3e9b93c7c6e9e5d3d4639aba1950fc0892b7610c2fea6cbc4f9a124ba5173.jsonl": (
        '["A","a.py",["bad","caf\\u00e9","good"]]\n'
    ),
    "overrules/9f/c9c9c2ee24de535cd678379e00defeefcec841b05f58d15c9318657611b0c6.jsonl": (
        '{"time":9704067200000,"run":"7","gate":"unit","suite":"A","case":"bad","verdict":"false-alarm"}\n'
    ),
}


def store_of(sandbox):
    return Store(Repository.discover(sandbox.path))


def runs_in(sandbox):
    return sorted(result.run for result in store_of(sandbox).open().results())


def add(sandbox, run, report=RED, commit=SHA, **details):
    path = sandbox.path.parent / f"{sandbox.path.name}-{run}.xml"
    path.write_text(report)
    return import_files(
        Repository.discover(sandbox.path), [path], RunDetails(run, commit=commit, **details), {}
    )


def plant(sandbox, files):
    sandbox.git("update-ref", REF, sandbox.commit("A store", files))


def verdict(sandbox, case="bad"):
    contents = store_of(sandbox).open()
    result = next(result for result in contents.results() if result.failures)
    word = last_word(contents.overrules(), result, Case("A", case, "", "failed"))
    return word and word.verdict


@pytest.fixture
def origin(repo, tmp_path):
    repo.commit("One", {"a": "1"})
    repo.commit("Two", {"a": "2"})
    return repo.clone(tmp_path / "origin.git", "--bare")


def test_a_version_1_store_opens_for_ever(repo):
    plant(repo, VERSION_1)
    store = store_of(repo)
    contents = store.open()
    lint, unit, other = contents.results()
    assert lint == Result("7", 2, SHA, 12, 1704067200, "lint", Context("main"), "passed")
    assert unit[5:8] == ("unit", Context("main", "x64", "debug", "3.12"), "failed")
    assert unit.failures == (Case("A", "bad", "a.py", "errored"), Case("A", "café", "a.py", "flaky"))
    assert other == Result("8", 1, "abababa", None, 1704067300, "", Context(), "unknown")
    assert contents.outcome_of(unit, "A", "good") == "passed"
    assert verdict(repo) == "false-alarm"
    assert not store.damaged


def test_a_newer_store_is_neither_changed_nor_merged(repo, tmp_path):
    plant(repo, {"version": "2\n"})
    with pytest.raises(RiskscanError, match=r"format 2.*format 1"):
        add(repo, "1")
    clone = repo.clone(tmp_path / "clone")
    add(clone, "1")
    for command in ("pull", "push"):
        assert "format 2" in clone.riskscan("tests", command, expect=2).stderr
    assert runs_in(clone) == ["1"]
    assert repo.git("rev-parse", REF) == repo.git("rev-parse", "HEAD")


def test_a_damaged_file_costs_only_itself(repo):
    plant(repo, {**VERSION_1, "results/00/a.jsonl": "{", "results/00/b.jsonl": '{"run":5}'})
    store = store_of(repo)
    assert len(store.open().results()) == 3
    assert store.damaged == {"results/00/a.jsonl", "results/00/b.jsonl"}


def test_the_command_keeps_no_message_and_no_person(repo, monkeypatch):
    head = repo.commit("One", {"r.xml": RED})
    for name in ("AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"):
        monkeypatch.delenv(f"GIT_{name}")
    repo.git("config", "user.useConfigOnly", "true")
    command = ("tests", "import", "r.xml", "--commit", "main", "--run", "1")
    assert "3 test cases: 1 passed, 1 failed, 1 skipped" in repo.riskscan(*command).stdout
    state = store_of(repo).files.tip()
    assert repo.json(*command, "--time", "2025-01-01")["new_results"] == 0
    assert store_of(repo).files.tip() == state
    repo.git("gc", "-q", "--prune=now")
    (result,) = store_of(repo).open().results()
    assert (result.commit, result.time, result.outcome) == (head, 1704067200, "failed")
    assert "hunter2" not in repo.git("log", "-p", REF)
    assert repo.git("log", "--format=%an %cn", REF) == "riskscan riskscan"
    assert repo.git("status", "--porcelain") == ""


def test_ci_defaults_reach_reports_but_not_tables(repo):
    repo.write({"r.xml": RED, "past.csv": f"run,commit,outcome\nold,{SHA},passed\n"})
    ci = {"GITHUB_ACTIONS": "true", "GITHUB_RUN_ID": "new", "GITHUB_SHA": SHA, "GITHUB_JOB": "unit"}
    assert (
        "2 runs tested a commit that is not"
        in repo.riskscan("tests", "import", "r.xml", "past.csv", env=ci).stderr
    )
    assert {r.run: r.gate for r in store_of(repo).open().results()} == {"new": "unit", "old": ""}
    assert "give --commit and --run" in repo.riskscan("tests", "import", "r.xml", expect=2).stderr


def test_one_bad_file_stores_nothing(repo):
    repo.write({"good.xml": RED, "cut.xml": RED[:-9]})
    failed = repo.riskscan("tests", "import", "good.xml", "cut.xml", "--commit", SHA, "--run", "1", expect=2)
    assert "cut.xml" in failed.stderr
    assert store_of(repo).files.tip() is None


def test_matrix_jobs_shards_and_retries_are_all_kept_and_share_their_names(repo):
    add(repo, "1")
    before = store_of(repo).open().result_files()
    for details in ({"language": "3.12"}, {"attempt": 2}, {"gate": "other"}, {"report": GREEN}):
        assert add(repo, "1", **details).new
    assert len(repo.git("ls-tree", "-r", REF, "names").splitlines()) == 1
    assert add(repo, "1", RED.replace("good", "shard")).new
    contents = store_of(repo).open()
    assert len(contents.results([path for path in contents.result_files() if path not in before])) == 5


def test_what_is_known_to_have_passed(repo):
    add(repo, "report")
    add(repo, "empty", "<testsuites/>")
    repo.write({"t.csv": f"run,commit,outcome\ngreen,{SHA},passed\nred,{SHA},failed\n"})
    import_files(Repository.discover(repo.path), [repo.path / "t.csv"], RunDetails(), {})
    contents = store_of(repo).open()
    assert {
        result.run: [contents.outcome_of(result, "A", case) for case in ("good", "bad", "off", "")]
        for result in contents.results()
    } == {
        "report": ["passed", "failed", None, "failed"],
        "empty": [None] * 4,
        "green": ["passed"] * 4,
        "red": [None] * 4,
    }


def test_a_bulk_import_makes_few_objects_and_only_adds_what_is_new(repo):
    head = repo.commit("One")
    rows = [f"{n // 5},{head[:9]},gate {n % 5},passed\n" for n in range(11_000)]
    for count, new in ((10_500, 10_500), (11_000, 500)):
        repo.write({"t.csv": "run,commit,gate,outcome\n" + "".join(rows[:count])})
        assert repo.json("tests", "import", "t.csv")["new_results"] == new
    assert [result.commit for result in store_of(repo).open().results()] == [head] * 11_000
    assert len(repo.git("rev-list", "--objects", REF).splitlines()) < 20


def test_sha256_and_worktrees(tmp_path):
    repo = Sandbox.create(tmp_path / "repo", "--object-format=sha256")
    head = repo.commit("One")
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    add(Sandbox(tmp_path / "tree"), "1", commit="HEAD")
    clone = repo.clone(tmp_path / "clone")
    add(clone, "2", commit="c" * 64)
    store_of(clone).files.push("origin")
    assert [result.commit for result in store_of(repo).open().results()] == [head, "c" * 64]


def test_sixteen_imports_at_once(repo):
    runs = [f"{n:02}" for n in range(16)]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda run: add(repo, run), runs))
    assert runs_in(repo) == runs


def test_shallow_and_partial_clones_pushing_at_once(origin, tmp_path):
    origin.git("config", "uploadpack.allowFilter", "true")
    shapes = [["--depth=1"], ["--filter=blob:none"], []] * 2
    clones = [origin.clone(tmp_path / f"c{n}", *shape) for n, shape in enumerate(shapes)]
    for n, clone in enumerate(clones):
        add(clone, str(n))
        add(clone, "same", time=f"2024-01-0{n + 1}")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda clone: store_of(clone).files.push("origin"), clones))
    for clone in clones:
        store_of(clone).files.pull("origin")
        assert runs_in(clone) == [*"012345", "same"]
        assert clone.git("for-each-ref", "refs/riskscan") == origin.git("for-each-ref", "refs/riskscan")
    assert store_of(origin).open().results(run="same")[0].time == 1704067200


def test_a_partial_clone_tells_which_commits_it_has_and_keeps_results_for_the_others(origin, tmp_path):
    origin.git("config", "uploadpack.allowFilter", "true")
    head, parent, blob = origin.git("rev-parse", "HEAD", "HEAD^", "HEAD^:a").split()
    clone = origin.clone(tmp_path / "clone", "--depth=1", "--filter=blob:none")
    clone.git("branch", "abcdef1")
    asked = [parent, blob, SHA, "abcdef1", head[:7], head[:12], head]
    assert find_commits(Repository.discover(clone.path), asked) == dict.fromkeys(asked[-3:], head)
    assert add(clone, "old", commit=parent).absent_runs == {"old"}
    assert clone.json("tests", "list")["unmatched_runs"] == 1


def test_remotes_that_are_empty_missing_or_refuse(origin, tmp_path):
    clone = origin.clone(tmp_path / "clone")
    assert "Nothing new" in clone.riskscan("tests", "pull").stdout
    assert "Nothing new" in clone.riskscan("tests", "push").stdout
    add(clone, "1")
    assert "could not be read" in clone.riskscan("tests", "push", "nowhere", expect=2).stderr
    origin.git("config", "receive.hideRefs", "refs/riskscan")
    assert "may write" in clone.riskscan("tests", "push", expect=2).stderr
    assert runs_in(clone) == ["1"]


def test_a_remote_that_is_not_there_gets_one_sentence(repo, tmp_path):
    assert repo.riskscan("tests", "push", expect=2).stderr == (
        "riskscan: The remote could not be read, as none is named 'origin'; "
        "add it with `git remote add`, or give another name or a URL.\n"
    )
    repo.git("remote", "add", "origin", tmp_path / "gone")
    message = repo.riskscan("tests", "pull", env={"LC_ALL": "C"}, expect=2).stderr
    assert "gone' does not appear to be a git repository); name a remote" in message


def test_the_last_word_wins_across_clones(origin, tmp_path):
    one, two = origin.clone(tmp_path / "one"), origin.clone(tmp_path / "two")
    add(one, "1")
    add(two, "1")
    one.riskscan("tests", "overrule", "--run", "1", "--case", "bad", "real")
    assert (verdict(one), verdict(one, "other")) == ("real", None)
    store_of(two).overrule("false-alarm", "1", None, None, None)
    for clone in (two, one, two):
        store_of(clone).files.push("origin")
    assert verdict(one) == verdict(two) == "false-alarm"
    store_of(one).overrule("auto", "1", None, "A", None)
    assert verdict(one) is None
    for run, case, message in (("2", None, "No run '2'"), ("1", "good", "no such failure")):
        with pytest.raises(RiskscanError, match=message):
            store_of(one).overrule("real", run, None, None, case)


def test_an_overrule_beats_one_from_a_clock_that_runs_ahead(repo):
    plant(repo, VERSION_1)
    store_of(repo).overrule("real", "7", None, None, None)
    assert verdict(repo) == "real"
