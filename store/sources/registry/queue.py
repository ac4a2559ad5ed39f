"""Which companies the registry is asked about, and in what order."""

from store.cases import cases
from store.database import Db
from store.expenses import payments
from store.fetch.polling import Stores
from store.months import SCORED_MONTHS, Period
from store.registers import clients, companies

LEAST_NEW_CENTS = 100_000
LEADING_CASES = 300
WANTED_PER_POLL = 10  # So that no chat can spend what the rest need.
COVERED_SHARE = 0.9  # Of the money paid to companies.

_IS_COMPANY = "is_valid AND NOT is_person"


def new_vendors(stores: Stores, now: float) -> list[str]:
    """Companies with no entry whose new bills add up to something: those never paid before, then by money."""
    db = stores.records
    arrived = db.all(
        f"""WITH arrived AS (
            SELECT vendor, sum(cents) AS cents, sum(rows) AS rows FROM arrivals WHERE snapshot > ?
            GROUP BY vendor HAVING sum(cents) >= ?)
        SELECT vendor, code, rows FROM arrived JOIN vendors ON id = vendor WHERE {_IS_COMPANY}
        ORDER BY cents DESC, code""",
        [clients.new_bills_after(db, now), LEAST_NEW_CENTS],
    )
    ever_paid = payments.read(db, vendors=[new["vendor"] for new in arrived])
    all_rows = ever_paid.groupby("vendor")["rows"].sum().to_dict()
    arrived.sort(key=lambda new: new["rows"] < all_rows.get(new["vendor"], 0))
    paid = [new["code"] for new in arrived]
    known = companies.known(db)
    return [cnpj for cnpj in paid if cnpj not in known and companies.is_due(stores.registry, cnpj, now)]


def has_new_bills(db: Db, cnpj: str, now: float) -> bool:
    sql = "SELECT 1 FROM arrivals JOIN vendors ON vendors.id = vendor WHERE snapshot > ? AND code = ? LIMIT 1"
    return bool(db.value(sql, [clients.new_bills_after(db, now), cnpj]))


def others(stores: Stores, now: float) -> list[str]:
    """What chats asked for, the leading cases' vendors, and then the best paid: first those never asked."""
    db, cache = stores.records, stores.registry
    known = companies.known(db)
    asked_at = companies.last_asked(cache)
    best_paid = sorted(_best_paid(db), key=lambda cnpj: (asked_at.get(cnpj, 0), cnpj in known))
    ordered = [
        *companies.wanted(cache)[:WANTED_PER_POLL],
        *cases.leading_companies(db, LEADING_CASES),
        *best_paid,
    ]
    return [cnpj for cnpj in dict.fromkeys(ordered) if companies.is_due(cache, cnpj, now)]


def _best_paid(db: Db) -> list[str]:
    """The fewest companies that took the covered share of the money, in the months that are scored."""
    recent = db.column("SELECT DISTINCT month FROM house_totals ORDER BY month DESC LIMIT ?", [SCORED_MONTHS])
    if not recent:
        return []
    cents = payments.read(db, Period(recent[-1], recent[0])).groupby("vendor")["cents"].sum()
    paid = db.frame(f"SELECT id, code FROM vendors WHERE {_IS_COMPANY}").join(cents, on="id")
    paid = paid[paid["cents"] > 0].sort_values(["cents", "code"], ascending=[False, True])
    before = paid["cents"].cumsum() - paid["cents"]
    return list(paid.loc[before < COVERED_SHARE * paid["cents"].sum(), "code"])
