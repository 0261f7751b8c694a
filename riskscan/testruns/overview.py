"""All that the store holds, matched and judged, for `tests list`."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from riskscan.git.graph import steps_to
from riskscan.git.presence import commits_beyond, find_commits
from riskscan.history.commits import CommitReader
from riskscan.history.labels import FixRules
from riskscan.testruns.graph import Graph
from riskscan.testruns.matching import match_results
from riskscan.testruns.records import (
    FAILED,
    FALSE_ALARM,
    PASSED,
    UNDECIDED,
    UNKNOWN,
    Case,
    Result,
    failures_of,
    last_word,
)
from riskscan.testruns.store import Store
from riskscan.testruns.verdicts import judge

MERGED, SQUASHED, UNMERGED, UNMATCHED = "merged", "pull-request", "unmerged", "unmatched"


class Run(NamedTuple):
    run: str
    commit: str
    match: str
    results: list[Result]

    @property
    def outcome(self) -> str:
        """As the last try of each gate ended."""
        last_tries = {}
        for result in sorted(self.results, key=lambda result: result.attempt):
            last_tries[result.place, result.names] = result.attempt
        seen = {r.outcome for r in self.results if r.attempt == last_tries[r.place, r.names]}
        return next((outcome for outcome in (FAILED, PASSED) if outcome in seen), UNKNOWN)


class Finding(NamedTuple):
    run: Run
    result: Result
    case: Case | None
    verdict: str
    reason: str


class FlakyTest(NamedTuple):
    suite: str
    case: str
    false_alarms: int
    failures: int


class Overview(NamedTuple):
    runs: list[Run]
    """By commit, then by time."""
    findings: list[Finding]
    damaged: list[str]

    def flakiest(self) -> list[FlakyTest]:
        named = [(each.case[:2], each.verdict) for each in self.findings if each.case]
        failures = Counter(test for test, _ in named)
        alarms = Counter(test for test, verdict in named if verdict == FALSE_ALARM)
        tests = (FlakyTest(*test, count, failures[test]) for test, count in alarms.items())
        return sorted(tests, key=lambda test: (-test.false_alarms, test))


def overview(reader: CommitReader, rules: FixRules, tip: str | None) -> Overview:
    """`tip` is the default branch's commit."""
    repository = reader.repository
    store = Store(repository)
    contents = store.open()
    results, overrules = contents.results(), contents.overrules()
    if not results:
        return Overview([], [], sorted(store.damaged))
    present = find_commits(repository, (result.commit for result in results))
    merged = [step.sha for step in steps_to(repository, tip)] if tip else []
    graph = Graph(reader, rules, merged + commits_beyond(repository, present.values(), *merged[-1:]))
    matches, unmatched = match_results(graph, results, len(merged))

    runs: dict[tuple[str, str], Run] = {}

    def run_of(result: Result, commit: str, match: str) -> Run:
        key = result.run, result.commit
        return runs.get(key) or runs.setdefault(key, Run(result.run, commit, match, []))

    for commit, is_draft, result in matches:
        place = SQUASHED if is_draft else MERGED if commit < len(merged) else UNMERGED
        run_of(result, graph.headers[commit].sha, place).results.append(result)
    findings = defaultdict(list)
    for (match, case), verdict, reason, *_ in judge(graph, matches, contents, overrules, present):
        key = match.result.run, match.result.commit
        findings[key].append(Finding(runs[key], match.result, case, verdict, reason))
    for result in unmatched:
        run = run_of(result, result.commit, UNMATCHED)
        run.results.append(result)
        for case in failures_of(result):
            word = last_word(overrules, result, case)
            said = (word.verdict, "overruled by a user") if word else (UNDECIDED, "its commit is not here")
            findings[result.run, result.commit].append(Finding(run, result, case, *said))
    # The default branch's order says nothing about the other runs, so they fall in by their time.
    places = {key: run.match in (MERGED, SQUASHED) for key, run in runs.items()}
    times = {key: run.results[0].time for key, run in runs.items()}
    others = sorted((key for key in runs if not places[key]), key=times.__getitem__)
    keys = list(heapq.merge((key for key in runs if places[key]), others, key=times.__getitem__))
    ordered = [finding for key in keys for finding in _distinct(findings[key])]
    return Overview([runs[key] for key in keys], ordered, sorted(store.damaged))


def _distinct(findings: Sequence[Finding]) -> list[Finding]:
    keyed = {(f.result.attempt, f.result.place, f.case[:2] if f.case else ()): f for f in findings}
    return [keyed[key] for key in sorted(keyed)]
