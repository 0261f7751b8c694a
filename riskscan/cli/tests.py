"""`riskscan tests`: CI results in, shared, and overruled."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from riskscan.cli import options as shared
from riskscan.cli.output import note, write_report
from riskscan.text import plural

if TYPE_CHECKING:
    from riskscan.testruns.store import Store

app = typer.Typer(
    help="Import, share and judge CI test results.", no_args_is_help=True, rich_markup_mode=None
)


class GateOutcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"


class Verdict(StrEnum):
    REAL = "real"
    FALSE_ALARM = "false-alarm"
    AUTO = "auto"


Remote = Annotated[str, typer.Argument(help="A remote's name or URL.")]


@app.command("import")
def import_results(
    files: Annotated[
        list[Path] | None, typer.Argument(help="JUnit XML reports of one gate, or .csv files of many runs.")
    ] = None,
    commit: Annotated[str | None, typer.Option(metavar="REV", help="The commit that was tested.")] = None,
    run: Annotated[str | None, typer.Option(metavar="ID", help="The CI run, shared by its jobs.")] = None,
    attempt: Annotated[int | None, typer.Option(min=1, help="Which try of the run this is.")] = None,
    pull_request: Annotated[int | None, typer.Option(min=1, help="The pull request's number.")] = None,
    gate: Annotated[str | None, typer.Option(help="The job or check, such as 'unit'.")] = None,
    branch: Annotated[str | None, typer.Option(help="The branch that was tested.")] = None,
    architecture: Annotated[str | None, typer.Option(help="The platform, such as 'Linux-X64'.")] = None,
    build_type: Annotated[str | None, typer.Option(help="Such as 'debug' or 'release'.")] = None,
    language: Annotated[str | None, typer.Option(help="A locale, or a matrix entry such as '3.12'.")] = None,
    time: Annotated[
        str | None, typer.Option(help="ISO 8601; by default the report's time, else now.")
    ] = None,
    outcome: Annotated[
        GateOutcome | None,
        typer.Option(case_sensitive=False, help="How the gate itself ended; by default as its tests did."),
    ] = None,
    format: shared.PlainFormat = shared.TableOrJson.table,
) -> None:
    """Store test results. In GitHub Actions and GitLab CI the options default from the environment."""
    from riskscan.formats import imported as formats
    from riskscan.git.repository import Repository
    from riskscan.testruns.details import RunDetails
    from riskscan.testruns.importing import import_files

    ending = outcome.value if outcome else None
    details = RunDetails(
        run, attempt, commit, pull_request, gate, branch, architecture, build_type, language, time, ending
    )
    imported = import_files(Repository.discover(), files or [], details, os.environ)
    write_report((formats.as_json if format == "json" else formats.as_text)(imported))
    if imported.absent_runs:
        runs = plural(len(imported.absent_runs), "run")
        note(f"{runs} tested a commit that is not in this clone: kept, and matched when it arrives.")


@app.command("list")
def list_results(
    format: shared.PlainFormat = shared.TableOrJson.table,
    output: shared.Output = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="List only the last N runs and failures.")
    ] = None,
    fixes: shared.Fixes = None,
    config: shared.Config = None,
) -> None:
    """Show the runs, a verdict on each failure, and the flakiest tests."""
    from riskscan.formats import testruns as formats
    from riskscan.git.repository import Repository
    from riskscan.ranking.inputs import Options
    from riskscan.ranking.questions import with_history
    from riskscan.testruns.overview import overview

    given = Options({"fixes": fixes}, config)
    found = with_history(Repository.discover(), given, lambda it: overview(it.commits, it.rules, it.tip))
    write_report((formats.as_json if format == "json" else formats.as_table)(found, top), output)
    if found.damaged:
        note(
            f"Passed over {plural(len(found.damaged), 'damaged file')} of the store, first {found.damaged[0]}."
        )


@app.command()
def push(remote: Remote = "origin") -> None:
    """Merge the stored results with the remote's, and send it the whole. Needs write rights."""
    sent = _store().files.push(remote)
    write_report("Pushed the test results.\n" if sent else "Nothing new to push.\n")


@app.command()
def pull(remote: Remote = "origin") -> None:
    """Merge the remote's results into this clone's."""
    received = _store().files.pull(remote)
    write_report("Pulled new test results.\n" if received else "Nothing new to pull.\n")


@app.command()
def overrule(
    verdict: Annotated[
        Verdict, typer.Argument(case_sensitive=False, help="'auto' hands the decision back to the evidence.")
    ],
    run: Annotated[str, typer.Option(metavar="ID", help="The run that failed.")],
    gate: Annotated[str | None, typer.Option(help="Only this gate's failures.")] = None,
    suite: Annotated[str | None, typer.Option(help="Only this suite's failures.")] = None,
    case: Annotated[str | None, typer.Option(help="Only this test's failures.")] = None,
) -> None:
    """Say whether a run's failures were real or a false alarm. The last word wins."""
    covered = _store().overrule(verdict.value, run, gate, suite, case)
    write_report(f"Marked {plural(covered, 'failure')} as {verdict.value}.\n")


def _store() -> "Store":
    from riskscan.git.repository import Repository
    from riskscan.testruns.store import Store

    return Store(Repository.discover())
