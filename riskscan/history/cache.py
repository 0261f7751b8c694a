"""The SQLite cache. Nothing in it is ever changed, only added, so runs can share it and die at any point."""

import hashlib
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import msgpack

from riskscan.workers import batches

Result = TypeVar("Result")

_FILE_NAME = "cache-2.sqlite"
_DAYS_KEPT_UNUSED = 14
_KEYS_PER_QUERY = 500
_CANNOT_WRITE = ("SQLITE_FULL", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_PERM")
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS spaces (id INTEGER PRIMARY KEY AUTOINCREMENT, key BLOB UNIQUE, used INTEGER);
CREATE TABLE IF NOT EXISTS facts (space INTEGER, key BLOB, value BLOB, PRIMARY KEY (space, key));
CREATE TABLE IF NOT EXISTS segments (
    id INTEGER PRIMARY KEY AUTOINCREMENT, space INTEGER, tip TEXT, parent INTEGER, UNIQUE (space, tip));
CREATE TABLE IF NOT EXISTS entries (
    space INTEGER, key BLOB, segment INTEGER, value BLOB, PRIMARY KEY (space, key, segment));
PRAGMA user_version = 1;
COMMIT;
"""

# Several times as fast as JSON on the small records of a replay. Paths may hold undecodable bytes.
pack: Callable[[object], bytes] = msgpack.Packer(default=vars, unicode_errors="surrogatepass").pack
unpack: Callable[[bytes], Any] = partial(
    msgpack.unpackb, unicode_errors="surrogatepass", strict_map_key=False
)


class Outdated(sqlite3.DatabaseError):
    """The cache holds what is no longer true."""


def with_cache(folder: Path, work: Callable[["Cache"], Result]) -> Result:
    """Run `work` with the cache; with a new one if it is damaged; in memory if it cannot be written."""
    file = folder / _FILE_NAME
    files = [folder / f"{_FILE_NAME}{ending}" for ending in ("-wal", "-shm", "-journal", "")]
    # A link would have SQLite write, and this function delete, somewhere else.
    if any(map(os.path.islink, (folder, *files))):
        return _in_memory(work)
    for _ in range(2):
        try:
            with suppress(OSError):
                folder.mkdir(exist_ok=True)
            with closing(sqlite3.connect(file, timeout=60, isolation_level=None)) as database:
                return _checked(work, database)
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(_CANNOT_WRITE):
                with suppress(sqlite3.DatabaseError):
                    return _in_memory(work, file)
                break
            if not name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):  # as when two runs create it at once
                for each in files:
                    with suppress(OSError):
                        each.unlink()
    return _in_memory(work)


def _in_memory(work: Callable[["Cache"], Result], copy_of: Path | None = None) -> Result:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        if copy_of:
            with closing(sqlite3.connect(f"{copy_of.as_uri()}?immutable=1", uri=True)) as stored:
                stored.backup(database)
        return _checked(work, database)


def _checked(work: Callable[["Cache"], Result], database: sqlite3.Connection) -> Result:
    """A row lost to a damaged index fails only where it is needed, and looks like a bug there."""
    try:
        return work(Cache(database))
    except (LookupError, TypeError, ValueError) as error:
        if isinstance(error, UnicodeDecodeError) and error.object.startswith(b"malformed database schema"):
            raise sqlite3.DatabaseError("the cache's schema is damaged") from error
        if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("the cache is damaged") from error
        raise


@cache
def code_version(*patterns: str) -> int:
    """A checksum of these files of the package, so that results never outlive the code that made them."""
    package, checksum = Path(__file__).parent.parent, 0
    for pattern in patterns:
        if not (files := sorted(file for file in package.glob(pattern) if file.suffix in (".py", ".json"))):
            raise RuntimeError(f"no code matches {pattern}")
        for file in files:
            checksum = zlib.crc32(file.read_bytes(), checksum)
    return checksum


class Cache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        database.execute("PRAGMA synchronous = OFF")
        if not database.execute("PRAGMA user_version").fetchone()[0]:
            database.executescript(_SCHEMA)

    def space(self, *inputs: object) -> "Space":
        """The place for results that depend on `inputs` and on nothing else."""
        key = hashlib.sha256(pack(inputs)).digest()
        today = int(time.time() // 86400)
        found = self.database.execute("SELECT id, used FROM spaces WHERE key = ?", (key,)).fetchone()
        if not found or found[1] != today:
            with self.transaction() as database:
                database.execute("INSERT OR IGNORE INTO spaces (key) VALUES (?)", (key,))
                database.execute("UPDATE spaces SET used = ? WHERE key = ?", (today, key))
                found = database.execute("SELECT id FROM spaces WHERE key = ?", (key,)).fetchone()
        return Space(self, found[0])

    def drop_unused(self) -> None:
        oldest = int(time.time() // 86400) - _DAYS_KEPT_UNUSED
        for (space,) in self.database.execute("SELECT id FROM spaces WHERE used < ?", (oldest,)).fetchall():
            with self.transaction() as database:
                if database.execute("DELETE FROM spaces WHERE id = ? AND used < ?", (space, oldest)).rowcount:
                    for table in ("facts", "segments", "entries"):
                        database.execute(f"DELETE FROM {table} WHERE space = ?", (space,))

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        self.database.execute("BEGIN IMMEDIATE")
        with self.database:
            yield self.database


class Space:
    """Plain values by key."""

    def __init__(self, cache: Cache, number: int) -> None:
        self.cache, self.number = cache, number

    def has(self, key: str) -> bool:
        return not self.lacking([key])

    def lacking(self, keys: Sequence[str]) -> list[str]:
        """Those of `keys` that have no value."""
        found: set[bytes] = set()
        for batch in batches([key_bytes(key) for key in keys], _KEYS_PER_QUERY):
            query = f"SELECT key FROM facts WHERE space = ? AND key IN ({','.join('?' * len(batch))})"
            found.update(key for (key,) in self.cache.database.execute(query, (self.number, *batch)))
        return [key for key in keys if key_bytes(key) not in found]

    def keys(self, prefix: str) -> list[str]:
        """What follows `prefix` in each key that starts with it."""
        query, start = "SELECT key FROM facts WHERE space = ? AND key BETWEEN ? AND ?", key_bytes(prefix)
        rows = self.cache.database.execute(query, (self.number, start, start + b"\xff"))
        return [key[len(start) :].decode("utf-8", "surrogatepass") for (key,) in rows]

    def get(self, key: str) -> Any:
        query = "SELECT value FROM facts WHERE space = ? AND key = ?"
        found = self.cache.database.execute(query, (self.number, key_bytes(key))).fetchone()
        return unpack(unseal(key, found[0])) if found else None

    def put(self, key: str, value: object) -> None:
        self.put_packed([(key, pack(value))])

    def put_packed(self, items: Iterable[tuple[str, bytes]]) -> None:
        rows = [(self.number, key_bytes(key), seal(key, packed)) for key, packed in items]
        with self.cache.transaction() as database:
            database.executemany("INSERT OR IGNORE INTO facts VALUES (?, ?, ?)", rows)

    def remember(self, key: str, compute: Callable[[], object]) -> Any:
        """What `compute` gives, always as it reads back from the cache, so that cold and warm runs agree."""
        if not self.has(key):
            self.put(key, compute())
        return self.get(key)


def key_bytes(key: str) -> bytes:
    return key.encode("utf-8", "surrogatepass")


def seal(key: str, value: bytes) -> bytes:
    """SQLite notices damage to its own structure, but neither a changed value nor one under the wrong key."""
    return _checksum(key, value) + value


def unseal(key: str, sealed: bytes) -> bytes:
    if not isinstance(sealed, bytes) or _checksum(key, sealed[4:]) != sealed[:4]:
        raise sqlite3.DatabaseError("a cached value is damaged")
    return sealed[4:]


def _checksum(key: str, value: bytes) -> bytes:
    return zlib.crc32(value, zlib.crc32(key_bytes(key))).to_bytes(4)
