"""Every sentence of a case must be borne out by the rows."""

from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest

from analysis.signals import SIGNALS
from analysis.signals.features import FEATURES
from analysis.signals.findings import Weight
from bot.chat.views import cases as text
from bot.cli.demo.files import expense_csv
from bot.cli.demo.parliament import with_bill
from bot.wording import words
from tests.ledgers import (
    JANUARY,
    SERVICE,
    YEAR,
    bill,
    crowd,
    found,
    is_told,
    ledger_of,
    measured,
    monthly,
    retainers,
)
from tests.world import LODGING, PUBLICITY


def told(finding):
    stored = {"kind": finding.kind, "rows": list(finding.rows), "category": finding.category}
    stored |= {"month": finding.months[-1], "evidence": finding.figures}
    return str(text.finding(SimpleNamespace(say=words("en")), stored))


def numbered(*numbers):
    return [bill(12_000, month, number=str(number), **SERVICE) for month, number in enumerate(numbers, 1)]


@pytest.mark.parametrize(
    ("numbers", "said"),
    [
        (
            (33, 34, 35, 37, 38),
            "The 5 numbered invoices that the office claimed from it are nos. 33–35, 37–38",
        ),
        (
            (151, 152, 153, 154, 1, 2),
            "The 6 numbered invoices that the office claimed from it are nos. 151–154, 1–2",
        ),
        ((59, 60, 60, 61, 62), "The 4 numbered invoices that the office claimed from it are nos. 59–62"),
    ],
    ids=["a gap", "a restart", "one invoice in two rows"],
)
def test_a_run_of_invoices_is_told_by_its_numbers(numbers, said):
    [captive] = found("captive_vendor", numbered(*numbers))
    assert said in told(captive)


def test_two_pairs_among_scattered_numbers_are_no_run():
    assert not found("captive_vendor", numbered(6, 7, 11, 12, 15, 20))


def test_a_vendor_that_restarts_its_numbers_is_not_young():
    assert FEATURES["first_number"](ledger_of(numbered(71, 72, 1, 2))).value[0] == 71


def test_a_sole_client_is_given_no_share_of_the_vendor():
    [captive] = found("captive_vendor", [*numbered(1, 2, 3, 4), bill(3000, category="publicity")])
    assert "%" not in told(captive)


@pytest.mark.parametrize(
    ("reais", "said"),
    [
        ([26_000, 26_000, 26_000, 72_000], "4 months, of R$ 26,000.00 to R$ 72,000.00 each"),
        ([30_000] * 4, "4 months of R$ 30,000.00 each"),
    ],
)
def test_a_large_sum_is_told_by_the_range_of_its_months_and_never_as_a_mean(reais, said):
    own = [bill(amount, 2 * month, **SERVICE) for month, amount in enumerate(reais, 1)]
    [large] = found("large_retainer", own + retainers())
    assert said in told(large)


@pytest.mark.parametrize("month", [2, 11], ids=["an earlier month", "a later, open one"])
def test_the_most_of_the_other_months_is_that_of_all_of_them(month):
    rows = [bill(1000, each, **SERVICE) for each in YEAR] + [bill(60_000, 7, vendor=2, **SERVICE)]
    [change] = found("profile_change", [*rows, bill(2000, month, vendor=3, **SERVICE)])
    assert (change.evidence.peak, change.evidence.months) == (300_000, 11)
    assert not found("profile_change", [*rows, bill(40_000, month, vendor=3, **SERVICE)])


def test_the_months_without_a_vendor_include_the_open_ones():
    rows = [bill(9000, 5, **SERVICE), bill(1100, 12, vendor=2, **SERVICE)]
    rows += [bill(10, month, vendor=3) for month in YEAR]
    assert FEATURES["on_top"](ledger_of(rows)).usual[0] == 10_000


def test_a_usual_fee_filed_once_under_another_category_is_no_price_and_no_change():
    fees = [bill(25_000, month, **SERVICE) for month in YEAR if month != 7]
    peers = crowd(1500, 120, category="publicity", vendor=2)
    for vendor, count in ((1, 0), (3, 1)):
        rows = [*fees, bill(25_000, 7, category="publicity", vendor=vendor), *peers]
        for kind in ("category_price", "profile_change"):
            assert len([each for each in found(kind, rows) if each.legislator == 1]) == count


def test_a_year_of_invoices_issued_on_one_day_are_all_late():
    day = bill(1, 12, 100)["day"]
    [late] = found("late_invoice", [bill(27_500, month, **SERVICE) | {"day": day} for month in YEAR])
    assert (late.evidence.count, late.evidence.days) == (12, 403)
    assert "takes only delays of over 90 days" in told(late)


def test_a_price_says_when_another_office_paid_more_than_the_usual_too():
    [high] = [
        each
        for each in found("vendor_price", [*crowd(55), bill(5000), bill(4000), bill(900, legislator=2)])
        if each.legislator == 1
    ]
    assert "In Jan/2022–Dec/2022, other offices paid it up to R$ 900.00" in told(high)
    assert "the largest of 2 such records" in told(high)


def test_a_usual_amount_is_not_dear_beside_another_clients_small_order():
    rows = [bill(5000, month, **SERVICE) for month in YEAR] + retainers()
    rows += [bill(800, month, legislator=2, **SERVICE) for month in (1, 2, 3)]
    for name in ("above_other_clients", "dearest_client"):
        assert not FEATURES[name](ledger_of(rows)).strength[0] > 0


def test_another_offices_largest_record_is_looked_for_in_every_category():
    rows = [bill(9000, **SERVICE), *[bill(800, legislator=2, **SERVICE)] * 3, bill(5600, legislator=3)]
    assert FEATURES["dearest_client"](ledger_of(rows)).usual[0] == 560_000


def test_an_offices_main_filling_station_is_compared_with_other_offices_main_ones():
    def stations(office):
        main = [bill(200 + n, 1 + n % 6, 1 + n, category="fuel", vendor=office) for n in range(24)]
        passing = [bill(150, n, category="fuel", vendor=100 + n) for n in range(1, 13)]
        return [row | {"legislator": office} for row in main + passing]

    ledger = ledger_of([row for office in range(1, 9) for row in stations(office)])
    assert FEATURES["total_paid"](ledger).strength[0] == 0


def test_a_case_says_when_its_rows_give_the_vendor_another_name(watched, history, deputy):
    watched.publish(with_bill(history, deputy["id"], LODGING, 4380, txtFornecedor="PREFEITURA DE ALGURES"))
    [case] = watched.cases("vendor_price")
    assert "outro nome: PREFEITURA DE ALGURES" in watched.says(f"/caso {case['id']}")


def test_a_contracts_number_that_several_branches_bill_is_no_invoice_paid_twice():
    twice = [
        bill(1539.9, month, number="1499935", category="vehicles") | {"day": 19_080.0} for month in (2, 3)
    ]
    others = [bill(1539.9, month, number="1499935", category="vehicles", vendor=2) for month in (1, 5)]
    ledger = ledger_of(twice + others)
    assert len(list(SIGNALS["paid_twice"].detect(ledger))) == 1
    assert not list(SIGNALS["paid_twice"].detect(replace(ledger, vendors=ledger.vendors.assign(root=1))))


def test_what_an_office_paid_a_vendor_in_other_categories_is_told_and_leaves_no_false_gap():
    rows = numbered(17, 18, 19, 20, 21, 22, 23)
    rows[2]["category"] = "publicity"
    [captive] = found("captive_vendor", rows)
    assert "nos. 17–23" in told(captive)
    assert "same vendor another R$ 12,000.00" in told(captive)


def test_a_serial_number_that_looks_like_another_year_is_counted():
    [captive] = found("captive_vendor", numbered(2028, 2029, 2030, 2031))
    assert "nos. 2028–2031" in told(captive)


def test_the_parts_of_one_claim_are_no_twins_and_no_busy_day():
    parts = [bill(15_000, month, document=str(month), **SERVICE) for month in YEAR for _ in range(2)]
    ledger = ledger_of(parts + retainers())
    for name in ("twin_bills", "days_apart", "extra_bills"):
        assert FEATURES[name](ledger).value[0] == 0


def test_a_vendors_share_is_of_what_the_office_spent_after_credits():
    rows = [
        bill(6000, **SERVICE),
        bill(9000, vendor=2, category="flights"),
        bill(-5000, vendor=2, category="flights"),
    ]
    assert FEATURES["budget_share"](ledger_of(rows)).value[0] == 0.6


@pytest.mark.parametrize("name", ["later_months", "raised_fee"])
@pytest.mark.parametrize(
    ("rows", "is_growth"),
    [
        (monthly(3000, 3000, 3000, 7000, 7000, 7000), True),
        (monthly(900, 7000, 7000, 7000, 7000, 7000), False),
        (monthly(3000, 3000, 9000, 9000, 200, 200), False),
        (monthly(3000, 3000, 3000, 7000, 7000, 7000) + monthly(4000, 4000, 4000, vendor=50), False),
    ],
    ids=["a lasting rise", "a part of the first month", "a peak", "taken over from another vendor"],
)
def test_only_a_lasting_rise_of_a_ties_own_is_told_as_growth(name, rows, is_growth):
    assert is_told(name, rows + retainers()) == is_growth


def test_a_rise_that_came_with_the_whole_houses_is_not_told():
    house = [
        row for n in range(1, 12) for row in monthly(3000, 3000, 3000, 7000, 7000, legislator=n, vendor=n)
    ]
    assert not is_told("later_months", house)


@pytest.mark.parametrize(("amounts", "is_habit"), [((4950, 4950), False), ((4950, 2980, 3990, 4960), True)])
def test_one_amount_that_comes_back_is_no_habit_of_stopping_short(amounts, is_habit):
    rows = [bill(reais, month, **SERVICE) for month in (1, 2, 3) for reais in amounts]
    assert is_told("under_a_thousand", rows + retainers()) == is_habit


def test_weekly_fuel_accounts_are_not_set_beside_other_clients_single_fill_ups():
    weekly = [bill(1400 + day, month, day, category="fuel") for month in YEAR for day in (1, 8, 15, 22)]
    assert not is_told("above_other_clients", weekly + crowd(300, 200, category="fuel"))


def test_an_invalid_id_under_the_name_of_the_offices_own_vendor_is_a_slip():
    ledger = ledger_of([bill(9000, vendor=2), bill(9000, 2)], invalid=[2])
    vendors = ledger.vendors.assign(
        name=["NOVACOM TECNOLOGIA LTDA", "NOVACOM"], code=["11222333000181", "98765432000100"], root=[1, 2]
    )
    [invalid] = SIGNALS["invalid_tax_id"].detect(replace(ledger, vendors=vendors))
    assert invalid.weight is Weight.CONTEXT
    assert "pays a vendor of a like name or number" in told(invalid)


def test_a_bill_two_days_late_is_not_counted_with_a_late_one_of_its_date():
    day = bill(1, 7, 2)["day"]
    [late] = found(
        "late_invoice", [bill(8000, 1, **SERVICE) | {"day": day}, bill(7000, 6, **SERVICE) | {"day": day}]
    )
    assert late.evidence.count == 1


def test_a_case_gives_all_that_the_office_paid_its_vendor_and_an_invoice_paid_in_part(
    watched, history, deputy
):
    rows = with_bill(history, deputy["id"], LODGING, 200)
    watched.publish(with_bill(rows, deputy["id"], LODGING, 4380, vlrDocumento=5000, vlrGlosa=620))
    [case] = watched.cases("vendor_price")
    said = watched.says(f"/caso {case['id']}")
    assert "nos dados carregados, o gabinete pagou R$ 4.580,00 a esse fornecedor: 2 registros" in said
    assert "de uma nota de R$ 5.000,00" in said


def test_two_equal_bills_a_month_with_one_number_mistyped_are_no_invoice_paid_twice():
    lines = [bill(145, month, category="telephone") for month in (1, 1, 2, 2)]
    mistyped = [bill(145, 3, category="telephone", number="4711")] * 2
    assert not found("paid_twice", lines + mistyped)
    assert len(found("paid_twice", lines[::2] + mistyped)) == 1


@pytest.mark.parametrize(
    ("one", "other", "are_unlike"),
    [
        ("posto marijo ltda", "posto navel ii ltda", True),
        ("senconsult locadora", "sencolsult locacao de veiculo ltda", False),
        ("fegon comunicacao criativa xyz", "fergom comunicacao criativa xyz", False),
        ("auto posto sol ltda", "posto sol", False),
    ],
)
def test_a_vendors_other_name_is_told_unless_it_is_a_respelling(one, other, are_unlike):
    assert text.are_unlike(one, other) == are_unlike


def test_a_step_up_is_told_with_its_month_and_only_above_every_earlier_month():
    steps = [monthly(*before, 4000, 4000, 4000, 4000) for before in ((900, 900, 900), (1, 4200, 1))]
    assert [is_told("category_step", rows + retainers()) for rows in steps] == [True, False]
    assert FEATURES["category_step"](ledger_of(steps[0] + retainers())).since[0] == JANUARY + 3


def test_a_whole_contract_is_not_set_beside_the_categorys_petty_items():
    petty = [bill(150 + n, vendor=n, legislator=n, **SERVICE) for n in range(2, 30)]
    assert not is_told("typical_bill", monthly(9000, 11_000) + petty)


def test_a_new_vendor_at_the_last_ones_level_has_no_large_first_bill():
    petty = [bill(150 + n, vendor=n, legislator=n, **SERVICE) for n in range(3, 26)]
    first = [bill(9000, 6, **SERVICE), *petty]
    assert len(found("first_invoice", first)) == 1
    assert not found("first_invoice", first + monthly(9000, 9000, 9000, 9000, 9000, vendor=2))


def test_a_subscriptions_equal_claims_are_said_to_be_perhaps_instalments_and_do_not_push():
    [repeat] = found("paid_twice", [bill(480, category="subscriptions", number="1494")] * 2)
    assert (repeat.evidence.may_be_instalments, repeat.at_least) == (True, Weight.STRONG)


def test_numbers_that_start_again_every_month_say_nothing_of_other_customers():
    def ring(number):
        return [
            bill(9000, month, 1 + office, legislator=office, number=str(number(month, office)), **SERVICE)
            for month in range(1, 7)
            for office in range(1, 10)
        ]

    assert found("shared_vendor", ring(lambda month, office: 9 * month + office))
    assert not found("shared_vendor", ring(lambda _, office: office))


def test_a_peak_is_told_only_if_no_other_month_comes_near_it():
    peaks = [monthly(3000, 3000, 3000, 3000, other, 9000) for other in (3000, 8800)]
    assert [is_told("peak_month", rows) for rows in peaks] == [True, False]


def test_a_vendor_that_stopped_did_not_come_on_top():
    year = [bill(10, month, vendor=3) for month in YEAR]
    rows = [monthly(*amounts) + year for amounts in ((0, 0, 0, 5000, 5000), (5000, 5000))]
    assert [is_told("on_top", each) for each in rows] == [True, False]


def test_a_usual_fee_is_no_large_sum_however_frugal_its_office():
    busy = [bill(40_000, month, legislator=n, vendor=90 + month) for n in range(2, 12) for month in YEAR]
    counts = [len(found("large_retainer", monthly(*[fee] * 12) + retainers() + busy)) for fee in (5000, 7000)]
    assert counts == [0, 1]


def test_a_large_sum_says_how_common_a_sole_client_is_and_that_a_house_has_no_categories():
    ledger = ledger_of(monthly(*[30_000] * 4) + retainers() + monthly(100, vendor=2, legislator=3))
    ledger.abilities.remove("categories")
    [large] = SIGNALS["large_retainer"].detect(ledger)
    assert "true of 91% of the vendors" in told(large)
    assert "names no categories" in told(large)


@pytest.mark.parametrize("kind", ["first_invoice", "category_price"])
def test_a_large_bill_is_set_beside_other_offices_largest_too(kind):
    spots = crowd(300, 200, vendor=2, category="publicity")
    print_runs = [bill(8000, legislator=n, vendor=10 + n, category="publicity") for n in range(2, 8)]
    rows = [bill(50_000, 6, category="publicity"), *spots, *print_runs]
    [large] = [each for each in found(kind, rows) if each.legislator == 1]
    assert "typically R$ 8,000" in told(large)


def test_a_first_bill_is_not_judged_against_a_handful_of_others():
    petty = [bill(150 + n, vendor=n, legislator=n, **SERVICE) for n in range(3, 9)]
    assert not found("first_invoice", [bill(9000, 6, **SERVICE), *petty])


def test_a_price_that_the_vendors_other_clients_pay_too_is_not_high_for_the_category():
    rows = [bill(9000, category="lodging"), *crowd(300, 200, vendor=2, category="lodging")]
    assert len(found("category_price", rows)) == 1
    assert not found("category_price", [*rows, bill(7000, legislator=2, category="lodging")])


def test_one_high_bill_a_month_is_said_to_be_perhaps_an_account_and_does_not_push():
    [high] = found("vendor_price", crowd(55) + [bill(1100 + 90 * month, month) for month in (1, 2)])
    assert high.at_least is Weight.STRONG
    assert "may be a monthly account" in told(high)


def test_a_room_at_one_price_is_no_habit_of_repeated_amounts():
    def stays(category):
        own = [bill(412.37, month, day, category=category) for month in (1, 2) for day in (3, 9, 17)]
        return own + crowd(300, 100, vendor=2, category=category)

    assert [is_told("repeated_amounts", stays(category)) for category in ("meals", "lodging")] == [
        True,
        False,
    ]


def test_a_fee_over_two_years_is_told_with_each_month_once_and_its_vendors_earlier_client(
    world, parliament, deputy
):
    files = []
    for year in (2021, 2022):
        rows = parliament.expenses(year, 12, 4)
        for month in YEAR:
            fee = {"numMes": month, "datEmissao": f"{year}-{month:02}-10T00:00:00", "txtNumero": ""}
            fee |= {"txtCNPJCPF": "11222333000181", "ideDocumento": 100 * year + month}
            rows = with_bill(rows, deputy["id"], PUBLICITY, 60_000, **fee)
        fees = rows.tail(len(YEAR))
        for peer in parliament.members.to_dict("records")[-3:]:
            peer |= {"txtCNPJCPF": "11444777000161", "vlrDocumento": 2000, "vlrLiquido": 2000}
            rows = pd.concat([rows, fees.assign(**peer, ideDocumento=0)])
        files.append(expense_csv(rows))
    colleague = parliament.members["ideCadastro"].iloc[-1]
    earlier = with_bill(
        parliament.expenses(2020, 1, 4), colleague, PUBLICITY, 90, txtCNPJCPF="11222333000181"
    )
    world.load("camara", expense_csv(earlier), *files)
    world.score()
    [case] = [case for case in world.cases("large_retainer") if case["doubt_cents"] == 24 * 6_000_000]
    said = world.says(f"/caso {case['id']}")
    assert "nos dados de out/2021–dez/2022" in said
    assert "vale também para: jan/2021–set/2021 (R$ 540.000,00)." in said
    assert "R$ 1.440.000 nos 24 meses do caso" in world.ask(f"/caso {case['id']}").chart.data["title"]
    assert "atendeu também 1 outro gabinete" in said


def test_the_rows_of_one_claim_are_not_told_as_a_habit():
    saturdays = [bill(3000, 1, day, document=str(day), **SERVICE) for day in (1, 8, 15)]
    one_claim = [saturdays[0]] * 3
    assert [is_told("weekends", rows + retainers()) for rows in (saturdays, one_claim)] == [True, False]


def test_two_ordinary_months_invoiced_on_one_day_are_no_busy_day():
    usual = [bill(900 + day, month, day, category="vehicles") for month in (1, 2, 3) for day in (3, 9, 17)]
    together = [bill(900 + n, 4 + n % 2, category="vehicles") | {"day": 19_140.0} for n in range(6)]
    assert not found("many_bills", usual + together)
    assert found("many_bills", usual + [row | {"month": JANUARY + 4} for row in together])


def test_a_repeated_number_on_a_small_regular_charge_says_how_often_it_is_paid_and_is_only_listed():
    charges = [bill(214.89, month, category="fuel") for month in (1, 2, 3)]
    twice = [bill(214.89, 4, day, category="fuel", number="410923") for day in (2, 9)]
    [repeat] = found("paid_twice", charges + twice)
    assert repeat.at_least is Weight.SUPPORTING
    assert "paid it to this vendor 5 times" in told(repeat)


def test_a_mailing_is_not_set_beside_single_letters():
    letters = [bill(10 + n, vendor=2, category="post") for n in range(9)]
    mailings = [bill(1700 + day, day=day, category="post") for day in (3, 9, 17)]
    assert not is_told("above_other_vendors", mailings + letters)


def test_an_ordinary_sum_is_not_told_as_a_large_share_of_a_frugal_office():
    busy = [bill(40_000, month, legislator=n, vendor=90) for n in range(2, 12) for month in YEAR]
    shares = [is_told("category_share", monthly(*[fee] * 12) + retainers() + busy) for fee in (4000, 9000)]
    assert shares == [False, True]


def test_one_high_month_of_the_last_two_is_no_step():
    year = [bill(3000, month, vendor=3) for month in YEAR]
    ends = [monthly(*[0] * 10, november, 4000) + year for november in (4000, 1)]
    rows = [[*end, bill(5, 2, vendor=4, **SERVICE), *retainers()] for end in ends]
    assert [is_told("category_step", each) for each in rows] == [True, False]


def test_a_successor_is_set_beside_all_the_vendors_that_it_replaced():
    gone = monthly(5900, 5900, vendor=2) + monthly(5000, 5000, vendor=3)
    assert measured("dearer_successor", monthly(0, 0, 11_000, 11_000) + gone) == (1_100_000, 1_090_000)


def test_a_very_large_first_bill_pushes_and_a_low_number_on_it_is_told():
    petty = [bill(150 + n, vendor=n, legislator=n, **SERVICE) for n in range(3, 26)]
    [first] = found("first_invoice", [bill(60_000, 6, number="003", **SERVICE), *petty])
    assert first.at_least is Weight.COSTLY
    assert "the vendor's no. 3" in told(first)


@pytest.mark.parametrize("name", ["weekends", "unnumbered", "twin_bills"])
def test_the_routine_of_two_rooms_rents_is_not_told(name):
    def charges(category):
        saturdays = [(1, 8), (2, 5), (3, 5)]
        own = [bill(900, month, day, number="", category=category) for month, day in saturdays] * 2
        return own + crowd(300, 60, vendor=2, category=category)

    assert [is_told(name, charges(category)) for category in ("consultancy", "office")] == [True, False]


def test_a_fixed_monthly_fuel_account_is_not_set_beside_others_monthly_fill_ups():
    def fixed(reais, office):
        return monthly(*[reais] * 6, category="fuel", legislator=office)

    fill_ups = crowd(100, 200, vendor=2, category="fuel")
    houses = [fixed(1800, 1) + fixed(others, 2) + fixed(others, 3) + fill_ups for others in (700, 100)]
    assert [is_told("above_other_clients", rows) for rows in houses] == [True, False]


def test_two_rents_booked_to_one_month_are_no_rise():
    rents = monthly(2600, 2600, 2600, 3500, 3500)
    assert not is_told("later_months", [*rents, bill(3500, 5, 20, **SERVICE), *retainers()])


@pytest.mark.parametrize(("reais", "count"), [(50, 0), (53.17, 1)])
def test_a_small_round_sum_under_one_number_at_two_offices_on_two_days_is_chance(reais, count):
    claims = [bill(reais, day=8 * office, legislator=office, number="3720") for office in (1, 2)]
    assert len(found("paid_twice", claims)) == count


def test_a_months_rise_is_in_doubt_in_full_however_small_its_other_bills():
    rows = [bill(100, month, **SERVICE) for month in YEAR]
    rows += [bill(60_000, 7, vendor=2, **SERVICE), bill(900, 7, vendor=3, **SERVICE)]
    [change] = found("profile_change", rows)
    assert change.excess == change.evidence.total - change.evidence.peak


def test_a_record_dated_in_another_month_says_which_month_it_is_for(watched, history, deputy):
    watched.publish(
        with_bill(history, deputy["id"], LODGING, 4380, numMes=5, datEmissao="2022-06-02T00:00:00")
    )
    [case] = watched.cases("vendor_price")
    assert "02/06/2022 · ref. mai/2022" in watched.says(f"/caso {case['id']}")


def test_a_first_bill_says_in_how_many_other_months_the_office_spent_as_much():
    petty = [bill(150 + n, vendor=n, legislator=n, **SERVICE) for n in range(3, 26)]
    earlier = monthly(9000, 100, 9000, 100, 100, vendor=2)
    [first] = found("first_invoice", [bill(9000, 6, **SERVICE), *earlier, *petty])
    assert "In 2 other months of Jan/2022–Dec/2022, the office spent as much" in told(first)


def test_a_contract_among_petty_accounts_is_weighed_against_the_other_contracts():
    contracts = [
        row | {"legislator": 40 + row["vendor"], "vendor": 40 + row["vendor"]} for row in retainers(7000)
    ]
    rows = monthly(*[8000] * 12) + retainers(300) + contracts[: 4 * len(YEAR)]
    [large] = [each for each in found("large_retainer", rows) if each.legislator == 1]
    assert large.at_least is not Weight.COSTLY
    assert "both petty accounts and contracts" in told(large)


@pytest.mark.parametrize(("claims", "weight"), [(2, Weight.PLAIN), (4, Weight.STRONG)])
def test_without_an_invoices_own_value_several_equal_claims_may_be_its_items(claims, weight):
    ledger = ledger_of([bill(159, number="1497")] * claims)
    ledger.abilities.remove("face_values")
    [repeat] = SIGNALS["paid_twice"].detect(ledger)
    assert repeat.at_least is weight
    assert "each of R$ 159.00" in told(repeat)
