"""Measure how well commit messages are judged, and fit the classifier's weights.

    python benchmarks/fix_messages.py LABELS [--jira FIXES_CSV CLONE] [--parts] [--write]

LABELS holds amit.csv, levin.csv and mauczka.csv (message,is_fix,project,sha). docs/fix-messages.md has the method.
"""

import argparse
import csv
import json
import re
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer

from riskscan.git.repository import Repository
from riskscan.history.labels import FixRules, diff_objection
from riskscan.history.messages.classifier import WEIGHTS_FILE, Weights, features_of, shipped_weights
from riskscan.history.messages.verdicts import Reading, read_message, verdict_by_rule, verdict_by_wording
from riskscan.history.messages.words import BUG_SIGNS
from riskscan.ranking.inputs import Inputs
from riskscan.ranking.workspace import Workspace, in_workspace
from riskscan.settings import Settings

SETS = ("amit", "levin", "mauczka")
# These projects check the result, here or in other benchmarks, so nothing is learned from them.
NEVER_LEARNED = {"apache/zookeeper", "pytest-dev/pytest"}
KEYWORDS = re.compile(
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|crash\w*|leak\w*|regression|npe|defects?)\b", re.I
)
# Independent of the rules under test, so that they cannot choose the rows that they are scored on.
DOCS_OR_TESTS = re.compile(
    r"(?i:\b(?:tests?|testing|docs?|documentation|javadocs?|readme)\b)|\bTest[A-Z]|[a-z]Tests?\b"
)

# The labelled sets have few trailers, so these weights are drawn toward a set value instead of zero.
PRIOR = {"line names_culprit": 3.0, "line fixes_issue": 2.0, "line bug_link": 1.5, "line reported": 1.5}
PENALTY = 1.0


class Row(NamedTuple):
    message: str
    is_fix: bool
    project: str
    reading: Reading
    sha: str = ""


def read_set(folder: Path, name: str) -> list[Row]:
    with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        records = list(csv.DictReader(file))
    rows = []
    for record in records:
        message = record["message"]
        if name == "levin":
            # That file has "-" for each line break.
            message = re.sub(r"--+", "\n\n", re.sub(r"(?<=\S)- ", " ", message.strip("- ")))
        rows.append(Row(message, record["is_fix"] == "1", record["project"], read_message(message)))
    return rows


def read_jira(fixes_file: Path, clone: Path) -> list[Row]:
    """Commits that name a ticket within the range of the listed bugs. A fix names one of those."""
    with fixes_file.open(encoding="utf-8", newline="") as file:
        keys = {record["issue"] for record in csv.DictReader(file)}
    project = min(keys).partition("-")[0]
    bugs = {int(key.partition("-")[2]) for key in keys}
    command = ["git", "-C", str(clone), "log", "--first-parent", "--no-merges", "-z", "--format=%H %B"]
    log = subprocess.run(command, check=True, capture_output=True, encoding="utf-8", errors="replace").stdout
    rows = []
    for entry in log.split("\0"):
        sha, _, message = entry.partition(" ")
        ticket = re.match(rf"\W*{project}-(\d+)", message)
        if ticket and min(bugs) <= int(ticket[1]) <= max(bugs):
            rows.append(Row(message, int(ticket[1]) in bugs, project, read_message(message), sha))
    return rows


def fit(rows: Sequence[Row], keep: Callable[[str], bool] = lambda feature: True) -> Weights:
    """Ridge logistic regression on the rows that no rule decides. A sign of a bug never counts against one."""
    rows = [row for row in rows if row.project not in NEVER_LEARNED and not verdict_by_rule(row.reading)]
    features = [features_of(row.reading.subject, row.reading.signs, row.reading.body) for row in rows]
    kept = filter(keep, set(PRIOR).union(*features))
    vectorizer = DictVectorizer().fit([dict.fromkeys(kept, 1)])
    table = vectorizer.transform([dict.fromkeys(has, 1) for has in features])
    names = vectorizer.feature_names_
    truth = np.array([row.is_fix for row in rows], dtype=float)
    prior = np.array([PRIOR.get(name, 0.0) for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, away = table @ weights, weights - prior
        value = np.logaddexp(0, odds).sum() - truth @ odds + PENALTY * away @ away / 2
        return value, table.T @ (expit(odds) - truth) + PENALTY * away

    bounds = [(0 if name.split()[-1] in BUG_SIGNS else None, None) for name in names]
    best = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {
        name: round(float(weight), 2) for name, weight in zip(names, best, strict=True) if abs(weight) >= 0.05
    }


def judge(rows: Sequence[Row], weights: Weights) -> np.ndarray:
    return np.array(
        [(verdict_by_rule(row.reading) or verdict_by_wording(row.reading, weights)).is_fix for row in rows]
    )


def left_out(sets: dict[str, list[Row]], name: str) -> list[Row]:
    """The other sets, less any message that this one repeats."""
    seen = {row.message for row in sets[name]}
    return [row for other in sets if other != name for row in sets[other] if row.message not in seen]


def f1(truth: np.ndarray, said: np.ndarray) -> np.ndarray:
    return 2 * (truth & said).sum(axis=-1) / (truth.sum(axis=-1) + said.sum(axis=-1))


def report(title: str, results: dict[str, tuple[list[Row], np.ndarray]], without_docs_or_tests: bool) -> None:
    print(
        f"\n{title}\n| Set | Rows | Keywords F1 | Precision | Recall | F1 (95%) | Gain (95%) |\n|{'---|' * 7}"
    )
    random = np.random.default_rng(0)
    points, draws = [], []
    for name, (rows, said) in results.items():
        subjects = [row.message.partition("\n")[0] for row in rows]
        kept = np.array([not (without_docs_or_tests and DOCS_OR_TESTS.search(line)) for line in subjects])
        truth, said = np.array([row.is_fix for row in rows])[kept], said[kept]
        plain = np.array([bool(KEYWORDS.search(row.message)) for row in rows])[kept]
        sample = random.integers(len(truth), size=(2000, len(truth)))
        hits = (truth & said).sum()
        points.append([f1(truth, plain), hits / said.sum(), hits / truth.sum(), f1(truth, said)])
        draws.append([f1(truth[sample], said[sample]), f1(truth[sample], plain[sample])])
        print(table_line(name, len(truth), points[-1], draws[-1]))
    if len(results) > 1:
        print(table_line("mean", "", np.mean(points, axis=0), np.mean(draws, axis=0)))


def table_line(name: str, size: object, point: Sequence[float], draws: Sequence[np.ndarray]) -> str:
    plain, precision, recall, ours = point
    low, high = np.percentile(draws[0], [2.5, 97.5])
    least, most = np.percentile(draws[0] - draws[1], [2.5, 97.5])
    return (
        f"| {name} | {size} | {plain:.3f} | {precision:.3f} | {recall:.3f} | {ours:.3f} ({low:.3f} to {high:.3f}) "
        f"| {ours - plain:+.3f} ({least:+.3f} to {most:+.3f}) |"
    )


def final_verdicts(workspace: Workspace, rows: Sequence[Row]) -> np.ndarray:
    """For each row: the message's verdict, `is_fix` were no sign too faint, `is_fix`, and whether code changed."""
    ledger = workspace.ledger()
    verdicts = []
    for commit in workspace.commits.read([row.sha for row in rows]):
        label, claim = ledger.labels[ledger.position_of(commit.sha)], workspace.rules.claim(commit)
        changes_code = not diff_objection(commit, claim._replace(confidence=1))
        is_faint = claim.says_fix and changes_code and bool(diff_objection(commit, claim))
        verdicts.append((label.message_says_fix, label.is_fix or is_faint, label.is_fix, changes_code))
    return np.array(verdicts)


def report_diff_votes(rows: Sequence[Row], clone: Path) -> None:
    repository, inputs = Repository.discover(clone), Inputs(Settings(history=None), FixRules(), None)
    verdicts = in_workspace(repository, inputs, repository.resolve("HEAD"), lambda w: final_verdicts(w, rows))
    *stages, changes_code = verdicts.T
    names = ("the message", "is_fix without the faint-sign vote", "is_fix")
    for title, kept in (("all rows", np.full(len(rows), True)), ("changes to production code", changes_code)):
        truth = np.array([row.is_fix for row in rows])[kept]
        sample = np.random.default_rng(0).integers(len(truth), size=(2000, len(truth)))
        print(f"\nThe diff's votes against Jira, {title}: {len(truth)} commits, {truth.sum()} fixes")
        print(f"| Verdict | Said | Precision | Recall | F1 |\n|{'---|' * 5}")
        draws = []
        for name, stage in zip(names, stages, strict=True):
            said = stage[kept]
            print(f"| {name} | {said.sum()} | {' | '.join(f'{x:.3f}' for x in measures(truth, said))} |")
            draws.append(measures(truth[sample], said[sample]))
        spans = np.percentile(draws[-1] - draws[-2], [2.5, 97.5], axis=-1).T
        print(f"| the vote's effect (95%) | | {' | '.join(f'{a:+.3f} to {b:+.3f}' for a, b in spans)} |")


def measures(truth: np.ndarray, said: np.ndarray) -> np.ndarray:
    hits = (truth & said).sum(axis=-1)
    return np.array([hits / said.sum(axis=-1), hits / truth.sum(axis=-1), f1(truth, said)])


def report_parts(sets: dict[str, list[Row]]) -> None:
    parts: dict[str, Callable[[str], bool]] = {
        "nothing": lambda name: True,
        "the body's wording": lambda name: not name.startswith("body "),
        "trailers": lambda name: not name.startswith("line "),
        "the opening word": lambda name: not name.startswith(("opens ", "ticket ")),
        "the subject's word groups": lambda name: not name.startswith("subject "),
    }
    print(f"\n| Without | {' | '.join(sets)} | Mean |\n|{'---|' * (len(sets) + 2)}")
    for title, keep in parts.items():
        scores = [
            f1(np.array([row.is_fix for row in rows]), judge(rows, fit(left_out(sets, name), keep)))
            for name, rows in sets.items()
        ]
        print(f"| {title} | {' | '.join(f'{score:.3f}' for score in [*scores, np.mean(scores)])} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("labels", type=Path)
    parser.add_argument("--jira", nargs=2, type=Path, metavar=("FIXES_CSV", "CLONE"))
    parser.add_argument("--parts", action="store_true", help="also measure what each group of features adds")
    parser.add_argument(
        "--write", action="store_true", help="first refit the shipped weights on all three sets"
    )
    options = parser.parse_args()
    sets = {name: read_set(options.labels, name) for name in SETS}
    if options.write:
        weights = fit([row for rows in sets.values() for row in rows])
        WEIGHTS_FILE.write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")
    results = {name: (rows, judge(rows, fit(left_out(sets, name)))) for name, rows in sets.items()}
    report("Each set left out in turn", results, without_docs_or_tests=False)
    report("The same, without subjects that mention docs or tests", results, without_docs_or_tests=True)
    if options.jira:
        rows = read_jira(*options.jira)
        checked = {"jira": (rows, judge(rows, shipped_weights()))}
        report("The shipped weights against Jira", checked, without_docs_or_tests=False)
        report("The same, without subjects that mention docs or tests", checked, without_docs_or_tests=True)
        report_diff_votes(rows, options.jira[1])
    if options.parts:
        report_parts(sets)


if __name__ == "__main__":
    main()
