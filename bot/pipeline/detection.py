"""A house's findings, a year at a time. A year is scored again only when something that it reads changes."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec

from analysis import signals
from analysis.signals.findings import Evidence, Finding
from analysis.signals.ledger import Ledger
from analysis.signals.ranker.tables import feature_tables
from analysis.spending.correspondence.factors import Factors
from bot.pipeline import models
from bot.pipeline.fitting import Fitter
from bot.pipeline.ledger import read_ledger, scored_years, year_basis
from store.cases import years
from store.database import Db, release_memory
from store.months import Period
from store.registers.frames import Registers

MODEL_STEP = "model"


@dataclass
class Detected:
    findings: list[Finding] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)  # The cause, by kind of signal or step.
    failed: set[str] = field(default_factory=set)  # The kinds of signal that could not look.


@dataclass(frozen=True)
class _Kept(Evidence):
    """Evidence as it comes back from the store, without the type that its signal gave it."""

    values: dict[str, Any]

    def figures(self) -> dict[str, Any]:
        return self.values


@dataclass(frozen=True)
class _KeptFinding(Finding):
    evidence: _Kept


def cause_of(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def detect_house(db: Db, house: str, *, force: bool) -> Detected:
    detected = Detected()
    periods = scored_years(db, house)
    if periods:
        _detect_years(db, house, periods, detected, force=force)
    with db.writing():
        years.keep_only(db, house, periods)
    return detected


def _detect_years(db: Db, house: str, periods: dict[int, Period], detected: Detected, *, force: bool) -> None:
    """The newest year comes first, since the CA model is fitted on it."""
    newest = periods[max(periods)]
    with models.fitter_for(db, house, newest) as fitter:
        registers = Registers(db, house, periods.values())
        ledgers = {}
        for period in periods.values():  # Older years are read now only if we would otherwise wait.
            ledgers[period] = read_ledger(db, house, period, registers)
            if not fitter.is_warming_up():
                break
        factors = _factors(db, house, ledgers[newest], fitter, detected)
    for year, period in periods.items():
        ledger = ledgers.pop(period, None)
        basis = repr([code_digest(), year_basis(db, house, period, registers), factors and factors.digest()])
        kept = None if force else _decoded(years.findings(db, house, year, basis))
        if kept is None:
            ledger = ledger or read_ledger(db, house, period, registers)
            kept = _score_year(db, house, ledger, factors, basis, detected)
        detected.findings += kept
        del ledger
        release_memory()


def _factors(db: Db, house: str, ledger: Ledger, fitter: Fitter, detected: Detected) -> Factors | None:
    try:
        factors, problem = models.current_factors(db, house, ledger, fitter)
    except Exception as error:
        factors = models.load_factors(db, house)
        problem = cause_of(error)
    if problem:
        detected.failures[MODEL_STEP] = problem
        if factors is None:
            detected.failed |= {kind for kind, signal in signals.SIGNALS.items() if "factors" in signal.needs}
    return factors


def _score_year(
    db: Db,
    house: str,
    ledger: Ledger,
    factors: Factors | None,
    basis: str,
    detected: Detected,
) -> list[Finding]:
    ledger.factors = factors
    findings, errors = signals.detect(ledger)
    detected.failures |= {kind: cause_of(error) for kind, error in errors.items()}
    detected.failed |= errors.keys()
    content = msgspec.json.encode([replace(found, evidence=_Kept(found.figures)) for found in findings])
    del findings  # With their features, they take a tenth of the memory in use.
    tables = feature_tables(ledger)
    ledger.derivations.clear()  # They refer back to it, so would wait for the garbage collector.
    # With no basis, the year is scored again next time.
    years.save(db, house, ledger.year, "" if errors else basis, content, tables)
    # As they were stored, so that a year gives the same cases whether or not it was scored just now.
    return list(msgspec.json.decode(content, type=list[_KeptFinding]))


def _decoded(content: bytes | None) -> list[Finding] | None:
    with suppress(msgspec.DecodeError):
        return list(msgspec.json.decode(content or b"", type=list[_KeptFinding]))
    return None


@cache
def code_digest() -> str:
    """A hash of the signals and the ranker's weights, so that a release which changes them scores afresh."""
    folder = Path(str(files(signals)))
    paths = sorted([*folder.rglob("*.py"), *folder.rglob("*.json")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
