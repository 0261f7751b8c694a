"""A history in batches: each mainline commit, after those that it brings in."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from riskscan.git.graph import Step
from riskscan.history.commits import Commit
from riskscan.history.messages.merges import merges_long_lived_branch, pull_request_number

_LARGEST_REQUEST = 50


def mainline_batches(steps: Iterable[Step]) -> Iterator[list[Step]]:
    batch = []
    for step in steps:
        batch.append(step)
        if step.is_mainline:
            yield batch
            batch = []


def with_requests(batch: Sequence[Step], commits: Iterator[Commit]) -> Iterator[tuple[Commit, int]]:
    """Each commit of the batch, with the index of the pull request's merge that brings it in, or else its own."""
    requests = list(range(len(batch)))
    undecided: deque[tuple[Commit, int]] = deque()
    last_numbered = -1
    for index, step in enumerate(batch):
        commit = next(commits)
        first = max(index - step.brings, 0)
        # A branch that other pull requests were merged into is itself a mainline.
        is_small = 0 < step.brings <= _LARGEST_REQUEST and last_numbered < first
        if is_small and not merges_long_lived_branch(commit.message):
            requests[first:index] = [index] * (index - first)
        if not step.is_mainline and pull_request_number(commit.message) is not None:
            last_numbered = index
        undecided.append((commit, index))
        while len(undecided) > (0 if step.is_mainline else _LARGEST_REQUEST):
            oldest, its_index = undecided.popleft()
            yield oldest, requests[its_index]
