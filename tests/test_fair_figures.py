"""Figures that could mislead: of split names, payees with no id, and unlike parties or periods."""

import csv
import io
from datetime import date

import pytest

from store.expenses import frames
from store.facts import AIRLINES
from store.fetch.tax_ids import with_check_digits
from store.months import Calendar, Period, from_iso
from tests.careers import noon, politician
from tests.files import CNPJ, OTHER_CNPJ, alesp, camara, senado
from tests.senate_rosters import SENADO_LIST, senado_files
from tests.senate_votes import SENADO_VOTES, senado_vote_files
from tests.world import World

TODAY = date(2022, 12, 15)
FUEL, TICKETS = "3", "998"


def roster(*names, legislatures=(56, 57)):
    """Each one's civil name is their name and "de Tal"."""
    senators = [politician(5000 + place, legislatures, name=name) for place, name in enumerate(names)]
    return senado_files(senators, TODAY)[SENADO_LIST]


def claims(name, year=2022, month=3):
    return [
        {
            "SENADOR": name,
            "ANO": str(year),
            "MES": str(month),
            "DATA": f"15/{month:02}/{year}",
            "COD_DOCUMENTO": f"{len(name)}{month}",
        }
    ]


@pytest.fixture
def home(tmp_path):
    world = World(tmp_path / "home")
    world.now = noon(TODAY)
    return world


@pytest.mark.parametrize("order", [1, -1])
def test_a_senator_filed_under_more_of_the_civil_name_is_one_person(home, order):
    files = [("rosters", roster("Zenóbio")), ("senado", senado(*claims("ZENÓBIO DE")))]
    for source, content in files[::order]:
        home.load(source, content)
    assert "Total: R$ 165.00" in home.says("/spending Zenóbio 2022")
    assert "Zenóbio (PFIC-SE" in home.says("/spending Zenóbio de 2022")
    assert "R$ 0.00" not in home.says("/top total least 2022")


def test_a_longer_name_from_before_a_senators_time_is_someone_else(home):
    home.load("rosters", roster("Zenóbio"))
    home.load("senado", senado(*claims("ZENÓBIO DE", 2016)))
    assert home.db.value("SELECT count(*) FROM legislators") == 2


def test_no_claims_is_no_sure_zero_while_a_name_is_tied_to_nobody(home):
    home.load("rosters", roster("Zenóbio", "Rita Vetusta"))
    home.load("senado", senado(*claims("RITA VETUSTA")))
    assert "There are no expenses" in home.says("/spending Zenóbio 2022")
    closing_march = claims("RITA VETUSTA", month=6)
    home.load("senado", senado(*claims("RITA VETUSTA"), *claims("ZÉ DO POVO"), *closing_march))
    for question in ("/spending Zenóbio 2022", "/profile Zenóbio"):
        assert "may have them under another name" in home.says(question)
    ranking = home.says("/top total 2022")
    assert "R$ 0.00 (an uncertain zero: see below)" in ranking
    assert "Nothing is under the name of Zenóbio, but that zero is not certain" in ranking


@pytest.mark.parametrize("measure", ["total", "monthly"])
def test_an_uncertain_zero_does_not_lead_the_thriftiest(home, measure):
    home.load("rosters", roster("Zenóbio", "Rita Vetusta"))
    months = [row for month in range(1, 8) for row in claims("RITA VETUSTA", month=month)]
    home.load("senado", senado(*months, *claims("ZÉ DO POVO")))
    opening, places, *_ = home.says(f"/top {measure} least 2022").split("\n\n")
    assert "Not in the list: Zenóbio" in opening
    assert "Zenóbio" not in places


def bill(year, month, reais, party="PFIC", office=1, **fields):
    who = {
        "txNomeParlamentar": f"Membro Número{office}",
        "ideCadastro": str(office),
        "nuDeputadoId": str(office),
    }
    when = {"numAno": str(year), "numMes": str(month), "datEmissao": f"{year}-{month:02}-10T00:00:00"}
    return (
        who | when | {"sgPartido": party, "vlrLiquido": str(reais), "ideDocumento": "0", "cpf": ""} | fields
    )


def test_tickets_with_no_cnpj_count_for_the_airline_that_they_name(home):
    def ticket(name, reais, cnpj=""):
        return bill(2022, 3, reais, numSubCota=TICKETS, txtFornecedor=name, txtCNPJCPF=cnpj)

    [third_cnpj] = with_check_digits(["333444550001"])
    known_cnpj, (known_name, *_) = next(iter(AIRLINES.items()))
    tickets = [
        ticket(f"{known_name} Linhas Aéreas", 9000),
        *(ticket("Cia Aérea - VOEBEM", 100, CNPJ), ticket("VOEBEM", 5000)),
        *(ticket("DUPLA", 20, OTHER_CNPJ), ticket("DUPLA", 10, third_cnpj), ticket("DUPLA", 700)),
    ]
    home.load("camara", camara(*tickets))
    ranking = home.says("/top vendors 2022")
    assert (
        f"1. {known_name} Linhas Aéreas: R$ 9,000.00\n2. VOEBEM: R$ 5,100.00\n3. DUPLA: R$ 20.00" in ranking
    )
    assert "Not in the list of vendors: R$ 700.00" in ranking
    for question in ("/spending Membro Número1", "/compare vendors 2021 x 2022"):
        assert "Not in the list of vendors: R$ 700.00" in home.says(question)
    scored = frames.expenses(home.db, "camara", Period.of_year(2022))
    assert sorted(scored.loc[scored["vendor"] == 0, "cents"]) == [70_000, 500_000, 900_000]
    assert "count as that airline's: they come to R$ 5,000.00" in home.says(f"/vendor {CNPJ}")
    rows = csv.DictReader(io.StringIO(home.ask(f"/export {known_cnpj} 2022").file.content.decode()))
    assert [row["net_value"] for row in rows] == ["9000.00"]


@pytest.fixture(scope="module")
def years(tmp_path_factory):
    """The Câmara in two months of 2017 and of 2022, and the Senado in 2022 alone."""
    world = World(tmp_path_factory.mktemp("years"))
    benches = {2017: {"PMDB": 500, "PR": 100, "DEM": 300}, 2022: {"MDB": 300, "PL": 150, "UNIÃO": 900}}
    for year, spent in benches.items():
        rows = [
            bill(year, month, reais, party, office, numSubCota=FUEL if month == 1 else "14")
            for office, (party, reais) in enumerate(spent.items(), 1)
            for month in (1, 2)
        ]
        closing_both = [bill(year, 5, 0, next(iter(spent)), numSubCota=code) for code in (FUEL, "14")]
        world.load("camara", camara(*rows, *closing_both))
    world.load("senado", senado(*claims("RITA VETUSTA")))
    return world


def test_growth_joins_a_partys_names_and_gives_a_merger_none(years):
    shown = years.says("/top growth parties camara 2017 x 2022")
    assert "1. PL: +R$ 100 (+50%), from R$ 200.00 to R$ 300.00\n2. MDB: -R$ 400 (-40%)" in shown
    assert "counted together: PR/PL, PMDB/MDB." in shown
    assert "UNIÃO was formed in Feb/2022, by the merger of DEM + PSL." in shown
    assert "no members in one of the periods: DEM, UNIÃO." in shown
    assert "R$ 0.00" not in shown + years.says("/top growth categories UNIÃO camara 2017 x 2022")


def test_a_party_keeps_the_name_of_its_month_and_answers_to_either(years):
    assert "1. PMDB: R$ 1,000.00" in years.says("/top total parties 2017")
    shown = years.says("/compare MDB camara 2017 x 2022")
    assert "Fuel: A R$ 500.00 · B R$ 300.00" in shown
    assert "PMDB/MDB" in shown
    assert "summing to R$ 1,000.00" in years.says("/receipts MDB 2017")


@pytest.mark.parametrize(
    "question", ["/compare UNIÃO camara 2017 x 2022", "/compare parties camara 2017 x 2022"]
)
def test_a_party_that_did_not_exist_has_no_zero(years, question):
    shown = years.says(question)
    assert "R$ 0.00" not in shown
    assert "UNIÃO was formed in Feb/2022" in shown


def test_two_years_that_are_apart_are_no_range(years):
    assert years.says("/spending camara 2017 and 2022") == years.says("/compare camara 2017 x 2022")
    assert "“2022”" in years.says("/top total 2017 and 2022")
    assert "Jan/2017–Dec/2022" in years.says("/spending camara between 2017 and 2022")
    assert "Jan/2021–Dec/2022" in years.says("/spending camara 2021 and 2022")


def test_periods_are_compared_on_a_house_that_has_both(years):
    shown = years.says("/compare 2017 x 2022")
    assert "B: Câmara · Jan/2022–Dec/2022\nTotal: R$ 2,700.00" in shown
    assert "Left out: Senado." in shown


def test_two_categories_get_their_sum_and_no_false_gap(years):
    shown = years.says("/compare camara 2022 fuel x lodging")
    assert "A + B: R$ 2,700.00" in shown
    assert "no data" not in shown


def test_a_ranking_of_years_has_them_all(years):
    assert "Total: R$ 4,500.00" in years.says("/top years camara")


def test_an_unknown_state_is_not_called_a_leadership(years):
    assert "R$ 165.00, of legislators whose state I do not know" in years.says(
        "/top total states senado 2022"
    )


def test_the_default_period_does_not_reach_over_a_hole():
    months = [from_iso(month) for month in ("2017-08", "2021-07", "2021-08", "2022-07")]
    assert Calendar.from_volume(dict.fromkeys(months, 10)).recent(12) == Period(months[2], months[3])


def test_status_says_where_old_data_end(years):
    assert "Câmara: lida sem erros, mas os dados vão só até mai/2022" in years.says("/status", chat=2)


@pytest.fixture(scope="module")
def filing(tmp_path_factory):
    """2020 is cut off in February. 2022 is complete up to March, and office 2 claims no fuel."""
    world = World(tmp_path_factory.mktemp("filing"))
    world.now = noon(TODAY)
    fuel = {"numSubCota": FUEL}
    world.load("camara", camara(*(bill(2020, month, 2, **fuel) for month in (1, 2))))
    rows = [
        *(bill(2022, month, 1 if month == 1 else 500, **fuel) for month in range(1, 7)),
        *(bill(2022, month, 300, office=2, numSubCota="14") for month in range(1, 7)),
        *(bill(2022, month, 40, office=3, **fuel) for month in (2, 3)),
    ]
    world.load("camara", camara(*rows))
    return world


@pytest.mark.parametrize("periods", ["2020 x 2022", "categories 2020 x 2022", "least jun 2022"])
def test_growth_is_refused_where_either_period_has_no_complete_month(filing, periods):
    shown = filing.says(f"/top growth {periods}")
    assert "no month is complete in both periods" in shown
    assert "R$" not in shown


def test_a_rise_from_next_to_nothing_has_no_percentage(filing):
    assert "+R$ 499, from R$ 1.00 to R$ 500.00" in filing.says("/top growth feb 2022")


def test_no_claims_is_a_zero_only_in_complete_months(filing):
    assert "1. Membro Número2 (PFIC-SE): R$ 0.00" in filing.says("/top total least fuel mar 2022")
    shown = filing.says("/top total least fuel jun 2022")
    assert "1. Membro Número1 (PFIC-SE): R$ 500.00 (1 month) (incomplete)" in shown
    assert "1 legislator with no spending filed so far" in shown
    assert "No month of this list is complete" in shown


def test_a_comparison_has_a_zero_only_in_complete_months(filing):
    question = "/compare Membro Número1 x Membro Número2 {} 2022"
    assert "Fuel: A R$ 500.00 · B R$ 0.00" in filing.says(question.format("mar"))
    assert "Fuel: A R$ 500.00 · B no data" in filing.says(question.format("jun"))


def test_the_smallest_totals_show_their_months_even_on_the_chart(filing):
    reply = filing.ask("/top total least 2022")
    assert "R$ 80.00 (2 months)\n2. Membro Número2 (PFIC-SE): R$ 1,800.00 (6 months)" in reply.plain
    assert reply.chart.data["bars"][0]["sides"][0]["text"] == "R$ 80 (2 months)"


def test_a_chain_goes_by_the_name_that_its_branches_share(home):
    cnpjs = with_check_digits([f"33344455000{branch}" for branch in (2, 3, 4)])
    paid = {"02 - SUL - POSTOS ZETA LTDA": 20, "03 - NORTE - POSTOS ZETA LTDA": 900, "POSTOS ZETA LTDA": 5}
    rows = [
        bill(2022, 3, reais, txtFornecedor=name, txtCNPJCPF=cnpj)
        for cnpj, (name, reais) in zip(cnpjs, paid.items(), strict=True)
    ]
    home.load("camara", camara(*rows))
    assert "1. POSTOS ZETA LTDA: R$ 925.00" in home.says("/top vendors 2022")
    assert home.says(f"/vendor {cnpjs[1]}").startswith("🏢 POSTOS ZETA LTDA (33.344.455/0002-")


@pytest.mark.parametrize("command", ["/spending", "/receipts", "/compare PL x"])
def test_a_partys_figure_names_its_house_when_nobody_of_another_can_count(years, command):
    said = years.says(f"{command} MDB 2022")
    assert "Câmara · MDB · Jan/2022" in said
    assert "Nobody from the Senado counts in figures by party" in said
    assert "Data from the Senado" not in said


def test_a_house_that_cannot_count_adds_no_month_of_zero(home):
    home.load("camara", camara(bill(2022, 1, 100, "MDB")))
    home.load("senado", senado(*claims("RITA VETUSTA")))
    assert "Mar/2022" not in home.says("/compare months MDB x PL 2022")
    assert "Nobody from the Senado counts in figures by state" in home.says("/spending SE 2022")


def test_a_figure_by_party_says_how_many_members_it_cannot_place(home):
    home.load("rosters", roster("Zenóbio"))
    home.load("senado", senado(*claims("ZENÓBIO"), *claims("ZÉ DO POVO")))
    assert "the party of 1 of the 2 legislators" in home.says("/spending PFIC 2022")


def test_a_total_of_all_houses_names_the_only_one_with_data(years):
    assert "💰 Câmara · Jan/2017" in years.says("/spending 2017")
    assert "💰 all houses · Jan/2022" in years.says("/spending 2022")


def test_a_monthly_ranking_says_why_it_stops_before_the_period_does(home):
    home.load("camara", camara(*(bill(2022, month, 100) for month in range(1, 8))))
    said = home.says("/top 2022")
    assert "Câmara · Jan/2022–Apr/2022" in said
    assert "May/2022–Jul/2022 (incomplete, as claims come months late); Aug/2022–Dec/2022 (no data)" in said
    assert "Months left out" not in home.says("/top jan to apr 2022")


def test_a_list_of_members_says_of_when_it_is(home):
    home.load("rosters", roster("Zenóbio"))
    assert "Lista oficial de 15/12/2022" in home.says("/start senado SE")
    home.load("camara", camara(bill(2022, 3, 100)))
    assert "últimos meses dos dados, até mar/2022" in home.says("/start camara")


def test_having_no_votes_comes_with_how_few_roll_calls_are_loaded(home):
    home.load("rosters", roster("Zenóbio"))
    for question in ("/votes Zenóbio", "/profile Zenóbio"):
        assert "No roll call of this house is loaded (Senado)" in home.says(question)
    voters = [politician(5001, (56, 57), name="Rita Vetusta")]
    home.load("senado-votes", senado_vote_files(voters, [date(2022, 3, 9), date(2022, 3, 16)])[SENADO_VOTES])
    for question in (
        "/votes Zenóbio",
        "/profile Zenóbio",
        "/top turnout Zenóbio",
        "/rollcall Zenóbio xadrez",
    ):
        assert "hold 2 votes of the floor (Senado), 9 Mar 2022–16 Mar 2022" in home.says(question)


def test_a_vendors_parties_are_not_doubted_for_members_who_never_paid_it(home):
    home.load("camara", camara(bill(2022, 3, 100), bill(2022, 3, 50, "", 2, txtCNPJCPF=OTHER_CNPJ)))
    assert "the party of" not in home.says(f"/vendor {CNPJ}")
    assert "the party of" in home.says(f"/vendor {OTHER_CNPJ}")


def test_a_house_that_was_not_analysed_is_never_said_to_have_no_cases(watched):
    watched.db.execute("DELETE FROM cases")
    watched.load("senado", senado(*claims("RITA VETUSTA")))
    assert "not yet been analysed" in watched.says("/spending 2022")
    assert "flagged no cases" in watched.says("/spending camara 2022")
    for house in ("camara", "senado"):
        watched.ask(f"/follow {house}")
    assert "No new cases" not in watched.says("/digest")


def test_houses_with_no_data_in_a_period_are_named_without_a_count(years):
    shown = years.says("/spending 2017")
    assert "for only 3 of the 12 months" in shown
    assert "\nNo data in this period: Senado." in shown


@pytest.mark.parametrize("command", ["/changes", "/links"])
def test_a_partys_changes_and_links_say_which_house_cannot_count(years, command):
    assert "Nobody from the Senado counts" in years.says(f"{command} MDB")


def test_a_list_that_can_place_nobody_is_not_said_to_be_empty(years):
    assert "I give no list, as I cannot place" in years.says("/top concentration senado 2022")


def test_a_category_that_a_house_does_not_set_apart_is_not_said_to_be_left_out(home):
    home.load("senado", senado(*claims("ZENÓBIO")))
    said = home.says("/spending senado without fuel 2022")
    assert "without Fuel" not in said
    assert "could not take that spending out" in said


def test_members_who_spent_the_same_are_said_to_be_tied(home):
    names = ["ANA", "BENTO", "CÁSSIA", "DOMINGOS"]
    home.load("senado", senado(*(claim for name in names for claim in claims(name))))
    assert home.says("/top total senado 2022").count("(tied)") == len(names)
    assert "and 1 more legislator with the same amount" in home.says("/spending senado 2022")


def test_an_assemblys_newer_data_do_not_set_the_period_of_a_question_about_everyone(home):
    home.load("senado", senado(*claims("ZENÓBIO", 2020)))
    home.load("alesp", alesp({"Ano": "2022", "Mes": "3"}))
    assert "Senado · Mar/2020" in home.says("/spending all houses").splitlines()[0]


def test_two_branches_of_one_company_are_not_added_up(home):
    branch = "11222333000262"
    home.load("camara", camara({"txtCNPJCPF": CNPJ}, {"txtCNPJCPF": branch}, {"txtCNPJCPF": OTHER_CNPJ}))
    assert "A + B" in home.says(f"/compare {CNPJ} x {OTHER_CNPJ}")
    assert "A + B" not in home.says(f"/compare {CNPJ} x {branch}")


def test_a_ranking_by_a_category_leaves_out_whoever_spent_nothing_on_it(home):
    rows = [
        {"txNomeParlamentar": name, "ideCadastro": code, "nuDeputadoId": code, "numSubCota": kind}
        for name, code, kind in (("Ana Um", "1", FUEL), ("Bia Dois", "2", TICKETS))
    ]
    home.load("camara", camara(*rows))
    shown = home.says("/top total fuel")
    assert "Ana Um" in shown
    assert "Bia Dois" not in shown
