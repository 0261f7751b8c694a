"""What a hook judges: the commit, the merge or the push that is about to be made."""

from collections.abc import Sequence
from typing import NamedTuple

from riskscan.git.graph import default_branch, merge_base
from riskscan.git.pending import (
    Update,
    changed_paths,
    commits_being_merged,
    outgoing,
    remote_branch_commit,
)
from riskscan.git.repository import Repository
from riskscan.ranking import changes
from riskscan.ranking.changes import Change
from riskscan.ranking.inputs import Inputs
from riskscan.ranking.rank import assess, to_ranking
from riskscan.ranking.results import Ranking
from riskscan.ranking.workspace import Workspace, in_workspace
from riskscan.source.roles import Roles
from riskscan.workers import Progress


class Pending(NamedTuple):
    change: Change
    paths: set[str]
    """The changed files that are this developer's to answer for."""


def pending_commit(repository: Repository, configured_branch: str | None) -> Pending:
    change = changes.staged_change(repository, configured_branch)
    staged = changed_paths(repository, None, None)
    if not change.head or not (merged := commits_being_merged(repository)):
        return Pending(change, staged)
    change = changes.as_merge(repository, change, merged)
    if change.old in merged:  # in catching up, what counts is our side of the files that both changed
        for commit in merged:
            staged &= changed_paths(repository, commit, None)
    return Pending(change, staged)


def pending_pushes(
    repository: Repository, updates: Sequence[Update], configured_branch: str | None
) -> list[Pending]:
    """One change for each different range of commits. A tag may name something that is not a commit."""
    default = default_branch(repository, configured_branch)
    found: dict[tuple[str | None, str], Pending] = {}
    for update in updates:
        if (tip := repository.find_commit(update.new)) and (push := _push(repository, update, tip, default)):
            found.setdefault((push.change.old, tip), push)
    return list(found.values())


def pending_range(repository: Repository, base: str, head: str) -> Pending:
    change = changes.branch_change(repository, base, head)
    return Pending(change, changed_paths(repository, change.old, change.head))


def rank_pending(
    repository: Repository, inputs: Inputs, pending: Pending, progress: Progress
) -> Ranking | None:
    """None when no source file is involved: such a change never waits for the history to be read."""
    roles = Roles(inputs.settings.include, inputs.settings.exclude)
    if all(roles.skip_reason(path) for path in pending.paths):
        return None

    def work(workspace: Workspace) -> Ranking:
        assessment = assess(workspace, pending.change, alerts_only=True)
        own = [each for each in assessment.scored if each.candidate.path in pending.paths]
        return to_ranking(workspace, assessment._replace(scored=own))

    return in_workspace(repository, inputs, pending.change.learn_from, work, progress)


def _push(
    repository: Repository, update: Update, tip: str, default: tuple[str, str] | None
) -> Pending | None:
    known = None
    if theirs := update.old and repository.find_commit(update.old):
        # What a rebase or a merge took from the published default branch is not this push's work.
        published = default and remote_branch_commit(repository, default[0])
        known = [theirs, published] if published else [theirs]
    commits, bases = outgoing(repository, tip, known)
    if not commits:
        return None
    fork = default and merge_base(repository, default[1], tip)
    if not bases:
        # A first push holds the whole history, in which every file is new. Judge only its newest work.
        if not (newest := fork if fork and fork != tip else repository.find_commit(f"{tip}^")):
            return None
        commits, bases = outgoing(repository, tip, [newest])
    old = fork if fork and fork in bases else bases[0]
    learn_from = default[1] if default and fork and fork not in commits else old
    name = update.name.removeprefix("refs/heads/").removeprefix("refs/tags/")
    paths = set.intersection(*(changed_paths(repository, base, tip) for base in bases))
    return Pending(Change("branch", f"the push of {name}", learn_from, old, tip), paths)
