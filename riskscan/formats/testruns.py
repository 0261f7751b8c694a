"""The stored test runs, with a verdict on each failure."""

from collections import Counter
from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from riskscan.formats.machine import json_text
from riskscan.formats.terminal import indented
from riskscan.testruns.overview import MERGED, SQUASHED, UNMATCHED, UNMERGED, Finding, Overview, Run
from riskscan.testruns.records import FAILED, FALSE_ALARM, PASSED, REAL, UNDECIDED
from riskscan.text import date_of, plural, printable

_ROWS = 10
_FLAKIEST = 5
_LONGEST_SUITE = 30
_STYLES = {REAL: "bold red", FALSE_ALARM: "yellow", UNDECIDED: "dim", FAILED: "red", PASSED: "green"}
_PLACES = {MERGED: "", SQUASHED: "by its pull request", UNMERGED: "not merged", UNMATCHED: "unmatched"}


def as_json(overview: Overview, top: int | None) -> str:
    last = slice(-(top or 0), None)
    runs = [
        {
            "run": run.run,
            "commit": run.commit,
            "tested_commit": run.results[0].commit,
            "match": run.match,
            "pull_request": run.results[0].pull_request,
            "time": run.results[0].time,
            "outcome": run.outcome,
            "results": len(run.results),
        }
        for run in overview.runs[last]
    ]
    failures = [
        {
            "run": run.run,
            "commit": run.commit,
            "attempt": result.attempt,
            "gate": result.gate,
            **result.context._asdict(),
            "suite": case.suite if case else "",
            "case": case.case if case else "",
            "verdict": verdict,
            "reason": reason,
        }
        for run, result, case, verdict, reason in overview.findings[last]
    ]
    return json_text(
        {
            "format": 1,
            "runs": runs,
            "unmatched_runs": _unmatched(overview.runs),
            "failures": failures,
            "flakiest": [test._asdict() for test in overview.flakiest()[:top]],
            "damaged": overview.damaged,
        }
    )


def as_table(overview: Overview, top: int | None) -> RenderableType:
    if not overview.runs:
        return Text("No test results are stored; use `riskscan tests import`, or `riskscan tests pull`.")
    rows = top or _ROWS
    flakiest = [
        indented(Text(printable(f"{test.false_alarms} of {test.failures}: {_name(*test[:2])}")))
        for test in overview.flakiest()[: top or _FLAKIEST]
    ]
    sections = {
        "Runs": [_run(run) for run in overview.runs[-rows:]],
        "Failures": [line for finding in overview.findings[-rows:] for line in _finding(finding)],
        "Flakiest tests, by false alarms among their failures": flakiest,
    }
    verdicts = Counter(finding.verdict for finding in overview.findings)
    closing = f"{plural(len(overview.runs), 'run')}, {_unmatched(overview.runs):,} unmatched.\n"
    closing += plural(len(overview.findings), "failure")
    if verdicts:
        closing += f": {verdicts[REAL]:,} real, {plural(verdicts[FALSE_ALARM], 'false alarm')}, "
        closing += f"{verdicts[UNDECIDED]:,} undecided"
    lines = [line for title, body in sections.items() if body for line in (Text(title, "bold"), *body, "")]
    lines.append(Text(f"{closing}.", "bold"))
    if max(len(overview.runs), len(overview.findings)) > rows:
        lines.append(Text(f"These are the last {rows}; --top N or --format json shows more.", "dim"))
    return Group(*lines)


def _unmatched(runs: Sequence[Run]) -> int:
    return sum(run.match == UNMATCHED for run in runs)


def _run(run: Run) -> RenderableType:
    return indented(
        Text.assemble(
            (run.commit[:7], "yellow"),
            f" {date_of(run.results[0].time / 86400)} ",
            (f"{run.outcome:7}", _STYLES.get(run.outcome, "dim")),
            f" run {printable(run.run)}",
            (_PLACES[run.match] and f" ({_PLACES[run.match]})", "dim"),
        )
    )


def _finding(finding: Finding) -> list[RenderableType]:
    run, result, case, verdict, reason = finding
    where = ", ".join(filter(None, (f"run {run.run}", result.gate, *result.context[1:])))
    name = _name(case.suite, case.case) if case else "no test named"
    return [
        indented(Text(printable(f"{where}: {name}"))),
        indented(Text.assemble((verdict, _STYLES[verdict]), f": {printable(reason)}"), 4),
    ]


def _name(suite: str, case: str) -> str:
    """A package's name would take most of the line."""
    package, _, last = suite.rpartition(".")
    is_long = package and len(suite) > _LONGEST_SUITE and "/" not in suite
    return " ".join(filter(None, (last if is_long else suite, case)))
