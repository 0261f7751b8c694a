"""Reading a CI system's past from CSV: a row for each gate, and for any test that is known by name."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path

from riskscan.delimited import Table, column_name, read_delimited
from riskscan.errors import RiskscanError
from riskscan.testruns import layout
from riskscan.testruns.details import RunDetails
from riskscan.testruns.outcomes import Outcomes
from riskscan.testruns.records import (
    ERRORED,
    FAILED,
    FLAKY,
    PASSED,
    SKIPPED,
    UNKNOWN,
    Context,
    Place,
    Result,
    place_of,
)
from riskscan.testruns.values import TIME_FORM, impersonal, parse_time

_REQUIRED = ("run", "commit", "outcome")
_GATE_COLUMNS = ("run", "attempt", "commit", "gate", *Context._fields)
_ROW_COLUMNS = ("pull_request", "time", "suite", "case", "file", "outcome")
_COLUMNS = (*_GATE_COLUMNS, *_ROW_COLUMNS)
_OTHER_NAMES = {
    **dict.fromkeys(("test", "test_name", "test_case", "case_name", "name", "method"), "case"),
    **dict.fromkeys(("class", "class_name", "test_class", "test_suite", "suite_name"), "suite"),
    **dict.fromkeys(("job", "job_name", "gate_name", "check", "stage"), "gate"),
    **dict.fromkeys(("date", "timestamp", "created_at", "started_at", "start_time"), "time"),
    **dict.fromkeys(("pr", "pr_number", "merge_request"), "pull_request"),
    **dict.fromkeys(("run_attempt", "retry"), "attempt"),
    **dict.fromkeys(("arch", "os", "platform"), "architecture"),
    **dict.fromkeys(("ref", "head_branch"), "branch"),
}
_OUTCOMES = {
    **dict.fromkeys(("passed", "pass", "success", "ok"), PASSED),
    **dict.fromkeys(("failed", "fail", "failure"), FAILED),
    **dict.fromkeys(("errored", "error", "timed_out"), ERRORED),
    **dict.fromkeys(("skipped", "cancelled", "canceled", "unknown"), SKIPPED),
    "flaky": FLAKY,
}
_AS_GATE = {PASSED: PASSED, FAILED: FAILED, ERRORED: FAILED, SKIPPED: UNKNOWN}
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)

_Key = tuple[str, int, str, Place]


@dataclass(slots=True)
class _Gate:
    name: str
    context: Context
    """Like `name`, as the first of its rows spells it."""
    pull_request: int | None = None
    time: int | None = None
    endings: dict[str, int | None] = field(default_factory=dict)
    """The time of each outcome that a row gave the gate itself."""
    tests: Outcomes = field(default_factory=Outcomes)
    lists_passes: bool = False


def read_bulk(
    paths: Sequence[Path], details: RunDetails, now: int, root: Path | None = None
) -> tuple[list[Result], dict[str, bytes]]:
    """The results, and their lists of test names by id. `details` fill empty cells and missing columns."""
    gates: dict[_Key, _Gate] = {}
    for path in paths:
        _add_file(gates, path, details, root)
    names: dict[str, bytes] = {}
    return [result for key, gate in gates.items() for result in _results(key, gate, now, names)], names


def _add_file(gates: dict[_Key, _Gate], path: Path, details: RunDetails, root: Path | None) -> None:
    table = read_delimited(path)
    defaults = {name: str(value) for name, value in details.given().items()}
    _check_header(table, defaults, path)
    missing = [name for name in _COLUMNS if name not in table.header]
    header = [*table.header, *missing]
    padding = [""] * len(missing)
    fills = [(header.index(name), value) for name, value in defaults.items()]
    gate_cells, row_cells = (itemgetter(*map(header.index, names)) for names in (_GATE_COLUMNS, _ROW_COLUMNS))
    for line, cells in table.rows:
        cells += padding
        for index, value in fills:
            cells[index] = cells[index] or value
        try:
            _add_row(_gate_of(gates, *gate_cells(cells)), root, *row_cells(cells))
        except RiskscanError as error:
            raise RiskscanError(f"{path}, line {line}: {error}") from None


def _check_header(table: Table, defaults: dict[str, str], path: Path) -> None:
    where = f"{path}, line {table.header_line}"
    if absent := [name for name in _REQUIRED if name not in table.header and name not in defaults]:
        raise RiskscanError(f"{where}: there is no column named {absent[0]}; add it to the header.")
    # Other columns are left out, but to pass over a misnamed one would store wrong results for good.
    unfilled = [name for name in _COLUMNS if name not in table.header and name not in defaults]
    for name in table.header:
        if name not in _COLUMNS and (meant := _meant_by(name)) in unfilled:
            raise RiskscanError(
                f"{where}: the column {name} is not known; rename it to {meant}, or remove it."
            )
    if not table.rows:
        raise RiskscanError(f"{path} has a header but no rows; export the results again.")


def _meant_by(name: str) -> str | None:
    spellings = {**{column: column for column in _COLUMNS}, **_OTHER_NAMES}
    near = difflib.get_close_matches(name[:100], spellings, 1, cutoff=0.8)
    return spellings[near[0]] if near else None


def _gate_of(gates: dict[_Key, _Gate], run: str, attempt: str, commit: str, name: str, *parts: str) -> _Gate:
    if not run:
        raise RiskscanError("the run is empty; give each row its run's id.")
    if _ROUNDED.fullmatch(run):
        raise RiskscanError(f"a spreadsheet has rounded the run to {run}; export that column as text.")
    if not layout.COMMIT_ID.fullmatch(commit := commit.lower()):
        raise RiskscanError(f"'{commit[:80]}' is not a commit id; give at least 7 of its hexadecimal digits.")
    context = Context(*parts)
    key = run, _number(attempt, "attempt") or 1, commit, place_of(name, context)
    return gates.get(key) or gates.setdefault(key, _Gate(name, context))


def _add_row(
    gate: _Gate, root: Path | None, request: str, when: str, suite: str, case: str, file: str, word: str
) -> None:
    time = parse_time(when) if when else None
    if when and time is None:
        raise RiskscanError(f"'{when[:80]}' is not an unambiguous time; {TIME_FORM}.")
    if not (outcome := _OUTCOMES.get(word) or _OUTCOMES.get(column_name(word))):
        raise RiskscanError(f"'{word[:80]}' is no outcome; use passed, failed, errored, flaky or skipped.")
    gate.pull_request = _number(request.removeprefix("#"), "pull request") or gate.pull_request
    gate.time = _earlier(gate.time, time)
    if suite or case:
        gate.tests.add((impersonal(suite, root), case, impersonal(file, root)), outcome)
        gate.lists_passes |= outcome in (PASSED, SKIPPED)
    elif file or outcome == FLAKY:
        raise RiskscanError("only a test has a file or is flaky; give its suite or case.")
    else:
        gate.endings[_AS_GATE[outcome]] = _earlier(gate.endings.get(_AS_GATE[outcome]), time)


def _results(key: _Key, gate: _Gate, now: int, names: dict[str, bytes]) -> list[Result]:
    """One result, or several where rows disagree on how the gate ended, as unnumbered retries do."""
    run, attempt, commit, _ = key
    endings = gate.endings or {gate.tests.gate_outcome(): gate.time}
    results = [
        Result(
            run,
            attempt,
            commit,
            gate.pull_request,
            endings[outcome] or gate.time or now,
            gate.name,
            gate.context,
            outcome,
            is_dated=gate.time is not None,
        )
        for outcome in (FAILED, PASSED, UNKNOWN)
        if outcome in endings
    ]
    if gate.tests.by_test:
        listed = None
        # Only a row for the gate itself can vouch for tests that are not named.
        if gate.lists_passes or (PASSED in endings and not gate.endings):
            listed = layout.add_names(names, gate.tests.tests_run())
        results[0] = results[0]._replace(failures=gate.tests.failures(), names=listed)
    return results


def _earlier(one: int | None, other: int | None) -> int | None:
    return min(one, other) if one and other else one or other


def _number(text: str, what: str) -> int | None:
    if not text:
        return None
    if not (whole := re.fullmatch(r"([0-9]{1,18})(?:[.,]00?)?", text)):
        raise RiskscanError(f"'{text[:80]}' is no {what} number; give a whole number or leave it empty.")
    return int(whole[1])
