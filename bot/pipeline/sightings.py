"""What one scoring saw of each case: the state of its bills, and whether its findings still hold."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from analysis.lifecycle import Bill, Revision, Sighting, Support
from analysis.ranking import Case
from analysis.signals.findings import Finding
from bot.pipeline.revisions import bill_of
from store.cases import evidence
from store.cases.cases import StoredCase
from store.cases.evidence import Amendment
from store.database import Db
from store.facts import HOUSES
from store.facts.house import Ability


@dataclass(frozen=True)
class Detection:
    """The signals' work on one house."""

    house: str
    findings: list[Finding]  # All of them, whatever their rank.
    ranked: list[Case]
    failed: Collection[str]  # Kinds of signal.
    first_month: int  # Of those that were scored.


def rows_of(case: Case) -> list[int]:
    """The case's own rows, and the other offices' rows that it shows."""
    return [*case.rows, *(row for found in case.findings for row in found.partners)]


class Observer:
    def __init__(self, db: Db, detection: Detection, revisions: Iterable[Revision], since: int) -> None:
        """`since` is the tick through which every signal has seen the portal's edits."""
        self.detection = detection
        self.is_running_sum = Ability.GROWING in HOUSES[detection.house].abilities
        ids = {bill.row for revision in revisions for bill in revision.bills}
        self.rows = evidence.rows(db, ids.union(*map(rows_of, detection.ranked)))
        self._repaid = evidence.repaid_cents(db, self.rows.values())
        self._entries = evidence.amended_entries(db, since)
        self._kinds: dict[int, set[str]] = defaultdict(set)
        for found in detection.findings:
            for row in (*found.rows, *found.partners):
                self._kinds[row].add(found.kind)
        self._amendments: dict[tuple[int, int, str], list[Amendment]] = defaultdict(list)
        for edit in evidence.amendments(db, since):
            if not (edit.is_rise and self.is_running_sum):
                self._amendments[edit.legislator, edit.month, edit.code].append(edit)

    def sighting(self, case: StoredCase, vendor: str, last: Revision, ranked: Case | None) -> Sighting:
        # A bill that a lost database held, and this one never did, is gone.
        bills = {
            bill.row: replace(bill, is_present=False) for bill in last.bills if bill.row not in self.rows
        }
        for row in {*(bill.row for bill in last.bills), *(rows_of(ranked) if ranked else ())}:
            if row in self.rows:
                bills[row] = bill_of(self.rows[row], case.legislator, self._repaid.get(row, 0))
        is_too_old = case.first_month < self.detection.first_month
        return Sighting(
            bills=bills,
            vendor=vendor,
            shown=self._shown(ranked) if ranked else None,
            found={kind for bill in bills.values() if bill.is_own for kind in self._kinds.get(bill.row, ())},
            unjudged=last.kinds if is_too_old and not ranked else self.detection.failed,
            amended_in=max([0, *self._edits_near(bills.values()), *self._edits_of_entries(last)]),
        )

    def _shown(self, case: Case) -> Revision:
        entries = [entry for found in case.findings for entry in found.entries]
        return Revision(
            cents=sum(case.rows.values()),
            rows=tuple(sorted(case.rows)),
            partners=tuple(sorted({row for found in case.findings for row in found.partners})),
            entries=tuple(map(str, entries)),
            kinds={found.kind: Support.SHOWN for found in case.findings},
            facts_in=max(
                [*(self.rows[row].news_in for row in case.rows), *(cited.news_in for cited in entries)]
            ),
            is_running_sum=self.is_running_sum,
        )

    def _edits_near(self, bills: Iterable[Bill]) -> list[int]:
        """A finding on a month's total also rests on the rows that it does not cite."""
        rows = [self.rows[bill.row] for bill in bills if bill.row in self.rows]
        places = {(row.legislator, row.month, row.code) for row in rows}
        return [edit.tick for place in places for edit in self._amendments.get(place, ())]

    def _edits_of_entries(self, last: Revision) -> list[int]:
        return [self._entries[entry] for entry in last.entries if entry in self._entries]
