"""The folder that holds the databases, and the locks that guard it."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeVar

from filelock import FileLock, Timeout

from bot.app import damage, memory
from bot.app.backups import whole
from bot.app.databases import RUN_LOCK, Database, DatabaseFile, check_sqlite, is_home
from bot.app.settings import Settings
from bot.app.versions import VersionWatch
from store.chats import chats
from store.database import Db
from store.errors import Refusal
from store.months import DAY
from store.records import ticks

if TYPE_CHECKING:
    from store.fetch.download import Portals

T = TypeVar("T")
MOST_CACHED = 100
SMALL_PAGE_CACHE_KILOBYTES = 512
WRITER_CACHE_KILOBYTES = 24_000  # A load writes all over its indexes, so they should stay in memory.
FILE_LIFETIME = 7 * DAY


@dataclass(frozen=True)
class _Connection:
    db: Db
    inode: int

    @property
    def is_current(self) -> bool:
        """False once the file has been deleted, replaced or emptied under us."""
        try:
            status = self.db.path.stat()
        except FileNotFoundError:
            return False
        return status.st_ino == self.inode and status.st_size > 0


@dataclass
class _ThreadState(threading.local):
    connections: dict[Database, _Connection] = field(default_factory=dict)
    own_changes: int = 0  # Rows of the records that this thread had written when it last used the cache.


class Home:
    """May be shared by threads: each gets connections of its own."""

    def __init__(self, settings: Settings, creates: Collection[Database] = tuple(Database)) -> None:
        """A database that never existed, and that this may not create, reads as empty."""
        check_sqlite()
        self.settings = settings
        self.path = settings.home.expanduser().absolute()
        self.has_many_threads = False  # If so, each connection keeps few pages, and relies on the system's.
        self._creates = creates
        self._thread = _ThreadState()
        self._cache: dict[str, Any] = {}
        self._pinned: dict[str, Any] = {}
        self._watch = VersionWatch()
        self._cached_version: tuple[int, int] | None = None
        self._stand_ins: list[TemporaryDirectory[str]] = []
        if Database.RECORDS in creates:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    @property
    def exists(self) -> bool:
        return is_home(self.path)

    @property
    def absence(self) -> str:
        return f"there is no home at {self.path}; check CARAMELO_HOME, or start one with `caramelo run`"

    @property
    def records(self) -> Db:
        return self.database(Database.RECORDS)

    @property
    def chats(self) -> Db:
        return self.database(Database.CHATS)

    @property
    def registry(self) -> Db:
        return self.database(Database.REGISTRY)

    def database(self, database: Database) -> Db:
        connection = self._thread.connections.get(database)
        if not connection or not connection.is_current:
            if connection and database is Database.RECORDS:
                self._watch.close()  # A new file may get the old one's inode.
            db = self._open(DatabaseFile(self.path, database))
            if self.has_many_threads:
                db.execute(f"PRAGMA cache_size = -{SMALL_PAGE_CACHE_KILOBYTES}")
            connection = self._thread.connections[database] = _Connection(db, db.path.stat().st_ino)
            if database is Database.RECORDS:
                self._thread.own_changes = 0
            elif database is Database.REGISTRY:  # Nothing that is pinned comes from it.
                self._cache = {}
        return connection.db

    def _open(self, file: DatabaseFile) -> Db:
        may_create = file.database in self._creates
        if not may_create and not file.has_existed:
            self._stand_ins.append(folder := TemporaryDirectory())
            return DatabaseFile(Path(folder.name), file.database).open()
        # The registry is small, and finding its damage now spares whoever would meet it in a query.
        if db := self._mend(file, every_page=file.database is Database.REGISTRY):
            return db
        db = file.open()
        if may_create:
            file.mark()
        return db

    def _mend(self, file: DatabaseFile, *, every_page: bool) -> Db | None:
        """None if the file is sound. Otherwise a new database, where that loses nothing, or else Damage."""
        if not file.problem(every_page=every_page):
            return None
        with file.lock():  # Another process may be creating it.
            problem = file.problem(every_page=every_page)
            if not problem:
                return None
            if not file.has_existed:
                return file.create()
            was_deleted = file.database is Database.RECORDS and not file.path.exists()
            if file.database is Database.REGISTRY or (was_deleted and file.database in self._creates):
                return file.rebuild()
        raise damage.of_database(file, problem)

    def check_pages(self, database: Database) -> None:
        """Read the whole file, and raise Damage if any of it is bad."""
        file = DatabaseFile(self.path, database)
        if file.has_existed and (rebuilt := self._mend(file, every_page=True)):
            rebuilt.close()

    def close(self) -> None:
        """This thread's connections. The last to close folds the journal into the file."""
        self._watch.close()
        while self._thread.connections:
            _, connection = self._thread.connections.popitem()
            connection.db.close()

    def cached(self, key: str, read: Callable[[], T], *, is_pinned: bool = False) -> T:
        """What `read` gives, kept until `records.db` changes. All threads share it, so it must be plain data.

        A full cache is emptied too, but for the few pinned things that every message would wait for.
        """
        db, thread = self.records, self._thread
        version = self._watch.version(db.path, thread.connections[Database.RECORDS].inode)
        if version != self._cached_version or thread.own_changes != db.conn.total_changes:
            self._cache, self._pinned = {}, {}
            self._cached_version, thread.own_changes = version, db.conn.total_changes
        elif len(self._cache) >= MOST_CACHED:
            self._cache = {}
        cache = self._pinned if is_pinned else self._cache
        if key not in cache:
            cache[key] = read()
        found: T = cache[key]
        return found

    @contextmanager
    def portals(self, deadline: float | None = None) -> Iterator["Portals"]:
        from store.fetch.download import Portals

        portals = Portals(
            self.settings.mirror, self.settings.ca_file, deadline or self.settings.download_seconds
        )
        try:
            yield portals
        finally:
            portals.close()

    @contextmanager
    def records_lock(self) -> Iterator[None]:
        """Admits one process to change or replace `records.db`; others wait their turn."""
        with FileLock(self.path / "records.lock"):
            yield

    @contextmanager
    def writer_lock(self) -> Iterator[None]:
        """The records' lock, with the database made ready for new snapshots and events."""
        with self.records_lock(), memory.bulk_work():
            records = self.records
            records.execute(f"PRAGMA cache_size = -{WRITER_CACHE_KILOBYTES}")
            self.check_pages(Database.REGISTRY)
            damage.check_key(self.path)
            # Damaged chats do not stop a load. Once they are restored, the next writer comes here.
            with suppress(damage.Damage):
                self.check_pages(Database.CHATS)
                ticks.continue_after(records, chats.newest_tick(self.chats), time.time())
            yield

    @contextmanager
    def sole_instance(self) -> Iterator[None]:
        if not DatabaseFile(self.path, Database.CHATS).has_existed:
            self.database(Database.CHATS)  # The lock's file is taken as a sign that there were chats.
        try:
            lock = FileLock(self.path / RUN_LOCK).acquire(blocking=False)
        except Timeout:
            raise Refusal(f"Caramelo is already running on {self.path}") from None
        with lock:
            yield

    def save(self, name: str, content: bytes) -> Path:
        """A picture or file for whoever is at the terminal. Old ones go: they can be asked for again."""
        path = self.path.resolve() / "files" / name
        path.parent.mkdir(exist_ok=True)
        for earlier in path.parent.iterdir():
            with suppress(OSError):  # Another terminal may be clearing it.
                if time.time() - earlier.stat().st_mtime > FILE_LIFETIME:
                    earlier.unlink()
        path.write_bytes(content)
        return path

    def back_up(self, folder: Path) -> list[Path]:
        return whole.back_up(self.path, folder)
