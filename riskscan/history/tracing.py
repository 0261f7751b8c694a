"""From a fix back to the edits that it casts doubt on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from riskscan.history.commits import Commit
from riskscan.history.edits import Edit
from riskscan.history.ledger import Ledger
from riskscan.history.messages.culprits import named_culprits
from riskscan.history.owners import UNKNOWN


class Suspect(NamedTuple):
    edit: int
    rewritten: int
    """How many lines the fix rewrote that it wrote, or that it moved to where they stood."""
    is_named: bool


class Trace(NamedTuple):
    suspects: list[Suspect]
    """The edits, outside the fix's pull request, whose lines it touched or that its message names."""
    named: set[int]
    """The edits that its message names, in its pull request or not."""
    only_mends_its_request: bool


def find_suspects(ledger: Ledger, commit: Commit, position: int) -> Trace:
    request = ledger.commits[position].request
    rewritten: Counter[int] = Counter()
    beside: set[int] = set()
    for edit, owners in with_owners(ledger, commit):
        rewritten.update(owners[line] for line in edit.rewritten if line < len(owners))
        rewritten.update(ledger.owners.movers(edit.old_blob, edit.rewritten))
        beside.update(owners[line] for line in edit.beside if line < len(owners))
    named = _named_edits(ledger, commit, position)
    numbers = {*rewritten, *beside, *named}
    touched = [Suspect(number, rewritten[number], number in named) for number in sorted(numbers - {UNKNOWN})]
    outside = [suspect for suspect in touched if request_of(ledger, suspect.edit) != request]
    return Trace(outside, named, UNKNOWN not in numbers and _stays_inside(touched, outside))


def with_owners(ledger: Ledger, commit: Commit) -> Iterator[tuple[Edit, Sequence[int]]]:
    """Each edit of a file that a person wrote, with the owners of its lines until then."""
    for edit in commit.edits:
        if edit.old_blob and not ledger.owners.version(edit.old_blob).is_generated:
            yield edit, ledger.owners.of(edit.old_blob)


def request_of(ledger: Ledger, number: int) -> int:
    return ledger.commits[ledger.edits[number].position].request


def _stays_inside(touched: Sequence[Suspect], outside: Sequence[Suspect]) -> bool:
    if any(suspect.rewritten for suspect in touched):
        return not any(suspect.rewritten or suspect.is_named for suspect in outside)
    return bool(touched) and not outside


def _named_edits(ledger: Ledger, commit: Commit, position: int) -> set[int]:
    """Each named commit's edits to the files that the fix changes; its only edit, if it has just one."""
    named: set[int] = set()
    for sha in named_culprits(commit.message):
        if (culprit := ledger.position_of(sha, before=position)) is not None:
            numbers = ledger.commits[culprit].edits
            files = {ledger.edits[number].file for number in ledger.commits[position].edits}
            named.update(n for n in numbers if len(numbers) == 1 or ledger.edits[n].file in files)
    return named
