"""Every signal. A new one is a function, its wording, and a line here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from analysis.signals import caps, invoices, prices, profile, registry, vendors
from analysis.signals.ledger import Finding, Ledger


@dataclass(frozen=True)
class Signal:
    detect: Callable[[Ledger], Iterable[Finding]]
    family: str  # Signals of one family see the same fact, so their agreement adds nothing.
    needs: tuple[str, ...] = ()
    is_standing: bool = False  # It describes a lasting tie, which each routine bill extends.


SIGNALS = {
    signal.detect.__name__: signal
    for signal in [
        Signal(prices.vendor_price, "size"),
        Signal(prices.category_price, "size"),
        Signal(profile.profile_change, "size", ("factors",)),
        Signal(profile.year_end, "size"),
        Signal(vendors.first_invoice, "size"),
        Signal(vendors.captive_vendor, "tie", is_standing=True),
        Signal(vendors.invalid_tax_id, "identity", is_standing=True),
        Signal(invoices.paid_twice, "repeat", ("invoices",)),
        Signal(invoices.many_bills, "repeat", ("days",)),
        Signal(invoices.many_meals, "repeat", ("days",)),
        Signal(invoices.late_invoice, "date", ("days",)),
        Signal(caps.over_cap, "cap", ("caps",)),
        Signal(caps.topped_up, "cap", ("caps", "days"), is_standing=True),
        Signal(registry.closed_company, "identity", ("registry",), is_standing=True),
        Signal(registry.campaign_entity, "identity", ("registry",), is_standing=True),
        Signal(registry.new_company, "age", ("registry",), is_standing=True),
        Signal(registry.micro_entrepreneur, "tie", ("registry",), is_standing=True),
    ]
}


def detect(ledger: Ledger) -> tuple[list[Finding], dict[str, Exception]]:
    """The findings, and the error of each signal that failed. One failing never stops the rest."""
    findings, failures = [], {}
    for kind, signal in SIGNALS.items():
        if len(ledger.bills) and all(map(ledger.provides, signal.needs)):
            try:
                findings.extend(list(signal.detect(ledger)))
            except Exception as error:
                failures[kind] = error
    return findings, failures
