"""Fitting the model that answers "will this file need a bug fix?"."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from riskscan.attributes.files import FILE_NAMES, SourceFile, file_values
from riskscan.attributes.static import FILE_STATIC_NAMES, file_static_values
from riskscan.attributes.tables import Rows, read_log, sample_by_hash
from riskscan.git.objects import list_tree
from riskscan.history.cache import code_version
from riskscan.history.ledger import HALF_YEAR, YEAR, Ledger
from riskscan.history.recorder import FIX_FIELDS, MAINLINE_FIELDS
from riskscan.ranking.failures import with_failure_columns
from riskscan.ranking.model import FILE_GROUPS, Evidence, Model, Prior, names_in
from riskscan.ranking.training.edits import SAMPLED_LINES
from riskscan.ranking.training.fitting import (
    Lesson,
    Target,
    adapt,
    lesson_from,
    needs_static_sample,
    prior_share,
)
from riskscan.ranking.workspace import Workspace

SNAPSHOTS = 12
_LEAST_WATCH = YEAR / 4
_MOST_FIXED_FILES = 25
"""What one tree can count for in setting the level. That many are as uncertain, a fifth, as years are unlike."""


class FileRows(NamedTuple):
    rows: Rows
    """Facts: `position`, `day`, `blob`, `fixes` in the next year, `found_position` and `found_day` of the first."""
    files: list[SourceFile]


def train_file_model(workspace: Workspace, ledger: Ledger, prior: Prior) -> Model:
    size, _, day = ledger.totals.fit_point
    table = file_rows(workspace, ledger, snapshot_positions(ledger)[-SNAPSHOTS:])
    rows = table.rows
    if needs_static_sample(FILE_GROUPS, workspace.settings.attributes):
        rows = with_file_static(workspace, table, sample_files(rows, SAMPLED_LINES))
    numbers = (ledger.file_numbers.get(file.path) for file in table.files)
    rows, tests = with_failure_columns(workspace, ledger, rows, numbers)
    model = fit_file_model(
        rows.known_at(size), day, [*names_in(FILE_GROUPS, workspace.settings.attributes), *tests], prior
    )
    return model._replace(evidence=model.evidence._replace(commits=size - ledger.totals.start))


def fit_file_model(rows: Rows, day: float, names: Sequence[str], prior: Prior) -> Model:
    rows = rows.take(day - rows.facts["day"] >= _LEAST_WATCH)
    lesson = file_lesson(rows, day)
    evidence = Evidence(0, len(rows), int(lesson.level.labels.sum()), prior_share(lesson))
    return Model(adapt(prior.files, names, _with_shared_luck(lesson)), {}, [], evidence)


def _with_shared_luck(lesson: Lesson) -> Lesson:
    """A busy year is busy for all files at once. However many there are, one tree says little of the usual level."""
    labels, offset, importance = lesson.level
    _, tree = np.unique(lesson.rows.facts["position"], return_inverse=True)
    share = _MOST_FIXED_FILES / (_MOST_FIXED_FILES + np.bincount(tree, importance * labels))
    return lesson._replace(level=Target(labels, offset, importance * share[tree]))


def file_lesson(rows: Rows, day: float) -> Lesson:
    age = day - rows.facts["day"]
    # Each year is seen from two snapshots.
    target = Target(
        np.isfinite(rows.facts["found_day"]), np.log(np.minimum(age / YEAR, 1)), np.full(len(rows), 0.5)
    )
    return lesson_from(rows, _keys(rows), age, target, target)


def snapshot_positions(ledger: Ledger) -> list[int]:
    """The first mainline commit of each half year, up to the fit point."""
    size, _, day = ledger.totals.fit_point
    mainline = read_log(ledger, "mainline", MAINLINE_FIELDS)
    is_usable = (mainline["position"] < size) & (mainline["day"] <= day - _LEAST_WATCH)
    _, first = np.unique(mainline["day"][is_usable] // HALF_YEAR, return_index=True)
    # The earliest has no past to describe its files.
    return sorted(int(position) for position in mainline["position"][is_usable][first])[1:]


def file_rows(workspace: Workspace, ledger: Ledger, positions: Sequence[int]) -> FileRows:
    """Every production file at each of these mainline positions, and how it fared in the next year."""
    version = (workspace.replay.version, code_version("attributes/*", "ranking/training/files.py"))
    space = workspace.cache.space("snapshots", version, ledger.totals.start)
    fixes = read_log(ledger, "fixes", FIX_FIELDS)
    fact_names = ("position", "day", "blob", "fixes", "found_position", "found_day")
    files: list[SourceFile] = []
    known: dict[SourceFile, SourceFile] = {}  # most files are the same in the next tree
    tables = [np.empty((0, len(fact_names) + len(FILE_NAMES)))]
    for done, position in enumerate(positions):
        commit = ledger.commits[position]
        is_next_year = (fixes["position"] > position) & (fixes["day"] <= commit.day + YEAR)
        later: dict[int | None, list[tuple[float, float]]] = {}
        for file, *when in zip(
            *(fixes[name][is_next_year].tolist() for name in ("file", "position", "day")), strict=True
        ):
            later.setdefault(int(file), []).append((when[0], when[1]))
        rows = []
        for path, blob, number, values in space.remember(
            commit.sha, partial(_snapshot, workspace, commit.sha, ledger.totals.start)
        ):
            found = later.get(number or ledger.file_numbers.get(path), [])
            first = found[0] if found else (np.inf, np.inf)
            files.append(known.setdefault(source := SourceFile(path, blob), source))
            rows.append((position, commit.day, int(blob[:12], 16), len(found), *first, *values))
        # As Python's numbers, the rows of all the trees would take ten times the memory.
        tables.append(np.array(rows, dtype=float).reshape(-1, tables[0].shape[1]))
        workspace.progress("Reading past trees", done + 1, len(positions))
    facts, attributes = np.split(np.concatenate(tables).T, [len(fact_names)])
    columns = dict(zip(fact_names, facts, strict=True)), dict(zip(FILE_NAMES, attributes, strict=True))
    return FileRows(Rows(*columns), files)


def sample_files(rows: Rows, lines: int) -> np.ndarray:
    return sample_by_hash(_keys(rows), rows.attributes["file_lines"], lines)


def with_file_static(workspace: Workspace, table: FileRows, wanted: np.ndarray) -> Rows:
    workspace.measurements.prepare(table.files[index] for index in wanted)
    columns = {name: np.full(len(table.rows), np.nan) for name in FILE_STATIC_NAMES}
    for index in wanted:
        values = file_static_values(workspace.measurements.of(*table.files[index]))
        for name, column in columns.items():
            column[index] = values[name]
    return replace(table.rows, attributes=table.rows.attributes | columns)


def _keys(rows: Rows) -> np.ndarray:
    return np.asarray(rows.facts["blob"] + rows.facts["position"])


def _snapshot(workspace: Workspace, sha: str, start: int) -> list[Any]:
    then = workspace.replay.to(sha, start)
    files = [
        SourceFile(path, blob)
        for path, blob in list_tree(workspace.repository, sha)
        if blob and workspace.roles.skip_reason(path) is None and not then.owners.version(blob).is_generated
    ]
    return [
        (*file, then.file_numbers.get(file.path), [values[name] for name in FILE_NAMES])
        for file, values in zip(files, file_values(then, files), strict=True)
    ]
