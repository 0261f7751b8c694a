"""Which pull request each commit came by, decided while a long branch is still being read."""

import pytest

from riskscan.git.graph import Step
from riskscan.history.batches import with_requests
from riskscan.history.commits import Commit


def branch(length):
    steps = [Step(str(index), 0, False, False) for index in range(length)]
    messages = ["Work"] * length + ["Merge pull request #1 from someone/topic"]
    commits = [Commit("", [], 0, "", message, None, "other", [], []) for message in messages]
    return [*steps, Step("merge", length, True, True)], commits


@pytest.mark.parametrize(("length", "is_request"), [(1, True), (49, True), (50, True), (51, False)])
def test_a_merge_is_the_request_of_at_most_fifty_commits(length, is_request):
    steps, commits = branch(length)
    requests = [request for _, request in with_requests(steps, iter(commits))]
    assert requests == ([length] * (length + 1) if is_request else list(range(length + 1)))


def test_a_long_branch_is_not_read_whole_before_its_first_commit_is_given():
    steps, commits = branch(500)
    unread = iter(commits)
    assert next(with_requests(steps, unread)) == (commits[0], 0)
    assert len(list(unread)) == 450
