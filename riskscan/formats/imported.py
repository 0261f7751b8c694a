"""What `tests import` read and stored."""

from riskscan.formats.machine import json_text
from riskscan.testruns.importing import Imported
from riskscan.text import plural


def as_json(imported: Imported) -> str:
    return json_text(
        {
            "format": 1,
            "runs": len({result.run for result in imported.results}),
            "unmatched_runs": len(imported.absent_runs),
            "results": len(imported.results),
            "new_results": len(imported.new),
            **_cases(imported),
        }
    )


def as_text(imported: Imported) -> str:
    cases, new, lines = _cases(imported), imported.new, []
    if total := cases.pop("tests"):
        kinds = ", ".join(f"{count:,} {outcome}" for outcome, count in cases.items() if count)
        lines.append(f"Read {plural(total, 'test case')}: {kinds}.")
    if new:
        runs = plural(len({result.run for result in new}), "run")
        lines.append(f"Stored {plural(len(new), 'gate result')} of {runs}.")
    if old := len(imported.results) - len(new):
        lines.append(f"Already stored: {plural(old, 'gate result')}.")
    return "\n".join(lines) + "\n"


def _cases(imported: Imported) -> dict[str, int]:
    counts = imported.counts
    return {
        "tests": counts.total(),
        "passed": counts["passed"] + counts["flaky"],
        **{outcome: counts[outcome] for outcome in ("failed", "errored", "skipped", "flaky")},
    }
