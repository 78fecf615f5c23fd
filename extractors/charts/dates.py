"""The dates that tick labels spell, as years with a fraction."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

_FORMATS = (
    "%Y-%m-%d",
    "%Y-%m",
    "%Y-%b",
    "%b-%Y",
    "%m-%Y",
    "%d-%b-%Y",
    "%b-%d-%Y",
    "%m-%d-%Y",
    "%d-%m-%Y",
    "%m-%d-%y",
    "%d-%m-%y",
    "%d-%b-%y",
    "%b-'%y",
)
"""Labels without a year are left out: `Jan-20` is a day as often as a month."""
_YEAR = re.compile(r"(?:Jan-)?((?:1[6-9]|2[01])\d\d)")
_DAY = re.compile(r"[A-Z][a-z]{2}-\d\d?(-\d{4})?")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_LONG_MONTH = re.compile(rf"({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|tember|t|ober|ember)\b")


def date_readings(labels: Sequence[str]) -> Iterator[list[float]]:
    """Each way to read all labels as dates. Which is right is for their spacing to say."""
    plain = [re.sub(r"[-–/., ]+", "-", _LONG_MONTH.sub(r"\1", label.replace("’", "'"))) for label in labels]
    if months := _months_between_years(plain):
        yield [_in_years(date) for date in months]
    plain = _with_years(plain)
    for pattern in _FORMATS if re.search(r"\d.*-|-.*\d", plain[0]) else ():
        try:
            yield [_in_years(datetime.strptime(label, pattern)) for label in plain]
        except ValueError:
            continue


def _with_years(labels: Sequence[str]) -> list[str]:
    """`Jan 19 2020, Feb 2`: a year is printed only where it changes."""
    year, whole = "", []
    for label in labels:
        match = _DAY.fullmatch(label)
        year = (match[1] or year) if match else ""
        whole.append(label + year if match and not match[1] else label)
    return whole


def _months_between_years(labels: Sequence[str]) -> list[datetime]:
    """`Oct 2021 Apr Jul`: a year stands for its January, and months follow on from it."""
    years = {index: int(match[1]) for index, label in enumerate(labels) if (match := _YEAR.fullmatch(label))}
    if not 0 < len(years) < len(labels) or any(
        i not in years and x not in _MONTHS for i, x in enumerate(labels)
    ):
        return []
    year, dates = years[min(years)] - 1, []
    for index, label in enumerate(labels):
        year = years.get(index, year)
        dates.append(datetime(year, 1 if index in years else _MONTHS.index(label) + 1, 1))
    return dates


def _in_years(date: datetime) -> float:
    start, end = datetime(date.year, 1, 1), datetime(date.year + 1, 1, 1)
    return round(date.year + (date - start) / (end - start), 6)
