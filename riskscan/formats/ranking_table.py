"""A ranking for the terminal."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from riskscan.formats import sentences
from riskscan.formats.advice import advice_for, listed_functions
from riskscan.formats.advice_table import function_rows, plan_sections, with_fix
from riskscan.formats.terminal import ruled_table
from riskscan.ranking.results import TABLE_ROWS, Ranking
from riskscan.text import percent, printable

_LEVEL_STYLES = {"high": "bold red", "medium": "yellow", "low": "dim"}


def render(ranking: Ranking, top: int | None) -> RenderableType:
    shown = ranking.files[: top or TABLE_ROWS]
    table = ruled_table()
    table.add_column("Risk", justify="right", no_wrap=True)
    table.add_column("Level", no_wrap=True)
    # Reasons go below the path: side by side, neither fits in 80 columns.
    table.add_column(Text(printable(f"File, and why ({ranking.description})")), overflow="fold")
    for index, file in enumerate(shown):
        cell = Text(printable(file.path), "bold")
        reasons = Table.grid(padding=(0, 1))
        for reason in file.reasons:
            reasons.add_row(reason.sign, Text(printable(reason.text)))
        for item in advice_for(ranking, index):
            reasons.add_row(">", with_fix(item))
        functions = function_rows(ranking, *listed_functions(ranking, file))
        level = Text(file.level, _LEVEL_STYLES[file.level])
        table.add_row(percent(file.risk), level, Group(cell, reasons, functions))

    lines = [
        (sentences.more_files(ranking, len(shown)), "dim"),
        (sentences.verdict(ranking), "bold"),
        (sentences.skipped(ranking.skipped), "dim"),
        (sentences.basis(ranking.evidence, ranking.kind) if shown else None, "dim"),
    ]
    closing = Group(*(Text(printable(line), style) for line, style in lines if line))
    return Group(table, "", *plan_sections(ranking), closing) if shown else closing
