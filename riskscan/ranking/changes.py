"""Which change is asked about, and which history may be learned from."""

from collections.abc import Sequence
from typing import NamedTuple

from riskscan.errors import RiskscanError
from riskscan.git.graph import default_branch, merge_base, read_headers, shallow_boundary
from riskscan.git.pending import commits_being_merged, upstream_commit
from riskscan.git.repository import Repository

INDEX = "index"
WORKING_TREE = "working tree"


class Change(NamedTuple):
    kind: str
    """What it is compared with: a "commit", a "staged" change, a "branch", or "all" files."""
    description: str
    learn_from: str | None
    old: str | None
    head: str | None
    """The last commit of the change, or the one on which its uncommitted part rests."""
    uncommitted: str | None = None
    """INDEX or WORKING_TREE, when the change ends there."""
    branch_tip: str | None = None
    """The pull request's own last commit, when `head` is a CI system's trial merge of it."""
    is_fallback: bool = False
    """The whole repository stands in for a change, as there is none."""


def staged_change(repository: Repository, configured_branch: str | None) -> Change:
    head = repository.find_commit("HEAD")
    _, learn_from, _ = _mainline(repository, configured_branch, head)
    return Change("staged", "the staged change", learn_from, head, head, INDEX)


def index_change(repository: Repository, configured_branch: str | None) -> Change:
    """The staged change, with all that a merge in progress brings in."""
    change = staged_change(repository, configured_branch)
    head, tip = change.head, change.learn_from
    if not head or not tip or not (merged := commits_being_merged(repository)):
        return change
    change = change._replace(description="the staged merge")
    # Commits of the default branch that are part of the change may not be learned from.
    fork = merge_base(repository, tip, head)
    if merge_base(repository, tip, head, *merged) != fork:
        return change._replace(learn_from=fork)
    return change


def unmerged_change(repository: Repository, configured_branch: str | None) -> Change:
    """Everything that is not yet on the default branch. A merge in progress counts as made."""
    head, merged = repository.find_commit("HEAD"), commits_being_merged(repository)
    name, learn_from, fork = _mainline(repository, configured_branch, head, merged)
    end = None if repository.is_bare else WORKING_TREE
    if fork != head:
        return Change("branch", f"the changes not yet on {name}", learn_from, fork, head, end)
    change = Change("staged", "the uncommitted changes", learn_from, head, head, end)
    return as_merge(repository, change, merged) if merged else change


def as_merge(repository: Repository, change: Change, merged: Sequence[str]) -> Change:
    """An uncommitted change that merges these commits into HEAD."""
    # A merge lands a branch, so it is judged as that branch's pull request would be.
    change = change._replace(kind="branch", description="this merge")
    shared = [tip for tip in (change.learn_from, upstream_commit(repository)) if tip]
    for commit in merged:
        if not any(merge_base(repository, commit, tip) == commit for tip in shared):
            return change._replace(head=commit)
    # Unless it only catches up with others' work: then it starts from their side.
    return change._replace(old=merged[0])


def branch_change(repository: Repository, base: str, head: str) -> Change:
    if shallow_boundary(repository) and not repository.find_commit(base):
        remote, _, branch = base.partition("/")
        fetch = f" origin {branch}:refs/remotes/{base}" if remote == "origin" and branch else ""
        raise RiskscanError(f"'{base}' is not in this shallow clone; run `git fetch --unshallow{fetch}`.")
    base_commit, head_commit = repository.resolve(base), repository.resolve(head)
    if (fork := merge_base(repository, base_commit, head_commit)) is None:
        if shallow_boundary(repository):
            raise RiskscanError(
                f"This clone is too shallow to hold the merge base of {base} and {head}; run `git fetch --unshallow`."
            )
        raise RiskscanError(f"{base} and {head} share no history; give a base that {head} branched from.")
    return Change("branch", f"{_short(base)}...{_short(head)}", base_commit, fork, head_commit)


def commit_change(repository: Repository, revision: str) -> Change:
    commit = repository.resolve(revision)
    if commit in shallow_boundary(repository):
        raise RiskscanError(
            f"This shallow clone lacks the parent of {revision}; run `git fetch --unshallow`."
        )
    parents = read_headers(repository, [commit])[0].parents
    parent = parents[0] if parents else None
    return Change("branch" if len(parents) > 1 else "commit", f"commit {commit[:7]}", parent, parent, commit)


def whole_repository(repository: Repository) -> Change:
    head = repository.find_commit("HEAD")
    return Change("all", "the whole repository", head, None, head)


def learned_history(repository: Repository, configured_branch: str | None) -> str | None:
    """The commit whose history a change made now would be judged by."""
    return _mainline(repository, configured_branch, repository.find_commit("HEAD"))[1]


def _mainline(
    repository: Repository, configured: str | None, head: str | None, merged: Sequence[str] = ()
) -> tuple[str, str | None, str | None]:
    """The default branch's name and tip, and where HEAD left it. Without one, HEAD stands in."""
    if (
        head
        and (found := default_branch(repository, configured))
        and (fork := merge_base(repository, found[1], head, *merged))
    ):
        return *found, fork
    return "HEAD", head, head


def _short(revision: str) -> str:
    return (
        revision[:7] if len(revision) in (40, 64) and set(revision) <= set("0123456789abcdef") else revision
    )
