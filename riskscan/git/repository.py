"""Finding a repository and running git in it."""

import os
import subprocess
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from riskscan.errors import RiskscanError

# Before git 2.36, core.fsmonitor=false would be taken for the name of a program.
_SAFE_OPTIONS = ("--no-replace-objects", "--literal-pathspecs", "-c", "core.fsmonitor=")
_SAFE_ENVIRONMENT = {
    "GIT_DIFF_OPTS": "",  # would beat -U0
    "GIT_NO_LAZY_FETCH": "1",  # a partial clone would download blobs one commit at a time
    "GIT_OPTIONAL_LOCKS": "0",
}
_REMOTE_COMMANDS = ("fetch", "push", "ls-remote")
_OFFLINE = {"GIT_ALLOW_PROTOCOL": ""}  # for the versions of git that lack GIT_NO_LAZY_FETCH
_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")


class GitError(RiskscanError):
    """A git command failed."""

    def __init__(self, stderr: bytes) -> None:
        self.stderr = stderr
        self.detail = " ".join(stderr.decode(errors="replace").split()).removeprefix("fatal: ")
        super().__init__(f"git failed ({self.detail or 'it was stopped'}); mend that and run riskscan again.")

    def __reduce__(self) -> tuple[Any, ...]:
        return GitError, (self.stderr,)  # so that it can leave a worker process


def decode(raw: bytes) -> str:
    """A path or name from git as text, with undecodable bytes kept."""
    return raw.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def as_lines(items: Iterable[str]) -> bytes:
    """For a command's `--stdin`."""
    return encode("".join(f"{item}\n" for item in items))


@dataclass(frozen=True)
class Repository:
    root: Path
    """The top of the working tree; the git directory itself when the repository is bare."""
    git_dir: Path
    common_dir: Path
    id_length: int = 40
    is_bare: bool = False
    environment: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def discover(cls, directory: Path | None = None) -> "Repository":
        here = (directory or Path.cwd()).resolve()
        questions = (
            "--path-format=absolute",
            *("--is-bare-repository", "--show-object-format", "--git-dir", "--git-common-dir"),
        )
        try:
            answers = cls(here, here, here).text("rev-parse", *questions, "--show-cdup").split("\n")
        except GitError as error:
            if "not a git repository" in error.detail:
                raise RiskscanError(f"{here} is not in a git repository; run riskscan inside one.") from None
            raise
        if answers[0] == questions[0]:  # git repeats an option that it does not know, as this one before 2.31
            raise RiskscanError("This git is too old for riskscan; install git 2.31 or later.")
        bare, object_format, git_dir, common_dir, *up = answers
        if bare != "true" and not up:  # at the top of a working tree, the way up is an empty line
            raise RiskscanError(f"{here} is in git's own folder; run riskscan in the working tree.")
        root = Path(git_dir) if bare == "true" else here.joinpath(*up).resolve()
        # Hooks get these as relative paths, and commands run from the root.
        located = {
            name: os.path.abspath(os.environ[name])
            for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
            if os.environ.get(name) and directory is None
        }
        id_length = 64 if object_format == "sha256" else 40
        return cls(root, Path(git_dir), Path(common_dir).resolve(), id_length, bare == "true", located)

    def start(self, arguments: Sequence[str], environment: Mapping[str, str] | None = None) -> Any:
        """A running git with all three streams piped. It is stopped when the result is dropped."""
        try:
            import git
        except ImportError:
            raise RiskscanError("git was not found; install it and put it on PATH.") from None
        offline = {} if arguments[0] in _REMOTE_COMMANDS else _OFFLINE
        # rev-parse runs no hook, and is asked where they are.
        hooks = () if arguments[0] == "rev-parse" else _NO_HOOKS
        return git.Git(self.root).execute(
            [git.Git.GIT_PYTHON_GIT_EXECUTABLE, *_SAFE_OPTIONS, *hooks, *arguments],
            istream=subprocess.PIPE,
            as_process=True,
            env={**_SAFE_ENVIRONMENT, **offline, **self.environment, **(environment or {})},
        )

    def run(self, *arguments: str, stdin: bytes = b"", environment: Mapping[str, str] | None = None) -> bytes:
        """What the command prints. Raises `GitError` when it fails."""
        process = self.start(arguments, environment)
        stdout, stderr = process.communicate(stdin)
        if process.returncode:
            raise GitError(stderr)
        return bytes(stdout)

    def stream(self, *arguments: str, stdin: bytes, environment: Mapping[str, str]) -> Iterator[bytes]:
        """Like `run`, a piece at a time, for output that may not fit in memory."""
        process = self.start(arguments, environment)
        source, complaints, stderr = process.stdin, process.stderr, bytearray()

        def feed() -> None:
            with suppress(OSError, ValueError), source:
                source.write(stdin)
            with suppress(ValueError):  # the reader gave up, which closes the pipes
                stderr.extend(complaints.read())

        feeder = threading.Thread(target=feed, daemon=True)
        feeder.start()
        try:
            yield from iter(lambda: process.stdout.read(1 << 16), b"")
            if process.proc.wait():
                feeder.join()
                raise GitError(bytes(stderr))
        finally:
            process.kill()
            feeder.join()

    def text(self, *arguments: str, stdin: bytes = b"", environment: Mapping[str, str] | None = None) -> str:
        """What the command prints, without the final newline."""
        return decode(self.run(*arguments, stdin=stdin, environment=environment)).removesuffix("\n")

    def ask(self, *arguments: str) -> str | None:
        """Like `text`, for commands that answer 'there is none' by failing."""
        try:
            return self.text(*arguments)
        except GitError:
            return None

    def find_commit(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def resolve(self, revision: str) -> str:
        """The id of a commit that the user named. Only ids are ever passed on to other commands."""
        if commit := self.find_commit(revision):
            return commit
        raise RiskscanError(f"'{revision}' is not a commit in this clone; check the name, or fetch it.")
