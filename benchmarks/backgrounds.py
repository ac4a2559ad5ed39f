"""Real years as ledgers, untouched or with the catalogue's schemes planted in them."""

import lzma
import tempfile
from dataclasses import dataclass
from pathlib import Path

from analysis.signals.ledger import Ledger
from benchmarks.catalogue import KINDS, Scheme, plant
from bot.cli.demo.files import expense_csv
from bot.cli.demo.parliament import Parliament
from bot.pipeline.ledger import read_ledger
from bot.pipeline.models import current_factors
from store.expenses import snapshots
from store.expenses.diff import with_plain_labels
from store.fetch.files import File, to_utf8
from store.months import month_of
from store.records.loads import Provenance
from store.records.schema import open_records
from store.sources import SOURCES
from store.sources.members.notes import Note
from store.text import fold
from tests.houses import real_rows

_CAMARA = "mirror/www.camara.leg.br/cotas/Ano-{}.csv.zip"
_SENADO = "mirror/www.senado.leg.br/transparencia/LAI/verba/despesa_ceaps_{}.csv"


@dataclass(frozen=True)
class Background:
    house: str
    year: int
    path: str

    def __str__(self):
        return f"{self.house} {self.year}"

    def rows(self, data):
        path = data / self.path
        text = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else File.at(path).text
        return with_plain_labels(SOURCES[self.house].read(text).rows)


@dataclass(frozen=True)
class Generated:
    """A made-up house, in which nothing but chance makes one office differ from another."""

    seed: int
    offices: int
    house: str = "camara"
    year: int = 2023

    def __str__(self):
        return f"generated {self.seed}"

    def rows(self, _):
        content = expense_csv(Parliament(self.seed, self.offices).expenses(self.year, rows_per_month=20))
        return with_plain_labels(SOURCES[self.house].read(to_utf8(content)).rows)


@dataclass(frozen=True)
class Assembly:
    """A state assembly's year, from the archive of its rows."""

    house: str
    year: int

    def __str__(self):
        return f"{self.house} {self.year}"

    def rows(self, data):
        rows = [row for row in real_rows(self.house, data) if row.year == self.year]
        return SOURCES[self.house].rows_of([vars(_note(row)) for row in rows])


def _note(row):
    return Note(
        account=str(row.account),
        name=row.name,
        month=month_of(row.year, row.month),
        code=fold(row.label),
        tax_id=row.tax_id,
        vendor_name=row.vendor,
        amount=f"{row.paid:.2f}",
        face_value=f"{row.claimed:.2f}",
        day=row.day,
    )


# The ranker is fitted on these,
FITTING = [
    Background("camara", 2022, _CAMARA.format(2022)),
    Background("senado", 2016, _SENADO.format(2016)),
    Background("senado", 2022, _SENADO.format(2022)),
    Background("alesp", 2018, "rebuilt/alesp_2018_as_of_2019-03-10.xml.xz"),
    Assembly("alego", 2023),
    Assembly("alepe", 2023),
    Generated(seed=101, offices=100),
    Generated(seed=102, offices=200),
]
# and measured on these, which nothing is tuned on.
UNSEEN = [
    Background("camara", 2017, _CAMARA.format(2017)),
    Background("senado", 2020, _SENADO.format(2020)),
    Background(
        "alesp", 2020, "mirror/www.al.sp.gov.br/repositorioDados/deputados/despesas_gabinetes_2020.xml"
    ),
]


@dataclass(frozen=True)
class Trial:
    ledger: Ledger
    schemes: list[Scheme]
    scheme_of: dict[int, int]  # The number of each planted row's scheme, by the row's id.


def trial(background, rows, seed=0, count=0, kinds=KINDS, factors=None):
    """The rows go through the store, as a portal's would."""
    house, year = background.house, background.year
    planted = plant(house, rows, seed, count, kinds)
    # No signal reads a row's link, so it can carry the scheme's number through the store.
    rows = planted.rows.assign(url=planted.rows["scheme"].astype(str)).drop(columns="scheme")
    with tempfile.TemporaryDirectory() as folder:
        db = open_records(Path(folder, "records.db"))
        rows = snapshots.identified(db, house, house, year, rows)
        snapshot = snapshots.Snapshot(house, house, year, rows, SOURCES[house].identity)
        snapshots.apply(db, snapshot, Provenance("", 0, is_history=True))
        ledger = read_ledger(db, house)
        ledger.factors = factors or current_factors(db, house, ledger)[0]
        scheme_of = db.pairs("SELECT id, cast(url AS INTEGER) FROM expenses WHERE url != '0'")
    return Trial(ledger, planted.schemes, scheme_of)
