"""The hooks as the pre-commit framework runs them."""

import json
import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml
from conftest import Sandbox
from hooked import commit, commit_unhooked, risky, run, small_project, warned, with_remote

ROOT = Path(__file__).parent.parent
FRAMEWORK = (sys.executable, "-m", "pre_commit")


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "store"))
    return small_project(tmp_path / "repo")


@pytest.fixture
def configure(repo, monkeypatch):
    """Uses the published hooks, but with the riskscan that is installed already."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)

    def write(*arguments):
        published = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
        hooks = [hook | {"language": "system", "args": arguments} for hook in published]
        config = {"repos": [{"repo": "local", "hooks": hooks}]}
        commit_unhooked(repo, {".pre-commit-config.yaml": json.dumps(config)})
        run(repo, *FRAMEWORK, "install", "-t", "pre-commit", "-t", "pre-merge-commit", "-t", "pre-push")

    return write


def test_try_repo_builds_the_package_and_shows_one_warning(repo, tmp_path):
    """The one test that uses the package index, for the build tools. It borrows the installed libraries."""
    source = Sandbox.create(tmp_path / "source")
    for name in ("riskscan", "hooks"):
        shutil.copytree(ROOT / name, source.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, source.path)
    source.commit("Publish")
    libraries = tmp_path / "libraries"
    libraries.mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not any(word in entry.name for word in ("riskscan", "pip", "setuptools", "distutils")):
            (libraries / entry.name).symlink_to(entry)
    repo.stage(
        {"app.py": risky("app"), "lib.py": risky("lib")} | {f"docs/{n}.md": "Text.\n" for n in range(30)}
    )
    output = run(repo, *FRAMEWORK, "try-repo", source.path, "riskscan", env={"PYTHONPATH": str(libraries)})
    assert "Passed" in output and output.count("risky files") == 1
    assert warned(output) == {"app.py", "lib.py"}


def test_commit_merge_and_push(repo, configure):
    configure()
    with_remote(repo)
    repo.git("checkout", "-q", "-b", "topic")
    repo.write({"app.py": risky("app")})
    assert warned(commit(repo, "-a")) == {"app.py"}
    assert warned(run(repo, "git", "push", "origin", "topic")) == {"app.py"}  # no range is passed on
    commit_unhooked(repo, {"lib.py": risky("lib")})
    assert warned(run(repo, "git", "push", "origin", "topic")) == {"lib.py"}
    repo.git("checkout", "-q", "main")
    output = run(repo, "git", "merge", "--no-ff", "--no-edit", "topic")
    assert warned(output) == {"app.py", "lib.py"} and "in this merge" in output


def test_running_by_hand_with_a_gate_in_args(repo, configure):
    configure("--fail-on", "high")
    assert "nothing is staged" in run(repo, *FRAMEWORK, "run", "--all-files")
    commit_unhooked(repo, {"app.py": risky("app"), ".riskscan.toml": "exclude = ['app.py']\n"})
    output = run(repo, *FRAMEWORK, "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD", passes=False)
    assert warned(output) == {"app.py"}


@pytest.mark.parametrize(("argument", "passes"), [("--colour", True), ("--fail-on=severe", False)])
def test_a_wrong_argument_blocks_only_if_it_is_the_gate(repo, configure, argument, passes):
    configure(argument)
    repo.stage({"app.py": risky("app")})
    assert "riskscan: not checked" in commit(repo, passes=passes)


def test_a_range_stopped_for_an_unreadable_file_says_so_and_calls_no_other_file_risky(repo, configure):
    configure("--fail-on", "0.99")
    commit_unhooked(repo, {".riskscan.toml": "alert-rate = 0.01\n"})
    commit_unhooked(repo, {"app.py": b"\0\xff", "lib.py": "def lib():\n    return 2\n"})
    output = run(repo, *FRAMEWORK, "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD", passes=False)
    assert "1 source file unreadable (app.py)" in output and not warned(output)
