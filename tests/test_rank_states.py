"""`riskscan rank` amid conflicts and merges, around other repositories, and with nothing changed."""

import pytest
from conftest import Sandbox
from histories import function, project

from riskscan.git.diffs import Differ
from riskscan.git.patches import parse_hunks
from riskscan.git.repository import Repository

CONFLICT = "unresolved conflict"


def paths(ranking):
    return {file["path"] for file in ranking["files"]}


def skipped(ranking):
    return {entry["path"]: entry["reason"] for entry in ranking["skipped"]}


def diverge(repo, start, topic, main):
    """Leaves topic checked out."""
    repo.commit("Start", start)
    repo.git("branch", "topic")
    repo.commit("Theirs", main)
    repo.git("checkout", "-q", "topic")
    repo.commit("Ours", topic)


def conflict(repo, command="merge"):
    diverge(repo, *({"b.py": function("b", 1, value)} for value in range(3)))
    if command == "stash":
        repo.git("checkout", "main", "--", "b.py")
        repo.git("stash")
        repo.commit("Again", {"b.py": function("b", 1, 3)})
    repo.git(command, "pop" if command == "stash" else "main", check=False)
    assert repo.git("status", "--porcelain") == "UU b.py"


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick", "stash"])
def test_a_conflicted_file_is_never_shown_as_safe(repo, command):
    conflict(repo, command)
    for arguments in (["--staged"], []):
        ranking = repo.json("rank", *arguments, "--fail-on", "high", expect=1)
        assert (paths(ranking), skipped(ranking)) == (set(), {"b.py": CONFLICT})
        assert (ranking["change"]["level"], ranking["change"]["unjudged"]) == ("high", ["b.py"])


@pytest.mark.parametrize(
    ("attributes", "header"), [("b.py linguist-generated\n", ""), ("", "# @generated\n")]
)
def test_a_conflict_in_a_generated_file_crosses_no_gate(repo, attributes, header):
    repo.commit("Mark it", {".gitattributes": attributes})
    diverge(repo, *({"b.py": header + function("b", 1, value)} for value in range(3)))
    repo.git("merge", "main", check=False)
    for arguments in (["--staged"], []):
        ranking = repo.json("rank", *arguments, "--fail-on", "high")
        assert (skipped(ranking), ranking["change"]["unjudged"]) == ({"b.py": CONFLICT}, [])


def test_each_command_names_the_conflict(repo):
    conflict(repo)
    repo.write({"a.py": "# A remark.\n"})
    result = repo.riskscan("rank")
    assert "1 source file could not be judged" in result.stdout and "low risk" not in result.stdout
    assert "(b.py); resolve it" in result.stderr
    assert "crossed by b.py (not judged)." in repo.riskscan("rank", "--fail-on", "1", expect=1).stderr
    assert repo.json("rank", "a.py", "--fail-on", "high")["change"]["level"] == "low"
    assert CONFLICT in repo.riskscan("explain", "b.py", expect=2).stderr
    assert "b.py" not in {row["path"] for row in repo.json("metrics", "--level", "file")["rows"]}


def test_a_resolution_is_ranked_from_the_working_tree_before_it_is_staged(repo):
    conflict(repo)
    repo.write({"b.py": function("b", 2), "quotes.py": '"""\n<<<<<<< HEAD\n"""\n'})
    assert paths(repo.json("rank")) == {"b.py", "quotes.py"}
    assert skipped(repo.json("rank", "--staged")) == {"b.py": CONFLICT}
    repo.git("add", "b.py")
    assert paths(repo.json("rank", "--staged")) == {"b.py"}


def test_every_kind_of_conflict_is_one_and_only_source_files_are_unjudged(repo):
    start = {name: function(name[0]) for name in ("kept.py", "lost.py", "README.md")}
    ours = {"kept.py": function("k", 2), "lost.py": None, "new.py": "n = 1\n", "README.md": "Ours\n"}
    theirs = {"kept.py": None, "lost.py": function("l", 2), "new.py": "n = 2\n", "README.md": "Theirs\n"}
    diverge(repo, start, ours, theirs | {"a.py": "a = 1\n"})
    repo.git("merge", "main", check=False)
    ranking = repo.json("rank", "--staged")
    assert skipped(ranking) == dict.fromkeys(ours, CONFLICT)
    assert ranking["change"]["unjudged"] == ["kept.py", "lost.py", "new.py"]
    # git's remarks on the conflicts follow this file's patch.
    diffs = Differ(Repository.discover(repo.path), ["*.py"], 1 << 20).between("HEAD", None)
    assert [parse_hunks(diff.patch)[0].added for diff in diffs if diff.path == "a.py"] == [[b"a = 1"]]


@pytest.mark.parametrize("merged", ["main", "main~2"])
def test_merging_the_default_branch_adds_nothing_to_the_change(repo, merged):
    project(repo, 12).git("checkout", "-qb", "old", "main~8")
    repo.commit("Ours", {"ours.py": function("ours", 3)})
    repo.git("merge", "--no-commit", merged)
    during = repo.json("rank")
    assert (paths(during), during["change"]["description"]) == ({"ours.py"}, "the changes not yet on main")

    staged = repo.json("rank", "--staged")
    assert paths(staged) == set(repo.git("diff", "--cached", "--name-only").split())
    assert (staged["model"]["commits"], during["model"]["commits"]) == (4, 12)

    repo.git("commit", "-qm", "Catch up")
    assert repo.json("rank")["files"] == during["files"]


def test_a_merge_into_the_default_branch_is_ranked_as_the_branch_that_it_lands(repo):
    diverge(repo, {"a.py": function("a")}, {"b.py": function("b", 3)}, {"c.py": function("c")})
    repo.git("checkout", "-q", "main")
    request = repo.json("rank", "--base", "main", "--head", "topic")
    repo.git("merge", "--no-commit", "topic")
    ranking = repo.json("rank")
    assert (ranking["change"]["kind"], ranking["files"]) == ("branch", request["files"])


def test_other_repositories_inside_are_named_as_such(repo, tmp_path):
    before = repo.commit("Start", {"a.py": function("a"), "lib/a.py": function("old")})
    repo.git("rm", "-qr", "lib")
    library = Sandbox.create(repo.path / "lib")
    library.commit("Start", {"a.py": function("a")})
    repo.commit("Make lib a submodule")
    library.commit("Move on", {"a.py": function("a", 2)})
    Sandbox.create(repo.path / "nested").commit("Start", {"a.py": function("a")})
    assert skipped(repo.json("rank")) == {"lib": "symbolic link or submodule", "nested/": "nested repository"}

    not_checked_out = repo.clone(tmp_path / "clone")
    for place, command, folder in [
        (repo, "rank", "lib"),
        (repo, "explain", "nested"),
        (not_checked_out, "metrics", "lib"),
    ]:
        said = place.riskscan(command, f"{folder}/a.py", expect=2).stderr
        assert f"{folder}/a.py is in {folder}, a submodule or nested repository" in said
    assert paths(repo.json("rank", "--commit", before, "lib/a.py")) == {"lib/a.py"}


@pytest.mark.parametrize(("command", "folder"), [("rank", ".git"), ("labels", ".git/refs")])
def test_inside_the_git_folder_it_says_where_to_run(repo, command, folder):
    assert (
        "run riskscan in the working tree" in repo.riskscan(command, cwd=repo.path / folder, expect=2).stderr
    )


def test_only_commands_that_take_a_model_offer_one(repo, tmp_path):
    clone = project(repo, 4).clone(tmp_path / "clone", "--depth=2")
    for arguments, offers in [
        (["rank", "--staged"], True),
        (["explain", "--commit", "HEAD", clone.git("diff", "--name-only", "HEAD~")], True),
        (["train"], False),
        (["report", "--staged", "--no-backtest", "--output", tmp_path / "page.html"], False),
    ]:
        said = clone.riskscan(*arguments).stderr
        assert "--unshallow" in said and ("--model" in said) == offers


def test_the_gate_spares_a_clean_tree_and_names_what_crosses_it(repo):
    files = {"a.py": function("a", 9), "b.py": function("b"), ".riskscan.toml": "fail-on = 0.0001"}
    repo.commit("Start", files)
    assert "fail-on does not apply" in repo.riskscan("rank").stderr
    [line] = repo.riskscan("rank", "--all", expect=1).stderr.splitlines()
    assert line.startswith("riskscan: fail-on = 0.0001 is crossed by a.py (") and "and 1 more file" in line
    assert repo.riskscan("rank", "--all", "--fail-on", "1").stderr == ""
