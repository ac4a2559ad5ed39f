import csv
import io
import random
import re
from decimal import Decimal

import pytest

from bot.answers.records import Records
from bot.answers.spending.receipts import RowsQuestion, receipts
from bot.chat.charts import draw
from bot.chat.command import commands
from bot.cli.demo.files import expense_csv
from bot.cli.demo.parliament import with_bill
from tests.files import CPF, camara
from tests.world import FUEL, LODGING


def test_namesakes_get_buttons_and_an_unknown_name_gets_suggestions(watched, deputy):
    choice = watched.ask(f"/gastos {deputy['name'].split()[0]} 2022 hospedagem")
    assert "Hospedagem · jan/2022–dez/2022" in watched.says(choice.keyboard[0][0].command)
    unknown = watched.ask(f"/gastos {deputy['name']} Quintanilha")
    assert deputy["name"] in unknown.keyboard[0][0].label


def test_a_command_without_an_argument_asks_and_bare_words_just_work(watched, deputy):
    assert "Responda com" in watched.says("/seguir")
    assert "seguindo" in watched.says(deputy["name"])
    assert "por mês da cota" in watched.says(deputy["name"])
    assert "Quem pagou" in watched.says("Hotel Exemplo Nenhures")
    assert "Não faço buscas por CPF" in watched.says(CPF)


def test_the_alias_answers_in_english_until_the_chat_has_a_language(watched, deputy):
    assert "Largest vendors" in watched.says(f"/spending {deputy['name']}")
    watched.ask("/ajustes language pt")
    assert "Maiores fornecedores" in watched.says(f"/spending {deputy['name']}")


def test_the_total_the_pages_and_the_file_agree_with_the_source_to_the_cent(watched, history, deputy):
    own = history[
        (history["ideCadastro"] == deputy["id"])
        & (history["numSubCota"] == FUEL)
        & history["numMes"].between(2, 5)
    ]
    expected = sum(Decimal(str(amount)) for amount in own["vlrLiquido"])
    summary = watched.ask(f"/spending {deputy['name']} fuel feb to may")
    assert f"Total: R$ {expected:,} in {len(own)} records" in summary.plain
    page, listed = watched.ask(summary.keyboard[0][0].command), []
    while True:
        listed += re.findall(r"• R\$ ([\d,.]+)", page.plain)
        if not (following := [key for key in page.keyboard[0] if "Next" in key.label]):
            break
        page = watched.ask(following[0].command)
        assert page.in_place
    assert sum(Decimal(amount.replace(",", "")) for amount in listed) == expected
    rows = list(
        csv.DictReader(io.StringIO(watched.ask(summary.keyboard[0][1].command).file.content.decode()))
    )
    assert sum(Decimal(row["net_value"]) for row in rows) == expected
    assert {int(row["document_id"]) for row in rows} == set(own["ideDocumento"])


def test_the_pages_of_a_whole_house_hold_its_largest_rows_in_order_despite_ties(world, history):
    rows = history.assign(vlrLiquido=history["vlrLiquido"].round(-3))
    world.load("camara", expense_csv(rows))
    records = Records(world.home, world.now)
    listed = [row for page in range(1, 7) for row in receipts(records, RowsQuestion(page=page)).rows]
    assert [row["cents"] / 100 for row in listed] == rows["vlrLiquido"].nlargest(60).tolist()
    assert len({row["id"] for row in listed}) == 60


def test_the_latest_receipts_are_paged_from_the_newest_month_back(world):
    months = [month for month in range(1, 7) for _ in range(4)]
    bills = [
        {
            "numMes": str(month),
            "vlrLiquido": str(100 - place),
            "txtNumero": str(place),
            "ideDocumento": str(place + 1),
        }
        for place, month in enumerate(months)
    ]
    world.load("camara", camara(*bills))
    records = Records(world.home, world.now)
    pages = [receipts(records, RowsQuestion(page=page, is_latest_first=True)) for page in (1, 2, 3)]
    assert [row["month"] % 12 + 1 for page in pages for row in page.rows] == months[::-1]
    assert "The latest first" in world.says("/receipts fulana latest")


def test_the_csv_suits_brazilian_excel_and_runs_no_formula(world):
    world.load(
        "camara",
        camara(
            {"txtFornecedor": "=HYPERLINK(1)", "txtNumero": "+1", "vlrLiquido": "-5.5"}, {"txtCNPJCPF": CPF}
        ),
    )
    content = world.ask("/exportar fulana").file.content
    first, second = csv.DictReader(io.StringIO(content.decode("utf-8-sig")), delimiter=";")
    assert content.startswith(b"\xef\xbb\xbf")
    assert (first["fornecedor"], first["numero"], first["valor_liquido"]) == (
        "'=HYPERLINK(1)",
        "'+1",
        "-5,50",
    )
    assert re.fullmatch(r"p[0-9a-f]{12}", second["id_fornecedor"])


def test_a_repayment_is_netted_and_shown(world):
    world.load("camara", camara({}, {"vlrLiquido": "0", "vlrRestituicao": "234.5"}))
    assert (
        "Total: R$ 1.000,00 em 2 registros\n(R$ 1.234,50 publicados, menos R$ 234,50 devolvidos)"
        in world.says("/gastos fulana")
    )


def test_a_total_says_when_the_data_lack_months_of_its_period(world):
    world.load("camara", camara({}, {"numMes": "6", "ideDocumento": "2"}))
    for command in ("/gastos fulana", "/notas fulana", "/fornecedor hotel são joão"):
        assert "2 dos 4 meses" in world.says(command)
    assert " dos 4 meses" not in world.says("/gastos fulana março")


def test_a_private_person_cannot_be_searched_or_followed(world):
    world.load("camara", camara({"txtCNPJCPF": CPF, "txtFornecedor": "Maria Inventada"}))
    code = world.db.value("SELECT code FROM vendors")
    for line in (
        "/fornecedor Maria Inventada",
        "/seguir Maria Inventada",
        f"/fornecedor {code}",
        f"/seguir cnpj:{code}",
    ):
        assert "Não encontrei" in world.says(line)


def test_the_ranking_is_per_complete_month_without_leaderships_or_newcomers(world):
    def months(count, **fields):
        return [{"numMes": str(month), "ideDocumento": "0"} | fields for month in range(8 - count, 8)]

    leadership = months(7, ideCadastro="", nuDeputadoId="7", txNomeParlamentar="LIDERANÇA", vlrLiquido="9999")
    newcomer = months(5, ideCadastro="2", txNomeParlamentar="Novata", vlrLiquido="8888")
    world.load("camara", camara(*months(6, vlrLiquido="100"), *leadership, *newcomer))
    shown = world.says("/ranking")
    assert "1. Fulana de Tal (PFIC-SE): R$ 100 (3 meses)" in shown
    assert "2." not in shown.replace("2022.", "")
    assert "Não encontrei" in world.says("/gastos liderança")


def test_a_dismissed_case_leaves_that_chats_list_alone(watched, inflate):
    inflate()
    opening = watched.ask("/alertas preços").keyboard[0][0].command
    keys = [key for row in watched.ask(opening).keyboard for key in row]
    assert "descartado por você" in watched.says(
        next(key.command for key in keys if "Descartar" in key.label)
    )
    assert [opening in str(watched.ask("/alertas preços", chat).keyboard) for chat in (1, 2)] == [False, True]


def test_forget_erases_all_about_the_chat(watched, inflate, deputy):
    chat = 987_654_321
    watched.ask(f"/seguir {deputy['name']}", chat)
    inflate()
    watched.deliver()
    watched.ask(f"/caso {watched.cases()[0]['id']} checked", chat)
    assert "Apaguei" in watched.says(watched.ask("/apagar", chat).keyboard[0][0].command, chat)
    assert not any(watched.home.chats[table].count for table in ("chats", "subscriptions", "marks", "outbox"))
    assert not [file for file in watched.home.path.glob("chats.db*") if chat.to_bytes(4) in file.read_bytes()]


def crawl(world, lines, most=250):
    """Every reply to these lines, and to the buttons that they offer. `ask` checks each as Telegram would."""
    seen, replies = set(), []
    while lines and len(seen) < most:
        if (line := lines.pop(0)) not in seen and "sim" not in line.split() and "yes" not in line.split():
            seen.add(line)
            replies.append(world.ask(line, chat=len(seen)))
            lines += [key.command for row in replies[-1].keyboard for key in row[:3] if key.command][:6]
    return replies


def every_command(argument=""):
    return [
        f"/{name} {argument}"
        for name in {*commands(), *{name: command.pt for name, command in commands().items()}.values()}
    ]


def test_every_command_answers_on_an_empty_database(world):
    assert all(
        reply.text
        for reply in crawl(world, every_command() + every_command("fulana 2022") + every_command("SP"))
    )


@pytest.mark.parametrize("most", [240, pytest.param(3000, marks=pytest.mark.slow)])
def test_every_command_and_button_answers_in_both_languages(watched, deputy, most):
    lines = sorted(every_command() + every_command(deputy["name"]) + every_command(watched.cases()[0]["id"]))
    assert not [
        reply.text
        for reply in crawl(watched, lines, most)
        if re.search(r"[{}]|\bNone\b|\bnan\b", reply.plain)
    ]


def test_awkward_names_and_thin_records_stay_text(world, history, deputy):
    name = '=<b>"Café" & $x_1$ 🍕 </a> \'--'
    rows = with_bill(history, deputy["id"], LODGING, 4380)
    rows.loc[rows["txtCNPJCPF"] == rows["txtCNPJCPF"].iloc[-1], "txtFornecedor"] = name
    rows.loc[rows["ideCadastro"] == deputy["id"], "txNomeParlamentar"] = "Ana <i> $&$"
    rows = with_bill(rows, deputy["id"], FUEL, 80, ideCadastro=1, txNomeParlamentar="Única")
    rows = with_bill(
        rows, deputy["id"], FUEL, -80, ideCadastro=2, txNomeParlamentar="Credora", sgPartido="", sgUF=""
    )
    world.load("camara", expense_csv(rows).replace(b"https://example.org/notas/9", b"javascript:<9"))
    world.score()
    case = world.cases("vendor_price")[0]["id"]
    lines = [
        f"/{command} {who}" for who in ("ana", "unica", "credora", case, "café") for command in commands()
    ]
    replies = crawl(world, lines, len(lines) + 30)
    assert name in world.says(f"/caso {case}")
    assert not [reply for reply in replies if "javascript" in reply.text]
    charts = {
        reply.chart.kind: reply.chart for reply in replies if reply.chart and "$&$" in str(reply.chart.data)
    }
    assert {"monthly", "bills"} <= charts.keys()
    assert all(draw(chart).startswith(b"\x89PNG") for chart in charts.values())


@pytest.mark.parametrize("count", [8, pytest.param(200, marks=pytest.mark.slow)])
def test_nonsense_never_crashes_a_command(watched, deputy, count):
    rng = random.Random(5)
    scraps = [
        "2022",
        "1900",
        "13/2022",
        "2022-2019",
        "p0",
        "p99999",
        "SP",
        "x",
        "-",
        "'",
        '"',
        "%",
        "<b>",
        "\ud83d",
        "\0",
        "٣",
        "²",
    ]
    scraps += [
        deputy["name"],
        "camara:0",
        "c000000000",
        "11222333000181",
        "desde",
        "mar",
        "t3",
        "ipca",
        "m12-1",
        "zone",
        "minimum",
        "9" * 30,
        "a" * 4096,
    ]
    for command in commands():
        for _ in range(count):
            assert watched.ask(f"/{command} {' '.join(rng.choices(scraps, k=rng.randint(1, 4)))}").text
