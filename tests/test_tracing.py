"""Which commit a fix names as its origin, and that training counts apart from it."""

import pytest
from conftest import DAY

from riskscan.git.repository import Repository
from riskscan.history.labels import FixRules
from riskscan.ranking.inputs import Inputs
from riskscan.ranking.workspace import in_workspace
from riskscan.settings import Settings


class Module:
    """A file of sixty statements, whose lines later commits replace."""

    def __init__(self, repo):
        self.repo, self.lines = repo, [f"value{n} = compute({n})\n" for n in range(60)]
        self.first = self.commit("Add values", {})

    def commit(self, message, changes, days_later=0):
        self.repo.clock += days_later * DAY
        for number, text in changes.items():
            self.lines[number] = text + "\n"
        return self.repo.commit(message, {"values.py": "".join(self.lines)})


@pytest.fixture
def module(repo):
    return Module(repo)


def origins(repo, fix):
    label = next(commit for commit in repo.json("labels")["commits"] if commit["sha"] == fix)
    assert label["is_fix"]
    return [origin["sha"] for origin in label["introduced_by"]]


def buggy_commits(repo, *fixes):
    def work(workspace):
        ledger = workspace.ledger()
        edits = [ledger.edits[number + 1] for number in range(ledger.totals.edits)]
        return {ledger.commits[edit.position].sha for edit in edits if edit.is_buggy}

    repository = Repository.discover(repo.path)
    return in_workspace(
        repository, Inputs(Settings(), FixRules(fixes=fixes), None), repository.resolve("HEAD"), work
    )


def test_a_fresh_change_nearby_is_the_origin_but_training_counts_the_rewritten_line(repo, module):
    fresh = module.commit("Allow none", {27: "value27 = None"}, days_later=900)
    fix = module.commit("Fix crash", {30: "value30 = compute(value27 or 0)"})
    assert origins(repo, fix) == [fresh]
    assert buggy_commits(repo) == {module.first}


@pytest.mark.parametrize(
    ("change", "days_later"),
    [
        pytest.param({27: "value27 = None"}, 0, id="hardly newer"),
        pytest.param({5: "value5 = None"}, 900, id="out of reach"),
        pytest.param({27: "value27 = compute(27)\n# A remark."}, 900, id="a comment"),
    ],
)
def test_a_bystander_is_not_blamed(repo, module, change, days_later):
    module.commit("Touch up", change, days_later)
    fix = module.commit("Fix crash", {30: "value30 = 0"}, days_later=2)
    assert origins(repo, fix) == [module.first]


def test_of_several_rewritten_commits_the_latest_is_the_origin_and_all_are_buggy(repo, module):
    later = module.commit("Tune", {50: "value50 = None"})
    fix = module.commit("Fix crash", {1: "value1 = 0", 2: "value2 = 0", 50: "value50 = 0"})
    assert origins(repo, fix) == [later]
    assert buggy_commits(repo) == {module.first, later}


def move_to_the_end(module):
    module.lines = module.lines[:10] + module.lines[16:] + module.lines[10:16]
    return module.commit("Regroup the values", {})


def test_training_suspects_who_moved_a_line_but_the_origin_is_who_wrote_it(repo, module):
    mover = move_to_the_end(module)
    module.commit("Indent", {56: "    value12 = compute(12)"})
    assert buggy_commits(repo) == set()  # so that the marks are read back from the cache
    fix = module.commit("Fix crash", {56: "value12 = 0"})
    assert origins(repo, fix) == [module.first]
    assert buggy_commits(repo) == {module.first, mover}


def test_a_move_is_not_suspected_of_the_lines_that_it_left_in_place(repo, module):
    move_to_the_end(module)
    module.commit("Fix crash", {10: "value16 = 0"})
    assert buggy_commits(repo) == {module.first}


def test_only_the_last_move_is_suspected_and_never_one_that_blame_ignores(repo, module):
    move_to_the_end(module)
    module.lines = module.lines[-6:] + module.lines[:-6]
    last = module.commit("Put them first", {})
    module.lines = module.lines[6:36] + module.lines[:6] + module.lines[36:]
    repo.commit("Ignore it", {".git-blame-ignore-revs": module.commit("Sort", {})})
    module.commit("Fix crash", {32: "value12 = 0"})
    assert buggy_commits(repo) == {module.first, last}


def test_a_fix_to_an_import_is_traced(repo, module):
    imported = module.commit("Use helpers", {0: "from .helpers import compute"})
    fix = module.commit("Fix crash at start", {0: "from helpers import compute"})
    assert origins(repo, fix) == [imported]


def test_a_neighbour_is_not_blamed_for_lines_older_than_the_clone(repo, module, tmp_path):
    module.commit("Tune", {0: "value0 = None"})
    module.commit("Tune again", {20: "value20 = None"})
    fix = module.commit("Fix crash", {30: "value30 = 0"})
    assert origins(repo.clone(tmp_path / "shallow", "--depth", "3"), fix) == []


def test_a_listed_fix_to_its_own_pull_request_has_an_origin_but_teaches_nothing(repo, module):
    repo.git("checkout", "-qb", "topic")
    draft = module.commit("Allow none", {27: "value27 = None"})
    fix = module.commit("Second thoughts", {27: "value27 = 0"})
    repo.git("checkout", "-q", "main")
    repo.merge("topic")
    repo.write({".riskscan.toml": f"fix-commits = ['{fix}']"})
    assert origins(repo, fix) == [draft]
    assert buggy_commits(repo, fix) == set()
