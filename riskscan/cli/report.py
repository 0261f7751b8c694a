"""`riskscan report`."""

from pathlib import Path
from typing import Annotated

import typer

from riskscan.cli import options as shared
from riskscan.cli.output import check_folder, note, progress_bar, write_report


def report(
    output: Annotated[Path, typer.Option(metavar="FILE", callback=check_folder, help="Write the page here.")],
    staged: shared.Staged = False,
    base: shared.Base = None,
    head: shared.Head = None,
    commit: shared.Commit = None,
    all: shared.All = False,
    backtest: Annotated[
        bool, typer.Option(help="Add what `evaluate` finds, which takes most of the time.")
    ] = True,
    learner: shared.Learner = None,
    attributes: shared.Attributes = None,
    fixes: shared.Fixes = None,
    history: shared.History = None,
    config: shared.Config = None,
) -> None:
    """Write one offline HTML page on the whole repository, or on a change."""
    from riskscan.experiments.backtest.evaluation import evaluate
    from riskscan.formats.report.page import Report, render
    from riskscan.git.repository import Repository
    from riskscan.ranking.inputs import Options
    from riskscan.ranking.model import shipped_prior
    from riskscan.ranking.plan.assembly import Extras, add_plan
    from riskscan.ranking.questions import Question, answer
    from riskscan.ranking.rank import Assessment, to_ranking
    from riskscan.ranking.workspace import Workspace

    repository = Repository.discover()
    question = Question(staged, base, head, commit, all)

    def gather(workspace: Workspace, assessment: Assessment) -> Report:
        is_whole = assessment.change.kind == "all"
        found = evaluate(workspace, shipped_prior(), whole_files=is_whole) if backtest else None
        ranking = add_plan(workspace, assessment, to_ranking(workspace, assessment), Extras(functions=True))
        return Report(repository.root.name, assessment.change.head, ranking, found)

    given = {"learner": learner, "attributes": attributes, "fixes": fixes, "history": history}
    with progress_bar() as progress:
        gathered = answer(
            repository,
            Question(all=True) if question == Question() else question,
            Options(given, config),
            gather,
            progress,
            uses_model_file=False,  # it holds no past to backtest on
        )
    note(*gathered.ranking.notes)
    write_report(render(gathered), output)
