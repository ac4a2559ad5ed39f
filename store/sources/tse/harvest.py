"""What is kept of one of the TSE's tables, gathered as its rows stream past."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from store.database import Db, tuples
from store.fetch import tax_ids
from store.fetch.cpfs import whole_cpfs
from store.registers import members
from store.registers.entries import Edition, Entry
from store.registers.identities import Hasher
from store.registers.records import CAMPAIGNS, CANDIDACIES, DEALINGS, Candidacy, Dealing, Role
from store.sources.tse import tables
from store.sources.tse.tables import Table
from store.text import fold

# A table with no more rows than this about other candidates is kept whole. It costs little, and then
# it does not matter whether it comes before or after the records of the legislators in it.
MOST_SPARE_ROWS = 50_000
ROWS_AT_ONCE = 20_000
NATIONAL_OFFICES = (tables.OFFICES["senador"], tables.OFFICES["deputado federal"])


class _Spelling(NamedTuple):
    """How a row names its candidate. The fields are columns of the rows."""

    election: int
    state: str
    office: int
    name: str
    cpf: str
    alias: str
    result: str


class Legislators:
    """The candidates who are, or are about to be, legislators of a house that is followed."""

    def __init__(self, db: Db, hasher: Hasher) -> None:
        known = members.load(db, hasher).values()
        self._marks = {candidate for member in known for candidate in member.candidates}
        self._marks |= {person.id for member in known for person in member.ids}
        self._marks |= {member.alias for member in known}
        self._names = {(name.name, member.state) for member in known for name in member.names}
        elected = db.column(
            """SELECT content ->> '$.candidate' FROM entries WHERE register = ? AND entry GLOB ?
                AND content ->> '$.is_elected' AND content ->> '$.office' IN (?, ?)""",
            [CAMPAIGNS, f"{CANDIDACIES}*", *NATIONAL_OFFICES],
        )
        self._marks = (self._marks | set(elected)) - {""}

    def include(self, run: Candidacy) -> bool:
        is_known = run.candidate in self._marks or run.alias in self._marks
        is_incoming = run.is_elected and run.office in NATIONAL_OFFICES
        return is_known or is_incoming or (run.person.name, run.state) in self._names


@dataclass(frozen=True)
class _Run:
    election: int
    candidacy: Candidacy
    is_wanted: bool


class Harvest:
    def __init__(self, table: Table, hasher: Hasher, legislators: Legislators) -> None:
        self.table, self._hasher, self._legislators = table, hasher, legislators
        self.made_on = ""
        self._places: dict[_Spelling, int] = {}  # In `_runs`.
        self._runs: list[_Run] = []
        self._dealings: list[pd.DataFrame] = []  # With the place of their `run`.
        self._spare_rows = 0

    @property
    def is_whole(self) -> bool:
        return self._spare_rows <= MOST_SPARE_ROWS

    @property
    def elections(self) -> list[int]:
        return sorted({run.election for run in self._runs})

    def add(self, batch: pd.DataFrame) -> None:
        rows = tables.candidates_of(batch)
        if rows.empty:
            return
        self.made_on = max(self.made_on, rows["made_on"].max())
        places = self._places_of(rows)
        is_wanted = places.map({place: self._runs[place].is_wanted for place in places.unique()})
        self._spare_rows += int((~is_wanted).sum())
        if not self.is_whole:
            rows = rows[is_wanted]
        if self.table.role and len(rows):
            self._dealings.append(tables.dealings_of(rows).join(places.rename("run")))

    def _places_of(self, rows: pd.DataFrame) -> pd.Series:
        stated = rows.reindex(columns=_Spelling._fields, fill_value="")
        distinct = stated.drop_duplicates()
        spellings = [_Spelling(*row) for row in tuples(distinct)]
        new = [spelling for spelling in spellings if spelling not in self._places]
        cpfs = whole_cpfs(pd.Series([spelling.cpf for spelling in new], dtype=str))
        for spelling, cpf in zip(new, cpfs.tolist(), strict=True):
            self._places[spelling] = len(self._runs)
            self._runs.append(self._run(spelling, cpf))
        places = [self._places[spelling] for spelling in spellings]
        return stated.merge(distinct.assign(place=places), how="left")["place"].set_axis(rows.index)

    def _run(self, spelt: _Spelling, whole_cpf: str) -> _Run:
        person = self._hasher.person(spelt.name, whole_cpf)
        description = f"{spelt.state} {spelt.office} {fold(spelt.name)}"
        candidacy = Candidacy(
            candidate=person.id or self._hasher.label("candidate", description),
            person=person,
            alias=members.alias_of(self._hasher, spelt.alias, spelt.state),
            state=spelt.state,
            office=spelt.office,
            is_elected=fold(spelt.result).startswith("eleito"),
        )
        return _Run(spelt.election, candidacy, self._legislators.include(candidacy))

    def editions(self, day: str) -> Iterator[Edition]:
        """Each has whole campaigns, and few enough of them for its entries to take little memory."""
        dealings = pd.concat(self._dealings, ignore_index=True) if self._dealings else None
        self._dealings = []
        for runs in self._in_groups({} if dealings is None else dealings["run"].value_counts().to_dict()):
            # Of a runoff's two rows, the one that was won is kept.
            ordered = sorted(runs.values(), key=lambda run: run.candidacy.is_elected)
            found = [Entry(f"{CANDIDACIES}{self._key(run)}", "", run.candidacy) for run in ordered]
            if self.table.role and dealings is not None:
                found += self._entries(self.table.role, dealings[dealings["run"].isin(list(runs))])
            yield Edition(day, found, [f"{DEALINGS}{self._key(run)}:" for run in ordered if self.table.role])

    def _in_groups(self, rows_by_place: Mapping[Hashable, int]) -> Iterator[dict[int, _Run]]:
        """A campaign that the rows spell in several ways has several places, which stay together."""
        campaigns: dict[str, dict[int, _Run]] = defaultdict(dict)
        for place, run in enumerate(self._runs):
            if run.is_wanted or self.is_whole:
                campaigns[self._key(run)][place] = run
        group: dict[int, _Run] = {}
        rows = 0
        for runs in campaigns.values():
            group |= runs
            rows += sum(rows_by_place.get(place, 1) for place in runs)
            if rows >= ROWS_AT_ONCE:
                yield group
                group, rows = {}, 0
        if group:
            yield group

    def _key(self, run: _Run) -> str:
        return f"{run.election}:{run.candidacy.candidate}:{self.table.name}"

    def _entries(self, role: Role, rows: pd.DataFrame) -> list[Entry]:
        """An entry for each campaign and party, with the sum of its rows."""
        if rows.empty:
            return []
        parties = tax_ids.classify(rows["party_id"])
        rows = rows.join(parties)[parties["is_valid"] & parties["tax_id"].str.isalnum()]
        found: dict[str, Dealing] = {}
        cnpjs = {}
        columns = ["run", "tax_id", "is_person", "party_name", "cents", "day"]
        for place, tax_id, is_person, name, cents, day in tuples(rows[columns]):
            run = self._runs[place]
            person = self._hasher.person(name, tax_id) if is_person else None
            key = f"{DEALINGS}{self._key(run)}:{person.id if person else tax_id}"
            cnpjs[key] = "" if person else tax_id
            before = found.get(key) or Dealing(
                role=role,
                election=run.election,
                candidate=run.candidacy.candidate,
                cents=0,
                first_day="",
                last_day="",
                person=person,
            )
            days = sorted({before.first_day, before.last_day, day} - {""}) or [""]
            found[key] = replace(before, cents=before.cents + cents, first_day=days[0], last_day=days[-1])
        return [Entry(key, cnpjs[key], dealing) for key, dealing in found.items() if dealing.cents > 0]
