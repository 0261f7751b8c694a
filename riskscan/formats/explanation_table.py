"""An explanation for the terminal."""

from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from riskscan.formats import explanation as words
from riskscan.formats import sentences
from riskscan.formats.advice import left_out
from riskscan.formats.advice_table import FixLine, Words, function_rows, plan_sections
from riskscan.formats.terminal import ruled_table
from riskscan.ranking.plan.explanation import Explanation
from riskscan.text import printable

_BAR = 10


@dataclass
class _Bar:
    """Left of an axis for a negative size, right of it for a positive one."""

    size: float
    largest: float
    style: str
    room_on_left: int = 0

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        cells = max(round(_BAR * abs(self.size) / self.largest), 1) if self.size else 0
        bar = ("#" if options.ascii_only else "█") * cells
        left, right = (bar, "") if self.size < 0 else ("", bar)
        yield Text.assemble(
            (left.rjust(self.room_on_left), self.style), "|", (right, self.style), no_wrap=True
        )


def render(it: Explanation) -> RenderableType:
    file, ranking = it.file, it.ranking
    reasons = (Words(f"{reason.sign} {reason.text}") for reason in file.reasons)
    parts: list[RenderableType] = [Text(printable(file.path), "bold"), Words(words.headline(it)), *reasons]
    parts += ["", _terms(it), "", Text(words.fixes_heading(it), "bold"), _years(it)]
    parts += [*(FixLine(ranking.fixes[sha]) for sha in file.fixes[: words.MOST_FIXES]), ""]
    if file.functions:
        rest = left_out(len(file.functions), words.MOST_FUNCTIONS)
        functions = function_rows(ranking, file.functions[: words.MOST_FUNCTIONS], rest)
        parts += [Text("Riskiest functions", "bold"), functions, ""]
    parts += plan_sections(ranking)
    if file.ask:
        parts.append(Words(f"Ask {' or '.join(file.ask)}."))
    return Group(*parts, Text(printable(sentences.basis(ranking.evidence, ranking.kind)), "dim"))


def _terms(it: Explanation) -> Table:
    start, pushes, score = words.sum_rows(it)
    table = ruled_table("Term", collapse_padding=True)
    for heading in ("Value", "Usual", "Log-odds"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column(f"{'safer':>{_BAR}}|riskier", width=2 * _BAR + 1)
    largest = max((abs(row.push) for row in pushes), default=0)
    table.add_row(start.label, "", "", f"{start.push:+.2f}", style="bold")
    for row in pushes:
        bar = _Bar(row.push, largest, "red" if row.push > 0 else "blue", _BAR)
        table.add_row(Text(printable(row.label)), row.value, row.usual, f"{row.push:+.2f}", bar)
    table.add_row(score.label, "", "", f"{score.push:+.2f}", style="bold")
    return table


def _years(it: Explanation) -> Table:
    years = words.fixes_by_year(it)
    table = Table.grid(padding=(0, 1))
    table.add_column(justify="right")
    table.add_column(justify="right")
    table.add_column(width=_BAR + 1)
    for year, count in years:
        table.add_row(year, str(count), _Bar(count, max(count for _, count in years), "red"))
    return table
