"""The Câmara's members: the list of those sitting, each one's history, and the register of all."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from store.errors import BadFile
from store.fetch import dates, values
from store.fetch.files import Content
from store.fetch.tables import Columns, names_in_opening, read_table
from store.people.accounts import Identity
from store.people.careers import Mandate, PartySpell
from store.people.persons import FullName
from store.people.rosters import Kind, Member, Roster
from store.people.terms import ONE_DAY, Span, span_of_legislature
from store.sources.replies import Node
from store.sources.rosters.base import SITTING_PART, Address, HouseRoster
from store.text import fold

_API = "https://dadosabertos.camara.leg.br/api/v2/deputados"
_REGISTER_URL = "https://dadosabertos.camara.leg.br/arquivos/deputados/csv/deputados.csv"
# Its column `cpf` is never read.
_REGISTER = Columns({"uri": "uri", "full_name": "nomeCivil", "last_legislature": "idLegislaturaFinal"})
_LAST_LEGISLATURE = 200
_ENTRY = re.compile(r"\bEntrada ?[-–—]", re.IGNORECASE)
_EXIT = re.compile(r"\bSa[ií]da ?[-–—]", re.IGNORECASE)
_NARROWING = re.compile(r"[?&](?:id|nome|sigla|data)\w*=")  # A query that asks for only some members.


@dataclass(frozen=True)
class _Status:
    """One line of a deputy's history."""

    legislature: int
    day: date
    time: str
    party: str
    state: str
    is_substitute: bool
    is_in_office: bool | None  # None where the line is neither an entry nor an exit.


def read(text: Content) -> Roster | None:
    """None if the text is none of the Câmara's rosters."""
    reply = Node.of(text)
    has_envelope = "dados" in reply
    if not has_envelope and not isinstance(reply.value, list):
        return _read_file(text)
    items = list(reply["dados"] if has_envelope else reply)
    if not items:
        return Roster(Kind.PARTICULARS) if has_envelope else None
    if "descricaoStatus" in items[0]:
        return Roster(Kind.PARTICULARS, [_history(items)])
    if "idLegislatura" in items[0] and "siglaUf" in items[0]:
        return _list(items, reply["links"])
    return None


def _read_file(text: Content) -> Roster | None:
    opening = names_in_opening(text)
    if "anoeleicao" in opening:  # The legislatures' dates, which follow from the Constitution.
        return Roster(Kind.PARTICULARS)
    if "idlegislaturafinal" not in opening:
        return None
    table = read_table(text, _REGISTER)
    ids = values.numeric_ids(table["uri"].str.replace(r"^.*/", "", regex=True))
    last = values.whole_numbers(table["last_legislature"], 0, _LAST_LEGISLATURE)
    names = map(FullName, ids.tolist(), table["full_name"].tolist(), last.tolist())
    return Roster(Kind.PARTICULARS, full_names=list(names))


def _list(items: list[Node], links: Node) -> Roster:
    """A whole legislature's list repeats a deputy for each name and party, and dates none of them."""
    parties: dict[str, set[str]] = {}
    for item in items:
        parties.setdefault(item["id"].identifier, set()).add(item["siglaPartido"].text)
    members = {
        item["id"].identifier: Member(
            Identity(item["id"].identifier),
            item["nome"].text,
            item["siglaPartido"].text if len(parties[item["id"].identifier]) == 1 else "",
            item["siglaUf"].acronym,
            span_of_legislature(_legislature(item)),
        )
        for item in items
    }
    addresses = {fold(link["rel"].text): link["href"].text for link in links}
    is_one_page_of_many = "next" in addresses or "previous" in addresses
    if "self" in addresses:
        is_sitting = not is_one_page_of_many and not _NARROWING.search(addresses["self"])
    else:
        is_sitting = not is_one_page_of_many and len(members) == len(items)
    return Roster(Kind.SITTING if is_sitting else Kind.PARTICULARS, list(members.values()))


def _legislature(item: Node) -> int:
    number = item["idLegislatura"].number
    if not number or number > _LAST_LEGISLATURE:
        raise BadFile(f"deputy {item['id'].text} has no legislature")
    return number


def _history(items: list[Node]) -> Member:
    if len({item["id"].identifier for item in items}) > 1:
        raise BadFile("the history is of more than one deputy")
    # A legislature's opening line is also filed under the one before.
    lines = [line for line in map(_status, items) if line.day in span_of_legislature(line.legislature)]
    lines.sort(key=lambda line: (line.day, line.time, bool(line.is_in_office)))
    mandates, spells, parties = [], [], []
    for legislature, group in groupby(lines, key=lambda line: line.legislature):
        term = span_of_legislature(legislature)
        of_term = list(group)
        parties += list(_party_spells(of_term, term))
        if entries := [line for line in of_term if line.is_in_office]:
            mandates.append(Mandate(term, entries[0].state, entries[0].is_substitute))
            spells += list(_office_spells(of_term))
    newest = max(items, key=lambda item: (item["dataHora"].day, _legislature(item)))
    return Member(
        Identity(newest["id"].identifier),
        newest["nome"].text,
        state=newest["siglaUf"].acronym,
        term=span_of_legislature(_legislature(newest)),
        mandates=mandates,
        spells=spells,
        parties=parties,
    )


def _status(item: Node) -> _Status:
    # A substitute's return is told after other words, and `situacao` alone would miss it.
    description = item["descricaoStatus"].text
    enters = bool(_ENTRY.search(description))
    leaves = bool(_EXIT.search(description))
    is_in_office = enters if enters != leaves else None
    if enters and leaves:
        is_in_office = fold(item["situacao"].text) == "exercicio"
    return _Status(
        legislature=_legislature(item),
        day=item["dataHora"].day,
        time=dates.time_of(item["dataHora"].text),
        party=item["siglaPartido"].text,
        state=item["siglaUf"].acronym,
        is_substitute=fold(item["condicaoEleitoral"].text) == "suplente",
        is_in_office=is_in_office,
    )


def _office_spells(lines: list[_Status]) -> Iterator[Span]:
    """The days of entry and exit both count. An exit and an entry on one day make no break."""
    at_nightfall = {line.day: line.is_in_office for line in lines if line.is_in_office is not None}
    entered = {line.day for line in lines if line.is_in_office}
    since = None
    for day, is_in_office in at_nightfall.items():
        if since is None and day in entered:
            since = day
        if since is not None and not is_in_office:
            yield Span(since, day)
            since = None
    if since is not None:
        yield Span(since)


def _party_spells(lines: list[_Status], term: Span) -> Iterator[PartySpell]:
    at_nightfall = {line.day: line.party for line in lines if line.party}
    joinings = [(party, next(days)) for party, days in groupby(at_nightfall, key=at_nightfall.__getitem__)]
    ends = [day - ONE_DAY for _, day in joinings[1:]] + [term.last]
    for (party, first), last in zip(joinings, ends, strict=False):
        yield PartySpell(Span(first, last), party)


def _addresses(_: Sequence[int]) -> list[Address]:
    return [Address("register", [_REGISTER_URL]), Address(SITTING_PART, [f"{_API}?itens=1000"])]


# The Câmara's staff ask for 200 ms between calls.
ROSTER = HouseRoster("camara", read, _addresses, history_url=_API + "/{}/historico", gap_seconds=0.2)
