"""Following each failing test, within one gate and context, until it passes again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from riskscan.testruns.graph import Graph
from riskscan.testruns.matching import Match
from riskscan.testruns.records import FAILED, FLAKY, PASSED, UNKNOWN, Case, failures_of
from riskscan.testruns.store import Contents

TestName = tuple[str, str] | None
"""Suite and case, or None for the gate itself."""
Lane = tuple[str, ...]
"""A gate and its context. Branches are told apart by ancestry, which follows a failure through a merge."""

_LONGEST_SILENCE = 500
"""A test that this many versions of the code have not reported on is taken to be gone."""
_LOOK_BACK = 100


class Failure(NamedTuple):
    match: Match
    case: Case | None

    @property
    def test(self) -> TestName:
        return self.case and (self.case.suite, self.case.case)


@dataclass
class Episode:
    """Failures of one test with no pass among them, each on a descendant of the one before."""

    lane: Lane
    failures: list[Failure] = field(default_factory=list)
    before: Match | None = None
    """The last result on an ancestor of the first failure."""
    end: Match | None = None
    """The pass that ended it."""
    last_heard: int = 0


def find_episodes(graph: Graph, matches: Sequence[Match], contents: Contents) -> Iterator[Episode]:
    lanes: dict[Lane, list[Match]] = defaultdict(list)
    for match in matches:
        if match.result.outcome != UNKNOWN or match.result.failures:
            gate, context = match.result.place
            lanes[gate, *context[1:]].append(match)
    for lane, own in lanes.items():
        yield from _follow(graph, lane, own, contents)


def is_same_code(one: Match, other: Match) -> bool:
    return _version(one) == _version(other)


def _version(match: Match) -> tuple[int, str]:
    return match.commit, match.result.commit[:7] if match.is_draft else ""


def _follow(graph: Graph, lane: Lane, matches: Sequence[Match], contents: Contents) -> Iterator[Episode]:
    ongoing: dict[TestName, list[Episode]] = {}
    earlier: list[Match] = []
    for turn, (_, group) in enumerate(groupby(matches, _version)):
        version = list(group)
        here, failing = version[0], _failures(version)
        for test in dict.fromkeys((*ongoing, *failing)):
            episodes = ongoing.pop(test, [])
            reached = [each for each in episodes if _follows(graph, here, each.failures[-1].match)]
            if (reached or test in failing) and (
                end := _pass(test, version, failing.get(test, []), contents)
            ):
                for episode in reached:
                    episode.end = end
                if test in failing:
                    yield Episode(lane, failing[test], end=end)
            elif test in failing:
                if not reached:
                    before = (m for m in reversed(earlier[-_LOOK_BACK:]) if _follows(graph, here, m))
                    episodes.append(Episode(lane, before=next(before, None)))
                    reached = episodes
                reached[-1].failures += failing[test]
                reached[-1].last_heard = turn
            for episode in episodes:
                if episode.end or turn - episode.last_heard > _LONGEST_SILENCE:
                    yield episode
                else:
                    ongoing.setdefault(test, []).append(episode)
        if not here.is_draft:
            earlier.append(here)
    for episodes in ongoing.values():
        yield from episodes


def _follows(graph: Graph, later: Match, earlier: Match) -> bool:
    """What a pull request's draft was based on is not known, so it speaks only for that pull request."""
    return later.commit == earlier.commit if later.is_draft else graph.contains(later.commit, earlier.commit)


def _failures(version: Sequence[Match]) -> dict[TestName, list[Failure]]:
    """Overlapping imports can repeat a failure, so it counts once for each try of a gate."""
    distinct = {
        (match.result.run, match.result.attempt, match.result.place, case and case[:2]): Failure(match, case)
        for match in version
        if match.result.failures or match.result.outcome == FAILED
        for case in failures_of(match.result)
    }
    by_test = defaultdict(list)
    for failure in distinct.values():
        by_test[failure.test].append(failure)
    return by_test


def _pass(
    test: TestName, version: Sequence[Match], failures: Sequence[Failure], contents: Contents
) -> Match | None:
    if flaky := [each.match for each in failures if each.case and each.case.outcome == FLAKY]:
        return flaky[0]
    failed = {id(each.match) for each in failures}
    others = (match for match in version if id(match) not in failed)
    if test:
        return next((each for each in others if contents.outcome_of(each.result, *test) == PASSED), None)
    # A shard that passed says nothing of another shard of the same try.
    broken = {match.result[:2]: match.result.names for match in version if match.result.outcome == FAILED}
    passes = (each for each in others if each.result.outcome == PASSED)
    return next((m for m in passes if broken.get(m.result[:2], m.result.names) == m.result.names), None)
