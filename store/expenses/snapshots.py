"""Applying one source's expenses for one year, with history, in one transaction."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import pandas as pd

from store.cases import events
from store.database import Db, tuples
from store.expenses import aggregates, derive, edits, news, packed, vendors
from store.expenses.adjustments import OWN_FILE
from store.expenses.diff import CONTENT, STORED, Diff, Identity, diff, with_plain_labels
from store.expenses.packed import YearFile
from store.expenses.stored import compare
from store.expenses.visits import MemberMonth
from store.people import legislators
from store.records import loads
from store.records.loads import Loss, Provenance, Tally
from store.registers import identities


@dataclass(frozen=True)
class Snapshot:
    """Rows that replace what a source had for a year, or for some members' months of it."""

    house: str
    source: str
    year: int
    rows: pd.DataFrame  # With the columns `STORED`: see `identified`.
    identity: Identity
    layout: str = ""
    published: str = ""  # The ISO date that the file gives for itself.
    within: Collection[MemberMonth] | None = None  # None for the whole year.
    only_adds: bool = False  # It may be a part of the truth, so what it lacks is not removed.

    @property
    def file(self) -> YearFile:
        return YearFile(self.house, self.year, OWN_FILE if self.source == self.house else self.source)


def identified(db: Db, house: str, source: str, year: int, rows: pd.DataFrame) -> pd.DataFrame:
    """A reader's rows as they are stored: with our ids in place of names and tax ids."""
    if "legislator" not in rows:
        rows = rows.assign(legislator=legislators.register(db, house, rows))
    rows = rows.assign(vendor=vendors.register(db, rows, source, year))
    identities.note(db, rows)
    return rows[STORED]


def apply(db: Db, snapshot: Snapshot, provenance: Provenance) -> Tally:
    snapshot = replace(snapshot, rows=snapshot.rows.reset_index(drop=True))
    with db.writing():
        stored = compare(db, snapshot.file, snapshot.rows, snapshot.within)
        new_layout = loads.last_layout(db, snapshot.source, snapshot.year) not in (None, snapshot.layout)
        found = diff(stored.others, stored.gone, stored.differing, snapshot.identity, new_layout=new_layout)
        if snapshot.only_adds:
            found = found.without_losses()
        loss = _loss(stored.outline, found)
        provenance.guard(loss, added=len(found.added) + len(found.restored))
        tally = Tally(len(found.added), len(found.edited), len(found.removed), len(found.restored))
        tick = loads.record(
            db, snapshot.source, snapshot.year, provenance, tally, snapshot.layout, snapshot.published
        )

        before = aggregates.calendar(db, snapshot.house)
        added = _numbered(db, found.added)
        rewritten = _rewritten(stored.others, found)
        if tally or len(rewritten):
            written = pd.concat([rewritten, added]) if len(rewritten) else added
            with derive.refreshing(db, packed.update_for(db, snapshot.file, written, found.removed.index)):
                _add(db, snapshot, tick, added)
                _amend(db, tick, pd.concat([stored.others, stored.gone]), found, rewritten)
        if not provenance.is_history:
            # Rows left over on both sides of a change of layout may be the same rows.
            unsure = found.removed["legislator"].tolist() if new_layout else []
            fresh = added[~added["legislator"].isin(unsure)]
            news.mark(db, snapshot.house, tick, fresh, found.edited, stored.outline, before)
        if loss.is_mass:
            _announce_mass_removal(db, snapshot, tick, found.removed, provenance.now)
    return tally


def _loss(live: pd.DataFrame, found: Diff) -> Loss:
    money_share = found.removed["cents"].abs().sum() / max(live["cents"].abs().sum(), 1)
    return Loss(frozenset(found.removed.index.tolist()), len(found.removed), len(live), money_share)


def _numbered(db: Db, added: pd.DataFrame) -> pd.DataFrame:
    """The rows under the ids that they will be stored with."""
    first = 1 + (db.value("SELECT max(id) FROM expenses") or 0)
    return added[STORED].set_axis(pd.RangeIndex(first, first + len(added)))


def _rewritten(live: pd.DataFrame, found: Diff) -> pd.DataFrame:
    """The stored rows that must be written again, those that only changed in spelling included."""
    kept = with_plain_labels(found.kept[STORED])
    respelled = kept[(kept != with_plain_labels(live.loc[kept.index, STORED])).any(axis=1)]
    return pd.concat([respelled, found.edited[STORED], found.restored[STORED]])


def _add(db: Db, snapshot: Snapshot, tick: int, rows: pd.DataFrame) -> None:
    db.append(
        "expenses", rows.assign(year=snapshot.year, source=snapshot.file.source, added_in=tick, news_in=0)
    )
    _log(db, tick, "repaid", rows.loc[rows["repaid_cents"] != 0, ["legislator"]])


def _amend(db: Db, tick: int, stored: pd.DataFrame, found: Diff, rewritten: pd.DataFrame) -> None:
    assignments = ", ".join(f"{column} = ?" for column in STORED)
    db.conn.executemany(
        f"UPDATE expenses SET {assignments}, removed_in = NULL WHERE id = ?",
        tuples(rewritten.assign(id=rewritten.index)),
    )
    db.conn.executemany(
        "UPDATE expenses SET removed_in = ? WHERE id = ?",
        [(tick, row) for row in found.removed.index.tolist()],
    )
    _log(db, tick, "removed", found.removed)
    _log(db, tick, "edited", found.edited, stored)
    _log(db, tick, "restored", found.restored, stored)


def _log(db: Db, tick: int, kind: str, rows: pd.DataFrame, stored: pd.DataFrame | None = None) -> None:
    if rows.empty:
        return
    fields = ["{}"] * len(rows)
    if stored is not None:
        before = stored.loc[rows.index, CONTENT].to_dict("records")
        after = rows[CONTENT].to_dict("records")
        fields = list(map(edits.encode, before, after))
    db.append(
        "changes", rows[["legislator"]].assign(snapshot=tick, expense=rows.index, kind=kind, fields=fields)
    )


def _announce_mass_removal(db: Db, snapshot: Snapshot, tick: int, removed: pd.DataFrame, now: float) -> None:
    db.table("snapshots").update(tick, {"is_mass_removal": True})
    cents = int(removed["cents"].sum())
    key = f"removal:{snapshot.house}:{snapshot.year}:{len(removed)}:{cents}"
    data = {"year": snapshot.year, "rows": len(removed)}
    events.append(db, events.Event("removal", key, snapshot.house, cents=cents, data=data), now)
