"""How often a file's kin get fixed: the files in its folders, and those that share a word of its name."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

_WORD = re.compile(r"[A-Z]?[a-z]+")
_MOST_KEYS = 12
_SIZE_POWER = 0.7
"""Fixes grow more slowly than a file's length."""
_DOUBT = 3.0
"""How many expected fixes it takes before a group's own rate counts for half."""


class _Tally:
    """Fixes in groups of files, against those that their sizes would lead one to expect."""

    def __init__(self, keys: Iterable[Sequence[str]], fixes: Sequence[float], lines: Sequence[float]) -> None:
        # The roots keep one troubled file from speaking for its whole group.
        self._observed = [math.sqrt(count) for count in fixes]
        sizes = [math.pow(length, _SIZE_POWER) for length in lines]
        usual = (sum(self._observed) + 1) / (sum(sizes) or 1)
        self._expected = [size * usual for size in sizes]
        self.members: dict[str, list[int]] = defaultdict(list)
        for file, its_keys in enumerate(keys):
            for key in its_keys:
                self.members[key].append(file)
        self._sums = {
            key: [sum(each[file] for file in files) for each in (self._observed, self._expected)]
            for key, files in self.members.items()
        }

    def rate_of_others(self, key: str, file: int, usual: float = 1) -> float:
        observed, expected = self._sums[key]
        return (observed - self._observed[file] + _DOUBT * usual) / (expected - self._expected[file] + _DOUBT)


def neighbour_fix_rates(paths: Sequence[str], fixes: Sequence[float], lines: Sequence[float]) -> list[float]:
    """Each folder on the way down to a file refines the rate of the one above it."""
    folders = [_folders(path) for path in paths]
    tally, rates = _Tally(folders, fixes, lines), []
    for file, keys in enumerate(folders):
        rate = 1.0
        # A folder that holds nothing but the next one would count the same files twice.
        for key in {len(tally.members[key]): key for key in keys}.values():
            rate = tally.rate_of_others(key, file, rate)
        rates.append(rate)
    return rates


def namesake_fix_rates(paths: Sequence[str], fixes: Sequence[float], lines: Sequence[float]) -> list[float]:
    """The rates for each word of a file's name, such as `parser` or `exception`, multiplied."""
    words = [_words(path) for path in paths]
    tally = _Tally(words, fixes, lines)
    return [math.prod(tally.rate_of_others(word, file) for word in its) for file, its in enumerate(words)]


def stem_fix_rates(paths: Sequence[str], fixes: Sequence[float], lines: Sequence[float]) -> list[float]:
    """The same without the suffixes, which tell of risk but do not make two names similar."""
    return namesake_fix_rates([path.rpartition("/")[2].partition(".")[0] for path in paths], fixes, lines)


@lru_cache(maxsize=1 << 16)  # each past tree has nearly the same paths
def _folders(path: str) -> list[str]:
    """From the top down. The files of the top folder itself form one too."""
    parts = path.split("/")[:-1][:_MOST_KEYS]
    return ["/".join(parts[: depth + 1]) for depth in range(len(parts))] or [""]


@lru_cache(maxsize=1 << 16)
def _words(path: str) -> list[str]:
    return sorted({word.lower() for word in _WORD.findall(path.rpartition("/")[2])[-_MOST_KEYS:]})
