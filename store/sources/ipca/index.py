"""IPCA, as the Banco Central's monthly changes or as IBGE's index numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from store.database import Db
from store.errors import BadFile
from store.fetch import dates, values
from store.fetch.feeds import Outcome, Part
from store.fetch.files import Content, File
from store.fetch.importing import Import
from store.fetch.polling import Poll, Stores
from store.fetch.tables import Columns, read_table
from store.months import from_iso, iso, month_of
from store.records.loads import Provenance
from store.registers import prices
from store.sources.base import Holdings, Kind, Source, probe_first

if TYPE_CHECKING:
    from store.fetch.download import Portals

# SIDRA comes second: its firewall has refused programs since September 2026.
INDEX = Part(
    "index",
    [
        "https://api.bcb.gov.br/dados/serie/bcdata.sgs.433/dados?formato=json",
        "https://apisidra.ibge.gov.br/values/t/1737/n1/all/v/2266/p/all",
    ],
)
COLUMNS = Columns(
    {"value": "valor|V", "variable": "D2C", "period": "D3C", "date": "data"},
    optional=("variable", "period", "date"),
)
INDEX_NUMBER = "2266"  # Table 1737's other variables are percentages.
# Since the real, prices have never moved by nearly this much in a month.
STABLE_SINCE = month_of(1995, 1)
LARGEST_CHANGE = 0.25
# SIDRA's first row, which is a header, and its marks for a missing value.
_NO_VALUE = ["Valor", "", "-", "..", "...", "X"]


def read(text: Content) -> dict[int, float]:
    """The index by month, on any base."""
    table = read_table(text, COLUMNS)
    table = table.assign(value=table["value"].str.replace("−", "-"))[~table["value"].isin(_NO_VALUE)]
    if (bad := ~table["value"].str.fullmatch(r"-?\d+(?:[.,]\d+)?")).any():
        values.refuse(table["value"], bad, "is not a number such as 7365.68 or -0,11")
    if len(table) and table["period"].str.fullmatch(r"\d{4}(?:0[1-9]|1[0-2])").all():
        levels = _index_numbers(table)
    elif len(table) and (table["date"] != "").all():
        levels = _chained_changes(table)
    else:
        raise BadFile("this is neither SIDRA's table 1737 nor the Banco Central's series 433")
    for (before, was), (month, level) in pairwise(sorted(levels.items())):
        is_plausible = abs(level - was) <= was * LARGEST_CHANGE * (month - before)
        if before >= STABLE_SINCE and not is_plausible:
            raise BadFile(f"this is not IPCA: prices would go from {was:g} to {level:g} in {iso(month)}")
    return levels


def _numbers(table: pd.DataFrame) -> list[float]:
    return [float(value.replace(",", ".")) for value in table["value"]]


def _index_numbers(table: pd.DataFrame) -> dict[int, float]:
    numbers = table[table["variable"].isin([INDEX_NUMBER, ""])]
    months = [month_of(int(period[:4]), int(period[4:])) for period in numbers["period"]]
    levels = {month: level for month, level in zip(months, _numbers(numbers), strict=True) if level > 0}
    if not levels:
        raise BadFile(
            f"this is SIDRA's variable {table['variable'].iloc[0]}; the index is variable {INDEX_NUMBER}"
        )
    return levels


def _chained_changes(table: pd.DataFrame) -> dict[int, float]:
    firsts = dates.days(values.per_value(table["date"], _first_of_month).rename("date"))
    changes = dict(sorted(zip(map(from_iso, firsts), _numbers(table), strict=True)))
    if len(changes) != max(changes) - min(changes) + 1:
        raise BadFile("the monthly changes skip a month, so they cannot be chained")
    levels = accumulate(changes.values(), lambda level, change: level * (1 + change / 100), initial=1.0)
    return dict(zip([min(changes) - 1, *changes], levels, strict=True))


def _first_of_month(text: str) -> str:
    """The series dates each month by its first day, which tells the day from the month."""
    return next((day for day in dates.readings_of(text) if day.endswith("-01")), text)


def _store(db: Db, file: File, _: Provenance) -> str:
    series = read(file.text)
    prices.merge(db, series)
    return f"through {iso(max(series))}"


@dataclass(frozen=True, kw_only=True)
class Ipca(Source):
    def poll(self, poll: Poll) -> Iterator[Outcome]:
        yield poll.refresh(INDEX, partial(_store, poll.db))

    def load(self, job: Import, paths: Sequence[Path]) -> Iterator[Outcome]:
        return job.each(
            paths, lambda file: [job.store(self.name, INDEX, file.digest, partial(_store, job.db, file))]
        )

    def probe(self, portals: "Portals", years: Sequence[int]) -> str:
        return probe_first(portals, [INDEX], lambda file, _: len(read(file.text)))

    def holdings(self, stores: Stores) -> Holdings:
        return Holdings(len(prices.index(stores.records)))


SOURCE = Ipca(
    name="ipca",
    kind=Kind.REGISTER,
    title={"pt": "IPCA", "en": "IPCA"},
    credit={"pt": "do IPCA", "en": "IPCA"},
    stale_days=75,
)
