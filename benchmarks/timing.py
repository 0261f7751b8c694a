"""What the speed benchmarks share: timing a command, scratch clones, and the two yardsticks."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from riskscan.source.languages import language_of
from riskscan.source.roles import Roles

IDENTITY = {f"GIT_{role}_{part}": "bench" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
ENVIRONMENT = os.environ | IDENTITY | {"DO_NOT_TRACK": "1", "REPOWISE_TELEMETRY_DISABLED": "1"}
HOOK = ("sh", ".git/hooks/pre-commit")


class History(NamedTuple):
    clone: Path
    revision: str

    def __str__(self) -> str:
        return self.clone.name


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""


def timed(folder: Path, *command: str | Path, stdin: bytes = b"") -> Cost:
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(stdin)
        given.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=ENVIRONMENT, stdin=given, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        errors.seek(0)
        if b"not checked" in (said := errors.read()) or status:
            raise SystemExit(f"{command} failed: {said.decode(errors='replace')}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def git(folder: Path, *arguments: str | Path, stdin: str = "") -> str:
    command = ["git", "-c", f"core.hooksPath={os.devnull}", *arguments]
    return subprocess.run(
        command, cwd=folder, env=ENVIRONMENT, input=stdin, text=True, capture_output=True, check=True
    ).stdout


@contextmanager
def scratch_clone(history: History) -> Iterator[Path]:
    """With one branch, main, at the history's revision. The files are in the index but not checked out."""
    commit = git(history.clone, "rev-parse", f"{history.revision}^{{commit}}").strip()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name) / "clone"
        git(history.clone, "clone", "-q", "--shared", "--no-checkout", history.clone, folder)
        git(folder, "remote", "remove", "origin")
        git(folder, "symbolic-ref", "HEAD", "refs/heads/main")
        git(folder, "update-ref", "--stdin", stdin=git(folder, "branch", "--format=delete %(refname)"))
        git(folder, "update-ref", "HEAD", commit)
        git(folder, "read-tree", "HEAD")
        yield folder


def peer(program: Path, *arguments: str) -> list[str | Path]:
    """Without a network, since it would otherwise send telemetry."""
    return ["unshare", "-n", program, *arguments]


def stage(folder: Path, commit: str) -> None:
    """Put HEAD at the commit's parent, and its change in the index."""
    git(folder, "reset", "-q", "--hard", commit)
    git(folder, "reset", "-q", "--soft", f"{commit}^")


def mainline(folder: Path, count: int) -> list[str]:
    """The newest commits of the first-parent line, oldest first."""
    return git(folder, "rev-list", "--first-parent", "--reverse", "-n", str(count), "HEAD").split()


def changed_source(folder: Path, commit: str) -> list[str]:
    """The files that riskscan would rank, among those that a commit changes from its first parent."""
    listing = git(folder, "diff", "--name-only", "-z", "--diff-filter=d", f"{commit}^", commit)
    return [path for path in listing.split("\0")[:-1] if Roles().skip_reason(path) is None]


def time_git_log(folder: Path, base: str) -> tuple[int, float]:
    """How many commits riskscan reads to learn from `base`, and git's seconds to diff their source files."""
    size = int(git(folder, "rev-list", "--count", base))
    read = size - max(size - 10_000, 0) // 2500 * 2500
    paths = git(folder, "ls-files", "-z").split("\0")
    suffixes = sorted({f"*.{path.rpartition('.')[2]}" for path in paths if language_of(path)})
    shas = git(folder, "rev-list", "--topo-order", "-n", str(read), base).encode()
    command = ("git", "log", "--no-walk", "--stdin", "-M", "-p", "-U0", "--", *suffixes)
    return read, timed(folder, *command, stdin=shas).seconds
