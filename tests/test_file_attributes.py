"""What whole files are described by: their own past, their kin's, and the repository's."""

import pytest
from histories import function

from riskscan.attributes.kin import namesake_fix_rates, neighbour_fix_rates
from riskscan.git.repository import Repository
from riskscan.ranking.inputs import Options
from riskscan.ranking.questions import Question, answer
from riskscan.ranking.topics import TOPICS, Subject


def history_of(repo):
    return {row["path"]: row["attributes"] for row in repo.json("metrics", "--attributes", "history")["rows"]}


def test_a_file_never_fixed_takes_after_its_folder_and_its_namesakes(repo):
    names = ("net/json_parser", "net/socket", "ui/css_parser", "ui/button", "ui/label")
    repo.commit("Start", {f"{name}.py": function(name.replace("/", "_")) for name in names})
    for turn in range(6):
        repo.commit("Fix a crash", {"net/json_parser.py": function("net_json_parser") + f"limit = {turn}\n"})
    found = history_of(repo)
    assert found["net/socket.py"]["neighbour_fix_rate"] > 1 > found["ui/button.py"]["neighbour_fix_rate"]
    assert found["ui/css_parser.py"]["namesake_fix_rate"] > found["ui/button.py"]["namesake_fix_rate"]
    # Its own fixes are no evidence about its kin.
    assert found["net/json_parser.py"]["neighbour_fix_rate"] < 1


def test_static_attributes_alone_know_that_a_long_file_is_riskier(repo):
    def module(count):
        return "".join(function(f"step{number}") for number in range(count))

    repo.commit("Start", {"long.py": module(80), "short.py": module(2)})
    long, short = repo.json("rank", "--all", "--attributes", "static")["files"]
    assert long["path"] == "long.py" and long["risk"] > 3 * short["risk"]


def test_folders_that_hold_only_one_folder_add_nothing():
    paths, fixes, lines = ["a/x.c", "a/y.c", "b/z.c"], [9, 0, 0], [100, 100, 100]
    deep = [path.replace("a/", "a/src/main/java/") for path in paths]
    assert neighbour_fix_rates(deep, fixes, lines) == neighbour_fix_rates(paths, fixes, lines)


@pytest.mark.parametrize("rates", [neighbour_fix_rates, namesake_fix_rates])
def test_a_file_without_kin_has_the_usual_rate(rates):
    assert rates([], [], []) == []
    assert rates(["1/2.C", "b/y.c"], [5, 0], [0, 0]) == [1, 1]


def test_a_burst_halves_in_two_months_and_counts_less_in_a_wide_commit(repo):
    repo.commit("Start", {"alone.py": function("alone")})
    repo.commit("Add four", {f"wide{number}.py": function(f"wide{number}") for number in range(4)}, days=0)
    repo.commit("Say more", {"README.md": "More"}, days=61)
    found = history_of(repo)
    assert found["alone.py"]["burst"] == pytest.approx(0.5, abs=0.01)
    assert found["wide0.py"]["burst"] == pytest.approx(0.25, abs=0.01)


def test_a_shallow_clone_is_not_taken_for_a_young_project(repo, tmp_path):
    repo.commit("Start", {"a.py": function("a")})
    repo.commit("Go on", {"b.py": function("b")}, days=400)
    repo.commit("Go further", {"c.py": function("c")})
    assert history_of(repo)["a.py"]["history_days"] == 401
    assert "history_days" not in history_of(repo.clone(tmp_path / "shallow", "--depth=2"))["a.py"]


@pytest.mark.parametrize(("name", "has_namesakes"), [("css_parser.py", True), ("zebra.py", False)])
def test_a_shared_suffix_alone_is_not_called_a_similar_name(repo, name, has_namesakes):
    def reason(workspace, assessment):
        [file] = (file for file in assessment.candidates.files if file.path == name)
        [topic] = (topic for topic in TOPICS if "namesake_fix_rate" in topic.names)
        assert file.values["namesake_fix_rate"] > 2
        return topic.raises(Subject(file, assessment.ledger, assessment.candidates.day, {}))

    parsers = [f"{kind}_parser.py" for kind in ("json", "xml", "yaml", "toml")]
    quiet = {f"{letter}.js": f"call({letter});\n" * 300 for letter in "abcd"}
    repo.commit("Start", quiet | {path: function(path[:-3]) for path in (*parsers, name)})
    for turn in range(4):
        repo.commit("Fix a crash", {path: function(path[:-3]) + f"limit = {turn}\n" for path in parsers})
    said = answer(
        Repository.discover(repo.path), Question(all=True), Options({"attributes": "history"}), reason
    )
    assert bool(said) == has_namesakes
