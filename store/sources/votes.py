"""The common shape of roll calls, and how any house's are stored, polled and imported."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from store.database import Db
from store.errors import BadFile, NoRows
from store.fetch import feeds
from store.fetch.feeds import Outcome, Part
from store.fetch.files import Content, File
from store.fetch.importing import Import
from store.fetch.polling import Poll, Stores
from store.fetch.tables import names_in_opening
from store.fetch.tax_ids import masked_names
from store.records.loads import Provenance, Tally
from store.sources.base import Holdings, Kind, Source, newest_years, probe_first
from store.text import fold, printable
from store.votes import ballots
from store.votes.ballots import Advice

if TYPE_CHECKING:
    from store.fetch.download import Portals

_ADVICE = {
    "sim": Advice.YES,
    "nao": Advice.NO,
    "liberado": Advice.FREE,
    "livre": Advice.FREE,
    "obstrucao": Advice.OBSTRUCTED,
}


@dataclass(frozen=True)
class VoteSheet:
    """What one file says of one year. The functions of `store.votes.ballots` name each frame's columns."""

    year: int | None  # None for a file that dates nothing.
    summary: str = ""
    roll_calls: pd.DataFrame | None = None  # `code`, and any other columns of the table.
    is_outline: bool = False  # Another file describes the roll calls better.
    ballots: pd.DataFrame | None = None  # All those of `roll_calls`.
    is_whole_year: bool = False  # The year has no other ballots.
    guidance: pd.DataFrame | None = None
    themes: pd.DataFrame | None = None

    @property
    def rows(self) -> int:
        frames = (self.roll_calls, self.ballots, self.guidance, self.themes)
        return max(len(frame) for frame in frames if frame is not None)


def plain_texts(texts: pd.Series) -> pd.Series:
    """Descriptions and summaries as they are stored: without any CPF."""
    return masked_names(texts)


def guidance_rows(rows: Iterable[tuple[str, str, str]], benches: Mapping[str, str]) -> pd.DataFrame:
    """A table from each reference, bench and advice as published.

    `benches` spells out those that are cut short.
    """
    return pd.DataFrame(
        [
            (
                reference,
                benches.get(fold(bench), printable(bench).upper()),
                str(_ADVICE.get(fold(advice), "")),
            )
            for reference, bench, advice in rows
        ],
        columns=["reference", "bench", "advice"],
    )


@dataclass(frozen=True, kw_only=True)
class VoteSource(Source):
    kind: Kind = Kind.VOTES
    stale_days: int | None = 60  # A recess lasts from late December to February.
    # Sets what depends on several files, such as a roll call's kind.
    reconcile: Callable[[Db], None] | None = None

    def holdings(self, stores: Stores) -> Holdings:
        sql = "SELECT coalesce(sum(ballots), 0), count(*) FROM roll_calls WHERE house = ? AND day != ''"
        rows, roll_calls = stores.records.execute(sql, [self.house]).fetchone()
        return Holdings(rows=rows, roll_calls=roll_calls)

    def store(self, db: Db, sheet: VoteSheet, provenance: Provenance) -> Tally:
        """Call inside a transaction. Returns what it did to the ballots."""
        tally = Tally()
        if sheet.roll_calls is not None:
            ballots.describe(db, self.house, sheet.roll_calls, overwrite=not sheet.is_outline)
            if sheet.ballots is not None and sheet.year is not None:
                codes = set(sheet.roll_calls["code"])
                if sheet.is_whole_year:
                    codes.update(ballots.codes_with_ballots(db, self.house, sheet.year))
                tally = ballots.replace(
                    db, self.name, self.house, sheet.year, codes, sheet.ballots, provenance
                )
        if sheet.guidance is not None:
            ballots.save_guidance(db, self.house, sheet.guidance)
        if sheet.themes is not None:
            ballots.save_themes(db, self.house, sheet.themes)
        ballots.apply_guidance(db, self.house)
        if self.reconcile:
            self.reconcile(db)
        return tally

    def store_and_report(self, db: Db, sheet: VoteSheet, provenance: Provenance) -> str:
        tally = self.store(db, sheet, provenance)
        counts = "" if sheet.ballots is None else f"ballots: {tally}"
        return "; ".join(filter(None, [sheet.summary, counts]))


@dataclass(frozen=True)
class Dataset:
    """One of the files that a house publishes for each year."""

    name: str
    url: str  # With "{year}".
    marks: Sequence[str]  # Fields that only this file has, in lower case and without punctuation.
    read: Callable[[Content], list[VoteSheet]]
    is_optional: bool = False
    # The years before those polled whose files are needed too. Each is read once.
    earlier_years: Callable[[Db], list[int]] = field(default=lambda _: [])

    def part(self, year: int) -> Part:
        return Part(f"{year} {self.name}", [self.url.format(year=year)], year, self.is_optional)

    def sheet_of(self, file: File, year: int | None) -> VoteSheet:
        for sheet in self.read(file.text):
            if sheet.year in (None, year):
                return replace(sheet, is_whole_year=True)
        raise NoRows(f"{file.origin} has no rows for {year}")


@dataclass(frozen=True, kw_only=True)
class YearlyVotes(VoteSource):
    datasets: Sequence[Dataset]  # The first lists the roll calls.

    def poll(self, poll: Poll) -> Iterator[Outcome]:
        for year in poll.years:
            is_history = poll.is_history(year)
            for dataset in self.datasets:
                load = partial(self._load_polled, poll.db, dataset, year)
                yield poll.refresh(dataset.part(year), load, is_history=is_history)
        for dataset in self.datasets:
            for year in dataset.earlier_years(poll.db):
                part = replace(dataset.part(year), year=None)
                if year < min(poll.years) and not feeds.load(poll.db, self.name, part.name).changed_at:
                    yield poll.refresh(part, partial(self._load_polled, poll.db, dataset, year))

    def load(self, job: Import, paths: Sequence[Path]) -> Iterator[Outcome]:
        return job.each(paths, partial(self._import, job))

    def probe(self, portals: "Portals", years: Sequence[int]) -> str:
        first = self.datasets[0]
        parts = [first.part(year) for year in newest_years(years)]
        return probe_first(portals, parts, lambda file, part: first.sheet_of(file, part.year).rows)

    def _load_polled(self, db: Db, dataset: Dataset, year: int, file: File, provenance: Provenance) -> str:
        return self.store_and_report(db, dataset.sheet_of(file, year), provenance)

    def _import(self, job: Import, file: File) -> list[Outcome]:
        dataset = self._dataset_of(file.text)
        outcomes = []
        for sheet in dataset.read(file.text):
            part = Part(dataset.name, is_optional=True) if sheet.year is None else dataset.part(sheet.year)
            store = partial(self.store_and_report, job.db, sheet)
            outcomes.append(job.store(self.name, part, file.digest, store))
        return outcomes

    def _dataset_of(self, text: Content) -> Dataset:
        opening = names_in_opening(text)
        for dataset in self.datasets:
            if any(mark in opening for mark in dataset.marks):
                return dataset
        raise BadFile(f"this is none of {', '.join(dataset.name for dataset in self.datasets)}")
