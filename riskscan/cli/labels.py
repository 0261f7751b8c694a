"""`riskscan labels`."""

from typing import Annotated

import typer

from riskscan.cli import options as shared
from riskscan.cli.output import note, progress_bar, write_report


def labels(
    format: shared.PlainFormat = shared.TableOrJson.table,
    output: shared.Output = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="List only the N newest commits.")
    ] = None,
    fixes: shared.Fixes = None,
    history: shared.History = None,
    config: shared.Config = None,
) -> None:
    """Show which commits count as fixes, why, and what each blames."""
    from riskscan.formats import labels as formats
    from riskscan.git.repository import Repository
    from riskscan.ranking.inputs import Options
    from riskscan.ranking.questions import with_history
    from riskscan.ranking.training.labelled import labelled_commits

    given = Options({"fixes": fixes, "history": history}, config)
    with progress_bar() as progress:
        commits, notes = with_history(
            Repository.discover(),
            given,
            lambda workspace: (labelled_commits(workspace), workspace.notes),
            progress,
        )
    note(*notes)
    write_report((formats.as_json if format == "json" else formats.as_table)(commits, top), output)
