"""The `commands` part of speed.py: each command once on a warm history, and then again."""

import random
import shlex
from pathlib import Path
from statistics import median

from timing import History, changed_source, git, mainline, peer, scratch_clone, stage, timed

YEAR = 365 * 86400
RUNS = 2000
CASES = 5000


def time_commands(history: History, repowise: Path | None) -> None:
    with scratch_clone(history) as folder:

        def twice(*commands: str) -> None:
            for command in commands:
                first, again = (timed(folder, "riskscan", *shlex.split(command)).seconds for _ in range(2))
                print(f"{history}: {command}: {first:.2f} s, again {again:.2f} s")

        commit = next(sha for sha in mainline(folder, 300)[::-1] if changed_source(folder, sha))
        stage(folder, commit)
        timed(folder, "riskscan", "train")
        twice("rank --staged", "rank", "rank --base HEAD~20 --format github")
        twice(f"explain --staged {shlex.quote(changed_source(folder, commit)[0])}")
        twice("rank --all", "rank --all --functions", "labels", "metrics", "evaluate")
        twice(
            "report --output ../page.html",
            "train --export ../model.json",
            "rank --staged --model ../model.json",
        )
        twice("hook install", "hook uninstall")
        if repowise:
            ours, theirs = (
                median(timed(folder, *each).seconds for _ in range(5))
                for each in (("riskscan", "rank", "--staged"), peer(repowise, "risk"))
            )
            print(f"{history}: warm rank --staged takes {ours / theirs:.2f} of repowise risk")

        _make_releases(folder)
        twice("metrics --as-of bench-2.0 --format arff --output ../functions.arff", "study ../functions.arff")

        # Test results come last, since they change what every ranking does.
        _make_test_results(folder)
        twice("tests import ../runs.csv", "tests import ../report.xml --commit HEAD --run last --gate unit")
        twice("tests list", "tests overrule --run last false-alarm")
        git(folder, "init", "-q", "--bare", "../remote")
        twice("tests push ../remote")
        git(folder, "update-ref", "-d", "refs/riskscan/tests")
        twice("tests pull ../remote")
        twice("metrics --release bench-2.0 --format csv --output ../release.csv")
        twice("study --protocol herzig --repeats 10 ../release.csv")


def _make_releases(folder: Path) -> None:
    """Two tags a year apart, the later one five years old."""
    now = int(git(folder, "log", "-1", "--format=%ct"))
    for tag, years in (("bench-1.0", 6), ("bench-2.0", 5)):
        commit = git(folder, "rev-list", "-1", "--first-parent", f"--before={now - years * YEAR}", "HEAD")
        git(folder, "tag", tag, commit.strip())


def _make_test_results(folder: Path) -> None:
    """Generated: runs spread over the mainline since the first tag, a tenth failing, and one JUnit report."""
    chance = random.Random(0)
    commits = git(folder, "log", "--first-parent", "--reverse", "--format=%H,%ct", "bench-1.0..").split()
    rows = (
        f"{run},{commits[run * len(commits) // RUNS]},unit,{'failed' if chance.random() < 0.1 else 'passed'}\n"
        for run in range(RUNS)
    )
    (folder.parent / "runs.csv").write_text("run,commit,time,gate,outcome\n" + "".join(rows))
    cases = (
        f'<testcase classname="s{number // 50}" name="t{number}">{"" if number % 500 else "<failure/>"}</testcase>'
        for number in range(CASES)
    )
    (folder.parent / "report.xml").write_text(f"<testsuite>{''.join(cases)}</testsuite>")
