"""Months, days and times, in the spellings that portals and spreadsheets give them."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pandas as pd

from store.errors import BadFile
from store.fetch.values import ascii_digits, check_has_no_error_cell, per_value, refuse, whole_numbers
from store.months import DAY, month_of, number_in_year
from store.text import fold

_MONTH_NAMES = {
    name: number
    for names in (
        "jan fev mar abr mai jun jul ago set out nov dez",
        "jan feb mar apr may jun jul aug sep oct nov dec",
    )
    for number, name in enumerate(names.split(), 1)
}
AMBIGUOUS = "is ambiguous: day or month first? Save dates as YYYY-MM-DD"
_CLOCK = re.compile(r"(?:[T ,]+\d{1,2}|(?<=/\d{4})\d\d):\d\d.*")  # The TSE's of 2014 has no space before it.
_AS_PORTALS_WRITE = re.compile(r"\d\d/\d\d/\d{4}")
_WITH_ZONE = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-][\d:]+)")
_PORTALS_ZONE = ZoneInfo("America/Sao_Paulo")
# A portal's rare typing error costs that row its date; more is a damaged column.
_MISTYPED_DATES = 0.005
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_SPREADSHEET_MOMENT = re.compile(r"(?P<days>\d{5})(?:[.,](?P<fraction>\d+))?")  # Since its epoch.
_TIME = re.compile(r"(?P<hour>\d\d?):(?P<rest>\d\d(?::\d\d)?)(?:.*?(?P<half>[ap])\.?m)?")
_YEAR_DIGITS = 4
_SHORT_YEAR_DIGITS = 2
_DATE_DIGITS = 8
_CENTURY = 2000
_NOON = 12
_FIRST_YEAR = 1990
_LAST_YEAR = 2999


def months(year: pd.Series, month: pd.Series) -> pd.Series:
    return month_of(whole_numbers(year, _FIRST_YEAR, _LAST_YEAR), whole_numbers(month, 1, 12))


def days(column: pd.Series, month: pd.Series | None = None) -> pd.Series:
    """ISO dates, or "" for none. Day and month are told apart by the column, or else by `month`."""
    places, distinct = pd.factorize(column)
    texts = ascii_digits(pd.Series(distinct, dtype=str, name=column.name))
    if texts.str.fullmatch(r"(?:\d{4}-[01]\d-[0-3]\d(?:[T ][\d:.]*)?)?").all():
        iso = texts.str.slice(0, 10)
        if pd.to_datetime(iso[iso != ""].unique(), format="%Y-%m-%d", errors="coerce").notna().all():
            return iso.take(places).set_axis(column.index)
    column = texts.take(places).set_axis(column.index)
    read = _likelier_reading(column, month)
    is_unread = (read == "") & (column != "")
    # A mistyped date still looks like one. Words in its place mean that the row's fields are shifted.
    is_shifted = is_unread & ~column.str.fullmatch(r"[\d\s/.:T-]+")
    if is_shifted.any():
        raise BadFile(
            f"row {column[is_shifted].index[0] + 1}: the date is not a date; are the row's fields shifted?"
        )
    if is_unread.mean() > _MISTYPED_DATES:
        refuse(column, is_unread, "is not a date")
    return read


def _likelier_reading(column: pd.Series, month: pd.Series | None) -> pd.Series:
    """Day first or month first: whichever reads more dates, or else puts more of them in their month."""
    day_first = per_value(column, lambda text: day_of(text, day_first=True))
    month_first = per_value(column, lambda text: day_of(text, day_first=False))
    differ = day_first != month_first
    lead = (day_first != "").sum() - (month_first != "").sum()
    if not lead and differ.any() and month is not None:
        expected = number_in_year(month).astype(str).str.zfill(2)
        lead = (day_first.str.slice(5, 7) == expected).sum() - (month_first.str.slice(5, 7) == expected).sum()
    if not lead and differ.any():
        refuse(column, differ, AMBIGUOUS)
    return day_first if lead >= 0 else month_first


def portal_days(table: pd.DataFrame) -> dict[str, pd.Series]:
    """ISO dates, or "" for none, from columns that a portal writes day first.

    Where no date shows the order, DD/MM/YYYY is taken as the portal's, and any other spelling is refused.
    """
    texts = {text for _, column in table.items() for text in column.unique().tolist()}
    day_first = {text: day_of(text, day_first=True) for text in texts}
    month_first = {text: day_of(text, day_first=False) for text in texts}
    lead = sum(map(bool, day_first.values())) - sum(map(bool, month_first.values()))
    unsure = [] if lead else list(filter(is_ambiguous, texts))
    for _, column in table.items():
        check_has_no_error_cell(column)
        if (is_unsure := column.isin(unsure)).any():
            refuse(column, is_unsure, AMBIGUOUS)
    read = day_first if lead >= 0 else month_first
    return {str(name): per_value(column, read.get) for name, column in table.items()}


def is_ambiguous(text: str) -> bool:
    """Whether it could be either of two days, and is not spelt as the portals spell one."""
    return not _AS_PORTALS_WRITE.match(text) and len(readings_of(text)) > 1


def readings_of(text: str) -> set[str]:
    """The days that it may mean."""
    return {day_of(text, day_first=order) for order in (True, False)} - {""}


def day_of(text: str, *, day_first: bool) -> str:
    """The day as an ISO date, or "" where it cannot be read."""
    try:
        return _date(_CLOCK.sub("", _in_brasilia(text)), day_first).isoformat()
    except (ValueError, IndexError, OverflowError):
        return ""


def _in_brasilia(text: str) -> str:
    """A moment of any zone, as the houses' clocks showed it. Midnight is only a way to write a date."""
    if _WITH_ZONE.fullmatch(text):
        with suppress(ValueError, OverflowError):
            if (moment := datetime.fromisoformat(text)).time() != time.min:
                return moment.astimezone(_PORTALS_ZONE).isoformat()
    return text


def _date(text: str, day_first: bool) -> date:
    if moment := _SPREADSHEET_MOMENT.fullmatch(text):
        return _SPREADSHEET_EPOCH + timedelta(int(moment["days"]))
    if text.isdecimal() and len(text) == _DATE_DIGITS:
        return date.fromisoformat(text)
    words = re.findall(r"\d+|[a-z]+", fold(text))
    named_months = [_MONTH_NAMES[word[:3]] for word in words if word[:3] in _MONTH_NAMES]
    numbers = [word for word in words if word.isdigit() and len(word) <= _DATE_DIGITS]
    is_year_first = len(numbers[0]) == _YEAR_DIGITS
    if named_months:
        day, year = reversed(numbers) if is_year_first else numbers
        month = str(named_months[0])
    elif is_year_first:
        year, month, day = numbers
    elif day_first:
        day, month, year = numbers
    else:
        month, day, year = numbers
    full_year = _CENTURY + int(year) if len(year) == _SHORT_YEAR_DIGITS else int(year)
    return date(full_year, int(month), int(day))


def time_of(text: str) -> str:
    """The time of day as HH:MM, or "" for none."""
    return exact_time_of(text)[: len("HH:MM")]


def exact_time_of(text: str) -> str:
    """With its seconds, where it has them."""
    moment = _SPREADSHEET_MOMENT.fullmatch(text)
    if moment and moment["fraction"]:
        seconds = round(float(f"0.{moment['fraction']}") * DAY)
        hour, minute = divmod(seconds // 60, 60)
        return f"{hour:02}:{minute:02}:{seconds % 60:02}"
    clock = _TIME.search(_in_brasilia(text).lower())
    if not clock:
        return ""
    hour = int(clock["hour"])
    if clock["half"] == "a":
        hour = hour % _NOON
    elif clock["half"] == "p":
        hour = hour % _NOON + _NOON
    return f"{hour:02}:{clock['rest']}"
