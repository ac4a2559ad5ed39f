"""One vendor for each tax id, across houses."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd

from store.database import Db, listed
from store.grouping import first_places, numbered, summed
from store.labels import as_text
from store.records import keys
from store.text import fold

_CODE_DIGITS = 12


@dataclass(frozen=True)
class Vendor:
    id: int
    code: str  # The CNPJ, or an opaque id for a private person.
    is_person: bool
    name: str
    spelling: str = ""  # A company's id as it was published, where its check digits fail.
    named_after: str = ""  # The CNPJ of the branch whose name stands for a company with no common one.


def register(db: Db, rows: pd.DataFrame, source: str, year: int) -> pd.Series:
    """Our id for each row's `tax_id`, or 0 where it has none, adding new vendors and names."""
    rows = rows.assign(naming=numbered(rows[["tax_id", "vendor_name"]]))
    spellings = rows[["tax_id", "vendor_name", "is_person", "is_valid", "spelling"]]
    spellings = spellings.take(first_places(rows["naming"].to_numpy())).reset_index(drop=True)
    spellings = spellings.assign(vendor_name=as_text(spellings["vendor_name"]))
    uses = summed(
        rows.assign(last_month=rows["month"], count=True), ["naming"], last_month=np.maximum, count=np.add
    )
    spellings[["last_month", "count"]] = uses[["last_month", "count"]]
    named = spellings[spellings["tax_id"] != ""].rename(columns={"vendor_name": "name"})
    named = named.sort_values(["tax_id", "count", "name"], ascending=[True, False, True])
    new_ids = count(id_limit(db))
    companies = _identify_companies(db, named[~named["is_person"]], new_ids)
    named = pd.concat([companies, _identify_people(db, named[named["is_person"]], new_ids)])
    commonest = named.drop_duplicates("id")[["id", "code", "is_person", "is_valid", "spelling", "name"]]
    # The latest year names a vendor, and among its sources always the same one, whichever was read last.
    db.append(
        "vendors",
        commonest.assign(named_in=year, named_by=source),
        """ON CONFLICT (id) DO UPDATE SET name = excluded.name, spelling = excluded.spelling,
            named_in = excluded.named_in, named_by = excluded.named_by
        WHERE excluded.named_in > named_in
            OR excluded.named_in = named_in AND (named_by IS NULL OR excluded.named_by <= named_by)""",
    )
    names = companies[["id", "name", "last_month"]].rename(columns={"id": "vendor"})
    db.append(
        "vendor_names",
        names.assign(folded=[fold(name) for name in names["name"].tolist()]),
        "ON CONFLICT DO UPDATE SET last_month = excluded.last_month WHERE excluded.last_month > last_month",
    )
    ids = named["id"].reindex(spellings.index, fill_value=0).to_numpy()
    return pd.Series(ids[rows["naming"]], rows.index)


def _identify_companies(db: Db, companies: pd.DataFrame, new_ids: Iterator[int]) -> pd.DataFrame:
    cnpjs = companies["tax_id"].tolist()
    sql = "SELECT code, id FROM vendors WHERE code IN (SELECT value FROM json_each(?))"
    ids = defaultdict(new_ids.__next__, db.pairs(sql, [listed(cnpjs)]))
    return companies.assign(id=np.array([ids[cnpj] for cnpj in cnpjs], int), code=companies["tax_id"])


def _identify_people(db: Db, people: pd.DataFrame, new_ids: Iterator[int]) -> pd.DataFrame:
    """A person is known by keyed hashes: of the CPF, and of the name with the digits that a mask leaves.

    The code follows from the first of those, so it is the same in any order of loading.
    """
    if people.empty:
        return people.assign(id=0, code="")
    hash_of = keys.hasher(db)
    known = db.pairs("SELECT key, vendor FROM person_keys")
    ids, codes = [], []
    for cpf, name in zip(people["tax_id"].tolist(), people["name"].tolist(), strict=True):
        unmasked_digits = cpf[:3] + cpf[-2:]
        masked_key = hash_of(f"{unmasked_digits} {fold(name)}")
        best_key = masked_key if "*" in cpf else hash_of(cpf)
        vendor = known.get(best_key) or known.get(masked_key) or next(new_ids)
        if best_key not in known and masked_key in known:
            db.execute("UPDATE vendors SET code = ? WHERE code = ?", [_code(best_key), _code(masked_key)])
        for key in (best_key, masked_key):
            if key not in known:
                known[key] = vendor
                db.execute("INSERT INTO person_keys VALUES (?, ?)", [key, vendor])
        ids.append(vendor)
        codes.append(_code(best_key))
    return people.assign(id=np.array(ids, int), code=codes)


def _code(key: str) -> str:
    """Hashed again, so that the code can be shown without giving away the key that it is looked up by."""
    return "p" + hashlib.sha256(key.encode()).hexdigest()[:_CODE_DIGITS]


def of_cnpj(db: Db, cnpj: str, name: str) -> int:
    """Our id for a company, though no row may have given its CNPJ. `name` becomes one to find it by."""
    sql = "INSERT OR IGNORE INTO vendors (code, is_person, is_valid, name, named_in) VALUES (?, 0, 1, ?, 0)"
    db.execute(sql, [cnpj, name])
    vendor: int = db.value("SELECT id FROM vendors WHERE code = ?", [cnpj])
    sql = "INSERT OR IGNORE INTO vendor_names (vendor, name, folded, last_month) VALUES (?, ?, ?, 0)"
    db.execute(sql, [vendor, name, fold(name)])
    return vendor


def id_limit(db: Db) -> int:
    """The length of an array that has a place for each id."""
    return 1 + int(db.value("SELECT coalesce(max(id), 0) FROM vendors"))


def by_ids(db: Db, ids: list[int]) -> dict[int, Vendor]:
    sql = (
        "SELECT id, code, is_person, name, spelling FROM vendors WHERE id IN (SELECT value FROM json_each(?))"
    )
    return {row[0]: Vendor(*row) for row in db.execute(sql, [listed(ids)])}


def by_id(db: Db, vendor: int) -> Vendor | None:
    return by_ids(db, [vendor]).get(vendor)


def by_cnpj(db: Db, cnpj: str) -> Vendor | None:
    return by_id(db, db.value("SELECT id FROM vendors WHERE code = ? AND NOT is_person", [cnpj]) or 0)
