"""The history that a partial clone cannot show, and what to tell the user of an incomplete clone."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from riskscan.git.clones import Objects, partial_packs
from riskscan.git.graph import shallow_boundary
from riskscan.git.repository import Repository
from riskscan.history.cache import Cache, code_version
from riskscan.history.ledger import Ledger
from riskscan.text import plural

FETCH_BLOBS = "`git fetch --refetch --no-filter`"
_LARGEST_MISSING_SHARE = 0.2
_NOTHING_LEARNED = f"so nothing was learned from it; {FETCH_BLOBS} brings them."
_LITTLE_LEARNED = "to learn from; `git fetch --unshallow` brings the rest."


class Gaps(NamedTuple):
    commits: frozenset[str] = frozenset()
    """Like a shallow clone's oldest commits, these are neither diffed nor cached."""
    is_everything: bool = False
    """So much is missing that what is left would mislead, and no history is read."""

    def note(self) -> str | None:
        if self.is_everything:
            return f"This partial clone lacks the files of its history, {_NOTHING_LEARNED}"
        if self.commits:
            return (
                f"This partial clone lacks files of {len(self.commits):,} of its commits, which were left out; "
                f"{FETCH_BLOBS} brings them."
            )
        return None


def shallow_note(repository: Repository, ledger: Ledger) -> str | None:
    if ledger.totals.start or not shallow_boundary(repository):
        return None
    return f"This shallow clone has only {plural(ledger.totals.size, 'commit')} {_LITTLE_LEARNED}"


def offering_a_model(notes: Iterable[str]) -> list[str]:
    """The notes as a command that takes --model gives them."""
    return [
        f"{note[:-1]}, or give --model FILE." if note.endswith((_NOTHING_LEARNED, _LITTLE_LEARNED)) else note
        for note in notes
    ]


def find_gaps(repository: Repository, cache: Cache) -> Gaps:
    """Looked for again after every download, since each one adds a pack."""
    if not (packs := partial_packs(repository)):
        return Gaps()

    def look() -> tuple[list[str], bool]:
        objects = Objects(repository)
        most = int(len(objects.commits) * _LARGEST_MISSING_SHARE)
        incomplete = list(islice(objects.incomplete_commits(), most + 1))
        return (objects.commits, True) if len(incomplete) > most else (incomplete, False)

    space = cache.space("gaps", code_version("git/clones.py", "ranking/gaps.py"), packs)
    commits, is_everything = space.remember("commits", look)
    return Gaps(frozenset(commits), is_everything)
