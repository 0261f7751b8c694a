"""What a file's own past, and that of the files around it, say about it.

`number` is None for a file that is new, or that no commit in the ledger has changed.
"""

import math

from riskscan.history.ledger import Activity, FileRecord, Ledger, groups_of

_SHORTEST_TELLING_SPAN = 180
"""Days. Young projects have more bugs, but a shorter history is as likely a shallow clone of an old one."""


def past_values(ledger: Ledger, number: int | None, blob: str, day: float) -> dict[str, float]:
    record = ledger.files[number] if number else FileRecord(None if blob else day)
    file = ledger.activity(number, day) if number else Activity()
    lines = ledger.owners.version(blob).length
    span = days_since(ledger.totals.first_day, day)
    return {
        "file_lines": lines,
        "fixes_per_line": 1000 * file.fixes / (lines + 100),
        "fixes": file.fixes,
        "past_fixes": len(record.fixes),
        "edits": file.edits,
        "burst": file.burst,
        "history_days": span if span >= _SHORTEST_TELLING_SPAN else math.nan,
        "days_since_edit": days_since(record.last_edited, day),
        "age": days_since(ledger.totals.first_day if record.born is None else record.born, day),
        "authors": len(record.authors),
    }


def rate_values(ledger: Ledger, number: int | None, path: str, day: float) -> dict[str, float]:
    """Rates as multiples of the repository's own, so that they mean the same everywhere."""
    file = ledger.activity(number, day) if number else Activity()
    folder, area, suffix, whole = (ledger.activity(group, day) for group in groups_of(path))
    fix_rate, bug_rate = (whole.fixes + 1) / (whole.edits + 5), (whole.bugs + 1) / (whole.lines + 30)
    folder_fix_rate = _relative(folder.fixes, folder.edits * fix_rate, 1)
    return {
        "file_fix_rate": _relative(file.fixes, file.edits * fix_rate, folder_fix_rate),
        "folder_fix_rate": folder_fix_rate,
        "area_bug_rate": _relative(area.bugs, area.lines * bug_rate, 1),
        "suffix_bug_rate": _relative(suffix.bugs, suffix.lines * bug_rate, 1),
    }


def days_since(then: float | None, day: float) -> float:
    return max(day - then, 0) if then else math.nan


def _relative(observed: float, expected: float, usual: float) -> float:
    """Observed over expected, near `usual` until there is evidence."""
    return (observed + 2 * usual) / (expected + 2)
