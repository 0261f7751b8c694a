"""Herzig's table for one release: what led up to its tag, and the defects before and after."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from riskscan.errors import RiskscanError
from riskscan.experiments.metrics.groups import Columns
from riskscan.experiments.metrics.outcomes import Outcomes, ledger_after
from riskscan.experiments.metrics.scope import Scope, Unit
from riskscan.git.presence import commits_beyond
from riskscan.git.repository import Repository
from riskscan.git.tags import Ref, list_tags, refs_containing
from riskscan.history.commits import Commit
from riskscan.history.labels import diff_objection
from riskscan.history.ledger import YEAR
from riskscan.history.recorder import LARGEST_TRACED_FIX
from riskscan.ranking.paper.later_fixes import LaterFixes
from riskscan.ranking.workspace import Workspace

PRE_RELEASE, POST_RELEASE = "pre_release_defects", "post_release_defects"
_VERSION = re.compile(r"(?P<prefix>.*?)(?P<numbers>\d{1,9}(?:[._-]\d{1,9})+|\d{1,9}$)(?P<suffix>.*)")
_PRERELEASE = re.compile(r"rc|alpha|beta|dev|pre|snapshot|^[.-]?[abm]\d", re.IGNORECASE)
_PICKED = re.compile(r"\(cherry picked from commit ([0-9a-f]{40,64})\)")
_REQUEST_NUMBERS = re.compile(r"(?: ?\(#\d+\))+$")


class Release(NamedTuple):
    tag: Ref
    previous: Ref | None


def find_release(repository: Repository, name: str) -> Release:
    """The previous release has the same prefix and the next lower version, and is no release candidate."""
    tags = {tag.name: tag for tag in list_tags(repository)}
    if not (tag := tags.get(name.removeprefix("refs/tags/"))):
        raise RiskscanError(
            f"There is no tag '{name}'; `git tag` lists them, and `git fetch --tags` gets more."
        )
    tag = tag._replace(commit=repository.resolve(tag.commit))
    prefix, numbers, _ = _version(tag.name)
    earlier = [
        (version[1], each)
        for each in tags.values()
        if (version := _version(each.name))[0] == prefix
        and version[1] < numbers
        and not _PRERELEASE.search(version[2])
        and each.time <= tag.time
    ]
    return Release(tag, max(earlier)[1] if earlier else None)


def pre_release_columns(scope: Scope, units: Sequence[Unit]) -> Columns:
    ledger = scope.workspace.replay.to(scope.commit)
    is_in_period = scope.period.includes(scope)
    counts = []
    for unit in units:
        numbers = filter(None, (ledger.file_numbers.get(file.path) for file in unit.files))
        fixes = {
            ledger.commits[position].sha for number in numbers for position in ledger.files[number].fixes
        }
        counts.append({PRE_RELEASE: sum(map(is_in_period, fixes))})
    return Columns([PRE_RELEASE], counts, {PRE_RELEASE: "Fixed before"})


def post_release_defects(workspace: Workspace, tag: Ref, units: Sequence[Unit]) -> Outcomes:
    """Fixes in the year after the tag, and all on its maintenance branches. A backport counts once."""
    fixes: dict[str, set[str]] = defaultdict(set)
    paths = [file.path for unit in units for file in unit.files]
    ledger, positions = ledger_after(workspace, tag.commit)
    first = tag.time / 86400
    later = {p for p in positions if first <= ledger.commits[p].day <= first + YEAR} if ledger else set()
    if ledger:
        later_fixes = LaterFixes(workspace, ledger)
        for path in paths:
            for fix in later_fixes.of_file(path, positions.__contains__):
                if (position := ledger.edits[fix.edits[0]].position) in later:
                    fixes[path].add(ledger.commits[position].sha)

    on_mainline = sorted(set[str]().union(*fixes.values()))
    originals = {_title(commit): commit.sha for commit in workspace.commits.read(on_mainline)}
    maintenance = _maintenance_commits(workspace, tag)
    for commit in workspace.commits.read(maintenance):
        picked = _PICKED.search(commit.message)
        original = picked[1] if picked else originals.get(_title(commit), commit.sha)
        for path in _fixed_paths(workspace, commit):
            fixes[path].add(original)
    counts = [len(set[str]().union(*(fixes[file.path] for file in unit.files))) for unit in units]
    return Outcomes(tag.commit, len(later) + len(maintenance), counts)


def _version(name: str) -> tuple[str, list[int], str]:
    if not (found := _VERSION.fullmatch(name)):
        return name, [], ""
    return (
        found["prefix"].removesuffix("v"),
        [int(n) for n in re.findall(r"\d+", found["numbers"])],
        found["suffix"],
    )


def _maintenance_commits(workspace: Workspace, tag: Ref) -> list[str]:
    """Those off the mainline, on branches and tags that contain the release and are named for its series."""
    if not (numbers := _version(tag.name)[1]):
        return []
    minor = "".join(rf"[._-](?:{number}(?!\d)|x\b)" for number in numbers[1:2]) or r"(?!\d)"
    series = re.compile(rf"(?<![\d.]){numbers[0]}{minor}")
    repository = workspace.repository
    tips = [ref.commit for ref in refs_containing(repository, tag.commit) if series.search(ref.name)]
    return commits_beyond(repository, tips, *filter(None, (tag.commit, workspace.tip)))


def _fixed_paths(workspace: Workspace, commit: Commit) -> list[str]:
    claim = workspace.rules.final_claim(commit)
    changed = [edit for edit in commit.edits if edit.changes_code]
    is_fix = claim.says_fix and len(commit.parents) == 1 and not diff_objection(commit, claim)
    return [edit.old_path for edit in changed] if is_fix and len(changed) <= LARGEST_TRACED_FIX else []


def _title(commit: Commit) -> str:
    return _REQUEST_NUMBERS.sub("", commit.subject)
