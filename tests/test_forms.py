"""A file as people really save it gives the clean one's result, or a message that names the cause."""

import json
from unicodedata import normalize

import pytest

from store.errors import Refusal
from store.fetch import files
from store.months import month_of
from store.sources.alesp import roster as alesp_roster
from store.sources.camara import roster as camara_roster
from store.sources.camara import votes as camara_votes
from store.sources.cgu import sanctions
from store.sources.ipca import index
from store.sources.senado import expenses as senado_reader
from store.sources.us_house import rolls
from store.votes.ballots import Vote
from tests import registers
from tests.files import OTHER_CNPJ, alesp, alesp_portal, camara, roll, senado
from tests.houses import made_up_rows, replies_of
from tests.registers import RECEIPT_ROW, SANCTION_ROW, table

TICKET = {"ano": 2026, "mes": 2, "tipoDespesa": "PASSAGEM AÉREA - SIGEPA", "codDocumento": "1"}
TICKET |= {"dataDocumento": "2026-02-10", "nomeFornecedor": "VOEBEM"}
TICKET |= {"valorDocumento": 1290.5, "valorLiquido": 1290.5}
THEME = {"uriProposicao": "https://example.org/7", "siglaTipo": "PL", "numero": "12", "ano": "2022"}
THEME |= {"codTema": "1", "tema": "Saúde"}
VOTE = {"id": "7-1", "data": "2026-03-18", "dataHoraRegistro": "2026-03-18T17:12:30", "siglaOrgao": "PLEN"}
VOTE |= {"aprovacao": "1", "votosSim": "0", "votosNao": "0", "votosOutros": "0", "descricao": "Aprovado."}


def utf8(row, *changes):
    return table(row, *changes, encoding="utf-8")


def ticket_page(rel="self", **changes):
    link = {"rel": rel, "href": "https://example.org/api/v2/deputados/900001/despesas"}
    return json.dumps({"dados": [TICKET | changes], "links": [link]}).encode()


def alesp_list(**changes):
    deputy = {"matricula": 300001, "nomeParlamentar": "José Exemplo", "siglaPartido": "PT", "situacao": "EXE"}
    return json.dumps({"deputados": [deputy | changes, deputy | {"matricula": 300002}]}).encode()


def load_alego(world, day):
    *_, reply = replies_of("alego", made_up_rows("alego", members=1, months=[9])).values()
    reply = json.loads(reply)
    for group in reply["grupos"][:-1]:
        group["subgrupos"][0]["lancamentos"][0]["fornecedor"]["data"] = day
    world.load("alego", json.dumps(reply).encode())
    return {row["day"] for row in world.rows()}


def gifts(world):
    sql = "SELECT content ->> '$.first_day', content ->> '$.last_day', content ->> '$.election' FROM entries"
    return world.db.execute(f"{sql} WHERE content ->> '$.cents'").fetchall()


# Text


def test_an_xml_saved_in_utf8_is_not_read_by_the_declaration_that_it_kept():
    content = alesp({"Tipo": "A", "Fornecedor": "JOSÉ"}).replace(b"UTF-8", b"windows-1252")
    assert files.to_utf8(content) == content


@pytest.mark.parametrize(
    "name", ["\x1b[32mJOSÉ EXEMPLO\x1b[0m", normalize("NFD", "JOSÉ EXEMPLO"), "JOSÉ\xa0EXEMPLO\0"]
)
def test_what_cannot_be_seen_in_a_name_makes_no_second_senator_or_vendor(world, name):
    content = senado({"FORNECEDOR": "JOSÉ EXEMPLO"}, {"SENADOR": "NAME", "FORNECEDOR": "NAME"})
    world.load("senado", content.decode("cp1252").replace("NAME", name).encode())
    assert world.rows("legislator, vendor_name") == [{"legislator": 1, "vendor_name": "JOSÉ EXEMPLO"}] * 2


def test_accents_saved_apart_do_not_hide_what_a_payment_was_for(world):
    content = senado({"DETALHAMENTO": "Combustível"}).decode("cp1252")
    world.load("senado", normalize("NFD", content).encode())
    assert world.rows("purpose") == [{"purpose": "fuel"}]


def test_names_without_a_letter_are_not_joined_into_one_senator(world):
    with pytest.raises(Refusal, match=r"row 1: the name '\?\?\?' tells no member"):
        world.load("senado", senado({"SENADOR": "???"}, {"SENADOR": "-"}))


@pytest.mark.parametrize("spell", ["{}.".format, lambda code: "".join(chr(ord(c) + 0xFEE0) for c in code)])
def test_a_code_is_the_same_with_a_full_stop_or_in_wide_letters(world, spell):
    world.load("camara", camara({"sgUF": spell("SE"), "sgPartido": spell("PFIC")}))
    assert world.db.execute("SELECT state, party FROM legislators").fetchall() == [("SE", "PFIC")]
    assert len(alesp_roster.read(alesp_list(situacao=spell("EXE"))).members) == 2
    deputy = {"id": 900001, "nome": "Fulana de Tal", "siglaUf": spell("SE"), "idLegislatura": 57}
    assert camara_roster.read(json.dumps([deputy]).encode()).members[0].state == "SE"
    world.load("camara-votes", utf8(THEME, {"siglaTipo": spell("PL")}))
    assert world.db.column("SELECT bill FROM bill_themes") == ["PL 12/2022"]
    assert rolls.read(roll(5, [spell("Yea")])).ballots[0].vote == Vote.YES


def test_a_houses_list_gives_a_party_one_spelling(world):
    members = [{"id": 4001, "nome": "Aurora Mineira", "partido": "pfic."}]
    world.load("almg", json.dumps({"list": members}).encode())
    assert world.db.column("SELECT party FROM roll_entries") == ["PFIC"]


def test_a_pages_link_is_known_in_any_letter_case(world):
    world.load("camara-tickets", ticket_page(rel="Self "))
    assert world.rows("cents") == [{"cents": 129050}]


# Dates


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace(b'";"', b'","'),
        lambda text: text.replace(b'";"', b"\t").replace(b'"', b""),
        lambda text: b"sep=;\r\n" + text,
        lambda text: text.replace(b"09/10/2022", b"2022-10-09"),
        lambda text: text.replace(b"09/10/2022", b"10/09/2022").replace(b"15/03/2022", b"03/15/2022"),
    ],
    ids=["commas", "tabs", "sep line", "ISO", "month first"],
)
def test_the_senados_file_keeps_its_own_date_however_it_is_saved(resave):
    assert senado_reader.read(files.to_utf8(resave(senado({})))).published == "2022-10-09"


@pytest.mark.parametrize(
    "moment", ["2026-08-31T23:00:00.000-04:00", "2026-09-02T01:00:00Z", "2026-09-01T08:30:00+0530"]
)
def test_a_moment_in_another_zone_falls_on_brasilias_day(world, moment):
    assert load_alego(world, moment) == {"2026-09-01"}
    world.load("camara", camara({"datEmissao": moment}))
    assert world.rows("day")[-1] == {"day": "2026-09-01"}


def test_midnight_in_any_zone_is_only_a_date(world):
    assert load_alego(world, "2026-09-01T00:00:00Z") == {"2026-09-01"}


@pytest.mark.parametrize("moment", ["46099,717014", "3/18/26 5:12:30 PM", "2026-03-18T20:12:30Z"])
def test_a_vote_keeps_its_second_in_any_spelling(moment):
    [sheet] = camara_votes.SOURCE.datasets[0].read(utf8(VOTE, {"dataHoraRegistro": moment}))
    assert sheet.roll_calls["held_at"].tolist() == ["2026-03-18 17:12:30"]


def test_a_day_that_no_calendar_has_is_refused(world):
    votes = table(VOTE, {"data": "2022-02-31"})
    for source, content in (("camara-votes", votes), ("camara", camara({"datEmissao": "2022-02-31"}))):
        with pytest.raises(Refusal, match="row 1: the date '2022-02-31' is not a date"):
            world.load(source, content)


@pytest.mark.parametrize("days", [("9/5/2018", "9/25/2018"), ("5 Sep 2018", "25 Sep 2018")])
def test_a_campaigns_dates_are_read_as_a_spreadsheet_respells_them(world, days):
    world.load("campaigns", table(RECEIPT_ROW, *({"DT_RECEITA": day} for day in days)))
    assert gifts(world) == [("2018-09-05", "2018-09-25", 2018)]


def test_a_replys_dates_are_read_month_first_where_they_show_it(world):
    assert load_alego(world, "9/25/2026") == {"2026-09-25"}


def test_a_sanctions_dates_are_read_in_the_order_that_any_of_them_shows():
    dates = {"DATA INÍCIO SANÇÃO": "2/1/2021", "DATA FINAL SANÇÃO": "2/25/2022"}
    rows = sanctions.read(utf8(SANCTION_ROW, dates)).rows
    assert rows[["since", "until"]].to_numpy().tolist() == [["2021-02-01", "2022-02-25"]]


def test_a_respelt_date_that_could_be_either_day_is_refused(world):
    status = {"id": 900001, "descricaoStatus": "Entrada - Posse", "idLegislatura": 57}
    for source, content in [
        ("sanctions", table(SANCTION_ROW, {"DATA INÍCIO SANÇÃO": "2/1/2021"})),
        ("campaigns", table(RECEIPT_ROW, {"DT_RECEITA": "9/5/2018"})),
        ("rosters", json.dumps([status | {"dataHora": "2/3/2023 10:00"}]).encode()),
    ]:
        with pytest.raises(Refusal, match="is ambiguous: day or month first"):
            world.load(source, content)


@pytest.mark.parametrize("spelling", ["{}/1/2022", "1/{}/2022", "01.0{}.2022"])
def test_ipcas_months_are_known_by_their_first_day(spelling):
    lines = ["data;valor", *(f"{spelling.format(month)};1,00" for month in (1, 2, 3))]
    assert max(index.read("\n".join(lines).encode())) == month_of(2022, 3)


# Numbers


def test_a_json_number_with_an_exponent_is_read_where_it_has_all_its_digits(world):
    world.load("camara-tickets", ticket_page().replace(b"1290.5", b"1.2905E+03"))
    assert world.rows("cents") == [{"cents": 129050}]


@pytest.mark.parametrize("year", ["2.018", "2,018", "2\xa0018"])
def test_an_elections_year_may_have_a_thousands_separator(world, year):
    world.load("campaigns", table(RECEIPT_ROW, {"AA_ELEICAO": year}))
    assert gifts(world) == [("2018-09-05", "2018-09-05", 2018)]


@pytest.mark.parametrize(
    "cpf", ["11,144,477,735", "11\xa0144\xa0477\xa0735", "11144477735,0", "１１１４４４７７７３５"]
)
def test_a_candidates_cpf_shown_as_a_number_makes_no_second_candidate(world, cpf):
    world.load("campaigns", utf8(RECEIPT_ROW, {}, {"NR_CPF_CANDIDATO": cpf}))
    sql = "SELECT content ->> '$.cents' FROM entries WHERE content ->> '$.cents'"
    assert world.db.column(sql) == [300_000]


def test_a_candidates_cpf_with_an_exponent_is_refused_and_not_shown(world):
    with pytest.raises(Refusal, match=r"row 1: the cpf '\*\*\*E\+10' may have lost its digits"):
        world.load("campaigns", table(RECEIPT_ROW, {"NR_CPF_CANDIDATO": "1.1144477735E+10"}))


@pytest.mark.parametrize(
    ("source", "content"),
    [
        ("campaigns", table(RECEIPT_ROW, {"NR_CPF_CANDIDATO": "#DIV/0!"})),
        ("camara", camara({"txtCNPJCPF": "########"})),
        ("camara", camara({"numSubCota": "#REF!"})),
        ("senado", senado({"COD_DOCUMENTO": "#N/D"})),
        ("senado", senado({"SENADOR": "#N/D"})),
        ("senado", senado({"TIPO_DESPESA": "#NOME?"})),
        ("camara-votes", table(VOTE, {"id": "#VALUE!"})),
        ("campaigns", table(RECEIPT_ROW, {"CD_CARGO": "#N/A"})),
        ("sanctions", table(SANCTION_ROW, {"DATA FINAL SANÇÃO": "########"})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_spreadsheets_error_is_never_taken_for_a_value_or_a_blank(world, source, content):
    with pytest.raises(Refusal, match=r"row 1: .* is a spreadsheet's error"):
        world.load(source, content)


@pytest.mark.parametrize(
    ("source", "content"),
    [
        ("rosters", alesp_list(matricula="n/a")),
        ("staff", registers.staff({"codGrupo": "n/a"})),
        ("camara-votes", table(THEME, {"numero": "n/a"})),
        ("ipca", b"data;valor\n01/01/2022;0,54\n01/02/2022;n/a\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_word_in_place_of_a_number_is_refused(world, source, content):
    with pytest.raises(Refusal, match=r"row \d: .* 'n/a' is not"):
        world.load(source, content)


def test_a_fall_in_prices_with_a_typographic_minus_is_not_left_out():
    levels = index.read("data;valor\n01/01/2022;0\n01/02/2022;−0,50\n".encode())
    assert levels[month_of(2022, 2)] == pytest.approx(0.995)


# The table around the rows


@pytest.mark.parametrize("label", ["Total", '"TOTAL GERAL"', "Soma:"])
def test_a_row_of_totals_under_the_table_is_no_expense(world, label):
    content = camara({}, {"txtCNPJCPF": OTHER_CNPJ})
    width = content.partition(b"\n")[0].count(b";")
    world.load("camara", content + f"{label}{';' * (width - 1)};R$ 2.469,00\r\n{';' * width}\r\n".encode())
    assert world.rows("cents") == [{"cents": 123450}] * 2


def test_a_last_row_whose_vendor_is_called_total_is_kept(world):
    header = "FORNECEDOR;ANO;MES;SENADOR;TIPO_DESPESA;CNPJ_CPF;DOCUMENTO;DATA;VALOR_REEMBOLSADO"
    world.load("senado", f"{header}\nTOTAL;2022;3;JOSÉ EXEMPLO;Locomoção;;1;15/03/2022;165\n".encode())
    assert world.rows("vendor_name") == [{"vendor_name": "TOTAL"}]


def test_a_last_field_whose_second_line_says_total_is_kept(world):
    header = "ANO;MES;SENADOR;TIPO_DESPESA;CNPJ_CPF;DOCUMENTO;DATA;FORNECEDOR;VALOR_REEMBOLSADO"
    world.load("senado", f'{header}\n2022;3;JOSÉ EXEMPLO;Locomoção;;1;15/03/2022;"POSTO\nTOTAL";165'.encode())
    assert world.rows("vendor_name, cents") == [{"vendor_name": "POSTO TOTAL", "cents": 16500}]


# Messages


@pytest.mark.parametrize(
    ("source", "content", "cause"),
    [
        ("alesp", b"```json\n" + alesp_portal({}) + b"\n```", "begins with a Markdown code fence"),
        ("rosters", b"// saved on Monday\n" + alesp_list(), "begins with a comment"),
        ("campaigns", b"", "the file is empty"),
        ("campaigns", table(RECEIPT_ROW, {}).replace(b"SG_UF", b"X"), "lacks the column SG_UF"),
        ("camara-votes", table(THEME, {"tema": ""}), "gives no bill a theme"),
        ("camara-tickets", ticket_page(valorLiquido="n/a"), "upload0: row 1: the net value"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_what_is_wrong_with_it(world, source, content, cause):
    with pytest.raises(Refusal, match=cause):
        world.load(source, content)


def test_broken_json_is_never_quoted(world):
    for shift in range(2):  # The parser's excerpt may begin in the middle of a letter.
        content = alesp_portal({"fornecedor": "NAME", "valor": float("nan")})
        with pytest.raises(Refusal, match="the JSON is broken") as refusal:
            world.load("alesp", content.replace(b"NAME", ("ã" * 30 + "Privado" + "." * shift).encode()))
        assert "Privado" not in str(refusal.value)
