"""One call of `tests import`: every file is read before anything is stored."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from riskscan.errors import RiskscanError
from riskscan.git.presence import find_commits
from riskscan.git.repository import Repository
from riskscan.testruns import layout
from riskscan.testruns.bulk import read_bulk
from riskscan.testruns.details import RunDetails
from riskscan.testruns.junit import Report, read_report
from riskscan.testruns.outcomes import Outcomes
from riskscan.testruns.records import Context, Result
from riskscan.testruns.store import Store
from riskscan.testruns.values import TIME_FORM, parse_time

_TABLE_SUFFIXES = (".csv", ".tsv")


@dataclass(frozen=True)
class Imported:
    results: list[Result]
    new: list[Result]
    """Those that were not stored before."""
    counts: Counter[str]
    """The cases of the JUnit reports by outcome."""
    absent_runs: set[str]
    """Runs whose commit is not in this clone."""


def import_files(
    repository: Repository, paths: Sequence[Path], details: RunDetails, environment: Mapping[str, str]
) -> Imported:
    now = int(time.time())
    if details.time is not None and parse_time(details.time) is None:
        raise RiskscanError(f"--time '{details.time}' is not an unambiguous time; {TIME_FORM}.")
    if details.commit:
        details = replace(details, commit=_commit_id(repository, details.commit))
    tables = [path for path in paths if path.suffix.lower() in _TABLE_SUFFIXES]
    reports = [
        read_report(path, repository.root) for path in paths if path.suffix.lower() not in _TABLE_SUFFIXES
    ]
    # The past owes nothing to the CI job that happens to import it, so the environment plays no part here.
    results, names = read_bulk(tables, details, now, repository.root)
    if reports or not tables:
        results.append(_result_of(repository, reports, details.with_defaults(environment), now, names))
    found = find_commits(repository, (result.commit for result in results))
    whole = {short: commit for short, commit in found.items() if short != commit}
    absent_runs = {result.run for result in results if result.commit not in found}
    results = [each._replace(commit=whole[each.commit]) if each.commit in whole else each for each in results]
    counts = sum((report.counts for report in reports), Counter[str]())
    return Imported(results, Store(repository).add(results, names), counts, absent_runs)


def _result_of(
    repository: Repository, reports: Sequence[Report], details: RunDetails, now: int, names: dict[str, bytes]
) -> Result:
    """The reports of one call are one gate's result. Its list of tests is added to `names`."""
    if not reports and not details.outcome:
        raise RiskscanError("There is nothing to import; name a report, or give the gate's --outcome.")
    if not details.run or not details.commit:
        raise RiskscanError(
            "Outside GitHub Actions and GitLab CI the run is not known; give --commit and --run."
        )
    outcomes = Outcomes.of_all(report.outcomes for report in reports)
    stated = parse_time(details.time or "") or min((each.time for each in reports if each.time), default=None)
    return Result(
        run=details.run,
        attempt=details.attempt or 1,
        commit=_commit_id(repository, details.commit),
        pull_request=details.pull_request,
        time=stated or now,
        gate=details.gate or "",
        context=Context(*(getattr(details, part) or "" for part in Context._fields)),
        outcome=details.outcome or outcomes.gate_outcome(),
        failures=outcomes.failures(),
        names=layout.add_names(names, outcomes.tests_run()) if reports else None,
        is_dated=stated is not None,
    )


def _commit_id(repository: Repository, revision: str) -> str:
    """A whole id is taken on trust, since its commit may arrive later."""
    if len(revision) == repository.id_length and layout.COMMIT_ID.fullmatch(revision.lower()):
        return revision.lower()
    return repository.resolve(revision)
