"""`riskscan rank`."""

from enum import StrEnum
from importlib import import_module
from typing import Annotated

import typer

from riskscan.cli import options as shared
from riskscan.cli.output import note, progress_bar, write_report


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    markdown = "markdown"
    github = "github"
    sarif = "sarif"
    gitlab = "gitlab"


def rank(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="List only these files and folders.")
    ] = None,
    staged: shared.Staged = False,
    base: shared.Base = None,
    head: shared.Head = None,
    commit: shared.Commit = None,
    all: shared.All = False,
    format: Annotated[Format, shared.FORMAT] = Format.table,
    output: shared.Output = None,
    top: Annotated[int | None, typer.Option(metavar="N", help="List only the N riskiest files.")] = None,
    functions: Annotated[
        bool | None, typer.Option("--functions/--no-functions", help="Rank the functions within each file.")
    ] = None,
    budget: Annotated[
        str | None, typer.Option(metavar="20%|LINES", help="Pick what to read first, within this much.")
    ] = None,
    fail_on: Annotated[
        str | None, typer.Option(metavar="high|medium|PROBABILITY", help="Exit 1 if a file reaches this.")
    ] = None,
    model: shared.Model = None,
    learner: shared.Learner = None,
    attributes: shared.Attributes = None,
    fixes: shared.Fixes = None,
    history: shared.History = None,
    config: shared.Config = None,
) -> None:
    """List the files of a change, riskiest first, with reasons.

    With no option, the change is everything not yet on the default branch, uncommitted files too.
    In GitHub Actions and GitLab CI, it is the pull request or push that the job is for.
    """
    from riskscan.formats.sentences import crossed_gate
    from riskscan.git.repository import Repository
    from riskscan.ranking.gaps import offering_a_model
    from riskscan.ranking.inputs import Options
    from riskscan.ranking.plan.assembly import review_plan
    from riskscan.ranking.questions import Question, answer, paths_from_root

    repository = Repository.discover()
    wanted = paths_from_root(repository, paths or (), commit or head)
    given = {
        "top": top,
        "functions": functions,
        "budget": budget,
        "fail-on": fail_on,
        "model": model,
        "learner": learner,
        "attributes": attributes,
        "fixes": fixes,
        "history": history,
    }
    with progress_bar() as progress:
        ranking, settings = answer(
            repository,
            Question(staged, base, head, commit, all),
            Options(given, config),
            lambda workspace, assessment: (
                review_plan(workspace, assessment, wanted, format),
                workspace.settings,
            ),
            progress,
        )
    note(*offering_a_model(ranking.notes))
    write_report(import_module(f"riskscan.formats.ranking_{format}").render(ranking, settings.top), output)
    if format == "github":
        from riskscan.cli.github import add_job_summary

        add_job_summary(ranking)
    if ranking.crosses(settings.fail_on):
        note(crossed_gate(ranking, settings.fail_on))
        raise typer.Exit(1)
    if ranking.is_fallback and settings.fail_on is not None:
        note("Nothing changed, so fail-on does not apply; --all applies it to the whole repository.")
