"""Times and durations as they were typed: "6:00", "48:00", "70:30".

The workbook's process imports this, so it needs nothing but the standard library.
"""

import re
from datetime import date, datetime, time, timedelta

_OPEN_DOCUMENT_DURATION = re.compile(r"(-?)PT(\d{1,7})H(\d{1,4})M(\d{1,4}(?:\.\d+)?)S")
_DAY_ZERO = datetime(1899, 12, 30)
_MAC_DAY_ZERO = datetime(1904, 1, 1)
_LONGEST = timedelta(days=3653)  # a longer one is a date that is formatted to show only its time


def as_typed(moment: date | time | timedelta, is_open_document: bool = False) -> str:
    """Hours and minutes, with seconds if there are any. A real date stays a date.

    A spreadsheet counts days from 1900 or 1904, so 48:00 can arrive as 2 January of that year.
    """
    if isinstance(moment, timedelta):
        return _hours_and_minutes(moment)
    if isinstance(moment, time):
        return _hours_and_minutes(datetime.combine(date.min, moment, None) - datetime.min)
    if moment.year not in (1899, 1900, 1904):
        return str(moment)
    clock = moment.time() if isinstance(moment, datetime) else time()
    moment = datetime.combine(moment, clock)
    if moment.year == 1904:
        return _hours_and_minutes(moment - _MAC_DAY_ZERO)
    elapsed = moment - _DAY_ZERO
    if moment < datetime(1900, 3, 1) and not is_open_document:
        elapsed -= timedelta(days=1)  # Excel counts a 29 February 1900
    return _hours_and_minutes(elapsed)


def open_document_text(text: str) -> str:
    """An ods file's text. Calamine passes on a day or more as text too, such as "PT48H00M00S"."""
    if not (match := _OPEN_DOCUMENT_DURATION.fullmatch(text)):
        return text
    sign, hours, minutes, seconds = match.groups()
    elapsed = timedelta(hours=int(hours), minutes=int(minutes), seconds=round(float(seconds), 3))
    if elapsed > _LONGEST:
        return str(_DAY_ZERO + elapsed)
    return sign + _hours_and_minutes(elapsed)


def _hours_and_minutes(elapsed: timedelta) -> str:
    sign = "-" if elapsed < timedelta() else ""
    minutes, seconds = divmod(round(abs(elapsed.total_seconds()), 2), 60)
    hours, minutes = divmod(int(minutes), 60)
    text = f"{sign}{hours}:{minutes:02}"
    if not seconds:
        return text
    return f"{text}:{seconds:05.2f}".rstrip("0").removesuffix(".")
