"""Answers as a citizen would quote them: what was asked comes first, and each figure carries its limits."""

import re

import pytest

from tests.careers import noon
from tests.files import CNPJ, OTHER_CNPJ, camara, senado
from tests.sittings import Held, files_of
from tests.test_fair_figures import FUEL, TODAY, bill, claims, roster
from tests.world import World

OFFICES = range(1, 8)
LEADERSHIP = {"txNomeParlamentar": "LIDERANÇA DO PFIC", "ideCadastro": "", "nuDeputadoId": "99"}


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    """Seven offices and a leadership, from January to July of 2022."""
    world = World(tmp_path_factory.mktemp("quotable"))
    world.now = noon(TODAY)
    rows = [bill(2022, month, 100 * office, office=office) for office in OFFICES for month in range(1, 8)]
    world.load("camara", camara(*rows, bill(2022, 2, 9000) | LEADERSHIP))
    return world


def places(text):
    return [int(place) for place in re.findall(r"^(\d+)\. ", text, re.MULTILINE)]


def button(reply, label):
    return next(key.command for row in reply.keyboard for key in row if label in key.label)


def test_the_largest_bill_of_a_deputy_is_no_leaderships(house):
    reply = house.ask("qual foi a nota mais cara que um deputado já pediu reembolso")
    assert "sem as lideranças" in reply.plain.splitlines()[0]
    assert "49 registros, somando R$ 19.600,00" in reply.plain
    for shown in (reply.plain, house.says(button(reply, "Próximos"))):
        assert "LIDERANÇA" not in shown
    for asked in (button(reply, "CSV"), "baixar csv"):
        assert "LIDERAN" not in house.ask(asked).file.content.decode()
    assert "LIDERANÇA" in house.says("qual a nota mais cara da câmara", chat=2)


@pytest.mark.parametrize(
    "text",
    ["top 3 deputados que mais gastaram em 2022", "os três que mais gastam", "top3 gastos", "/ranking top3"],
)
def test_a_list_has_as_many_places_as_were_asked_for(house, text):
    reply = house.ask(text, chat=3)
    assert places(reply.plain) == [1, 2, 3]
    assert places(house.says(button(reply, "Próximos"), chat=3)) == [4, 5, 6]


def test_a_follow_up_keeps_or_changes_the_number_of_places(house):
    house.ask("top 3 deputados que mais gastam", chat=4)
    assert places(house.says("e em 2022?", chat=4)) == [1, 2, 3]
    assert places(house.says("só o top 2", chat=4)) == [1, 2]
    assert house.says("as 4 maiores notas de 2022", chat=5).count("• ") == 4


def test_a_short_list_marks_a_tie_with_the_first_that_it_leaves_out(world):
    world.load("camara", camara(*(bill(2022, 3, 100, office=office) for office in (1, 2))))
    assert "(empate)" in world.says("/ranking total top1 2022")


def test_a_list_of_totals_and_a_verdict_say_which_months_they_cover(house):
    assert "só de jan/2022–jul/2022" in house.says("/ranking total 2022").splitlines()[1]
    assert (
        "só de jan/2022–jul/2022"
        in house.says("/comparar Membro Número1 x Membro Número2 2022").splitlines()[0]
    )


def test_a_total_says_on_its_own_line_which_months_it_covers(house):
    shown = house.says("/gastos Membro Número1 2022")
    assert "Total: R$ 700,00 em 7 registros, só de jan/2022–jul/2022" in shown
    assert "cobrem" not in shown
    assert "R$ 700,00 (descontadas as devoluções), só de jan/2022–jul/2022" in house.says(
        "/notas Membro Número1 2022"
    )


def test_a_comparison_begins_with_who_spent_more(house):
    first = house.says("/comparar Membro Número1 x Membro Número2 2022").splitlines()[0]
    assert re.match(r"➡️ O total de Membro Número2 .* é maior que o de Membro Número1 .* em R\$ 700,00", first)


def test_a_comparison_of_unlike_totals_begins_by_saying_so(house):
    first, second = house.says("/comparar Membro Número1 jan 2022 x fev a abr 2022").splitlines()[:2]
    assert "não se comparam diretamente" in first
    assert "é maior" not in second


def test_a_members_ballots_on_the_main_text_come_right_after_the_heading(world):
    amendment, tax = "a Proposta de Emenda à Constituição nº 45, de 2019", {"summary": "Altera tributos."}
    held = [
        Held("700-1", "2023-07-06T20:00:00", "Rejeitado o Requerimento.", "SSSSSS SSSSSS NNNNNN", "0", **tax),
        Held(
            "700-2",
            "2023-07-06T21:00:00",
            f"Aprovada, em primeiro turno, {amendment}.",
            "NSSSSS SSSSSS SSSSSS",
            **tax,
        ),
    ]
    world.now = noon("2023-09-06")
    world.load("camara-votes", *files_of(held).values())
    ref = world.db.value("SELECT house || ':' || code FROM legislators ORDER BY code LIMIT 1")
    _, first, second, *_ = world.says(f"/votacao PEC 45/2019 {ref}").splitlines()
    assert first == "➡️ Voto: Não · PEC 45/2019 · texto principal, 1º turno · 06/07/2023"
    assert not second.startswith("➡️")
    card = world.says(f"/votacao PEC 45/2019 primeiro turno {ref}").splitlines()
    ballot = next(place for place, line in enumerate(card) if "Voto: Não" in line)
    assert card[ballot + 1].startswith("Sim era aprovar")


def test_a_name_that_is_tied_to_no_roster_is_never_said_to_be_out_of_office(world):
    world.now = noon(TODAY)
    world.load("rosters", roster("Zenóbio Antunes"))
    world.load("senado", senado(*claims("ZÉ DO POVO")))
    assert "fora do cargo" not in world.says("/perfil Zé do Povo")
    for command in ("/gastos", "/seguir"):
        assert "não sei se está no cargo" in world.says(f"{command} Zé do Povo")


def test_a_companys_card_names_another_cnpj_that_bills_under_its_name(world):
    def tickets(cnpj, name, reais):
        return bill(2022, 3, reais) | {"txtCNPJCPF": cnpj, "txtFornecedor": name}

    own = [tickets(CNPJ, "Voebem Linhas", 900), tickets(CNPJ, "Asa Grupo", 100)]
    world.load("camara", camara(*own, tickets(OTHER_CNPJ, "ASA GRUPO", 5000)))
    reply = world.ask(f"/fornecedor {CNPJ}")
    assert re.search(r"fica fora desta soma: ASA GRUPO \(.*\), com R\$ 5.000,00", reply.plain)
    assert "juntos receberam R$ 6.000,00" in reply.plain
    assert "Recebeu R$ 5.000,00" in world.says(button(reply, "ASA GRUPO"))
    assert "fora desta soma" not in world.says(f"/fornecedor {OTHER_CNPJ}")  # One stray bill is no namesake.


def test_a_companys_total_and_a_members_zero_name_only_the_months_with_data(house):
    assert "de jan/2022 a jul/2022." in house.says(f"/fornecedor {CNPJ} 2022")
    assert "em jan/2022–jul/2022 nos dados" in house.says("/gastos Membro Número1 alimentação 2022")


def test_what_is_covered_is_told_by_its_months(house):
    assert "Câmara (gastos de jan/2022–jul/2022)" in house.says("/sobre coverage")


def test_where_most_colleagues_spend_nothing_no_typical_sum_is_given(house):
    assert "a maioria não tem gasto nisso" in house.says("/gastos Membro Número1 alimentação")


def test_a_side_with_no_figure_says_that_its_name_is_in_another_house(world):
    world.now = noon(TODAY)
    world.load("camara", camara(bill(2022, 3, 100) | {"txNomeParlamentar": "Zenóbio Antunes"}))
    world.load("senado", senado(*claims("ZENÓBIO ANTUNES", 2016)))
    ref = world.db.value("SELECT house || ':' || code FROM legislators WHERE house = 'camara'")
    assert "O mesmo nome consta em outra (Senado)" in world.says(f"/comparar {ref} 2016 x 2022")


def test_one_who_spends_where_most_do_not_is_still_compared_with_them(world):
    world.now = noon(TODAY)
    rows = [bill(2022, month, 100, office=office) for office in OFFICES for month in range(1, 8)]
    fuel = [bill(2022, month, 50) | {"numSubCota": FUEL} for month in range(1, 8)]
    world.load("camara", camara(*rows, *fuel))
    assert "a maioria não tem gasto nisso" in world.says("/gastos colegas Membro Número1 combustível")


def test_a_total_of_two_houses_says_how_many_months_each_has(world):
    world.now = noon(TODAY)
    world.load("camara", camara(*(bill(2022, month, 100) for month in (1, 2))))
    world.load("senado", senado(*(claim for month in (1, 2, 3, 4) for claim in claims("ZÉ", 2022, month))))
    assert "só de parte de jan/2022–abr/2022 (meses com dados: Câmara 2, Senado 4)" in world.says(
        "/gastos 2022"
    )


def test_a_verdict_on_totals_says_when_the_complete_months_point_the_other_way(world):
    world.now = noon(TODAY)
    rows = [bill(2022, month, 100 * office, office=office) for office in (1, 2) for month in range(1, 8)]
    world.load("camara", camara(*rows, bill(2022, 7, 5000, office=1)))
    total, monthly = world.says("/comparar Membro Número1 x Membro Número2 2022").splitlines()[:2]
    assert total.startswith("➡️ O total de Membro Número1")
    assert monthly.startswith("➡️ Por mês, a média maior é a de Membro Número2")


def test_a_category_that_no_office_has_is_not_told_as_unspent(house):
    assert "Isso não quer dizer que não existiram" in house.says("/gastos camara alimentação 2022")


def test_spending_in_open_months_alone_is_not_told_as_none(world):
    world.now = noon(TODAY)
    rows = [bill(2022, month, 100, office=office) for office in OFFICES for month in range(1, 8)]
    fuel = [row | {"numSubCota": FUEL} for row in rows[7:]] + [bill(2022, 7, 50) | {"numSubCota": FUEL}]
    world.load("camara", camara(*rows, *fuel))
    shown = world.says("/gastos colegas Membro Número1 combustível")
    assert "Total: R$ 50,00" in shown
    assert "R$ 0 " not in shown


def test_a_verdict_on_means_names_the_months_that_the_mean_is_of(world):
    world.now = noon(TODAY)
    world.load("camara", camara(*(bill(2021, month, 100) for month in range(1, 13))))
    world.load("camara", camara(*(bill(2022, month, 200) for month in range(1, 8))))
    assert "a média maior é a de jan/2022–abr/2022" in world.says("/comparar Membro Número1 2021 x 2022")


def test_a_stray_bill_under_a_name_does_not_make_a_large_company_the_one_meant(world):
    def fuel(cnpj, name, reais):
        return bill(2022, 3, reais) | {"txtCNPJCPF": cnpj, "txtFornecedor": name}

    large = [fuel(CNPJ, "Rede Grandona", 9000), fuel(CNPJ, "Posto Jabuti", 10)]
    world.load("camara", camara(*large, fuel(OTHER_CNPJ, "Posto Jabuti Ltda", 500)))
    assert "Recebeu R$ 500,00" in world.says("quanto o posto jabuti recebeu?")


def test_a_companys_latest_months_say_which_are_incomplete(house):
    shown = house.says(f"/fornecedor {CNPJ}")
    assert "abr/2022 R$ 2.800 · mai/2022 R$ 2.800 (incompleto)" in shown


def test_that_nobody_passed_an_amount_is_said_of_the_months_with_data(house):
    assert "só de jan/2022–jul/2022" in house.says("/ranking total 2022 acima de 300 mil").splitlines()[1]
