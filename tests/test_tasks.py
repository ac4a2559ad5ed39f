"""What a journalist or a citizen sets out to do, in a few taps on Telegram."""

import re
from itertools import count

import pandas as pd
import pytest

from bot.cli.demo.parliament import with_bill
from bot.cli.demo.portal import Portal
from tests.botapi import BotApi
from tests.world import FUEL, LODGING, PUBLICITY, YEAR, World


def with_leads(rows, deputy, parliament):
    """A dear bill, an invoice paid twice, a captive vendor, a topped-up cap and a December surge."""
    other = parliament.members["ideCadastro"][1]
    rows = pd.concat(
        [rows, rows[rows["numSubCota"] == PUBLICITY].tail(1).assign(ideDocumento=1)], ignore_index=True
    )
    for month in range(3, 9):
        firm = {"txtCNPJCPF": "11222333000181", "txtFornecedor": "Estúdio Cativo", "txtNumero": month}
        rows = with_bill(
            rows, other, PUBLICITY, 6000 + 300 * month, numMes=month, datEmissao=f"2022-{month:02}-10", **firm
        )
        spent = rows.query("ideCadastro == @other and numSubCota == @FUEL and numMes == @month")[
            "vlrLiquido"
        ].sum()
        rows = with_bill(
            rows, other, FUEL, round(6000 - spent, 2), numMes=month, datEmissao=f"2022-{month:02}-28"
        )
    return with_bill(with_bill(rows, other, PUBLICITY, 95_000), deputy["id"], LODGING, 4380)


@pytest.fixture(scope="module")
def api(tmp_path_factory, _scored_home, parliament, deputy):
    _scored_home.back_up(folder := tmp_path_factory.mktemp("tasks") / "home")
    with Portal() as portal, BotApi() as served:
        world, rows = World(folder, portal), with_leads(parliament.expenses(YEAR, 12, 20), deputy, parliament)
        world.publish(rows)
        world.publish(rows.assign(vlrLiquido=rows["vlrLiquido"].mask(rows.index == 0, 1.5)))
        with world.on_telegram(served):
            yield served
        assert served.rejected == []


@pytest.fixture(scope="module")
def ask(api):
    """Each question comes from a new chat, which the pacer need not hold back."""
    chats = count(100)
    return lambda text: api.ask(next(chats), text)


def missing(sent, *parts):
    return [part for part in parts if part not in sent.text]


@pytest.mark.slow
def test_a_states_leads_of_the_week_are_few_and_the_planted_ones_are_on_the_first_page(api, ask, deputy):
    leads = api.press(ask(f"/alertas {deputy['state']}"), "Novos na semana")
    assert not missing(leads, "Estúdio Cativo", "Mesmo número de nota em dois reembolsos")
    assert int(re.search(r"(\d+) casos", leads.text)[1]) <= 10


def test_a_case_explains_itself_and_can_be_marked_as_checked(api, ask, deputy):
    why = api.press(ask(f"/alertas {deputy['name']} preços"), "🔎 1")
    assert not missing(why, "valor típico", "parlamentares", "em questão", "Pode ter explicação")
    assert "example.org" in why.fields["text"]
    assert api.attachment(why.chat, "sendPhoto")
    assert "verificado por você" in api.press(why, "Verificado").text
    assert api.answered


def test_a_vendor_is_found_by_its_tax_id_and_followed(api, ask):
    vendor = ask("11.222.333/0001-81")
    assert not missing(vendor, "Primeira nota: 10/03/2022", "(100%)")
    assert "seguindo Estúdio Cativo" in api.press(vendor, "Seguir").text


def test_a_deputy_is_followed_and_dropped_by_buttons_alone(api, ask, deputy):
    chosen = api.press(api.press(ask("/start"), deputy["state"]), deputy["name"])
    followed = api.press(chosen, "Seguir")
    assert f"seguindo {deputy['name']}" in followed.text
    assert "parou de seguir" in api.press(followed, "Parar").text


def test_spending_is_put_in_context_and_exported_with_the_same_total(api, ask, deputy):
    spending = ask(f"/gastos {deputy['name'].lower()}")
    assert not missing(
        spending, "Por mês", "valor mensal da cota", "º de", "Maiores fornecedores", "Dados da Câmara"
    )
    total = spending.text.split("Total: ")[1].split(" em ")[0]
    assert total in api.press(spending, "CSV").text
    assert b"sha256_arquivo" in api.attachment(spending.chat, "sendDocument")


def test_an_edit_is_shown_with_the_day_it_was_seen(ask):
    assert "→ R$ 1,50 (visto em" in ask("/mudancas").text


def test_vendors_of_few_offices_are_found_by_kind(api, ask):
    assert "notas numeradas" in api.press(api.press(ask("/alertas tipos"), "poucos gabinetes"), "🔎 1").text


def test_an_invoice_claimed_twice_shows_both_claims_and_drafts_a_request(api, ask):
    twice = api.press(ask("/alertas duplicadas"), "🔎 1")
    assert len(re.findall(r"nº (\d+) · doc\. .*\n.*nº \1 · doc\. ", twice.text)) == 1
    assert "Lei nº 12.527/2011" in api.press(twice, "Pedir informação").text


def test_months_at_a_cap_are_listed(ask):
    assert "meses (teto de R$ 6.000,00)" in ask("/alertas teto").text


def test_a_december_surge_is_set_beside_colleagues(api, ask):
    assert "Entre os colegas, dezembro" in api.press(ask("/alertas fim de ano"), "🔎 1").text


def test_votes_are_shown_beside_the_party_and_the_government_and_paged_in_place(api, ask, deputy):
    votes = ask(f"/votos {deputy['name']}")
    assert not missing(votes, "Cria o programa", "Voto: ", "maioria do", "governo: ", "resultado: ")
    assert api.press(votes, "Próximos").method == "editMessageText"


def test_allies_are_listed(ask, deputy):
    assert "Quem mais vota igual" in ask(f"/ideologia {deputy['name']}").text


def test_a_ranking_is_regrouped_by_party(api, ask):
    assert "média de" in api.press(ask("/ranking combustível"), "Partidos").text


def test_similar_offices_are_compared(api, ask, deputy):
    assert "Votos: iguais em" in api.press(ask(f"/parecidos {deputy['name']}"), "⚖️").text
