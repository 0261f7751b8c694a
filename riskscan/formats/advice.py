"""The review plan in words, for the terminal and for Markdown."""

from collections.abc import Iterator
from typing import NamedTuple

from riskscan.ranking.results import Budget, Fix, RankedFile, RankedFunction, Ranking, Reading
from riskscan.source.metrics import ANONYMOUS
from riskscan.text import percent, plural, times

NOT_CHANGED = "Often changed with these files, but not this time:"
MOST_READINGS = 15
MOST_NOT_CHANGED = 5
_MOST_FUNCTIONS = 5
_DETAILED_FILES = 3
_NOTABLE_GROWTH = 3
_MOST_WORSENED = 2


class Advice(NamedTuple):
    text: str
    fix: Fix | None = None
    """The fix that it cites."""


def advice_for(ranking: Ranking, index: int) -> Iterator[Advice]:
    """What follows the reasons of the file at `index`. Only the first few get evidence, to keep reports short."""
    file = ranking.files[index]
    if index < _DETAILED_FILES and not ranking.lists_functions:
        notable = [function for function in file.worsened if function.growth >= _NOTABLE_GROWTH]
        yield from (Advice(f"made worse: {worsening(function)}") for function in notable[:_MOST_WORSENED])
        if file.level != "low" and (cited := _closest_fix(ranking, file)):
            yield cited
    if file.ask:
        yield Advice(f"ask {' or '.join(file.ask)}")


def _closest_fix(ranking: Ranking, file: RankedFile) -> Advice | None:
    fixed = [function for function in file.functions if function.fixes][:_MOST_FUNCTIONS]
    if function := max(fixed, key=lambda each: ranking.fixes[each.fixes[0]].date, default=None):
        return Advice(f"{named(function)} {_fixed(function)}", ranking.fixes[function.fixes[0]])
    reason = next((reason for reason in file.reasons if reason.commits), None)
    fix = reason and ranking.fixes.get(reason.commits[0])
    return Advice("past fix", fix) if fix else None


def listed_functions(ranking: Ranking, file: RankedFile) -> tuple[list[RankedFunction], str | None]:
    """The functions to show under a file, and a line about the rest. A file on its own shows them all."""
    if not ranking.lists_functions:
        return [], None
    shown = file.functions if len(ranking.files) == 1 else file.functions[:_MOST_FUNCTIONS]
    left = len(file.functions) - len(shown)
    return shown, f"{plural(left, 'more function')}; give this PATH alone to list all" if left else None


def function_advice(ranking: Ranking, function: RankedFunction) -> Advice:
    before = f"{function.complexity_before} → " if function.growth else ""
    text = (
        f"`{function.name}` {_lines(function.start, function.end)}, complexity {before}{function.complexity}"
    )
    if not function.fixes:
        return Advice(text)
    return Advice(f"{text}, {_fixed(function)}", ranking.fixes[function.fixes[0]])


def worsening(function: RankedFunction) -> str:
    return f"complexity of {named(function)} {function.complexity_before} → {function.complexity}"


def named(function: RankedFunction) -> str:
    return f"the function at line {function.start}" if function.name == ANONYMOUS else f"`{function.name}`"


def budget_summary(budget: Budget, is_narrowed: bool) -> str:
    if not budget.read:
        return "There are no lines to read."
    share = "all" if budget.lines == budget.total_lines else percent(budget.share_of_bugs)
    return (
        f"Read first: {budget.lines:,} of {plural(budget.total_lines, 'line')}, "
        f"with {share} of the expected bugs{' in the chosen files' if is_narrowed else ''}."
    )


def readings(budget: Budget) -> list[tuple[str, str]]:
    """Each one's size and place. Most expected bugs first, since a report may show only some."""
    return [(_size(item), _place(item)) for item in sorted(budget.read, key=lambda item: -item.bugs)]


def _size(item: Reading) -> str:
    return f"{item.lines:,} of {item.out_of:,} lines" if item.out_of else plural(item.lines, "line")


def _place(item: Reading) -> str:
    if item.start is None or item.end is None:
        return item.path
    return f"{item.path}, `{item.function}` {_lines(item.start, item.end)}"


def left_out(count: int, shown: int) -> str | None:
    return f"and {count - shown:,} more; --format json lists all" if count > shown else None


def _fixed(function: RankedFunction) -> str:
    count = len(function.fixes)
    return f"fixed {times(count)}{', latest' * (count > 1)}"


def _lines(start: int, end: int) -> str:
    return f"line {start}" if start == end else f"lines {start}-{end}"
