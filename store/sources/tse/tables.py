"""The TSE's tables of candidates, receipts and contracted expenses, in today's layout and in that of 2014."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

import pandas as pd

from store.errors import BadFile
from store.fetch import amounts, dates, values
from store.fetch.batches import Batches
from store.fetch.files import check_is_data, members_of
from store.fetch.tables import Columns, find_header
from store.registers.records import Role
from store.text import fold

_CANDIDATE = {
    "election": "AA_ELEICAO|ANO_ELEICAO|Desc. Eleição",
    "state": "SG_UF|UF",
    "office": "CD_CARGO|Cargo",
    "name": "NM_CANDIDATO|Nome candidato",
    "cpf": "NR_CPF_CANDIDATO|CPF do candidato",
    "made_on": "DT_GERACAO",
}
_RECEIPTS = {
    "party_id": "NR_CPF_CNPJ_DOADOR|CPF/CNPJ do doador",
    "party_name": "NM_DOADOR|Nome do doador",
    "legal_name": "NM_DOADOR_RFB|Nome do doador (Receita Federal)",
    "origin": "DS_ORIGEM_RECEITA|Tipo receita",
    "day": "DT_RECEITA|Data da receita",
    "amount": "VR_RECEITA|Valor receita",
}
_EXPENSES = {
    "party_id": "NR_CPF_CNPJ_FORNECEDOR|CPF/CNPJ do fornecedor",
    "party_name": "NM_FORNECEDOR|Nome do fornecedor",
    "legal_name": "NM_FORNECEDOR_RFB|Nome do fornecedor (Receita Federal)",
    "origin": "DS_ORIGEM_DESPESA|Tipo despesa",
    "day": "DT_DESPESA|Data da despesa",
    "amount": "VR_DESPESA_CONTRATADA|Valor despesa",
}
_OPTIONAL = ("made_on", "party_name", "legal_name", "origin", "day", "result")
# Those of a general election. Mayors' and councillors' codes are higher.
OFFICES = {"senador": 5, "deputado federal": 6, "deputado estadual": 7, "deputado distrital": 8}
_LAST_GENERAL_OFFICE = 10
_BLANKS = ["#NULO", "#NULO#", "#NE", "#NE#", "-1", "-3", "-4", "NÃO DIVULGÁVEL"]
# Money from these is no gift of the party that the row names, and money to them bought nothing.
_NO_DEALING = r"partido|candidat|comite|proprios|financiamento coletivo|rendimento|comercializacao"
_WHOLE_COUNTRY = re.compile(r"(.*)_brasil$", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    role: Role | None  # None for the list of candidates.
    columns: Columns

    @property
    def name(self) -> str:
        return f"{self.role}s" if self.role else "candidates"


TABLES = [
    Table(Role.DONOR, Columns(_CANDIDATE | _RECEIPTS, _OPTIONAL)),
    Table(Role.SUPPLIER, Columns(_CANDIDATE | _EXPENSES, _OPTIONAL)),
    Table(
        None, Columns(_CANDIDATE | {"alias": "NM_URNA_CANDIDATO", "result": "DS_SIT_TOT_TURNO"}, _OPTIONAL)
    ),
]


def tables_in(stream: IO[bytes]) -> Iterator[tuple[Table, Batches]]:
    """Each file that is one of ours, known by its columns. The country's file repeats the states'."""
    members = {PurePosixPath(name).stem: member for name, member in members_of(stream).items()}
    whole = [found[1] for name in members if (found := _WHOLE_COUNTRY.match(name))]
    is_empty, hint = True, ""
    for name, member in members.items():
        if not _WHOLE_COUNTRY.match(name) and name.rpartition("_")[0] in whole:
            continue
        batches = Batches(member)
        if len(members) == 1:  # An archive of several also has a read-me, and may have empty tables.
            check_is_data(batches.opening)
        table, missing = _nearest_table(batches)
        if not missing:
            is_empty = False
            yield table, batches
        elif len(missing) == 1:
            hint = f": as a table of {table.name}, it lacks the column {missing[0]}"
    if is_empty:
        raise BadFile(f"this holds none of the TSE's candidates, receipts or contracted expenses{hint}")


def _nearest_table(batches: Batches) -> tuple[Table, list[str]]:
    """The one of whose columns the file lacks fewest, and those."""
    lacks = []
    for table in TABLES:
        found: Collection[str] = ()
        with suppress(BadFile):
            found = find_header(batches.opening, table.columns).places
        lacks.append((table, table.columns.missing(found)))
    return min(lacks, key=lambda lack: len(lack[1]))


def candidates_of(batch: pd.DataFrame) -> pd.DataFrame:
    """The rows of a general election, with `election` and `office` as numbers, and ISO dates."""
    election = values.per_value(batch["election"], _year)
    if (is_undated := (election == 0) & (batch["name"] != "")).any():
        values.refuse(batch["election"], is_undated, "is not an election's year")
    office = values.per_value(batch["office"], _office)
    if (is_unknown := office == 0).any():
        values.check_has_no_error_cell(batch["office"][is_unknown])
    values.check_intact(batch["cpf"])
    days = dates.portal_days(batch[[name for name in ("made_on", "day") if name in batch]])
    rows = batch.assign(election=election, office=office, state=values.acronyms(batch["state"]), **days)
    return rows[(election > 0) & office.between(1, _LAST_GENERAL_OFFICE)]


def _year(text: str) -> int:
    found = re.search(r"2[., ]?(0\d\d)", text)  # A spreadsheet may have parted its thousands.
    return int(f"2{found[1]}") if found else 0


def _office(text: str) -> int:
    number = re.fullmatch(r"(\d\d?)(?:[.,]00?)?", text)
    return int(number[1]) if number else OFFICES.get(fold(text), 0)


def without_blanks(column: pd.Series) -> pd.Series:
    return column.mask(column.isin(_BLANKS), "")


def dealings_of(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows about another party, with its `party_id` and `party_name` as published, `cents` and `day`."""
    party_id = without_blanks(rows["party_id"])
    is_transfer = values.per_value(rows["origin"], lambda text: bool(re.search(_NO_DEALING, fold(text))))
    rows = rows[(party_id != "") & (party_id != rows["cpf"]) & ~is_transfer.astype(bool)]
    legal_name = without_blanks(rows["legal_name"])
    return pd.DataFrame(
        {
            "party_id": rows["party_id"],
            "party_name": legal_name.where(legal_name != "", without_blanks(rows["party_name"])),
            "cents": amounts.cents(without_blanks(rows["amount"]), blank_is_zero=True),
            "day": rows["day"],
        }
    )
