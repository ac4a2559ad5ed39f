"""Categories, caps, quotas and each house's abilities, read from the tables beside this file."""

import tomllib
from bisect import bisect_right
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

import pandas as pd

from store.months import from_iso


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(name).read_text("utf-8"))


@dataclass(frozen=True)
class House:
    abilities: list[str]
    codes: dict[str, str] = field(default_factory=dict)
    caps: dict[str, list[tuple[str, int]]] = field(default_factory=dict)
    quota: dict[str, list[Any]] = field(default_factory=dict)

    def base_quota(self, state: str, month: int) -> int | None:
        """In cents, or None where it is not known."""
        if state not in self.quota:
            return None
        index = bisect_right([from_iso(start) for start in self.quota["from"]], month) - 1
        return (self.quota[state][index] or None) if index >= 0 else None

    def cap_table(self, months: tuple[int, ...]) -> pd.DataFrame:
        """The category, month and cap wherever the cap is known."""
        known = []
        for category, steps in self.caps.items():
            for month in months:
                in_force = [cap for start, cap in steps if from_iso(start) <= month]
                if in_force and in_force[-1]:
                    known.append((category, month, in_force[-1]))
        return pd.DataFrame(known, columns=["category", "month", "cap"])


HOUSES = {name: House(**facts) for name, facts in _table("houses.toml").items()}
CATEGORIES: dict[str, list[str]] = _table("categories.toml")

# The yearly revenue ceiling of a micro-entrepreneur (MEI) in cents, from each year on.
MEI_CEILINGS = {2012: 6_000_000, 2018: 8_100_000}

STATES = {
    "AC": "Acre",
    "AL": "Alagoas",
    "AM": "Amazonas",
    "AP": "Amapá",
    "BA": "Bahia",
    "CE": "Ceará",
    "DF": "Distrito Federal",
    "ES": "Espírito Santo",
    "GO": "Goiás",
    "MA": "Maranhão",
    "MG": "Minas Gerais",
    "MS": "Mato Grosso do Sul",
    "MT": "Mato Grosso",
    "PA": "Pará",
    "PB": "Paraíba",
    "PE": "Pernambuco",
    "PI": "Piauí",
    "PR": "Paraná",
    "RJ": "Rio de Janeiro",
    "RN": "Rio Grande do Norte",
    "RO": "Rondônia",
    "RR": "Roraima",
    "RS": "Rio Grande do Sul",
    "SC": "Santa Catarina",
    "SE": "Sergipe",
    "SP": "São Paulo",
    "TO": "Tocantins",
}


def houses_with(ability: str) -> list[str]:
    return [name for name, house in HOUSES.items() if ability in house.abilities]


def categories_with(trait: str) -> list[str]:
    return [name for name, traits in CATEGORIES.items() if trait in traits]
