"""The API's pages of a deputy's expenses, and the air tickets in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from store.errors import BadFile, Down
from store.facts import HOUSES
from store.facts.house import Supplement
from store.fetch import amounts, dates, values
from store.fetch.documents import parse_json
from store.fetch.files import Content
from store.fetch.tables import Columns, table_of_records
from store.months import month_of
from store.sources.sheets import Sheet, sheet
from store.text import fold

if TYPE_CHECKING:
    from store.fetch.download import Portals

HOUSE = "camara"
PAGE_ITEMS = 100  # The most that the API gives.
MOST_PAGES = 100
GAP_SECONDS = 0.2  # As the Câmara's staff advise.
ATTEMPTS = 4
_NOT_A_PAGE = "this is not the API's list of a deputy's expenses"

_DECLARED = HOUSES[HOUSE].supplement
assert _DECLARED, "facts.toml says which code the yearly file lacks, and since when"
SUPPLEMENT: Supplement = _DECLARED

# `numDocumento` is the ticket's number, which opens the booking, and is never read.
COLUMNS = Columns(
    {
        "account": "account",
        "year": "ano",
        "month": "mes",
        "document_id": "codDocumento",
        "date": "dataDocumento",
        "face_value": "valorDocumento",
        "deduction": "valorGlosa",
        "net_value": "valorLiquido",
        "vendor_name": "nomeFornecedor",
        "tax_id": "cnpjCpfFornecedor",
        "instalment": "parcela",
        "url": "urlDocumento",
    },
    optional=("url", "tax_id", "instalment", "deduction"),
)

Item = Mapping[str, Any]


@dataclass(frozen=True)
class Page:
    items: list[Item]
    links: dict[str, str]  # By their "rel". Empty for a list saved without its envelope.

    @property
    def is_last(self) -> bool:
        # Without links, only a page that is not full is known to be the last.
        return not self.items or ("next" not in self.links if self.links else len(self.items) < PAGE_ITEMS)


def read_page(text: Content) -> Page:
    reply = parse_json(text)
    if not isinstance(reply, dict):
        reply = {"dados": reply}
    try:
        page = Page(
            list(reply["dados"]),
            {fold(str(link["rel"])): str(link["href"]) for link in reply.get("links") or []},
        )
        for item in page.items:  # So that an unknown layout is refused here, and not halfway through a load.
            month_of_item(item)
            is_ticket(item)
    except KeyError as error:
        raise BadFile(f"{_NOT_A_PAGE}: it lacks the field {error}") from error
    except (TypeError, ValueError) as error:
        raise BadFile(f"{_NOT_A_PAGE} ({error})") from error
    return page


def month_of_item(item: Item) -> int:
    year, month = (int(str(item[name]).removesuffix(".0")) for name in ("ano", "mes"))
    return month_of(year, month)


def is_ticket(item: Item) -> bool:
    """The API gives no category's number. Everything else is left to the yearly file."""
    return "sigepa" in fold(str(item["tipoDespesa"]))


def all_pages(portals: "Portals", url: str) -> list[Item]:
    """Identical items are all kept: the legs of one ticket may be alike."""
    items: list[Item] = []
    promised = None
    for number in range(1, MOST_PAGES + 1):
        reply = portals.ask(
            f"{url}&itens={PAGE_ITEMS}&pagina={number}", gap_seconds=GAP_SECONDS, attempts=ATTEMPTS
        )
        page = read_page(reply.text)
        items += page.items
        if number == 1 and (total := reply.headers.get("x-total-count", "")).isdecimal():
            promised = int(total)
        if len(items) == promised or (page.is_last and promised is None):
            return items
        if page.is_last:
            break
    raise Down(f"the pages of {url} do not add up: they hold {len(items):,} items")


def read_tickets(records: Sequence[Item]) -> Sheet:
    table = table_of_records(iter(records), COLUMNS)
    month = dates.months(table["year"], table["month"])
    return sheet(
        HOUSE,
        account=table["account"],
        name="",
        month=month,
        code=SUPPLEMENT.code,
        tax_id=table["tax_id"],
        vendor_name=table["vendor_name"],
        day=dates.days(table["date"], month),
        cents=amounts.cents(table["net_value"]),
        face_cents=amounts.cents(table["face_value"], blank_is_zero=True),
        refused_cents=amounts.cents(table["deduction"], blank_is_zero=True),
        document=table["document_id"].mask(table["document_id"] == "0", ""),
        instalment=values.whole_numbers(table["instalment"], 0, 99_999),
        url=table["url"],
    )
