"""What test results are worth: `python benchmarks/test_evidence.py CORPUS CI_FOLDER WORK`.

Each CI history of ci_data.py is imported into a clone under WORK, so the corpus gains no ref. Then, on Apache Ozone:
Herzig's experiments on three releases, the default model with and without tests, and the cost of a warm ranking.
"""

import argparse
import os
import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import fmean, median

import ci_data
import numpy as np
from corpus import PINS, in_corpus
from fit_prior import fit_prior, read_history

from riskscan.attributes.tables import Rows
from riskscan.experiments.backtest.cases import Baseline, EditCases, FileCases, is_buggy
from riskscan.experiments.backtest.comparison import compare
from riskscan.experiments.backtest.predictions import RISKSCAN, Scores, predict
from riskscan.experiments.study.dataset import load_datasets
from riskscan.experiments.study.herzig import SPLITS, run_herzig
from riskscan.git.repository import Repository
from riskscan.history.ledger import groups_of
from riskscan.learn.measures import auc
from riskscan.ranking.inputs import Options
from riskscan.ranking.model import Prior
from riskscan.ranking.questions import with_history
from riskscan.ranking.training.files import file_rows
from riskscan.ranking.workspace import Workspace
from riskscan.testruns import REF
from riskscan.testruns.overview import UNMATCHED, overview
from riskscan.testruns.store import Store
from riskscan.text import date_of
from riskscan.workers import no_progress

OZONE = "apache+ozone"
CLONES = {"ozone": OZONE, "okhttp": "square+okhttp", "sinatra": "sinatra+sinatra"}
RELEASES = ("ozone-1.1.0", "ozone-1.2.0", "ozone-1.3.0")
PARTS = ("matching", "model", "cost", "study")
WITHOUT = "without tests"
_TIMINGS = 9


def run(folder: Path, *command: object) -> str:
    return subprocess.run(
        list(map(str, command)), cwd=folder, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def riskscan(folder: Path, *arguments: object) -> str:
    return run(folder, sys.executable, "-P", "-m", "riskscan", *arguments)


def import_all(corpus: Path, ci_folder: Path, work: Path) -> None:
    ci_data.main(ci_folder, work)
    for name, clone in CLONES.items():
        if not (corpus / clone).exists():
            print(f"{corpus} has no {clone}, so none of its runs can match.")
            run(work, "git", "init", "--quiet", clone)
        elif not (work / clone).exists():
            run(work, "git", "clone", "--quiet", "--shared", corpus / clone, clone)
        riskscan(work / clone, "tests", "import", work / f"{name}.csv")


def matching(work: Path) -> None:
    print("| History | Runs | Matched | Failures | Real | False alarms | Undecided |")
    for name, clone in CLONES.items():
        repository = Repository.discover(work / clone)
        found = with_history(repository, Options(), lambda it: overview(it.commits, it.rules, it.tip))
        share = fmean(each.match != UNMATCHED for each in found.runs)
        verdicts = Counter(finding.verdict for finding in found.findings)
        counts = (verdicts.total(), *(verdicts[word] for word in ("real", "false-alarm", "undecided")))
        print(f"| {name} | {len(found.runs):,} | {share:.1%} |", *(f"{count:,} |" for count in counts))


def study(work: Path, learners: list[str], splits: int) -> None:
    print("| Level | Attributes | Learner | Precision | Recall | AUC | (means over the releases)")
    for level in ("file", "component"):
        tables = [work / f"{release}-{level}.csv" for release in RELEASES]
        for release, table in zip(RELEASES, tables, strict=True):
            riskscan(
                work / OZONE,
                "metrics",
                "--release",
                release,
                "--level",
                level,
                "--format",
                "csv",
                "--output",
                table,
            )
        # One at a time, since the milestones would double the cost.
        studies = [run_herzig([data], learners, splits) for data in load_datasets(tables)]
        for alike in zip(*(each.results for each in studies), strict=True):
            means = (
                np.nanmean([getattr(each, name) for each in alike]) for name in ("precision", "pd", "auc")
            )
            print(
                f"| {level} | {alike[0].attributes} | {alike[0].learner} |",
                *(f"{mean:.2f} |" for mean in means),
            )
        for (release,) in (each.releases for each in studies):
            data, best = release.dataset, release.post_release[0]
            # Nearly every change came by a pull request, so this shows what counting the changes is worth.
            changes = auc(data.y, data.x[:, data.attributes.index("reviews")])
            print(f"{data.name}: {len(data.y):,} rows, {data.y.sum():,} defective; {release.delong}")
            print(f"  strongest rho: {best.metric}, {best.rho:.2f}; AUC of reviews alone: {changes:.2f}")


def backtest(prior: Prior, workspace: Workspace) -> dict[str, tuple[Rows, dict[str, Scores]]]:
    """The backtest of `riskscan evaluate`, narrowed to the time that the test results cover."""
    ledger = workspace.ledger()
    times = [result.time / 86400 for result in Store(workspace.repository).open().results()]
    found = {}
    for cases in (EditCases(workspace, ledger), FileCases(workspace, ledger)):
        days = cases.rows.facts["day"]
        is_covered = (min(times) <= days) & (days <= max(times))
        cases.rows = cases.rows.take(is_covered)
        cases.baselines = {
            name: Baseline(each.scores[is_covered], None if each.worth is None else each.worth[is_covered])
            for name, each in cases.baselines.items()
        }
        found[cases.kind] = predict(workspace, ledger, cases, prior, static_baselines=False)[:2]
    rows, scores = found["files"]
    files = file_rows(workspace, ledger, np.unique(rows.facts["position"]).astype(int).tolist()).files
    found["components"] = by_folder(rows, scores, [groups_of(file.path).folder for file in files])
    return found


def by_folder(rows: Rows, scores: dict[str, Scores], folders: list[str]) -> tuple[Rows, dict[str, Scores]]:
    """A folder has the sum of its files' scores, and needs a fix when one of them does."""
    _, folder = np.unique(folders, return_inverse=True)
    _, first, group = np.unique(
        rows.facts["position"] * len(folders) + folder, return_index=True, return_inverse=True
    )
    merged = rows.take(first)
    merged.facts["unit"], merged.facts["effort"] = folder[first], np.bincount(group, rows.facts["effort"])
    merged.facts["found_day"] = np.where(np.bincount(group, is_buggy(rows)), merged.facts["day"], np.inf)

    def summed(column: np.ndarray | None) -> np.ndarray | None:
        return None if column is None else np.bincount(group, column)

    return merged, {
        name: Scores(
            summed(each.values),
            None if each.flagged is None else summed(each.flagged) > 0,
            summed(each.worth),
        )
        for name, each in scores.items()
    }


def model(corpus: Path, work: Path, histories: list[str]) -> None:
    prior = fit_prior([in_corpus(corpus, name, read_history) for name in histories])
    with_tests = in_corpus(work, OZONE, partial(backtest, prior))
    without = in_corpus(work, OZONE, partial(backtest, prior), attributes="static,change,history")
    print("Prior from", ", ".join(histories))
    print("| Rows | Score | AUC | Recall at 20% | With tests less this: AUC | Recall at 20% |")
    for kind, (rows, scores) in with_tests.items():
        shown = {RISKSCAN: scores[RISKSCAN], WITHOUT: without[kind][1][RISKSCAN]}
        found = compare(
            rows, shown | {name: scores[name] for name in ("lines added", "bugspots")}, no_progress
        )
        for name, result in found.results.items():
            figures = [f"{result.measures[measure].value:.3f} |" for measure in ("auc", "recall_at_20")]
            leads = [
                "{:+.4f} ({:+.4f} to {:+.4f}) |".format(*result.lead[each])
                for each in ("auc", "recall_at_20")
            ]
            print(f"| {kind} | {name} |", *figures, *leads)
        days = rows.facts["day"]
        print(
            f"{found.rows:,} {kind}, {found.buggy_rows:,} buggy, {date_of(days.min())} to {date_of(days.max())}"
        )


def cost(work: Path) -> None:
    """At the last commit that was tested, where the model has the most to look up."""
    clone = work / OZONE
    repository = Repository.discover(clone)
    store = Store(repository)
    last, state = max(store.open().results(), key=lambda result: result.time), store.files.tip()

    def seconds(*arguments: str) -> float:
        before = sum(os.times()[2:4])
        riskscan(clone, *arguments)
        return sum(os.times()[2:4]) - before

    rank = ("rank", "--base", f"{last.commit}~3", "--head", last.commit)
    timings: dict[bool, list[float]] = {True: [], False: []}
    try:
        for has_results in (False, True) * (_TIMINGS + 1):
            run(clone, "git", "update-ref", *((REF, state) if has_results else ("-d", REF)))
            timings[has_results].append(seconds(*rank))
        tip = repository.resolve(f"{last.commit}~3")
        riskscan(
            clone,
            "tests",
            "import",
            "--outcome",
            "passed",
            "--run",
            os.getpid(),
            "--commit",
            tip,
            "--time",
            last.time,
        )
        after_import = seconds(*rank)
    finally:
        run(clone, "git", "update-ref", REF, state)
    without, warm = (median(timings[has_results][1:]) for has_results in (False, True))
    print(
        f"Warm rank, CPU seconds: {without:.2f} with no results, {warm:.2f} with ({warm / without - 1:+.0%})"
    )
    print(f"The first after a new import: {after_import:.2f}")


def main() -> None:
    others = [name for name in PINS if name != OZONE]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of the clones, each named OWNER+NAME")
    parser.add_argument("ci_folder", type=Path, help="as for ci_data.py")
    parser.add_argument("work", type=Path, help="a folder for clones and tables, which later runs reuse")
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--prior-from", nargs="+", choices=others, default=others, metavar="OWNER+NAME")
    parser.add_argument("--learner", action="append", default=[], help="default: the paper's six")
    parser.add_argument("--splits", type=int, default=SPLITS)
    given = parser.parse_args()
    corpus, work = given.corpus.resolve(), given.work.resolve()
    import_all(corpus, given.ci_folder, work)
    parts = {
        "matching": partial(matching, work),
        "model": partial(model, corpus, work, given.prior_from),
        "cost": partial(cost, work),
        "study": partial(study, work, given.learner, given.splits),
    }
    for part in given.part or PARTS:
        parts[part]()


if __name__ == "__main__":
    main()
