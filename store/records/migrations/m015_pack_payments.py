"""Keep the sums by vendor as arrays, and those by category only as cells.

They are filled when the database is next opened.
"""

from sqlite_utils import Database


def pack_payments(db: Database) -> None:
    db.executescript("""
    DROP TABLE totals;
    DROP TABLE vendor_totals;
    -- `content` is an array of records: see `store.expenses.payments`. `year` is the file's.
    CREATE TABLE payments (
        shelf INTEGER NOT NULL, house TEXT NOT NULL, year INTEGER NOT NULL,
        first_month INTEGER NOT NULL, last_month INTEGER NOT NULL, content BLOB NOT NULL,
        UNIQUE (shelf, house, year)
    ) STRICT;
    DELETE FROM notes WHERE key = 'derived from';
    """)
