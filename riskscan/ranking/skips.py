"""Which files are not ranked and why, and which skips a pull request may not bring about."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from riskscan.attributes.files import SourceFile
from riskscan.git.objects import BlobReader, TreeEntry, list_tree
from riskscan.git.patches import FileDiff
from riskscan.git.repository import Repository
from riskscan.git.worktree import attributes_set, is_repository
from riskscan.ranking.changes import Change
from riskscan.ranking.disguises import as_text
from riskscan.ranking.inputs import overruled_inputs
from riskscan.ranking.workspace import Workspace
from riskscan.source.languages import MAX_FILE_BYTES
from riskscan.source.measure import ABSENT, TOO_LARGE, is_binary
from riskscan.source.roles import GENERATED, VENDORED, looks_generated
from riskscan.text import plural

_LINGUIST = {"linguist-generated": GENERATED, "linguist-vendored": VENDORED}
_LINK = "symbolic link or submodule"
_NESTED = "nested repository"
_CONFLICT = "unresolved conflict"
_DELETED = "deleted"
_BINARY = "binary"
_BINARY_BEFORE = "binary or too large before this change"


def is_worth_reading(workspace: Workspace, path: str) -> bool:
    return _why_not_to_read(workspace, path) is None


def unread_reasons(workspace: Workspace, paths: Iterable[str]) -> dict[str, str]:
    """For the paths that `everything_staged` left out."""
    return {path: _why_not_to_read(workspace, path) or _CONFLICT for path in paths}


def _why_not_to_read(workspace: Workspace, path: str) -> str | None:
    file = Path(workspace.repository.root, path)
    if path.endswith("/"):  # git lists an untracked folder whole only when it is a repository
        return _NESTED
    if is_repository(file):
        return _LINK
    is_large = file.is_file() and not file.is_symlink() and file.stat().st_size > MAX_FILE_BYTES
    return workspace.roles.skip_reason(path) or (TOO_LARGE if is_large else None)


def conflicted_sources(workspace: Workspace, change: Change, reasons: dict[str, str]) -> list[str]:
    """The source files that only a conflict keeps from being judged."""
    conflicted = {
        path for path, why in reasons.items() if why == _CONFLICT and not workspace.roles.skip_reason(path)
    }
    if conflicted and change.old:  # a generated file, say, would not be judged once resolved either
        earlier = [entry for entry in list_tree(workspace.repository, change.old) if entry.path in conflicted]
        conflicted -= sort_out_tree(workspace, workspace.repository, earlier, None)[1].keys()
    if sources := sorted(conflicted):
        workspace.note(
            f"A conflict keeps {plural(len(sources), 'source file')} from being judged "
            f"({', '.join(sources[:5])}); resolve it, then `git add` the result."
        )
    return sources


def sort_out_tree(
    workspace: Workspace, view: Repository, entries: Sequence[TreeEntry], commit: str | None
) -> tuple[list[SourceFile], dict[str, str]]:
    """The source files among those of `commit`, or else of the index, and why each other one is skipped."""
    diffs = [FileDiff(path, path, [""], blob, not blob, b"") for path, blob in entries]
    reasons = skip_reasons(workspace, view, Change("all", "", commit, None, commit), diffs)
    return [SourceFile(*entry) for entry in entries if entry.path not in reasons], reasons


def skip_reasons(
    workspace: Workspace, view: Repository, change: Change, diffs: Sequence[FileDiff]
) -> dict[str, str]:
    roles, trusted = workspace.roles, workspace.trusted
    reasons = {}
    for diff in diffs:
        if diff.is_unmerged:
            reasons[diff.path] = _CONFLICT
        elif not diff.new_blob:
            reasons[diff.path] = _LINK if diff.is_link else _DELETED
        elif reason := roles.skip_reason(diff.path):
            reasons[diff.path] = reason
    remaining = [diff for diff in diffs if diff.path not in reasons]
    as_of = trusted or (None if change.uncommitted else change.head)
    marked = attributes_set(view, list(_LINGUIST), [diff.path for diff in remaining], as_of)
    blobs = workspace.blobs if view is workspace.repository else BlobReader(view, MAX_FILE_BYTES)
    for diff in remaining:
        if (content := blobs.read(diff.new_blob)) is None:
            reasons[diff.path] = ABSENT
        elif len(content) > MAX_FILE_BYTES:
            reasons[diff.path] = TOO_LARGE
        elif diff.patch is None or is_binary(content):
            reasons[diff.path] = _BINARY if is_binary(content) else _BINARY_BEFORE
        elif roles.is_included(diff.path):
            continue
        elif diff.path in marked:
            reasons[diff.path] = _LINGUIST[marked[diff.path]]
        # A pull request may not hide a file by marking it.
        elif looks_generated(content) and (
            not trusted or looks_generated(blobs.read(diff.old_blobs[0]) or b"")
        ):
            reasons[diff.path] = GENERATED
    return reasons


def distrust(
    workspace: Workspace, change: Change, diffs: list[FileDiff], reasons: dict[str, str]
) -> list[str]:
    """Take back, in `diffs` and `reasons`, the skips that a pull request brought about itself.

    Gives the source files that it made unreadable.
    """
    changed = {path for diff in diffs for path in (diff.old_path, diff.path)}
    if names := overruled_inputs(workspace.repository, workspace.inputs, change.head or "HEAD", changed):
        workspace.note(
            f"The change edits {', '.join(names[:5])}; until it is merged, the base's version counts."
        )

    doubted = {
        index: diff
        for index, diff in enumerate(diffs)
        if diff.path in reasons and reasons[diff.path] != _DELETED and diff.new_blob != diff.old_blobs[0]
    }
    before = [
        FileDiff(d.old_path, d.old_path, d.old_blobs, d.old_blobs[0], False, b"") for d in doubted.values()
    ]
    skipped_before = skip_reasons(workspace, workspace.repository, change, before)
    by_name = [diff.path for diff in doubted.values() if not workspace.roles.skip_reason(diff.path)]
    marked = attributes_set(workspace.repository, list(_LINGUIST), by_name, workspace.trusted)
    unjudged = []
    for index, diff in doubted.items():
        was_ranked = diff.old_path not in skipped_before
        is_source = diff.new_blob and not workspace.roles.skip_reason(diff.path) and diff.path not in marked
        was_the_same = diff.path == diff.old_path and skipped_before.get(diff.path) == reasons[diff.path]
        if was_ranked or (is_source and not was_the_same):
            has_lines = diff.patch and reasons[diff.path] not in (_LINK, TOO_LARGE)
            if readable := diff if has_lines else as_text(diff, workspace.blobs):
                diffs[index] = readable
                del reasons[diff.path]
            else:
                unjudged.append(diff.path)
    if unjudged:
        workspace.note(
            f"The change makes {plural(len(unjudged), 'source file')} unreadable ({', '.join(unjudged[:5])}), "
            "which crosses any fail-on; to allow it, add to `exclude` on the base branch."
        )
    return unjudged
