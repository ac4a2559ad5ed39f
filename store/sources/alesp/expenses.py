"""São Paulo's state assembly: the yearly XML, and the new portal's JSON.

A row is one month's sum for a deputy, category and vendor, and it grows in place.
"""

from store.expenses.diff import Identity
from store.fetch import amounts, dates, values
from store.fetch.files import Content, first_character
from store.fetch.tables import Columns, read_table
from store.sources.alesp.roster import ROSTER
from store.sources.expenses import ExpenseSource
from store.sources.sheets import Sheet, sheet

COLUMNS = Columns(
    {
        "year": "Ano",
        "month": "Mes",
        "registration": "Matricula",
        "name": "Deputado",
        "category": "Tipo",
        "value": "Valor",
        "tax_id": "CNPJ",
        "cpf": "CPF",
        "vendor_name": "Fornecedor",
    },
    optional=("tax_id", "cpf"),
)


def read(text: Content) -> Sheet:
    table = read_table(text, COLUMNS, record="despesa")
    category = table["category"]
    if (unlettered := ~category.str.match(r"[A-Za-z]\s*(?:[-–]|$)")).any():
        values.refuse(category, unlettered, 'does not begin with its letter, as in "A - COMBUSTÍVEIS"')
    return sheet(
        "alesp",
        "json" if first_character(text) in (b"{", b"[") else "xml",
        account=values.numeric_ids(table["registration"]),
        name=table["name"],
        state="SP",
        month=dates.months(table["year"], table["month"]),
        code=category.str.slice(0, 1).str.upper(),
        tax_id=table["tax_id"].where(table["tax_id"] != "", table["cpf"]),
        vendor_name=table["vendor_name"],
        cents=amounts.cents(table["value"]),
    )


SOURCE = ExpenseSource(
    name="alesp",
    house="alesp",
    title={"pt": "ALESP", "en": "ALESP"},
    credit={"pt": "da ALESP", "en": "ALESP"},
    year_pattern=r'"ano"\s*:\s*"?{year}',
    urls=[
        "https://www.al.sp.gov.br/repositorioDados/deputados/despesas_gabinetes_{year}.xml",
        "https://www3.al.sp.gov.br/repositorio/dados-abertos/output/json/despesas.json",
    ],
    read=read,
    identity=Identity(
        anchor="vendor",
        anchored=["month", "legislator", "code"],
        loose=["month", "legislator", "code", "vendor_name"],
    ),
    stale_days=60,
    roster=ROSTER,
)
