"""ALESP's list of deputies, as XML or as the new portal's JSON. It dates nothing."""

import re
from collections.abc import Sequence

from store.fetch import values
from store.fetch.files import Content
from store.fetch.tables import Columns, read_table
from store.people.accounts import Identity
from store.people.rosters import Kind, Member, Roster
from store.sources.rosters.base import SITTING_PART, Address, HouseRoster

_URLS = [
    "https://www.al.sp.gov.br/repositorioDados/deputados/deputados.xml",
    "https://www3.al.sp.gov.br/repositorio/dados-abertos/output/json/deputados.json",
]
_COLUMNS = Columns(
    {
        "registration": "Matricula",
        "name": "NomeParlamentar",
        "party": "Partido|siglaPartido",
        "situation": "Situacao",
    },
    optional=("name", "situation"),
)
_OPENING_BYTES = 1000
_IN_OFFICE = "EXE"
# Older lists give a party's ballot number. Those left out have passed from one party or name to another.
_PARTY_NUMBERS = {
    "11": "PP",
    "12": "PDT",
    "13": "PT",
    "40": "PSB",
    "43": "PV",
    "45": "PSDB",
    "50": "PSOL",
    "55": "PSD",
    "65": "PCDOB",
}


def read(text: Content) -> Roster | None:
    """None if the text is not ALESP's roster."""
    if not re.search(rb'<(?:\w+:)?Deputados[\s>/]|"deputados"\s*:', text[:_OPENING_BYTES], re.IGNORECASE):
        return None
    table = read_table(text, _COLUMNS, record="deputado")
    accounts = values.numeric_ids(table["registration"])
    situations = values.acronyms(table["situation"])
    tells_who_sits = (situations == _IN_OFFICE).any()
    sitting: list[Member] = []
    others: list[Member] = []
    for account, name, party, situation in zip(
        accounts, table["name"], table["party"], situations, strict=True
    ):
        if not account:
            continue
        acronym = _PARTY_NUMBERS.get(party, "") if party.isdigit() else party
        member = Member(Identity(account), name, acronym, "SP")
        if situation == _IN_OFFICE or not tells_who_sits:
            sitting.append(member)
        else:
            others.append(member)
    return Roster(Kind.SITTING, sitting, others)


def _addresses(_: Sequence[int]) -> list[Address]:
    return [Address(SITTING_PART, _URLS)]


ROSTER = HouseRoster("alesp", read, _addresses)
