"""Amounts and numbers that follow from other claims, against figures worked out by hand."""

from dataclasses import replace

import pytest

from analysis.signals.features import FEATURES
from tests.ledgers import SERVICE, bill, is_told, ledger_of, measured, monthly, retainers


@pytest.mark.parametrize(("later", "count"), [(1730.5, 1), (1730.4, 0)])
def test_an_invoice_for_exactly_what_an_earlier_one_left_unpaid_is_counted(later, count):
    cut = bill(6000, 2, face_cents=773_050)
    assert measured("unpaid_part_again", [cut, bill(later, 3)])[0] == count
    assert measured("unpaid_part_again", [cut, bill(later, 1)])[0] == 0


@pytest.mark.parametrize(
    ("amounts", "fees", "is_extra"),
    [
        ((3000, 3000, 9000, 3000), 6, True),
        ((3000, 0, 6000, 3000), 4, False),
        ((9000, 3000, 3000, 3000), 6, False),
    ],
    ids=["more fees than months", "a month made up for", "arrears at the start"],
)
def test_fees_are_counted_against_the_months_that_went_by(amounts, fees, is_extra):
    assert measured("extra_fees", monthly(*amounts)) == (fees, 4)
    assert is_told("extra_fees", monthly(*amounts)) == is_extra


def test_two_months_fees_invoiced_on_one_day_are_not_told_as_twins():
    fees = monthly(*[4000] * 6)
    twins = [*fees, fees[1], fees[3]]
    late = [*fees[:4], fees[4] | {"day": fees[5]["day"]}, fees[5], fees[1]]
    assert measured("same_day_twins", twins + retainers())[0] == 4
    assert [is_told("same_day_twins", rows + retainers()) for rows in (twins, late)] == [True, False]


@pytest.mark.parametrize(("last", "is_share"), [(1140, True), (1200, False)])
def test_a_fee_that_is_always_one_share_of_another_category_is_seen(last, is_share):
    rows = monthly(1500, 930, last) + monthly(10_000, 6200, 7600, vendor=2, category="publicity")
    assert (measured("fixed_share", rows)[0] == 0.15) == is_share


@pytest.mark.parametrize(("months", "vendors"), [((1, 4), 3), ((1, 2, 3, 4, 5), 0)])
def test_a_month_that_repeats_another_is_counted_in_vendors_unless_those_are_their_prices(months, vendors):
    rows = [bill(reais, month, vendor=n) for n, reais in enumerate([93.17, 41.5, 60], 1) for month in months]
    assert measured("replayed_month", rows)[0] == vendors


@pytest.mark.parametrize(("first", "is_apart"), [(900, True), (45, False), (201_732_677, False)])
def test_an_offices_own_run_of_numbers_is_set_beside_the_other_clients(first, is_apart):
    own = [bill(5000, month, number=str(first + month), **SERVICE) for month in range(1, 6)]
    others = [bill(5000, month, number=str(30 + month), legislator=2, **SERVICE) for month in range(1, 6)]
    assert is_told("apart_numbers", own + others) == is_apart


@pytest.mark.parametrize(
    ("firm", "is_same"), [("Fulana Inventada Lima ME", True), ("Fulana Inventada Reis ME", False)]
)
def test_a_firm_is_joined_to_a_person_only_by_the_whole_of_the_name(firm, is_same):
    ledger = ledger_of([bill(4000), bill(2500, vendor=2)])
    vendors = ledger.vendors.assign(name=[firm, "Fulana Inventada Lima"], is_person=[False, True])
    assert (FEATURES["person_and_firm"](replace(ledger, vendors=vendors)).value[0] == 250_000) == is_same


def test_only_lasting_vendors_of_one_office_count_as_its_sole_regulars():
    lasting = [row for vendor in (1, 20, 2) for row in monthly(2000, 2000, 2000, vendor=vendor)]
    assert measured("sole_regulars", lasting + monthly(9000, vendor=21) + retainers())[0] == 2
