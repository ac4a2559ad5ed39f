"""The list of cases never shows a gap in the data as "no cases"."""

import json

from bot.answers import cases as answers
from store.cases import cases
from store.expenses.scope import Scope
from store.months import Period, iso, year_of
from tests.files import senado


def test_a_case_is_not_of_the_months_between_its_bills(watched):
    db = watched.db
    case = cases.ranked(db, cases.Choice())[0]
    first = db.value("SELECT min(month) FROM expenses")
    months = [first, first + 2, first + 4]
    rows = [db.value("SELECT id FROM expenses WHERE month = ?", [month]) for month in months]
    db.execute(
        "UPDATE cases SET first_month = ?, last_month = ?, rows = ? WHERE id = ?",
        [months[0], months[-1], json.dumps(rows), case.id],
    )

    def is_listed(month):
        return cases.count(db, cases.Choice(Scope(period=Period(month, month)), only=[case.id]))

    assert [month for month in range(first - 1, first + 6) if is_listed(month)] == months


def test_a_period_that_was_not_examined_is_not_one_without_cases(watched, monkeypatch):
    year = year_of(watched.db.value("SELECT min(month) FROM expenses"))
    assert "The loaded data do not cover" in watched.says(f"/alerts {year - 1}")
    assert "of the 24 months of this period" in watched.says(f"/alerts {year - 1}-{year}")
    assert "I examine only the last" not in watched.says(f"/alerts {year}")
    monkeypatch.setattr(answers, "SCORED_MONTHS", 2)
    assert "I examine only the last" in watched.says(f"/alerts {year}")


def test_a_list_by_party_or_state_names_the_house_that_it_cannot_place(watched, deputy):
    year = year_of(watched.db.value("SELECT min(month) FROM expenses"))
    watched.load("senado", senado({"ANO": str(year), "MES": "3", "DATA": f"15/03/{year}"}))
    assert "not been analysed yet (Senado)" in watched.says("/alerts")
    watched.db.execute("DELETE FROM cases")
    for what in ("party", "state"):
        answer = watched.says(f"/alerts {deputy[what]}")
        assert answer.startswith("I cannot tell whether there are cases")
        assert f"Nobody from the Senado counts in figures by {what}" in answer
        assert "No cases listed" in watched.says(f"/alerts camara {deputy[what]}")


def test_cases_can_be_listed_by_their_amount_or_their_last_month(watched):
    for order, key in ((cases.CaseOrder.LARGEST, "cents"), (cases.CaseOrder.LATEST, "last_month")):
        values = [getattr(case, key) for case in cases.ranked(watched.db, cases.Choice(), order=order)]
        assert values == sorted(values, reverse=True)
    assert "the largest amounts first" in watched.says("/alerts largest")


def test_a_list_says_when_a_cases_amount_is_of_more_months_than_were_asked_for(watched):
    case = cases.ranked(watched.db, cases.Choice())[0]
    watched.db.execute("UPDATE cases SET first_month = last_month - 1 WHERE id = ?", [case.id])
    ref = watched.db.value("SELECT house || ':' || code FROM legislators WHERE id = ?", [case.legislator])
    assert "those outside this period too" in watched.says(f"/alerts {ref} {iso(case.last_month)}")
    assert "those outside this period too" not in watched.says(f"/alerts {ref}")
