"""Fit the prior that ships in the package: `python benchmarks/fit_prior.py CORPUS`."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from corpus import PINS, in_corpus

from riskscan.attributes.tables import Columns, Rows, edit_rows, read_log
from riskscan.history.ledger import YEAR
from riskscan.history.recorder import CHANGE_FIELDS
from riskscan.learn.additive import AdditiveModel, Curve, squash
from riskscan.learn.calibration import calibrate
from riskscan.learn.delay import fit_delay
from riskscan.learn.logistic import fit_logistic
from riskscan.learn.refinement import QUANTILES, refine
from riskscan.learn.weighted_bayes import fit_weighted_bayes
from riskscan.ranking.model import EDIT_GROUPS, FILE_GROUPS, PRIOR_FILE, Prior, names_in
from riskscan.ranking.training.edits import edit_lesson, outcomes, recent_scores, sample, with_static
from riskscan.ranking.training.files import (
    SNAPSHOTS,
    file_lesson,
    file_rows,
    sample_files,
    snapshot_positions,
    with_file_static,
)
from riskscan.ranking.training.fitting import Lesson, Target
from riskscan.ranking.workspace import Workspace
from riskscan.settings import ATTRIBUTE_GROUPS

SAMPLED_LINES = 2_000_000
"""For each history. A quarter of a million held so few bugs that the static curves were mostly noise."""
_STATIC_TRUST = 0.5
"""An edit's static curves differ so much between histories that at full weight they harm one that was left out."""
_BUGS_EACH = 1000
"""No history counts for more than this many bugs, so that the large ones do not speak for all."""


class History(NamedTuple):
    edits: Rows
    files: Rows
    changes: Columns
    size: int
    day: float


def read_history(workspace: Workspace) -> History:
    ledger = workspace.ledger()
    edits = edit_rows(ledger)
    edits = with_static(workspace, ledger, edits, sample(edits, SAMPLED_LINES))
    table = file_rows(workspace, ledger, snapshot_positions(ledger)[-SNAPSHOTS:])
    files = with_file_static(workspace, table, sample_files(table.rows, SAMPLED_LINES))
    changes = read_log(ledger, "changes", CHANGE_FIELDS)
    return History(edits, files, changes, ledger.totals.size, ledger.totals.day)


def fit_prior(histories: Sequence[History], groups: Sequence[str] = ATTRIBUTE_GROUPS) -> Prior:
    seen = [history.edits.take(history.edits.facts["is_observable"] > 0) for history in histories]
    age, to_bug, _ = map(np.concatenate, zip(*map(outcomes, seen, (h.day for h in histories)), strict=True))
    delay = fit_delay(np.minimum(age, to_bug), np.isfinite(to_bug), None)
    lessons = [edit_lesson(rows, history.day, delay) for rows, history in zip(seen, histories, strict=True)]
    edits = _pooled(lessons, names_in(EDIT_GROUPS, groups), _levels(lessons))
    edits = edits._replace(
        curves=[_doubted(c) if c.name in EDIT_GROUPS["static"] else c for c in edits.curves]
    )
    lessons = [file_lesson(h.files.take(h.day - h.files.facts["day"] >= YEAR), h.day) for h in histories]
    # No levels here: some of these attributes describe the repository, and have its level to learn.
    files = _pooled(lessons, names_in(FILE_GROUPS, groups), 0)

    scores: dict[str, list[Sequence[float]]] = {"all": []}
    for history in histories:
        # These set the levels in short histories, which lack this attribute.
        edit_table, file_table = (rows.without("history_days") for rows in (history.edits, history.files))
        for kind, recent in recent_scores(edits, edit_table, history.changes, history.size).items():
            scores.setdefault(kind, []).append(recent)
        scores["all"].append(files.log_odds(file_table.matrix(files.names)))
    # The percentiles of a middling history: pooled, those with the largest changes would set every cut.
    percentiles = {
        kind: np.median([np.percentile(one, range(101)) for one in each], axis=0).round(3).tolist()
        for kind, each in scores.items()
    }
    return Prior(edits, files, delay, percentiles)


def _doubted(curve: Curve) -> Curve:
    return curve._replace(weight=round(curve.weight * _STATIC_TRUST, 5))


def _levels(lessons: Sequence[Lesson]) -> np.ndarray:
    """Each row's history's own level for edits of one size, so that no curve learns which history it is from."""
    y, offset, importance = _joined([lesson.shape for lesson in lessons])
    history = np.repeat(range(len(lessons)), [len(lesson.rows) for lesson in lessons])
    sizes = squash(np.concatenate([lesson.rows.attributes["code_added"] for lesson in lessons]))
    design, zeros = np.c_[np.eye(len(lessons))[history], sizes], np.zeros(len(lessons) + 1)
    levels = fit_logistic(design, y, zeros, zeros + 0.1, offset, importance)[:-1]
    return (levels - levels.mean())[history]


def _pooled(lessons: Sequence[Lesson], names: Sequence[str], levels: np.ndarray | float) -> AdditiveModel:
    """Weighted naive Bayes, refined."""
    x = np.concatenate([lesson.rows.matrix(names) for lesson in lessons])
    y, offset, importance = _joined([lesson.shape for lesson in lessons])
    offset = offset + levels
    model = fit_weighted_bayes(x, y, names, offset=offset, importance=importance, quantiles=QUANTILES)
    model = refine(model, x, y, offset, importance, ridge=3, stiffness=100)
    return calibrate(model, x, *_joined([lesson.level for lesson in lessons]))


def _joined(targets: Sequence[Target]) -> Target:
    capped = [
        t._replace(importance=t.importance * min(_BUGS_EACH / (t.importance @ t.labels), 1)) for t in targets
    ]
    return Target(*map(np.concatenate, zip(*capped, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of the clones, each named OWNER+NAME")
    corpus = parser.parse_args().corpus
    prior = fit_prior([in_corpus(corpus, name, read_history) for name in PINS])
    PRIOR_FILE.write_text(json.dumps(prior, separators=(",", ":")).replace('["', '\n["') + "\n")


if __name__ == "__main__":
    main()
