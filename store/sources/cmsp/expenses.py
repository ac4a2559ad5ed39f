"""São Paulo's city council: one reply a month for all councillors, and a roster that shares only their names.

A row is one month's sum for a councillor, category and vendor, and it grows in place.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from store.errors import NoRows
from store.expenses.diff import Identity
from store.expenses.visits import EVERYONE, AccountMonth
from store.fetch import dates, values
from store.fetch.documents import parse_xml
from store.fetch.files import Content
from store.fetch.tables import Columns, read_table
from store.months import first_day
from store.people.terms import Span
from store.sources.members.house import Client, HouseSource
from store.sources.members.notes import Note
from store.sources.members.rolls import Entry, Roll
from store.sources.members.saved import Reply, each
from store.sources.replies import Node
from store.text import fold

DEBITS = "https://sisgvconsulta.saopaulo.sp.leg.br/ws/Servicos.asmx/ObterDebitoVereadorJSON"
ROSTER_URL = "https://splegisws.saopaulo.sp.leg.br/ws/ws2.asmx/VereadoresCMSPJSON"
COLUMNS = Columns(
    {
        "account": "Chave",
        "name": "VEREADOR",
        "year": "ANO",
        "month": "MES",
        "code": "DESPESA",
        "tax_id": "CNPJ",
        "vendor_name": "FORNECEDOR",
        "amount": "VALOR",
    }
)


def _unwrapped(text: Content) -> Content:
    """The JSON comes bare, or as the text of an XML element."""
    if not text[:200].lstrip().startswith(b"<"):
        return text
    return "".join(parse_xml(text).itertext()).encode()


def read_notes(text: Content) -> list[Note]:
    """From a reply, or from a table of replies' rows."""
    try:
        table = read_table(_unwrapped(text), COLUMNS)
    except NoRows:
        return []
    table["account"] = values.numeric_ids(table["account"])
    table["month"] = dates.months(table.pop("year"), table["month"])
    table["code"] = values.per_value(table["code"], fold)
    return [Note(**{str(name): value for name, value in row.items()}) for row in table.to_dict("records")]


def _entries(councillor: Node) -> Iterator[Entry]:
    """Party spells where the roster has them. A mandate gives only the party that won the seat."""
    name = councillor["nome"].text
    spells = [spell for spell in councillor["filiacoes"] if spell["inicio"]]
    for spell in spells:
        span = Span(spell["inicio"].day, spell["fim"].day if spell["fim"] else date.max)
        yield Entry("", name, spell["partido"]["sigla"].text, span)
    if not spells:
        latest = max(councillor["mandatos"], key=lambda mandate: mandate["inicio"].text, default=councillor)
        yield Entry("", name, (latest["partido"]["sigla"] or latest["partido"]).text)


@dataclass(frozen=True, kw_only=True)
class Cmsp(HouseSource):
    def rolls(self, months: Sequence[int]) -> list[Roll]:
        return [Roll("roster", ROSTER_URL, days=7)]

    def read_roll(self, text: Content) -> list[Entry] | None:
        reply = Node.of(_unwrapped(text))
        if not reply or not all("nome" in councillor for councillor in reply):
            return None
        return [entry for councillor in reply for entry in _entries(councillor)]

    def claimed_months(self, listed: Iterable[AccountMonth], months: Sequence[int]) -> list[AccountMonth]:
        return [(EVERYONE, month) for month in months]

    def fetch_notes(self, client: Client, account: str, month: int) -> list[Note]:
        day = first_day(month)
        return read_notes(client.text(DEBITS, form={"ano": day.year, "mes": day.month}))

    def saved_notes(self, replies: Sequence[Reply]) -> Iterator[tuple[Reply, list[Note]]]:
        return each(replies, lambda reply: read_notes(reply.text))


SOURCE = Cmsp(
    name="cmsp",
    house="cmsp",
    title={"pt": "CMSP", "en": "CMSP"},
    credit={"pt": "da CMSP", "en": "CMSP"},
    identity=Identity(
        anchor="vendor",
        anchored=["month", "legislator", "code"],
        loose=["month", "legislator", "code", "vendor_name"],
    ),
    has_names_as_keys=True,
)
