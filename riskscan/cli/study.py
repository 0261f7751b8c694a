"""`riskscan study`: the papers' experiments on ARFF or CSV tables."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from riskscan.cli import options as shared
from riskscan.cli.output import note, progress_bar, write_report
from riskscan.errors import RiskscanError


class Protocol(StrEnum):
    menzies = "menzies"
    herzig = "herzig"


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


def study(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="ARFF or CSV tables with a class.")],
    protocol: Annotated[
        Protocol,
        typer.Option(
            case_sensitive=False,
            help="Which paper to follow. For herzig, the files are consecutive milestones.",
        ),
    ] = Protocol.menzies,
    learner: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=f"{shared.STUDY_LEARNERS}. May be repeated. Default: the paper's six.",
        ),
    ] = None,
    repeats: Annotated[
        int | None, typer.Option(min=1, max=1000, help="Shuffles of the rows. Default: 10; for herzig, 100.")
    ] = None,
    folds: Annotated[
        int | None, typer.Option(min=2, max=100, help="Folds of each shuffle. Default: 10.")
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same figures.")
    ] = 0,
    select: Annotated[
        bool, typer.Option("--select", help="Also rank attributes by InfoGain and try small subsets.")
    ] = False,
    drop_duplicates: Annotated[
        bool, typer.Option("--drop-duplicates", help="Keep one of each repeated row.")
    ] = False,
    class_column: Annotated[
        str | None,
        typer.Option("--class", metavar="COLUMN", help="The column that says which are defective."),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Not an attribute. May be repeated.")
    ] = None,
    format: Annotated[Format, shared.FORMAT] = Format.table,
    output: shared.Output = None,
) -> None:
    """Run the papers' experiments on ARFF or CSV tables."""
    if protocol is Protocol.herzig and (select or folds):
        raise RiskscanError("--select and --folds are not part of Herzig's protocol; leave them out.")
    if output and output.exists() and any(output.samefile(file) for file in files):
        raise RiskscanError(f"{output} is one of the tables to study; choose another --output.")

    from riskscan.experiments.study import herzig, menzies
    from riskscan.experiments.study.dataset import load_datasets
    from riskscan.formats import study as formats
    from riskscan.formats import study_table

    datasets = load_datasets(files, class_column, ignore or ())
    if drop_duplicates:
        datasets = [data.without_repeats() for data in datasets]
    learners = [name.lower() for name in learner or ()]
    found: menzies.MenziesStudy | herzig.HerzigStudy
    with progress_bar() as progress:
        if protocol is Protocol.herzig:
            found = herzig.run_herzig(datasets, learners, repeats or herzig.SPLITS, seed, progress)
        else:
            repeats, folds = repeats or menzies.REPEATS, folds or menzies.FOLDS
            found = menzies.run_menzies(datasets, learners, repeats, folds, seed, select, progress)
    note(*(message for data in datasets for message in data.notes), *found.notes)
    renderers = {"table": study_table.render, "json": formats.as_json, "csv": formats.as_csv}
    write_report(renderers[format](found), output)
