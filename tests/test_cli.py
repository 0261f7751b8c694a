"""What the commands have in common: options, notes and messages."""

import pytest
from conftest import run_riskscan
from histories import function


@pytest.mark.parametrize(
    "command", ["study absent.csv --output", "evaluate --output", "report --output", "train --export"]
)
def test_a_missing_folder_is_refused_before_any_input_is_looked_at(tmp_path, command):
    result = run_riskscan(*command.split(), "build/result", cwd=tmp_path, expect=2)
    assert "there is no folder build;" in result.stderr


def test_the_summary_does_not_overwrite_the_model(repo):
    result = repo.riskscan("train", "--export", "model.json", "--output", repo.path / "model.json", expect=2)
    assert "would overwrite the model" in result.stderr
    assert not (repo.path / "model.json").exists()


def test_commands_that_learn_tell_of_a_shallow_clone(repo, tmp_path):
    repo.commit("Start", {"a.py": function("a")})
    repo.commit("Add more", {"b.py": function("b")})
    clone = repo.clone(tmp_path / "shallow", "--depth", "1")
    for command in ("labels", "hook install"):
        assert "git fetch --unshallow" in clone.riskscan(*command.split()).stderr


def test_an_empty_repository_has_nothing_to_rank(repo):
    assert repo.riskscan("rank").stdout == "Nothing to rank in the whole repository.\n"


def test_a_mistyped_command_gets_a_hint():
    assert run_riskscan("rnak", expect=2).stderr.endswith("Did you mean 'rank'? See --help.\n")


def test_choices_may_be_in_any_letter_case(repo):
    repo.commit("Start", {"t.csv": "size,defective\n" + "".join(f"{n},{n // 6}\n" for n in range(12))})
    study = repo.json("study", "t.csv", "--protocol", "Herzig", "--learner", "NB", "--repeats", "1")
    assert [result["learner"] for result in study["results"]] == ["nb"]
    repo.riskscan("tests", "import", "--commit", "HEAD", "--run", "1", "--outcome", "FAILED")
    assert repo.riskscan("tests", "overrule", "--run", "1", "Real").stdout == "Marked 1 failure as real.\n"
