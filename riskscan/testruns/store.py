"""The user's test results and overruled verdicts, kept under a ref of their own."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from riskscan.errors import RiskscanError
from riskscan.git.repository import Repository
from riskscan.git.store import FileSet, Snapshot
from riskscan.testruns import REF, layout
from riskscan.testruns.records import ERRORED, FAILED, FLAKY, PASSED, Overrule, Result, failures_of
from riskscan.workers import batches

_FILES_AT_ONCE = 2000
_T = TypeVar("_T")


class Store:
    def __init__(self, repository: Repository) -> None:
        self.files = FileSet(repository, REF, self._check_version)
        self.damaged: set[str] = set()
        """Paths passed over so far as unreadable. One bad file from a remote must not lock up the rest."""
        self._good_versions: set[str] = set()

    def open(self) -> "Contents":
        return Contents(self, self.files.snapshot())

    def add(self, results: Sequence[Result], names: Mapping[str, bytes]) -> list[Result]:
        """Store the new results, all or none, and return them. `names` holds their lists of tests by id."""
        runs = {result.run for result in results}
        only_run = next(iter(runs)) if len(runs) == 1 else None
        wanted = _distinct(results)
        new: list[Result] = []

        def choose(snapshot: Snapshot) -> dict[str, bytes]:
            known = {result.identity for result in Contents(self, snapshot).results(run=only_run)}
            new[:] = (result for result in wanted if result.identity not in known)
            files = layout.as_files(layout.RESULTS, layout.encode_results(new))
            files |= {
                layout.path_of(layout.NAMES, each.names): names[each.names] for each in new if each.names
            }
            return _with_version(files)

        self.files.add(choose, "Import test results")
        return new

    def overrule(self, verdict: str, run: str, gate: str | None, suite: str | None, case: str | None) -> int:
        """Record a user's verdict, and return how many failures it covers."""
        word = Overrule(time.time_ns() // 1_000_000, run, gate, suite, case, verdict)
        if not (results := self.open().results(run=run)):
            raise RiskscanError(f"No run '{run}' is stored; see `riskscan tests list`, or import or pull it.")
        covered = sum(word.covers(result, failure) for result in results for failure in failures_of(result))
        if not covered:
            raise RiskscanError(f"Run '{run}' has no such failure; `riskscan tests list` shows those it has.")

        def choose(snapshot: Snapshot) -> dict[str, bytes]:
            # A slow clock must not lose to a word that the user has already seen.
            latest = max([word.time, *(seen.time + 1 for seen in Contents(self, snapshot).overrules())])
            return layout.as_files(layout.OVERRULES, [layout.encode_overrule(word._replace(time=latest))])

        self.files.add(choose, "Overrule a verdict")
        return covered

    def _check_version(self, snapshot: Snapshot) -> None:
        blob = snapshot.files.get(layout.VERSION_PATH)
        if blob in self._good_versions:
            return
        version = (self.files.read([blob])[0] or b"").strip() if blob else b""
        if not blob or not version.isdigit() or len(version) > 9:
            raise RiskscanError(
                f"{REF} has no readable version, so it is no store; restore or rename that ref."
            )
        if int(version) > layout.VERSION:
            raise RiskscanError(
                f"The test results in {REF} are in format {int(version)}, and this riskscan reads up to "
                f"format {layout.VERSION}; upgrade riskscan."
            )
        self._good_versions.add(blob)


class Contents:
    """The store at one moment. Nothing is read until it is asked for."""

    def __init__(self, store: Store, snapshot: Snapshot) -> None:
        self._store, self._snapshot = store, snapshot
        self.tests_run = lru_cache(maxsize=16)(self._tests_run)

    def result_files(self) -> list[str]:
        """A path stands for one content for good, so what a reader makes of it can be cached by path."""
        return self._paths(layout.RESULTS)

    def results(self, paths: Sequence[str] | None = None, run: str | None = None) -> list[Result]:
        """The imports in all result files or in some, oldest first, each once. Passed names are not read."""
        paths = self.result_files() if paths is None else paths
        files = self._decoded(paths, lambda content: layout.decode_results(content, run))
        return in_order(result for file in files for result in file if run in (None, result.run))

    def overrules(self) -> list[Overrule]:
        files = self._decoded(self._paths(layout.OVERRULES), layout.decode_overrules)
        return [overrule for file in files for overrule in file]

    def outcome_of(self, result: Result, suite: str, case: str) -> str | None:
        """How a test fared in one import; None when it did not run, or the import does not say.

        An empty `case` asks about the suite as a whole.
        """
        wanted = (suite, case) if case else (suite,)
        first, last = (
            find(result.failures, wanted, key=lambda failure: failure[: len(wanted)])
            for find in (bisect_left, bisect_right)
        )
        outcomes = {failure.outcome for failure in result.failures[first:last]}
        if outcomes:
            return next(outcome for outcome in (ERRORED, FAILED, FLAKY) if outcome in outcomes)
        if result.names is None:
            return PASSED if result.outcome == PASSED else None
        cases = self.tests_run(result.names).get(suite)
        return PASSED if cases and (not case or case in cases) else None

    def _tests_run(self, names: str) -> Mapping[str, set[str]]:
        """The cases of each suite in the list with this id: those that passed and those that failed."""
        return next(self._decoded([layout.path_of(layout.NAMES, names)], layout.decode_names), {})

    def _paths(self, folder: str) -> list[str]:
        return [path for path in self._snapshot.files if path.startswith(f"{folder}/")]

    def _decoded(self, paths: Sequence[str], decode: Callable[[bytes], _T]) -> Iterator[_T]:
        blobs = self._snapshot.files
        self._store.damaged.update(path for path in paths if path not in blobs)
        paths = [path for path in paths if path in blobs]
        for some in batches(paths, _FILES_AT_ONCE):
            contents = self._store.files.read([blobs[path] for path in some])
            for path, content in zip(some, contents, strict=True):
                try:
                    if content is None:
                        raise KeyError(path)
                    yield decode(content)
                except layout.DAMAGE:
                    self._store.damaged.add(path)


def in_order(results: Iterable[Result]) -> list[Result]:
    """Oldest first, each once."""
    return _distinct(sorted(results, key=lambda result: (result.time, result.run, result.attempt)))


def _distinct(results: Iterable[Result]) -> list[Result]:
    first: dict[object, Result] = {}
    for result in results:
        first.setdefault(result.identity, result)
    return list(first.values())


def _with_version(files: dict[str, bytes]) -> dict[str, bytes]:
    return {**files, layout.VERSION_PATH: b"%d\n" % layout.VERSION} if files else {}
