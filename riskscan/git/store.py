"""A set of files under a ref, which many processes and clones may add to at once.

Files are only ever added, and a path always stands for one content, so two states merge by union.
"""

import io
import random
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from riskscan.errors import RiskscanError
from riskscan.git.repository import GitError, Repository, as_lines, decode, encode

_NAME, _EMAIL = "riskscan", "riskscan@localhost"
_NO_PERSON = {"GIT_COMMITTER_NAME": _NAME, "GIT_COMMITTER_EMAIL": _EMAIL}  # for a reflog, if one is kept
_MOST_TRIES = 200
_MOST_TRIES_WITHOUT_A_RIVAL = 5
_WRITE = ("-c", "pack.compression=1", "fast-import", "--quiet", "--done")  # as quick as a loose object
_GITS_ADVICE = " fatal: Could not read from remote repository."  # follows the cause, and runs on for lines
_FETCH_OPTIONS = (
    "--quiet",
    "--no-tags",
    "--no-prune",
    "--no-filter",  # a partial clone needs these blobs
    "--no-write-fetch-head",
    "--no-recurse-submodules",
    "--no-auto-gc",
    "--refmap=",
)
# A pre-push hook is there to check code, and none is pushed.
_PUSH_OPTIONS = ("--quiet", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no")


@dataclass(frozen=True)
class Snapshot:
    tip: str | None
    """The commit's id. None until something is stored."""
    files: Mapping[str, str]
    """Blob ids by path."""


@dataclass(frozen=True)
class FileSet:
    repository: Repository
    ref: str
    check: Callable[[Snapshot], None]
    """Raises for a state that must be neither read nor added to."""

    def tip(self) -> str | None:
        return self.repository.ask("rev-parse", "--quiet", "--verify", self.ref)

    def snapshot(self) -> Snapshot:
        return self._snapshot(self.tip())

    def read(self, blobs: Sequence[str]) -> list[bytes | None]:
        """The content of each blob; None where the clone lacks it."""
        if not blobs:
            return []
        stream = io.BytesIO(self.repository.run("cat-file", "--batch", stdin=as_lines(blobs)))
        contents: list[bytes | None] = []
        for _ in blobs:
            size = stream.readline().split()[-1]
            contents.append(stream.read(int(size) + 1)[:-1] if size.isdigit() else None)
        return contents

    def add(self, choose: Callable[[Snapshot], Mapping[str, bytes]], message: str) -> None:
        """Add the files that `choose` wants in the current state. It is asked again after a lost race."""

        def attempt(base: Snapshot) -> int:
            files = {path: content for path, content in choose(base).items() if path not in base.files}
            if files:
                changes = (b"M 100644 inline %s\n%s" % (_quoted(path), _data(files[path])) for path in files)
                self._commit([base.tip] if base.tip else [], changes, message)
            return len(files)

        _until_it_wins(self.snapshot, attempt)

    def pull(self, remote: str) -> int:
        """Merge in the remote's files, and return how many were new."""
        return self._merge(self._fetch(remote))

    def push(self, remote: str) -> int:
        """Merge with the remote and send it the result. Returns how many files were new to it."""

        def attempt(theirs: Snapshot) -> int:
            self._merge(theirs)
            ours = self.snapshot()
            if news := ours.files.keys() - theirs.files.keys():
                self.repository.run("push", *_PUSH_OPTIONS, "--", remote, f"{ours.tip}:{self.ref}")
            return len(news)

        try:
            return _until_it_wins(lambda: self._fetch(remote), attempt)
        except GitError as error:
            raise RiskscanError(
                f"{self.ref} could not be pushed ({error.detail}); check that you may write to the remote, "
                "which a fork's pull request may not."
            ) from None

    def _snapshot(self, tip: str | None) -> Snapshot:
        if tip is None:
            return Snapshot(None, {})
        listing = decode(self.repository.run("ls-tree", "-r", "-z", "--full-tree", tip)).split("\0")[:-1]
        entries = (entry.split("\t", 1) for entry in listing)
        snapshot = Snapshot(tip, {path: facts.split()[2] for facts, path in entries if " blob " in facts})
        self.check(snapshot)
        return snapshot

    def _commit(self, parents: Sequence[str], changes: Iterable[bytes], message: str) -> None:
        """One process writes every object. It only moves the ref forwards, so it fails if a rival won."""
        script = [
            encode(f"commit {self.ref}\ncommitter {_NAME} <{_EMAIL}> {int(time.time())} +0000\n"),
            _data(encode(message + "\n")),
            *(encode(f"{word} {parent}\n") for word, parent in zip(("from", "merge"), parents, strict=False)),
            *changes,
            b"done\n",
        ]
        self.repository.run(*_WRITE, stdin=b"".join(script), environment=_NO_PERSON)

    def _fetch(self, remote: str) -> Snapshot:
        incoming = f"{self.ref}-incoming-{uuid.uuid4().hex}"
        try:
            offered = self.repository.text("ls-remote", "--", remote, self.ref).split("\n")
            tip = next((line.split("\t")[0] for line in offered if line.endswith(f"\t{self.ref}")), None)
            if tip and tip != self.tip():
                refspec = f"+{self.ref}:{incoming}"
                self.repository.run("fetch", *_FETCH_OPTIONS, "--", remote, refspec, environment=_NO_PERSON)
                tip = self.repository.resolve(incoming)
                self.repository.ask("update-ref", "-d", incoming)
        except GitError as error:
            raise RiskscanError(self._why_unread(remote, error)) from None
        return self._snapshot(tip)

    def _why_unread(self, remote: str, error: GitError) -> str:
        is_address = any(mark in remote for mark in ":/\\")
        if not is_address and remote not in self.repository.text("remote").split("\n"):
            return (
                f"The remote could not be read, as none is named '{remote}'; "
                "add it with `git remote add`, or give another name or a URL."
            )
        cause = error.detail.partition(_GITS_ADVICE)[0].rstrip(". ")
        return f"The remote could not be read ({cause}); name a remote that `git fetch` can reach."

    def _merge(self, theirs: Snapshot) -> int:
        def attempt(ours: Snapshot) -> int:
            if theirs.tip is None or (ours.tip and self._descends(ours.tip, theirs.tip)):
                return 0
            news = {path: blob for path, blob in theirs.files.items() if path not in ours.files}
            if ours.tip is None or (
                ours.files.items() <= theirs.files.items() and self._descends(theirs.tip, ours.tip)
            ):
                self.repository.run(
                    "update-ref", self.ref, theirs.tip, ours.tip or "", environment=_NO_PERSON
                )
            else:
                changes = (b"M 100644 %s %s\n" % (encode(news[path]), _quoted(path)) for path in news)
                self._commit([ours.tip, theirs.tip], changes, "Merge")
            return len(news)

        return _until_it_wins(self.snapshot, attempt)

    def _descends(self, commit: str, ancestor: str) -> bool:
        return self.repository.ask("merge-base", "--is-ancestor", ancestor, commit) is not None


def _until_it_wins(look: Callable[[], Snapshot], attempt: Callable[[Snapshot], int]) -> int:
    """Try again for as long as the state keeps moving, since each move is a rival done.

    A state that stands still may be locked for a moment; if it stays so, the failure has another cause.
    """
    failures: Counter[str | None] = Counter()
    while True:
        state = look()
        try:
            return attempt(state)
        except GitError:
            failures[state.tip] += 1
            if failures[state.tip] == _MOST_TRIES_WITHOUT_A_RIVAL or failures.total() == _MOST_TRIES:
                raise
            time.sleep(random.uniform(0.5, 1.5) * min(0.05 * failures.total(), 1))


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def _quoted(path: str) -> bytes:
    """A path from a remote may hold anything, and must not end its fast-import command."""
    return b'"%s"' % encode(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")
