"""The attributes of whole files at one commit."""

from collections import Counter
from typing import NamedTuple

from riskscan.attributes.kin import namesake_fix_rates, neighbour_fix_rates
from riskscan.attributes.past import past_values
from riskscan.history.ledger import Ledger, groups_of, recency
from riskscan.source.languages import language_of

FILE_NAMES = (
    "file_lines",
    "fixes_per_line",
    "past_fixes",
    "edits",
    "days_since_edit",
    "age",
    "authors",
    "is_header",
    "folder_fixes",
    "repository_fixes",
    "burst",
    "neighbour_fix_rate",
    "namesake_fix_rate",
    "repository_edits",
    "repository_burst",
    "history_days",
)

_SHORTEST_HISTORY_IN_DAYS = 60


class SourceFile(NamedTuple):
    path: str
    blob: str


def file_values(ledger: Ledger, files: list[SourceFile]) -> list[dict[str, float]]:
    """`files` are all the production files of the ledger's commit."""
    day, paths = ledger.totals.day, [file.path for file in files]
    rows = [past_values(ledger, ledger.file_numbers.get(path), blob, day) for path, blob in files]
    lines, recent, ever = ([row[name] for row in rows] for name in ("file_lines", "fixes", "past_fixes"))
    kin = zip(neighbour_fix_rates(paths, recent, lines), namesake_fix_rates(paths, ever, lines), strict=True)

    # A short history has had less time to fill its counts, which is no sign of calm.
    filled = 1 - recency(min(ledger.totals.first_day, day - _SHORTEST_HISTORY_IN_DAYS), day)
    sizes = Counter(group for path in paths for group in groups_of(path))
    per_100_files = {
        group: 100 * ledger.activity(group, day).fixes / size / filled for group, size in sizes.items()
    }
    whole = ledger.activity("", day)
    for row, path, (neighbours, namesakes) in zip(rows, paths, kin, strict=True):
        language, groups = language_of(path), groups_of(path)
        row |= {
            "is_header": bool(language and language.is_header),
            "neighbour_fix_rate": neighbours,
            "namesake_fix_rate": namesakes,
            "folder_fixes": per_100_files[groups.folder],
            "repository_fixes": per_100_files[groups.repository],
            "repository_edits": 100 * whole.edits / len(files) / filled,
            "repository_burst": 100 * whole.burst / len(files),
        }
    return rows
