"""Filing one scoring's cases beside the stored ones, and logging the news and corrections that follow."""

from dataclasses import dataclass, replace

from analysis.lifecycle import Level, Revision, Step, Transition, revise, transition
from analysis.news import BARS, Newsroom
from analysis.ranking import Case, Subject
from analysis.signals import SIGNALS
from bot.pipeline import recovery
from bot.pipeline.revisions import decode, encode
from bot.pipeline.sightings import Detection, Observer
from store.cases import cases, events, revisions
from store.cases.cases import Status, StoredCase, StoredFinding
from store.cases.revisions import StoredRevision
from store.database import Db
from store.expenses import vendors
from store.people import legislators
from store.records import scorings, ticks
from store.text import fold

_EVENT_KINDS = {Level.ALERT: "alert", Level.LEAD: "lead"}


@dataclass(frozen=True)
class Filing:
    tick: int
    alerts: int


def file_cases(db: Db, detection: Detection, lost: list[recovery.Lost], now: float) -> Filing:
    """Call inside the transaction that notes the scoring as done."""
    for revision in lost:
        recovery.take_back(db, revision)
    return _Casework(db, detection, {revision.telling.case_id for revision in lost}, now).file()


def _subject(case: StoredCase) -> Subject:
    if case.vendor:
        return Subject(case.legislator, case.vendor)
    return Subject(case.legislator, category=case.category, month=case.first_month)


class _Casework:
    def __init__(self, db: Db, detection: Detection, recovered: set[str], now: float) -> None:
        self.db = db
        self.detection = detection
        self.recovered = recovered
        self.now = now
        house = self.house = detection.house
        self.tick = ticks.next_tick(db, now)
        self.stored = cases.of_house(db, house)
        self.last = {kept.case_id: decode(kept.content) for kept in revisions.latest_of_house(db, house)}
        self.refs = {person.id: person.ref for person in legislators.everyone(db)}
        paid = [case.subject.vendor for case in detection.ranked]
        self.vendors = vendors.by_ids(db, paid + [case.vendor for case in self.stored.values()])
        self.cursors = scorings.cursors(db, house, SIGNALS)
        self.observer = Observer(db, detection, self.last.values(), min(self.cursors.values()))
        self.known = {level: revisions.known_cents(db, house, level) for level in BARS}
        self.newsroom = Newsroom(
            news_in={row.id: row.news_in for row in self.observer.rows.values()},
            cursors=self.cursors,
            known={level: dict(cents) for level, cents in self.known.items()},
        )
        self.changed: list[StoredCase] = []
        self.revised: list[StoredRevision] = []
        self.alerts = 0

    def file(self) -> Filing:
        ids = {_subject(case): case.id for case in self.stored.values()}
        taken = set(self.stored)
        unlisted = dict(self.stored)
        for ranked in self.detection.ranked:
            name = ids.get(ranked.subject) or self._new_id(ranked.subject, taken)
            taken.add(name)
            unlisted.pop(name, None)
            self._file(self._as_stored(name, ranked), ranked)
        for case in unlisted.values():
            self._file(case, None)
        cases.save(self.db, self.changed)
        revisions.add(self.db, self.revised)
        for level, cents in self.newsroom.known.items():
            revisions.mark_known(self.db, self.house, level, dict(cents.items() - self.known[level].items()))
        scorings.hold_cursors(
            self.db, self.house, {kind: self.cursors[kind] for kind in self.detection.failed}
        )
        return Filing(self.tick, self.alerts)

    def _new_id(self, subject: Subject, taken: set[str]) -> str:
        """A private payee's code depends on the home's key, so it only tells namesakes apart."""
        ref = self.refs[subject.legislator]
        vendor = self.vendors.get(subject.vendor)
        if not vendor:
            return cases.case_id(ref, f"{subject.category} {subject.month}")
        name = cases.case_id(ref, fold(vendor.name) if vendor.is_person else vendor.code)
        return cases.case_id(ref, f"{vendor.code} {name}") if name in taken else name

    def _as_stored(self, name: str, case: Case) -> StoredCase:
        signals = [
            StoredFinding(
                kind=found.kind,
                rows=list(found.rows),
                partners=list(found.partners),
                category=found.category,
                first_month=found.months[0],
                month=found.months[-1],
                window=list(found.window),
                excess=found.excess,
                score=found.score,
                evidence=found.figures,
            )
            for found in case.findings
        ]
        return StoredCase(
            id=name,
            house=self.house,
            legislator=case.subject.legislator,
            vendor=case.subject.vendor,
            category=case.findings[0].category,
            first_month=min(found.months[0] for found in case.findings),
            last_month=max(found.months[-1] for found in case.findings),
            cents=sum(case.rows.values()),
            score=case.score,
            signals=signals,
            rows=list(case.rows),
            doubt_cents=case.doubt,
            features=dict(case.findings[0].features),
            status=self.stored[name].status if name in self.stored else Status.OPEN,
        )

    def _file(self, case: StoredCase, ranked: Case | None) -> None:
        last = self.last.get(case.id, Revision())
        vendor = self.vendors.get(case.vendor)
        new = revise(last, self.observer.sighting(case, vendor.code if vendor else "", last, ranked))
        if ranked:
            new = self.newsroom.judge(ranked, last, new)
        step = transition(last, new)
        case = replace(case, status=_status(case, new, step))
        if not ranked:
            # A signal that failed has unlisted nothing, unless what it had said is no longer so.
            is_kept = (
                case.is_scored and not step.corrects and not set(case.kinds).isdisjoint(self.detection.failed)
            )
            cents = new.cents if step.changes else case.cents
            case = replace(case, is_scored=is_kept, cents=cents, doubt_cents=min(case.doubt_cents, cents))
        if case != self.stored.get(case.id):
            self.changed.append(case)
        if new.news or new != replace(last, news=Level.NONE):
            self.revised.append(StoredRevision(case.id, self.tick, encode(new)))
        # After a recovery, even a case that did not change may be owed to a chat that was behind.
        if (step.corrects and last.announced) or case.id in self.recovered:
            self._log("correction", case, {})
        if ranked and new.news:
            self._log(_EVENT_KINDS[new.news], case, {"fresh": self.newsroom.fresh_rows(ranked)})
            if new.news is Level.ALERT:
                self.alerts += 1

    def _log(self, kind: str, case: StoredCase, data: dict[str, list[int]]) -> None:
        event = events.Event(
            kind=kind,
            key=f"{kind}:{case.id}:{self.tick}",
            house=self.house,
            legislator=case.legislator,
            vendor=case.vendor,
            subject=case.id,
            cents=case.cents,
            score=case.score,
            data=data,
        )
        events.append(self.db, event, self.now)


def _status(case: StoredCase, new: Revision, step: Transition) -> Status:
    if new.is_withdrawn:
        return Status.WITHDRAWN
    if step.corrects and new.announced and step.step is not Step.OPENED:
        return Status.CORRECTED
    return Status.OPEN if case.status is Status.WITHDRAWN else case.status
