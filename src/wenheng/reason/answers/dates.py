"""Dates, as year-month-day."""

import re
from datetime import date

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"\b(?P<m>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<d>\d{1,2})(?:st|nd|rd|th)?"
_FORMS = [
    re.compile(rf"(?<![\d/]){form}(?![\d/])", re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d{1,2}) ?[-/.月] ?(?P<d>\d{1,2})",
        r"(?P<either>(?P<m>\d{1,2})[-/.](?P<d>\d{1,2}))[-/.](?P<y>\d{4})",
        r"(?P<either>(?P<m>\d\d)/(?P<d>\d\d))/(?P<y>\d\d)",
        rf"{_MONTH} {_DAY},? (?P<y>\d{{4}})",
        rf"{_DAY} (?:of )?{_MONTH},? (?P<y>\d{{4}})",
    )
]


def find_dates(text: str, is_day_first: bool = False) -> list[str]:
    """In order. 03/04/2020 is in March, unless the day comes first."""
    dates = []
    for found in (found for form in _FORMS for found in form.finditer(text)):
        month = int(found["m"]) if found["m"].isdigit() else _MONTHS.index(found["m"].lower()) + 1
        day = int(found["d"])
        year = int(found["y"])
        year += 2000 if year < 69 else 1900 if year < 100 else 0  # as POSIX has it
        if "either" in found.groupdict() and (month > 12 or (is_day_first and day <= 12)):
            month, day = day, month
        try:
            dates.append((found.start(), date(year, month, day).isoformat()))
        except ValueError:
            continue
    return [text for _, text in sorted(dates)]
