"""The append-only event log, and the clock that orders it.

Snapshots and events are numbered by ticks: microseconds of wall time, forced to rise. A rebuilt or
restored database therefore goes on from a higher number than any cursor that a chat holds.
"""

import json
from dataclasses import dataclass, field
from typing import Any

from store.database import Db

TICKS_PER_SECOND = 1_000_000


@dataclass(frozen=True)
class Event:
    kind: str  # alert, lead (for the digest only), correction, removal or vote
    key: str  # The same news has the same key in any copy of the database.
    house: str
    legislator: int = 0
    vendor: int = 0
    subject: str = ""  # The case or roll call.
    cents: int = 0
    score: float = 0.0
    data: dict[str, Any] = field(default_factory=dict)
    id: int = 0


def head(db: Db) -> int:
    """The newest tick that readers can see."""
    sql = "SELECT max(id) FROM (SELECT max(id) AS id FROM events UNION SELECT max(id) FROM snapshots)"
    return int(db.value(sql) or 0)


def next_tick(db: Db, now: float) -> int:
    return max(int(now * TICKS_PER_SECOND), head(db) + 1)


def append(db: Db, event: Event, now: float) -> None:
    db.execute(
        """INSERT INTO events
        VALUES (:id, :kind, :key, :house, :legislator, :vendor, :subject, :cents, :score, :data)""",
        vars(event) | {"id": next_tick(db, now), "data": json.dumps(event.data)},
    )


def between(db: Db, after: int, through: int) -> list[Event]:
    rows = db.all("SELECT * FROM events WHERE id > ? AND id <= ? ORDER BY id", [after, through])
    return [Event(**row | {"data": json.loads(row["data"])}) for row in rows]
