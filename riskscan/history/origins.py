"""The likely origin of the bug that a fix mends. It is shown to people; no model learns from it."""

from collections.abc import Iterator, Sequence

from riskscan.history.commits import Commit
from riskscan.history.edits import Edit
from riskscan.history.ledger import EditRecord, Ledger
from riskscan.history.owners import UNKNOWN
from riskscan.history.tracing import find_suspects, request_of, with_owners

_REACH = 20
"""How many lines away from a fix its origin is looked for."""


def likely_origin(ledger: Ledger, fix: Commit, position: int) -> list[EditRecord]:
    """The edits that the message names; else those of the one commit that is nearest in lines and in time."""
    request = ledger.commits[position].request
    trace = find_suspects(ledger, fix, position)

    def may_be_origin(number: int) -> bool:
        return trace.only_mends_its_request or request_of(ledger, number) != request

    if named := sorted(filter(may_be_origin, trace.named)):
        return [ledger.edits[number] for number in named]

    # Lines from before the history compete too, so that a bystander is not blamed in their place.
    unknown = EditRecord(-1, ledger.totals.first_day, 0, "")
    scores = {}
    for number, distance in sorted(_distances(ledger, fix).items()):
        edit = unknown if number == UNKNOWN else ledger.edits[number]
        if number == UNKNOWN or (may_be_origin(number) and (edit.changes_code or not distance)):
            scores[edit] = (1 + distance) * (1 + max(fix.day - edit.day, 0))
    origin = min(scores, key=lambda edit: (scores[edit], -edit.position), default=unknown)
    return [] if origin is unknown else [edit for edit in scores if edit.position == origin.position]


def _distances(ledger: Ledger, commit: Commit) -> dict[int, int]:
    """For each owner within reach, how many lines part its nearest line from the fix."""
    touches_code = any(edit.rewritten or edit.beside for edit in commit.edits)
    distances: dict[int, int] = {}
    for edit, owners in with_owners(ledger, commit):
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
