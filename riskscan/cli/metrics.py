"""`riskscan metrics`."""

from enum import StrEnum
from typing import Annotated

import typer

from riskscan.cli import options as shared
from riskscan.cli.output import note, progress_bar, write_report


class Level(StrEnum):
    function = "function"
    file = "file"
    component = "component"


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    arff = "arff"


def metrics(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Measure only these files and folders.")
    ] = None,
    level: Annotated[
        Level | None,
        typer.Option(case_sensitive=False, help="What a row is (the finest that the groups allow)."),
    ] = None,
    format: Annotated[Format, shared.FORMAT] = Format.table,
    output: shared.Output = None,
    attributes: Annotated[
        str | None, typer.Option(metavar="GROUPS", help="Some of static (the default),history,tests.")
    ] = None,
    as_of: Annotated[
        str | None, typer.Option(metavar="REV", help="Measure REV, and count each row's fixes since.")
    ] = None,
    release: Annotated[
        str | None, typer.Option(metavar="TAG", help="Measure a release, with its defects before and after.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="REV", help="Test metrics and pre-release defects start after REV.")
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Rows in the table (25). Other formats hold all.")
    ] = None,
    fixes: shared.Fixes = None,
    history: shared.History = None,
    config: shared.Config = None,
) -> None:
    """Measure functions, files or components, as they are now or at a past commit."""
    from riskscan.experiments.metrics.releases import find_release
    from riskscan.experiments.metrics.table import for_release, metrics_table, request_for
    from riskscan.formats import metrics as formats
    from riskscan.formats.metrics_table import render
    from riskscan.git.repository import Repository
    from riskscan.ranking.inputs import Options, load_inputs
    from riskscan.ranking.questions import paths_from_root
    from riskscan.ranking.workspace import in_workspace

    repository = Repository.discover()
    request = request_for(level, "tests" if release and attributes is None else attributes)._replace(
        paths=paths_from_root(repository, paths or (), as_of or release),
        as_of=None if as_of is None else repository.resolve(as_of),
        since=None if since is None else repository.resolve(since),
    )
    if release is not None:
        request = for_release(request, find_release(repository, release))
    inputs = load_inputs(repository, Options({"fixes": fixes, "history": history}, config))
    with progress_bar() as progress:
        head = repository.find_commit("HEAD")
        table = in_workspace(repository, inputs, head, lambda space: metrics_table(space, request), progress)
    note(*table.notes)
    exports = {"json": formats.as_json, "csv": formats.as_csv, "arff": formats.as_arff}
    write_report(exports[format](table) if format in exports else render(table, top), output)
