"""Bringing the ledger to any commit, from the nearest point that the cache has."""

from collections.abc import Iterator, Sequence

from riskscan.git.graph import Step, first_parent_line, steps_to
from riskscan.git.objects import BlobReader
from riskscan.history.batches import mainline_batches
from riskscan.history.cache import Cache, Space, code_version
from riskscan.history.commits import Commit, CommitReader
from riskscan.history.ledger import HALF_YEAR, Ledger
from riskscan.history.recorder import Recorder
from riskscan.history.timeline import Timeline, has_segment, segment_tips
from riskscan.workers import Progress

_COMMITS_PER_SEGMENT = 200
_COMMITS_PER_OLD_SEGMENT = 600
"""Far from the tip a ledger is seldom opened, and each segment repeats the records of the busy files."""
_RECENT_COMMITS = 1000
_SHORTEST_SEGMENT = 20
_LOOK_BACK = (16, 400)


class Replay:
    def __init__(
        self,
        reader: CommitReader,
        blobs: BlobReader,
        cache: Cache,
        recorder: Recorder,
        recorder_version: object,
        window: int | None,
        progress: Progress,
    ) -> None:
        """`window` is the least number of commits to learn from, or None for all."""
        self._reader, self._blobs, self._cache, self._recorder = reader, blobs, cache, recorder
        self._window, self._progress = window, progress
        boundary = sorted(reader.boundary)
        self._sizes = cache.space("sizes", boundary)
        code = (code_version("history/*.py"), reader.version, recorder_version)
        self.version = (code, recorder.rules.key(), sorted(recorder.ignored), boundary)

    def start_for(self, size: int) -> int:
        """Where learning starts. It moves in strides, so that most new commits only add to the ledger."""
        if self._window is None:
            return 0
        stride = max(self._window // 4, 1)
        return max(size - self._window, 0) // stride * stride

    def to(self, tip: str | None, start: int | None = None) -> Ledger:
        """The ledger as it stands after `tip`, which may be None in a repository without commits."""
        if tip is None:
            return self._open(0, None)
        ledger, steps = self._resume_nearby(tip, start) or self._resume_anywhere(tip, start)
        totals, commits = ledger.totals, self._read(steps)
        saved, end = totals.size, totals.size + len(steps)
        for batch in mainline_batches(steps):
            half_year = totals.day // HALF_YEAR
            self._recorder.record(ledger, batch, commits)
            if _ends_segment(totals.size - saved, end - totals.size, totals.day // HALF_YEAR > half_year):
                ledger.save()
                self._sizes.put(totals.tip, saved := totals.size)
        if len(steps) >= _COMMITS_PER_SEGMENT:
            self._cache.drop_unused()
        return ledger

    def carry(self, ledger: Ledger, tip: str) -> None:
        """Follow the lines through the commits of `tip` that the ledger lacks, learning nothing from them."""
        if tip != ledger.totals.tip:
            steps = steps_to(self._reader.repository, tip, ledger.totals.tip or None)
            for commit in self._reader.read([step.sha for step in steps[-(self._window or 0) :]]):
                self._recorder.carry(ledger, commit)

    def _read(self, steps: Sequence[Step]) -> Iterator[Commit]:
        for done, commit in enumerate(self._reader.read([step.sha for step in steps]), 1):
            if not done % _COMMITS_PER_SEGMENT:
                self._progress("Reading history", done, len(steps))
            yield commit

    def _resume_nearby(self, tip: str, start: int | None) -> tuple[Ledger, Sequence[Step]] | None:
        """The usual case, whose cost does not depend on the length of the history."""
        repository = self._reader.repository
        lines = (first_parent_line(repository, tip, limit) for limit in _LOOK_BACK)
        known = (
            tip
            if self._sizes.has(tip)
            else next((s for line in lines for s in line if self._sizes.has(s)), None)
        )
        if known is None:
            return None
        steps = steps_to(repository, tip, known) if known != tip else []
        start = self.start_for(self._sizes.get(known) + len(steps)) if start is None else start
        if not has_segment(self._space(start), known):
            return None
        ledger = self._open(start, known)
        # Where commit dates run backwards, git may list commits that `known` has already.
        return None if any(ledger.position_of(step.sha) is not None for step in steps) else (ledger, steps)

    def _resume_anywhere(self, tip: str, start: int | None) -> tuple[Ledger, Sequence[Step]]:
        steps = steps_to(self._reader.repository, tip)
        start = self.start_for(len(steps)) if start is None else start
        tips = segment_tips(self._space(start))
        known = next((s.sha for s in reversed(steps[start:]) if s.is_mainline and s.sha in tips), None)
        ledger = self._open(start, known)
        return ledger, steps[ledger.totals.size :]

    def _space(self, start: int) -> Space:
        return self._cache.space("ledger", self.version, start)

    def _open(self, start: int, tip: str | None) -> Ledger:
        return Ledger(Timeline(self._space(start), tip), self._blobs, start)


def _ends_segment(length: int, commits_left: int, opens_half_year: bool) -> bool:
    """A ledger opens at a segment's end without any replay, which the model of whole files makes use of."""
    usual = _COMMITS_PER_SEGMENT if commits_left < _RECENT_COMMITS else _COMMITS_PER_OLD_SEGMENT
    return not commits_left or length >= (_SHORTEST_SEGMENT if opens_half_year else usual)
