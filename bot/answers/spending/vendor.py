"""One company with its branches: who pays it, when, and what the registry says of it."""

from dataclasses import dataclass, field, replace

from bot.answers.filters import Filters, Lacking, Unanswerable
from bot.answers.links import StatedLink, links_of
from bot.answers.pages import Page
from bot.answers.records import Records
from bot.answers.spending import reach
from bot.answers.spending.bills import Bills, bills_of
from bot.answers.spending.question import Grouping, Question
from bot.answers.spending.selection import Selection
from bot.answers.spending.tallies import Part, largest_parts, parts, tally
from bot.answers.spending.totals import Blank, Total, total_of
from store.cases import cases
from store.expenses import payees, spending
from store.expenses.cells import Layer
from store.expenses.vendors import Vendor
from store.months import ALL_TIME, FILING_MONTHS, Period, iso
from store.registers import companies as registry
from store.registers.companies import Company
from store.text import fold

PER_PAGE = 8
MOST_PARTIES = 4
MOST_NAMES = 5
MOST_MONTHS = 6
MOST_NAMESAKES = 2
TELLING_NAMESAKE = 0.1  # Of the company's own total.
MONTHS_DRAWN = 24
MOST_CITING_CASES = 50
MOST_OFFICES_FOR_DATES = 60
INVOICE_SLACK_MONTHS = FILING_MONTHS + 1  # An invoice dated further from its month has a mistyped year.


@dataclass(frozen=True)
class Namesake:
    """A group may bill under several CNPJs, as an airline and its holding do."""

    company: Vendor
    cents: int


@dataclass(frozen=True)
class VendorCard:
    filters: Filters
    company: Vendor
    branch_count: int
    other_names: list[str]
    namesakes: list[Namesake]
    total: Total | Blank
    clients: list[Part]
    page: Page
    parties: list[Part]
    latest_months: list[Part]
    first_invoice: str | None
    last_invoice: str | None
    registered: Company | None
    is_being_looked_up: bool
    links: list[StatedLink]
    open_cases: int
    bills: Bills | None = field(repr=False)


def vendor_card(records: Records, question: Question) -> VendorCard:
    filters = question.filters
    company = reach.company_of(records, filters)
    if not company:
        raise Unanswerable(Lacking.VENDOR, filters)
    selection = Selection(
        records, filters if filters.when else replace(filters, when=_whenever(records, filters))
    )
    sums = tally(selection, Grouping.LEGISLATOR).sort_values(ascending=False, kind="stable")
    page = Page.nearest(question.page, PER_PAGE, len(sums))
    about_it = cases.Choice(selection.scope)
    cited = {row for case in cases.ranked(records.db, about_it, MOST_CITING_CASES) for row in case.rows}
    offices = payees.branches(records.db, company.id)
    entries = (
        registry.find(records.db, code) for code in [filters.cnpj, *(office.code for office in offices)]
    )
    names = [name for name in payees.names(records.db, company.id) if fold(name) != fold(company.name)]
    first_invoice, last_invoice = _invoice_days(selection)
    return VendorCard(
        filters=selection.filters,
        company=company,
        branch_count=len(offices),
        other_names=names[:MOST_NAMES],
        namesakes=_namesakes(selection, company, names[:MOST_NAMES], int(sums.sum())),
        total=total_of(selection, by_party=True),
        clients=parts(selection, Grouping.LEGISLATOR, sums.iloc[page.offset : page.offset + PER_PAGE]),
        page=page,
        parties=largest_parts(selection, Grouping.PARTY, MOST_PARTIES),
        latest_months=parts(selection, Grouping.MONTH, tally(selection, Grouping.MONTH).tail(MOST_MONTHS)),
        first_invoice=first_invoice,
        last_invoice=last_invoice,
        registered=next(filter(None, entries), None),
        is_being_looked_up=_queue_lookup(records, company),
        links=links_of(records, Filters(cnpj=filters.cnpj)),
        open_cases=cases.count(records.db, about_it),
        bills=_latest_bills(selection, cited) if page.number == 1 else None,
    )


def _namesakes(selection: Selection, company: Vendor, names: list[str], own_cents: int) -> list[Namesake]:
    """Those that were paid enough, under the same filters, to change the picture."""
    records, found = selection.records, []
    for other in payees.namesakes(records.db, company.id, [company.name, *names], MOST_NAMESAKES):
        try:
            theirs = Selection(records, replace(selection.filters, cnpj=other.code))
        except Unanswerable:  # Nobody of that house ever paid it.
            continue
        cents = int(tally(theirs, Grouping.HOUSE).sum())
        if cents > TELLING_NAMESAKE * max(own_cents, 0):
            found.append(Namesake(other, cents))
    return found


def _latest_bills(selection: Selection, cited: set[int]) -> Bills | None:
    last = max((selection.months[row] for row, _ in selection.cells()), default=0)
    return bills_of(selection, cited, since=last - MONTHS_DRAWN + 1)


def _queue_lookup(records: Records, company: Vendor) -> bool:
    """The worker asks the registry, so that no chat waits for it or uses up its daily allowance."""
    home = records.home
    is_mistyped = bool(company.spelling)
    if registry.REGISTER not in home.settings.sources or is_mistyped:
        return False
    registry.want(home.registry, company.code, records.now)
    return registry.is_due(home.registry, company.code, records.now)


def _whenever(records: Records, filters: Filters) -> Period:
    """The company's first month to its last; or on to the newest, if its payments may be unpublished."""
    company = reach.company_of(records, filters)
    trade = payees.trade(records.db, company.id) if company else None
    always = Selection(records, replace(filters, when=trade.years if trade else ALL_TIME))
    months = [always.months[row] for row, _ in [*always.cells(), *always.cells(Layer.DOUBTFUL)]]
    if not months:
        raise Unanswerable(Lacking.EXPENSES, filters)
    later = [gap.period.last for gap in total_of(always).limits.gaps]
    return Period(min(months), max(months + later))


def _invoice_days(selection: Selection) -> tuple[str | None, str | None]:
    """The first invoice date of the first month, and the last of the last."""
    found = selection.cells()

    def days_in(row: int) -> list[str]:
        month = selection.months[row]
        payers = {payer for at, kept in found if at == row for payer in kept.legislator.tolist()}
        if len(payers) > MOST_OFFICES_FOR_DATES:
            return []
        bills = spending.bills(selection.records.db, selection.scope, [(payer, month) for payer in payers])
        earliest = iso(month - INVOICE_SLACK_MONTHS)
        latest = iso(month + INVOICE_SLACK_MONTHS + 1)
        return [bill["day"] for bill in bills if earliest <= bill["day"] <= latest]

    rows = [row for row, _ in found]
    if not rows:
        return None, None
    return min(days_in(min(rows)), default=None), max(days_in(max(rows)), default=None)
