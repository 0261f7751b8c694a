"""`riskscan explain`."""

from enum import StrEnum
from typing import Annotated

import typer

from riskscan.cli import options as shared
from riskscan.cli.output import note, progress_bar, write_report


class Format(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"


def explain(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A file that `rank` lists.")],
    staged: shared.Staged = False,
    base: shared.Base = None,
    head: shared.Head = None,
    commit: shared.Commit = None,
    all: shared.All = False,
    format: Annotated[Format, shared.FORMAT] = Format.table,
    output: shared.Output = None,
    model: shared.Model = None,
    learner: shared.Learner = None,
    attributes: shared.Attributes = None,
    fixes: shared.Fixes = None,
    history: shared.History = None,
    config: shared.Config = None,
) -> None:
    """Show why one file scored as it did.

    The change is chosen as for `rank`; --all explains the file as a whole.
    """
    from riskscan.formats import explanation, explanation_table
    from riskscan.git.repository import Repository
    from riskscan.ranking.gaps import offering_a_model
    from riskscan.ranking.inputs import Options
    from riskscan.ranking.plan.explanation import explain_file
    from riskscan.ranking.questions import Question, answer, paths_from_root

    repository = Repository.discover()
    [wanted] = paths_from_root(repository, [path], commit or head)
    given = {
        "model": model,
        "learner": learner,
        "attributes": attributes,
        "fixes": fixes,
        "history": history,
        "functions": True,
    }
    with progress_bar() as progress:
        explained = answer(
            repository,
            Question(staged, base, head, commit, all),
            Options(given, config),
            lambda workspace, assessment: explain_file(workspace, assessment, wanted),
            progress,
        )
    note(*offering_a_model(explained.ranking.notes))
    renderers = {"json": explanation.as_json, "markdown": explanation.as_markdown}
    write_report(renderers.get(format, explanation_table.render)(explained), output)
