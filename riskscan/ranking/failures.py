"""Test results in the default model. With none stored, all of this costs one look at a ref."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from riskscan.attributes.failures import FAILURE_NAMES, LAST_CHANGES, PastChange, Traces, failure_values
from riskscan.history.cache import Space, code_version
from riskscan.history.ledger import Ledger
from riskscan.ranking.candidates import Candidates, file_number
from riskscan.ranking.changes import Change
from riskscan.ranking.workspace import Workspace
from riskscan.text import plural

if TYPE_CHECKING:
    from riskscan.attributes.tables import Rows
    from riskscan.ranking.failure_traces import Tracer

_CODE = ("testruns/*", "attributes/failures.py", "ranking/failure_traces.py")


def results_seen(workspace: Workspace, ledger: Ledger) -> str:
    """A digest of what the model due at the ledger's fit point learns from tests; empty for nothing."""
    if "tests" not in workspace.settings.attributes or not ledger.totals.edits or not workspace.test_state:
        return ""
    key = f"digest {workspace.test_state}"
    return str(_space(workspace, ledger).remember(key, lambda: _tracer(workspace, ledger).settled.digest))


def with_failure_columns(
    workspace: Workspace, ledger: Ledger, rows: "Rows", files: Iterable[int | None]
) -> tuple["Rows", Sequence[str]]:
    """`rows` with the test attributes as known at each row's time, and their names. `files` are the rows'."""
    if not results_seen(workspace, ledger):
        return rows, ()
    import numpy as np

    traces = Traces(_tracer(workspace, ledger).settled.traces)
    values = []
    for file, position in zip(files, rows.facts["position"].astype(int).tolist(), strict=True):
        day = ledger.commits[position].day
        values.append(failure_values(traces.past_changes(file, position, day, round(day * 86400))))
    columns = {name: np.array([row[name] for row in values], dtype=float) for name in FAILURE_NAMES}
    return type(rows)(rows.facts, rows.attributes | columns), FAILURE_NAMES


def with_failures(workspace: Workspace, ledger: Ledger, change: Change, candidates: Candidates) -> Candidates:
    """A committed change is judged by the results of its own time, and work in hand by all of them."""
    if workspace.inputs.model or not results_seen(workspace, ledger):
        return candidates
    totals, is_now = ledger.totals, change.uncommitted or change.kind == "all"
    time = math.inf if is_now else round(max(candidates.day, totals.day) * 86400)
    traces = Traces(
        _space(workspace, ledger).remember(
            f"recent {workspace.test_state} {totals.tip} {time}",
            lambda: _tracer(workspace, ledger).recent_traces(time),
        )
    )
    files = []
    for file in candidates.files:
        number = file_number(ledger, file)
        past = traces.past_changes(number, totals.size, candidates.day, time)
        files.append(file._replace(values=file.values | failure_values(past), past_changes=past))
    return candidates._replace(files=files)


def broken_tests(changes: Sequence[PastChange]) -> str | None:
    """`changes` are a file's, newest first."""
    last = changes[:LAST_CHANGES]
    if in_a_row := list(takewhile(lambda change: change.broke, last)):
        subject, meant = f"its last {_changes(len(in_a_row))}", in_a_row
    elif meant := [change for change in last if change.broke]:
        subject = f"{len(meant)} of its last {len(last)} changes"
    elif meant := [change for change in changes if change.broke]:
        subject = f"{plural(len(meant), 'change')} to it in the past year"
    else:
        return None
    tests = Counter(test for change in meant for test in change.broke if test)
    if not tests:
        return f"{subject} broke the build"
    test, times = tests.most_common(1)[0]
    return f"{subject} broke `{test}`" if times == len(meant) else f"{subject} broke tests such as `{test}`"


def false_alarms(changes: Sequence[PastChange]) -> str | None:
    tested = [change for change in changes if change.is_tested]
    alarms = sum(change.had_false_alarm for change in tested)
    return (
        f"tests gave false alarms on {alarms} of its last {plural(len(tested), 'change')}" if alarms else None
    )


def _changes(count: int) -> str:
    return {1: "change", 2: "two changes", 3: "three changes"}.get(count, f"{count} changes")


def _space(workspace: Workspace, ledger: Ledger) -> Space:
    version = (workspace.replay.version, code_version(*_CODE))
    return workspace.cache.space("failures", version, ledger.totals.start, ledger.totals.fit_point[1])


def _tracer(workspace: Workspace, ledger: Ledger) -> "Tracer":
    from riskscan.ranking.failure_traces import Tracer

    return Tracer(workspace, ledger, _space(workspace, ledger))
