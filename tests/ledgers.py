"""Small ledgers, written bill by bill."""

import numpy as np
import pandas as pd

from analysis.dates import first_days
from analysis.signals import SIGNALS
from analysis.signals.features import FEATURES
from analysis.signals.ledger import Ledger
from analysis.spending.correspondence.factors import Factors
from store.facts import CATEGORIES, MEI_CEILINGS
from store.months import month_of

JANUARY = month_of(2022, 1)
YEAR = range(1, 13)
SERVICE = {"category": "consultancy"}
# A model that finds every bill as likely for one office as for another.
NEUTRAL_FACTORS = Factors(
    [], np.zeros(1), np.ones(1), np.zeros((1, 1)), np.zeros(0), np.zeros((0, 1)), np.ones(1)
)


def bill(reais, month=1, day=10, **fields):
    month += JANUARY - 1
    row = {
        "legislator": 1,
        "vendor": 1,
        "category": "meals",
        "month": month,
        "day": float(first_days(month) + day - 1),
    }
    return row | {"cents": round(reais * 100), "face_cents": round(reais * 100), "instalment": 0} | fields


def ledger_of(rows, companies=None, invalid=(), **frames):
    companies = companies or {}
    rows = pd.DataFrame(
        [
            {"id": place, "document": str(place), "number": str(7000 + 37 * place)} | row
            for place, row in enumerate(rows)
        ]
    )
    vendors = rows.groupby("vendor").agg(first_month=("month", "min"))
    vendors = vendors.assign(
        root=vendors.index,
        code=[f"{vendor:03}00000000100" for vendor in vendors.index],
        name=[f"Empresa {chr(65 + vendor % 26)}" for vendor in vendors.index],
        is_person=False,
        is_valid=~vendors.index.isin(invalid),
        elsewhere=0,
    )
    months = tuple(range(JANUARY, JANUARY + 12))
    rows = rows.assign(real=rows["cents"] * 1.0, category=rows["category"].astype("category"))
    entries = [
        entry | {"entry": f"cnpj {vendor}", "vendor": vendor, "news_in": 7, "is_listed": True}
        for vendor, entry in companies.items()
    ]
    caps = pd.DataFrame({"category": "fuel", "month": months, "cap": 600_000, "is_apparent": False})
    return Ledger(
        rows,
        vendors,
        CATEGORIES,
        {"days", "invoices", "face_values", "categories"},
        months,
        months[:-3],
        2022,
        registers={"registry": pd.DataFrame(entries)} if entries else {},
        mei_ceilings=MEI_CEILINGS,
        factors=NEUTRAL_FACTORS,
        **{"caps": caps} | frames,
    )


def found(kind, rows, **options):
    return list(SIGNALS[kind].detect(ledger_of(rows, **options)))


def crowd(reais, count=40, **fields):
    rng = np.random.default_rng(0)
    return [
        bill(reais * rng.uniform(0.9, 1.1), 1 + n % 8, 1 + n % 27, **{"legislator": 2 + n % 9} | fields)
        for n in range(count)
    ]


def gaps(category, *months):
    return pd.DataFrame({"category": category, "month": [JANUARY + month - 1 for month in months]})


def seats(days_by_month, legislator=1):
    months = [JANUARY + month - 1 for month in days_by_month]
    return pd.DataFrame({"legislator": legislator, "month": months, "days_in_office": days_by_month.values()})


def measured(name, rows, **options):
    """The value and the peers' figure, for the tie of the first row."""
    measure = FEATURES[name](ledger_of(rows, **options))
    return measure.value[0], measure.usual[0]


def is_told(name, rows):
    feature = FEATURES[name]
    measure = feature(ledger_of(rows))
    return bool(measure.strength[0] >= feature.telling and (measure.is_fair is None or measure.is_fair[0]))


def monthly(*amounts, **fields):
    return [bill(reais, month, **SERVICE | fields) for month, reais in enumerate(amounts, 1) if reais]


def retainers(reais=5000):
    return [bill(reais, month, legislator=n, vendor=n, **SERVICE) for n in range(2, 12) for month in YEAR]
