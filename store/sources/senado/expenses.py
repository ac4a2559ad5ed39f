"""The Senado's CEAPS: its current service (JSON or CSV), and its older CSV."""

import re
from functools import partial

import pandas as pd

from store.expenses.diff import Identity
from store.fetch import amounts, dates, values
from store.fetch.files import Content
from store.fetch.tables import Columns, read_table
from store.people.names import key_of_name
from store.sources.expenses import ExpenseSource
from store.sources.senado.roster import ROSTER
from store.sources.sheets import Sheet, sheet
from store.text import fold

COLUMNS = Columns(
    {
        "year": "ANO",
        "month": "MES",
        "name": "SENADOR|NOME_SENADOR",
        "senator_id": "COD_SENADOR",
        "category": "TIPO_DESPESA",
        "tax_id": "CNPJ_CPF|CPF_CNPJ_FORNECEDOR|cpfCnpj",
        "vendor_name": "FORNECEDOR|NOME_FORNECEDOR",
        "number": "DOCUMENTO",
        "date": "DATA",
        "details": "DETALHAMENTO",
        "value": "VALOR_REEMBOLSADO",
        "document_id": "COD_DOCUMENTO|ID",
    },
    optional=("senator_id", "document_id", "details"),
)
# One category holds all travel. What a row was for is only in its free text, which names private people
# and is never stored; the first of these tags that it fits is.
_TRAVEL = "locomocao"
_AIRCRAFT = r"aeronave|avia[cç][aã]o|avi[aã]o|helic[oó]ptero|t[aá]xi a[eé]reo|avgas|jet.?a"
_FUEL = r"combust[ií]ve|gasolina|diesel|etanol|querosene|abastec|avgas"
_PURPOSES = {
    "aircraft_fuel": [_FUEL, _AIRCRAFT],
    "aircraft_hire": [r"fretamento|loca[cç][aã]o|aluguel|t[aá]xi a[eé]reo", _AIRCRAFT],
    "fuel": [_FUEL],
    "vehicle_hire": [r"loca[cç][aã]o|aluguel", r"ve[ií]culo|carro|autom[oó]vel"],
    "lodging": [r"hosped|hotel|pernoite"],
    "meals": [r"alimenta|refei[cç]|almo[cç]o|jantar|lanche"],
    "taxi": [r"t[aá]xi|uber|aplicativo|ped[aá]gio|estacionamento"],
}
_UPDATED = re.compile(rb'ULTIMA ATUALIZACAO[" ]*[;,\t|][" ]*([^";,\t|\r\n]+)', re.IGNORECASE)
_TITLE_BYTES = 500
_RECORD_START = re.compile(rb'(?<=\n)(?="\d{4}";"\d\d?";")')
_WELL_QUOTED = re.compile(rb'"[^"]*+(?:""[^"]*+)*+"(?:;"[^"]*+(?:""[^"]*+)*+")*+[\s;"]*')


def read(text: Content) -> Sheet:
    records = _RECORD_START.split(text[:])
    table = read_table(b"".join(map(_escape_quotes, records)), COLUMNS)
    month = dates.months(table["year"], table["month"])
    day = dates.days(table["date"], month)
    for key in ("name", "category"):
        values.check_has_no_error_cell(table[key])
    amounts.check_ids_are_no_amounts(table["value"], table["document_id"])
    code = values.per_value(table["category"], lambda label: fold(label).partition(" ")[0])
    return sheet(
        "senado",
        " ".join(["csv", *sorted(table.attrs["found"] & {"senator_id", "document_id"})]),
        _published(text, table["date"], day),
        account=values.per_value(table["name"], key_of_name),
        alias=values.numeric_ids(table["senator_id"]),
        name=table["name"],
        month=month,
        code=code,
        tax_id=table["tax_id"],
        vendor_name=table["vendor_name"],
        number=table["number"],
        day=day,
        cents=amounts.cents(table["value"]),
        document=values.identifiers(table["document_id"]),
        purpose=_purposes(table["details"].where(code == _TRAVEL, "")),
    )


def _published(text: Content, written: pd.Series, read: pd.Series) -> str:
    """The day in the older CSV's title. It is month first only where the rows' dates were read so."""
    updated = _UPDATED.search(text, 0, _TITLE_BYTES)
    if not updated:
        return ""
    is_day_first = (values.per_value(written, partial(dates.day_of, day_first=True)) == read).all()
    return dates.day_of(updated[1].decode(errors="replace"), day_first=bool(is_day_first))


def _purposes(details: pd.Series) -> pd.Series:
    places, distinct = pd.factorize(details)
    texts = pd.Series(distinct, dtype=str).str.lower()
    purposes = pd.Series("", texts.index, dtype=str)
    for purpose, patterns in _PURPOSES.items():
        fits = purposes == ""
        for pattern in patterns:
            fits &= texts.str.contains(pattern)
        purposes[fits] = purpose
    return purposes.take(places).set_axis(details.index)


def _escape_quotes(record: bytes) -> bytes:
    """The older CSV leaves quotes inside fields unescaped, so there only `";"` parts two fields."""
    body = record.rstrip()
    if not re.match(rb'"\d{4}";"', body) or not body.endswith(b'"') or _WELL_QUOTED.fullmatch(body):
        return record
    fields = [field.replace(b'"', b'""') for field in body[1:-1].split(b'";"')]
    return b'"' + b'";"'.join(fields) + b'"\n'


SOURCE = ExpenseSource(
    name="senado",
    house="senado",
    title={"pt": "Senado", "en": "Senado"},
    credit={"pt": "do Senado", "en": "the Senado"},
    urls=[
        "https://adm.senado.gov.br/adm-dadosabertos/api/v1/senadores/despesas_ceaps/{year}",
        "https://www.senado.leg.br/transparencia/LAI/verba/despesa_ceaps_{year}.csv",
    ],
    read=read,
    reader_version=2,
    identity=Identity(anchor="document", anchored=[], loose=["legislator", "month", "code", "number", "day"]),
    stale_days=21,
    roster=ROSTER,
)
