"""What each commit is, read from git once and then kept by its id."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from riskscan.git.diffs import Differ
from riskscan.git.graph import Header, read_headers, shallow_boundary
from riskscan.git.objects import missing_blobs
from riskscan.git.patches import FileDiff
from riskscan.git.repository import Repository
from riskscan.history.cache import Cache, Outdated, code_version, pack, unpack
from riskscan.history.edits import Edit, read_edits, read_merge_edit
from riskscan.history.messages.verdicts import Verdict, change_kind, judge_message
from riskscan.source.languages import MAX_FILE_BYTES, SUFFIXES
from riskscan.source.roles import NEVER_PRODUCTION, Roles
from riskscan.workers import in_parallel, worker_count

_FEWEST_PER_TASK = 200
_MOST_PER_TASK = 1500
_MISSING = "missing:"
_CAPITAL_IN_SUFFIX = "*.*[A-Z]*"
"""git's patterns mind the case of letters, but .C and .PY are source too."""
_CODE = ("git/diffs.py", "git/patches.py", "source/l*", "source/roles.py")
_OWN_CODE = (
    "history/commits.py",
    "history/edits.py",
    "history/hunks.py",
    "history/shapes.py",
    "history/lines.py",
    "history/messages/*",
)


class Commit(NamedTuple):
    sha: str
    parents: list[str]
    time: int
    author: str
    message: str
    verdict: Verdict
    kind: str
    other_paths: list[str]
    """The changed files that are not production source."""
    edits: list[Edit]

    @property
    def day(self) -> float:
        return self.time / 86400

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0][:200]

    @classmethod
    def from_fields(cls, fields: Sequence[Any]) -> "Commit":
        *header, verdict, kind, other_paths, edits = fields
        return cls._make(
            (*header, Verdict(*verdict), kind, other_paths, [Edit.from_fields(e) for e in edits])
        )


class CommitReader:
    def __init__(
        self, repository: Repository, cache: Cache, include: Sequence[str], exclude: Sequence[str]
    ) -> None:
        self.repository, self.roles = repository, Roles(include, exclude)
        self._patterns = (include, exclude)
        wanted = [*(f"*{suffix}" for suffix in SUFFIXES), _CAPITAL_IN_SUFFIX]
        wanted += _as_attribute_patterns([pattern for pattern in include if not pattern.startswith("!")])
        unwanted = _as_attribute_patterns([*(() if include else NEVER_PRODUCTION), *exclude])
        # An exception holds wherever it stands, since too much diffing does no harm.
        unwanted += _as_attribute_patterns([pattern for pattern in exclude if pattern.startswith("!")])
        self.differ = Differ(repository, wanted, MAX_FILE_BYTES, unwanted)
        self.boundary = shallow_boundary(repository)
        self.version = (code_version(*_CODE, *_OWN_CODE), include, exclude)
        self._space = cache.space("commits", self.version)
        if (missing := self.missing_blobs()) and missing != missing_blobs(repository, missing):
            raise Outdated

    def missing_blobs(self) -> set[str]:
        """The blobs that the object store lacked when commits were read."""
        return set(self._space.keys(_MISSING))

    def one(self, sha: str) -> Commit:
        return next(self.read([sha]))

    def read(self, shas: Sequence[str]) -> Iterator[Commit]:
        """The commits in order. Those not yet known are read on all cores, ahead of the caller."""
        # A shallow clone's oldest commits seem to add every file, so they are neither diffed nor kept.
        tasks = list(_tasks(self._space.lacking([sha for sha in shas if sha not in self.boundary])))
        results = in_parallel(partial(_read_commits, self.differ, *self._patterns), tasks)
        awaited = {task[0] for task in tasks}
        fresh: dict[str, bytes] = {}
        for sha in shas:
            if sha in awaited:
                fresh, absent = next(results)
                self._space.put_packed([*fresh.items(), *((_MISSING + blob, pack(True)) for blob in absent)])
            if sha in self.boundary:
                yield _without_diff(read_headers(self.repository, [sha])[0])
            else:
                yield Commit.from_fields(unpack(fresh[sha]) if sha in fresh else self._space.get(sha))


def production_diffs(diffs: Sequence[FileDiff], roles: Roles) -> list[FileDiff]:
    return [
        diff
        for diff in diffs
        if roles.skip_reason(diff.path) is None and (diff.new_blob or diff.old_blobs[0])
    ]


def _as_attribute_patterns(patterns: Sequence[str]) -> list[str]:
    """Unlike in .gitignore, a folder in .gitattributes does not stand for its files. A leading `!` is kept."""
    converted = []
    for each in (each for each in patterns if not each.startswith("#")):
        negation, pattern = ("!", each[1:].strip()) if each.startswith("!") else ("", each.strip())
        stem = pattern.rstrip("/")
        forms = [f"{stem}/**" if "/" in stem else f"**/{stem}/**", *([stem] if stem == pattern else [])]
        converted += [negation + json.dumps(form, ensure_ascii=False) for form in forms]
    return converted


def _tasks(shas: Sequence[str]) -> Iterator[Sequence[str]]:
    """Long ones, in which git unpacks less twice, and then short ones, so that the workers end together."""
    start = 0
    while start < len(shas):
        size = min(max((len(shas) - start) // (2 * worker_count()), _FEWEST_PER_TASK), _MOST_PER_TASK)
        yield shas[start : start + size]
        start += size


def _read_commits(
    differ: Differ, include: Sequence[str], exclude: Sequence[str], shas: Sequence[str]
) -> tuple[dict[str, bytes], set[str]]:
    """Each commit packed, and the blobs that were missing."""
    roles = Roles(include, exclude)
    # All the messages first: taking turns with the diffs, both would keep leaving the processor's caches.
    bare = {header.sha: _without_diff(header) for header in read_headers(differ.repository, shas)}
    commits = {}
    for merges in (False, True):
        group = [sha for sha, commit in bare.items() if (len(commit.parents) > 1) == merges]
        # Newest first, since a pack stores old versions as changes to newer ones.
        for sha, diffs in differ.commits(group[::-1], merges=merges):
            if any(_left_a_skipped_path(diff, roles) for diff in diffs):
                [(_, diffs)] = replace(differ, unwanted=()).commits([sha], merges=merges)
            commits[sha] = pack(_with_diff(bare[sha], diffs, roles))
    return commits, differ.missing


def _left_a_skipped_path(diff: FileDiff, roles: Roles) -> bool:
    """git withholds a renamed file's lines when either of its paths is unwanted."""
    if diff.patch is not None or diff.old_path == diff.path:
        return False
    return bool(roles.skip_reason(diff.old_path)) and not roles.skip_reason(diff.path)


def _without_diff(header: Header) -> Commit:
    return Commit(*header, judge_message(header.message, header.author), change_kind(header.message), [], [])


def _with_diff(commit: Commit, diffs: Sequence[FileDiff], roles: Roles) -> Commit:
    source = production_diffs(diffs, roles)
    edits = [read_merge_edit(diff) for diff in source] if len(commit.parents) > 1 else read_edits(source)
    others = [diff.path for diff in diffs if roles.skip_reason(diff.path)]
    return commit._replace(other_paths=others, edits=edits)
