"""Chats, with their settings, subscriptions and marks."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from store.database import Db

TERMINAL = 0


@dataclass(frozen=True)
class Chat:
    address: int
    thread: int = 0
    language: str = "pt"
    pushes: bool = True
    vote_alerts: bool = False
    min_cents: int = 0
    digest_day: int = 0  # Monday.
    digest_hour: int = 9
    zone: str = "America/Sao_Paulo"
    digest_cursor: int = 0
    digest_due: float | None = None
    is_paused: bool = False
    awaiting: str = ""  # The command that asked a question, and is waiting for its answer.
    id: int = 0  # 0 until something about the chat must be stored.


def find(db: Db, address: int, thread: int = 0) -> Chat | None:
    row = db.one("SELECT * FROM chats WHERE address = ? AND thread = ?", [address, thread])
    return Chat(**row) if row else None


def get(db: Db, chat: int) -> Chat | None:
    row = db.one("SELECT * FROM chats WHERE id = ?", [chat])
    return Chat(**row) if row else None


def update(db: Db, chat: Chat, **changes: Any) -> Chat:
    """Store these changes alone, and the chat itself if it is new."""
    changed = replace(chat, **changes)
    names = [name for name in vars(chat) if name != "id"]
    assignments = ", ".join(f"{name} = excluded.{name}" for name in ["address", *changes])
    with db.writing():
        stored = db.value(
            f"""INSERT INTO chats ({", ".join(names)}) VALUES (:{", :".join(names)})
            ON CONFLICT DO UPDATE SET {assignments} RETURNING id""",
            vars(changed),
        )
    return replace(changed, id=stored)


def set_paused(db: Db, address: int, is_paused: bool) -> None:
    db.execute("UPDATE chats SET is_paused = ? WHERE address = ?", [is_paused, address])


def move(db: Db, chat: Chat, address: int, thread: int) -> None:
    """Give a chat another address or topic, merging it into the one already there."""
    with db.writing():
        other = find(db, address, thread)
        if other and other.id != chat.id:
            for table in ("subscriptions", "marks", "outbox"):
                db.execute(f"UPDATE OR IGNORE {table} SET chat = ? WHERE chat = ?", [chat.id, other.id])
            db.execute("DELETE FROM chats WHERE id = ?", [other.id])
        db.execute("UPDATE chats SET address = ?, thread = ? WHERE id = ?", [address, thread, chat.id])


def migrate(db: Db, old: int, new: int) -> None:
    """A group became a supergroup. Doing it twice is harmless."""
    for row in db.all("SELECT * FROM chats WHERE address = ?", [old]):
        move(db, Chat(**row), new, row["thread"])


def erase(db: Db, address: int) -> None:
    """All its topics too, and the copies in the write-ahead log."""
    db.execute("DELETE FROM chats WHERE address = ?", [address])
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def has_telegram_subscribers(db: Db) -> bool:
    return bool(
        db.value("SELECT 1 FROM subscriptions JOIN chats ON id = chat WHERE address != ?", [TERMINAL])
    )


def with_digest_due(db: Db, now: float) -> list[Chat]:
    sql = """SELECT * FROM chats WHERE digest_due <= ? AND NOT is_paused
        AND EXISTS (SELECT 1 FROM subscriptions WHERE chat = id)"""
    return [Chat(**row) for row in db.all(sql, [now])]


def subscribe(db: Db, chat: int, target: str, since: int) -> None:
    db.execute("INSERT OR IGNORE INTO subscriptions VALUES (?, ?, ?)", [chat, target, since])


def unsubscribe(db: Db, chat: int, target: str) -> None:
    db.execute("DELETE FROM subscriptions WHERE chat = ? AND target = ?", [chat, target])


def targets(db: Db, chat: int) -> list[str]:
    return db.column("SELECT target FROM subscriptions WHERE chat = ? ORDER BY target", [chat])


def followers(db: Db) -> dict[str, list[tuple[Chat, int]]]:
    """By target, each chat that follows it, and since when."""
    everyone = {row["id"]: Chat(**row) for row in db.all("SELECT * FROM chats")}
    found = defaultdict(list)
    for chat, target, since in db.execute("SELECT chat, target, since FROM subscriptions"):
        found[target].append((everyone[chat], since))
    return found


def set_mark(db: Db, chat: int, subject: str, mark: str) -> None:
    db.execute("INSERT OR REPLACE INTO marks VALUES (?, ?, ?)", [chat, subject, mark])


def marks(db: Db, chat: int) -> dict[str, str]:
    return db.pairs("SELECT subject, mark FROM marks WHERE chat = ? AND mark != ''", [chat])


def dismissers(db: Db, subject: str) -> set[int]:
    return set(db.column("SELECT chat FROM marks WHERE subject = ? AND mark = 'dismissed'", [subject]))
