"""Shallow and partial clones: what they lack, and fetching it when asked to."""

from collections.abc import Iterator, Sequence

from riskscan.git.graph import shallow_boundary
from riskscan.git.repository import GitError, Repository, as_lines
from riskscan.workers import batches

_COMMITS_PER_LOOK = 250


def partial_packs(repository: Repository) -> list[str]:
    """The packs that a partial clone has downloaded. Any other clone has none."""
    return sorted(file.stem for file in (repository.common_dir / "objects" / "pack").glob("*.promisor"))


def recorded_parents(repository: Repository, commit: str) -> list[str]:
    """The parents that a commit names, even if a shallow clone lacks them."""
    header = repository.text("cat-file", "commit", commit).partition("\n\n")[0]
    return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]


def has_file(repository: Repository, commit: str, path: str) -> bool:
    """Whether the commit has a file there, even if a partial clone lacks its content."""
    return repository.text("ls-tree", "--full-tree", commit, "--", path).startswith("100")


class Objects:
    """All that is in the clone itself. Nothing here starts a download."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        listing = repository.text(
            "cat-file", "--batch-all-objects", "--batch-check=%(objectname) %(objecttype)"
        )
        self._types = {line.partition(" ")[0]: line.partition(" ")[2] for line in listing.splitlines()}
        self.commits = [sha for sha, kind in self._types.items() if kind == "commit"]

    def incomplete_commits(self) -> Iterator[str]:
        """The commits whose diff needs a tree or a blob that is missing."""
        for shas in batches(self.commits, _COMMITS_PER_LOOK):
            try:
                listing = self._repository.text(
                    *("diff-tree", "--stdin", "--root", "-r", "-c", "--raw", "--no-abbrev", "--no-renames"),
                    "--format=%x00%H",
                    stdin=as_lines(shas),
                )
            except GitError:
                yield from shas
                continue
            for sha, *records in (section.split("\n") for section in listing.split("\0")[1:]):
                if any(self._lacks_a_blob(record) for record in records):
                    yield sha

    def _lacks_a_blob(self, record: str) -> bool:
        fields = record.partition("\t")[0].lstrip(":").split()[:-1]
        modes, ids = fields[: len(fields) // 2], fields[len(fields) // 2 :]
        return any(
            mode.startswith(("100", "120")) and blob not in self._types
            for mode, blob in zip(modes, ids, strict=True)
        )


def fetch_history(repository: Repository, branches: Sequence[str], more_commits: int | None) -> None:
    """Get these branches from origin with their blobs, and deepen the clone: wholly if no number is given."""
    options = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"]
    if boundary := sorted(shallow_boundary(repository)):
        options.append(f"--deepen={more_commits}" if more_commits else "--unshallow")
    wanted = [*boundary, *(f"+refs/heads/{name}:refs/remotes/origin/{name}" for name in branches)]
    no_prompt = {"GIT_TERMINAL_PROMPT": "0"}
    repository.run("fetch", *options, "--", "origin", *wanted, environment=no_prompt)
    if partial_packs(repository):
        again = ("--quiet", "--no-tags", "--no-recurse-submodules", "--refetch", "--no-filter")
        repository.run("fetch", *again, "--", "origin", *wanted, environment=no_prompt)
