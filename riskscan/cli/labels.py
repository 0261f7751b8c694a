"""`riskscan labels`."""

from typing import Annotated

import typer

from riskscan.cli import options as shared
from riskscan.cli.output import write_report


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
    from riskscan.cli.history import from_history
    from riskscan.formats import labels as formats
    from riskscan.git.repository import Repository
    from riskscan.ranking.inputs import Options
    from riskscan.ranking.training.labelled import labelled_commits

    given = Options({"fixes": fixes, "history": history}, config)
    commits = from_history(Repository.discover(), given, labelled_commits)
    write_report((formats.as_json if format == "json" else formats.as_table)(commits, top), output)
