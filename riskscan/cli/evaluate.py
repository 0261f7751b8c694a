"""`riskscan evaluate`."""

from typing import Annotated

import typer

from riskscan.cli import options as shared
from riskscan.cli.output import write_report
from riskscan.errors import RiskscanError


def evaluate(
    all: Annotated[
        bool, typer.Option("--all", help="Judge the ranking of whole files, not of changes.")
    ] = False,
    format: shared.PlainFormat = shared.TableOrJson.table,
    output: shared.Output = None,
    learner: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=f"Compare with this learner too: {shared.STUDY_LEARNERS}. May be repeated.",
        ),
    ] = None,
    attributes: shared.Attributes = None,
    fixes: shared.Fixes = None,
    history: shared.History = None,
    config: shared.Config = None,
) -> None:
    """Backtest on this repository's own history, beside simple baselines."""
    from riskscan.cli.history import from_history
    from riskscan.experiments.backtest import evaluation as backtest
    from riskscan.formats import evaluation_json, evaluation_table
    from riskscan.git.repository import Repository
    from riskscan.ranking.inputs import Options
    from riskscan.ranking.model import shipped_prior

    learners = list(dict.fromkeys(name.lower() for name in learner or ()))
    if learners:
        from riskscan.learn.catalog import LEARNER_NAMES

        if unknown := [name for name in learners if name not in LEARNER_NAMES]:
            raise RiskscanError(
                f"--learner cannot be {unknown[0]!r}; choose from {', '.join(LEARNER_NAMES)}."
            )
    found = from_history(
        Repository.discover(),
        Options({"attributes": attributes, "fixes": fixes, "history": history}, config),
        lambda workspace: backtest.evaluate(workspace, shipped_prior(), whole_files=all, learners=learners),
    )
    write_report((evaluation_json if format == "json" else evaluation_table).render(found), output)
