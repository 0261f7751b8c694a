"""The files of a change with their attributes, ready to be scored."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from riskscan.attributes.edits import Occasion, edit_values
from riskscan.attributes.failures import PastChange
from riskscan.attributes.files import file_values
from riskscan.attributes.kin import stem_fix_rates
from riskscan.attributes.static import edit_static_values, file_static_values
from riskscan.errors import RiskscanError
from riskscan.git.graph import current_author, steps_to
from riskscan.git.objects import list_tree
from riskscan.git.patches import FileDiff
from riskscan.git.repository import GitError, Repository
from riskscan.git.worktree import everything_staged
from riskscan.history.commits import production_diffs
from riskscan.history.edits import Edit, read_edits
from riskscan.history.ledger import Ledger
from riskscan.ranking.changes import WORKING_TREE, Change
from riskscan.ranking.results import Skipped
from riskscan.ranking.skips import (
    conflicted_sources,
    distrust,
    is_worth_reading,
    skip_reasons,
    sort_out_tree,
    unread_reasons,
)
from riskscan.ranking.workspace import Workspace
from riskscan.source.measure import FileMetrics

_MOST_MESSAGES = 200
_LONGEST_WAIT_IN_DAYS = 90


class Candidate(NamedTuple):
    path: str
    blob: str
    values: dict[str, float]
    edit: Edit | None
    """None when whole files are ranked."""
    metrics: FileMetrics | None = None
    """None when static attributes are switched off."""
    patch: bytes = b""
    past_changes: Sequence[PastChange] = ()


class Candidates(NamedTuple):
    files: list[Candidate]
    skipped: list[Skipped]
    day: float
    author: str = ""
    unjudged: Sequence[str] = ()


def file_number(ledger: Ledger, file: Candidate) -> int | None:
    """None for a file without a past."""
    if file.edit and not file.edit.old_blob:
        return None
    return ledger.file_numbers.get(file.edit.old_path if file.edit else file.path)


def changed_files(
    workspace: Workspace, ledger: Ledger, change: Change, is_wanted: Callable[[Candidate], bool] | None = None
) -> Candidates:
    """`ledger` must have been carried to the commit that the change starts from.

    Files that `is_wanted` turns down, before lizard has seen them, are left out.
    """
    repository = workspace.repository
    nothing_unread: list[str] = []
    with (
        everything_staged(repository, lambda path: is_worth_reading(workspace, path))
        if change.uncommitted == WORKING_TREE
        else nullcontext((repository, nothing_unread))
    ) as (view, unread):
        diffs = _diffs(workspace, view, change)
        reasons = skip_reasons(workspace, view, change, diffs)
        unjudged = distrust(workspace, change, diffs, reasons) if workspace.trusted else []
        reasons |= unread_reasons(workspace, unread)
        unjudged += conflicted_sources(workspace, change, reasons)
        diffs = [diff for diff in diffs if not diff.is_unmerged]  # or they would count as lines removed
        production = {diff.path for diff in production_diffs(diffs, workspace.roles)}
        read = read_edits([diff for diff in diffs if diff.path in production or diff.path not in reasons])
        edits = [edit for edit in read if edit.path not in reasons]
        occasion = _occasion(workspace, change)
        rows = edit_values(
            ledger, edits, occasion if workspace.knows_authors else occasion._replace(author="")
        )
        patches = {diff.path: diff.patch or b"" for diff in diffs}
        files = [
            Candidate(edit.path, edit.new_blob, values, edit, patch=patches[edit.path])
            for edit, values in zip(edits, rows, strict=True)
        ]
        files = _measured(workspace, view, list(filter(is_wanted, files)))
    return Candidates(
        files, [Skipped(*item) for item in sorted(reasons.items())], occasion.day, occasion.author, unjudged
    )


def all_files(
    workspace: Workspace, ledger: Ledger, commit: str | None, meanwhile: Callable[[], object]
) -> Candidates:
    entries = list_tree(workspace.repository, commit) if commit else []
    sources, reasons = sort_out_tree(workspace, workspace.repository, entries, commit)
    rows = file_values(ledger, sources)
    # A reason rests on this. It is no model input, so past trees go without it.
    stems = stem_fix_rates(
        [file.path for file in sources],
        [row["past_fixes"] for row in rows],
        [row["file_lines"] for row in rows],
    )
    files = [
        Candidate(*file, row | {"stem_fix_rate": stem}, None)
        for file, row, stem in zip(sources, rows, stems, strict=True)
    ]
    skipped = [Skipped(*item) for item in sorted(reasons.items())]
    return Candidates(
        _measured(workspace, workspace.repository, files, meanwhile), skipped, ledger.totals.day
    )


def _diffs(workspace: Workspace, view: Repository, change: Change) -> list[FileDiff]:
    new = None if change.uncommitted else change.head
    try:
        return workspace.commits.differ.in_view(view).between(change.old, new)
    except GitError:
        if not workspace.gaps.commits:
            raise
        ends = " ".join(commit[:12] for commit in (change.old, new) if commit)
        raise RiskscanError(
            f"This partial clone lacks files that the change touches; `git diff --stat {ends}` downloads them."
        ) from None


def _occasion(workspace: Workspace, change: Change) -> Occasion:
    """The date comes from a commit, never the clock, so that the same change always gets the same score."""
    repository = workspace.repository
    day = workspace.commits.one(change.head).day if change.head else 0
    # A false date would make every past fix look old.
    if change.learn_from and (workspace.trusted or change.kind == "branch"):
        day = min(day, workspace.commits.one(change.learn_from).day + _LONGEST_WAIT_IN_DAYS)
    if change.kind == "staged" or not change.head:
        return Occasion(day, current_author(repository))
    shas = [change.head]
    if change.kind == "branch":
        shas = [step.sha for step in steps_to(repository, change.head, change.old)][-_MOST_MESSAGES:] or shas
    # The commit that wrote most speaks for a branch.
    commit = max(
        workspace.commits.read(shas),
        key=lambda each: sum(edit.shape.new_lines + 1 for edit in each.edits if len(each.parents) < 2),
    )
    claim = workspace.rules.final_claim(commit)
    return Occasion(day, commit.author, commit, claim.says_fix)


def _measured(
    workspace: Workspace,
    view: Repository,
    files: list[Candidate],
    meanwhile: Callable[[], object] | None = None,
) -> list[Candidate]:
    settings = workspace.settings
    # With too few fixes, log-nb falls back on a model of functions.
    if "static" not in settings.attributes and not settings.functions and settings.learner != "log-nb":
        return files
    workspace.measurements.prepare(((file.path, file.blob) for file in files), view, meanwhile)
    measured = []
    for file in files:
        metrics = workspace.measurements.of(file.path, file.blob)
        static = (
            edit_static_values(metrics, file.edit.hunks or ()) if file.edit else file_static_values(metrics)
        )
        measured.append(file._replace(values=file.values | static, metrics=metrics))
    return measured
