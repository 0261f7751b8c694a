"""From a fix back to the edits that it blames."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from riskscan.history.commits import Commit
from riskscan.history.edits import Edit
from riskscan.history.ledger import EditRecord, Ledger
from riskscan.history.messages.culprits import named_culprits
from riskscan.history.owners import UNKNOWN

_REACH = 20
"""How many lines away from a fix its origin is looked for."""


class Suspect(NamedTuple):
    edit: int
    rewritten: int
    """How many lines the fix rewrote that it wrote, or that it moved to where they stood."""
    is_named: bool


class Trace(NamedTuple):
    fix: Commit
    request: int
    suspects: list[Suspect]
    """The edits, outside the fix's pull request, whose lines it touched or that its message names."""
    only_mends_its_request: bool


def find_suspects(ledger: Ledger, commit: Commit, request: int) -> Trace:
    rewritten: Counter[int] = Counter()
    beside: set[int] = set()
    for edit, owners in _owned(ledger, commit):
        rewritten.update(owners[line] for line in edit.rewritten if line < len(owners))
        rewritten.update(ledger.owners.movers(edit.old_blob, edit.rewritten))
        beside.update(owners[line] for line in edit.beside if line < len(owners))
    named = _named_edits(ledger, commit)
    numbers = {*rewritten, *beside, *named}
    touched = [Suspect(number, rewritten[number], number in named) for number in sorted(numbers - {UNKNOWN})]
    outside = [suspect for suspect in touched if _request_of(ledger, suspect.edit) != request]
    return Trace(commit, request, outside, UNKNOWN not in numbers and _stays_inside(touched, outside))


def likely_origin(ledger: Ledger, trace: Trace) -> list[EditRecord]:
    """The edits that the message names; else those of the one commit that is nearest in lines and in time."""

    def may_be_origin(number: int) -> bool:
        return trace.only_mends_its_request or _request_of(ledger, number) != trace.request

    if named := sorted(filter(may_be_origin, _named_edits(ledger, trace.fix))):
        return [ledger.edits[number] for number in named]

    # Lines from before the history compete too, so that a bystander is not blamed in their place.
    unknown = EditRecord(-1, ledger.totals.first_day or trace.fix.day, 0, "")
    scores = {}
    for number, distance in sorted(_distances(ledger, trace.fix).items()):
        edit = unknown if number == UNKNOWN else ledger.edits[number]
        if number == UNKNOWN or (may_be_origin(number) and (edit.changes_code or not distance)):
            scores[edit] = (1 + distance) * (1 + max(trace.fix.day - edit.day, 0))
    origin = min(scores, key=lambda edit: (scores[edit], -edit.position), default=unknown)
    return [] if origin is unknown else [edit for edit in scores if edit.position == origin.position]


def _owned(ledger: Ledger, commit: Commit) -> Iterator[tuple[Edit, Sequence[int]]]:
    """Each edit of a file that a person wrote, with the owners of its lines until then."""
    for edit in commit.edits:
        if edit.old_blob and not ledger.owners.version(edit.old_blob).is_generated:
            yield edit, ledger.owners.of(edit.old_blob)


def _request_of(ledger: Ledger, number: int) -> int:
    return ledger.commits[ledger.edits[number].position].request


def _stays_inside(touched: Sequence[Suspect], outside: Sequence[Suspect]) -> bool:
    if any(suspect.rewritten for suspect in touched):
        return not any(suspect.rewritten or suspect.is_named for suspect in outside)
    return bool(touched) and not outside


def _distances(ledger: Ledger, commit: Commit) -> dict[int, int]:
    """For each owner within reach, how many lines part its nearest line from the fix."""
    touches_code = any(edit.rewritten or edit.beside for edit in commit.edits)
    distances: dict[int, int] = {}
    for edit, owners in _owned(ledger, commit):
        on, beside = (edit.rewritten, edit.beside) if touches_code else _any_lines(edit)
        for owner, distance in (*_around(owners, on, 0), *_around(owners, beside, 1)):
            distances[owner] = min(distance, distances.get(owner, distance))
    return distances


def _any_lines(edit: Edit) -> tuple[list[int], list[int]]:
    """The lines removed and those around each hunk, for a fix that changes only imports or brackets."""
    hunks = edit.hunks or ()
    return (
        [line for start, count, *_ in hunks for line in range(start, start + count)],
        [line for start, count, *_ in hunks for line in (start - 1, start + count)],
    )


def _around(owners: Sequence[int], lines: Sequence[int], least: int) -> Iterator[tuple[int, int]]:
    """The owners within reach of these lines, which are themselves at the distance `least`, and their distances."""
    touched, reach = set(lines), _REACH - least
    yield from ((owner, least) for owner in {owners[line] for line in touched if 0 <= line < len(owners)})
    for line in touched:
        above = () if line - 1 in touched else owners[max(line - reach, 0) : max(line, 0)][::-1]
        below = () if line + 1 in touched else owners[line + 1 : line + 1 + reach]
        for side, gap in ((list(above), max(line - len(owners), 0)), (list(below), 0)):
            yield from ((owner, least + gap + 1 + side.index(owner)) for owner in set(side))


def _named_edits(ledger: Ledger, commit: Commit) -> set[int]:
    """Each named commit's edits to the files that the fix changes; its only edit, if it has just one."""
    named: set[int] = set()
    for sha in named_culprits(commit.message):
        if (position := ledger.position_of(sha)) is not None:
            culprit = ledger.commits[position]
            numbers = range(culprit.first_edit, culprit.first_edit + culprit.edit_count)
            files = {ledger.file_numbers.get(edit.old_path) for edit in commit.edits}
            named.update(n for n in numbers if len(numbers) == 1 or ledger.edits[n].file in files)
    return named
