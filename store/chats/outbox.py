"""Messages waiting to be sent, and the fate of each.

    pending -> sending -> sent | unknown | failed | pending again

A push that is over the daily limit or stale is `deferred`. One that is deferred, unknown or failed
becomes `listed` when a digest names it. One with nothing left to say is `dropped`.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from store.chats.chats import TERMINAL
from store.database import Db, listed
from store.months import DAY

DAILY_PUSHES = 5
STALE_SECONDS = 2 * DAY
_PUSHES = "('alert', 'vote')"


@dataclass(frozen=True)
class Item:
    chat: int
    key: str
    kind: str  # alert, correction, removal, vote or digest
    subject: str = ""
    cents: int = 0
    priority: float = 0.0
    data: dict[str, Any] = field(default_factory=dict)
    id: int = 0
    attempts: int = 0


_FIELDS = "chat, key, kind, subject, cents, priority, data"


def _items(db: Db, where: str, params: list[Any]) -> list[Item]:
    sql = (
        f"SELECT {_FIELDS}, outbox.id, attempts FROM outbox CROSS JOIN chats ON chats.id = chat WHERE {where}"
    )
    return [Item(**row | {"data": json.loads(row["data"])}) for row in db.all(sql, params)]


def add(db: Db, items: Iterable[Item], now: float, state: str = "pending") -> None:
    """Call inside `writing`. An item whose key the chat already has is ignored."""
    db.conn.executemany(
        f"""INSERT OR IGNORE INTO outbox ({_FIELDS}, state, created_at)
        VALUES (:chat, :key, :kind, :subject, :cents, :priority, :data, :state, :now)""",
        (vars(item) | {"data": json.dumps(item.data), "state": state, "now": now} for item in items),
    )


def drop_waiting_digest(db: Db, chat: int) -> None:
    db.execute("DELETE FROM outbox WHERE chat = ? AND kind = 'digest' AND +state = 'pending'", [chat])


def told_of(db: Db, subject: str) -> dict[int, int]:
    """The chats that got, or may have got, word of a case, with the largest amount each was told."""
    sql = """SELECT chat, max(cents) FROM outbox WHERE subject = ? AND kind = 'alert'
        AND +state IN ('sending', 'sent', 'unknown', 'listed') GROUP BY chat"""
    return db.pairs(sql, [subject])


def drop_waiting_alerts(db: Db, subject: str) -> None:
    db.execute(
        "UPDATE outbox SET state = 'dropped' WHERE subject = ? AND kind = 'alert' AND +state = 'pending'",
        [subject],
    )


def due(db: Db, now: float, *, terminal: bool, limit: int, busy: Iterable[int] = ()) -> list[Item]:
    """The most urgent first, for one front end's chats that are not `busy`."""
    where = """state = 'pending' AND not_before <= ? AND NOT is_paused AND (address = ?) = ?
        AND chat NOT IN (SELECT value FROM json_each(?)) ORDER BY priority DESC, outbox.id LIMIT ?"""
    return _items(db, where, [now, TERMINAL, terminal, listed(busy), limit])


def claim(db: Db, item: Item, now: float) -> bool:
    """Record the attempt before it is made, so that a crash can never repeat it."""
    with db.writing():
        recent = db.value(
            f"""SELECT count(*) FROM outbox WHERE chat = ? AND kind IN {_PUSHES} AND tried_at > ?
            AND +state != 'pending'""",
            [item.chat, now - DAY],
        )
        db.execute(
            f"""UPDATE outbox SET state = 'deferred' WHERE id = ? AND state = 'pending' AND kind IN {_PUSHES}
            AND (? OR created_at < ?)""",
            [item.id, recent >= DAILY_PUSHES, now - STALE_SECONDS],
        )
        sql = """UPDATE outbox SET state = 'sending', tried_at = ?, attempts = attempts + 1
            WHERE id = ? AND state = 'pending'"""
        return db.execute(sql, [now, item.id]).rowcount == 1


def settle(db: Db, item: Item, state: str, not_before: float = 0) -> None:
    db.execute(
        """UPDATE outbox SET state = :state, not_before = :at,
        tried_at = iif(:state = 'pending', NULL, tried_at) WHERE id = :id""",
        {"state": state, "at": not_before, "id": item.id},
    )


def postpone(db: Db, item: Item, not_before: float) -> None:
    db.execute("UPDATE outbox SET not_before = ? WHERE id = ?", [not_before, item.id])


def abandon_unsettled(db: Db, tried_before: float) -> None:
    """A send that was never settled may or may not have arrived."""
    db.execute("UPDATE outbox SET state = 'unknown' WHERE state = 'sending' AND tried_at < ?", [tried_before])


def unheard(db: Db, chat: int) -> list[Item]:
    """What the chat may not have seen, for its digest: the unknown first, then the best."""
    where = """chat = ? AND kind != 'digest' AND +state IN ('unknown', 'deferred', 'failed')
        ORDER BY state = 'deferred', priority DESC, outbox.id"""
    return _items(db, where, [chat])


def mark_listed(db: Db, chat: int, ids: list[int], before: float) -> None:
    """A digest named these. Deferred pushes that it had no room for were reached through its button."""
    db.execute(
        """UPDATE outbox SET state = iif(id IN (SELECT value FROM json_each(:ids)), 'listed', 'dropped')
        WHERE chat = :chat AND (
            id IN (SELECT value FROM json_each(:ids)) OR +state = 'deferred' AND created_at <= :before)""",
        {"chat": chat, "ids": listed(ids), "before": before},
    )


def prune(db: Db, now: float) -> None:
    """Alerts are kept for as long as their case can be corrected."""
    db.execute(
        "DELETE FROM outbox WHERE created_at < ? - iif(kind = 'alert', ?, ?) AND state != 'pending'",
        [now, 5 * 365 * DAY, 180 * DAY],
    )
    db.execute("DELETE FROM uploads WHERE sent_at < ?", [now - 30 * DAY])


def uploaded(db: Db, picture: str) -> str | None:
    found: str | None = db.value("SELECT file_id FROM uploads WHERE picture = ?", [picture])
    return found


def note_upload(db: Db, picture: str, file_id: str, now: float) -> None:
    db.execute("INSERT OR REPLACE INTO uploads VALUES (?, ?, ?)", [picture, file_id, now])
