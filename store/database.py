"""Opening, migrating and writing SQLite files."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
from filelock import FileLock
from sqlite_utils import Database, Migrations

from store.discovery import modules_in
from store.errors import Refusal

Migration = Callable[[Database], None]
Row = dict[str, Any]
Params = Sequence[Any] | Mapping[str, Any]
_LOCK_WAIT_SECONDS = 30
_JOURNAL_BYTES = 64 * 1024 * 1024
_ROWS_PER_BATCH = 5_000
_ROWS_PER_STATEMENT = 250

# Arrow's own allocator keeps what it frees where NumPy and SQLite cannot use it, which adds a third
# to the memory that a load takes.
pa.set_memory_pool(pa.system_memory_pool())


class Db(Database):
    """A migrated database, whose format is the count of its migrations.

    A connection belongs to the thread that opened it.
    """

    def __init__(
        self, path: Path, name: str, migrations: Sequence[Migration], *, durable: bool = False
    ) -> None:
        version = len(migrations)
        if not path.exists():
            path.touch(mode=0o600)
        super().__init__(sqlite3.connect(path, timeout=_LOCK_WAIT_SECONDS), execute_plugins=False)
        self.path = path
        try:
            found = self.value("PRAGMA user_version")
        except sqlite3.DatabaseError as error:
            raise Refusal(f"{path} is damaged ({error}); restore it from a backup") from error
        if found > version:
            self.close()
            raise Refusal(f"{path} was written by a newer release (format {found}); upgrade Caramelo")
        self.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        self.execute("PRAGMA temp_store = MEMORY")
        self.execute(f"PRAGMA journal_size_limit = {_JOURNAL_BYTES}")
        if found < version:
            with FileLock(f"{path}.migration.lock"):
                self.execute("PRAGMA page_size = 16384")  # Bulk loads write a quarter as many pages.
                self.enable_wal()
                pending = Migrations(name)
                for migration in migrations:
                    pending()(migration)
                pending.apply(self)
                self.execute(f"PRAGMA user_version = {version}")
                # Whatever a migration erased must not linger in the write-ahead log.
                self.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction that takes the write lock first: `atomic` fails at once if it must upgrade."""
        if self.conn.in_transaction:
            yield
            return
        self.conn.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.conn.commit()
        finally:
            self.conn.rollback()

    def all(self, sql: str, params: Params = ()) -> list[Row]:
        cursor = self.conn.execute(sql, params)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def one(self, sql: str, params: Params = ()) -> Row | None:
        return next(iter(self.all(sql, params)), None)

    def column(self, sql: str, params: Params = ()) -> list[Any]:
        return [row[0] for row in self.conn.execute(sql, params)]

    def value(self, sql: str, params: Params = ()) -> Any:
        return next(iter(self.column(sql, params)), None)

    def pairs(self, sql: str, params: Params = ()) -> dict[Any, Any]:
        return dict(self.conn.execute(sql, params))

    def batches(self, sql: str, params: Params = ()) -> Iterator[pa.Table]:
        """A query's rows in batches, so that millions never exist as Python objects at once.

        No rows give one empty batch.
        """
        cursor = self.conn.execute(sql, params)
        names = [column[0] for column in cursor.description]
        rows = cursor.fetchmany(_ROWS_PER_BATCH)
        if not rows:
            yield pa.table({name: [] for name in names})
        while rows:
            yield pa.table(list(map(pa.array, zip(*rows, strict=True))), names)
            rows = cursor.fetchmany(_ROWS_PER_BATCH)

    def frame(self, sql: str, params: Params = ()) -> pd.DataFrame:
        batches = self.batches(sql, params)
        frame: pd.DataFrame = pa.concat_tables(batches, promote_options="permissive").to_pandas(
            split_blocks=True
        )
        return frame

    def bulk_table(self, columns: Mapping[str, str], rest: str, params: Params = ()) -> pa.Table:
        """Several times as fast as `frame`, for columns of whole numbers and text, in no set order.

        `columns` gives each one's expression by its name, and `rest` is the query from `FROM` on.
        """
        arrays = ", ".join(f"json_group_array({expression})" for expression in columns.values())
        texts = self.conn.execute(f"SELECT {arrays} {rest}", params).fetchone()
        return pa.table([pa.array(msgspec.json.decode(text)) for text in texts], list(columns))

    def append(self, table: str, rows: pd.DataFrame, on_conflict: str = "") -> None:
        """Bulk insert, several times faster than `insert_all`. Call inside `writing`."""
        # Binding dominates, so a column that never varies is spelled out, and rows go many to a statement.
        fixed = {name: literal for name in rows.columns if (literal := _literal(rows[name]))}
        varying = [name for name in rows.columns if name not in fixed]
        marks = "({})".format(", ".join([*fixed.values(), *["?"] * len(varying)]))
        # The caller's transaction undoes a failure, so `OR FAIL` spares each statement a journal of its own.
        sql = f"INSERT OR FAIL INTO {table} ({', '.join([*fixed, *varying])}) VALUES"
        arrays = [_sliceable(rows[name]) for name in varying]
        for start in range(0, len(rows), _ROWS_PER_BATCH):
            count = min(_ROWS_PER_BATCH, len(rows) - start)
            cells = np.empty((count, len(arrays)), object)
            for place, array in enumerate(arrays):
                cells[:, place] = array[start : start + count]
            for first in range(0, count, _ROWS_PER_STATEMENT):
                block = cells[first : first + _ROWS_PER_STATEMENT]
                values = ", ".join([marks] * len(block))
                self.conn.execute(f"{sql} {values} {on_conflict}", block.ravel().tolist())

    def remember(self, key: str, value: Any) -> None:
        self.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", [key, json.dumps(value)])

    def recall(self, key: str, default: Any = None) -> Any:
        stored = self.value("SELECT value FROM notes WHERE key = ?", [key])
        return default if stored is None else json.loads(stored)


def migrations_in(package: str) -> list[Migration]:
    """The function `NAME` of each module `mNNN_NAME` of the package."""
    return [
        getattr(module, module.__name__.rpartition(".")[2].partition("_")[2])
        for module in modules_in(package)
    ]


def _sliceable(column: pd.Series) -> Any:
    """The column without pandas around it, which would take longer to slice than the slice takes to store."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.append(column.cat.categories.to_numpy(object), [None])[column.cat.codes]  # -1 is none.
    return pa.array(column) if column.dtype == "str" else column.to_numpy()


def _literal(column: pd.Series) -> str:
    """The SQL for a column that is all one whole number, or all blank; otherwise ""."""
    if column.empty:
        return ""
    if column.dtype.kind == "i":
        return str(column.iloc[0]) if column.min() == column.max() else ""
    return "''" if column.iloc[0] == "" and (column == "").all() else ""


def release_memory() -> None:
    """Give what has been freed back to the system."""
    pa.default_memory_pool().release_unused()


def tuples(rows: pd.DataFrame) -> Iterable[tuple[Any, ...]]:
    return zip(*(rows[name].to_numpy().tolist() for name in rows.columns), strict=True)


def listed(values: Iterable[Any]) -> str:
    """A parameter for `IN (SELECT value FROM json_each(?))`, which has no limit on its length."""
    return json.dumps(list(values), default=int)
