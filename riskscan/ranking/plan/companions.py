"""Files that nearly always change together with those of a change, but are not in it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from riskscan.history.commits import Commit
from riskscan.history.ledger import CommitRecord, Ledger
from riskscan.ranking.results import NotChanged
from riskscan.source.languages import language_of

_CHANGELOG = re.compile(
    r"(?:^|/)(?:change[-_]?logs?|changes|history|news|releases?|release[-_]?notes|relnotes|whats[-_]?new)(?:[-_./]|$)",
    re.IGNORECASE,
)
_LOCK_FILE = re.compile(
    r"(?:[-.]lock\.(?:json|ya?ml|hcl)|\.lock(?:b|file)?|\bgo(?:\.work)?\.sum|shrinkwrap\.json|Package\.resolved|\bpylock\.toml)$"
)


class Rule(NamedTuple):
    """When a habit is firm enough to warn of. benchmarks/missing_files.py measures the choices."""

    least_together: int = 5
    least_share: float = 0.9
    windows: tuple[int, ...] = (10, 20)
    largest_commit: int = 10
    """A sweep through more files than this ties none of them to another."""


class PastCommit(NamedTuple):
    paths: frozenset[str]
    names: Mapping[int, str]
    """What each source file, by its number, was called then."""

    @classmethod
    def of(cls, ledger: Ledger, record: CommitRecord, commit: Commit) -> "PastCommit":
        edits = enumerate(commit.edits, record.first_edit)
        return cls(paths_of(commit), {ledger.edits[number].file: edit.path for number, edit in edits})


def paths_of(commit: Commit) -> frozenset[str]:
    return frozenset((*commit.other_paths, *(edit.path for edit in commit.edits)))


def missing_companions(
    pasts: Mapping[tuple[str, int], Sequence[PastCommit]],
    changed: Collection[str],
    exists: Callable[[str], bool],
    rule: Rule,
) -> list[NotChanged]:
    """Firmest first. `pasts` has, by each changed file's path and number, its last commits, oldest first."""
    habits = [habit for file, past in pasts.items() for habit in _habits(*file, past, rule)]
    habits.sort(key=lambda habit: (-habit.together / (habit.changes + 2), habit.path, habit.changed_with))
    firmest: dict[str, NotChanged] = {}
    for habit in habits:
        if habit.path not in changed:
            firmest.setdefault(habit.path, habit)
    return [habit for path, habit in firmest.items() if not is_bookkeeping(path) and exists(path)]


def is_bookkeeping(path: str) -> bool:
    """Whether this is a changelog or a lock file, which follow every change without being part of it."""
    return bool(_LOCK_FILE.search(path) or (_CHANGELOG.search(path) and not language_of(path)))


def _habits(path: str, number: int, past: Sequence[PastCommit], rule: Rule) -> Iterator[NotChanged]:
    for window in rule.windows:
        commits = past[-window:]
        # Another file may have taken this one's former name.
        focused = Counter(
            other
            for paths, names in commits
            if len(paths) <= rule.largest_commit
            for other in paths - {names.get(number)}
        )
        for other, count in focused.items():
            if count >= max(rule.least_together, rule.least_share * len(commits)):
                together = sum(other in paths and other != names.get(number) for paths, names in commits)
                yield NotChanged(other, path, together, len(commits))
