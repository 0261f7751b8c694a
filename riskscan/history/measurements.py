"""lizard's results, kept by blob."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from riskscan.git.objects import BlobReader
from riskscan.git.repository import Repository
from riskscan.history.cache import Cache, pack
from riskscan.source.languages import MAX_FILE_BYTES, language_of
from riskscan.source.measure import ABSENT, FileMetrics, FunctionMetrics, measure, measure_version
from riskscan.workers import Progress, batches, in_parallel

_FILES_PER_TASK = 16

File = tuple[str, str]
"""A path and its blob."""


class Measurements:
    def __init__(self, repository: Repository, cache: Cache, progress: Progress) -> None:
        self._repository, self._progress = repository, progress
        self._space = cache.space("measurements", measure_version())

    def prepare(
        self,
        files: Iterable[File],
        repository: Repository | None = None,
        meanwhile: Callable[[], object] | None = None,
    ) -> None:
        """Measure, on all cores, whichever of these are new. `repository` is a view that holds their blobs.

        `meanwhile` is run here while the workers measure, and not at all when nothing is new.
        """
        by_key = {_key(*file): file for file in files}
        missing = [by_key[key] for key in self._space.lacking(list(by_key))]
        tasks = batches(missing, _FILES_PER_TASK)
        for done, results in enumerate(
            in_parallel(partial(_measure_files, repository or self._repository), tasks)
        ):
            self._space.put_packed(results)
            if meanwhile and not done:
                meanwhile()
            if len(tasks) > 1:
                self._progress("Measuring code", done * _FILES_PER_TASK, len(missing))

    def of(self, path: str, blob: str) -> FileMetrics:
        self.prepare([(path, blob)])
        stored: list[Any] = self._space.get(_key(path, blob)) or [{}, [], ABSENT]
        attributes, functions, problem = stored
        return FileMetrics(attributes, [FunctionMetrics(*function) for function in functions], problem)


def _key(path: str, blob: str) -> str:
    language = language_of(path)
    return f"{blob}{language.lizard_suffix if language else ''}"


def _measure_files(repository: Repository, files: Sequence[File]) -> list[tuple[str, bytes]]:
    blobs = BlobReader(repository, MAX_FILE_BYTES)
    contents = ((path, blob, blobs.read(blob)) for path, blob in files)
    return [
        (_key(path, blob), pack(measure(path, text))) for path, blob, text in contents if text is not None
    ]
