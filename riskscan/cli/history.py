"""Working on the learned history from a command. Import it late, as it loads the model's code."""

from collections.abc import Callable
from typing import TypeVar

from riskscan.cli.output import note, progress_bar
from riskscan.git.repository import Repository
from riskscan.ranking.inputs import Options
from riskscan.ranking.questions import with_history
from riskscan.ranking.workspace import Workspace

Result = TypeVar("Result")


def from_history(repository: Repository, options: Options, work: Callable[[Workspace], Result]) -> Result:
    """With a progress bar while it runs, and its notes afterwards."""
    with progress_bar() as progress:
        result, notes = with_history(
            repository, options, lambda workspace: (work(workspace), workspace.notes), progress
        )
    note(*notes)
    return result
