"""Putting the table together, from units, groups of columns and outcomes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from riskscan.errors import RiskscanError
from riskscan.experiments.metrics.groups import GROUPS
from riskscan.experiments.metrics.outcomes import outcomes_of
from riskscan.experiments.metrics.releases import (
    POST_RELEASE,
    Release,
    post_release_defects,
    pre_release_columns,
)
from riskscan.experiments.metrics.scope import Period, Unit, open_scope, units_of
from riskscan.git.graph import shallow_boundary
from riskscan.ranking.questions import require_history
from riskscan.ranking.results import Skipped
from riskscan.ranking.workspace import Workspace
from riskscan.settings import Settings


class Request(NamedTuple):
    level: str
    groups: Sequence[str]
    paths: Sequence[str] = ()
    as_of: str | None = None
    """A commit's id."""
    since: str | None = None
    release: Release | None = None

    @property
    def is_static_only(self) -> bool:
        return list(self.groups) == ["static"]

    @property
    def outcome(self) -> str:
        """The name of the column of later fixes."""
        return POST_RELEASE if self.release else "fixes"


class Row(NamedTuple):
    unit: Unit
    attributes: dict[str, float]
    """An undefined attribute is absent."""
    fixes: int | None
    """How often it was fixed afterwards, when a past commit is measured."""


class MetricsTable(NamedTuple):
    request: Request
    names: list[str]
    shown: list[dict[str, str]]
    """For each group, the attributes that a terminal shows, with their headings."""
    rows: list[Row]
    skipped: list[Skipped]
    later_commits: int
    notes: list[str]


def request_for(level: str | None, attributes: str | None) -> Request:
    """With no level, the finest that every group serves."""
    groups = Settings().updated({"attributes": "static" if attributes is None else attributes}).attributes
    for name in groups:
        if name not in GROUPS:
            raise RiskscanError(f"metrics has no {name} attributes; give some of {','.join(GROUPS)}.")
        if level and level not in GROUPS[name].levels:
            cure = " or ".join(GROUPS[name].levels)
            raise RiskscanError(f"A {level} has no {name} attributes; use --level {cure}.")
    is_for_functions = all("function" in GROUPS[name].levels for name in groups)
    return Request(level or ("function" if is_for_functions else "file"), groups)


def metrics_table(workspace: Workspace, request: Request) -> MetricsTable:
    if request.as_of or not request.is_static_only:
        require_history(workspace)
        workspace.note(workspace.gaps.note())
    with open_scope(workspace, request.as_of, request.paths) as scope:
        scope = scope._replace(period=_period(workspace, request))
        units = units_of(scope, request.level)
        groups = [GROUPS[name].columns(scope, request.level, units) for name in request.groups]
        if request.release:
            groups.append(pre_release_columns(scope, units))
        skipped = scope.skipped
        if request.is_static_only:
            problems = {file.path: workspace.measurements.of(*file).problem for file in scope.files}
            skipped = sorted(
                skipped + [Skipped(path, problem) for path, problem in problems.items() if problem]
            )
    outcomes = None
    if request.release:
        outcomes = post_release_defects(workspace, request.release.tag, units)
    elif request.as_of:
        outcomes = outcomes_of(workspace, request.as_of, units)
    rows = []
    for index, unit in enumerate(units):
        values = ((name, group.values[index].get(name, math.nan)) for group in groups for name in group.names)
        attributes = {name: _tidy(value) for name, value in values if not math.isnan(value)}
        if attributes or not request.is_static_only:
            rows.append(Row(unit, attributes, outcomes.fixes[index] if outcomes else None))
    notes = list(workspace.notes)
    if request.since and not request.release and "tests" not in request.groups:
        notes.append(
            "--since changes nothing here: it bounds only --attributes tests and --release. "
            "To count the fixes since a commit, use --as-of."
        )
    if outcomes and not outcomes.later_commits:
        notes.append(f"HEAD has no commit after {outcomes.commit[:7]}, so no row can be defective.")
    if shallow_boundary(workspace.repository) and "history" in request.groups:
        notes.append(
            "This clone is shallow, so its history attributes are too low; run `git fetch --unshallow`."
        )
    return MetricsTable(
        request,
        [name for group in groups for name in group.names],
        [dict(group.shown) for group in groups],
        rows,
        skipped,
        outcomes.later_commits if outcomes else 0,
        notes,
    )


def for_release(request: Request, release: Release) -> Request:
    if request.as_of:
        raise RiskscanError("--release and --as-of each name the commit to measure; give one of them.")
    if request.level == "function":
        raise RiskscanError("A release's defects are not counted by function; use --level file or component.")
    since = request.since or (release.previous.commit if release.previous else None)
    return request._replace(as_of=release.tag.commit, since=since, release=release)


def _period(workspace: Workspace, request: Request) -> Period:
    if request.release:
        return Period(request.since, request.release.tag.time)
    return Period(request.since, workspace.commits.one(request.as_of).time if request.as_of else math.inf)


def _tidy(value: float) -> float:
    """Counts stay whole; other values get six significant digits."""
    return int(value) if value == int(value) else float(f"{value:.6g}")
