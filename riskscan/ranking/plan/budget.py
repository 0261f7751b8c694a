"""Choosing what to read when there is no time to read everything."""

import heapq
import math
from collections.abc import Callable, Sequence

from riskscan.ranking.results import Budget, RankedFile, RankedFunction, Reading

LINES_TO_OPEN_A_FILE = 10
"""What it costs to turn to a new place. Without it, the plan fills up with scraps of two or three lines."""
_MOST_SPLIT_FILES = 50

FunctionsOf = Callable[[RankedFile], list[RankedFunction]]


def plan_reading(files: Sequence[RankedFile], allowance: int | float, functions_of: FunctionsOf) -> Budget:
    """`allowance` is lines if an int, else a share of all lines.

    The plan is never worse than reading as much as fits of the best part that it would leave out.
    """
    total = sum(file.lines for file in files)
    limit = allowance if isinstance(allowance, int) else max(int(round(allowance * total, 6)), 1)
    read, left_out = _densest_first(files, limit, functions_of)
    best = max((_cut_to(limit, each) for each in left_out), key=lambda each: each.bugs, default=None)
    if best and best.bugs > sum(each.bugs for each in read):
        read = _led_by(best, read, limit)
    # A file that was only renamed has no lines, and so costs nothing to cover.
    covered = sum(each.bugs for each in read) + sum(file.risk for file in files if not file.lines)
    expected = sum(file.risk for file in files)
    share = round(covered / expected, 6) if expected else 0
    return Budget(limit, sum(each.lines for each in read), total, share, read)


def _densest_first(
    files: Sequence[RankedFile], limit: int, functions_of: FunctionsOf
) -> tuple[list[Reading], list[Reading]]:
    """The whole parts that fit, by risk per line, and those that do not. A file may give way to its functions."""
    queue: list[tuple[float, int, int, Reading]] = []

    def offer(index: int, order: int, reading: Reading) -> None:
        # What can never fit comes up at once, so that its functions compete from the start.
        density = math.inf if reading.lines > limit else reading.bugs / (reading.lines + LINES_TO_OPEN_A_FILE)
        if reading.lines:
            heapq.heappush(queue, (-density, index, order, reading))

    for index, file in enumerate(files):
        offer(index, 0, Reading(file.path, file.lines, file.risk))
    read, left_out, left, split = [], [], limit, 0
    while queue:
        _, index, _, reading = heapq.heappop(queue)
        if reading.lines <= left:
            read.append(reading)
            left -= reading.lines
        elif reading.function:
            left_out.append(reading)
        elif left and split < _MOST_SPLIT_FILES:
            split += 1
            functions = functions_of(files[index])
            for order, it in enumerate(functions, 1):
                bugs = it.share * reading.bugs
                offer(index, order, Reading(reading.path, it.lines, bugs, it.name, it.start, it.end))
            if sum(it.share for it in functions) < 0.5:  # most of its risk lies outside functions
                left_out.append(reading)
    return read, left_out


def _cut_to(limit: int, reading: Reading) -> Reading:
    if reading.lines <= limit:
        return reading
    return reading._replace(lines=limit, bugs=reading.bugs * limit / reading.lines, out_of=reading.lines)


def _led_by(best: Reading, others: Sequence[Reading], limit: int) -> list[Reading]:
    """`best`, and those of `others` that still fit and do not lie within it."""
    read, left = [best], limit - best.lines
    for each in others:
        if each.lines <= left and (best.function or each.path != best.path):
            read.append(each)
            left -= each.lines
    return read
