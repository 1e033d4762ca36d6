"""What "6:30" and "70:30" mean in a column: hours, a ratio or the parts of a blend.

A spreadsheet takes all of them for times, so only the header and the other cells can tell.
"""

import re
from dataclasses import replace

from geomodels.columns.parse_header import Header, parse
from geomodels.columns.units import same_kind
from geomodels.datasets.reader.files.grid import Cell, as_text
from geomodels.datasets.reader.values.parse_cell import Typed, TypedColumn, read_cell

_TIME_FORMAT = re.compile(
    r"(?<![a-z])(?:(?P<hours>\[?h+(?:rs?|ours?)?\]?:m+(?:ins?)?(?::s+)?)|m+(?:in)?:s+(?:ec)?)"
    r"(?![a-z])",
    re.IGNORECASE,
)
_TIME = re.compile(
    r"(?:(?P<days>\d{1,4}) days?,? )?(?P<hours>\d{1,5}):(?P<minutes>[0-5]\d)"
    r"(?::(?P<seconds>[0-5]\d(?:[.,]\d+)?))? ?(?:(?P<half>[ap])\.?m\.?|h|hrs?|hours?)?",
    re.IGNORECASE,
)
# From 24:00 on, a spreadsheet adds ":00" to what was typed.
_MINUTES_AND_SECONDS = re.compile(r"\d+:\d\d|(2[4-9]|[3-9]\d|[1-9]\d{2,}):\d\d:00")
_LASTING = re.compile(
    r"(?<![a-z])(cur(e|ed|ing)|oven|steam\w*|heat\w*|rest\w*|delay|duration|period|age|precuring)"
    r"(?![a-z])|养护|龄期",
    re.IGNORECASE,
)
_MOMENT = re.compile(
    r"(?<![a-z])(start\w*|begin\w*|end(s|ed|ing)?|finish\w*|stop\w*|into|out|date|clock|of day|"
    r"cast(ing)?|pour\w*|(at|in|on|off)(?=[\W_]*(time)?\W*$))(?![a-z])|开始|结束",
    re.IGNORECASE,
)
_INTERVAL = re.compile(
    r"(?<![a-z])(rest\w*|delay|duration|period|age|after|before|since|until|from)(?![a-z])",
    re.IGNORECASE,
)
_BRIEF = re.compile(r"(?<![a-z])(mixing|stirring|vibrat\w*)(?![a-z])|搅拌", re.IGNORECASE)
_TIMED = re.compile(r"time|时间", re.IGNORECASE)
_FIRST_WORKING_HOUR = 6
_BLANK = ("missing", "dash")


def with_time_unit(header: str) -> str:
    """A header such as "Curing time (h:mm)", with a unit in place of its format."""
    return _TIME_FORMAT.sub(lambda match: "h" if match["hours"] else "min", header)


def read_colons(
    column: TypedColumn, header: Header, text: str, role: str | None, is_stored: bool
) -> tuple[TypedColumn, Header]:
    """The column with its times or ratios as numbers, and its header as they show it to be.

    ``text`` is the header as the file has it, and ``role`` is the user's choice, if any.
    ``is_stored`` says that the cells are a workbook's values, and not the text that was shown.
    """
    time_format = _TIME_FORMAT.search(text)
    if time_format and header.unit in ("", "mm", "h", "min"):
        header = parse(with_time_unit(text))
    has_colons = any(":" in str(cell) for cell in column.cells_of("ratio", "text"))
    if not has_colons and not (header.is_ratio and column.cells_of("ratio")):
        return column, header
    is_chosen = role in ("curing_time", "rest_time", "age")
    if not is_chosen and _says_when(column, header):
        return column, header
    is_time = is_chosen or same_kind(header.unit, "h")
    if not is_time and header.is_ratio:
        is_known = bool(header.candidates) or role not in (None, "input")
        return _as_ratios(column, text, is_known), header
    if is_time or _holds_durations(column, header):
        if not header.unit and _is_brief(column, header):
            header = replace(header, unit="min")
        is_in_minutes = header.unit == "min" and not (time_format and time_format["hours"])
        is_in_minutes &= not (is_stored and _holds_true_times(column, header))
        return _as_durations(column, is_in_minutes), header
    if not header.candidates and not _TIMED.search(text) and (blend := _as_blend(column, text)):
        return blend.with_shares(), header
    return column, header


def holds_times_of_day(column: TypedColumn, header: str) -> bool:
    """Whether a column that was not read as durations says when something was done."""
    is_about_time = _TIMED.search(header) or _MOMENT.search(header)
    cells = column.cells_of("ratio", "text")
    return bool(is_about_time and cells) and all(_hours(cell) is not None for cell in cells)


def _hours(cell: Cell) -> float | None:
    if not (time := _TIME.fullmatch(as_text(cell))):
        return None
    hours = int(time["hours"])
    if time["half"]:
        hours = hours % 12 + (12 if time["half"].lower() == "p" else 0)
    seconds = float((time["seconds"] or "0").replace(",", "."))
    return 24 * int(time["days"] or 0) + hours + int(time["minutes"]) / 60 + seconds / 3600


def _all_hours(column: TypedColumn) -> list[float]:
    hours = map(_hours, column.cells_of("ratio", "text"))
    return [each for each in hours if each is not None]


def _says_when(column: TypedColumn, header: Header) -> bool:
    """Whether the header names a moment, such as "Oven start time", and a clock shows each cell."""
    is_moment = _MOMENT.search(header.bare) and not _INTERVAL.search(header.bare)
    hours = _all_hours(column)
    return bool(is_moment and hours and not header.is_ratio) and max(hours) < 24


def _holds_durations(column: TypedColumn, header: Header) -> bool:
    """Under a header such as "Time", values that all lie in a working day are times of day."""
    if _LASTING.search(header.bare):
        return True
    if not _TIMED.search(header.bare) and not {"curing_time", "age"} & set(header.candidates):
        return False
    return any(not _FIRST_WORKING_HOUR <= each < 24 for each in _all_hours(column))


def _is_brief(column: TypedColumn, header: Header) -> bool:
    """Whether the header names a step that takes minutes, and the cells do not say otherwise."""
    is_step = _BRIEF.search(header.bare) and not _INTERVAL.search(header.bare)
    has_units = any(re.search("(?i)[a-z]", str(cell)) for cell in column.cells_of("text"))
    return bool(is_step) and not has_units


def _holds_true_times(column: TypedColumn, header: Header) -> bool:
    """A workbook stores a typed 30:00 as 30 hours, but a true half hour as 0:30."""
    if any(as_text(cell).count(":") > 1 for cell in column.cells_of("text")):
        return True
    is_under_one = [each < 1 for each in _all_hours(column) if each]
    # Mixing can take under a minute, but a cure cannot.
    return any(is_under_one) if _LASTING.search(header.bare) else all(is_under_one)


def _as_durations(column: TypedColumn, is_in_minutes: bool) -> TypedColumn:
    def duration(cell: Cell, typed: Typed) -> Typed:
        if (hours := _hours(cell)) is None:
            return _not_a_ratio(typed)
        if is_in_minutes and _MINUTES_AND_SECONDS.fullmatch(as_text(cell)):
            return Typed("duration", round(hours, 9), "min")
        return Typed("duration", round(hours, 9), "h")

    return replace(column, typed=list(map(duration, column.distinct, column.typed)))


def _as_ratios(column: TypedColumn, header: str, is_known: bool) -> TypedColumn:
    """A known ratio, such as silicate to NaOH, is a quotient even if its parts make up 100."""
    if blend := _as_blend(column, header):
        return blend if is_known else blend.with_shares()
    if _has_three_parts(column, header):
        return replace(column, typed=[_not_a_ratio(typed) for typed in column.typed])
    return replace(column, typed=list(map(_ratio, column.distinct, column.typed)))


def _not_a_ratio(typed: Typed) -> Typed:
    return Typed("text") if typed.kind == "ratio" else typed


def _has_three_parts(column: TypedColumn, header: str) -> bool:
    """Whether the cells are such as 70:20:10, among which 70:30 is 70:30:0."""
    times = [_TIME.fullmatch(as_text(cell)) for cell in column.cells_of("ratio", "text")]
    seconds = [time["seconds"] for time in times if time and time["seconds"]]
    has_third_part = any(part.isdigit() and part != "00" for part in seconds)
    return has_third_part or (header.count(":") > 1 and any(times))


def _ratio(cell: Cell, typed: Typed) -> Typed:
    """A ratio as it was typed, before a spreadsheet made a time of it."""
    if not (time := _TIME.fullmatch(as_text(cell))):
        return typed
    hours, minutes = int(_hours(cell) or 0), int(time["minutes"])
    seconds = time["seconds"] or "00"
    if seconds != "00":  # 1:2.5 is taken for a minute and 2.5 seconds
        return typed if hours else read_cell(f"{minutes}:{seconds}")
    if minutes == 31 and hours < 10:  # 2.5:1 is two and a half hours and a minute
        return read_cell(f"{hours}.5:1")
    return read_cell(f"{hours}:{minutes}")


def _as_blend(column: TypedColumn, header: str) -> TypedColumn | None:
    """The column as two parts that make up 100, if every cell can be that."""
    if _has_three_parts(column, header):
        return None
    blend = []
    for cell, typed in zip(column.distinct, column.typed, strict=True):
        if typed.kind in _BLANK:
            blend.append(typed)
        elif (first := _first_part(cell, typed)) is not None:
            blend.append(read_cell(f"{first:g}:{100 - first:g}"))
        else:
            return None
    return replace(column, typed=blend)


def _first_part(cell: Cell, typed: Typed) -> float | None:
    """Minutes carry over: 30:70 is stored as 31:10, and 20:80 can become 0.8889 of a day."""
    if typed.kind == "number" and not typed.unit:
        hours: float | None = typed.value * 24
    else:
        hours = _hours(cell)
    if hours is None:
        parts = re.split("[:/]", as_text(cell).replace(",", ".")) if typed.kind == "ratio" else []
        is_whole = parts and abs(sum(read_cell(part).value for part in parts) - 100) < 1e-6
        return typed.share if is_whole else None
    first = (hours * 60 - 100) / 59
    return round(first) if abs(first - round(first)) < 0.002 and 0 <= round(first) <= 100 else None
