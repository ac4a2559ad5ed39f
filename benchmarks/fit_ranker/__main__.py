"""Fit the ranker on schemes planted in real years, and write its weights."""

import argparse
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from analysis.signals.ranker.inputs import RISING, table_of
from analysis.signals.ranker.network import WEIGHTS
from benchmarks.backgrounds import FITTING
from benchmarks.fit_ranker.examples import Year, on_plainest_ties, ties_in, verdicts
from benchmarks.fit_ranker.training import DIGITS, train

SEED = 0
ABOVE_ZERO_AN_OFFICE_MONTH = 0.006  # Ties whose log odds are above 0, in the first of the real years.


def fit(table, inputs, year):
    """The scale is set on offices that the network did not see, as those of any other year will be."""

    def trained(examples, weight):
        return train(examples[inputs], len(RISING), (examples["kind"] != "").to_numpy(), weight, SEED)

    table = on_plainest_ties(table, trained(table, table["weight"].to_numpy()).log_odds(table))
    untouched, odds = ties_in(year.untouched), []
    for half in (0, 1):
        unseen = untouched[untouched["office"] % 2 == half]
        others = table[(table["office"] % 2 != half) | (table["kind"] != "")]
        ranker = trained(others, others["weight"].to_numpy() * np.where(others["kind"] != "", 1, 2))
        odds += ranker.log_odds(unseen).tolist()
    bar = sorted(odds)[-round(ABOVE_ZERO_AN_OFFICE_MONTH * year.untouched.ledger.office_months.sum())]
    ranker = trained(table, table["weight"].to_numpy())
    return replace(ranker, offset=round(-bar, DIGITS))


def write(ranker, path):
    """A list of numbers to a line."""
    path.write_bytes(msgspec.json.encode(ranker, enc_hook=np.ndarray.tolist).replace(b"],", b"],\n") + b"\n")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fit_ranker", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--labels", type=Path, help="readers' verdicts, from `caramelo export labels --json`")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the planted years for the next fit")
    parser.add_argument("--to", type=Path, default=Path(str(WEIGHTS)))
    arguments = parser.parse_args()
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
    years = [Year(background, arguments.data, arguments.keep) for background in FITTING]
    inputs = list(table_of(years[0].untouched.ledger).inputs)
    tables = [table for year in years for table in year.examples()]
    if arguments.labels:
        tables.append(verdicts(arguments.labels, inputs))
    write(fit(pd.concat(tables, ignore_index=True), inputs, years[0]), arguments.to)


if __name__ == "__main__":
    main()
