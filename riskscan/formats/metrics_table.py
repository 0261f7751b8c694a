"""The table of attributes, for the terminal: its highest rows, and the few columns that fit."""

from itertools import zip_longest

from rich.console import Group, RenderableType
from rich.text import Text

from riskscan.experiments.metrics.table import MetricsTable, Row
from riskscan.formats.sentences import skipped
from riskscan.formats.terminal import ruled_table
from riskscan.text import plural, printable

_ROWS = 25
_MOST_COLUMNS = 6
_LEGEND = {
    "v(g)": "cyclomatic complexity",
    "ev(g)": "essential complexity",
    "iv(g)": "design complexity",
    "Volume": "Halstead's",
    "MI": "maintainability, 100 at best",
}


def render(table: MetricsTable, top: int | None) -> RenderableType:
    level, as_of = table.request.level, table.request.as_of
    if not table.rows:
        return _lines(f"No {level}s to measure.", skipped(table.skipped))
    headings = _headings(table)
    order = next(iter(headings), "")
    rows = sorted(table.rows, key=lambda row: -row.attributes.get(order, -1))[: top or _ROWS]
    grid = ruled_table(padding=(0, 1, 0, 0))
    for heading in (*headings.values(), *(["Fixed later"] if as_of else [])):
        grid.add_column(heading.replace(" ", "\n"), justify="right", no_wrap=True)
    grid.add_column(level.capitalize(), overflow="fold")
    for row in rows:
        numbers = [_number(row.attributes.get(name)) for name in headings]
        grid.add_row(*numbers, *([_number(row.fixes)] if as_of else []), _name(row))

    count = plural(len(table.rows), level)
    is_cut = len(rows) < len(table.rows)
    fixed = sum(bool(row.fixes) for row in table.rows)
    legend = "; ".join(f"{short}: {_LEGEND[short]}" for short in headings.values() if short in _LEGEND)
    closing = _lines(
        f"The first {len(rows)} of {count}; --top {len(table.rows)} shows all." if is_cut else f"{count}.",
        as_of
        and f"{fixed:,} of those at {as_of[:7]} had a fix in the {plural(table.later_commits, 'commit')} since.",
        legend and f"{legend}.",
        f"--format csv, json or arff gives all {len(table.names)} attributes.",
        skipped(table.skipped),
    )
    return Group(grid, "", closing)


def _headings(table: MetricsTable) -> dict[str, str]:
    """The groups take turns for the room, and keep their order."""
    filled = [
        [name for name in shown if any(name in row.attributes for row in table.rows)] for shown in table.shown
    ]
    turns = [name for names in zip_longest(*filled) for name in names if name]
    kept = turns[: _MOST_COLUMNS - bool(table.request.as_of and len(filled) > 1)]
    return {name: heading for shown in table.shown for name, heading in shown.items() if name in kept}


def _name(row: Row) -> Text:
    path, _, function = row.unit
    if function is None:
        return Text(printable(path))
    return Text.assemble(
        (printable(function.name), "bold"), " ", (f"{printable(path)}:{function.start}", "dim")
    )


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if isinstance(value, int) or value >= 10 else f"{value:.1f}"


def _lines(*lines: str | None) -> Group:
    return Group(*(Text(printable(line), "dim") for line in lines if line))
