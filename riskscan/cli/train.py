"""`riskscan train`."""

from os.path import realpath
from pathlib import Path
from typing import Annotated

import typer

from riskscan.cli import options as shared
from riskscan.cli.output import check_folder, write_report
from riskscan.errors import RiskscanError


def train(
    export: Annotated[
        Path | None,
        typer.Option(metavar="FILE", callback=check_folder, help="Also write a model for `rank --model`."),
    ] = None,
    format: shared.PlainFormat = shared.TableOrJson.table,
    output: shared.Output = None,
    learner: shared.Learner = None,
    attributes: shared.Attributes = None,
    fixes: shared.Fixes = None,
    history: shared.History = None,
    config: shared.Config = None,
) -> None:
    """Learn from the history now, and summarise what was learned."""
    from riskscan.cli.history import from_history
    from riskscan.formats import training as formats
    from riskscan.git.repository import Repository
    from riskscan.ranking.inputs import Options
    from riskscan.ranking.portable.exporting import export_model
    from riskscan.ranking.training.summary import training_summary

    if export and output and realpath(export) == realpath(output) and not output.is_char_device():
        raise RiskscanError(
            "The summary would overwrite the model; give --output another place than --export."
        )
    given = Options(
        {"learner": learner, "attributes": attributes, "fixes": fixes, "history": history}, config
    )
    summary, model = from_history(
        Repository.discover(),
        given,
        lambda workspace: (training_summary(workspace), export and export_model(workspace)),
    )
    if model:
        write_report(model, export)
    if str(export) != "-" or output:
        write_report((formats.as_json if format == "json" else formats.as_table)(summary), output)
