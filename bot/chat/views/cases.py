"""The pieces of a case in words, which lists, alerts and corrections share."""

from itertools import product
from typing import Any

import msgspec
from markupsafe import Markup
from rapidfuzz import fuzz

from bot.answers.cases import person_then
from bot.chat.composer import Composer
from bot.chat.reply import Button, Lines, joined
from bot.chat.views.statements import registers_of, statement_lines
from bot.wording import catalogue
from store.cases.cases import StoredCase, StoredFinding
from store.database import Row
from store.expenses import payments, spending, vendors
from store.expenses.vendors import Vendor
from store.facts import HOUSES, Ability
from store.months import Period, year_of
from store.registers.links.statement import Statement
from store.registers.names import own_words

BRIEF_FINDINGS = 3
RESPELT = 80  # Percent alike.


def period_of(case: StoredCase) -> Period:
    return Period(case.first_month, case.last_month)


def period_of_finding(signal: StoredFinding) -> Period:
    return Period(signal.get("first_month", signal["month"]), signal["month"])


def brief(composer: Composer, case: StoredCase, signals: list[StoredFinding]) -> Lines:
    """The findings as an alert tells them.

    What the general detector adds to a named finding waits for the case's page.
    """
    first, *others = signals
    named = [signal for signal in others if "facts" not in signal["evidence"]]
    is_one_of_several = len([signal for signal in case.signals if signal["kind"] == first["kind"]]) > 1
    period = composer.say("case.over", period=period_of_finding(first)) if is_one_of_several else None
    return [
        finding(composer, first),
        period,
        *(finding(composer, signal) for signal in named[: BRIEF_FINDINGS - 1]),
    ]


def subject(composer: Composer, case: StoredCase) -> str:
    vendor = vendors.by_id(composer.db, case.vendor)
    return composer.vendor(vendor) if vendor else composer.say.category(case.category)


def kinds(composer: Composer, names: list[str]) -> str:
    return "; ".join(composer.say.plain(f"{kind}.name") for kind in names)


def listing(composer: Composer, cases: list[StoredCase], first: int = 1) -> tuple[list[Markup], list[Button]]:
    """Numbered lines, and a button for each."""
    lines = [
        Markup(f"{place}. ")
        + composer.say(
            "case.line",
            who=composer.who(person_then(composer, case)),
            cents=case.doubt_cents,
            subject=subject(composer, case),
            period=period_of(case),
            kinds=kinds(composer, case.kinds),
        )
        for place, case in enumerate(cases, first)
    ]
    return lines, [
        composer.button("case", case.id, label=f"🔎 {place}") for place, case in enumerate(cases, first)
    ]


def heading(composer: Composer, case: StoredCase) -> Lines:
    say = composer.say
    vendor = vendors.by_id(composer.db, case.vendor)
    rows = spending.rows_by_id(composer.db, case.rows)
    cited = {row["vendor"] for row in rows}
    # The amount is put to a vendor's name only if all of it went there.
    if vendor and cited == {vendor.id}:
        amount = say("case.at_vendor", cents=case.cents, vendor=composer.vendor(vendor, with_id=True))
    elif vendor:
        amount = say("case.partly_at_vendor", cents=case.cents, vendor=composer.vendor(vendor, with_id=True))
    else:
        amount = say("case.amount", cents=case.cents)
    if len(case.rows) > 1 or is_monthly(case):
        amount += say("case.sums" if is_monthly(case) else "case.invoices", count=len(case.rows))
    return [
        say(
            "case.heading",
            who=composer.who(person_then(composer, case)),
            category=case.category,
            period=period_of(case),
        ),
        say("case.in_doubt", cents=case.doubt_cents),
        amount,
        _in_all(composer, case, vendor, rows) if vendor else None,
        _other_clients(composer, case, vendor) if vendor else None,
        _other_name(composer, vendor, rows) if vendor and not vendor.is_person else None,
    ]


def _in_all(composer: Composer, case: StoredCase, vendor: Vendor, rows: list[Row]) -> Markup | None:
    """So that a few bills of a regular vendor never read as its only ones."""
    paid = spending.paid_to(composer.db, case.legislator, vendor.id)
    if paid.bills <= sum(row["vendor"] == vendor.id for row in rows):
        return None
    return composer.say("case.in_all", cents=paid.cents, count=paid.bills, period=paid.period)


def _other_clients(composer: Composer, case: StoredCase, vendor: Vendor) -> Markup | None:
    """A finding that no other office paid a vendor holds only for its own house and months."""
    if not any(_says_sole_client(signal["evidence"]) for signal in case.signals):
        return None
    offices = {office for office, _ in payments.pairs(composer.db, vendors=[vendor.id])} - {case.legislator}
    return composer.say("case.other_clients", count=len(offices)) if offices else None


def _says_sole_client(evidence: dict[str, Any]) -> bool:
    is_a_fact = any(fact["feature"] == "sole_client" for fact in evidence.get("facts", []))
    return bool(is_a_fact or evidence.get("is_sole") or evidence.get("sole_share"))


def _other_name(composer: Composer, vendor: Vendor, rows: list[Row]) -> Markup | None:
    """A town hall issues invoices for the self-employed, and its name is often typed in place of theirs."""
    names = (row["vendor_name"] for row in rows if row["vendor"] == vendor.id and row["vendor_name"])
    name = next((name for name in names if are_unlike(name, vendor.name)), "")
    return composer.say("case.other_names", name=name) if name else None


def are_unlike(name: str, other: str) -> bool:
    """Going by the first word of each that is not a trade or a legal form."""
    words, others = own_words(name), own_words(other)
    pairs = [*product(words[:1], others), *product(words, others[:1])]
    if fuzz.ratio(" ".join(words), " ".join(others)) >= RESPELT:
        return False
    return bool(pairs) and all(fuzz.ratio(*pair) < RESPELT for pair in pairs)


def is_monthly(case: StoredCase) -> bool:
    return Ability.GROWING in HOUSES[case.house].abilities


def finding(composer: Composer, signal: StoredFinding) -> Markup:
    kind, evidence = signal["kind"], signal["evidence"]
    year = year_of(signal["month"])
    window = Period(*signal["window"]) if "window" in signal else Period.of_year(year)
    values = (
        {"year": year, "window": window, "rows": len(signal["rows"])}
        | evidence
        | {"category": signal["category"], "month": signal["month"]}
    )
    if base := evidence.get("typical") or evidence.get("usual"):
        values["ratio"] = evidence["amount" if "amount" in evidence else "total"] / base
    if "amount" in evidence and "ceiling" in evidence:
        values["over"] = evidence["amount"] - evidence["ceiling"]
    if "status" in evidence:
        values["status"] = composer.say(f"vendor.{evidence['status']}")
    if "link" in evidence:
        values["link"] = statement_lines(composer.say, msgspec.convert(evidence["link"], Statement))
    if "facts" in evidence:
        facts = (_fact(composer, fact | {"window": window}) for fact in evidence["facts"])
        values["facts"] = joined(facts, "\n")
    addenda = [f"{kind}.{fact}" for fact in _facts(signal) if f"{kind}.{fact}" in catalogue()]
    return joined((composer.say(key, **values) for key in [_fitting(signal, "finding"), *addenda]), "\n")


def _fact(composer: Composer, fact: dict[str, Any]) -> Markup:
    """One feature of the general detector, with its peers' figure."""
    since = composer.say("unusual_pattern.step_month", month=fact["since"]) if fact.get("since") else ""
    return Markup("• ") + composer.say(f"feature.{fact['feature']}", **fact) + since


def _facts(signal: StoredFinding) -> list[str]:
    """What wording may depend on: each figure that is set, as `name`, and each word, as `name_word` too."""
    facts = []
    for name, value in signal["evidence"].items():
        if isinstance(value, str) and value:
            facts.append(f"{name}_{value}")
        if value:
            facts.append(name)
    return [*facts, "several"] if len(signal["rows"]) > 1 else facts


def _fitting(signal: StoredFinding, part: str, *first: str) -> str:
    """The key of the text written for this finding's facts, or its category; or else of the general one."""
    general = f"{signal['kind']}.{part}"
    special = (f"{general}_{fact}" for fact in [*first, *_facts(signal), signal["category"]])
    return next((key for key in special if key in catalogue()), general)


def best_of_each_kind(signals: list[StoredFinding]) -> list[StoredFinding]:
    firsts: dict[str, StoredFinding] = {}
    for signal in signals:
        firsts.setdefault(signal["kind"], signal)
    return list(firsts.values())


def innocent(composer: Composer, signal: StoredFinding) -> Markup:
    """What the largest bill was for, where its house says, fits better than its category."""
    largest = max(spending.rows_by_id(composer.db, signal["rows"]), key=lambda row: row["cents"], default={})
    keys = _explanations(signal) or [_fitting(signal, "innocent", largest.get("purpose", ""))]
    return composer.say("case.innocent", why="; ".join(map(composer.say.plain, keys)))


def _explanations(signal: StoredFinding) -> list[str]:
    """One for each fact of the general detector: that of its feature, or else of its family."""
    found = []
    for fact in signal["evidence"].get("facts", []):
        keys = (f"explanation.{fact.get(name)}" for name in ("feature", "family"))
        found += [key for key in keys if key in catalogue()][:1]
    return list(dict.fromkeys(found))


def footer(composer: Composer, case: StoredCase) -> Markup:
    note = composer.say("case.monthly_note") if is_monthly(case) else None
    links = [signal["evidence"]["link"] for signal in case.signals if "link" in signal["evidence"]]
    registers = [name for link in links for name in registers_of(msgspec.convert(link, Statement))]
    return joined([note, composer.sources(case.house, *registers), composer.say("common.caveat")], " ")


def vendor_button(composer: Composer, case: StoredCase) -> Button | None:
    vendor = vendors.by_id(composer.db, case.vendor)
    return composer.button("vendor", vendor.code) if vendor and not vendor.is_person else None
