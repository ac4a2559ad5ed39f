"""Tables as CSV or JSON, for the chat and the CLI alike."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from typing import Any, BinaryIO

from bot.wording import Words, catalogue, words
from store.database import Db, Row
from store.facts import CATEGORIES, houses_with
from store.months import ALL_TIME, Period, iso
from store.reading.tax_ids import format_cnpj
from store.records import cases, events, legislators, spending, summary, vendors, votes
from store.records.scope import Scope

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")
_COLUMNS = [key for key in catalogue() if key.startswith("column.")]


def _reais(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)


@cache
def _moment(tick: int) -> str:
    return datetime.fromtimestamp(tick // events.TICKS_PER_SECOND, UTC).isoformat()


def expenses(db: Db, rows: Iterable[Row], say: Words) -> Iterator[Row]:
    """A CNPJ keeps its punctuation, or a spreadsheet would take it for a number and destroy it."""
    names, files = [say.plain(key) for key in _COLUMNS], summary.files(db)
    categories = {name: say.category(name) for name in CATEGORIES}
    for row in rows:
        code = row["vendor_code"]
        values = [
            *(row[key] for key in ("id", "house", "legislator_code", "name", "party", "state")),
            *(row["month"] // 12, row["month"] % 12 + 1, categories[row["category"]], row["code"]),
            format_cnpj(code) if code and not row["is_person"] else code,
            *(row["vendor_name"], row["number"], row["day"]),
            *map(
                _reais,
                (row["face_cents"], row["cents"], row["repaid_cents"], row["cents"] - row["repaid_cents"]),
            ),
            *(row["document"], row["route"], row["url"], _moment(row["added_in"]), files[row["added_in"]]),
        ]
        yield dict(zip(names, values, strict=True))


def case_table(db: Db, scope: Scope, limit: int = -1) -> Iterator[Row]:
    people = {person.id: person for person in legislators.everyone(db)}
    for case in cases.ranked(db, scope, limit)[0]:
        person, vendor = people[case.legislator], vendors.by_id(db, case.vendor)
        rows = spending.rows_by_id(db, case.rows)
        yield {
            "id": case.id,
            "house": case.house,
            "legislator_id": person.code,
            "legislator": person.name,
            "party": person.party,
            "state": person.state,
            "vendor_id": vendor and vendor.code,
            "vendor": vendor and vendor.name,
            "category": case.category,
            "months": sorted({iso(row["month"]) for row in rows}),
            "signals": case.kinds,
            "amount_cents": case.cents,
            "score": case.score,
            "status": case.status,
            "rows": case.rows,
            "documents": [row["document"] for row in rows if row["document"]],
            "evidence": [
                {key: signal[key] for key in ("kind", "rows", "excess")} | signal["evidence"]
                for signal in case.signals
            ],
        }


def change_table(db: Db, scope: Scope) -> Iterator[Row]:
    for change in spending.changes(db, scope, 0, events.head(db), -1, with_mass_removals=True)[0]:
        yield {
            "seen": _moment(change["snapshot"]),
            "change": change["kind"],
            "row": change["id"],
            "house": change["house"],
            "legislator_id": change["legislator_code"],
            "legislator": change["name"],
            "vendor": change["vendor_name"],
            "document_id": change["document"],
            "value": _reais(change["cents"] - change["repaid_cents"]),
            "fields": change["fields"],
        }


def legislator_table(db: Db, house: str) -> Iterator[Row]:
    for person in legislators.everyone(db):
        if person.is_member and house in ("", person.house):
            yield {
                "house": person.house,
                "legislator_id": person.code,
                "legislator": person.name,
                "party": person.party,
                "state": person.state,
            }


def position_table(db: Db, house: str, year: int | None) -> Iterator[Row]:
    """Of the newest legislature, or of the one that sat in `year`."""
    for name in houses_with("votes"):
        legislature = votes.legislature_of(db, name, year) if year else votes.latest_legislature(db, name)
        for row in votes.positions(db, name, legislature) if house in ("", name) else ():
            identity = {"legislator_id": row["code"], "legislator": row["name"]}
            yield (
                identity
                | {key: row[key] for key in ("party", "x", "y", "z", "votes")}
                | {"house": name, "legislature": legislature}
            )


def table(db: Db, name: str, house: str, year: int | None, language: str) -> Iterator[Row]:
    accounts = tuple(person.id for person in legislators.everyone(db) if person.house == house)
    scope = Scope(accounts if house else None, Period.of_year(year) if year else ALL_TIME)
    tables = {
        "expenses": lambda: expenses(db, spending.rows(db, scope), words(language)),
        "cases": lambda: case_table(db, scope),
        "changes": lambda: change_table(db, scope),
        "legislators": lambda: legislator_table(db, house),
        "positions": lambda: position_table(db, house, year),
    }
    return tables[name]()


def write_csv(rows: Iterable[Row], file: BinaryIO, language: str) -> None:
    """In Portuguese, as Brazilian Excel reads it: a byte-order mark, semicolons and decimal commas."""
    is_brazilian = language == "pt"
    text = io.TextIOWrapper(file, "utf-8-sig" if is_brazilian else "utf-8", newline="")
    writer = csv.writer(text, delimiter=";" if is_brazilian else ",")

    def cell(value: Any) -> Any:
        if isinstance(value, str):
            return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
        if isinstance(value, Decimal | float):
            return f"{value:f}".replace(".", ",") if is_brazilian else f"{value:f}"
        return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value

    for place, row in enumerate(rows):
        if place == 0:
            writer.writerow(row)
        writer.writerow(map(cell, row.values()))
    text.flush()
    text.detach()


def write_json(rows: Iterable[Row], file: BinaryIO) -> None:
    encoder = json.JSONEncoder(ensure_ascii=False, default=float)
    file.write(b"[")
    for place, row in enumerate(rows):
        file.write(f"{',' if place else ''}\n{encoder.encode(row)}".encode())
    file.write(b"\n]\n")
