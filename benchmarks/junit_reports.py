"""Check the counts of real JUnit reports, and time the import of a large one.

Usage: python benchmarks/junit_reports.py FOLDER

FOLDER holds the reports and expected.csv (file,tests,passed,failed,errored,skipped,flaky).
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from riskscan.git.repository import Repository
from riskscan.testruns.details import RunDetails
from riskscan.testruns.importing import import_files
from riskscan.testruns.junit import read_report

CASES = 50_000


def new_repository(folder: Path) -> Repository:
    path = tempfile.mkdtemp(dir=folder)
    subprocess.run(["git", "init", "-q", path], check=True)
    return Repository.discover(Path(path))


def wrong_counts(folder: Path, repository: Repository) -> int:
    with (folder / "expected.csv").open(encoding="utf-8") as file:
        expected = list(csv.DictReader(file))
    wrong = 0
    for row in expected:
        name = row.pop("file")
        counts = import_files(repository, [folder / name], RunDetails(run=name, commit="a" * 40), {}).counts
        found = {**counts, "tests": counts.total(), "passed": counts["passed"] + counts["flaky"]}
        if any(found.get(column, 0) != int(value) for column, value in row.items()):
            wrong += 1
            print(f"{name}: expected {row}, found {found}")
    print(f"{len(expected) - wrong} of {len(expected)} reports give their expected counts")
    return wrong


def write_large_report(path: Path) -> None:
    failure = f'<failure message="assert 1 == 2">{"a line of traceback " * 50}</failure>'
    cases = "".join(
        f'<testcase classname="tests.area_{n // 1000}.test_{n // 25}" name="test_case_{n}[{n * 7919:x}]"'
        f' time="0.003">{failure if n % 100 == 0 else ""}</testcase>\n'
        for n in range(CASES)
    )
    path.write_text(f'<testsuites><testsuite name="all">{cases}</testsuite></testsuites>')


def cpu_seconds(work: Callable[[], object]) -> float:
    """The best of five, git's share included."""
    times = []
    for _ in range(5):
        before = sum(os.times()[:4])
        work()
        times.append(sum(os.times()[:4]) - before)
    return min(times)


def main(folder: Path) -> int:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        wrong = wrong_counts(folder, new_repository(scratch))
        write_large_report(large := scratch / "large.xml")
        labels = RunDetails(run="1", commit="a" * 40)
        works: dict[str, Callable[[], object]] = {
            "ElementTree.parse": lambda: ElementTree.parse(large),
            "read the outcomes": lambda: read_report(large),
            "import into a new store": lambda: import_files(new_repository(scratch), [large], labels, {}),
        }
        for label, work in works.items():
            print(f"{CASES:,} cases, {label}: {cpu_seconds(work):.2f} s of CPU")
    return 1 if wrong else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the reports and expected.csv")
    sys.exit(main(parser.parse_args().folder))
