"""Which commits a clone has, and which of them only some of its branches have."""

from collections.abc import Iterable

from riskscan.git.repository import Repository, as_lines


def find_commits(repository: Repository, ids: Iterable[str]) -> dict[str, str]:
    """The whole id for each of these whole or abbreviated ids that names a commit in this clone."""
    wanted = set(ids)
    # Not cat-file, which in a partial clone tries to download each id that is missing, and may then give up.
    found = _rev_list(repository, wanted, "--no-walk=unsorted", "--ignore-missing", "--missing=allow-any")
    lengths = set(map(len, wanted))
    return {commit[:length]: commit for commit in found for length in lengths if commit[:length] in wanted}


def commits_beyond(repository: Repository, tips: Iterable[str], *bases: str) -> list[str]:
    """The commits of `tips` that all of `bases` lack, parents first."""
    revisions = [*sorted(tips), *(f"^{base}" for base in bases)]
    return _rev_list(repository, revisions, "--reverse", "--topo-order")


def _rev_list(repository: Repository, revisions: Iterable[str], *options: str) -> list[str]:
    return repository.text("rev-list", *options, "--stdin", stdin=as_lines(revisions)).split()
