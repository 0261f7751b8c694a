"""A repository together with its settings, its cache and the readers that every command shares."""

import gc
import os
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from riskscan.attributes.edits import describe_commit
from riskscan.git.objects import BlobReader
from riskscan.git.repository import Repository
from riskscan.history.cache import Cache, code_version, with_cache
from riskscan.history.commits import CommitReader
from riskscan.history.ledger import Ledger
from riskscan.history.measurements import Measurements
from riskscan.history.recorder import Recorder
from riskscan.history.replay import Replay
from riskscan.ranking.gaps import find_gaps, shallow_note
from riskscan.ranking.inputs import Inputs, ignored_revisions
from riskscan.source.languages import MAX_FILE_BYTES
from riskscan.testruns import REF
from riskscan.workers import Progress, no_progress

Result = TypeVar("Result")


class Workspace:
    def __init__(
        self, repository: Repository, cache: Cache, inputs: Inputs, tip: str | None, progress: Progress
    ) -> None:
        """`tip` is the commit whose history is learned from; None when there is none."""
        self.repository, self.cache, self.tip, self.progress = repository, cache, tip, progress
        self.inputs = inputs
        self.settings, self.rules, self.trusted = inputs.settings, inputs.rules, inputs.trusted
        self.notes: list[str] = []
        self.knows_authors = True
        self.blobs = BlobReader(repository, MAX_FILE_BYTES)
        self.commits = CommitReader(repository, cache, self.settings.include, self.settings.exclude)
        self.gaps = find_gaps(repository, cache)
        self.commits.boundary |= self.gaps.commits
        self.roles = self.commits.roles
        self.measurements = Measurements(repository, cache, progress)
        self._recorder = recorder = Recorder(self.rules, ignored_revisions(self.blobs, tip), describe_commit)
        version = code_version("attributes/edits.py", "attributes/past.py")
        self.replay = Replay(
            self.commits, self.blobs, cache, recorder, version, self.settings.history, progress
        )

    def ledger(self) -> Ledger:
        if self.inputs.model:
            from riskscan.ranking.portable.replay import ledger_from_model

            if ledger := ledger_from_model(self, self.inputs.model, self._recorder):
                return ledger
        ledger = self.replay.to(None if self.gaps.is_everything else self.tip)
        self.note(self.gaps.note() or shallow_note(self.repository, ledger))
        if missing := self.commits.missing_blobs():
            self.note(
                f"git has lost the blob {min(missing)[:7]}, so some history was left out; run `git fsck`."
            )
        return ledger

    @cached_property
    def test_state(self) -> str | None:
        """An id of the stored test results; None when there are none."""
        return self.repository.find_commit(REF)

    def note(self, message: str | None) -> None:
        """Keep something to tell the user on stderr."""
        if message and message not in self.notes:
            self.notes.append(message)


def in_workspace(
    repository: Repository,
    inputs: Inputs,
    tip: str | None,
    work: Callable[[Workspace], Result],
    progress: Progress = no_progress,
) -> Result:
    """Run `work`, which prints nothing: it is run again if the cache turns out to be unusable."""
    gc.set_threshold(50_000)  # a replay makes millions of small objects, and no cycles
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # a fit is too small to repay starting threads
    folder = repository.common_dir / "riskscan"
    return with_cache(folder, lambda cache: work(Workspace(repository, cache, inputs, tip, progress)))
