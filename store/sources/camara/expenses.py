"""The Câmara dos Deputados' yearly CEAP file, in any of its four layouts."""

import pandas as pd

from store.expenses.diff import Identity
from store.fetch import amounts, dates, values
from store.fetch.files import Content
from store.fetch.tables import Columns, read_table
from store.labels import as_text
from store.months import year_of
from store.sources.expenses import ExpenseSource
from store.sources.sheets import Sheet, sheet

# The passenger's name is never read, and only a keyed hash of the deputy's CPF is kept.
COLUMNS = Columns(
    {
        "name": "txNomeParlamentar",
        "deputy_id": "ideCadastro",
        "cpf": "cpf",
        "account_id": "nuDeputadoId",
        "state": "sgUF",
        "party": "sgPartido",
        "category": "numSubCota",
        "vendor_name": "txtFornecedor",
        "tax_id": "txtCNPJCPF",
        "number": "txtNumero",
        "document_type": "indTipoDocumento",
        "date": "datEmissao",
        "face_value": "vlrDocumento",
        "deduction": "vlrGlosa",
        "net_value": "vlrLiquido",
        "repayment": "vlrRestituicao",
        "month": "numMes",
        "year": "numAno",
        "instalment": "numParcela",
        "route": "txtTrecho",
        "document_id": "ideDocumento",
        "url": "urlDocumento",
    },
    optional=("url", "deduction", "cpf"),
    repeating=(
        *("name", "deputy_id", "cpf", "account_id", "state", "party"),
        *("category", "vendor_name", "tax_id", "document_type", "route"),
        *("date", "month", "year", "instalment", "deduction", "repayment"),
    ),
)
_RECEIPTS = "https://www.camara.leg.br/cota-parlamentar/"
_ISSUED_BY_THE_HOUSE = ["996", "998", "999"]
_ELECTRONIC_INVOICE = "4"
_LEADERSHIP = "l"  # Before the id of an account that is no deputy's.
_MOST_INSTALMENTS = 99_999


def read(text: Content) -> Sheet:
    table = read_table(text, COLUMNS)
    # A column is popped where it is last needed, so that its text is freed before the next is converted.
    deputy = values.numeric_ids(table.pop("deputy_id"))
    account = values.numeric_ids(table.pop("account_id"))
    is_member = deputy != ""
    month = dates.months(table.pop("year"), table.pop("month"))
    code = values.labels(table.pop("category"), values.identifiers)
    document = values.identifiers(table.pop("document_id"))
    has_links = "url" in table.attrs["found"]
    return sheet(
        "camara",
        "with links" if has_links else "without links",
        account=deputy.where(is_member, _LEADERSHIP + account[~is_member]),
        is_member=is_member,
        name=table["name"],
        member_cpf=table["cpf"],
        party=table["party"],
        state=as_text(table.pop("state")).where(is_member, ""),
        month=month,
        code=code,
        tax_id=table["tax_id"],
        vendor_name=table["vendor_name"],
        number=table["number"],
        day=dates.days(table.pop("date"), month),
        cents=amounts.cents(table.pop("net_value")),
        face_cents=amounts.cents(table.pop("face_value"), blank_is_zero=True),
        repaid_cents=amounts.cents(table.pop("repayment"), blank_is_zero=True),
        refused_cents=amounts.cents(table.pop("deduction"), blank_is_zero=True),
        document=document,
        instalment=values.whole_numbers(table.pop("instalment"), 0, _MOST_INSTALMENTS),
        route=table["route"],
        url=table["url"] if has_links else _links(table, account, document, code, month),
    )


def _links(
    table: pd.DataFrame, account: pd.Series, document: pd.Series, code: pd.Series, month: pd.Series
) -> pd.Series:
    """The addresses that later layouts publish for such rows."""
    year = values.per_value(year_of(month), str)
    scan = _RECEIPTS + "documentos/publ/" + account + "/" + year + "/" + document + ".pdf"
    electronic = _RECEIPTS + "nota-fiscal-eletronica?ideDocumentoFiscal=" + document
    document_type = values.on_distinct(table["document_type"], values.identifiers)
    links = electronic.where(document_type == _ELECTRONIC_INVOICE, scan)
    return links.mask((document == "") | code.isin(_ISSUED_BY_THE_HOUSE), "")


SOURCE = ExpenseSource(
    name="camara",
    house="camara",
    title={"pt": "Câmara", "en": "Câmara"},
    credit={"pt": "da Câmara", "en": "the Câmara"},
    reader_version=2,
    urls=["https://www.camara.leg.br/cotas/Ano-{year}.csv.zip"],
    read=read,
    identity=Identity(
        anchor="document",
        anchored=["legislator", "code", "instalment", "is_repayment"],
        loose=["legislator", "code", "month", "number", "day", "route", "vendor_name", "is_repayment"],
    ),
    stale_days=10,
)
