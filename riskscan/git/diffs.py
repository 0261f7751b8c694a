"""Asking git for diffs in a form that no personal setting or attribute can alter."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from riskscan.git.objects import missing_blobs
from riskscan.git.patches import FileDiff, TooLarge, parse_commits
from riskscan.git.repository import GitError, Repository, as_lines

_PINNED = (
    "-r",
    "--raw",
    "--no-abbrev",
    "--full-index",
    "--inter-hunk-context=0",
    "--diff-algorithm=myers",
    "--indent-heuristic",
    "--no-color",
    "--encoding=UTF-8",
    "--no-ext-diff",
    "--no-textconv",
    "--ignore-submodules=none",
    "-l1000",
)
_ENVIRONMENT = {
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_FLUSH": "0",
    "MALLOC_TOP_PAD_": str(16 << 20),  # or glibc hands memory back after each diff, and asks for it again
}
_EACH_COMMIT = ("diff-tree", "--stdin", "--always", "--root", "--format=%x00%H", "-c", "--combined-all-paths")


@dataclass(frozen=True)
class Differ:
    repository: Repository
    patterns: Sequence[str]
    """Attribute patterns for the files whose lines are wanted. Others are listed without being read."""
    largest_file: int
    unwanted: Sequence[str] = ()
    """Patterns for files whose lines are not wanted after all. Only for histories, where it saves most.

    One that starts with `!` is an exception to those before it.
    """
    missing: set[str] = field(default_factory=set)
    """The blobs for want of which `commits` has given a diff without its lines or renames."""

    def in_view(self, view: Repository) -> "Differ":
        return replace(self, repository=view)

    def commits(self, shas: Sequence[str], *, merges: bool) -> Iterator[tuple[str, list[FileDiff]]]:
        """Each commit's diff, in any order. A merge's holds only the files that differ from every parent."""
        if not merges:
            yield from self._each_commit(shas, "-M", "-U0")
            return
        # Looking for renames against every parent is slow, and matters only where a parent lacks the file.
        renaming = []
        for sha, files in self._each_commit(shas, "--no-renames", "-U1"):
            if any(f.patch and f.new_blob and "" in f.old_blobs for f in files):
                renaming.append(sha)
            else:
                yield sha, files
        yield from self._each_commit(renaming, "-M", "-U1")

    def _each_commit(
        self, shas: Sequence[str], renames: str, context: str
    ) -> Iterator[tuple[str, list[FileDiff]]]:
        done = 0
        while done < len(shas):
            try:
                for commit in self._ask(shas[done:], renames, "-p", context):
                    done += 1
                    yield commit
                return
            except TooLarge:
                yield from self._ask([shas[done]], "-M100%")
            except GitError:
                yield self._what_there_is(shas[done], renames, context)
            done += 1

    def _what_there_is(self, sha: str, renames: str, context: str) -> tuple[str, list[FileDiff]]:
        """A commit at or just before which git failed. Only a missing blob excuses less than its whole diff."""
        try:
            [commit] = self._ask([sha], renames, "-p", context)
        except TooLarge:
            [commit] = self._ask([sha], "-M100%")
        except GitError as error:
            [commit] = self._ask([sha], "--no-renames")
            blobs = {blob for file in commit[1] for blob in (*file.old_blobs, file.new_blob) if blob}
            # A merge's diff does not list the files that git only tried as the source of a rename.
            blobs.update(re.findall(rf"\b[0-9a-f]{{{len(sha)}}}\b", error.detail))
            if not (missing := missing_blobs(self.repository, blobs)):
                raise
            self.missing.update(missing)
            with suppress(GitError, TooLarge):
                [commit] = self._ask([sha], "-M100%", "-p", context)
        return commit

    def _ask(self, shas: Sequence[str], *options: str) -> Iterator[tuple[str, list[FileDiff]]]:
        return parse_commits(self._run(*_EACH_COMMIT, *options, shas=shas, unwanted=self.unwanted))

    def between(self, old: str | None, new: str | None) -> list[FileDiff]:
        """From the commit `old` (None: nothing) to the commit `new` (None: the index)."""
        old = old or self.repository.text("hash-object", "-t", "tree", "--stdin")
        command = (
            ("diff-tree", old, new) if new else ("diff-index", "--cached", "--ita-invisible-in-index", old)
        )

        def diff(renames: str) -> list[FileDiff]:
            [(_, files)] = parse_commits(chain([b"\0\n"], self._run(*command, renames, "-p", "-U0")))
            return files

        try:
            return diff("-M")
        except GitError:
            return diff("-M100%")

    def _run(
        self, command: str, *arguments: str, shas: Sequence[str] = (), unwanted: Sequence[str] = ()
    ) -> Iterator[bytes]:
        with tempfile.TemporaryDirectory(prefix="riskscan-") as folder:
            attributes = Path(folder, "attributes")
            rules = ["* -diff", *(f"{pattern} !diff" for pattern in self.patterns)]
            rules += [f"{p[1:]} !diff" if p.startswith("!") else f"{p} -diff" for p in unwanted]
            attributes.write_bytes(as_lines(rules))
            environment = dict(_ENVIRONMENT)
            if command == "diff-tree":
                environment["GIT_INDEX_FILE"] = str(Path(folder, "no-index"))
            settings = {
                # Taken as bare, the repository's own .gitattributes cannot hide a file's lines.
                "core.bare": "true",
                "attr.tree": "",
                "core.attributesFile": attributes,
                "core.bigFileThreshold": self.largest_file,
                "core.quotePath": "true",
                "core.ignoreCase": "false",
                "diff.suppressBlankEmpty": "false",
            }
            options = [part for name, value in settings.items() for part in ("-c", f"{name}={value}")]
            place = (f"--git-dir={self.repository.git_dir}", "--bare")
            yield from self.repository.stream(
                *place,
                *options,
                command,
                *_PINNED,
                *arguments,
                "--",
                stdin=as_lines(shas),
                environment=environment,
            )
