"""Edits, removals and repayments in words."""

from markupsafe import Markup

from bot.answers.changes import ChangeList
from bot.chat.composer import LONGEST_VENDOR_IN_ROW, Composer
from bot.chat.reply import Reply, joined
from bot.chat.views.figures import unplaced_line
from bot.wording import catalogue, clip
from store.expenses import vendors
from store.expenses.spending import Change
from store.facts import HOUSES
from store.fetch.tax_ids import format_cnpj
from store.months import Period
from store.records import ticks

MOST_FIELDS = 4
BLANK = "∅"


def change_list(composer: Composer, found: ChangeList) -> Reply:
    say, filters = composer.say, found.filters
    what = composer.dated_subject(filters)
    lines = [
        say("changes.title" if found.changes else "changes.none", what=what, count=found.page.count),
        "",
        *(change_line(composer, change) for change in found.changes),
        composer.page_line(found.page),
        "",
        *(unplaced_line(composer, unplaced) for unplaced in found.unplaced),
        composer.credits(found.sources),
    ]
    onward = composer.button("spending", filters.person.ref) if filters.person else composer.button("alerts")
    return Reply(lines, [composer.turners(found.page, "changes", filters), [onward]])


def change_line(composer: Composer, change: Change) -> Markup:
    say, row = composer.say, change.row
    claimant = composer.people.by_id[row["legislator"]]
    parts = [say(f"changes.{change.kind}", **row)] if change.kind != "edited" else []
    for name, edit in change.fields.items():
        repeats_the_amount = name == "face_cents" and edit == change.fields.get("cents")
        if not repeats_the_amount:
            before = _value(composer, row["house"], name, edit.before) or BLANK
            after = _value(composer, row["house"], name, edit.after) or BLANK
            label = say(f"changes.{name}" if f"changes.{name}" in catalogue() else "changes.other")
            parts.append(say("changes.field", name=label, before=before, after=after))
    return say(
        "changes.row",
        who=composer.who(composer.as_in(claimant, Period(row["month"], row["month"]))),
        vendor=clip(row["vendor_name"], LONGEST_VENDOR_IN_ROW) or say.category(row["category"]),
        month=row["month"],
        what=joined(parts[:MOST_FIELDS], "; "),
        seen=composer.day_at(ticks.time_of(composer.db, change.snapshot, composer.now)),
    )


def _value(composer: Composer, house: str, name: str, value: int | str | None) -> str:
    say = composer.say
    if value is None:
        return ""
    if isinstance(value, str):
        if name == "code":
            return say.category(HOUSES[house].category_of(value))
        return say.day(value) if name == "day" else value
    if name == "vendor":
        return _tax_id(composer, value)
    if name == "month":
        return say.month(value)
    if name == "legislator":
        return composer.who(value)
    return say.money(value) if name.endswith("cents") else str(value)


def _tax_id(composer: Composer, vendor_id: int) -> str:
    vendor = vendors.by_id(composer.db, vendor_id)
    if not vendor:
        return ""
    return composer.say.plain("changes.private") if vendor.is_person else format_cnpj(vendor.code)
