"""Parsing what `git diff-tree --raw -p` prints. Line numbers count from 0 here."""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from riskscan.errors import RiskscanError
from riskscan.git.repository import decode, encode

MOST_BYTES = 128 << 20
MOST_LINES = 3_000_000
_INDEX_LINE = re.compile(rb"\nindex ([0-9a-f,]+)\.\.([0-9a-f]+)")
_HUNK_HEAD = re.compile(rb"\n@@ -(\d+)(?:,\d+)? \+(\d+).*")
_NO_NEWLINE = re.compile(rb"\n\\.*")
_COMBINED_START = re.compile(rb" [-+](\d+),")


class TooLarge(RiskscanError):
    """One diff is past the limits. A small repository can hold one large blob under any number of names."""


class FileDiff(NamedTuple):
    path: str
    old_path: str
    old_blobs: list[str]
    """The file in each parent; empty text where it was absent, a link or a submodule."""
    new_blob: str
    is_link: bool
    """The path is now a symbolic link or a submodule."""
    patch: bytes | None
    """None when git shows no lines: the file is binary, too large or unreadable."""
    is_unmerged: bool = False
    """The index holds a conflict there, and so no new blob."""


class Hunk(NamedTuple):
    old_start: int
    new_start: int
    removed: list[bytes]
    added: list[bytes]


def parse_commits(pieces: Iterable[bytes]) -> Iterator[tuple[str, list[FileDiff]]]:
    """Commits framed as `%x00%H`. File content always follows a prefix, so no line of it starts with NUL."""
    unread = bytearray()
    for piece in pieces:
        searched = max(len(unread) - 1, 0)
        unread += piece
        while (end := unread.find(b"\n\0", searched)) >= 0:
            yield _parse_commit(unread[: end + 1])
            del unread[: end + 1]
            searched = 0
        _require(len(unread) <= MOST_BYTES)
    if unread:
        yield _parse_commit(unread)


def _parse_commit(section: bytearray) -> tuple[str, list[FileDiff]]:
    _require(
        len(section) <= MOST_BYTES and (len(section) <= MOST_LINES or section.count(b"\n") <= MOST_LINES)
    )
    sha, _, diff = bytes(section).partition(b"\n")
    return sha[1:].decode(), parse_diff(diff)


def _require(is_within_limits: bool) -> None:
    if not is_within_limits:
        raise TooLarge(
            f"The change's diff is over the limit of {MOST_LINES:,} lines or {MOST_BYTES >> 20} MiB; "
            "rank it in parts, or use --all."
        )


def parse_diff(diff: bytes) -> list[FileDiff]:
    """Paths come from the raw records, which are unambiguous; blob ids tie each to its patch."""
    records, *sections = diff.split(b"\ndiff --")
    if b" U\t" in records:  # git names each conflict again, among the patches
        sections = [section.partition(b"\n* Unmerged path ")[0] for section in sections]
    patches = {}
    for section in sections:
        header, mark, hunks = section.partition(b"\n@@")
        if b"\nBinary files " not in header and (index := _INDEX_LINE.search(header)):
            patches[index[1].partition(b",")[0].decode(), index[2].decode()] = mark + hunks

    files = []
    for record in decode(records).split("\n"):
        if not record.startswith(":"):
            continue
        summary, *paths = record.split("\t")
        fields = summary.lstrip(":").split()  # each side's mode, each side's id, and a status
        sides = len(fields) // 2
        old = [fields[sides + side] if fields[side].startswith("100") else "" for side in range(sides)]
        new, absent = old.pop(), "0" * len(fields[sides])
        patch = b"" if old[0] == new else patches.get((old[0] or absent, new or absent))
        is_link = not new and fields[sides - 1] != "000000"
        path, old_path = _unquote(paths[-1]), _unquote(paths[0])
        files.append(FileDiff(path, old_path, old, new, is_link, patch, fields[-1] == "U"))
    return files


def parse_hunks(patch: bytes) -> list[Hunk]:
    """The hunks of a patch that has no context lines."""
    parts = _HUNK_HEAD.split(_NO_NEWLINE.sub(b"", patch.rstrip(b"\n")))
    hunks = []
    for old_start, new_start, lines in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        before, *added = lines.split(b"\n+")
        removed = before.split(b"\n-")[1:]
        # Where a side has no lines, git names the line before the gap.
        hunks.append(Hunk(int(old_start) - bool(removed), int(new_start) - bool(added), removed, added))
    return hunks


def parse_combined(patch: bytes, parents: int) -> tuple[list[list[int]], list[tuple[int, int, int]]]:
    """A merge's patch, as its hunks against the first parent and the added lines that another parent has.

    Hunks are [old start, old count, new start, new count]; lines are (new line, parent, line there).
    The patch needs context: without it git hides unchanged lines in the middle of a hunk.
    """
    hunks: list[list[int]] = []
    taken = []
    for section in patch.split(b"\n@@")[1:]:
        head, *lines = section.split(b"\n")
        *old, new = (max(int(start) - 1, 0) for start in _COMBINED_START.findall(head)[: parents + 1])
        for line in lines:
            if not line or line.startswith(b"\\"):
                continue
            is_lost, holders = _read_marks(line[:parents])
            if is_lost == (0 in holders):
                if not hunks or (hunks[-1][0] + hunks[-1][1], hunks[-1][2] + hunks[-1][3]) != (old[0], new):
                    hunks.append([old[0], 0, new, 0])
                hunks[-1][1 if is_lost else 3] += 1
                if holders and not is_lost:
                    taken.append((new, holders[0], old[holders[0]]))
            for parent in holders:
                old[parent] += 1
            new += not is_lost
    return hunks, taken


@lru_cache(maxsize=64)
def _read_marks(marks: bytes) -> tuple[bool, list[int]]:
    """Whether the merge lost a line, and which parents have it."""
    is_lost = b"-" in marks
    return is_lost, [parent for parent, mark in enumerate(marks) if mark == ord("-" if is_lost else " ")]


def _unquote(path: str) -> str:
    return decode(codecs.escape_decode(encode(path[1:-1]))[0]) if path.startswith('"') else path
