"""Sharing a file's tokens and lines among its functions and its top-level code."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from riskscan.source.metrics import ANONYMOUS
from riskscan.source.tokens import Scan

_BEFORE_A_DECLARATION = frozenset("{};")


class Routine(NamedTuple):
    """A function, or the top level. It owns what lies in `span`, less what `nested` functions own."""

    name: str
    span: range
    lines: range
    function: Any
    """lizard's `FunctionInfo`; None for the top level."""
    nested: list["Routine"]

    def own_spans(self) -> Iterator[range]:
        start = self.span.start
        for inner in self.nested:
            yield range(start, inner.span.start)
            start = inner.span.stop
        yield range(start, self.span.stop)

    def own(self, positions: Sequence[int]) -> list[int]:
        """Those of the sorted positions that belong to this routine."""
        found: list[int] = []
        for span in self.own_spans():
            found += positions[bisect_left(positions, span.start) : bisect_left(positions, span.stop)]
        return found

    def own_line_kinds(self, kinds: bytes) -> bytes:
        """A nested function's first line belongs to both."""
        parts, start = [], self.lines.start
        for inner in self.nested:
            parts.append(kinds[start - 1 : inner.lines.start])
            start = max(start, inner.lines.stop)
        return b"".join(parts) + kinds[start - 1 : self.lines.stop - 1]


def find_routines(scan: Scan) -> list[Routine]:
    """The top level, then each function in order of appearance."""
    starts: dict[int, int] = {}
    stops: dict[int, int] = {}
    changes = [position for position, _ in scan.owners[1:]]
    for (start, owner), stop in zip(scan.owners, [*changes, len(scan.tokens)], strict=False):
        starts.setdefault(id(owner), start)
        stops[id(owner)] = stop
    names = _python_names(scan) if scan.language.name == "Python" else {}
    functions = []
    for function in scan.functions:
        if function.name == "(component)":  # lizard's name for the top level of a Svelte file
            continue
        first = max(1, min(function.start_line, len(scan.lines)))
        lines = range(first, max(first, min(function.end_line, len(scan.lines))) + 1)
        name = names.get(first, function.name) or ANONYMOUS
        on_its_lines = range(_position_of(scan, lines.start), _position_of(scan, lines.stop))
        start = starts.get(id(function), on_its_lines.start)
        stop = min(stops.get(id(function), on_its_lines.stop), on_its_lines.stop)
        start = _declaration_start(scan, start, on_its_lines.start, name)
        functions.append(Routine(name, range(start, max(start, stop)), lines, function, []))
    functions.sort(key=lambda routine: (routine.span.start, -routine.span.stop))
    top_level = Routine("", range(len(scan.tokens)), range(1, len(scan.lines) + 1), None, [])
    enclosing = [top_level]
    for routine in functions:
        while len(enclosing) > 1 and enclosing[-1].span.stop <= routine.span.start:
            enclosing.pop()
        enclosing[-1].nested.append(routine)
        enclosing.append(routine)
    return [top_level, *functions]


def _position_of(scan: Scan, line: int) -> int:
    index = bisect_right(scan.line_numbers, line - 1)
    return scan.line_starts[index] if index < len(scan.line_starts) else len(scan.tokens)


def _declaration_start(scan: Scan, noticed: int, line_start: int, name: str) -> int:
    """lizard notices a function a token or more late; a named one starts with its statement or line."""
    start = max(noticed - 1, 0)
    if not name.endswith(ANONYMOUS):
        while start > line_start and scan.tokens[start - 1] not in _BEFORE_A_DECLARATION:
            start -= 1
    return start


def _python_names(scan: Scan) -> dict[int, str]:
    """Each definition's dotted name, by line. lizard leaves out the classes."""
    names = {}
    scopes: list[tuple[int, str]] = []
    for position, indent in scan.indents.items():
        while scopes and scopes[-1][0] >= indent:
            scopes.pop()
        keyword = position + (scan.tokens[position] == "async")
        if keyword + 1 < len(scan.tokens) and scan.tokens[keyword] in ("def", "class"):
            name = f"{scopes[-1][1]}.{scan.tokens[keyword + 1]}" if scopes else scan.tokens[keyword + 1]
            scopes.append((indent, name))
            names[scan.line_numbers[bisect_left(scan.line_starts, position)]] = name
    return names
