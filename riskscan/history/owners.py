"""Which edit wrote each line of each blob. Keyed by blob, this holds across branches, merges and renames."""

import sys
from array import array
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from riskscan.git.objects import BlobReader
from riskscan.history.edits import Edit
from riskscan.history.timeline import Table, Timeline
from riskscan.source.roles import looks_generated

UNKNOWN = 0
"""The owner of lines older than the history that was read. Edits count from 1."""

_MOVER = 1 << 32
"""A line's mark is its owner, plus this many times the edit that last moved it."""
_LOW_HALF = int(sys.byteorder == "big")
_LONGEST_CHAIN = 24
_BLOBS_IN_MEMORY = 4000


class Version(NamedTuple):
    """A blob, as the lines spliced into its parent. Runs are [mark, count, mark, count, ...]."""

    parent: str
    splices: list[tuple[int, int, list[int]]]
    """(old start, old count, runs) each."""
    whole: list[int] | None
    """The runs of the whole blob, kept now and then so that no chain of parents gets long."""
    depth: int
    length: int
    is_generated: bool


class Owners:
    def __init__(self, timeline: Timeline, blobs: BlobReader) -> None:
        self.versions = Table(timeline, "blob", Version._make)
        self._blobs = blobs
        self._recent: OrderedDict[str, array[int]] = OrderedDict()

    def knows(self, blob: str) -> bool:
        return self.versions.get(blob) is not None

    def version(self, blob: str) -> Version:
        """A blob that no edit has explained is read, to learn its length."""
        if (version := self.versions.get(blob)) is None:
            content = (self._blobs.read(blob) if blob else None) or b""
            length = content.count(b"\n") + (content[-1:] not in b"\n")
            version = Version("", [], [UNKNOWN, length], 0, length, looks_generated(content))
            self.versions[blob] = version
        return version

    def of(self, blob: str) -> Sequence[int]:
        """The owner of each line."""
        return memoryview(self._lines(blob)).cast("B").cast("i")[_LOW_HALF::2]

    def among(self, blob: str, spans: Iterable[tuple[int, int]]) -> set[int]:
        """The known owners of the lines in these spans, each a start and an end."""
        marks, found = self._lines(blob), set[int]()
        for start, end in spans:
            found.update(marks[start:end])
        return {mark % _MOVER for mark in found} - {UNKNOWN}

    def movers(self, blob: str, lines: Sequence[int]) -> list[int]:
        """For each of these lines that has been moved, the edit that moved it last."""
        marks = self._lines(blob)
        return [marks[line] // _MOVER for line in lines if line < len(marks) and marks[line] >= _MOVER]

    def _lines(self, blob: str) -> "array[int]":
        if (owners := self._recent.get(blob)) is None:
            version = self.version(blob)
            if version.whole is None:
                owners = _splice(self._lines(version.parent), version.splices)
            else:
                owners = _splice(array("q"), [(0, 0, version.whole)])
            self._keep(blob, owners)
        return owners

    def apply(self, edit: Edit, owner: int, *, is_ignored: bool) -> None:
        """Give the edit's new lines to `owner`. Of two edits that make the same blob, the earlier keeps it."""
        if edit.hunks is None or self.knows(edit.new_blob) or not edit.new_blob:
            return
        old, parent = self._lines(edit.old_blob), self.version(edit.old_blob)
        kept: dict[int, int] = {}
        for blob, pairs in edit.kept.items():
            source = self._lines(blob)
            kept |= {new_line: source[line] for new_line, line in pairs if line < len(source)}
        for line in () if is_ignored else edit.moved:
            kept[line] = kept.get(line, UNKNOWN) % _MOVER + owner * _MOVER
        if self.knows(edit.new_blob):  # it was its own source, as in a rename, and may not be its own parent
            return
        splices = []
        for old_start, old_count, new_start, new_count in edit.hunks:
            # A commit that blame ignores leaves its lines to the owners of those they replace.
            heirs = (old[old_start : old_start + old_count] if is_ignored else None) or [owner]
            if len(heirs) == 1 and kept.keys().isdisjoint(range(new_start, new_start + new_count)):
                runs = [heirs[0], new_count] if new_count else []
            else:
                runs = _runs(
                    [kept.get(new_start + i, heirs[i * len(heirs) // new_count]) for i in range(new_count)]
                )
            splices.append((old_start, old_count, runs))
        new = _splice(old, splices)
        depth = (parent.depth + 1) % _LONGEST_CHAIN
        is_generated = parent.is_generated or edit.adds_generated_mark
        whole = None if depth else _runs(new)
        self.versions[edit.new_blob] = Version(edit.old_blob, splices, whole, depth, len(new), is_generated)
        self._recent.pop(parent.parent, None)  # the old blob itself is still needed to trace a fix
        self._keep(edit.new_blob, new)

    def rewind(self, blob: str, lines: Sequence[int]) -> Iterator[tuple[str, list[int]]]:
        """Where these lines were in the blob and in each earlier version. An added line goes to its gap."""
        lines = list(lines)
        while blob:
            yield blob, lines
            version = self.version(blob)
            blob, lines = version.parent, [_line_before(line, version.splices) for line in lines]

    def _keep(self, blob: str, owners: "array[int]") -> None:
        self._recent[blob] = owners
        if len(self._recent) > _BLOBS_IN_MEMORY:
            self._recent.popitem(last=False)


def _runs(owners: Sequence[int]) -> list[int]:
    return [number for owner, run in groupby(owners) for number in (owner, len(list(run)))]


def _splice(old: "array[int]", splices: Sequence[tuple[int, int, list[int]]]) -> "array[int]":
    new, done = array("q"), 0
    for start, count, runs in splices:
        new += old[done:start]
        for index in range(0, len(runs), 2):
            new.fromlist([runs[index]] * runs[index + 1])
        done = start + count
    new += old[done:]
    return new


def _line_before(line: int, splices: Sequence[tuple[int, int, list[int]]]) -> int:
    growth = 0
    for start, count, runs in splices:
        if line < start + growth:
            break
        added = sum(runs[1::2])
        if line < start + growth + added:
            return start + min(line - start - growth, max(count - 1, 0))
        growth += added - count
    return line - growth
