"""Everything that is known of a history at one commit."""

import math
import struct
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from riskscan.git.objects import BlobReader
from riskscan.history.owners import Owners
from riskscan.history.timeline import Table, Timeline

YEAR = 365.25
HALF_YEAR = YEAR / 2
"""Whole files are learned from at the first mainline commit of each."""


def recency(then: float, day: float) -> float:
    """How much an event still counts on `day`: half as much for each year since."""
    weight: float = 0.5 ** ((day - then) / YEAR) if day > then else 1.0
    return weight


class Activity(NamedTuple):
    """Counts for a file or a group of files that halve in a year, as they stood on `day`."""

    day: float = 0
    edits: float = 0
    lines: float = 0
    """The square roots of the edits' new and moved lines, with which bugs grow more nearly than with the lines."""
    fixes: float = 0
    bugs: float = 0
    burst: float = 0
    """Edits again, but halving in two months, and each less for being one of many in its commit."""

    @lru_cache(maxsize=256)  # noqa: B019 (a commit asks for the same few to describe and to count each edit)
    def on(self, day: float) -> "Activity":
        then, edits, lines, fixes, bugs, burst = self
        left = recency(then, day)
        # Dates run a little backwards on merged branches; a long way back means that one date was false.
        latest = then if 0 < then - day < YEAR else day
        return Activity(latest, edits * left, lines * left, fixes * left, bugs * left, burst * left**6)


@dataclass
class FileRecord:
    """One file through all its renames."""

    born: float | None
    """None for a file older than the history that was read."""
    last_edited: float | None = None
    authors: dict[str, int] = field(default_factory=dict)
    fixes: list[int] = field(default_factory=list)
    """The positions of the commits that fixed it."""
    recent: list[int] = field(default_factory=list)
    """The positions of the last commits that changed it."""


class CommitRecord(NamedTuple):
    sha: str
    day: float
    first_edit: int
    edit_count: int
    request: int
    """The position of the pull request's merge, or the commit's own when it came in none."""

    @property
    def edits(self) -> range:
        return range(self.first_edit, self.first_edit + self.edit_count)


class EditRecord(NamedTuple):
    position: int
    day: float
    file: int
    path: str
    is_fix: bool = False
    is_buggy: bool = False
    changes_code: bool = False


@dataclass
class Totals:
    start: int
    size: int
    """The number of commits up to here, which is the next position."""
    tip: str = ""
    day: float = 0
    first_day: float = 0
    edits: int = 0
    files: int = 0
    fixes: int = 0
    fit_point: tuple[int, str, float] = (0, "", 0)
    """The size, commit and day at which a model was last due."""


class Label(NamedTuple):
    is_fix: bool
    message_says_fix: bool
    reason: str


class Ledger:
    def __init__(self, timeline: Timeline, blobs: BlobReader, start: int) -> None:
        self.timeline = timeline
        self.owners = Owners(timeline, blobs)
        self.commits = Table(timeline, "commit", CommitRecord._make, _page_of_number)
        self.labels = Table(timeline, "label", Label._make, _page_of_number)
        self.positions: Table[list[int]] = Table(timeline, "id", list, lambda digits: digits[:2])
        """Positions by the first seven digits of the commit's id."""
        self.edits = Table(timeline, "edit", EditRecord._make, _page_of_number)
        self.file_numbers = Table(timeline, "path", int)
        """A renamed file keeps its old path too, since other branches may still use it."""
        self.files = Table(timeline, "file", lambda fields: FileRecord(**fields), _page_of_number)
        self.activities = Table(timeline, "activity", Activity._make, _page_of_number)
        self._saved_totals = Table(timeline, "totals", lambda fields: Totals(**fields))
        self.totals = self._saved_totals.get("") or Totals(start, start)

    def save(self) -> None:
        self._saved_totals[""] = self.totals
        self.timeline.save(self.totals.tip)

    def position_of(self, prefix: str, before: float = math.inf) -> int | None:
        """The position of the commit whose id starts so, if it was read."""
        similar = self.positions.get(prefix[:7]) or ()
        found = [p for p in similar if p < before and self.commits[p].sha.startswith(prefix)]
        return found[0] if len(found) == 1 else None

    def activity(self, key: str | int, day: float) -> Activity:
        """For a file's number, or one of `groups_of` a path. The result is not to be changed."""
        found = self.activities.get(key) or Activity(day)
        return found if found.day == day else found.on(day)

    def count(
        self,
        file: int,
        path: str,
        day: float,
        edits: float = 0,
        lines: float = 0,
        fixes: float = 0,
        bugs: float = 0,
        burst: float = 0,
    ) -> None:
        for key in (file, *groups_of(path)):
            was = self.activity(key, day)
            self.activities[key] = Activity(
                was.day,
                was.edits + edits,
                was.lines + lines,
                was.fixes + fixes,
                was.bugs + bugs,
                was.burst + burst,
            )

    def log_numbers(self, log: str, *numbers: float) -> None:
        self.timeline.append(log, struct.pack(f"<{len(numbers)}f", *numbers))


def _page_of_number(key: int | str) -> int | str:
    """Neighbouring numbers are mostly wanted together. A group of files has a page to itself."""
    return key // 32 if isinstance(key, int) else key


class Groups(NamedTuple):
    """The keys under which a file's activity is also counted."""

    folder: str
    area: str
    """Everything below the first two folders of its path."""
    suffix: str
    repository: str = ""


@cache
def groups_of(path: str) -> Groups:
    *folders, name = path.split("/")
    return Groups("/".join(folders) + "/", "/".join((*folders[:2], "**")), "*." + name.rpartition(".")[2])


def author_key(author: str) -> str:
    """People change their address more often than their name."""
    return author.partition("<")[0].strip().casefold()
