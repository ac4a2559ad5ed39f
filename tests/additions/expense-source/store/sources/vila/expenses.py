from store.expenses.diff import Identity
from store.fetch import amounts, dates, values
from store.fetch.tables import Columns, read_table
from store.sources.expenses import ExpenseSource
from store.sources.sheets import sheet

COLUMNS = Columns({name: name for name in ("ano", "mes", "id", "nome", "cnpj", "fornecedor", "valor")})


def read(text):
    table = read_table(text, COLUMNS)
    return sheet(
        "vila",
        account=values.numeric_ids(table["id"]),
        name=table["nome"],
        state="SP",
        month=dates.months(table["ano"], table["mes"]),
        code="1",
        tax_id=table["cnpj"],
        vendor_name=table["fornecedor"],
        cents=amounts.cents(table["valor"]),
    )


SOURCE = ExpenseSource(
    name="vila",
    house="vila",
    title={"pt": "Vila Exemplo", "en": "Vila Exemplo"},
    credit={"pt": "de Vila Exemplo", "en": "Vila Exemplo"},
    urls=["https://vila.example/{year}.csv"],
    read=read,
    identity=Identity(
        anchor="vendor", anchored=["month", "legislator"], loose=["month", "legislator", "cents"]
    ),
)
