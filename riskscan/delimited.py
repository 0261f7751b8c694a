"""Reading CSV as people and spreadsheets save it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from riskscan.errors import RiskscanError
from riskscan.text import plural

MOST_BYTES = 200_000_000
_DELIMITERS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_QUOTED_CELL = re.compile(rf'(?<![^{_DELIMITERS}\r\n]) ?"(?:[^"]++|"")*+"?')
_HEAD_ROWS = 50


class Row(NamedTuple):
    line: int
    """Where the row starts in its file, from 1."""
    cells: list[str]
    """Without the spaces around them."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    """As `column_name` spells them. A column but the last may have no name; no other name is repeated."""
    rows: list[Row]
    """Each as wide as the header. Empty rows are left out."""
    header_line: int
    delimiter: str


def read_delimited(path: Path, most_bytes: int = MOST_BYTES) -> Table:
    return parse_delimited(read_text(path, most_bytes), path)


def read_text(path: Path, most_bytes: int = MOST_BYTES) -> str:
    with path.open("rb") as file:
        content = file.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise RiskscanError(f"{path} is over the limit of {most_bytes / 1e6:g} MB; make it smaller.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise RiskscanError(f"{path}, line {line}: this is not UTF-8 text; save it as CSV UTF-8.") from None


def column_name(text: str) -> str:
    """'Build Type', 'build-type' and ' BUILD_TYPE ' are all 'build_type'."""
    return re.sub(r"[\s_-]+", "_", text.strip().lower())


def parse_delimited(text: str, path: Path) -> Table:
    """The table in `text`, below any title lines. `path` is only for messages."""
    rows, delimiter = parse_rows(text, path)
    if not rows:
        raise RiskscanError(f"{path} is empty; give a table with a header row.")
    header, *rows = rows[_header_index(rows[:_HEAD_ROWS]) :]
    names = [column_name(cell) for cell in header.cells]
    while not names[-1]:
        names.pop()
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise RiskscanError(f"{path}, line {header.line}: two columns are named {repeated[0]}; rename one.")
    for row in rows:
        if len(row.cells) < len(names) or any(row.cells[len(names) :]):
            raise RiskscanError(
                f"{path}, line {row.line}: {plural(len(row.cells), 'value')}, but the header on line "
                f"{header.line} has {plural(len(names), 'column')}; mend or remove that row."
            )
        del row.cells[len(names) :]
    return Table(names, rows, header.line, delimiter)


def parse_rows(text: str, path: Path) -> tuple[list[Row], str]:
    """Every row that is not empty, of whatever width, and the delimiter."""
    if "\0" in text:
        raise RiskscanError(f"{path} is not UTF-8 text; save it as CSV UTF-8.")
    if declared := _SEP_LINE.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        # To a wrong delimiter the lines of one cell, such as a stack trace, would look like many even rows.
        head = _QUOTED_CELL.sub(lambda cell: " ".join(cell[0].splitlines()), text[:1_000_000])
        delimiter = max(_DELIMITERS, key=lambda candidate: _fit(head, candidate, path))
    return list(_rows(text, delimiter, path)), delimiter


def _rows(text: str, delimiter: str, path: Path, strict: bool = True) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for record in reader:
            if any(cells := [cell.strip() for cell in record]):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise RiskscanError(f"{path}, line {line}: {error}; check the quotes of that row.") from None


def _fit(text: str, delimiter: str, path: Path) -> tuple[int, int]:
    """How many of the first rows this delimiter cuts to one width, and that width."""
    head = islice(_rows(text, delimiter, path, strict=False), _HEAD_ROWS)
    widths = Counter(len(row.cells) for row in head if len(row.cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _header_index(head: list[Row]) -> int:
    """The first row that is no title. A title fills one cell, or at most half as many as a usual row."""
    filled = [sum(map(bool, row.cells)) for row in head]
    usual = sorted(filled)[len(filled) // 2]
    least = min(max(usual // 2 + 1, 2), max(filled))
    return next(index for index, count in enumerate(filled) if count >= least)
