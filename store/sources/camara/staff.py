"""Who works in each deputy's office. The Câmara publishes only yesterday's list, with no leaving dates."""

from datetime import date

from store.database import Db, tuples
from store.errors import NoRows
from store.fetch import dates, values
from store.fetch.feeds import Part
from store.fetch.files import Content
from store.fetch.tables import Columns, read_table
from store.registers.entries import Entry
from store.registers.identities import Hasher
from store.registers.records import STAFF, Post, member_key
from store.sources.registers import Listing, RegisterSource

HOUSE = "camara"
URL = "https://dadosabertos.camara.leg.br/arquivos/funcionarios/csv/funcionarios.csv"
PAGE = "https://www.camara.leg.br/deputados/{office}/pessoal-gabinete"
COLUMNS = Columns(
    {
        "group": "codGrupo",
        "name": "nome",
        "office": "uriLotacao",
        "appointed": "dataNomeacao",
        "placed": "dataInicioHistorico",
    },
    optional=("placed",),
)
_DEPUTIES_GROUP = "5"


def read(text: Content) -> Listing:
    table = read_table(text, COLUMNS)
    appointed = dates.days(table["appointed"])
    placed = dates.days(table["placed"])
    rows = table.assign(
        office=table["office"].str.extract(r"/deputados/(\d+)/?$", expand=False).fillna(""),
        # The earlier of the two may be that of a post in another office.
        since=appointed.where(appointed > placed, placed),
        earlier=appointed.where(appointed < placed, placed),
        is_member=values.numeric_ids(table["group"]) == _DEPUTIES_GROUP,
    )
    rows = rows[(rows["office"] != "") & (rows["name"] != "")]
    if rows.empty:
        raise NoRows("the file names nobody in a deputy's office")
    return Listing(HOUSE, rows, rows["since"])


def entries_of(db: Db, listing: Listing) -> list[Entry]:
    """A new appointment is a new entry, so that someone who left and came back has two spells."""
    hasher, found = Hasher(db), []
    columns = ["office", "name", "since", "earlier", "is_member"]
    for office, name, since, earlier, is_member in tuples(listing.rows[columns]):
        post = Post(
            house=HOUSE,
            office=office,
            person=hasher.person(name),
            since=since,
            page=PAGE.format(office=office),
            earlier=earlier,
            is_member=is_member,
        )
        key = member_key(HOUSE, office) if is_member else f"{HOUSE}:{office}:{post.person.name}:{since}"
        found.append(Entry(key, "", post))
    return found


def _parts(_: date) -> list[Part]:
    return [Part(HOUSE, [URL], is_optional=True)]


SOURCE = RegisterSource(
    name=STAFF,
    title={"pt": "Equipes dos gabinetes", "en": "Office staff"},
    credit={"pt": "de pessoal da Câmara", "en": "the Câmara's staff list"},
    parts=_parts,
    read=read,
    entries_of=entries_of,
)
