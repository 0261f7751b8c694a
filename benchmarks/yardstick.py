"""Score the yardstick's changed files: `python benchmarks/yardstick.py CORPUS YARDSTICK`.

Each repository is scored with a prior fitted on the other histories, and each commit by the model that
`rank --commit` would use for it. Rows come from one replay rather than from a thousand runs of the
command; `--check` compares the two ways on a sample.
"""

import argparse
import csv
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from corpus import PINS, in_corpus
from fit_prior import fit_prior, read_history

from riskscan.attributes.tables import Rows, edit_rows, read_log
from riskscan.git.graph import steps_to
from riskscan.history.recorder import MAINLINE_FIELDS
from riskscan.learn.logistic import sigmoid
from riskscan.learn.measures import auc, recall_at_effort, top_is_buggy
from riskscan.ranking.candidates import changed_files
from riskscan.ranking.changes import commit_change
from riskscan.ranking.model import EDIT_GROUPS, Prior
from riskscan.ranking.rank import score
from riskscan.ranking.training.edits import fit_edit_model, train_edit_model, with_static
from riskscan.ranking.workspace import Workspace
from riskscan.settings import ATTRIBUTE_GROUPS
from riskscan.workers import in_parallel

RESAMPLES = 500
OURS = "riskscan"


class Fit(NamedTuple):
    """One model's training rows, and the yardstick rows that it scores."""

    past: Rows
    day: float
    due: Rows
    places: np.ndarray


class Sheet(NamedTuple):
    is_buggy: np.ndarray
    effort: np.ndarray
    commit: np.ndarray
    scores: dict[str, np.ndarray]

    def measures(
        self, name: str, which: np.ndarray | slice = slice(None), commit: np.ndarray | None = None
    ) -> list[float]:
        y, scores = self.is_buggy[which], self.scores[name][which]
        groups = self.commit if commit is None else commit
        return [
            auc(y, scores),
            recall_at_effort(y, scores, self.effort[which]),
            top_is_buggy(y, scores, groups),
        ]


def gather_fits(records: Sequence[Mapping[str, str]], workspace: Workspace) -> list[Fit]:
    places = {(record["sha"], record["path"]): index for index, record in enumerate(records)}
    shas = {sha for sha, _ in places}
    windows: dict[int, str] = {}
    for position, step in enumerate(steps_to(workspace.repository, workspace.tip)):
        if step.sha in shas:
            windows[workspace.replay.start_for(position)] = step.sha
    fits = []
    for start, last in windows.items():
        ledger = workspace.replay.to(last, start)
        rows, mainline = edit_rows(ledger), read_log(ledger, "mainline", MAINLINE_FIELDS)
        edits = (ledger.edits[int(number)] for number in rows.facts["edit"])
        place = np.array([places.get((ledger.commits[edit.position].sha, edit.path), -1) for edit in edits])
        is_here = np.array(
            [workspace.replay.start_for(int(position)) == start for position in rows.facts["position"]]
        )
        wanted = np.flatnonzero((place >= 0) & is_here)
        due = with_static(workspace, ledger, rows, wanted).take(wanted)
        sizes = mainline["fit_size"][np.searchsorted(mainline["position"], due.facts["position"]) - 1]
        for size in np.unique(sizes).astype(int).tolist():
            past = rows.known_at(size)
            fits.append(
                Fit(past, ledger.commits[size - 1].day, due.take(sizes == size), place[wanted][sizes == size])
            )
    return fits


def risks(fits: Sequence[Fit], count: int, prior: Prior, *, learns: bool = True) -> np.ndarray:
    """A row that riskscan skips scores 0."""
    scores, names = np.zeros(count), prior.edits.names
    for fit in fits:
        model = fit_edit_model(fit.past, fit.day, names, prior).additive if learns else prior.edits
        scores[fit.places] = sigmoid(model.log_odds(fit.due.matrix(names)))
    return scores


def largest_gap(
    records: Sequence[Mapping[str, str]], scores: np.ndarray, prior: Prior, count: int, workspace: Workspace
) -> float:
    """Between the scores here and those of the code behind `rank --commit`."""
    gaps = []
    for index in np.random.default_rng(0).choice(len(records), count, replace=False):
        change = commit_change(workspace.repository, records[index]["sha"])
        ledger = workspace.replay.to(change.learn_from)
        model = train_edit_model(workspace, ledger, prior)
        ranked = {
            file.path: score(model, file).log_odds for file in changed_files(workspace, ledger, change).files
        }
        gaps.append(abs(sigmoid(np.array(ranked.get(records[index]["path"], -np.inf))) - scores[index]))
    return float(max(gaps))


def score_repository(
    arguments: argparse.Namespace, priors: Mapping[str, Mapping[str, Prior]], file: Path
) -> Sheet:
    with file.open(newline="") as lines:
        records = list(csv.DictReader(lines))
    added, deleted, bugspots, buggy = (
        np.array([float(r[name]) for r in records]) for name in ("added", "deleted", "bugspots", "buggy")
    )
    fits = in_corpus(arguments.corpus, file.stem, partial(gather_fits, records))
    own = priors[file.stem]
    scores = {name: risks(fits, len(records), prior) for name, prior in own.items()}
    if arguments.ablate:
        scores["the prior alone"] = risks(fits, len(records), own[OURS], learns=False)
    if arguments.check:
        gap = in_corpus(
            arguments.corpus,
            file.stem,
            partial(largest_gap, records, scores[OURS], own[OURS], arguments.check),
        )
        print(f"{file.stem}: differs from `rank --commit` by at most {gap:.6f} on {arguments.check} rows")
    commit = np.unique([record["sha"] for record in records], return_inverse=True)[1]
    return Sheet(
        buggy > 0, added + deleted + 10, commit, scores | {"lines added": added, "bugspots": bugspots}
    )


def resampled(sheets: Sequence[Sheet]) -> dict[str, np.ndarray]:
    """Each score's mean measures on the same resamples of whole commits."""
    chance, found = np.random.default_rng(0), {name: np.zeros((RESAMPLES, 3)) for name in sheets[0].scores}
    for sheet in sheets:
        members = [np.flatnonzero(sheet.commit == commit) for commit in range(sheet.commit.max() + 1)]
        for turn in range(RESAMPLES):
            drawn = [members[index] for index in chance.integers(len(members), size=len(members))]
            which, commit = np.concatenate(drawn), np.repeat(range(len(drawn)), list(map(len, drawn)))
            for name in found:
                found[name][turn] += np.array(sheet.measures(name, which, commit)) / len(sheets)
    return found


def report(sheets: Mapping[str, Sheet]) -> None:
    draws = resampled(list(sheets.values()))
    means = {name: np.mean([sheet.measures(name) for sheet in sheets.values()], axis=0) for name in draws}

    def cells(values: np.ndarray, spread: np.ndarray, form: str) -> str:
        lows, highs = np.percentile(spread, (2.5, 97.5), axis=0)
        return " | ".join(
            f"{v:{form}} ({a:{form}} to {b:{form}})" for v, a, b in zip(values, lows, highs, strict=True)
        )

    print("| Score | AUC | Recall at 20% | Top file buggy |\n| --- | --- | --- | --- |")
    for name in draws:
        print(f"| {name} | {cells(means[name], draws[name], '.3f')} |")
    for name in list(draws)[1:]:
        print(
            f"| {name}, less riskscan | {cells(means[name] - means[OURS], draws[name] - draws[OURS], '+.3f')} |"
        )
    for repository, sheet in sheets.items():
        figures = zip(*(sheet.measures(name) for name in (OURS, "lines added", "bugspots")), strict=True)
        print(
            f"| {repository} | " + " | ".join(" / ".join(f"{x:.3f}" for x in each) for each in figures) + " |"
        )
    ranked = [
        sheet._replace(commit=sheet.commit[sheet.scores[OURS] > 0]).measures(OURS, sheet.scores[OURS] > 0)
        for sheet in sheets.values()
    ]
    skipped = np.concatenate([sheet.is_buggy[sheet.scores[OURS] == 0] for sheet in sheets.values()])
    print(
        f"Without the {len(skipped)} skipped rows ({skipped.sum()} buggy): {np.mean(ranked, axis=0).round(3)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of the clones, each named OWNER+NAME")
    parser.add_argument("yardstick", type=Path, help="the folder of the yardstick's CSV files")
    parser.add_argument("--ablate", action="store_true", help="also score without each group of attributes")
    parser.add_argument(
        "--check", type=int, default=0, metavar="N", help="rank N rows of each the long way too"
    )
    arguments = parser.parse_args()

    variants = {OURS: ATTRIBUTE_GROUPS}
    if arguments.ablate:
        variants |= {
            f"without {left}": [group for group in EDIT_GROUPS if group != left] for left in EDIT_GROUPS
        }
    files = sorted(arguments.yardstick.glob("*.csv"))
    histories = {name: in_corpus(arguments.corpus, name, read_history) for name in PINS}
    priors = {}
    for file in files:
        others = [history for name, history in histories.items() if name != file.stem]
        priors[file.stem] = {name: fit_prior(others, groups) for name, groups in variants.items()}
    sheets = in_parallel(partial(score_repository, arguments, priors), files)
    report(dict(zip((file.stem for file in files), sheets, strict=True)))


if __name__ == "__main__":
    main()
