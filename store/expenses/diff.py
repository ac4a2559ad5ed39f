"""Matching a snapshot's rows to the stored ones. No portal gives a usable primary key."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from store.grouping import Integers, numbered
from store.labels import as_text

# A change to any of these is an edit.
CONTENT = [
    "legislator",
    "month",
    "code",
    "vendor",
    "vendor_name",
    "number",
    "day",
    "cents",
    "face_cents",
    "repaid_cents",
    "document",
    "instalment",
    "route",
]
STORED = [*CONTENT, "refused_cents", "purpose", "url"]
# Text that repeats. In a whole year's frame it is categorical.
LABELS = ["code", "vendor_name", "day", "route", "purpose"]
# What every layout of a house spells alike.
SUBSTANCE = ["legislator", "month", "code", "cents", "repaid_cents"]

# A portal may renumber its documents, or turn the sign of its nets, and that changes no fact.
_RENUMBERED = [name for name in CONTENT if name != "document"]
_SIGN_TURNED = [*(name for name in CONTENT if name != "cents"), "size"]
_DETAILS_ACROSS_LAYOUTS = [["vendor", "day", "number"], ["vendor", "day"], ["vendor"], ["day"], []]
# An invoice that was renumbered and edited at once is still known by these.
_INVOICE = ["legislator", "month", "code", "vendor", "number", "day", "instalment", "is_repayment"]


@dataclass(frozen=True)
class Identity:
    """What stays the same when a row is edited: `anchored` if it has the `anchor`, otherwise `loose`."""

    anchor: str
    anchored: list[str]
    loose: list[str]


@dataclass(frozen=True)
class Diff:
    """`kept`, `edited` and `restored` hold the snapshot's rows, indexed by the stored rows' ids."""

    added: pd.DataFrame
    removed: pd.DataFrame
    kept: pd.DataFrame
    edited: pd.DataFrame
    restored: pd.DataFrame

    def without_losses(self) -> "Diff":
        return replace(self, removed=self.removed.iloc[:0])


def with_plain_labels(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with text that sorts, compares and takes new values as text does."""
    return rows.assign(**{name: as_text(rows[name]) for name in LABELS if name in rows})


def likenesses(old: pd.DataFrame, new: pd.DataFrame, columns: list[str]) -> tuple[Integers, Integers]:
    """A number for each row of either side, which is the same for rows that agree in these columns."""
    numbers = numbered(
        pd.concat([with_plain_labels(side[columns]) for side in (old, new)], ignore_index=True)
    )
    return numbers[: len(old)], numbers[len(old) :]


def _turns(kinds: Integers) -> Integers:
    """How many rows of its kind come before each."""
    return np.asarray(pd.Series(kinds).groupby(kinds, sort=False).cumcount(), np.int64)


def twins(old: pd.DataFrame, new: pd.DataFrame, columns: list[str]) -> pd.Series:
    """Pair rows that agree in these columns, each at most once: the index in `old`, by the index in `new`."""
    if old.empty or new.empty:
        return pd.Series(old.index[:0], new.index[:0])
    old_kinds, new_kinds = likenesses(old, new, columns)
    # The nth of one side's like rows takes the other side's nth, so a slot stands for a likeness and a turn.
    old_slots, new_slots = (kinds * (len(old) + len(new)) + _turns(kinds) for kinds in (old_kinds, new_kinds))
    partner = pd.Index(old_slots).get_indexer(pd.Index(new_slots))
    is_paired = partner >= 0
    return pd.Series(old.index[partner[is_paired]], new.index[is_paired])


class _Unpaired:
    """The snapshot's rows that have no partner yet."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.rows = rows

    def pair(self, stored: pd.DataFrame, *ways: list[str]) -> pd.DataFrame:
        """The rows that agree with a stored one in any of these sets of columns, under its id."""
        paired = [self.rows.iloc[:0]]
        for columns in ways:
            pairs = twins(stored, self.rows, columns)
            paired.append(self.rows.loc[pairs.index].set_axis(pairs.to_numpy()))
            self.rows = self.rows.drop(pairs.index)
            stored = stored.drop(pairs.to_numpy())
            if len(stored) and len(self.rows):
                # Sorted, so that the file's order cannot decide which of several near twins are paired.
                self.rows = self.rows.sort_values(CONTENT)
                stored = stored.sort_values(CONTENT)
        return pd.concat(paired)

    def pair_edits(self, stored: pd.DataFrame, identity: Identity) -> pd.DataFrame:
        stored = stored.sort_values(CONTENT)
        is_anchored = stored[identity.anchor].astype(bool)
        anchored = self.pair(stored[is_anchored], [identity.anchor, *identity.anchored])
        loose = self.pair(stored[~is_anchored], [identity.anchor, *identity.loose])
        left = stored.drop([*anchored.index, *loose.index])
        return pd.concat([anchored, loose, self.pair(left[left["number"] != ""], _INVOICE)])


def _comparable(rows: pd.DataFrame) -> pd.DataFrame:
    rows = with_plain_labels(rows)
    return rows.assign(is_repayment=rows["repaid_cents"] != 0, size=rows["cents"].abs())


def diff(
    live: pd.DataFrame, gone: pd.DataFrame, rows: pd.DataFrame, identity: Identity, *, new_layout: bool
) -> Diff:
    """Rows that say the same are paired first; only the leftovers can be edits.

    `live` and `gone` are the stored rows, by id. Another layout may spell names, numbers and ids
    differently, and that is no edit.
    """
    if live.empty and gone.empty:
        return Diff(rows, removed=live, kept=live, edited=live, restored=live)
    live = _comparable(live)
    gone = _comparable(gone)
    unpaired = _Unpaired(_comparable(rows).reset_index(drop=True))
    kept = unpaired.pair(live, CONTENT)
    # Where the face value is only a copy of the net, a turned sign changes both, and so stays an edit.
    alike = [_RENUMBERED, _SIGN_TURNED]
    if new_layout:
        alike += [SUBSTANCE + details for details in _DETAILS_ACROSS_LAYOUTS]
    kept = pd.concat([kept, unpaired.pair(live.drop(kept.index).sort_values(CONTENT), *alike)])
    returned = unpaired.pair(gone, CONTENT, _RENUMBERED)
    edited = unpaired.pair_edits(live.drop(kept.index), identity)
    restored = pd.concat([returned, unpaired.pair_edits(gone.drop(returned.index), identity)])
    return Diff(unpaired.rows, live.drop(kept.index).drop(edited.index), kept, edited, restored)
