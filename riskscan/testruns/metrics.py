"""Table I of Herzig (2014): the metrics of one change, and of all the changes to a file or component."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import product
from statistics import fmean, median
from typing import NamedTuple

from riskscan.history.messages.merges import pull_request_number
from riskscan.testruns.graph import Graph
from riskscan.testruns.integration import Integration
from riskscan.testruns.records import FALSE_ALARM, REAL, Context, Place, Result, failures_of
from riskscan.testruns.store import Contents

_KINDS = {"tp": REAL, "fp": FALSE_ALARM}
_CONTEXTS = dict(zip(("branches", "architectures", "build_types", "languages"), Context._fields, strict=True))
_BURSTS = list(product((1, 2, 3), repeat=2))
_COUNTS = (
    *(f"{kind}_{what}" for what in ("failures", "gates") for kind in _KINDS),
    "test_suites",
    "test_cases",
    *_CONTEXTS,
    *(
        name
        for kind, (gap, size) in product(_KINDS, _BURSTS)
        for name in (f"num_{kind}_bursts_g{gap}_b{size}", f"max_{kind}_burst_g{gap}_b{size}")
    ),
)
_OF_A_CHANGE = tuple(name for count in _COUNTS for name in (count, f"{count}_relative"))
_AGGREGATIONS: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": math.fsum,
    "mean": fmean,
    "median": median,
    "max": max,
}
_BY_METRIC = [[(f"{name}_{how}", apply) for how, apply in _AGGREGATIONS.items()] for name in _OF_A_CHANGE]
_AGGREGATED = tuple(name for aggregations in _BY_METRIC for name, _ in aggregations)
METRIC_NAMES = (*_AGGREGATED, "reviews", "reviews_relative", "bug_changes", "bug_changes_relative")

_REVIEW_TRAILER = re.compile(r"^(?:(?:reviewed|acked|approved)[- ]by|reviewed-on):[ \t]*\S", re.I | re.M)


class ChangeMetrics(NamedTuple):
    values: Sequence[float]
    """Empty for a change that no run tested."""
    is_reviewed: bool
    is_bug_change: bool


def bursts(failed: Sequence[bool], gap: int, size: int) -> list[int]:
    """The number of failures in each burst: at least `size` of them, each at most `gap` runs after the last."""
    found: list[int] = []
    last = -math.inf
    for run, is_failure in enumerate(failed):
        if is_failure:
            if run - last > gap:
                found.append(0)
            found[-1] += 1
            last = run
    return [count for count in found if count >= size]


def aggregate(changes: Sequence[ChangeMetrics]) -> dict[str, float]:
    """Every metric of the code that these changes modified. With no tested change, the counts are 0."""
    values = dict.fromkeys(_AGGREGATED, 0.0)
    columns = zip(*(change.values for change in changes if change.values), strict=True)
    for aggregations, column in zip(_BY_METRIC, columns, strict=False):
        if any(column):
            values.update((name, apply(column)) for name, apply in aggregations)
    for name, count in (
        ("reviews", sum(change.is_reviewed for change in changes)),
        ("bug_changes", sum(change.is_bug_change for change in changes)),
    ):
        values |= {name: count, f"{name}_relative": count / max(len(changes), 1)}
    return values


class ChangeMeter:
    def __init__(self, graph: Graph, contents: Contents) -> None:
        self._graph, self._contents = graph, contents
        self._cases_listed = cache(lambda names: sum(map(len, contents.tests_run(names).values())))
        self._breadth = cache(self._distinct_tests)

    def measure(self, change: Integration) -> ChangeMetrics:
        messages = (self._graph.headers[commit].message for commit in (change.commit, change.merge))
        is_reviewed = any(_REVIEW_TRAILER.search(text) or pull_request_number(text) for text in messages)
        counts = self._counts(change) if change.matches else {}
        pairs = (counts[name] for name in _COUNTS if counts)
        values = [value for count, whole in pairs for value in (count, count / max(whole, 1))]
        return ChangeMetrics(values, is_reviewed, any(each.verdict == REAL for each in change.failures))

    def _counts(self, change: Integration) -> dict[str, tuple[int, int]]:
        """Each count, and what it is relative to."""
        results = [match.result for match in change.matches]
        runs = list(dict.fromkeys(result.run for result in results))
        places = {result.place for result in results}
        executions = sum(map(self._executions, results))
        counts = {}
        for kind, verdict in _KINDS.items():
            failing = [each.failure.match.result for each in change.failures if each.verdict == verdict]
            counts[f"{kind}_failures"] = len(failing), executions
            counts[f"{kind}_gates"] = (
                _distinct("gate", (result.place for result in failing)),
                _distinct("gate", places),
            )
            failed_runs = {result.run for result in failing}
            for gap, size in _BURSTS:
                found = bursts([run in failed_runs for run in runs], gap, size)
                counts[f"num_{kind}_bursts_g{gap}_b{size}"] = len(found), len(runs)
                counts[f"max_{kind}_burst_g{gap}_b{size}"] = max(found, default=0), len(runs)

        real = [each.failure for each in change.failures if each.verdict == REAL]
        for name, part in _CONTEXTS.items():
            failed_in = _distinct(part, (failure.match.result.place.context for failure in real))
            counts[name] = failed_in, _distinct(part, (place.context for place in places))
        tests = {failure.test for failure in real if failure.test}
        suites = cases = 0
        if tests:
            lists = frozenset(result.names for result in results if result.names)
            named = frozenset(case[:2] for result in results for case in result.failures)
            suites, cases = self._breadth(lists, named)
        counts["test_suites"] = len({suite for suite, _ in tests}), suites
        counts["test_cases"] = len(tests), cases
        return counts

    def _executions(self, result: Result) -> int:
        """A gate that does not list its tests stands for one."""
        return max(self._cases_listed(result.names) if result.names else 1, len(failures_of(result)))

    def _distinct_tests(self, lists: frozenset[str], named: frozenset[tuple[str, str]]) -> tuple[int, int]:
        listed = (self._contents.tests_run(names).items() for names in lists)
        tests = named | {(suite, case) for suites in listed for suite, cases in suites for case in cases}
        return len({suite for suite, _ in tests}), len(tests)


def _distinct(field: str, records: Iterable[Place | Context]) -> int:
    return len({getattr(record, field) for record in records})
