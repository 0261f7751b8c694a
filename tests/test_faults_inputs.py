"""Repositories and settings that are hostile, huge or merely odd."""

import os
import tracemalloc

import pytest
from histories import function, project
from test_faults_cache import labels

from riskscan.errors import RiskscanError
from riskscan.git import patches
from riskscan.git.diffs import Differ
from riskscan.git.repository import Repository
from riskscan.history import labels as labelling
from riskscan.history.commits import Commit
from riskscan.history.lines import strip_comments
from riskscan.ranking.inputs import Options, load_inputs
from riskscan.settings import Settings
from riskscan.source.languages import language_of

QUICK = ("--attributes", "change,history")


def test_no_program_that_git_is_set_to_run_is_run(repo, tmp_path):
    project(repo, 4)
    attributes = "*.py filter=a=b.c diff=shout\nutil/*.py filter=long\n"
    repo.commit("Attributes", {".gitattributes": attributes})
    repo.stage({"core/parser.py": function("staged")})
    repo.write({"core/reader.py": function("unstaged"), "util/new.py": function("untracked")})
    repo.write({"junit.xml": '<testsuite name="s"><testcase name="t"/></testsuite>'})
    os.utime(repo.path / "core/parser.py", (0, 0))
    mark, program = tmp_path / "ran", tmp_path / "program"
    program.write_text(f'#!/bin/sh\necho "$0 $@" >> "{mark}"\nexit 1\n')
    program.chmod(0o755)
    for hook in ("post-index-change", "reference-transaction", "pre-auto-gc"):
        (repo.path / ".git/hooks" / hook).symlink_to(program)
    repo.git("config", "filter.long.required", "true")
    for name in (
        *("filter.a=b.c.clean", "filter.a=b.c.smudge", "filter.long.process", "core.fsmonitor", "core.pager"),
        *("diff.shout.textconv", "diff.shout.command", "diff.external", "gpg.program"),
    ):
        repo.git("config", name, program)
    ranked = {file["path"] for file in repo.json("rank", *QUICK)["files"]}
    repo.riskscan("tests", "import", "junit.xml", "--commit", "HEAD", "--run", "1")
    repo.riskscan("rank", "--staged", *QUICK)
    repo.riskscan("metrics")
    assert not mark.exists(), mark.read_text()
    assert ranked == {"core/parser.py", "core/reader.py", "util/new.py"}


def test_links_dashes_and_escape_sequences_stay_text(repo, tmp_path):
    project(repo, 4)
    (secret := tmp_path / "secret").write_text("not = toml = at all")
    for name in ("link.py", ".riskscan.toml"):
        (repo.path / name).symlink_to(secret)
    (repo.path / "pyproject.toml").symlink_to("pyproject.toml")
    names = {"--output=written.py", "-p.py", "\x1b[2J\x1b]0;title\x07.py", ":(glob)*.py"}
    repo.write({name: function("f", len(name)) for name in names})
    answer = repo.json("rank", *QUICK)
    assert {file["path"] for file in answer["files"]} == names
    assert {"path": "link.py", "reason": "symbolic link or submodule"} in answer["skipped"]
    repo.commit("Fix crash \x1b[31m")
    for command in (("rank", "--commit", "HEAD", *QUICK), ("labels",)):
        assert "\x1b" not in repo.riskscan(*command).stdout
    assert not (repo.path / "written.py").exists()


def test_any_commit_date_is_ranked(repo):
    project(repo, 8)
    for number, date in enumerate(("0", "99999999999", str(2**63), "9" * 400, "-5", "soon", "1600000000")):
        repo.stage({"core/parser.py": function("parse", 2, number)})
        person = f"A <a@b> {date} +0000"
        commit = f"tree {repo.git('write-tree')}\nparent {repo.git('rev-parse', 'HEAD')}\n"
        commit += f"author {person}\ncommitter {person}\n\nFix crash\n"
        sha = repo.git("hash-object", "-w", "-t", "commit", "--literally", "--stdin", stdin=commit)
        repo.git("update-ref", "HEAD", sha)
    for form in (("--commit", "HEAD"), ("--commit", "HEAD~3"), ("--commit", "HEAD~4"), ("--all",)):
        files = repo.json("rank", *form, *QUICK)["files"]
        assert files
        assert all(0 < file["risk"] < 1 for file in files)


def test_files_past_the_limits_are_skipped_and_the_rest_ranked(repo):
    project(repo, 4)
    many = {f"many/m{number}.py": function(f"f{number}") for number in range(300)}
    odd = {"line.js": "a=1;" * 1_300_000, "deep.js": "f(function(){\n" * 2000 + "})\n" * 2000}
    repo.commit("Fix crash " + "word\n" * 200_000, many | odd)
    answer = repo.json("rank", "--commit", "HEAD")
    assert {file["path"] for file in answer["files"]} == {*many, "deep.js"}
    assert answer["skipped"] == [{"path": "line.js", "reason": "larger than 4 MiB"}]


@pytest.mark.parametrize(("limit", "most"), [("MOST_LINES", 1000), ("MOST_BYTES", 20_000)])
def test_a_diff_past_the_limit_is_refused_and_adds_no_lines_to_the_history(repo, monkeypatch, limit, most):
    monkeypatch.setattr(patches, limit, most)
    project(repo, 4)
    huge = repo.commit("Fix crash", {f"copy{number}.py": function("f", 100) for number in range(10)})
    repo.commit("Fix crash", {"core/parser.py": function("parse")})
    assert [label.is_fix for _, label in labels(repo)[0][-2:]] == [False, True]
    with pytest.raises(RiskscanError, match="over the limit"):
        Differ(Repository.discover(repo.path), ["*.py"], 1 << 20).between(f"{huge}^", huge)


def test_strings_are_found_among_escaped_quotes():
    escaped = b'\\"' * 50
    lines = [b'a("' + escaped + b' // text") // note', b'"' + escaped + b" // note"]
    assert strip_comments(lines, language_of("a.js")) == [line.removesuffix(b" // note") for line in lines]


def test_memory_holds_one_commits_patch_at_a_time(repo):
    for number in range(40):
        repo.commit("Add", {"a.c": f"// {number} {'x' * 500_000}\n"})
    tracemalloc.start()
    try:
        assert len(labels(repo)[0]) == 40
        assert tracemalloc.get_traced_memory()[1] < 20_000_000  # half of what git prints
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("length", "commits"), [(5000, 1), (24, 10_000)])
def test_a_fix_pattern_may_be_slow_neither_once_nor_always(monkeypatch, length, commits):
    monkeypatch.setattr(labelling, "_PATTERN_SECONDS", 0.3)
    rules = labelling.FixRules("^(a|aa)+$")
    commit = Commit("a" * 40, [], 0, "Ada <a@b>", "a" * length + "!", None, "", [], [])
    with pytest.raises(RiskscanError, match="fix-pattern took too long"):
        for _ in range(commits):
            rules.claim(commit)


@pytest.mark.parametrize(
    "values",
    [
        {"fix-pattern": "((a{1000}){1000}){1000}"},
        {"exclude": ["*a" * 12 + "*b"]},
        {"include": ["**/a/" * 12 + "b"]},
        {"components": {"core": "*a*/" * 12 + "b"}},
    ],
)
def test_patterns_that_would_never_finish_are_refused(values):
    with pytest.raises(RiskscanError, match=next(iter(values))):
        Settings().updated(values, ".riskscan.toml")


def test_usual_patterns_are_taken():
    patterns = ("**/*.test.*", "**/gen*/**/*_pb2*.py", "**/a/**/b/**", "*/*/*/*/*.c")
    values = {"exclude": list(patterns), "fix-pattern": r"[0-9a-f]{40}|\d{4}-\d{2}-\d{2}|x{1,9999}"}
    assert Settings().updated(values, ".riskscan.toml").exclude == patterns


@pytest.mark.parametrize(
    "saved",
    [str, str.upper, lambda text: "\ufeff" + text.replace("\n", "\r\n")],
    ids=["plain", "upper", "windows"],
)
def test_settings_and_fixes_read_the_same_however_they_are_saved(repo, saved):
    repo.write({"pyproject.toml": saved('[tool.riskscan]\nfail-on = "high"\nhistory = "all"\n')})
    repo.write({"fixes.csv": saved("key,summary\nproj-1,Crash\n\nabcdef12,Leak\n")})
    inputs = load_inputs(Repository.discover(repo.path), Options({"fixes": str(repo.path / "fixes.csv")}))
    assert (inputs.settings.fail_on, inputs.settings.history) == ("high", None)
    assert inputs.rules.listed == ("abcdef12", "proj-1")
