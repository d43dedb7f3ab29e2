"""Remembers JSON values between runs. It may forget anything, and never fails a run.

Each version of the code has a database of its own, so an answer is never stale, even in a tree that is being edited.
"""

import json
import os
import sqlite3
import sys
import zlib
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from verify.engine.task import stamp_of

_LIBRARIES = ("flint", "highspy", "numpy", "pysat", "sympy", "z3")
_VERSIONS_KEPT = 4
_MOST_BYTES = 2**29


def cache_folder() -> Path:
    if chosen := os.environ.get("LEMMALINT_CACHE_DIR"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "lemmalint").absolute()


def code_version() -> str:
    """Changes with any source file of the checker, the libraries that it rests on, and Python."""
    package = os.path.dirname(os.path.dirname(__file__))
    files = [f"{folder}/{name}" for folder, _, names in os.walk(package) for name in names if name.endswith(".py")]
    files += [spec.origin for spec in map(find_spec, _LIBRARIES) if spec and spec.origin]
    return _digest(repr((sys.version, [(file, stamp_of(file)) for file in sorted(files)]))).hex()[:16]


def current_database() -> Path:
    return cache_folder() / f"lemmalint-{code_version()}.sqlite3"


class Cache:
    """Safe to share between processes. With no path it remembers nothing."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None

    def get(self, key: str) -> Any:
        row = self._execute("SELECT value FROM answers WHERE key = ?", _digest(key))
        try:
            return row and json.loads(zlib.decompress(row[0]))
        except (zlib.error, ValueError, TypeError):  # zlib's checksum catches a damaged entry
            return None

    def put(self, key: str, value: Any) -> None:
        if self.path:
            packed = zlib.compress(json.dumps(value).encode(), 1)
            self._execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", _digest(key), packed)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _execute(self, statement: str, *values: bytes) -> Any:
        if self.path is None:
            return None
        try:
            self._connection = self._connection or _connect(self.path)
            return self._connection.execute(statement, values).fetchone()
        except (sqlite3.OperationalError, OSError):  # busy, full or read-only
            self.close()
        except sqlite3.DatabaseError:  # corrupt: start afresh
            self.close()
            _remove(self.path)
        return None


def _connect(path: Path) -> sqlite3.Connection:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        _drop_old_versions(path.parent)
    elif path.stat().st_size > _MOST_BYTES:
        _remove(path)
    connection = sqlite3.connect(path, timeout=1, isolation_level=None)
    try:
        connection.executescript(
            "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;"
            "CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, value BLOB)"
        )
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _drop_old_versions(folder: Path) -> None:
    with suppress(OSError):  # another run is doing the same
        databases = sorted(folder.glob("lemmalint-*.sqlite3"), key=os.path.getmtime, reverse=True)
        for database in databases[_VERSIONS_KEPT - 1 :]:
            _remove(database)


def _remove(database: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        with suppress(OSError):
            os.unlink(f"{database}{suffix}")


def _digest(key: str) -> bytes:
    return sha256(key.encode(errors="surrogatepass")).digest()
