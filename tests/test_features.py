"""Features, against figures worked out by hand, and how a vendor bills."""

import numpy as np
import pandas as pd
import pytest

from analysis.signals.features import FEATURES
from analysis.signals.features.grouping import Grouping, ordered_by
from analysis.signals.features.numbering import serials_in
from analysis.signals.features.ties import ties_of
from bot.wording import LANGUAGES, words
from store.months import Period
from tests.ledgers import bill, crowd, found, ledger_of, measured

HALF_YEAR = range(1, 7)


def strength(name, rows):
    return np.nan_to_num(FEATURES[name](ledger_of(rows)).strength[0])


@pytest.mark.parametrize("seed", range(5))
def test_groupings_agree_with_pandas(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.integers(0, [9, 5, 20], (120, 3)), columns=["a", "b", "x"])
    groups, x = Grouping.of(table["a"].to_numpy(), table["b"].to_numpy()), table["x"].to_numpy(float)
    by = table.groupby(["a", "b"], sort=False)["x"]
    for name in ("sum", "mean", "max", "min", "median"):
        assert getattr(groups, name)(x).tolist() == pytest.approx(by.agg(name).tolist())
    assert groups.distinct(x).tolist() == by.nunique().tolist()
    assert groups.argmax(x).tolist() == by.idxmax().tolist()
    others = by.transform(lambda values: [values.drop(row).median() for row in values.index])
    np.testing.assert_array_equal(groups.median_of_others(x), others)


def test_a_serial_number_is_read_however_it_is_spelt_and_a_label_is_none():
    spelt = ["412", "000412", "NF 412", "nº 412", "2022/412", "412/2022", "202200000000412", "412-A", "0.412"]
    assert set(serials_in(pd.Series(spelt), 2022)) == {412}
    assert np.isnan(
        serials_in(pd.Series(["", "S/N", "000", "03/2022", "032022", "2022", "AB3X9K"]), 2022)
    ).all()


@pytest.mark.parametrize(
    ("own", "billing"),
    [
        ([bill(180 + day, 1, day, category="fuel") for day in range(1, 9)], "purchases"),
        ([bill(4000 + 97 * month, month, category="fuel") for month in HALF_YEAR], "tab"),
        ([bill(3000, month, category="fuel") for month in HALF_YEAR], "fee"),
        ([bill(150 + n, month, category="fuel") for month in HALF_YEAR for n in range(6)], "batches"),
    ],
)
def test_how_a_vendor_bills_is_learnt_from_its_rows(own, billing):
    assert ties_of(ledger_of(own + crowd(200, 100, category="fuel"))).billing_of(0) == billing


def test_where_travel_is_one_category_tabs_are_known_by_the_offices_that_run_them():
    def price_cases(offices):
        tabs = [
            bill(4000 + 97 * month + office, month, legislator=office, category="travel")
            for office in range(20, 20 + offices)
            for month in HALF_YEAR
        ]
        ledger = ledger_of(tabs + crowd(200, 200, category="travel"))
        return ties_of(ledger).billing_of(0)

    assert (price_cases(1), price_cases(5)) == ("purchases", "tab")


def test_a_monthly_fuel_bill_is_never_set_beside_single_fill_ups():
    fill_ups = crowd(200, 200, category="fuel")
    tabs = [bill(4000 + 97 * month, month, category="fuel") for month in HALF_YEAR]
    for rows in (tabs + fill_ups, tabs[:1] + fill_ups + crowd(4000, 30, category="fuel", vendor=2)):
        assert not found("vendor_price", rows) + found("category_price", rows)
        assert strength("above_other_clients", rows) == 0


def test_invoices_that_always_come_in_a_batch_are_no_busy_day():
    batches = [bill(150 + n, month, category="fuel") for month in HALF_YEAR for n in range(6)]
    assert (len(found("many_bills", batches[:6])), len(found("many_bills", batches))) == (1, 0)


def test_two_months_of_a_fee_filed_together_are_no_peak_but_an_extra_month_is():
    arrears, extra = (
        [bill(9000, month) for month in months] for months in ([1, 2, 4, 4, 5], [1, 2, 3, 4, 4, 5])
    )
    assert (strength("peak_month", arrears), measured("peak_month", extra)) == (0, (1_800_000, 900_000))


def test_a_price_is_set_beside_the_other_clients_and_not_itself():
    rows = [bill(9000), bill(3000, legislator=2), bill(4000, legislator=3)]
    assert measured("above_other_clients", rows) == (900_000, 350_000)
    assert measured("dearest_client", [*rows, bill(100, legislator=3)]) == (900_000, 400_000)


def test_a_fee_that_creeps_up_is_measured_from_first_to_last():
    fees = [bill(reais, month) for month, reais in enumerate([2000, 2000, 2000, 5000, 5000], 1)]
    assert measured("raised_fee", fees) == measured("later_months", fees) == (500_000, 200_000)


def test_a_share_is_counted_in_bills_against_the_other_ties():
    rows = [bill(500, day=day) for day in (1, 2, 3)] + [bill(500, vendor=2)] + [bill(51.3, vendor=3)] * 3
    assert measured("round_amounts", rows) == (3, 0.25)
    assert measured("weekends", rows) == (2, 0)  # 1 January 2022 was a Saturday.


def test_where_the_whole_category_is_the_peers_their_fixed_fees_count_in_its_share():
    fees = [bill(3000, month, vendor=2) for month in (1, 2, 3)]
    rows = [bill(100 * day, day=day) for day in (3, 4, 5)] + fees + [bill(51.3, vendor=3)]
    assert measured("round_amounts", rows) == (3, 0.75)
    assert strength("round_amounts", fees + rows[:3]) == 0


def test_a_feature_that_needs_what_a_house_lacks_is_unknown():
    ledger = ledger_of([bill(500, day=1)])
    ledger.abilities.remove("days")
    assert np.isnan(FEATURES["weekends"](ledger).value).all()


def test_blank_invoice_numbers_never_match():
    assert not found("paid_twice", [bill(900, number="")] * 2)
    assert strength("reused_numbers", [bill(900, number="")] * 2) == 0


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_feature_has_a_sentence_with_its_peers_figure(language):
    for name in FEATURES:
        one, other = (
            words(language)(f"feature.{name}", value=3, usual=usual, among=7, window=Period.of_year(2022))
            for usual in (0.2, 900)
        )
        assert one != other, name


def rent(reais, months, vendor):
    return [bill(reais, month, category="office", vendor=vendor) for month in months]


def test_a_second_monthly_vendor_is_beside_the_first_only_while_that_one_goes_on():
    second = rent(4000, [4, 5, 6], 1)
    assert measured("beside_a_contract", second + rent(3000, HALF_YEAR, 2)) == (300_000, 0.5)
    assert strength("beside_a_contract", second + rent(3000, [1, 2, 3, 4], 2)) == 0
    assert strength("beside_a_contract", second + rent(600, HALF_YEAR, 2)) == 0


def test_a_successor_is_set_beside_the_vendor_that_stopped_just_before_it():
    heir = rent(5000, [4, 5, 6], 1)
    assert measured("dearer_successor", heir + rent(3000, [1, 2, 3], 2)) == (500_000, 300_000)
    assert strength("dearer_successor", heir + rent(3000, [1, 2], 2)) == 0


def test_a_habit_spread_over_several_shops_is_counted_in_the_category():
    own = [bill(87.31, 1, day, vendor=1 + day % 2) for day in (2, 1, 4, 8)] + [bill(40, vendor=3, day=5)]
    others = [bill(35 + n, 1, n, legislator=2, vendor=4) for n in range(1, 11)]
    assert measured("favourite_amount", own + others) == (4, 0)
    assert measured("category_weekends", own + others) == (3, 0.4)  # 1 January 2022 was a Saturday.
    assert strength("favourite_amount", [row | {"vendor": 1} for row in own] + others) == 0


def test_a_bill_that_sums_the_months_others_is_seen_unless_the_amounts_are_round():
    assert measured("sum_of_the_others", [bill(101.5), bill(220.1), bill(321.6)])[0] == 1
    assert measured("sum_of_the_others", [bill(130), bill(130), bill(260)])[0] == 0


def test_a_newcomers_few_months_are_not_set_beside_colleagues_whole_year():
    colleagues = [bill(100, month, legislator=n) for n in range(2, 9) for month in range(1, 13)]
    levels = [
        strength("category_level", [bill(900, m) for m in range(first, 13)] + colleagues) for first in (10, 5)
    ]
    assert levels[0] == 0 < levels[1]


def test_two_vendors_that_take_turns_in_one_run_of_numbers_share_it_unless_both_are_young():
    def turns(first):
        return [bill(3000, 1 + n // 2, 5 + n % 2, vendor=1 + n % 2, number=str(first + n)) for n in range(8)]

    assert [measured("shared_numbering", turns(first))[0] for first in (400, 1)] == [4, 0]


def test_odd_amounts_that_come_back_from_several_shops_are_counted_in_the_category():
    bundle = [
        bill(reais, month, vendor=n) for month in (1, 2) for n, reais in enumerate([93.17, 41.5, 60], 1)
    ]
    assert measured("category_repeats", bundle)[0] == 4


@pytest.mark.parametrize(
    ("name", "is_campaign"), [("Eleição 2022 Fulano", 1), ("Pesquisas Eleição 2022 Ltda", 0)]
)
def test_a_campaigns_tax_id_is_known_by_its_name(name, is_campaign):
    ledger = ledger_of([bill(3000)])
    ledger.vendors["name"] = name
    assert FEATURES["campaign_name"](ledger).value[0] == is_campaign


def test_bills_are_ordered_as_lexsort_would():
    draw = np.random.default_rng(0)
    groups = draw.integers(0, 5, 200)
    values = draw.choice([np.nan, -1.0, 0.0, 2.5], 200)
    assert ordered_by(groups, values).tolist() == np.lexsort((values, groups)).tolist()
