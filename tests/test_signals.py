from dataclasses import replace

import pandas as pd
import pytest

from analysis import signals
from analysis.frames import WrongFrame
from analysis.signals import SIGNALS
from analysis.signals.base import Family, signal
from analysis.signals.findings import Citation, Evidence, Weight, citations, finding
from analysis.signals.groups import groups
from analysis.signals.ledger import PublicityBan
from bot.cli.demo.files import expense_csv
from bot.cli.demo.parliament import with_bill
from bot.pipeline.ledger import read_ledger
from tests.files import senado
from tests.ledgers import JANUARY, YEAR, bill, crowd, found, ledger_of
from tests.world import LODGING, PUBLICITY


@pytest.mark.parametrize("huge", [1, 3])
def test_huge_bills_among_forty_small_ones_are_caught_and_cannot_hide_each_other(huge):
    [high] = found("vendor_price", crowd(55) + [bill(5000, month) for month in range(1, huge + 1)])
    assert list(high.rows) == list(range(40, 40 + huge))
    assert high.evidence.typical == pytest.approx(5500, rel=0.05)
    assert high.at_least is Weight.DECISIVE


def test_where_travel_is_one_category_a_cars_rent_does_not_excuse_a_huge_meal():
    rents = [bill(9000, month, vendor=2, category="travel") for month in range(1, 7)]
    ledger = ledger_of([*crowd(55, 120, category="travel"), *rents, bill(2000, 3, category="travel")])
    findings = [each for each in signals.detect(ledger)[0] if each.kind.endswith("price")]
    assert [list(each.rows.values()) for each in findings] == [[200_000]]


def test_a_huge_meal_every_month_is_no_excuse_but_a_fixed_fee_or_a_fuel_tab_is():
    def findings(category, growth):
        monthly = [bill(1500 + growth * month, month, category=category) for month in range(1, 7)]
        return len(found("vendor_price", crowd(55, category=category) + monthly))

    assert [findings("meals", 0), findings("office", 9), findings("office", 0), findings("fuel", 9)] == [
        1,
        1,
        0,
        0,
    ]


def test_a_slightly_dear_meal_is_nothing():
    assert signals.detect(ledger_of([*crowd(13, 24), bill(34.5)])) == ([], {})


def test_a_small_vendors_price_is_judged_by_the_category_unless_it_is_a_monthly_tab():
    assert len(found("category_price", [*crowd(60, 120, vendor=2), bill(900)])) == 1
    tabs = [bill(4000, month, category="fuel") for month in range(1, 7)]
    assert not found("category_price", crowd(200, 200, vendor=2, category="fuel") + tabs)


HOTEL = {"category": "lodging", "number": "4711"}


@pytest.mark.parametrize(
    ("rows", "is_flagged"),
    [
        ([bill(800, **HOTEL), bill(800, **HOTEL)], True),
        ([bill(800, **HOTEL), bill(800, **HOTEL) | {"month": JANUARY + 1}], True),
        ([bill(800, **HOTEL), bill(800, **HOTEL, legislator=2)], True),
        ([bill(800, **HOTEL, document="9"), bill(800, **HOTEL, document="9")], False),
        ([bill(400, **HOTEL, face_cents=80_000), bill(400, **HOTEL, face_cents=80_000, legislator=2)], False),
        ([bill(800, **HOTEL, instalment=1), bill(800, **HOTEL, instalment=2)], False),
        ([bill(800, **HOTEL), bill(-800, **HOTEL)], False),
        ([bill(800, category="lodging", number="S/N")] * 2, False),
        ([bill(80, category="taxi", number="4711")] * 2, False),
        ([bill(800, month, category="office", number="4711") for month in (1, 2)], False),
        (
            [bill(800, 2, category="office", number="4711") | {"month": JANUARY + step} for step in (0, 1)],
            False,
        ),
    ],
    ids=[
        "twice",
        "next-month",
        "two-offices",
        "split",
        "shared",
        "instalments",
        "credit",
        "placeholder",
        "taxi",
        "contract",
        "two-rents",
    ],
)
def test_only_an_invoice_really_paid_twice_is_flagged(rows, is_flagged):
    assert len(found("paid_twice", rows)) == is_flagged


def test_without_face_values_two_months_on_one_receipt_may_be_its_halves():
    ledger = ledger_of([bill(800, 2, **HOTEL) | {"month": JANUARY + step} for step in (0, 1)])
    assert list(SIGNALS["paid_twice"].detect(ledger))
    ledger = replace(ledger, abilities=ledger.abilities - {"face_values"})
    assert not list(SIGNALS["paid_twice"].detect(ledger))


def test_a_vendor_with_consecutive_invoices_is_flagged_but_a_landlord_is_not():
    def invoices(category="consultancy", step=1, growth=700):
        return [
            bill(6000 + growth * month, month, category=category, number=str(10 + step * month))
            for month in range(1, 7)
        ]

    [varied], [retainer] = found("captive_vendor", invoices()), found("captive_vendor", invoices(growth=0))
    assert varied.evidence.numbers == retainer.evidence.numbers == "11–16"
    assert not found("captive_vendor", invoices("office", growth=20)) + found(
        "captive_vendor", invoices(step=90)
    )


def test_a_large_first_invoice_needs_history_before_it():
    usual = crowd(1500, category="publicity", vendor=2)
    assert [
        len(found("first_invoice", [*usual, bill(40_000, month, category="publicity")])) for month in (1, 6)
    ] == [0, 1]


def test_many_bills_in_a_day_count_except_for_taxis():
    assert len(found("many_bills", [bill(200, category="fuel")] * 6)) == 1
    assert not found("many_bills", [bill(200, category="taxi")] * 6)
    assert [len(found("many_meals", [bill(70, vendor=n) for n in range(1, count)])) for count in (4, 9)] == [
        0,
        1,
    ]


def test_a_cap_counts_after_credits_and_only_where_it_is_known():
    fuel = [bill(3000, category="fuel")] * 2
    assert not found("over_cap", fuel)
    assert found("over_cap", [*fuel, bill(500, category="fuel")])[0].excess == 50_000
    assert not found("over_cap", [*fuel, bill(500, category="fuel"), bill(-500, category="fuel")])
    assert not found("over_cap", [bill(9000, category="taxi")])


def test_topping_up_to_the_cap_is_flagged_unless_the_house_clipped_the_invoice():
    def months(**closer):
        small = [bill(200, month, day, category="fuel") for month in (1, 2, 3) for day in (3, 9, 15)]
        return small + [bill(5400, month, 28, category="fuel", **closer) for month in (1, 2, 3)]

    assert list(found("topped_up", months())[0].rows) == [9, 10, 11]
    assert not found("topped_up", months(face_cents=580_000))


def test_a_december_surge_is_judged_against_the_house():
    def year(decembers):
        return [
            bill(december if month == 12 else 20_000, month, legislator=office)
            for office, december in enumerate(decembers, 1)
            for month in range(1, 13)
        ]

    assert [each.legislator for each in found("year_end", year([22_000, 21_000, 90_000]))] == [3]
    assert not found("year_end", year([80_000, 85_000, 90_000]))


def test_a_december_of_several_categories_is_put_to_none_of_them():
    rows = [bill(20_000, month, legislator=office) for office in (1, 2, 3) for month in YEAR]
    printing = bill(80_000, 12, vendor=2, category="publicity")
    [mixed] = found("year_end", [*rows, printing, bill(30_000, 12, vendor=3, category="consultancy")])
    assert (mixed.vendor, mixed.category) == (2, "")
    assert found("year_end", [*rows, printing | {"cents": 90_000_000}])[0].category == "publicity"


def test_an_invoice_dated_months_later_is_flagged_but_a_mistyped_year_is_not():
    assert [
        len(found("late_invoice", [bill(9000, 12, day, category="publicity")])) for day in (20, 110, 375)
    ] == [0, 1, 0]


def test_a_bad_check_digit_is_flagged():
    assert [
        each.vendor for each in found("invalid_tax_id", [bill(900), bill(900, vendor=2)], invalid=[2])
    ] == [2]


def test_a_tax_id_one_digit_from_another_vendors_is_a_slip_and_no_new_vendor():
    ledger = ledger_of([bill(900), bill(900, vendor=2), bill(900, vendor=3)], invalid=[2, 3])
    codes = ["17953345000162", "17963345000162", "55500011000199"]
    ledger = replace(ledger, vendors=ledger.vendors.assign(code=codes, root=[1, 2, 3]))
    weights = [each.weight for each in SIGNALS["invalid_tax_id"].detect(ledger)]
    assert (weights, ledger.bills["root"].tolist()) == ([Weight.CONTEXT, Weight.FITTED], [1, 1, 3])


@pytest.mark.parametrize(
    ("again", "fact"),
    [
        ({"number": "NF 004711"}, "respelled"),
        ({"day": 19_020.0}, "other_day"),
        ({"legislator": 2}, "other_office"),
    ],
)
def test_an_invoice_claimed_again_in_disguise_is_found(again, fact):
    [twice] = found("paid_twice", [bill(800, **HOTEL), bill(800, **HOTEL) | again])
    assert (twice.figures[fact], twice.excess) == (True, 80_000)


@pytest.mark.parametrize(("reais", "weight"), [(800, Weight.SUPPORTING), (5000, Weight.STRONG)])
def test_one_invoice_under_two_tax_ids_is_found_but_not_pushed(reais, weight):
    [twice] = found("paid_twice", [bill(reais, **HOTEL), bill(reais, **HOTEL, vendor=2)])
    assert (twice.evidence.two_ids, twice.excess, twice.at_least) == (True, 100 * reais, weight)
    assert not twice.evidence.same_day  # Its sentence says that the vendor is the same.


@pytest.mark.parametrize(
    ("first", "second"),
    [({}, {"day": 19_020.0}), ({}, {"legislator": 2}), ({"number": "7"}, {"number": "7"})],
    ids=["another day", "another office", "a short number"],
)
def test_two_vendors_may_give_one_number_to_one_amount_by_chance(first, second):
    assert not found("paid_twice", [bill(800, **HOTEL) | first, bill(800, **HOTEL, vendor=2) | second])


def test_a_fee_that_one_office_also_pays_alone_is_no_shared_contract():
    def fees(legislator, months):
        return [
            bill(3000, month, category="security", number=str(500 + 9 * month), legislator=legislator)
            for month in months
        ]

    assert not found("paid_twice", fees(1, range(1, 7)) + fees(2, range(1, 7)))
    assert len(found("paid_twice", fees(1, range(1, 7)) + fees(2, (3, 4)))) == 2


def test_an_invoice_claimed_in_another_house_too_is_found():
    elsewhere = ledger_of([bill(800, **HOTEL, legislator=9, id=77, document="x")]).rows
    [twice] = found("paid_twice", [bill(800, **HOTEL)], elsewhere=elsewhere)
    assert (twice.evidence.other_house, list(twice.rows), twice.partners) == (True, [0], (77,))


def test_a_vendors_price_tiers_take_in_other_houses():
    elsewhere = ledger_of(crowd(55)).rows
    assert not found("vendor_price", [bill(5000)])
    assert found("vendor_price", [bill(5000)], elsewhere=elsewhere)[0].evidence.bills == 41


def test_offices_that_share_a_vendor_whose_numbers_leave_no_room_are_each_flagged():
    def ring(step):
        claims = [(month, office) for month in range(1, 5) for office in (1, 2, 3)]
        return [
            bill(
                5000, month, office, legislator=office, category="consultancy", number=str(10 + step * place)
            )
            for place, (month, office) in enumerate(claims)
        ]

    assert [each.legislator for each in found("shared_vendor", ring(1))] == [1, 2, 3]
    assert not found("shared_vendor", ring(15))


def test_a_large_retainer_with_one_client_pushes_and_a_usual_one_is_nothing():
    fees = {1: 30_000, **dict.fromkeys(range(2, 12), 5000)}
    rows = [
        bill(fee, month, legislator=office, vendor=office, category="consultancy")
        for office, fee in fees.items()
        for month in range(1, 13)
    ]
    [retainer] = found("large_retainer", rows)
    assert (retainer.legislator, retainer.evidence.peers, retainer.at_least) == (1, 500_000, Weight.COSTLY)


def test_publicity_counts_only_in_months_wholly_within_the_ban_before_an_election():
    ban = PublicityBan(since=19_147, election=19_267, is_general=True)  # 4 June to 2 October 2022.
    rows = [bill(3000, month, category="publicity") for month in range(5, 11)] + crowd(55, vendor=2)
    [banned] = found("election_publicity", rows, publicity_bans=[ban])
    assert (list(banned.rows), banned.weight) == ([2, 3, 4], Weight.STRONG)
    [local] = found("election_publicity", rows, publicity_bans=[replace(ban, is_general=False)])
    assert local.weight is Weight.CONTEXT


def test_late_invoices_are_no_finding_where_many_offices_file_so():
    late = [bill(9000, 1, 140, category="publicity", legislator=office) for office in range(1, 9)]
    assert (len(found("late_invoice", late[:2])), len(found("late_invoice", late))) == (2, 0)


def test_a_sudden_new_category_is_a_change_of_profile_and_a_drop_is_not(watched, history, deputy):
    own = history["ideCadastro"] == deputy["id"]
    rows = history[
        ~(own & (history["numSubCota"] == PUBLICITY))
        & ~((history["numMes"] == 8) & (history.index % 20 == 0))
    ]
    for day in range(12):
        rows = with_bill(rows, deputy["id"], PUBLICITY, 2500 + day, datEmissao=f"2022-08-{day + 1:02}")
    known = {case["id"] for case in watched.cases("profile_change")}
    watched.publish(rows)
    [case] = [case for case in watched.cases("profile_change") if case["id"] not in known]
    assert (case["legislator"], case["category"], case["months"]) == (
        deputy["name"],
        "publicity",
        ["2022-08"],
    )
    assert case["evidence"][0]["likelihood"] < 1


def test_a_signal_that_raises_stops_no_other_and_shows_in_the_status(watched, history, deputy, monkeypatch):
    before = watched.cases("profile_change")
    monkeypatch.setitem(SIGNALS, "profile_change", replace(SIGNALS["profile_change"], detect=lambda _: 1 / 0))
    with pytest.raises(AssertionError):
        watched.publish(with_bill(history, deputy["id"], LODGING, 4380))
    assert watched.cases("vendor_price")[0]["amount_cents"] == 438_000
    assert before
    assert {case["id"] for case in before} <= {case["id"] for case in watched.cases()}
    assert "profile_change" in watched.says("/status")


def test_a_file_without_any_vendor_or_date_is_scored(world):
    world.load("senado", senado({"CNPJ_CPF": "", "FORNECEDOR": "", "DATA": "", "DOCUMENTO": ""}))
    assert world.score() == ["senado: 0 cases, 0 new alerts"]


def test_a_frame_of_the_wrong_shape_is_refused_by_name():
    with pytest.raises(WrongFrame, match="cents of expenses is float64"):
        ledger_of([bill(10) | {"cents": 10.5}])
    with pytest.raises(WrongFrame, match="caps has no column is_apparent"):
        ledger_of([bill(10)], caps=pd.DataFrame({"category": ["fuel"], "month": [1], "cap": [1]}))


def test_a_new_signal_on_a_new_register_needs_only_its_own_module():
    @signal(Family.IDENTITY, "prizes")
    def prize_winner(ledger):
        for tie in groups(ledger.bills_in("prizes"), ["vendor"], "entry", "entry_news_in"):
            yield finding("prize_winner", tie, Evidence(), excess=0, entries=citations("prizes", tie))

    plain = ledger_of([bill(10), bill(20, vendor=2)])
    ledger = replace(
        plain,
        registers={"prizes": pd.DataFrame({"entry": ["gold"], "vendor": 2, "news_in": 9, "is_listed": True})},
    )
    assert (prize_winner.can_run(plain), prize_winner.can_run(ledger)) == (False, True)
    assert [(won.rows, won.entries) for won in prize_winner.detect(ledger)] == [
        ({1: 2000}, (Citation("prizes", "gold", 9),))
    ]


def test_a_cap_inferred_from_this_years_payments_is_used_and_called_apparent(world, parliament):
    rows = parliament.expenses(2026, 4, 4).query("numSubCota != 120 or numMes == 1")
    rows = rows.assign(vlrLiquido=rows["vlrLiquido"].clip(upper=3000))
    cap = 23_456.78
    for office in parliament.members["ideCadastro"][:12]:
        rows = with_bill(rows, office, 120, cap)
    rows = with_bill(rows, parliament.members["ideCadastro"][20], 120, cap + 5000)
    world.load("camara", expense_csv(rows))
    [over] = SIGNALS["over_cap"].detect(read_ledger(world.db, "camara"))
    assert over.figures == {"total": 2_845_678, "cap": 2_345_678, "is_apparent": True}
