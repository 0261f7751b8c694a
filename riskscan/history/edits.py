"""What one change does to each file's lines: which are new, which only moved, and which were rewritten."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from riskscan.git.patches import FileDiff, parse_combined, parse_hunks
from riskscan.history.hunks import ReadHunk, match_moves, match_strays
from riskscan.history.shapes import Shape, shapes_of
from riskscan.source.languages import language_of
from riskscan.source.roles import looks_generated


class Edit(NamedTuple):
    """One file in one change. Line numbers count from 0."""

    path: str
    old_path: str
    old_blob: str
    new_blob: str
    hunks: list[list[int]] | None
    """[old start, old count, new start, new count] each; None when git shows no lines."""
    kept: dict[str, list[list[int]]]
    """Added lines that existed before, by the blob they were in: [new line, old line] each."""
    moved: list[int]
    """Those of these new lines that came from another place."""
    rewritten: list[int]
    """Old lines of code that are gone."""
    beside: list[int]
    """Old lines that were moved, or that border on inserted code."""
    changes_code: bool
    adds_generated_mark: bool
    shape: Shape

    @classmethod
    def from_fields(cls, fields: Sequence[Any]) -> "Edit":
        return cls._make((*fields[:-1], Shape(*fields[-1])))


def read_edits(diffs: Sequence[FileDiff]) -> list[Edit]:
    """The edits of one change. They are read together because lines move between files."""
    if not diffs:
        return []
    files = []
    for diff in diffs:
        language = language_of(diff.path)
        files.append([ReadHunk(hunk, diff.old_blobs[0], language) for hunk in parse_hunks(diff.patch or b"")])
    match_moves([hunk for hunks in files for hunk in hunks])
    for hunks in files:
        if len(hunks) > 1:
            match_strays(hunks)
    shapes = shapes_of(files)
    return [_edit(*parts) for parts in zip(diffs, files, shapes, strict=True)]


def read_merge_edit(diff: FileDiff) -> Edit:
    """A file that a merge made from several versions. Only conflict resolutions are the merge's own lines."""
    hunks, taken = parse_combined(diff.patch or b"", len(diff.old_blobs))
    kept = defaultdict(list)
    for new_line, parent, old_line in taken:
        kept[diff.old_blobs[parent]].append([new_line, old_line])
    return _edit(diff, [], Shape())._replace(hunks=None if diff.patch is None else hunks, kept=dict(kept))


def _edit(diff: FileDiff, hunks: Sequence[ReadHunk], shape: Shape) -> Edit:
    kept = defaultdict(list)
    spans, moved, rewritten, beside = [], [], [], []
    for read in hunks:
        old_start, new_start, removed, added = read.hunk
        spans.append([old_start, len(removed), new_start, len(added)])
        for index, (blob, old_line) in read.sources.items():
            kept[blob].append([new_start + index, old_line])
        if read.moved:
            moved += [new_start + index for index in read.moved]
        code = read.old_code
        if gone := read.gone():
            rewritten += [old_start + index for index in gone]
        elif read.changes_code and (code or read.new_code):
            beside += [old_start + index for index in code] or [
                max(old_start - 1, 0),
                old_start + len(removed),
            ]
    is_marked = (
        bool(hunks) and hunks[0].hunk.new_start < 20 and looks_generated(b"\n".join(hunks[0].hunk.added[:40]))
    )
    return Edit(
        diff.path,
        diff.old_path,
        diff.old_blobs[0],
        diff.new_blob,
        None if diff.patch is None else spans,
        dict(kept),
        moved,
        rewritten,
        beside,
        any(read.changes_code for read in hunks),
        is_marked,
        shape,
    )
