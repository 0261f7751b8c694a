"""Convert public CI histories to the CSV form of `riskscan tests import`.

Usage: python benchmarks/ci_data.py CI_FOLDER OUTPUT_FOLDER

CI_FOLDER/ozone holds runs.csv, jobs.csv and failed_tests.csv, reduced from M. Elek's
elek/ozone-build-results (Apache-2.0). CI_FOLDER/travis holds a file for each project, gathered by
ECS260-TEAM6 with the TravisTorrent tools (Beller, Gousios and Zaidman, MSR 2017).
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

COLUMNS = ("run", "attempt", "commit", "branch", "time", "gate", "suite", "case", "outcome")
Row = dict[str, str]


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def grouped(rows: Iterable[Row], column: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def ozone(folder: Path) -> Iterator[Row]:
    jobs = grouped(read(folder / "jobs.csv"), "run_id")
    failures = grouped(read(folder / "failed_tests.csv"), "run_id")
    for run in read(folder / "runs.csv"):
        shared = {
            "run": run["run_id"],
            "attempt": run["attempt"],
            "commit": run["sha"],
            "branch": run["branch"],
            "time": run["created_at"],
        }
        # A run whose jobs were not archived is one gate with no name.
        for job in jobs[run["run_id"]] or [{"job": "", "conclusion": run["conclusion"]}]:
            ended = job["conclusion"] in ("success", "failure")
            yield {**shared, "gate": job["job"], "outcome": job["conclusion"] if ended else "unknown"}
        for test in failures[run["run_id"]]:
            outcome = "errored" if test["kind"] == "error" else "failed"
            yield {
                **shared,
                "gate": test["job"],
                "suite": test["class"],
                "case": test["test"],
                "outcome": outcome,
            }


def travis(path: Path) -> Iterator[Row]:
    time = ""
    builds = grouped(read(path), "build_id")
    for build in sorted(builds, key=int):
        jobs = builds[build]
        # A job that never started has no time, and would get the import's: it takes the nearest earlier one.
        time = min(filter(None, (job["started_at"] for job in jobs)), default=time)
        # Jobs have no names here. Their order in the build stands for the entry of the matrix.
        for position, job in enumerate(sorted(jobs, key=lambda job: int(job["job_id"])), 1):
            shared = {
                "run": build,
                "commit": job["sha"],
                "branch": "" if job["event"] == "pull_request" else job["branch"],  # else it is the target's
                "time": job["started_at"] or time,
                "gate": f"job {position}",
            }
            yield {
                **shared,
                "outcome": {"ok": "passed", "broken": "failed"}.get(job["job_status"], "unknown"),
            }
            for suite in dict.fromkeys(filter(None, job["failed_tests"].split("#"))):
                yield {**shared, "suite": suite, "outcome": "failed"}


def main(folder: Path, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    sets = {"ozone": ozone(folder / "ozone")}
    sets |= {path.stem: travis(path) for path in sorted(folder.glob("travis/*.csv"))}
    for name, rows in sets.items():
        with (output / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, COLUMNS)
            writer.writeheader()
            writer.writerows(rows)
        print(output / f"{name}.csv")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ci_folder", type=Path, help="holds ozone/ and travis/")
    parser.add_argument("output_folder", type=Path, help="gets a CSV file for each history")
    arguments = parser.parse_args()
    main(arguments.ci_folder, arguments.output_folder)
