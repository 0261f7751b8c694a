"""What follows from a history, stored so that it can be opened as it stood at an earlier commit.

A segment holds what changed since its parent segment, up to one commit. Opening a timeline at a commit
shows that commit's chain of segments and no other, so amended and rebased commits leave no trace.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from riskscan.history.cache import Space, key_bytes, pack, seal, unpack, unseal

Value = TypeVar("Value")
Key = str | int
PageOf = Callable[[Any], Key]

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
        self.tables: dict[str, tuple[dict[Key, Any], PageOf]] = {}
        """By name, each one's records to save."""
        self._appended: dict[str, bytearray] = defaultdict(bytearray)

    def pages(self, table: str, page: Key) -> Iterator[dict[Key, Any]]:
        """What each segment stored of this page, newest first. What this run has set is its tables' to remember."""
        return map(unpack, () if self._began_empty else self._versions(f"{table}:{page}", "DESC"))

    def append(self, log: str, record: bytes) -> None:
        self._appended[log] += record

    def read_log(self, log: str) -> bytes:
        return b"".join((*self._versions(log, "ASC"), self._appended[log]))

    def save(self, tip: str) -> None:
        """Store everything since the last save as the segment that ends at `tip`."""
        values = {log: bytes(records) for log, records in self._appended.items()}
        for name, (changed, page_of) in self.tables.items():
            pages: dict[Key, dict[Key, Any]] = defaultdict(dict)
            for key, record in changed.items():
                pages[page_of(key)][key] = record
            values |= {f"{name}:{page}": pack(records) for page, records in pages.items()}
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
        for changed, _ in self.tables.values():
            changed.clear()
        self._appended.clear()

    def _chain_to(self, tip: str | None) -> set[int]:
        parents = dict(self.space.cache.database.execute(_CHAIN, (self.space.number, tip)))
        if parents and None not in parents.values():
            raise sqlite3.DatabaseError("a cached segment is missing")
        return set(parents)

    def _versions(self, key: str, order: str) -> Iterator[bytes]:
        query = f"SELECT segment, value FROM entries WHERE space = ? AND key = ? ORDER BY segment {order}"
        rows = self.space.cache.database.execute(query, (self.space.number, key_bytes(key)))
        return (unseal(key, value) for segment, value in rows if segment in self._chain)


class Table(Generic[Value]):
    """Records by key, loaded when first asked for. Those of one page share a row, which is quicker to store."""

    def __init__(
        self, timeline: Timeline, name: str, from_fields: Callable[[Any], Value], page_of: PageOf = str
    ) -> None:
        self._timeline, self._name, self._from_fields, self._page_of = timeline, name, from_fields, page_of
        self._records: dict[Key, Value | None] = {}
        self._unread: dict[Key, Any] = {}
        """The newest fields of the records that came with a page, and that nobody has asked for yet."""
        self._changed: dict[Key, Value] = {}
        timeline.tables[name] = self._changed, page_of

    def get(self, key: Key) -> Value | None:
        return self._records[key] if key in self._records else self._load(key)

    def __getitem__(self, key: Key) -> Value:
        if (record := self._records.get(key) or self.get(key)) is None:
            raise sqlite3.DatabaseError(f"the cached record {self._name}:{key} is missing")
        return record

    def __setitem__(self, key: Key, record: Value) -> None:
        self._records[key] = self._changed[key] = record

    def _load(self, key: Key) -> Value | None:
        for page in () if key in self._unread else self._timeline.pages(self._name, self._page_of(key)):
            for each, fields in page.items():
                self._unread.setdefault(each, fields)
            if key in page:
                break
        fields = self._unread.pop(key, None)
        record = self._records[key] = None if fields is None else self._from_fields(fields)
        return record
