"""A figure carries its limits: what it lacks, what is in doubt, whom it counts and how far its data reach."""

import io
import json
from datetime import date

import pandas as pd
import pytest

from bot.chat.charts import draw
from bot.chat.conversation import Message, figures
from bot.chat.conversation import answer as reply_to
from store.expenses import payees
from store.people.terms import Span
from tests.careers import noon, politician, poll_on, serve
from tests.files import CNPJ, OTHER_CNPJ, camara, senado
from tests.operating import shell
from tests.world import World

ANA, BRUNO, CARLA = (
    {"txNomeParlamentar": name, "ideCadastro": str(number), "nuDeputadoId": str(number), "sgUF": "RS"}
    for number, name in enumerate(["Ana Exemplo", "Bruno Modelo", "Carla Inventada"], 900_001)
)
OFFICE, FUEL, HOUSING, TICKETS, AIRLINE = "1", "3", "40", "998", OTHER_CNPJ


def monthly(who, code, reais, year=2022, months=range(1, 13), **fields):
    return [
        who
        | {"numAno": str(year), "numMes": str(month), "datEmissao": f"{year}-{month:02}-10T00:00:00"}
        | {"numSubCota": code, "vlrLiquido": str(reais), "ideDocumento": "0"}
        | fields
        for month in months
    ]


def offices(year=2022):
    return [
        row
        for who, reais in ((ANA, 8000), (BRUNO, 7900), (CARLA, 9000))
        for row in monthly(who, OFFICE, reais, year)
    ]


def answer(world, question):
    return figures(world.home, question, world.now)["answer"]


@pytest.mark.parametrize("housed", [[ANA], [ANA, BRUNO]])
def test_the_housing_supplement_is_spending_and_the_house_is_no_vendor(world, housed):
    turned = {"vlrDocumento": "1747", "txtCNPJCPF": "005.303.520/0015-9", "txtFornecedor": "A Própria Casa"}
    world.load(
        "camara",
        camara(*offices(), *(row for who in housed for row in monthly(who, HOUSING, -1747, **turned))),
    )
    own, top = world.says("/spending Ana Exemplo 2022"), world.says("/top 2022")
    assert [
        part for part in ("Total: R$ 116,964.00", "Housing: R$ 20,964.00", "No. 1 of 3") if part not in own
    ] == []
    assert "1. Ana Exemplo (PFIC-RS): R$ 9,747" in top
    assert ("2. Bruno Modelo (PFIC-RS): R$ 9,647" in top) == (BRUNO in housed)
    assert "Total: R$ 108,000.00" in world.says("/compare Ana Exemplo x Carla Inventada")
    assert "the house's own (Câmara), not a vendor's" in world.says("/vendor 00530352000159")
    assert "Própria Casa" not in own + world.says("/top vendors")
    assert "published as -R$ 1,747.00" in world.says("/receipts Ana Exemplo housing")


def test_a_deduction_taken_twice_is_summed_as_published_with_the_likelier_total_beside_it(world):
    bill = ANA | {"vlrDocumento": "4500", "vlrGlosa": "1200", "vlrLiquido": "2100"}
    world.load("camara", camara(bill, ANA | {"vlrLiquido": "0", "vlrRestituicao": "1200"}))
    for line in ("/spending Ana Exemplo", "/receipts Ana Exemplo", "/profile Ana Exemplo", f"/vendor {CNPJ}"):
        shown = world.says(line)
        assert shown.index("R$ 900.00") < shown.index("figures disagree")
        assert "with the deduction taken once, the total would be R$ 3,300.00" in shown


@pytest.fixture(scope="module")
def ticketless(tmp_path_factory):
    """The house's tickets leave the file after July 2025, but for one late refund."""
    world = World(tmp_path_factory.mktemp("ticketless"))
    airline = {"txtCNPJCPF": AIRLINE, "txtFornecedor": "Asas Inventadas"}
    tickets = [
        row
        for who in (ANA, BRUNO, CARLA)
        for row in monthly(who, TICKETS, 5000, 2025, range(1, 8), **airline)
    ]
    refund = monthly(ANA, TICKETS, -300, 2025, [9], **airline)
    world.load("camara", camara(*offices(2025), *tickets, *refund), camara(*offices(2026)))
    return world


@pytest.mark.parametrize(
    "question",
    [
        "/spending Ana Exemplo 2026",
        "/spending PFIC 2025",
        "/top 2026",
        "/top total parties 2026",
        "/top vendors 2025",
        "/compare Ana Exemplo 2025 x 2026",
        "/receipts RS 2026",
        "/export camara aug 2025",
        "/vendor Asas Inventadas",
    ],
)
def test_a_figure_that_reaches_the_months_without_tickets_says_so_even_on_its_chart(ticketless, question):
    reply = ticketless.ask(question)
    assert "The figures lack Air tickets" in reply.plain
    assert (
        not reply.chart
        or reply.chart.kind == "bills"
        or "lacking for Air tickets" in reply.chart.data["note"]
    )


@pytest.mark.parametrize(
    "question",
    [
        "/spending Ana Exemplo jan to jul 2025",
        "/top office 2026",
        "/top 2026 without flights",
        f"/vendor {CNPJ}",
    ],
)
def test_a_figure_that_the_tickets_do_not_touch_has_no_warning(ticketless, question):
    assert "⚠️" not in ticketless.says(question)


@pytest.mark.parametrize(
    "question",
    [
        "/top flights 2026",
        "/top total least flights 2026",
        "/spending Ana Exemplo flights 2026",
        "/spending Ana Exemplo flights sep 2025",
        "/receipts Ana Exemplo flights 2026",
        "/top growth flights 2026",
        f"/vendor {AIRLINE} 2026",
    ],
)
def test_missing_tickets_are_unpublished_and_never_a_zero(ticketless, question):
    shown = ticketless.says(question)
    assert "unpublished" in shown
    assert [part for part in ("R$", "no expenses") if part in shown] == []


def test_one_stray_bill_does_not_make_a_category_a_companys_trade(world):
    stray = monthly(ANA, FUEL, 5, months=[1])[0] | {"numSubCota": "999", "txtNumero": "stray"}
    world.load("camara", camara(*monthly(ANA, FUEL, 6000, months=[2, 3]), stray))
    assert world.db.value("SELECT count(DISTINCT category) FROM payees") == 2
    assert payees.trade(world.db, world.db.value("SELECT company FROM payees")).categories == {
        "camara": {"fuel"}
    }


def test_missing_tickets_are_never_a_drop(ticketless):
    falls = answer(ticketless, "/top growth least categories 2026")
    assert [
        (entry["group"]["name"], entry["cents"] - entry["before_cents"]) for entry in falls["entries"]
    ] == [("office", 0)]
    assert "Both periods are without Air tickets" in ticketless.says("/top growth 2026")
    assert "(incomplete) · B no data" in ticketless.says("/compare Ana Exemplo 2025 x 2026")
    assert answer(ticketless, "/spending Ana Exemplo flights 2025")["rate"]["cents"] == 5000_00
    by_month = answer(ticketless, "/top months flights 2025")
    assert (len(by_month["entries"]), by_month["unranked_cents"]) == (7, -300_00)
    months = ticketless.ask("/spending Ana Exemplo flights 2025").chart.data["values"]
    assert months == [5000_00] * 7 + [None] * 5


def test_ask_json_gives_a_sum_with_its_period_source_and_doubts(ticketless):
    total = json.loads(shell(ticketless, "ask", "/gastos Ana Exemplo 2026", "--json").out)["answer"]["total"]
    limits = total["limits"]
    assert (total["cents"], limits["period"]) == (96_000_00, {"first": "2026-01", "last": "2026-12"})
    assert [(source["source"], source["last_month"]) for source in limits["sources"]] == [
        ("camara", "2026-12")
    ]
    assert [(gap["category"], gap["months"][0]) for gap in limits["gaps"]] == [("flights", "2026-01")]
    assert limits["open_months"] == ["2026-10", "2026-11", "2026-12"]


def test_a_category_with_inverted_signs_spoils_only_what_includes_it(world):
    inverted = {"vlrDocumento": "500", "txtCNPJCPF": AIRLINE}
    doubtful = [row for who in (ANA, BRUNO, CARLA) for row in monthly(who, "999", -500, **inverted)]
    world.load("camara", camara(*offices(), *doubtful))
    warning = "impossible figures for Air tickets"
    for question, figure in {
        "/spending Ana Exemplo": "Total: R$ 96,000.00",
        "/receipts Ana Exemplo": "summing to R$ 96,000.00",
        "/top": "1. Carla Inventada (PFIC-RS): R$ 9,000",
        f"/vendor {AIRLINE}": "no reliable figure",
        f"/receipts {AIRLINE}": "no reliable figure",
    }.items():
        shown = world.says(question)
        assert (figure in shown, warning in shown, "-R$" in shown) == (True, True, False), question
    assert warning not in world.says("/top office") + world.says(f"/vendor {CNPJ}")


def test_a_new_year_without_rows_is_not_a_year_without_spending(world):
    world.load("camara", camara(*offices(2026)))
    world.now = noon("2027-01-04")
    for question in ("/spending Ana Exemplo this year", "/top this month", "/receipts camara 2027"):
        assert "The loaded data do not cover Jan/2027" in world.says(question)
    assert "Total: R$ 96,000.00" in world.says("/spending Ana Exemplo last year")


def test_open_months_are_ranked_and_marked_and_a_file_that_stops_early_is_incomplete(world):
    stopped = [row for row in offices(2020) if int(row["numMes"]) <= 7]
    world.load("camara", camara(*stopped), camara(*offices(2022)))
    latest = world.says("/top dec 2022")
    assert "1. Carla Inventada (PFIC-RS): R$ 9,000.00" in latest
    assert "Months from Dec/2022 on may still receive claims" in latest
    assert "incomplete in the data: May/2020–Jul/2020" in world.says("/spending Ana Exemplo 2020")
    assert answer(world, "/spending Ana Exemplo 2020")["rate"]["months"] == 4


def test_an_imported_file_is_dated_by_how_far_it_reaches_and_is_not_called_analysed(world):
    world.now = noon("2023-01-04")
    world.load("camara", camara(*offices()))
    shown = world.says("/spending Ana Exemplo")
    assert "Data from the Câmara up to Dec/2022, read on 4 Jan 2023" in shown
    assert "not yet been analysed" in shown
    assert "flagged no cases" not in shown


def test_without_a_roster_a_senators_state_and_party_are_said_to_be_unknown(world):
    world.load("senado", senado({}))
    for question, unknown in {
        "/gastos senadores do Paraná": "o estado",
        "/ranking partidos senado": "o partido",
    }.items():
        shown = world.says(question)
        assert f"não sei {unknown} de nenhum" in shown
        assert [part for part in ("Não há despesas", "1. ") if part in shown] == []
    assert "José Exemplo (Senado)" in world.says("/gastos jose exemplo")


def test_ranks_are_per_month_in_office_and_the_quota_follows_the_days(world, portal):
    away = Span(date(2023, 2, 1), date(2024, 4, 15))
    members = [
        politician(900_001, name="Ana Exemplo", state="RS"),
        politician(900_002, name="Bruno Modelo", state="RS", absences=[away]),
        politician(900_003, name="Carla Inventada", state="RS"),
    ]
    world.configure(sources=("rosters",), years=(2024,))
    rows = [
        *monthly(ANA, OFFICE, 9000, 2024, [1, 2, 3, 10, 11, 12]),
        *monthly(BRUNO, OFFICE, 11_000, 2024, range(4, 13)),
    ]
    world.load("camara", camara(*rows))
    serve(portal, "2025-01-10", members)
    poll_on(world, "2025-01-10")
    assert "The mean is over months in office." in world.says("/top 2024")
    assert [
        (entry["group"]["name"], entry["cents"], entry["months"])
        for entry in answer(world, "/top least 2024")["entries"]
    ] == [("Carla Inventada", 0, 9), ("Ana Exemplo", 3000_00, 9), ("Bruno Modelo", 12_000_00, 5.5)]
    ana, bruno = (
        answer(world, f"/spending {name} 2024")["quota_share"] for name in ("Ana Exemplo", "Bruno Modelo")
    )
    assert bruno == pytest.approx(4 * ana)
    assert "has 12 months of data and Bruno Modelo (PFIC-RS) has 9" in world.says(
        "/compare Ana Exemplo x Bruno Modelo 2024"
    )


def test_spending_over_the_base_quota_does_not_read_as_a_breach(world):
    world.load("camara", camara(*monthly(ANA, OFFICE, 52_000)))
    assert "127% of the monthly quota. Over 100% is allowed" in world.says("/spending Ana Exemplo")


def test_a_company_has_its_branches_and_the_name_most_paid_however_its_id_is_spelled(world):
    small = [
        {"txtFornecedor": "TAXI", "vlrLiquido": "10", "ideDocumento": str(number)} for number in (1, 2, 3)
    ]
    branch = {"txtFornecedor": "Caronas do Brasil", "txtCNPJCPF": "112.223.330/0026-2", "vlrLiquido": "70"}
    world.load("camara", camara(*small, branch))
    for typed in ("112.223.330/0018-1", "11.222.333/0002-62", "caronas", "taxi"):
        assert (
            "Caronas do Brasil (11.222.333/0002-62) and its other branches\nIt was paid R$ 100.00"
            in world.says(f"/vendor {typed}")
        )


def test_a_row_shows_its_number_route_purpose_and_tax_id_as_published(world):
    ticket = {
        "txtNumero": "000.011.150",
        "txtTrecho": "BSB/AJU",
        "sgPartido": "S.PART.",
    }
    world.load("camara", camara(ticket | {"txtCNPJCPF": "1122233300018"}))
    world.load("senado", senado({"DETALHAMENTO": "Combustível para a aeronave de Sicrano Privado"}))
    assert "BSB/AJU · no. 11.150" in world.says("/receipts fulana")
    assert "(1122233300018)" in world.says("/vendor hotel são joão")
    assert "PART" not in world.says("/top total parties") + world.says("/spending fulana")
    flown = world.says("/receipts jose exemplo")
    assert ("aviation fuel" in flown, "Sicrano" in flown) == (True, False)


def test_changes_of_money_come_before_respelled_names(world):
    second = {"ideDocumento": "2", "txtNumero": "2"}
    world.load("camara", camara({}, second))
    world.load("camara", camara({"vlrLiquido": "1000"}, second))
    world.load("camara", camara({"vlrLiquido": "1000"}, second | {"txtFornecedor": "Hotel S. João"}))
    shown = world.says("/changes")
    assert shown.index("→ R$ 1,000.00") < shown.index("→ Hotel S. João")


def test_a_large_export_is_zipped_whole(world, monkeypatch):
    monkeypatch.setattr("bot.chat.views.sheets.MOST_PLAIN_ROWS", 10)
    world.load("camara", camara(*offices()))
    file = reply_to(world.home, Message("/export 2022"), world.now).file
    name, content = file.name, file.content
    assert name == "caramelo-2022-all-houses.zip"
    assert pd.read_csv(io.BytesIO(content), compression="zip")["net_value"].sum() == 12 * (8000 + 7900 + 9000)


def test_a_monthly_chart_keeps_gaps_in_time_draws_the_cap_and_has_no_median_of_a_few(world):
    rows = [row for who in (ANA, BRUNO) for row in monthly(who, FUEL, 6000, months=[1, 2, 5, 6])]
    world.load("camara", camara(*rows))
    chart = world.ask("/spending Ana Exemplo fuel").chart.data
    assert chart["title"].endswith("at the cap in 4 of 4 months")
    assert chart["values"] == chart["caps"] == [6000_00, 6000_00, None, None, 6000_00, 6000_00]
    assert chart["peers"] == [None] * 6


def test_an_inferred_cap_is_drawn_as_apparent(world):
    people = [
        ANA | {"ideCadastro": str(number), "txNomeParlamentar": f"Pessoa {number}"} for number in (1, 2)
    ]
    world.load(
        "camara", camara(*(row for who in [CARLA, *people] for row in monthly(who, FUEL, 10_543.21, 2026)))
    )
    chart = world.ask("/spending Carla Inventada fuel").chart.data
    assert (chart["cap_label"], set(chart["caps"])) == ("Apparent cap", {10_543_21})
    assert "apparent cap" in chart["title"]


@pytest.mark.parametrize(
    ("question", "finding"),
    [
        ("/spending Ana Exemplo 2025", "Ana Exemplo (PFIC-RS): R$ 130,700 in Jan/2025–Dec/2025"),
        ("/top total 2026", "Carla Inventada (PFIC-RS) has the largest total: R$ 108,000"),
        ("/compare Ana Exemplo x Bruno Modelo 2026", "R$ 8,000 a month (Ana Exemplo) against R$ 7,900"),
        (f"/vendor {CNPJ}", "Hotel São João: the typical bill is R$ 8,000"),
    ],
)
def test_a_chart_states_its_finding_its_source_and_its_date(ticketless, question, finding):
    chart = ticketless.ask(question).chart
    assert chart.data["title"].startswith(finding)
    assert chart.data["source"].startswith("Data from the Câmara up to Dec/2026, read on ")
    assert draw(chart).startswith(b"\x89PNG")


def test_a_vendors_chart_has_dates_and_payers(ticketless):
    chart = ticketless.ask(f"/vendor {CNPJ}").chart.data
    assert chart["payer_names"] == ["Carla Inventada", "Ana Exemplo", "Bruno Modelo"]
    assert (min(chart["days"]), max(chart["days"])) == ("2025-01-10", "2026-12-10")
