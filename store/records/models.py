"""Fitted models and their summaries. They are JSON, so loading one can never run code."""

import json
from typing import Any

from store.database import Db


def save(db: Db, house: str, name: str, content: Any) -> None:
    db.execute("INSERT OR REPLACE INTO models VALUES (?, ?, ?)", [house, name, json.dumps(content)])


def load(db: Db, house: str, name: str) -> Any:
    """None if there is no such model, or if it is damaged."""
    sql = "SELECT content FROM models WHERE house = ? AND name = ? AND json_valid(content)"
    content = db.value(sql, [house, name])
    return None if content is None else json.loads(content)


def exists(db: Db, house: str, name: str) -> bool:
    return bool(db.value("SELECT 1 FROM models WHERE house = ? AND name = ?", [house, name]))


def part(db: Db, house: str, name: str, key: int) -> Any:
    """One entry of a model that maps ids to values, without parsing the rest in Python."""
    sql = "SELECT content -> ? FROM models WHERE house = ? AND name = ? AND json_valid(content)"
    content = db.value(sql, [f'$."{key}"', house, name])
    return None if content is None else json.loads(content)
