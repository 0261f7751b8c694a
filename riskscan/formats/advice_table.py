"""The review plan for the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.style import Style
from rich.table import Table
from rich.text import Text

from riskscan.formats import advice
from riskscan.ranking.results import Fix, RankedFunction, Ranking
from riskscan.text import percent, printable


@dataclass
class Words:
    """Untrusted text. A console that is not Unicode gets its arrows in ASCII."""

    text: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(
            printable(self.text.replace("→", "->") if options.ascii_only else self.text), overflow="fold"
        )


@dataclass
class FixLine:
    """A fix on one line, its id a link where the terminal has links."""

    fix: Fix

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        line = Text.assemble((self.fix.sha[:7], Style(link=self.fix.url)), f" {self.fix.date} ", style="dim")
        line.append(printable(self.fix.subject))
        if line.cell_len > options.max_width:
            line.truncate(max(options.max_width - 3, 1), overflow="crop")
            line.append("...")
        yield line


def with_fix(item: advice.Advice) -> RenderableType:
    return Group(Words(f"{item.text}:"), FixLine(item.fix)) if item.fix else Words(item.text)


def function_rows(ranking: Ranking, functions: Sequence[RankedFunction], rest: str | None) -> Table:
    table = _figures()
    for function in functions:
        table.add_row(percent(function.risk), with_fix(advice.function_advice(ranking, function)))
    if rest:
        table.add_row("", Text(rest, "dim"))
    return table


def plan_sections(ranking: Ranking) -> Iterator[RenderableType]:
    """The budget and the files that were not changed, each with a blank line after it."""
    if (budget := ranking.budget) and ranking.files:
        table = _figures()
        for size, place in advice.readings(budget)[: advice.MOST_READINGS]:
            table.add_row(f"  {size}", Words(place))
        if rest := advice.left_out(len(budget.read), advice.MOST_READINGS):
            table.add_row("", Text(rest, "dim"))
        yield Group(Text(advice.budget_summary(budget, ranking.is_narrowed), "bold"), table, "")
    if ranking.not_changed:
        table = _figures()
        for missing in ranking.not_changed[: advice.MOST_NOT_CHANGED]:
            table.add_row("?", Words(missing.because))
        if rest := advice.left_out(len(ranking.not_changed), advice.MOST_NOT_CHANGED):
            table.add_row("", Text(rest, "dim"))
        yield Group(Text(advice.NOT_CHANGED, "bold"), table, "")


def _figures() -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(justify="right", no_wrap=True)
    table.add_column(overflow="fold")
    return table
