"""One house's facts: its names, what it publishes, its categories, caps and quotas."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

from store.months import from_iso

OTHER_CATEGORY = "other"
HOME_COUNTRY = "BR"


class Ability(StrEnum):
    EXPENSES = "expenses"
    VOTES = "votes"
    DAYS = "days"  # Rows have invoice dates.
    INVOICES = "invoices"  # A row is one bill, with a number.
    GROWING = "growing"  # A row is a monthly sum that rises in place.
    FACE_VALUES = "face_values"  # A bill's own value is given beside what was paid.
    COMPLEMENTS = "complements"  # A later claim may spend what an earlier month left.
    RECEIPTS = "receipts"  # Rows link to their receipts.
    STATE_QUOTAS = "state_quotas"  # The quota differs by state, so a member's peers are the state's.
    CATEGORIES = "categories"  # Its categories have names, so a row can be compared with others of its kind.


class Level(StrEnum):
    FEDERAL = "federal"
    STATE = "state"
    CITY = "city"


@dataclass(frozen=True)
class Step:
    """An amount that is in force from a month until the next step. None where it is not known."""

    month: int
    cents: int | None


@dataclass(frozen=True)
class Supplement:
    """A category that the house's own file has lacked since a month, and the source that has it."""

    source: str
    code: str
    since: int


@dataclass(frozen=True)
class House:
    name: str
    order: int  # Where a question names no house, the first with data answers.
    title: dict[str, str]  # By language.
    members: dict[str, str]  # What they are called together, by language: "Deputados estaduais".
    level: Level
    abilities: list[Ability]
    state: str = ""  # That all its members sit for, below the federal level.
    town: str = ""  # Of a city council.
    aliases: list[str] = field(default_factory=list)  # Other names that people type for it.
    country: str = HOME_COUNTRY
    site: str = ""
    member_page: str = ""  # With "{id}" for the portal's id of a member.
    own_cnpjs: list[str] = field(default_factory=list)
    no_party: list[str] = field(default_factory=list)  # How its files say that a member has none.
    tse_offices: list[int] = field(default_factory=list)  # The TSE's codes for those who run for its seats.
    codes: dict[str, str] = field(default_factory=dict)  # The common category of each of its own.
    turned_codes: list[str] = field(default_factory=list)  # Spending that it publishes as negative.
    ended_codes: dict[str, int] = field(default_factory=dict)  # With the first month without each.
    supplement: Supplement | None = None
    publicity_ban_days: int = 0  # Before an election, in which a candidate may claim no publicity.
    caps: dict[str, list[Step]] = field(default_factory=dict)  # By category.
    quota: dict[str, list[Step]] = field(default_factory=dict)  # By state.

    @classmethod
    def from_toml(cls, text: str) -> Self:
        facts = tomllib.loads(text)
        facts["abilities"] = [Ability(name) for name in facts["abilities"]]
        facts["level"] = Level(facts["level"])
        facts["ended_codes"] = {code: from_iso(month) for code, month in facts.get("ended_codes", {}).items()}
        facts["caps"] = {category: _steps(steps) for category, steps in facts.get("caps", {}).items()}
        quota = facts.get("quota", {})
        starts = quota.pop("from", [])
        facts["quota"] = {
            state: _steps(list(zip(starts, cents, strict=True))) for state, cents in quota.items()
        }
        if lacking := facts.get("supplement"):
            facts["supplement"] = Supplement(lacking["source"], lacking["code"], from_iso(lacking["since"]))
        return cls(**facts)

    @property
    def is_brazilian(self) -> bool:
        """Another country's states may share their letters with Brazil's, and must not be taken for them."""
        return self.country == HOME_COUNTRY

    @property
    def names_categories(self) -> bool:
        return Ability.CATEGORIES in self.abilities

    def page_of(self, portal_id: str) -> str:
        """A member's own page, where its address is known, and otherwise the house's site."""
        return self.member_page.format(id=portal_id) if self.member_page and portal_id else self.site

    def category_of(self, code: str) -> str:
        return self.codes.get(code, OTHER_CATEGORY)

    def publishes_apart(self, category: str) -> bool:
        """If not, such spending is inside another of its categories, or is not paid from this allowance."""
        return category in ("", OTHER_CATEGORY) or category in self.codes.values()

    def base_quota(self, state: str, month: int) -> int | None:
        """In cents, or None where it is not known."""
        return _in_force(self.quota.get(state, []), month)

    def cap(self, category: str, month: int) -> int | None:
        """In cents, or None where there is none or it is not known."""
        return _in_force(self.caps.get(category, []), month)


def _steps(pairs: Sequence[tuple[str, int]]) -> list[Step]:
    return [Step(from_iso(start), cents or None) for start, cents in pairs]


def _in_force(steps: list[Step], month: int) -> int | None:
    begun = [step for step in steps if step.month <= month]
    return begun[-1].cents if begun else None
