"""Deriving from the test store what the default model may know, at a cost that a hook can bear.

All the history is judged once for each fit of the model. Between fits only the newest commits are judged again.
Only the history that is learned from is consulted, so that every clone gets the same numbers.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from riskscan.attributes.failures import Trace
from riskscan.history.cache import Space, pack
from riskscan.history.ledger import YEAR, Ledger
from riskscan.history.messages.merges import pull_request_number
from riskscan.ranking.workspace import Workspace
from riskscan.testruns import layout
from riskscan.testruns.integration import Stretch
from riskscan.testruns.matching import Match, Moment, match_results
from riskscan.testruns.records import FALSE_ALARM, REAL, Overrule, Result
from riskscan.testruns.store import Contents, Store, in_order
from riskscan.testruns.verdicts import MEMORY, Judged, judge

_JUDGED_AGAIN = 100
"""The commits before a fit whose verdicts may still change before the next."""
_MOST_SUSPECTS = 3
"""When more pull requests than this landed together, none of them is said to have broken a test."""
_MOST_TESTS = 5


class Settled(NamedTuple):
    """What was known a day before the model's fit point."""

    digest: str
    """Of `traces`; empty when there are none."""
    traces: list[Trace]
    paths: list[str]
    overrules: int
    requests: list[int]
    """The pull requests merged by then."""
    rest: str
    """The results that came later or are judged again, as the store writes them."""


class Tracer:
    def __init__(self, workspace: Workspace, ledger: Ledger, space: Space) -> None:
        self._workspace, self._ledger, self._space = workspace, ledger, space
        self._contents: Contents = Store(workspace.repository).open()
        self._overrules = self._contents.overrules()
        # Runs on the fit's last day may still be going. Were they waited for, each would make it due again.
        size, _, day = ledger.totals.fit_point
        earlier = range(size - 1, max(size - _JUDGED_AGAIN, ledger.totals.start) - 1, -1)
        self._size = next((p + 1 for p in earlier if ledger.commits[p].day <= day - 1), earlier[-1])
        self._time = round((day - 1) * 86400)
        self._look_from = max(self._size - _JUDGED_AGAIN - MEMORY, ledger.totals.start)
        self.settled, self._news = self._load()

    def recent_traces(self, time: float) -> list[Trace]:
        """The last year's changes, judged by the results that had come by `time`."""
        totals = self._ledger.totals
        stretch = self._stretch(self._look_from, totals.size)
        results = in_order([*layout.decode_results(self.settled.rest.encode()), *self._news])
        fresh = self._traces(stretch, self._matches(stretch, results, time), time)
        cut = self._size - _JUDGED_AGAIN
        traces = [trace for trace in map(Trace._make, self.settled.traces) if trace.position < cut]
        traces += [trace for trace in fresh if trace.position >= cut]
        return [trace for trace in traces if totals.day - trace.day <= YEAR]

    def _load(self) -> tuple[Settled, list[Result]]:
        """The last that was settled for this fit and the results since, unless those bear on the fit."""
        turn = next(turn for turn in count() if not self._space.has(f"settled {turn}"))
        paths = set(self._contents.result_files())
        if turn:
            settled = Settled(*self._space.get(f"settled {turn - 1}"))
            if paths.issuperset(settled.paths) and settled.overrules == len(self._overrules_by(self._time)):
                news, requests = self._contents.results(sorted(paths - {*settled.paths})), {*settled.requests}
                if not any(self._bears_on_fit(result, requests) for result in news):
                    return settled, news
        settled = self._settle(sorted(paths))
        self._space.put(f"settled {turn}", settled)
        return settled, []

    def _bears_on_fit(self, result: Result, requests: set[int]) -> bool:
        position = self._ledger.position_of(result.commit)
        is_before = result.pull_request in requests or (position is not None and position < self._size)
        return is_before and result.known_from <= self._time

    def _settle(self, paths: list[str]) -> Settled:
        stretch = self._stretch(self._ledger.totals.start, self._size)
        results = self._contents.results(paths)
        matches = self._matches(stretch, results, self._time)
        traces = self._traces(stretch, matches, self._time)
        done = {id(match.result) for match in matches if stretch.first + match.commit < self._look_from}
        numbers = (pull_request_number(header.message) for header in stretch.graph.headers)
        return Settled(
            hashlib.sha256(pack(traces)).hexdigest() if traces else "",
            traces,
            paths,
            len(self._overrules_by(self._time)),
            [number for number in numbers if number],
            b"".join(layout.encode_results([each for each in results if id(each) not in done])).decode(),
        )

    def _stretch(self, first: int, size: int) -> Stretch:
        return Stretch(self._workspace.commits, self._workspace.rules, self._ledger, first, size)

    def _matches(self, stretch: Stretch, results: Sequence[Result], time: float) -> list[Match]:
        known = (result for result in results if result.known_from <= time)
        return match_results(stretch.graph, known, len(stretch.records))[0]

    def _overrules_by(self, time: float) -> list[Overrule]:
        return [overrule for overrule in self._overrules if overrule.time // 1000 <= time]

    def _traces(self, stretch: Stretch, matches: Sequence[Match], time: float) -> list[Trace]:
        judged = judge(stretch.graph, matches, self._contents, self._overrules_by(time))
        broken: dict[int, dict[str, list[Moment]]] = defaultdict(lambda: defaultdict(list))
        for each in judged:
            requests = {stretch.records[commit].request for commit in each.culprits}
            if each.verdict == REAL and len(requests) <= _MOST_SUSPECTS:
                for commit in each.culprits:
                    broken[commit][_short_name(each)].append(each.known)

        def first(moments: Sequence[Moment]) -> Moment:
            commit, time = min(moments)
            return Moment(stretch.first + commit, time)

        traces: list[Trace] = []
        for commit, _, own, failures in stretch.integrations(matches, judged):
            if own or traces:
                alarms = [each.known for each in failures if each.verdict == FALSE_ALARM]
                tests = sorted((first(moments), test) for test, moments in broken[commit].items())
                traces.append(
                    Trace(
                        stretch.first + commit,
                        stretch.records[commit].day,
                        stretch.files(commit),
                        first([match.known for match in own]) if own else None,
                        first(alarms) if alarms else None,
                        tests[:_MOST_TESTS],
                    )
                )
        return traces


def _short_name(judged: Judged) -> str:
    match, case = judged.failure
    return (case.case or case.suite if case else match.result.gate)[:80]
