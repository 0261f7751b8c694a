"""Commits: their order, their messages, and the branches that hold them."""

from collections.abc import Sequence
from typing import NamedTuple

from riskscan.errors import RiskscanError
from riskscan.git.repository import Repository, as_lines

LONGEST_MESSAGE = 20_000
_DATE_DIGITS = 19
_USUAL_DEFAULT_BRANCHES = ("main", "master", "trunk", "develop")


class Step(NamedTuple):
    sha: str
    brings: int
    """How many of the steps just before this one it merges in."""
    is_mainline: bool
    is_merge: bool


class Header(NamedTuple):
    sha: str
    parents: list[str]
    time: int
    author: str
    message: str


def steps_to(repository: Repository, tip: str, after: str | None = None) -> list[Step]:
    """The commits of `tip` that `after` lacks, in an order that only ever grows at its end.

    That is the first-parent line, oldest first, with each merge preceded by the commits it brings in.
    """
    listing = repository.text("rev-list", "--parents", tip, *([f"^{after}"] if after else []), "--")
    unvisited = {ids[0]: ids[1:] for ids in map(str.split, listing.splitlines())}
    steps: list[Step] = []

    def descend(sha: str, is_mainline: bool) -> None:
        while (parents := unvisited.pop(sha, None)) is not None:
            pending.append((sha, is_mainline, parents[:0:-1], len(parents) > 1, None))
            sha = parents[0] if parents else ""

    pending: list[tuple[str, bool, list[str], bool, int | None]] = []
    descend(tip, True)
    while pending:
        sha, is_mainline, sides, is_merge, first = pending.pop()
        first = len(steps) if first is None else first
        if sides:
            pending.append((sha, is_mainline, sides[:-1], is_merge, first))
            descend(sides[-1], False)
        else:
            steps.append(Step(sha, len(steps) - first, is_mainline, is_merge))
    return steps


def first_parent_line(repository: Repository, tip: str, limit: int) -> list[str]:
    """Newest first."""
    return repository.text("rev-list", "--first-parent", f"--max-count={limit}", tip, "--").split()


def read_headers(repository: Repository, shas: Sequence[str]) -> list[Header]:
    if not shas:
        return []
    output = repository.run(
        *("rev-list", "--no-walk=unsorted", "--stdin", "--encoding=UTF-8"),
        "--format=%x00%H%n%P%n%ct%n%an <%ae>%n%B%x00",
        stdin=as_lines(shas),
    )
    headers = []
    for record in output.decode(errors="replace").split("\0")[1::2]:
        sha, parents, time, author, message = record.split("\n", 4)
        # git stores any text as a date. One that is no date counts as 0, as it does in git.
        seconds = int(time) if time.isdecimal() and len(time) <= _DATE_DIGITS else 0
        headers.append(Header(sha, parents.split(), seconds, author, message[:LONGEST_MESSAGE].strip()))
    return headers


def shallow_boundary(repository: Repository) -> frozenset[str]:
    """The commits whose parents a shallow clone lacks."""
    file = repository.common_dir / "shallow"
    return frozenset(file.read_text().split() if file.exists() else ())


def merge_base(repository: Repository, one: str, other: str, *merged: str) -> str | None:
    """With `merged`, as if those commits had been merged into `other`."""
    return one if one == other else repository.ask("merge-base", one, other, *merged)


def default_branch(repository: Repository, configured: str | None) -> tuple[str, str] | None:
    """The default branch's name and commit, if the repository has one."""
    names = (configured,) if configured else ("HEAD", *_USUAL_DEFAULT_BRANCHES)
    listing = repository.text(
        "for-each-ref",
        "--format=%(refname) %(objectname) %(symref)",
        *(pattern for name in names for pattern in (f"refs/remotes/*/{name}", f"refs/heads/{name}")),
    )

    def preference(ref: list[str]) -> tuple[int, bool, bool]:
        _, kind, rest = ref[0].split("/", 2)
        remote, name = rest.split("/", 1) if kind == "remotes" else ("", rest)
        return names.index(name) if name in names else len(names), not remote, remote != "origin"

    refs = [line.split(" ") for line in listing.split("\n") if line]
    if refs := [ref for ref in refs if preference(ref)[0] < len(names)]:
        ref, sha, target = min(refs, key=preference)
        return (target or ref).split("/", 2)[2], sha
    if not configured:
        return None
    if commit := repository.find_commit(configured):
        return configured, commit
    raise RiskscanError(
        f"default-branch '{configured}' is not in this clone; correct the setting, or fetch it."
    )


def current_author(repository: Repository) -> str:
    """Who a commit made now would name, as 'Name <address>'."""
    identity = repository.ask("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT") or ""
    return identity.rsplit(" ", 2)[0]
