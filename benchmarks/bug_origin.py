"""Measure `introduced_by` against origins that people named, beside plain SZZ.

    python benchmarks/bug_origin.py CLONES DATA [--sets development held-out accumulo] [--misses]

CLONES holds a clone, OWNER+NAME, of apache/accumulo and of each repository in bug_origin_repositories.txt.
DATA holds rosa.csv and accumulo.csv (repo,fix_sha,bug_sha). docs/labels.md has the method.
"""

import argparse
import csv
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from riskscan.git.repository import Repository
from riskscan.history.commits import Commit
from riskscan.history.labels import FixRules
from riskscan.history.origins import likely_origin
from riskscan.ranking.inputs import Inputs
from riskscan.ranking.workspace import Workspace, in_workspace
from riskscan.settings import Settings

SETS = ("development", "held-out", "accumulo")
PLAIN, PRODUCTION, LATEST = "plain SZZ", "SZZ, production files", "SZZ, production files, latest only"
UNNAMED, NAMED = "riskscan, message hidden", "riskscan"
METHODS = (PLAIN, PRODUCTION, LATEST, UNNAMED, NAMED)
REPOSITORIES = Path(__file__).with_name("bug_origin_repositories.txt")
_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? ", re.M)
_BLAMED = re.compile(r"^([0-9a-f]{40}) \d+ \d+", re.M)

Answers = dict[str, set[str]]
"""The commits that each method blames."""


class Bug(NamedTuple):
    repository: str
    fixes: set[str]
    origins: set[str]


def read_bugs(data: Path, name: str) -> list[Bug]:
    """Accumulo's rows are joined by issue. Rosa's repositories are halved by a hash of the name."""
    bugs: dict[tuple[str, str], Bug] = {}
    chosen = REPOSITORIES.read_text(encoding="utf-8").split()
    with (data / ("accumulo.csv" if name == "accumulo" else "rosa.csv")).open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            folder = row["repo"].replace("/", "+")
            half = SETS[hashlib.sha256(folder.encode()).digest()[0] % 2]
            if name == "accumulo" or (row["repo"] in chosen and half == name):
                bug = bugs.setdefault((folder, row.get("issue", row["fix_sha"])), Bug(folder, set(), set()))
                bug.fixes.add(row["fix_sha"])
                bug.origins.add(row["bug_sha"])
    return list(bugs.values())


def tips_of(repository: Repository, fixes: Sequence[str]) -> list[str]:
    """The fewest commits whose histories hold the fixes, each with the merge that brought it in."""
    mainline = repository.text("rev-list", "--first-parent", "--reverse", "HEAD").split()
    landings = set()
    for fix in fixes:
        later = {fix, *repository.text("rev-list", "--ancestry-path", f"{fix}..HEAD").split()}
        landings.add(next((sha for sha in mainline if sha in later), fix))
    return repository.text("merge-base", "--independent", *sorted(landings)).split()


def blame_removed(repository: Repository, fix: str) -> Iterator[tuple[str, set[str]]]:
    """Each file from which the fix removes lines, and the commits that `git blame` gives for them."""
    diff = ("diff-tree", "-r", "-M", f"{fix}^", fix)
    fields = iter(repository.text(*diff, "--name-status", "-z").split("\0")[:-1])
    for status in fields:
        paths = [next(fields) for _ in range(2 if status.startswith("R") else 1)]
        hunks = _HUNK.findall(repository.text(*diff, "-U0", "--ignore-submodules", "--", *paths))
        if ranges := [f"-L{start},+{count or 1}" for start, count in hunks if count != "0"]:
            blame = repository.text("blame", "--porcelain", *ranges, f"{fix}^", "--", paths[0])
            yield paths[0], set(_BLAMED.findall(blame))


def szz(repository: Repository, fix: Commit) -> Answers:
    blamed = dict(blame_removed(repository, fix.sha))
    production = {sha for edit in fix.edits for sha in blamed.get(edit.old_path, ())}
    latest = repository.text("rev-list", "--no-walk", *sorted(production)).split()[:1] if production else []
    return {PLAIN: set().union(*blamed.values()), PRODUCTION: production, LATEST: set(latest)}


def answer(repository: Repository, fixes: Sequence[str]) -> dict[str, Answers]:
    answers: dict[str, Answers] = {}

    def work(workspace: Workspace) -> None:
        ledger = workspace.ledger()

        def origins(fix: Commit, position: int) -> set[str]:
            edits = likely_origin(ledger, fix, position) if ledger.labels[position].is_fix else []
            return {ledger.commits[edit.position].sha for edit in edits}

        for sha in fixes:
            if sha not in answers and (position := ledger.position_of(sha)) is not None:
                fix = workspace.commits.one(sha)
                answers[sha] = szz(repository, fix) | {
                    UNNAMED: origins(fix._replace(message=""), position),
                    NAMED: origins(fix, position),
                }

    inputs = Inputs(Settings(history=None), FixRules(listed=tuple(fixes)), None)
    for tip in tips_of(repository, fixes):
        in_workspace(repository, inputs, tip, work)
    return answers


def answer_all(clones: Path, bugs: Sequence[Bug]) -> list[Answers]:
    """For each bug, what its fixes blame, apart from one another."""
    fixes: dict[str, set[str]] = defaultdict(set)
    for bug in bugs:
        fixes[bug.repository] |= bug.fixes
    found = {name: answer(Repository.discover(clones / name), sorted(shas)) for name, shas in fixes.items()}
    return [
        {
            method: {sha for fix in bug.fixes for sha in found[bug.repository][fix][method]} - bug.fixes
            for method in METHODS
        }
        for bug in bugs
    ]


def f1(counts: np.ndarray) -> np.ndarray:
    hits, said, true = np.moveaxis(counts.sum(axis=-2), -1, 0)
    return 2 * hits / (said + true)


def with_interval(point: float, draws: np.ndarray, sign: str = "") -> str:
    low, high = np.percentile(draws, [2.5, 97.5])
    return f"{point:{sign}.3f} ({low:{sign}.3f} to {high:{sign}.3f})"


def report(name: str, bugs: Sequence[Bug], answers: Sequence[Answers]) -> None:
    """Whole repositories are resampled, or bugs when there is only one repository."""
    names, units = np.unique([bug.repository for bug in bugs], return_inverse=True)
    units = units if len(names) > 1 else np.arange(len(bugs))
    counts = {method: np.zeros((units.max() + 1, 3)) for method in METHODS}
    for unit, bug, said in zip(units, bugs, answers, strict=True):
        for method, table in counts.items():
            table[unit] += len(said[method] & bug.origins), len(said[method]), len(bug.origins)
    sample = np.random.default_rng(0).integers(units.max() + 1, size=(2000, units.max() + 1))

    def gain(method: str, rival: str) -> str:
        ours, theirs = counts[method], counts[rival]
        return with_interval(f1(ours) - f1(theirs), f1(ours[sample]) - f1(theirs[sample]), "+")

    print(f"\n{name}: bugs {len(bugs)}, repositories {len(names)}")
    print(f"| Method | No answer | Precision | Recall | F1 (95%) | Gain on plain SZZ |\n|{'---|' * 6}")
    for method, table in counts.items():
        hits, blamed, true = table.sum(axis=0)
        print(
            f"| {method} | {sum(not said[method] for said in answers)} | {hits / blamed:.3f} | {hits / true:.3f} "
            f"| {with_interval(f1(table), f1(table[sample]))} | {gain(method, PLAIN) if method != PLAIN else ''} |"
        )
    for rival in (PRODUCTION, LATEST):
        print(f"{UNNAMED}, gain on {rival}: {gain(UNNAMED, rival)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clones", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--misses", action="store_true", help="list the bugs whose origin was not found")
    options = parser.parse_args()
    for name in options.sets:
        bugs = read_bugs(options.data, name)
        answers = answer_all(options.clones, bugs)
        report(name, bugs, answers)
        for bug, said in zip(bugs, answers, strict=True):
            if options.misses and not bug.origins & said[UNNAMED]:
                print(bug.repository, *bug.fixes, "from", *bug.origins, "but blamed", *said[UNNAMED])


if __name__ == "__main__":
    main()
