"""The static attributes that the default model takes from lizard's measurements."""

import math
from bisect import bisect_left
from collections.abc import Sequence

from riskscan.source.measure import FileMetrics, FunctionMetrics

EDIT_STATIC_NAMES = ("function_complexity", "cyclomatic_density")
FILE_STATIC_NAMES = ("max_cyclomatic_complexity", "cyclomatic_density", "excess_comments")
"""None is a size. Learned from a sample beside `file_lines`, it would count the same thing twice."""
EXPORTED_STATIC_NAMES = ("halstead_volume",)
"""What users' model files may hold besides."""
_USUAL_COMMENTS = 15
"""Per cent. Files with fewer are fixed less, being trivial, but writing a comment must not raise a risk."""


def touched_functions(metrics: FileMetrics, hunks: Sequence[Sequence[int]]) -> list[FunctionMetrics]:
    """The functions of the new version in which lines were added or removed."""
    # In half lines, so that a removal can fall between two.
    spans = [
        (2 * start + 2, 2 * (start + count)) if count else (2 * start + 1,) * 2
        for _, _, start, count in hunks
    ]
    ends = [end for _, end in spans]
    return [
        function
        for function in metrics.functions
        if (index := bisect_left(ends, 2 * function.start)) < len(spans)
        and spans[index][0] <= 2 * function.end
    ]


def edit_static_values(metrics: FileMetrics, hunks: Sequence[Sequence[int]]) -> dict[str, float]:
    if metrics.problem:
        return dict.fromkeys(EDIT_STATIC_NAMES, math.nan)
    touched = touched_functions(metrics, hunks)
    return {
        "function_complexity": max((each.attributes["cyclomatic_complexity"] for each in touched), default=0),
        "cyclomatic_density": metrics.attributes.get("cyclomatic_density", math.nan),
    }


def file_static_values(metrics: FileMetrics) -> dict[str, float]:
    comments = metrics.attributes.get("percent_comments", math.nan)
    values = metrics.attributes | {"excess_comments": max(comments - _USUAL_COMMENTS, 0)}
    return {name: values.get(name, math.nan) for name in (*FILE_STATIC_NAMES, *EXPORTED_STATIC_NAMES)}
