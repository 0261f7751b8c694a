"""The files that are measured, and the units that they make: the rows of the table."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from riskscan.attributes.files import SourceFile
from riskscan.errors import RiskscanError
from riskscan.git.objects import list_index, list_tree
from riskscan.git.presence import commits_beyond
from riskscan.git.repository import Repository
from riskscan.git.worktree import everything_staged
from riskscan.ranking.rank import is_within
from riskscan.ranking.results import Skipped
from riskscan.ranking.skips import is_worth_reading, sort_out_tree, unread_reasons
from riskscan.ranking.workspace import Workspace
from riskscan.source.measure import FunctionMetrics
from riskscan.source.roles import Roles


class Period(NamedTuple):
    """The part of the history whose changes and test runs count."""

    since: str | None = None
    """The commit after which it starts."""
    end: float = math.inf
    """Seconds since 1970."""

    def includes(self, scope: "Scope") -> Callable[[str], bool]:
        if not self.since or not scope.commit:
            return lambda commit: True
        return set(commits_beyond(scope.workspace.repository, [scope.commit], self.since)).__contains__


class Scope(NamedTuple):
    workspace: Workspace
    view: Repository
    """Holds the blobs of `files`, the uncommitted ones too."""
    commit: str | None
    """The commit that is measured, or on which the working tree rests. None when there is no commit."""
    files: list[SourceFile]
    skipped: list[Skipped]
    period: Period = Period()


class Unit(NamedTuple):
    path: str
    """A file's path, or a component's name."""
    files: list[SourceFile]
    function: FunctionMetrics | None = None


@contextmanager
def open_scope(workspace: Workspace, commit: str | None, paths: Sequence[str]) -> Iterator[Scope]:
    """The source files within `paths`: those of `commit` or, without one, as they are now."""
    repository = workspace.repository
    is_now = commit is None and not repository.is_bare
    commit = commit or workspace.tip
    nothing_unread: list[str] = []
    with (
        everything_staged(
            repository, lambda path: is_within(path, paths) and is_worth_reading(workspace, path)
        )
        if is_now
        else nullcontext((repository, nothing_unread))
    ) as (view, unread):
        entries = list_index(view) if is_now else list_tree(repository, commit) if commit else []
        reasons = unread_reasons(workspace, (path for path in unread if is_within(path, paths)))
        entries = [entry for entry in entries if is_within(entry.path, paths) and entry.path not in reasons]
        files, skipped = sort_out_tree(workspace, view, sorted(entries), None if is_now else commit)
        reasons |= skipped
        for path in paths:
            if path != "." and not any(is_within(p, [path]) for p in (*reasons, *(f.path for f in files))):
                place = "here, or git ignores it" if is_now else f"in {(commit or 'HEAD')[:7]}"
                raise RiskscanError(f"There is no file at {path} {place}; check the path.")
        yield Scope(workspace, view, commit, files, [Skipped(*item) for item in sorted(reasons.items())])


def units_of(scope: Scope, level: str) -> list[Unit]:
    if level == "file":
        return [Unit(file.path, [file]) for file in scope.files]
    if level == "component":
        return _components(scope)
    measurements = scope.workspace.measurements
    measurements.prepare(scope.files, scope.view)
    return [
        Unit(file.path, [file], function)
        for file in scope.files
        for function in sorted(measurements.of(*file).functions, key=lambda function: function.start)
    ]


def _components(scope: Scope) -> list[Unit]:
    """A file is in the first component whose patterns match it, or else in its folder."""
    matchers = {}
    for name, patterns in scope.workspace.settings.components.items():
        try:
            matchers[name] = Roles(include=patterns).is_included
        except RiskscanError as error:
            raise RiskscanError(
                f"The component '{name}' has a bad pattern ({error.__cause__}); write it as in .gitignore."
            ) from None
    members: dict[str, list[SourceFile]] = defaultdict(list)
    for file in scope.files:
        folder = file.path.rpartition("/")[0] or "."
        members[next((name for name, holds in matchers.items() if holds(file.path)), folder)].append(file)
    return [Unit(*item) for item in sorted(members.items())]
