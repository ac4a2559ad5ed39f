"""Telling whether a database has changed, with one answer for all threads."""

import sqlite3
import threading
from pathlib import Path


class VersionWatch:
    """SQLite's data version means something only to the connection that gave it, so the threads share one."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._inode = 0
        self._openings = 0

    def version(self, path: Path, inode: int) -> tuple[int, int]:
        """It differs after any commit, and after the file was replaced by one with another inode."""
        with self._lock:
            if self._connection is None or inode != self._inode:
                self._close()
                self._connection = sqlite3.connect(
                    f"{path.as_uri()}?mode=rw", uri=True, check_same_thread=False
                )
                self._inode = inode
                self._openings += 1
            (version,) = self._connection.execute("PRAGMA data_version").fetchone()
            return self._openings, version

    def close(self) -> None:
        with self._lock:
            self._close()

    def _close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
