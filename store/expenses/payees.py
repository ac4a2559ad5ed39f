"""A company with its branches together. It goes by the id of the first of them that was met."""

import json
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from store.database import Db, listed
from store.expenses import vendors
from store.expenses.vendors import Vendor
from store.fetch.tax_ids import ROOT_LENGTH
from store.grouping import Integers
from store.months import Period
from store.registers import companies as registry
from store.text import fold

MOST_SEARCH_WORDS = 8
MOST_SEARCH_HITS = 2000
LEAST_SHARE_OF_A_TRADE = 0.01  # Of what a house paid a company. A category with less is a slip of filing.
# A CNPJ whose check digits fail may be mistyped anywhere, so it is nobody's branch.
_BRANCHES = f"""SELECT other.id FROM vendors AS other WHERE other.id = vendors.id UNION ALL
    SELECT other.id FROM vendors AS other
    WHERE other.code BETWEEN substr(vendors.code, 1, {ROOT_LENGTH})
        AND substr(vendors.code, 1, {ROOT_LENGTH}) || '~'
        AND other.id != vendors.id AND other.is_valid AND vendors.is_valid AND NOT vendors.is_person"""


@dataclass(frozen=True)
class Trade:
    """Where and when a company was ever paid."""

    categories: dict[str, set[str]]  # By house, without those under which a stray bill was filed.
    years: Period


def companies_of(db: Db, vendor_ids: "pd.Series[int]") -> Integers:
    company = np.arange(vendors.id_limit(db))
    for ids in db.column(
        f"""SELECT json_group_array(id) FROM vendors WHERE is_valid AND NOT is_person
        GROUP BY substr(code, 1, {ROOT_LENGTH}) HAVING count(*) > 1"""
    ):
        siblings = json.loads(ids)
        company[siblings] = min(siblings)
    return company.take(vendor_ids.to_numpy())


def branches(db: Db, vendor: int) -> list[Vendor]:
    """The vendor and its siblings, the head office first."""
    sql = f"SELECT (SELECT json_group_array(id) FROM ({_BRANCHES})) FROM vendors WHERE id = ?"
    found = vendors.by_ids(db, json.loads(db.value(sql, [vendor]) or "[]"))
    return sorted(found.values(), key=lambda branch: branch.code)


def company(db: Db, vendor: int) -> Vendor:
    """The vendor's company, with its head office's CNPJ and its registered name, or else its invoices'."""
    offices = branches(db, vendor)
    head = replace(offices[0], id=min(office.id for office in offices))
    if head.is_person:
        return head
    entries = (registry.find(db, office.code) for office in offices)
    registered = next((entry.name for entry in entries if entry and entry.name), "")
    if registered:
        return replace(head, name=registered)
    invoiced = names(db, head.id) or [head.name]
    most_paid = invoiced[0]
    if len(offices) == 1:
        return replace(head, name=most_paid)
    if common := _common_name(invoiced, offices):
        return replace(head, name=common)
    return replace(head, name=most_paid, named_after=_branch_named(db, most_paid, offices).code)


def _common_name(invoiced: list[str], offices: list[Vendor]) -> str:
    """The longest invoiced name that is part of the most paid one, and of those of most branches.

    A chain's invoices often put the branch's number or street around the company's own name.
    """
    most_paid = _whole_words(invoiced[0])
    of_branches = [_whole_words(office.name) for office in offices]

    def is_common(name: str) -> bool:
        words = _whole_words(name)
        if words not in most_paid:
            return False
        return len([branch for branch in of_branches if words in branch]) > len(offices) / 2

    return max(filter(is_common, invoiced), key=len, default="")


def _whole_words(name: str) -> str:
    return f" {fold(name)} "


def _branch_named(db: Db, name: str, offices: list[Vendor]) -> Vendor:
    sql = "SELECT vendor FROM vendor_names WHERE vendor IN (SELECT value FROM json_each(?)) AND folded = ?"
    bearers = db.column(sql, [listed([office.id for office in offices]), fold(name)])
    return next((office for office in offices if office.id in bearers), offices[0])


def by_cnpj(db: Db, cnpj: str) -> Vendor | None:
    vendor = vendors.by_cnpj(db, cnpj)
    return company(db, vendor.id) if vendor else None


def names(db: Db, company: int) -> list[str]:
    """The names on a company's invoices, the most paid first.

    Accents and capitals do not tell names apart.
    """
    sql = """SELECT name, sum(cents) AS paid FROM payees WHERE company = ? AND name != ''
        GROUP BY name ORDER BY paid DESC, name"""
    spelling: dict[str, str] = {}
    paid: dict[str, int] = {}
    for name, cents in db.execute(sql, [company]):
        shown = spelling.setdefault(fold(name), name)
        paid[shown] = paid.get(shown, 0) + cents
    return sorted(paid, key=lambda name: -paid[name])


def namesakes(db: Db, own: int, called: list[str], limit: int) -> list[Vendor]:
    """Other companies with one of these names on their invoices, the best paid first."""
    sql = """SELECT vendor, folded FROM vendor_names JOIN vendors ON vendors.id = vendor
        WHERE folded IN (SELECT value FROM json_each(?)) AND NOT is_person LIMIT ?"""
    folded = listed({fold(name) for name in called})
    hits = dict(db.execute(sql, [folded, MOST_SEARCH_HITS]).fetchall())
    for branch in branches(db, own):
        hits.pop(branch.id, None)
    others = (company(db, other) for other in best_paid(db, set(hits), limit))
    # One stray bill under the name does not make it a company's own.
    openings = {name.split()[0] for name in hits.values()}
    return [other for other in others if not openings.isdisjoint(fold(other.name).split()[:1])]


def trade(db: Db, company: int) -> Trade | None:
    sql = """SELECT house, category, min(year), max(year),
        sum(abs(cents)) >= ? * sum(sum(abs(cents))) OVER (PARTITION BY house)
        FROM payees WHERE company = ? GROUP BY house, category"""
    found = db.execute(sql, [LEAST_SHARE_OF_A_TRADE, company]).fetchall()
    if not found:
        return None
    categories: dict[str, set[str]] = {}
    years = []
    for house, category, first_year, last_year, is_usual in found:
        years += [first_year, last_year]
        if is_usual:
            categories.setdefault(house, set()).add(category)
    # A year's file may hold a few rows of the years around it.
    around = Period(Period.of_year(min(years) - 1).first, Period.of_year(max(years) + 1).last)
    return Trade(categories, around)


def folded_names(db: Db) -> str:
    """All that `search` looks through, each as a line " name \\tvendor"."""
    sql = "SELECT group_concat(' ' || folded || ' ' || char(9) || vendor || char(10), '') FROM vendor_names"
    return str(db.value(sql) or "")


def names_with(folded: str, words: set[str], rarest: str) -> list[tuple[int, str]]:
    """The vendors and names in `folded_names` that have all these words. It is far quicker than `search`."""
    found: list[tuple[int, str]] = []
    sought = f" {rarest} "
    hit = folded.find(sought)
    while hit >= 0 and len(found) < MOST_SEARCH_HITS:
        start, end = folded.rfind("\n", 0, hit) + 1, folded.find("\n", hit)
        name, _, vendor = folded[start:end].rpartition("\t")
        if words <= set(name.split()):
            found.append((int(vendor), name))
        hit = folded.find(sought, end)
    return found


def search(db: Db, text: str, limit: int) -> list[Vendor]:
    """The companies with every word in a present or former name, the best paid first.

    Where no name has the whole words, their beginnings are enough.
    """
    words = fold(text).split()[:MOST_SEARCH_WORDS]
    if not words:
        return []
    # The plain test comes first, as it is the quicker and few names pass it.
    tests = " AND ".join(["instr(folded, ?) AND instr(' ' || folded, ' ' || ?)"] * len(words))
    sql = f"SELECT vendor, folded FROM vendor_names WHERE {tests} LIMIT ?"
    each_word_twice = [parameter for word in words for parameter in (word, word)]
    found = db.execute(sql, [*each_word_twice, MOST_SEARCH_HITS]).fetchall()
    hits = {vendor for vendor, name in found if set(words) <= set(name.split())}
    return [company(db, vendor) for vendor in best_paid(db, hits or {vendor for vendor, _ in found}, limit)]


def best_paid(db: Db, among: set[int], limit: int) -> list[int]:
    """The companies of these vendors, the best paid first."""
    return db.column(
        f"""SELECT company FROM payees WHERE company IN (
            SELECT (SELECT min(id) FROM ({_BRANCHES})) FROM vendors
            WHERE id IN (SELECT value FROM json_each(?)))
        GROUP BY company ORDER BY sum(cents) DESC LIMIT ?""",
        [listed(among), limit],
    )
