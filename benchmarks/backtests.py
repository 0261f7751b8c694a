"""Backtest every history with a prior fitted on the others: `python benchmarks/backtests.py CORPUS`."""

import argparse
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
from corpus import HELD_OUT, PINS, in_corpus
from fit_prior import History, fit_prior, read_history

from riskscan.experiments.backtest.cases import FileCases, is_buggy
from riskscan.experiments.backtest.evaluation import Evaluation, evaluate
from riskscan.experiments.backtest.predictions import predict
from riskscan.learn.measures import auc
from riskscan.ranking.model import Prior, shipped_prior
from riskscan.ranking.workspace import Workspace
from riskscan.workers import in_parallel

SCORES = {
    "edits": ("riskscan", "lines added", "bugspots"),
    "files": ("riskscan", "file size", "lines added", "bugspots per line"),
}
MEASURES = ("auc", "recall_at_20")


def auc_by_date(prior: Prior, workspace: Workspace) -> list[float]:
    """Whole files compared only with those of the same date, as `rank --all` compares them."""
    ledger = workspace.ledger()
    rows, scores, _ = predict(
        workspace, ledger, FileCases(workspace, ledger), prior, static_baselines=False, measures_all=True
    )
    y, dates = is_buggy(rows), [rows.facts["position"] == each for each in np.unique(rows.facts["position"])]
    return [np.nanmean([auc(y[at], scores[name].values[at]) for at in dates]) for name in SCORES["files"]]


def backtest(
    corpus: Path, histories: Mapping[str, History], name: str
) -> tuple[list[Evaluation], list[float]]:
    others = [history for other, history in histories.items() if other != name]
    prior = fit_prior(others) if name in PINS else shipped_prior()
    runs = (
        partial(evaluate, prior=prior, whole_files=is_whole, static_baselines=False, measures_all=is_whole)
        for is_whole in (False, True)
    )
    return [in_corpus(corpus, name, run) for run in runs], in_corpus(
        corpus, name, partial(auc_by_date, prior)
    )


def report(kind: str, evaluations: Mapping[str, Evaluation]) -> None:
    names = SCORES[kind]
    print(f"\n{kind.capitalize()}: {' / '.join(names)}\n")
    print(
        f"| History | Buggy | AUC | Recall at 20% | Predicted over observed | Against {names[1]} |\n{'| --- ' * 6}|"
    )
    tables = []
    for history, each in evaluations.items():
        tables.append(
            np.array([[each.overall.results[n].measures[m].value for n in names] for m in MEASURES])
        )
        cells = " | ".join(" / ".join(f"{value:.2f}" for value in row) for row in tables[-1])
        ratio = each.calibration[0].predicted / each.calibration[0].observed.value
        print(
            f"| {history} | {each.overall.buggy_rows:,} | {cells} | {ratio:.2f} | {each.verdict(names[1])} |"
        )
    figures = np.array(tables)
    draws = figures[np.random.default_rng(0).integers(len(figures), size=(2000, len(figures)))].mean(axis=1)
    print(
        "| Mean | | "
        + " | ".join(" / ".join(f"{value:.3f}" for value in row) for row in figures.mean(axis=0))
        + " | | |"
    )
    for index, measure in enumerate(MEASURES):
        own, lead = (
            np.percentile(each, (2.5, 97.5)).round(3)
            for each in (draws[:, index, 0], draws[:, index, 0] - draws[:, index, 1])
        )
        print(f"{measure}, resampling histories: {own}; lead over {names[1]}: {lead}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of the clones, each named OWNER+NAME")
    parser.add_argument(
        "--held-out", action="store_true", help="test the histories that no prior is fitted on"
    )
    arguments = parser.parse_args()
    corpus, names = arguments.corpus, list(HELD_OUT if arguments.held_out else PINS)
    histories = {name: in_corpus(corpus, name, read_history) for name in PINS}
    results = list(in_parallel(partial(backtest, corpus, histories), names))
    for index, kind in enumerate(SCORES):
        report(kind, {name: both[index] for name, (both, _) in zip(names, results, strict=True)})
    by_date = np.array([figures for _, figures in results])
    leads = by_date[:, 0] - by_date[:, 1]
    draws = np.random.default_rng(0).choice(leads, (2000, len(leads))).mean(axis=1)
    print(
        f"auc within each date: {by_date.mean(axis=0).round(3)}; lead: {np.percentile(draws, (2.5, 97.5)).round(3)}"
    )


if __name__ == "__main__":
    main()
