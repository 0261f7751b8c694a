"""The groups of attributes. Each provides some columns for the units of the levels that it serves."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

from riskscan.attributes.files import FILE_NAMES, SourceFile, file_values
from riskscan.experiments.metrics.herzig import SHOWN, herzig_values
from riskscan.experiments.metrics.scope import Scope, Unit, open_scope
from riskscan.git.objects import BlobReader
from riskscan.git.repository import Repository
from riskscan.history.cache import pack
from riskscan.source.aggregate import aggregate
from riskscan.source.languages import language_of
from riskscan.source.maintainability import MOST_BYTES, maintainability_index
from riskscan.source.measure import ATTRIBUTE_NAMES, measure_version
from riskscan.testruns.metrics import METRIC_NAMES
from riskscan.workers import batches, in_parallel

_FILES_PER_TASK = 8
_NOT_SUMMABLE = (
    "num_unique_operators",
    "num_unique_operands",
    "halstead_difficulty",
    "halstead_level",
    "halstead_content",
)
_COMBINED: dict[str, Callable[[list[float]], float]] = {
    **dict.fromkeys(("file_lines", "past_fixes", "edits", "burst"), sum),
    "days_since_edit": min,
    **dict.fromkeys(("age", "authors"), max),
}
"""How a component's history follows from that of its files. Any other attribute is averaged."""


class Columns(NamedTuple):
    names: Sequence[str]
    values: Sequence[Mapping[str, float]]
    """For each unit. An undefined attribute is absent or NaN."""
    shown: Mapping[str, str]
    """The few that fit in a terminal, each with a short heading."""


class Group(NamedTuple):
    levels: tuple[str, ...]
    columns: Callable[[Scope, str, Sequence[Unit]], Columns]


def _static(scope: Scope, level: str, units: Sequence[Unit]) -> Columns:
    measurements = scope.workspace.measurements
    measurements.prepare(scope.files, scope.view)
    if level == "function":
        shown = {
            "cyclomatic_complexity": "v(g)",
            "essential_complexity": "ev(g)",
            "design_complexity": "iv(g)",
        }
        shown |= {"loc_total": "Lines", "halstead_volume": "Volume"}
        return Columns(ATTRIBUTE_NAMES, [unit.function.attributes for unit in units if unit.function], shown)
    names = [*ATTRIBUTE_NAMES, "functions", "max_cyclomatic_complexity"]
    shown = {"cyclomatic_complexity": "v(g)", "max_cyclomatic_complexity": "Max v(g)", "loc_total": "Lines"}
    shown |= {"functions": "Funcs"}
    if level == "component":
        return Columns(
            [*(name for name in names if name not in _NOT_SUMMABLE), "files"],
            [aggregate(measurements.of(*file) for file in unit.files) for unit in units],
            shown | {"files": "Files"},
        )
    indexes = _maintainability(scope)
    values = [
        measurements.of(*file).attributes | {"maintainability_index": indexes.get(file, math.nan)}
        for unit in units
        for file in unit.files
    ]
    return Columns([*names, "maintainability_index"], values, shown | {"maintainability_index": "MI"})


def _maintainability(scope: Scope) -> dict[SourceFile, float]:
    """radon is ten times slower than lizard, so its answers are kept."""
    space = scope.workspace.cache.space("maintainability", measure_version(), sys.version)
    python = [file for file in scope.files if (known := language_of(file.path)) and known.name == "Python"]
    missing = [file for file in python if not space.has(file.blob)]
    tasks = batches(missing, _FILES_PER_TASK)
    for done, results in enumerate(in_parallel(partial(_indexes, scope.view), tasks)):
        space.put_packed(results)
        scope.workspace.progress("Measuring maintainability", done * _FILES_PER_TASK, len(missing))
    return {file: index for file in python if (index := space.get(file.blob)) is not None}


def _indexes(view: Repository, files: Sequence[SourceFile]) -> list[tuple[str, bytes]]:
    blobs = BlobReader(view, MOST_BYTES)
    return [(blob, pack(maintainability_index(path, blobs.read(blob) or b""))) for path, blob in files]


def _history(scope: Scope, level: str, units: Sequence[Unit]) -> Columns:
    """As of the last commit: a file that is not yet committed has no history."""
    workspace = scope.workspace
    ledger = workspace.replay.to(scope.commit)
    by_path = {}
    if scope.commit:
        with open_scope(workspace, scope.commit, ()) as whole:
            paths = (file.path for file in whole.files)
            by_path = dict(zip(paths, file_values(ledger, whole.files), strict=True))

    def combined(unit: Unit, name: str) -> float:
        found = (by_path[file.path][name] for file in unit.files if file.path in by_path)
        known = [value for value in found if not math.isnan(value)]
        return _COMBINED.get(name, fmean)(known) if known else math.nan

    return Columns(
        FILE_NAMES,
        [{name: combined(unit, name) for name in FILE_NAMES} for unit in units],
        {"past_fixes": "Past fixes", "edits": "Edits", "days_since_edit": "Days idle"},
    )


def _tests(scope: Scope, level: str, units: Sequence[Unit]) -> Columns:
    return Columns(METRIC_NAMES, herzig_values(scope, units), SHOWN)


GROUPS = {
    "static": Group(("function", "file", "component"), _static),
    "history": Group(("file", "component"), _history),
    "tests": Group(("file", "component"), _tests),
}
