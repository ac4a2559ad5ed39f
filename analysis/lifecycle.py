"""The life of a case: its revisions, and what the step from one to another means to a reader.

Only a change of facts corrects or withdraws a case. A new rank, a refit, or a finding that moved to
another case changes the revision and tells nobody.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum, auto

import msgspec


class Level(IntEnum):
    """How far a case's news goes."""

    NONE = 0
    LEAD = 1  # Named in digests.
    ALERT = 2  # Pushed.


class Support(StrEnum):
    """What has become of a kind of finding that the case once showed."""

    SHOWN = auto()
    HOLDS = auto()  # Still found, but ranked too low to be shown, or shown in another case.
    LAPSED = auto()  # No longer found, though the case's facts are the same.
    REFUTED = auto()  # No longer found, since its facts changed.


class Bill(msgspec.Struct, frozen=True):
    """What the portal says of one row. Nothing derived is here, so no rebuild can change it.

    Each scoring makes and compares tens of thousands, which a dataclass would do far more slowly.
    """

    row: int
    year: int  # Of its file.
    month: int
    number: str
    vendor: str  # The vendor's code, or "".
    cents: int
    repaid: int = 0
    is_present: bool = True
    is_own: bool = True  # Filed under the case's legislator.
    is_swept: bool = False  # It went in a mass removal.

    @property
    def net(self) -> int:
        return self.cents - self.repaid if self.is_present and self.is_own else 0


@dataclass(frozen=True)
class Revision:
    cents: int = 0
    rows: tuple[int, ...] = ()  # Those whose sum is `cents`.
    partners: tuple[int, ...] = ()  # Other offices' rows, shown beside them.
    bills: tuple[Bill, ...] = ()  # Every row that the case has ever shown.
    entries: tuple[str, ...] = ()  # Every register entry that it has ever cited.
    kinds: Mapping[str, Support] = field(default_factory=dict)
    facts_in: int = 0  # The tick of the newest fact that it takes into account.
    is_running_sum: bool = False  # Its house publishes sums that grow through the month.
    reached: Level = Level.NONE  # By its best score so far.
    announced: Level = Level.NONE  # By all its news so far.
    news: Level = Level.NONE  # By this revision.

    @property
    def is_withdrawn(self) -> bool:
        return bool(self.kinds) and all(support is Support.REFUTED for support in self.kinds.values())


class ChangeKind(StrEnum):
    REMOVED = auto()
    RESTORED = auto()
    OFFICE = auto()
    REPAID = auto()
    UNPAID = auto()  # A repayment is no longer in the file.
    VENDOR = auto()
    AMOUNT = auto()


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    before: Bill
    after: Bill


class Step(StrEnum):
    NOTHING = auto()
    OPENED = auto()
    GROWN = auto()
    CORRECTED = auto()
    WITHDRAWN = auto()
    REINSTATED = auto()


@dataclass(frozen=True)
class Transition:
    step: Step
    changes: tuple[Change, ...] = ()
    refuted: tuple[str, ...] = ()  # Kinds of finding.

    @property
    def corrects(self) -> bool:
        """A case can grow and be corrected at once."""
        return bool(self.changes or self.refuted) or self.step in (Step.WITHDRAWN, Step.REINSTATED)

    @property
    def is_swept(self) -> bool:
        """Whether a mass removal is all that happened."""
        return bool(self.changes) and all(
            change.kind is ChangeKind.REMOVED and change.after.is_swept for change in self.changes
        )


@dataclass(frozen=True)
class Sighting:
    """What one scoring saw of a case."""

    bills: Mapping[int, Bill]  # Today's state of every row that it shows or has shown.
    vendor: str  # The code of the vendor that it is about, or "".
    shown: Revision | None  # As the ranking has it, if it is listed.
    found: Collection[str]  # The kinds of finding that cite its rows, whatever their rank and case.
    unjudged: Collection[str]  # The kinds that could not look at it.
    amended_in: int = 0  # When the records that its findings rest on were last edited.


def transition(last: Revision, new: Revision) -> Transition:
    """What someone who knew `last` must hear. A case that is new follows an empty revision."""
    changes = _changes(last, {bill.row: bill for bill in new.bills})
    refuted = tuple(
        kind
        for kind, support in last.kinds.items()
        if support is not Support.REFUTED and new.kinds.get(kind) is Support.REFUTED
    )
    if new.is_withdrawn:
        return Transition(Step.NOTHING) if last.is_withdrawn else Transition(Step.WITHDRAWN, changes, refuted)
    if last.is_withdrawn:
        has_new_facts = bool(changes) or new.facts_in > last.facts_in
        return Transition(Step.REINSTATED if has_new_facts else Step.NOTHING, changes)
    if new.news:
        return Transition(Step.GROWN if last.announced else Step.OPENED, changes, refuted)
    return Transition(Step.CORRECTED if changes or refuted else Step.NOTHING, changes, refuted)


def revise(last: Revision, seen: Sighting) -> Revision:
    """The revision that follows `last`, before it is known whether it is news."""
    is_changed = bool(_changes(last, seen.bills))
    new = replace(
        last,
        bills=tuple(seen.bills[row] for row in sorted(seen.bills)),
        kinds={kind: _support(kind, last, seen, is_changed) for kind in last.kinds},
        news=Level.NONE,
    )
    # An edit stays new until every signal has looked at it.
    if not any(kind in seen.unjudged for kind in last.kinds):
        new = replace(new, facts_in=max(last.facts_in, seen.amended_in))
    if seen.shown:
        return replace(
            new,
            cents=seen.shown.cents,
            rows=seen.shown.rows,
            partners=seen.shown.partners,
            entries=tuple(sorted({*last.entries, *seen.shown.entries})),
            kinds={**new.kinds, **seen.shown.kinds},
            facts_in=max(new.facts_in, seen.shown.facts_in),
            is_running_sum=seen.shown.is_running_sum,
        )
    if is_changed and not new.is_withdrawn:
        return replace(new, cents=sum(seen.bills[row].net for row in last.rows if row in seen.bills))
    return new


def as_heard(told: Sequence[Revision]) -> Revision:
    """The last of the revisions that a chat was told, less the rows and findings that it never saw."""
    rows = {row for revision in told for row in (*revision.rows, *revision.partners)}
    shown = {
        kind for revision in told for kind, support in revision.kinds.items() if support is Support.SHOWN
    }
    last = told[-1]
    kinds = {kind: support for kind, support in last.kinds.items() if kind in shown}
    heard = replace(last, bills=tuple(bill for bill in last.bills if bill.row in rows))
    narrowed = replace(heard, kinds=kinds)
    return narrowed if kinds and narrowed.is_withdrawn == last.is_withdrawn else heard


def _support(kind: str, last: Revision, seen: Sighting, is_changed: bool) -> Support:
    before = last.kinds[kind]
    is_amended = is_changed or seen.amended_in > last.facts_in
    if not any(bill.net > 0 and seen.vendor in ("", bill.vendor) for bill in seen.bills.values()):
        return Support.REFUTED if is_amended else before
    if kind in seen.unjudged:
        return before
    if before is Support.REFUTED:
        return Support.HOLDS if kind in seen.found and is_amended else before
    if kind in seen.found:
        return Support.HOLDS
    # An edit to some other row cannot be what ended a finding that had already lapsed.
    is_refuted = is_changed or (is_amended and before is not Support.LAPSED)
    return Support.REFUTED if is_refuted else Support.LAPSED


def _changes(last: Revision, bills: Mapping[int, Bill]) -> tuple[Change, ...]:
    return tuple(
        Change(kind, before, after)
        for before in last.bills
        if (after := bills.get(before.row, before)) != before
        and (kind := _change(before, after, last.is_running_sum))
    )


def _change(before: Bill, after: Bill, is_running_sum: bool) -> ChangeKind | None:
    if before.is_present != after.is_present:
        return ChangeKind.RESTORED if after.is_present else ChangeKind.REMOVED
    if not after.is_present:
        return None
    if before.is_own != after.is_own:
        return ChangeKind.OFFICE
    if before.vendor != after.vendor:
        return ChangeKind.VENDOR
    if after.cents < before.cents or (after.cents > before.cents and not is_running_sum):
        return ChangeKind.AMOUNT
    if before.repaid != after.repaid:
        return ChangeKind.REPAID if after.repaid > before.repaid else ChangeKind.UNPAID
    return None
