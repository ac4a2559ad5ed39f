"""How published rows count: turned signs, deductions, doubts and gaps."""

import pandas as pd
import pytest

from bot.cli.demo.files import expense_csv
from store.expenses import caps, cells, coverage, derive, payments
from store.expenses.cells import Layer
from store.expenses.coverage import Lack
from store.facts import HOUSES
from store.months import month_of
from store.records.schema import open_records
from store.sources import SOURCES
from tests.files import camara
from tests.world import FUEL, PUBLICITY, YEAR, World

HOUSING = {"numSubCota": "40", "txtCNPJCPF": "005.303.520/0015-9", "datEmissao": "", "ideDocumento": "0"}


def counted(world, category=""):
    """The cents that count, and the rows that are set aside."""

    def total(layer, field):
        found = [own for _, own in cells.read(world.db, layer, HOUSES, range(2010 * 12, 2030 * 12))]
        if category:
            found = [own.where(own.category == cells.CATEGORY_NAMES.index(category)) for own in found]
        return sum(getattr(own, field).sum() for own in found)

    return total(Layer.BY_CATEGORY, "cents"), total(Layer.DOUBTFUL, "rows")


def gap_months(world, reason):
    return [
        (gap.category, gap.month % 12 + 1)
        for gap in coverage.gaps(world.db, "camara")
        if gap.reason is reason
    ]


def amounts(face, net, refused=""):
    return {"vlrDocumento": face, "vlrLiquido": net, "vlrGlosa": refused}


@pytest.mark.parametrize(
    ("row", "cents"),
    [
        (HOUSING | amounts("1747", "-1747"), 174_700),
        ({"numSubCota": "996"} | amounts("1000", "-900", "100"), 90_000),
        (HOUSING | amounts("1747", "1747"), 174_700),
        (HOUSING | amounts("-1747", "1747"), -174_700),
        ({"numSubCota": "998"} | amounts("-300", "-300"), -30_000),
        ({"numSubCota": "3"} | amounts("1277.5", "-70.22", "70.22"), -7_022),
        ({"numSubCota": "777"} | amounts("50", "50"), 5_000),
    ],
    ids=[
        "housing",
        "mission",
        "housing-put-right",
        "housing-returned",
        "refund",
        "late-deduction",
        "unknown",
    ],
)
def test_a_turned_sign_is_spending_and_a_true_credit_stays_a_credit(world, row, cents):
    world.load("camara", camara(row))
    assert counted(world) == (cents, 0)
    assert SOURCES["camara"].holdings(world.home).total_cents == round(float(row["vlrLiquido"]) * 100)


@pytest.mark.parametrize(
    "odd",
    [
        {"numSubCota": "777"} | amounts("500", "-500"),
        {"numSubCota": "777"} | amounts("500", "-20"),
        {"numSubCota": "3"} | amounts("500", "-500"),
        HOUSING | amounts("500", "-20", "0"),
    ],
)
def test_one_row_with_an_unexplained_sign_spoils_only_its_offices_category(world, odd):
    colleague = {"ideCadastro": "900002", "numSubCota": odd["numSubCota"], "vlrLiquido": "10"}
    world.load("camara", camara({}, odd | {"ideDocumento": "2"}, colleague))
    assert counted(world) == (123_450 + 1_000, 1)


def test_an_unknown_code_is_listed_for_the_operator(world):
    world.load("camara", camara({}, {"numSubCota": "777", "ideDocumento": "2"}))
    assert [(found.code, found.rows) for found in coverage.unknown_codes(world.db)] == [("777", 1)]


def test_the_house_itself_is_no_vendor(world):
    world.load("camara", camara(HOUSING | amounts("1747", "-1747")))
    assert world.db.column("SELECT vendor FROM spending") == [0]
    assert payments.read(world.db).empty


@pytest.mark.parametrize(
    ("others", "cents"),
    [
        ([], 210_000),
        ([amounts("4500", "0", "1200") | {"vlrRestituicao": "1200"}], 90_000),
        ([amounts("4500", "1200", "0") | {"numSubCota": "13"}], 330_000),
    ],
    ids=["alone", "then-repaid", "split-bill"],
)
def test_a_bill_that_may_have_lost_its_deduction_twice_counts_as_published(world, others, cents):
    world.load("camara", camara(amounts("4500", "2100", "1200"), *others))
    assert counted(world) == (cents, 0)


def test_rows_stored_without_their_deduction_are_put_right_with_no_download(world):
    repayment = amounts("4500", "0", "1200") | {"vlrRestituicao": "1200"}
    world.load(
        "camara", camara(HOUSING | amounts("1000", "-900", "100"), amounts("4500", "2100", "1200"), repayment)
    )
    world.db.execute("UPDATE expenses SET refused_cents = NULL")
    derive.rebuild(world.db)
    assert counted(world) == (90_000 + 90_000, 0)
    assert "the total would be R$ 4,200.00" in world.says("/spending camara 2022")


def test_mapping_a_code_reaches_the_totals_when_the_records_are_next_opened(world, monkeypatch):
    world.load("camara", camara({"numSubCota": "777"}))
    assert (counted(world, "other"), counted(world, "lodging")) == ((123_450, 0), (0, 0))
    monkeypatch.setitem(HOUSES["camara"].codes, "777", "lodging")
    open_records(world.db.path).close()
    assert (counted(world, "other"), counted(world, "lodging")) == ((0, 0), (123_450, 0))
    assert world.db.column("SELECT category FROM spending") == ["lodging"]


def test_a_category_with_inverted_signs_is_set_aside_for_the_whole_house(world, history):
    is_flight = history["numSubCota"] == 999
    world.load(
        "camara",
        expense_csv(history.assign(vlrLiquido=history["vlrLiquido"].mask(is_flight, -history["vlrLiquido"]))),
    )
    assert counted(world) == (round(history.loc[~is_flight, "vlrLiquido"].sum() * 100), is_flight.sum())
    assert gap_months(world, Lack.DOUBTFUL) == [("flights", month) for month in range(1, 9)]


def test_rebuilding_gives_the_tables_that_loading_gave(world, history):
    world.load("camara", expense_csv(history), camara(HOUSING | amounts("5", "-5") | {"numAno": "2026"}))

    def derived():
        tables = ("adjustments", "cells", "payments", "house_totals", "gaps")
        return [sorted(world.db.execute(f"SELECT * FROM {table}")) for table in tables]

    before = derived()
    derive.rebuild(world.db)
    assert all(before)
    assert derived() == before


def test_a_large_category_that_vanishes_is_a_gap(world, history):
    world.load("camara", expense_csv(history[(history["numSubCota"] != PUBLICITY) | (history["numMes"] < 6)]))
    assert gap_months(world, Lack.UNPUBLISHED) == [("publicity", 6), ("publicity", 7), ("publicity", 8)]


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows,
        lambda rows: rows[(rows["numSubCota"] != PUBLICITY) | (rows["numMes"] < 8)],
        lambda rows: rows[(rows["numSubCota"] != PUBLICITY) | (rows["numMes"] < 6) | (rows.index % 5 == 0)],
        lambda rows: rows.assign(
            numSubCota=rows["numSubCota"].mask((rows["numSubCota"] == 999) & (rows["numMes"] > 5), 998)
        ),
    ],
    ids=["whole", "filed-late", "a-fall", "another-code"],
)
def test_what_only_falls_or_moves_is_no_gap(world, history, change):
    world.load("camara", expense_csv(change(history)))
    assert coverage.gaps(world.db, "camara") == []


def vehicle_months(sums_by_office):
    return camara(
        *(
            {
                "ideCadastro": str(900_000 + office),
                "numSubCota": "120",
                "numAno": "2026",
                "numMes": str(month),
            }
            | {"vlrLiquido": str(reais), "ideDocumento": "0"}
            for office, sums in enumerate(sums_by_office, 1)
            for month, reais in enumerate(sums, 2)
        )
    )


@pytest.mark.parametrize(
    ("offices", "cap"),
    [
        ([[9000, 21_578.85, 21_578.85, 500]] * 3 + [[9000, 9000, 25_000, 9000]], 2_157_885),
        ([[9000, 21_578.85, 21_578.85, 21_578.85]] * 2, None),
        ([[9000, 20_000, 20_000, 20_000]] * 4, None),
        (
            [[9000, 19_500.5, 19_500.5, 0]] * 3
            + [[9000, 20_000 + office, 20_100 + office, 0] for office in range(3)],
            None,
        ),
    ],
    ids=["a-pile", "two-contracts", "a-round-fee", "many-above"],
)
def test_a_later_cap_is_inferred_only_from_a_pile_at_the_top(world, offices, cap):
    world.load("camara", vehicle_months(offices))
    found = caps.table(world.db, "camara").query("category == 'vehicles'")
    expected = [(month_of(2026, 2), 1_897_042, False)]
    expected += [(month_of(2026, month), cap, True) for month in (3, 4, 5) if cap]
    assert list(found[["month", "cap", "is_apparent"]].itertuples(index=False, name=None)) == expected


def test_rows_of_another_year_count_once_in_any_order(tmp_path, history):
    strays = history.head(30).assign(numAno=YEAR + 1, numSubCota=FUEL)
    next_year = pd.concat([strays, history.tail(5).assign(numAno=YEAR + 1)])
    files = [expense_csv(pd.concat([history, strays])), expense_csv(next_year)]
    whole = round((history["vlrLiquido"].sum() + next_year["vlrLiquido"].sum()) * 100)
    for place, order in enumerate((files, files[::-1])):
        home = World(tmp_path / str(place))
        home.load("camara", *order)
        assert counted(home) == (whole, 0)
        assert SOURCES["camara"].holdings(home.home).rows == len(history) + len(next_year)
