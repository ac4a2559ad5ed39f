"""The portals of the assemblies and the council, answering from a list of rows, made up or real."""

import csv
import json
import random
import tarfile
from collections import defaultdict
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

from store.facts import HOUSES
from store.fetch.tax_ids import format_cnpj, with_check_digits
from tests.data import DATA

NEW_HOUSES = ("almg", "alego", "alepe", "cmsp")
MONTH_NAMES = "Janeiro Fevereiro MarÃ§o Abril Maio Junho Julho Agosto Setembro Outubro Novembro Dezembro"
LABELS = {
    "almg": [
        "Combustível e lubrificante",
        "Locação e fretamento de veículos",
        "Divulgação da atividade parlamentar",
    ],
    "alego": ["Veículos", "Locação ou fretamento", "Divulgação de atividade parlamentar"],
    "alepe": ["1", "2", "5"],
    "cmsp": ["COMBUSTIVEL", "LOCAÇÃO DE VEÍCULOS", "ELABORAÇÃO/MANUTENÇAO DE SITE/HOSPEDAGEM"],
}
FIRST_NAMES = ["Aurora", "Benício", "Celina", "Damião", "Eulália", "Firmino", "Graça", "Horácio"]
SURNAMES = {"almg": "Mineiro", "alego": "Goiano", "alepe": "Recifense", "cmsp": "Paulistano"}


@dataclass(frozen=True)
class Row:
    account: int
    name: str
    party: str
    year: int
    month: int
    label: str
    tax_id: str
    vendor: str
    day: str
    cents: int
    refused_cents: int = 0
    number: str = ""

    @property
    def paid(self):
        return self.cents / 100

    @property
    def claimed(self):
        return (self.cents + self.refused_cents) / 100


def total(rows):
    return sum(row.cents for row in rows)


def made_up_rows(house, members=3, months=range(1, 7), year=2026, seed=0):
    """Each member pays the same three vendors every month."""
    chance = random.Random(seed)
    cnpjs = with_check_digits([f"{71_000_000 + number}0001" for number in range(3)])
    vendors = list(
        zip(LABELS[house], cnpjs, ["Posto Exemplo", "Locadora Exemplo", "Agência Exemplo"], strict=True)
    )
    return [
        Row(
            account=4001 + member,
            name=f"{FIRST_NAMES[member]} {SURNAMES[house]}",
            party=["PT", "PL"][member % 2],
            year=year,
            month=month,
            label=label,
            tax_id=cnpj,
            vendor=vendor,
            day=f"{year}-{month:02}-{chance.randint(1, 28):02}",
            cents=chance.randint(90_000, 130_000),
            number=str(chance.randint(1, 999_999)),
        )
        for member in range(members)
        for month in months
        for label, cnpj, vendor in vendors
    ]


def real_rows(house, data=DATA):
    """The archives have no invoice numbers. Where they lack the portal's ids, members are numbered here."""
    if house == "cmsp":
        with (data / "houses/cmsp/debitos-2023.csv").open(encoding="utf-8") as table:
            return [_council_row(row) for row in csv.DictReader(table)]
    with tarfile.open(data / f"houses/{house}/rows.tar.xz") as archive:
        files = {
            one.name.split("/")[-1]: json.load(archive.extractfile(one)) for one in archive if one.isfile()
        }
    rows = []
    for place, member in enumerate(files["deputados.json"], 1):
        account = int(member["politicoId"].removeprefix("almg-")) if house == "almg" else place
        rows += [_assembly_row(account, member, note) for note in files[f"{member['politicoId']}.json"]]
    return rows


def _council_row(row):
    return Row(
        account=int(row["Chave"]),
        name=row["VEREADOR"],
        party="",
        year=int(row["ANO"]),
        month=int(row["MES"]),
        label=row["DESPESA"],
        tax_id=row["CNPJ"],
        vendor=row["FORNECEDOR"],
        day="",
        cents=round(float(row["VALOR"]) * 100),
    )


def _assembly_row(account, member, note):
    cents = round(note["valor"] * 100)
    return Row(
        account=account,
        name=member["nome"],
        party=member["partido"],
        year=note["ano"],
        month=note["mes"],
        label=note["categoria"].removeprefix("Rubrica "),
        tax_id=note["fornecedor"]["cnpjCpf"],
        vendor=note["fornecedor"]["nome"],
        day=note["data"],
        cents=cents,
        refused_cents=round(note.get("valorApresentado", note["valor"]) * 100) - cents,
    )


def _grouped(rows, key):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def _by_month(rows):
    return _grouped(rows, lambda row: (row.account, row.year, row.month))


def _members(rows):
    return [
        {"id": account, "nome": own[0].name, "partido": own[0].party}
        for account, own in _grouped(rows, lambda row: row.account).items()
    ]


def _punctuated(tax_id):
    return format_cnpj(tax_id) if len(tax_id) == 14 and tax_id.isdigit() else tax_id


def almg_replies(rows):
    def stamp(day):
        return {"@class": "sql-timestamp", "$": day}

    def of_month(row):
        return {"idDeputado": row.account, "dataReferencia": stamp(f"{row.year}-{row.month:02}-01")}

    def note(row):
        paid = {"valorReembolsado": row.paid, "valorDespesa": row.claimed, "descDocumento": row.number}
        return (
            of_month(row)
            | paid
            | {"dataEmissao": stamp(row.day), "cpfCnpj": row.tax_id, "nomeEmitente": row.vendor}
        )

    api = "/dadosabertos.almg.gov.br/api/v2"
    claims = f"{api}/prestacao_contas/verbas_indenizatorias/deputados"
    members, closed = _members(rows), defaultdict(list)
    replies = {
        f"{api}/deputados/em_exercicio": {"list": members[1:]},
        f"{api}/legislaturas/20/deputados/que_exerceram_mandato": {"listaDeputado": members[:1]},
    }
    for (account, year, month), own in _by_month(rows).items():
        closed[account].append(of_month(own[0]))
        replies[f"{claims}/{account}/datas"] = {"listaFechamentoVerba": closed[account]}
        categories = [
            of_month(own[0])
            | {
                "descTipoDespesa": label,
                "valor": total(notes) / 100,
                "listaDetalheVerba": list(map(note, notes)),
            }
            for label, notes in _grouped(own, lambda row: row.label).items()
        ]
        replies[f"{claims}/{account}/{year}/{month}"] = {"list": categories}
    return replies


def alego_replies(rows):
    def note(row):
        vendor = {"nome": row.vendor, "cnpj_cpf": _punctuated(row.tax_id), "numero": row.number}
        paid = {"valor_apresentado": str(row.claimed), "valor_indenizado": str(row.paid)}
        return {"fornecedor": vendor | paid | {"data": f"{row.day}T00:00:00.000-03:00"}}

    api, replies = "/transparencia.al.go.leg.br/api/transparencia/verbas_indenizatorias", {}
    for (year, month), own in _grouped(rows, lambda row: (row.year, row.month)).items():
        replies[f"{api}/deputados?ano={year}&mes={month}"] = _members(own)
    for (account, year, month), own in _by_month(rows).items():
        groups = [
            {
                "descricao": f"{place:02} -  {label.upper()} ",
                "valor_indenizado": str(total(notes) / 100),
                "subgrupos": [{"descricao": "1 - GERAL", "lancamentos": list(map(note, notes))}],
            }
            for place, (label, notes) in enumerate(_grouped(own, lambda row: row.label).items(), 1)
        ]
        groups.append({"descricao": "24 - OUTRO GRUPO", "valor_indenizado": 0, "subgrupos": []})
        reply = {"ano": year, "mes": month, "deputado": _members(own)[0], "grupos": groups}
        replies[f"{api}/exibir?ano={year}&deputado_id={account}&mes={month}"] = reply
    return replies


def alepe_replies(rows):
    def amount(cents):
        return f"{cents / 100:.2f}".rstrip("0").rstrip(".").replace(".", ",")

    def note(place, row):
        day = "/".join(reversed(row.day.split("-")))
        vendor = {"cnpj": row.tax_id, "empresa": row.vendor.lower()}
        return {
            "rubrica": int(row.label),
            "sequencial": place,
            "data": day,
            "valor": amount(row.cents),
        } | vendor

    api, months = "/www.alepe.pe.gov.br/servicos/transparencia", defaultdict(list)
    gone = [{"id": "9001", "nome": "Deputado de Outros Tempos", "partido": "PFL"}]
    replies = {f"{api}/dep/deputados.php?leg=-16": gone + _members(rows)}
    for (account, year, month), own in _by_month(rows).items():
        months[account, year].append({"mes": str(month)})
        replies[f"{api}/adm/verbaindenizatoria-dep-meses.php?ano={year}&dep={account}"] = months[
            account, year
        ]
        docid = f"{account}{year % 100}{month:02}"
        claim = {
            "docid": docid,
            "tipo": "P",
            "ano": year,
            "deputado": own[0].name,
            "total": amount(total(own)),
        }
        claim["mes"] = MONTH_NAMES.split()[month - 1]
        replies[f"{api}/adm/verbaindenizatoria.php?ano={year}&dep={account}&mes={month}"] = [claim]
        notes = [note(place, row) for place, row in enumerate(own, 1)]
        replies[f"{api}/adm/verbaindenizatorianotas.php?docid={docid}"] = notes
    return replies


def cmsp_replies(rows):
    def debit(row):
        member = {"Chave": row.account, "VEREADOR": row.name.upper(), "ANO": row.year, "MES": row.month}
        vendor = {"CNPJ": _punctuated(row.tax_id), "FORNECEDOR": row.vendor}
        return member | vendor | {"DESPESA": row.label, "VALOR": row.paid}

    def councillor(key, member):
        spell = {"inicio": "2021-01-01T00:00:00", "fim": None, "partido": {"sigla": member["partido"]}}
        return {"chave": key, "nome": member["nome"].upper(), "mandatos": [spell], "filiacoes": [spell]}

    service = "/sisgvconsulta.saopaulo.sp.leg.br/ws/Servicos.asmx"
    roster = [councillor(key, member) for key, member in enumerate(_members(rows), 4002)]
    replies = {"/splegisws.saopaulo.sp.leg.br/ws/ws2.asmx/VereadoresCMSPJSON": roster}
    for (year, month), own in _grouped(rows, lambda row: (row.year, row.month)).items():
        address = f"{service}/ObterDebitoVereadorJSON?ano={year}&mes={month}"
        debits = list(map(debit, own))
        replies[address] = debits if month % 2 else f"<string>{escape(json.dumps(debits))}</string>"
    return replies


def replies_of(house, rows):
    """By their addresses on a mirror, with the query in alphabetical order."""
    write = {"almg": almg_replies, "alego": alego_replies, "alepe": alepe_replies, "cmsp": cmsp_replies}[
        house
    ]
    return {
        address: (reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)).encode()
        for address, reply in write(rows).items()
    }


class HousePortal:
    """One house on the portal, with a log of its requests and a way to spoil some."""

    def __init__(self, portal, house, rows):
        self.portal, self.house = portal, house
        self.asked, self.spoil = [], lambda request, address: False
        self.publish(rows)

    def publish(self, rows):
        self.rows, self.replies = rows, replies_of(self.house, rows)
        self.portal.files |= {address.partition("?")[0]: self._serve for address in self.replies}

    def _serve(self, request):
        parts = urlsplit(request.path)
        query = "&".join(
            f"{name}={given}" for name, given in sorted(parse_qsl(parts.query)) if name != "formato"
        )
        address = f"{parts.path}?{query}" if query else parts.path
        self.asked.append(address)
        if not self.spoil(request, address):
            is_wrong_method = ("ObterDebito" in address) != (request.command == "POST")
            request.answer(405 if is_wrong_method else 200, self.replies.get(address, b"[]"))

    def make_unsteady(self, one_in):
        """Some requests get a 429, some are dropped, and some are cut short."""

        def spoil(request, address):
            turn = len(self.asked) % (3 * one_in)
            if turn == 0:
                request.answer(429, b"<html>", {"Retry-After": "0"})
            elif turn == 2 * one_in:
                request.answer(200, b'[{"', {"Content-Length": "900"})
            return turn % one_in == 0

        self.spoil = spoil


def paid_to_the_house(house, row):
    return replace(row, tax_id=HOUSES[house].own_cnpjs[0], vendor="A PRÓPRIA CASA")
