"""Reading the user's list of fixes: commit ids or tracker keys, a line each or in a tracker's CSV export."""

import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from riskscan.delimited import Row, column_name, parse_rows
from riskscan.errors import RiskscanError
from riskscan.history.labels import COMMIT_ID

_ENTRY = re.compile(rf"{COMMIT_ID.pattern}|[a-z][a-z0-9_]*-\d+|#\d+")
_PROSE = re.compile(rf"({_ENTRY.pattern}|#)\s")
_KEY_COLUMNS = ("issue_key", "key")
_EXAMPLES = "such as 1a2b3c4, PROJ-123 or #123"


def parse_fixes(content: bytes, name: str) -> tuple[str, ...]:
    """The entries, in lower case. Titles may stand above them, and comments start with '# '."""
    text = content.decode("utf-8-sig", "replace").lower()
    lines = dict(enumerate(io.StringIO(text, newline=""), 1))
    try:
        rows, _ = parse_rows(text, Path(name))
    except RiskscanError as not_csv:
        if "\0" in text:
            raise
        # In a plain list, such as `git log --oneline` writes, quotes need not pair up.
        try:
            return _entries(lines.items(), name)
        except RiskscanError:
            raise not_csv from None
    if keys := _key_cells(rows):
        return _entries(keys, name)
    if any(map(_is_joined_by_chance, rows)):
        return _entries(lines.items(), name)
    return _entries(((row.line, lines[row.line]) for row in rows), name)


def _key_cells(rows: Sequence[Row]) -> list[tuple[int, str]]:
    """The column that a header names as the keys', unless the entries come first. Jira puts the summary there."""
    for index, row in enumerate(rows):
        if _ENTRY.fullmatch(_first_word(row.cells[0])):
            break
        names = [column_name(cell) for cell in row.cells]
        if column := next((names.index(name) for name in _KEY_COLUMNS if name in names), None):
            below = [each for each in rows[index + 1 :] if not _is_comment(each, column)]
            firsts = [each.cells[0] for each in below]
            # A tracker's own row numbers, such as Jira's "Issue id", only look like commit ids.
            if firsts and _ENTRY.fullmatch(firsts[0]) and not all(map(str.isdecimal, firsts)):
                break
            # A row that is cut short has no key, and is refused.
            return [(line, cells[column] if column < len(cells) else "?") for line, cells in (row, *below)]
    return []


def _is_comment(row: Row, key_column: int) -> bool:
    """A summary may start with '#' too, but has a key beside it."""
    return row.cells[0].startswith("# ") and not any(
        map(_ENTRY.fullmatch, row.cells[key_column : key_column + 1])
    )


def _is_joined_by_chance(row: Row) -> bool:
    """Whether a quote in a commit's subject or a comment has met one on a later line."""
    return bool(_PROSE.match(row.cells[0])) and any("\n" in cell or "\r" in cell for cell in row.cells)


def _entries(texts: Iterable[tuple[int, str]], name: str) -> tuple[str, ...]:
    entries = set()
    for line, text in texts:
        if _ENTRY.fullmatch(word := _first_word(text)):
            entries.add(word)
        elif entries and word and not word.startswith("#"):
            raise RiskscanError(
                f"{name}, line {line}: this is no commit id or tracker key; give each row one, {_EXAMPLES}."
            )
    if not entries:
        raise RiskscanError(
            f"{name} lists no fixes; start each line with a commit id or tracker key, {_EXAMPLES}, "
            "or go without the list."
        )
    return tuple(sorted(entries))


def _first_word(text: str) -> str:
    return re.split(r"[\s,;|]", text.strip().lstrip("\"' "), maxsplit=1)[0].rstrip("\"'")
