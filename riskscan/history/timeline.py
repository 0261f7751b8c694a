"""What follows from a history, stored so that it can be opened as it stood at an earlier commit.

A segment holds what changed since its parent segment, up to one commit. Opening a timeline at a commit
shows that commit's chain of segments and no other, so amended and rebased commits leave no trace.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from riskscan.history.cache import Space, encode_json, key_bytes, seal, unseal

Value = TypeVar("Value")

_CHAIN = """
WITH RECURSIVE chain(id, parent) AS (
    SELECT id, parent FROM segments WHERE space = ? AND tip = ?
    UNION SELECT segments.id, segments.parent FROM segments JOIN chain ON segments.id = chain.parent)
SELECT id, parent FROM chain
"""


def has_segment(space: Space, tip: str) -> bool:
    query = "SELECT 1 FROM segments WHERE space = ? AND tip = ?"
    return bool(space.cache.database.execute(query, (space.number, tip)).fetchone())


def segment_tips(space: Space) -> set[str]:
    query = "SELECT tip FROM segments WHERE space = ?"
    return {tip for (tip,) in space.cache.database.execute(query, (space.number,))}


class Timeline:
    def __init__(self, space: Space, tip: str | None) -> None:
        self.space = space
        self._chain = self._chain_to(tip)
        self._began_empty = not self._chain
        self.changed: dict[str, dict[str | int, object]] = defaultdict(dict)
        """The records to save, by their table's prefix and their key."""
        self._appended: dict[str, bytearray] = defaultdict(bytearray)

    def load(self, key: str) -> Any:
        """The newest stored value, or None. Values that this run has set are its tables' to remember."""
        if not self._began_empty:
            for segment, value in self._versions(key, "DESC"):
                if segment in self._chain:
                    return json.loads(unseal(key, value))
        return None

    def append(self, log: str, record: bytes) -> None:
        self._appended[log] += record

    def read_log(self, log: str) -> bytes:
        stored = (
            unseal(log, value) for segment, value in self._versions(log, "ASC") if segment in self._chain
        )
        return b"".join((*stored, self._appended[log]))

    def save(self, tip: str) -> None:
        """Store everything since the last save as the segment that ends at `tip`."""
        values = {
            f"{prefix}:{key}": encode_json(record).encode()
            for prefix, records in self.changed.items()
            for key, record in records.items()
        }
        values |= {log: bytes(records) for log, records in self._appended.items()}
        with self.space.cache.transaction() as database:
            if has_segment(self.space, tip):  # another run was first, with the same result
                self._chain = self._chain_to(tip)
            else:
                segment = database.execute(
                    "INSERT INTO segments (space, tip, parent) VALUES (?, ?, ?)",
                    (self.space.number, tip, max(self._chain, default=None)),
                ).lastrowid
                database.executemany(
                    "INSERT INTO entries VALUES (?, ?, ?, ?)",
                    (
                        (self.space.number, key_bytes(key), segment, seal(key, values[key]))
                        for key in sorted(values)
                    ),
                )
                self._chain.add(segment or 0)
        self.changed.clear()
        self._appended.clear()

    def _chain_to(self, tip: str | None) -> set[int]:
        parents = dict(self.space.cache.database.execute(_CHAIN, (self.space.number, tip)))
        if parents and None not in parents.values():
            raise sqlite3.DatabaseError("a cached segment is missing")
        return set(parents)

    def _versions(self, key: str, order: str) -> Iterator[tuple[int, bytes]]:
        query = f"SELECT segment, value FROM entries WHERE space = ? AND key = ? ORDER BY segment {order}"
        return self.space.cache.database.execute(query, (self.space.number, key_bytes(key)))


class Table(Generic[Value]):
    """Records by key, loaded when first asked for."""

    def __init__(self, timeline: Timeline, prefix: str, from_json: Callable[[Any], Value]) -> None:
        self._timeline, self._prefix, self._from_json = timeline, prefix, from_json
        self._records: dict[str | int, Value | None] = {}

    def get(self, key: str | int) -> Value | None:
        try:
            return self._records[key]
        except KeyError:
            stored = self._timeline.load(f"{self._prefix}:{key}")
            record = self._records[key] = None if stored is None else self._from_json(stored)
            return record

    def __getitem__(self, key: str | int) -> Value:
        if (record := self._records.get(key) or self.get(key)) is None:
            raise sqlite3.DatabaseError(f"the cached record {self._prefix}:{key} is missing")
        return record

    def __setitem__(self, key: str | int, record: Value) -> None:
        self._records[key] = self._timeline.changed[self._prefix][key] = record
