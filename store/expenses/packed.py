"""A derived copy of each year's current rows, stored by column.

Comparing a file, summing a year and scoring it each read every row of the year. From the table `expenses`
that takes twenty times as long as from here, since SQLite hands over one value at a time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from store.database import Db, Row, listed
from store.expenses.diff import LABELS, STORED

IDS_PER_PART = 50_000  # A day's few changes then rewrite only a part or two.
_TYPES = {
    **dict.fromkeys(["id", "legislator", "month", "vendor", "instalment"], pa.int32()),
    **dict.fromkeys(["cents", "face_cents", "repaid_cents", "refused_cents"], pa.int64()),
}
_PLAIN = pa.schema({name: _TYPES.get(name, pa.large_string()) for name in ["id", *STORED]})
_LABEL = pa.dictionary(pa.int32(), pa.large_string())
_ENCODED = pa.schema({field.name: _LABEL if field.name in LABELS else field.type for field in _PLAIN})
_WRITE_OPTIONS = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
# The plus keeps SQLite from the index of legislators, which would lead it through every year.
_OF_HOUSE = "+legislator IN (SELECT id FROM legislators WHERE house = :house)"
_OF_FILE = "house = :house AND year = :year AND source = :source"


@dataclass(frozen=True)
class YearFile:
    """What one source has published for one year of a house."""

    house: str
    year: int
    source: str  # As it is stored.


@dataclass(frozen=True)
class Update:
    """The parts of a file's copy that a snapshot changes, as they will be once they are saved."""

    file: YearFile
    parts: Mapping[int, pa.Table]

    def compressed(self) -> dict[int, pa.Buffer | None]:
        """None for a part with no rows left. It uses no database, so it may run on another thread."""
        return {part: _compressed(rows) if len(rows) else None for part, rows in self.parts.items()}


def files_of(db: Db, house: str, year: int, unsaved: Update | None = None) -> list[YearFile]:
    sources = set(db.column("SELECT source FROM packed_rows WHERE house = ? AND year = ?", [house, year]))
    if unsaved:
        sources.add(unsaved.file.source)
    return [YearFile(house, year, source) for source in sorted(sources)]


def table(db: Db, file: YearFile, columns: Sequence[str] = STORED, unsaved: Update | None = None) -> pa.Table:
    """The columns and `id`, in order of id."""
    names = ["id", *columns]
    changed = unsaved.parts if unsaved and unsaved.file == file else {}
    contents = db.execute(
        f"""SELECT part, content FROM packed_rows
        WHERE {_OF_FILE} AND part NOT IN (SELECT value FROM json_each(:changed))""",
        vars(file) | {"changed": listed(changed)},
    )
    parts = {part: _unpacked(content, names) for part, content in contents} | dict(changed)
    return pa.concat_tables([no_rows(columns), *(parts[part].select(names) for part in sorted(parts))])


def no_rows(columns: Sequence[str] = STORED) -> pa.Table:
    return _ENCODED.empty_table().select(["id", *columns])


def by_id(rows: pa.Table) -> pd.DataFrame:
    # Whenever pandas picks rows of a column in chunks, it first copies the whole column.
    frame: pd.DataFrame = rows.combine_chunks().to_pandas(split_blocks=True)
    return frame.set_index("id")


def removed(db: Db, file: YearFile) -> pa.Table:
    """The rows that have gone, as `table` would give them. They are few, so they have no copy."""
    return _from_expenses(db, "removed_in IS NOT NULL", vars(file)).cast(_ENCODED)


def update_for(db: Db, file: YearFile, written: pd.DataFrame, removed_ids: pd.Index) -> Update:
    """What follows a change to the table `expenses`. `written` has the new and the rewritten rows, by id."""
    in_order = written.sort_index().reset_index(names="id")
    rows = pa.Table.from_pandas(in_order[_PLAIN.names], preserve_index=False, nthreads=1).cast(_ENCODED)
    ids = rows["id"].to_numpy()
    changed = np.concatenate([ids, removed_ids.to_numpy(np.int64)])
    parts = {}
    for part in pd.unique(changed // IDS_PER_PART).tolist():
        start, end = np.searchsorted(ids, [part * IDS_PER_PART, (part + 1) * IDS_PER_PART])
        parts[part] = rows[start:end]
        sql = f"SELECT content FROM packed_rows WHERE {_OF_FILE} AND part = :part"
        if content := db.value(sql, vars(file) | {"part": part}):
            old = _unpacked(content, _PLAIN.names)
            untouched = old.filter(pc.invert(pc.is_in(old["id"], pa.array(changed, pa.int32()))))
            parts[part] = pa.concat_tables([untouched, parts[part]]).sort_by("id")
    return Update(file, parts)


def save(db: Db, file: YearFile, contents: Mapping[int, pa.Buffer | None]) -> None:
    """`contents` are from `Update.compressed`."""
    for part, content in contents.items():
        place = vars(file) | {"part": part}
        db.execute(f"DELETE FROM packed_rows WHERE {_OF_FILE} AND part = :part", place)
        if content is not None:
            db.execute(
                "INSERT INTO packed_rows VALUES (:house, :year, :source, :part, :content)",
                place | {"content": memoryview(content)},
            )


def pack_again(db: Db, house: str) -> list[int]:
    """Copy all of a house's rows afresh. Returns the years that have ever had any."""
    db.table("packed_rows").delete_where("house = ?", [house])
    places = db.all(
        f"SELECT DISTINCT :house AS house, year, source, id / {IDS_PER_PART} AS part FROM expenses"
        f" WHERE {_OF_HOUSE}",
        {"house": house},
    )
    in_part = f"id >= :part * {IDS_PER_PART} AND id < (:part + 1) * {IDS_PER_PART}"
    for place in places:
        rows = _from_expenses(db, f"removed_in IS NULL AND {in_part}", place)
        update = Update(YearFile(house, place["year"], place["source"]), {place["part"]: rows})
        save(db, update.file, update.compressed())
    return sorted({place["year"] for place in places})


def _from_expenses(db: Db, condition: str, params: Row) -> pa.Table:
    rows = db.bulk_table(
        {name: name for name in _PLAIN.names},
        f"FROM expenses WHERE {_OF_HOUSE} AND year = :year AND source = :source AND {condition}",
        params,
    )
    return rows.cast(_PLAIN).sort_by("id")


def _compressed(rows: pa.Table) -> pa.Buffer:
    # Encoded afresh, so that a part's dictionaries hold only its own labels.
    rows = rows.cast(_PLAIN).combine_chunks().cast(_ENCODED)
    content = pa.BufferOutputStream()
    with pa.ipc.new_file(content, _ENCODED, options=_WRITE_OPTIONS) as writer:
        writer.write_table(rows)
    return content.getvalue()


def _unpacked(content: bytes, names: Sequence[str]) -> pa.Table:
    options = pa.ipc.IpcReadOptions(included_fields=[_PLAIN.get_field_index(name) for name in names])
    return pa.ipc.open_file(content, options=options).read_all().select(names)
