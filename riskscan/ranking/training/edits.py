"""Fitting the model that answers "will this edit need a bug fix?"."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from riskscan.attributes.edits import MESSAGE_NAMES, SUMMED_NAMES, role_values
from riskscan.attributes.static import EDIT_STATIC_NAMES, edit_static_values
from riskscan.attributes.tables import Columns, Rows, edit_rows, read_log, sample_by_hash
from riskscan.history.cache import code_version, pack
from riskscan.history.edits import Edit
from riskscan.history.ledger import YEAR, Ledger
from riskscan.history.recorder import CHANGE_FIELDS
from riskscan.learn.additive import AdditiveModel, TableScorer
from riskscan.learn.delay import fit_delay, log_exposure
from riskscan.ranking.failures import with_failure_columns
from riskscan.ranking.levels import NOTHING_RANKED, RECENT_CHANGES, cuts_for
from riskscan.ranking.model import EDIT_GROUPS, Evidence, Model, Prior, names_in
from riskscan.ranking.training.fitting import (
    Lesson,
    Target,
    adapt,
    lesson_from,
    needs_static_sample,
    prior_share,
)
from riskscan.ranking.workspace import Workspace
from riskscan.source.measure import measure_version

SAMPLED_LINES = 30_000
"""How much past code lizard measures. Measuring all of it would cost thirty times the rest of training."""
_SAMPLE_STRIDE = 1000
_USUAL_MOST_FILES = 30
_WITHOUT_LINES_TO_BLAME = 0.1
"""How much an edit that neither writes nor moves code shapes the curves. It looks clean whatever it broke."""
_LEAST_REQUESTED_SHARE = 0.2


def train_edit_model(workspace: Workspace, ledger: Ledger, prior: Prior) -> Model:
    """The model that is due at the ledger's fit point."""
    size, _, day = ledger.totals.fit_point
    rows = edit_rows(ledger).known_at(size)
    if needs_static_sample(EDIT_GROUPS, workspace.settings.attributes):
        wanted = training_sample(rows)
        if "change" not in workspace.settings.attributes:  # then recent changes have no score without it
            wanted = np.union1d(wanted, np.flatnonzero(rows.facts["position"] >= size - RECENT_CHANGES))
        rows = with_static(workspace, ledger, rows, wanted)
    rows, tests = with_failure_columns(workspace, ledger, rows, rows.facts["file"].astype(int).tolist())
    model = fit_edit_model(rows, day, [*names_in(EDIT_GROUPS, workspace.settings.attributes), *tests], prior)
    scores = recent_scores(model.additive, rows, read_log(ledger, "changes", CHANGE_FIELDS), size)
    # Levels are relative, so the prior's cuts move with whatever moved every score.
    shift = _mean_log_odds(model.additive, rows) - _mean_log_odds(prior.edits, rows.without("history_days"))
    cuts = {
        kind: cuts_for(
            scores[kind], workspace.settings.alert_rate, [score + shift for score in prior.scores[kind]]
        )
        for kind in scores
    }
    return model._replace(cuts=cuts, evidence=model.evidence._replace(commits=size - ledger.totals.start))


def _mean_log_odds(model: AdditiveModel, rows: Rows) -> float:
    recent = rows.take(slice(-RECENT_CHANGES, None))
    return float(model.log_odds(recent.matrix(model.names)).mean()) if len(recent) else 0.0


def fit_edit_model(rows: Rows, day: float, names: Sequence[str], prior: Prior) -> Model:
    """Fit on `rows` as they were known on `day`. The result has no cuts yet."""
    rows = rows.take(rows.facts["is_observable"] > 0)
    age, days_to_bug, _ = outcomes(rows, day)
    is_buggy = np.isfinite(days_to_bug)
    delay = fit_delay(np.minimum(age, days_to_bug), is_buggy, prior.delay)
    lesson = edit_lesson(rows, day, delay)
    evidence = Evidence(0, len(rows), int(is_buggy.sum()), prior_share(lesson))
    return Model(adapt(prior.edits, names, lesson), {}, delay, evidence)


def edit_lesson(rows: Rows, day: float, delay: Sequence[float]) -> Lesson:
    """The sure fixes shape the curves, however late they came. The level counts every fix within a year."""
    age, days_to_bug, importance = outcomes(rows, day)
    importance = importance * np.where(rows.attributes["placed_lines"] > 0, 1, _WITHOUT_LINES_TO_BLAME)
    # That only some bugs count here must not lower the level. About six in ten are usual.
    is_sure = np.isfinite(rows.facts["sure_day"])
    sure_share = (is_sure.sum() + 6) / (np.isfinite(days_to_bug).sum() + 10)
    shape = Target(is_sure, log_exposure(age, delay) + np.log(sure_share), importance)
    level = Target(days_to_bug <= YEAR, log_exposure(np.minimum(age, YEAR), delay), np.ones(len(rows)))
    return lesson_from(rows, rows.facts["edit"], age, shape, level)


def outcomes(rows: Rows, day: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's age, its days until a fix blamed it, and its importance: a sweeping change counts less."""
    age = np.maximum(day - rows.facts["day"], 0)
    days_to_bug = np.maximum(rows.facts["found_day"] - rows.facts["day"], 0)
    return age, days_to_bug, np.minimum(_USUAL_MOST_FILES / rows.attributes["files_changed"].astype(float), 1)


def sample(rows: Rows, lines: int) -> np.ndarray:
    return sample_by_hash(rows.facts["edit"], rows.attributes["file_lines"] + rows.facts["added"], lines)


def training_sample(rows: Rows) -> np.ndarray:
    """In a long history it moves only now and then, so that most refits need not load lizard."""
    settled = len(rows) if len(rows) < 2 * _SAMPLE_STRIDE else len(rows) // _SAMPLE_STRIDE * _SAMPLE_STRIDE
    return sample(rows.take(slice(settled)), SAMPLED_LINES)


def _places(ledger: Ledger, numbers: Iterable[float]) -> list[tuple[str, int]]:
    """For each of these values of the fact `edit`, its commit and its index among that commit's edits."""
    records = ((ledger.commits[ledger.edits[int(number)].position], int(number)) for number in numbers)
    return [(record.sha, number - record.first_edit) for record, number in records]


def edits_of(workspace: Workspace, ledger: Ledger, numbers: Iterable[float]) -> list[Edit]:
    places = _places(ledger, numbers)
    commits = {commit.sha: commit for commit in workspace.commits.read(sorted({sha for sha, _ in places}))}
    return [commits[sha].edits[index] for sha, index in places]


def with_static(workspace: Workspace, ledger: Ledger, rows: Rows, wanted: np.ndarray) -> Rows:
    """`rows` with static attributes for those at the indices `wanted`. Each refit wants nearly the same ones."""
    version = (workspace.commits.version, measure_version(), code_version("attributes/static.py"))
    space, numbers = workspace.cache.space("static", version), rows.facts["edit"][wanted]
    keys = [f"{sha} {index}" for sha, index in _places(ledger, numbers)]
    values = {key: space.get(key) for key in keys}
    new = {key: number for key, number in zip(keys, numbers, strict=True) if values[key] is None}
    edits = edits_of(workspace, ledger, new.values())
    workspace.measurements.prepare((edit.path, edit.new_blob) for edit in edits)
    lasting = []
    for key, edit in zip(new, edits, strict=True):
        metrics = workspace.measurements.of(edit.path, edit.new_blob)
        values[key] = edit_static_values(metrics, edit.hunks or ())
        lasting += [] if metrics.problem else [(key, pack(values[key]))]  # a missing blob may come back
    space.put_packed(lasting)
    columns = {name: np.full(len(rows), np.nan) for name in EDIT_STATIC_NAMES}
    for name, column in columns.items():
        column[wanted] = [values[key][name] for key in keys]
    return replace(rows, attributes=rows.attributes | columns)


def recent_scores(model: TableScorer, rows: Rows, changes: Columns, size: int) -> dict[str, list[float]]:
    """The highest score in each recent change: as a commit, as a staged change, and as a pull request."""
    is_past = changes["position"] < size
    positions = changes["position"][is_past][-RECENT_CHANGES:]
    requests = _recent_requests({name: column[is_past] for name, column in changes.items()})
    commits = rows.take(np.isin(rows.facts["position"], positions))
    branches = _as_branches(rows.take(np.isin(rows.facts["request"], requests)))

    def highest(rows: Rows, unit: str, units: np.ndarray) -> list[float]:
        scores = np.full(len(units), NOTHING_RANKED)
        np.maximum.at(
            scores, np.searchsorted(units, rows.facts[unit]), model.log_odds(rows.matrix(model.names))
        )
        return [float(score) for score in scores]

    return {
        "commit": highest(commits, "position", positions),
        "staged": highest(commits.without(*MESSAGE_NAMES), "position", positions),
        "branch": highest(branches, "request", requests),
    }


def _recent_requests(changes: Columns) -> np.ndarray:
    """The last pull requests. Where few commits come in one, as after a rebase, each commit stands for one."""
    requests = np.unique(changes["request"])
    marked = np.unique(changes["request"][changes["is_requested"] > 0])[-RECENT_CHANGES:]
    is_usual = np.isin(requests[-RECENT_CHANGES:], marked).sum() >= _LEAST_REQUESTED_SHARE * len(
        requests[-RECENT_CHANGES:]
    )
    return marked if is_usual else requests[-RECENT_CHANGES:]


def _as_branches(rows: Rows) -> Rows:
    """One row for each file of each pull request, near to what its first-parent diff would give.

    That is the file's largest edit, with the counts of all its edits, less the lines that later ones rewrote.
    """
    rows = rows.take(np.argsort(-rows.attributes["new_lines"], kind="stable"))
    keys = rows.facts["request"] * 2**24 + rows.facts["file"]
    _, largest, group = np.unique(keys, return_index=True, return_inverse=True)
    branches = rows.take(largest)
    earliest = np.full(len(largest), np.inf)
    np.minimum.at(earliest, group, rows.facts["position"])
    own, gone = rows.attributes["new_lines"], rows.attributes["gone_lines"]
    rewritten = np.bincount(group, np.minimum(own, gone) * (rows.facts["position"] > earliest[group]))
    lasting = 1 - rewritten / np.maximum(np.bincount(group, own), 1)
    for name in SUMMED_NAMES:
        branches.attributes[name] = np.bincount(group, rows.attributes[name]) * lasting
    _, request = np.unique(branches.facts["request"], return_inverse=True)
    branches.attributes["files_changed"] = np.bincount(request)[request]
    calls = branches.attributes["calls"]
    branches.attributes["logic_share"] = calls / np.maximum(np.bincount(request, calls)[request], 1)
    return replace(branches, attributes=branches.attributes | role_values(branches.attributes))
