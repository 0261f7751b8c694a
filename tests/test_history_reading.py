"""The work that a first run spares itself must not cost it a line, or a lesson."""

import pytest
from histories import function, project

from riskscan.git.repository import Repository
from riskscan.ranking.inputs import Options
from riskscan.ranking.model import shipped_prior
from riskscan.ranking.questions import with_history
from riskscan.ranking.training.cached import edit_model, file_model

SKIPPED = ["testing/a.py", "t/a.c", "doc/a.py", "lib/tests/a.py", "lib/vendor/a.go", "test/org/A.java"]
LOOKALIKES = ["Vendor/b.m", "Testing/b.c", "lib/testing/b.py", "lib/t/b.c", "src/main/java/org/test/B.java"]
CAPITALS = ["B.PY", "c.Py", "d.C"]


def in_history(repo, work, **settings):
    return with_history(Repository.discover(repo.path), Options(settings), work)


@pytest.mark.parametrize(
    ("settings", "read"),
    [
        ({}, [*LOOKALIKES, *CAPITALS]),
        ({"include": ["lib/tests/"]}, [*LOOKALIKES, *CAPITALS, "lib/tests/a.py"]),
        ({"exclude": ["*.c", "*.java", "LIB/", "!lib/t/b.c"]}, ["Vendor/b.m", *LOOKALIKES[2:4], *CAPITALS]),
    ],
)
def test_git_shows_the_lines_of_every_production_file(repo, settings, read):
    paths = [*SKIPPED, *LOOKALIKES, *CAPITALS]
    sha = repo.commit("Start", {path: function(f"f{number}") for number, path in enumerate(paths)})
    commit = in_history(repo, lambda workspace: workspace.commits.one(sha), **settings)
    assert {edit.path: edit.hunks for edit in commit.edits} == {path: [[0, 0, 0, 6]] for path in read}
    assert set(commit.other_paths) == set(paths) - set(read)


@pytest.mark.parametrize("folder", ["lib/tests", "tests", "doc", "old"])
def test_a_file_that_moves_out_of_a_skipped_folder_shows_its_new_lines(repo, folder):
    repo.commit("Start", {f"{folder}/a.py": function("a")})
    repo.git("mv", f"{folder}/a.py", "a.py")
    sha = repo.commit("Ship the helper", {"a.py": function("a") + "limit = 1\n"})
    [edit] = in_history(repo, lambda workspace: workspace.commits.one(sha), exclude=["old/"]).edits
    assert (edit.old_path, edit.hunks) == (f"{folder}/a.py", [[6, 0, 6, 1]])


@pytest.mark.parametrize(("model", "part"), [(edit_model, "edits"), (file_model, "files")])
def test_static_curves_are_learned_only_when_another_group_is_off(repo, model, part):
    def usual_density(additive):
        return next(curve.usual for curve in additive.curves if curve.name == "cyclomatic_density")

    def learned(**settings):
        return usual_density(in_history(repo, lambda it: model(it, it.ledger()).additive, **settings))

    project(repo, 200)
    assert learned() == usual_density(getattr(shipped_prior(), part)) != learned(attributes="static")
