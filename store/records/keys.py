"""The home's hash key. A plain hash of a CPF can be reversed by enumeration, so people's hashes are keyed.

The key is a file of its own: a copy of `records.db` does not give it away, and a rebuilt one keeps its ids.
"""

import hashlib
import hmac
import json
import sqlite3
from collections.abc import Callable
from pathlib import Path

from store.database import Db
from store.errors import Refusal

FILE_NAME = "hash.key"
_DIGEST_NOTE = "hash key digest"
_HASH_BYTES = 12


def path_of(db: Db) -> Path:
    return db.path.with_name(FILE_NAME)


def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes().strip()).hexdigest()


def expected_digest(connection: sqlite3.Connection) -> str | None:
    """The digest of the key that these records were written with.

    None in format 1, which held its own key.
    """
    note = connection.execute("SELECT value FROM notes WHERE key = ?", [_DIGEST_NOTE]).fetchone()
    return str(json.loads(note[0])) if note else None


def problem(db: Db, path: Path) -> str:
    """Why the key in this file cannot be used with these records, or ""."""
    if not path.exists():
        return f"{path} is missing"
    if digest_of(path) != expected_digest(db.conn):
        return f"{path} is not the key that {db.path.name} was written with"
    return ""


def hasher(db: Db) -> Callable[[str], str]:
    """The function that hashes a private person's id. With another key, everyone would be stored twice."""
    if cause := problem(db, path_of(db)):
        raise Refusal(f"{cause}; restore it from a backup")
    keyed = hmac.new(path_of(db).read_bytes().strip(), digestmod="sha256")

    def hash_of(text: str) -> str:
        hashing = keyed.copy()  # Setting the key up again would take twice as long as the hash.
        hashing.update(text.encode())
        return hashing.digest()[:_HASH_BYTES].hex()

    return hash_of
