"""Which commits are fixes and what they blame, in each style of history."""

import pytest
from histories import function

BUGGY, MENDED = function("parse", 2, 1), function("parse", 2, 2)


def labels(repo, *arguments):
    return {commit["sha"]: commit for commit in repo.json("labels", *arguments)["commits"]}


def fixes(repo, *arguments):
    found = labels(repo, *arguments)
    return {
        sha: [(o["sha"], o["path"]) for o in c["introduced_by"]] for sha, c in found.items() if c["is_fix"]
    }


@pytest.fixture
def bug(repo):
    repo.commit("Start", {"other.py": function("other")})
    return repo.commit("Add a parser", {"parser.py": BUGGY})


def test_a_fix_blames_the_commit_and_file_across_a_rename(repo, bug):
    repo.commit("Rename", {"parser.py": None, "src/reader.py": BUGGY})
    fix = repo.commit("Fix crash in parser (#12)", {"src/reader.py": MENDED})
    assert fixes(repo) == {fix: [(bug, "parser.py")]}


def test_a_long_reason_keeps_its_indent_when_it_wraps(repo, bug):
    repo.commit("Fix crash in parser", {"README.md": "words"})
    lines = (
        repo.riskscan("labels", "--top", "1", env={"COLUMNS": "50"}).stdout.partition("\n\n")[0].split("\n")
    )
    assert len(lines) == 3 and all(line.startswith("  ") for line in lines[1:])


@pytest.mark.parametrize(
    ("files", "objection"),
    [
        ({"README.md": "words"}, "no production code"),
        ({"tests/test_parser.py": "assert 1\n"}, "no production code"),
        ({"parser.py": "# Parses.\n" + BUGGY.replace("+ 1\n", "+ 1  # why\n")}, "only comments"),
        (
            {"parser.py": BUGGY.replace("):\n", '):\n    """Parse it.\n\n    x = 1\n    """\n', 1)},
            "only comments",
        ),
    ],
)
def test_a_fix_to_no_code_is_not_a_fix(repo, bug, files, objection):
    sha = repo.commit("Fix crash in parser", files)
    label = labels(repo)[sha]
    assert (label["is_fix"], label["message_says_fix"]) == (False, True)
    assert objection in label["reason"]


def test_a_fix_that_only_adds_lines_blames_their_neighbours(repo, bug):
    fix = repo.commit(
        "Fix crash on None", {"parser.py": BUGGY.replace("    return", "    check(parse_input)\n    return")}
    )
    assert fixes(repo) == {fix: [(bug, "parser.py")]}


def test_a_fix_that_only_moves_python_into_a_block_is_a_fix(repo, bug):
    fix = repo.commit("Fix wrong result", {"parser.py": BUGGY.replace("    return", "        return")})
    assert fixes(repo) == {fix: [(bug, "parser.py")]}


def test_a_culprit_named_in_the_message_beats_the_lines(repo, bug):
    repo.commit("Tune the parser", {"parser.py": MENDED})
    fix = repo.commit(f"Fix crash\n\nFixes: {bug[:12]}", {"parser.py": function("parse", 2, 3)})
    assert fixes(repo) == {fix: [(bug, "parser.py")]}


def test_a_revert_blames_what_it_reverts(repo, bug):
    tuned = repo.commit("Tune the parser", {"parser.py": MENDED})
    repo.git("revert", "--no-edit", tuned)
    assert fixes(repo) == {repo.git("rev-parse", "HEAD"): [(tuned, "parser.py")]}


def test_a_pull_request_title_is_lent_to_its_commits_and_counted_once(repo, bug):
    repo.git("checkout", "-qb", "topic")
    first = repo.commit("Change the step", {"parser.py": BUGGY.replace("(0, 1)", "(0, 5)")})
    second = repo.commit("And the other", {"parser.py": BUGGY.replace(", 1)", ", 5)")})
    repo.git("checkout", "-q", "main")
    repo.merge("topic", "Merge pull request #3 from bo/topic\n\nFix crash in parser")
    assert fixes(repo) == {first: [(bug, "parser.py")], second: [(bug, "parser.py")]}
    assert repo.json("train")["history"]["fixes"] == 1


def test_a_fix_within_its_own_pull_request_is_work_in_progress(repo, bug):
    repo.git("checkout", "-qb", "topic")
    repo.commit("Add a writer", {"writer.py": function("write", 2, 1)})
    mend = repo.commit("Fix crash in writer", {"writer.py": function("write", 2, 2)})
    repo.git("checkout", "-q", "main")
    repo.merge("topic")
    assert fixes(repo) == {}
    assert "its own pull request" in labels(repo)[mend]["reason"]


def test_git_flow_fixes_within_one_release_count(repo):
    repo.commit("Start", {"other.py": function("other")})
    repo.git("checkout", "-qb", "develop")
    made = []
    for branch, message, content in (("feature/p", "Add a parser", BUGGY), ("bugfix/p", "Fix crash", MENDED)):
        repo.git("checkout", "-qb", branch)
        made.append(repo.commit(message, {"parser.py": content}))
        repo.git("checkout", "-q", "develop")
        repo.merge(branch, f"Merge branch '{branch}' into develop")
    repo.git("checkout", "-q", "main")
    repo.merge("develop", "Merge branch 'release/1.0'")
    assert fixes(repo) == {made[1]: [(made[0], "parser.py")]}


def test_the_user_can_set_the_pattern_and_overrule_commits(repo, bug):
    plain = repo.commit("Fix crash", {"parser.py": MENDED})
    marked = repo.commit("[oops] parser", {"parser.py": function("parse", 2, 3)})
    repo.write({".riskscan.toml": "fix-pattern = '^\\[OOPS\\]'"})
    assert list(fixes(repo)) == [marked]
    repo.write({".riskscan.toml": f"fix-commits = ['{marked[:8]}']\nnot-fix-commits = ['{plain.upper()}']"})
    assert list(fixes(repo)) == [marked]


@pytest.mark.parametrize(
    "form", ["{sha}\nPROJ-1\n", '\ufeffOur bugs\r\n\r\n# note\r\n{SHA};x\r\n"proj-1",y\r\n']
)
def test_a_fixes_file_stands_in_place_of_the_rules(repo, bug, form):
    by_id = repo.commit("One", {"parser.py": MENDED})
    by_key = repo.commit("PROJ-1: two", {"parser.py": function("parse", 2, 3)})
    repo.commit("PROJ-12: fix crash", {"parser.py": function("parse", 2, 4)})
    repo.write({"fixes.txt": form.format(sha=by_id[:9], SHA=by_id.upper())})
    assert fixes(repo, "--fixes", "fixes.txt") == {
        by_id: [(bug, "parser.py")],
        by_key: [(by_id, "parser.py")],
    }


def test_a_shallow_clones_oldest_commit_is_neither_fix_nor_culprit(repo, bug, tmp_path):
    oldest = repo.commit("Fix crash", {"parser.py": MENDED})
    newest = repo.commit(f"Fix crash again\n\nFixes: {oldest}", {"parser.py": function("parse", 2, 3)})
    clone = repo.clone(tmp_path / "shallow", "--depth", "2")
    assert fixes(clone) == {newest: []}
    clone.git("fetch", "-q", "--unshallow")
    assert fixes(clone) == fixes(repo)


def test_upkeep_is_no_fix_even_in_a_pull_request_that_says_fix(repo, bug):
    for value, message in enumerate(("fix typing", "fix pyright type errors", "type hint fix for parse"), 2):
        repo.commit(message, {"parser.py": function("parse", 2, value)})
    repo.git("checkout", "-qb", "topic")
    repo.commit("fix typo", {"parser.py": BUGGY})
    repo.git("checkout", "-q", "main")
    repo.merge("topic", "Merge pull request #3 from bo/topic\n\nFix crash in parser")
    assert fixes(repo) == {}
