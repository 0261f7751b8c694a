"""From what a user asked to the change that is meant, and its assessment."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from riskscan.errors import RiskscanError
from riskscan.git.repository import Repository
from riskscan.git.worktree import inner_repository
from riskscan.ranking import changes
from riskscan.ranking.changes import Change
from riskscan.ranking.gaps import FETCH_BLOBS
from riskscan.ranking.inputs import Inputs, Options, load_inputs, with_model
from riskscan.ranking.pull_requests import change_in_ci
from riskscan.ranking.rank import Assessment, assess
from riskscan.ranking.workspace import Workspace, in_workspace
from riskscan.workers import Progress, no_progress

Result = TypeVar("Result")


class Question(NamedTuple):
    """With nothing set: the change that a CI job is for, else all that is not yet on the default branch."""

    staged: bool = False
    base: str | None = None
    head: str | None = None
    commit: str | None = None
    all: bool = False


def answer(
    repository: Repository,
    question: Question,
    options: Options,
    present: Callable[[Workspace, Assessment], Result],
    progress: Progress = no_progress,
    *,
    uses_model_file: bool = True,
) -> Result:
    """Assess the change, and hand it to `present` while the workspace is open."""
    change, inputs = _resolve(repository, question, options)
    if uses_model_file:
        inputs = with_model(repository, inputs, options)
    may_widen = question == Question() and not inputs.trusted

    def work(workspace: Workspace) -> list[Result]:
        assessment = assess(workspace, change)
        is_empty = not assessment.scored and not assessment.candidates.skipped
        return [] if is_empty and may_widen and change.kind != "all" else [present(workspace, assessment)]

    if not (results := in_workspace(repository, inputs, change.learn_from, work, progress)):
        change = changes.whole_repository(repository)._replace(
            description="nothing changed, so the whole repository", is_fallback=True
        )
        results = in_workspace(repository, inputs, change.learn_from, work, progress)
    return results[0]


def with_history(
    repository: Repository,
    options: Options,
    work: Callable[[Workspace], Result],
    progress: Progress = no_progress,
) -> Result:
    """Run `work` on the history that a change made now would be judged by."""
    inputs = load_inputs(repository, options)
    tip = changes.learned_history(repository, inputs.settings.default_branch)

    def checked(workspace: Workspace) -> Result:
        require_history(workspace)
        return work(workspace)

    return in_workspace(repository, inputs, tip, checked, progress)


def require_history(workspace: Workspace) -> None:
    if workspace.gaps.is_everything:
        raise RiskscanError(f"This partial clone lacks the files of its history; run {FETCH_BLOBS}.")


def paths_from_root(repository: Repository, paths: Sequence[str], revision: str | None) -> list[str]:
    """Paths as typed in the current folder, as git names them. `revision` is the one asked about, if any."""
    named = []
    for path in paths:
        full = Path(os.path.abspath(path))
        if not full.is_relative_to(repository.root):
            full = full.resolve()
        if not full.is_relative_to(repository.root):
            raise RiskscanError(f"{path} is outside this repository; give a path inside {repository.root}.")
        named.append(full.relative_to(repository.root).as_posix())
        if inner := inner_repository(repository, named[-1], revision or "HEAD"):
            raise RiskscanError(
                f"{path} is in {inner}, a submodule or nested repository with a history of its own; "
                f"run riskscan in a checkout of {inner}."
            )
    return named


def _resolve(repository: Repository, question: Question, options: Options) -> tuple[Change, Inputs]:
    given = [
        f"--{name}"
        for name, value in question._asdict().items()
        if value not in (None, False) and name != "head"
    ]
    if len(given) > 1:
        raise RiskscanError(f"{' and '.join(given)} ask about different changes; give one of them.")
    if question.base is not None:
        change = changes.branch_change(repository, question.base, question.head or "HEAD")
        return change, load_inputs(repository, options, change.learn_from)
    if question.head is not None:
        raise RiskscanError("--head names the end of a pull request; give --base too.")
    if not given and (found := change_in_ci(repository, os.environ)):
        return found, load_inputs(repository, options, found.learn_from)
    inputs = load_inputs(repository, options)
    if question.commit is not None:
        return changes.commit_change(repository, question.commit), inputs
    if question.all:
        return changes.whole_repository(repository), inputs
    if question.staged and repository.is_bare:
        raise RiskscanError("A bare repository has nothing staged; use --commit, --base or --all.")
    choose = changes.index_change if question.staged else changes.unmerged_change
    return choose(repository, inputs.settings.default_branch), inputs
