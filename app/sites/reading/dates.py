"""A capture's date in a table, however a person or a spreadsheet spelt it."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

_YEAR_DOWN = re.compile(
    r"((?:19|20)\d\d)\D?([01]\d)\D?([0-3]\d)(?:[T ]?(\d\d):?(\d\d):?(\d\d)?)?", re.ASCII
)
_TIME = re.compile(r"[ ,T]+\d?\d:\d\d.*")
_WITH_A_NAME = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %b %y", "%a %d %b %Y")
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_SERIAL_ZERO = datetime(1899, 12, 30)  # from which spreadsheets count days

_ADVICE = "Write them as 2014-08-13."
_AMBIGUOUS = f"Days and months that could be either way round. Their years were kept. {_ADVICE}"
_UNREADABLE = f"Dates that could not be read. Their pages were kept without. {_ADVICE}"


def capture_date(typed: str) -> tuple[str, str]:
    """As `Capture.captured` has it, with a sentence for the report if any of it is lost."""
    typed = typed.strip()[:100]
    if date := _YEAR_DOWN.match(typed):
        return "".join(date.groups("")), ""
    if not typed or re.fullmatch(r"(?:19|20)[0-9]{2}(?:-[01][0-9])?", typed):
        return typed.replace("-", ""), ""
    if serial := re.fullmatch(r"([345]\d{4})(?:[.,]\d+)?", typed):
        return f"{_SERIAL_ZERO + timedelta(int(serial[1])):%Y%m%d}", ""
    day = _TIME.sub("", typed)
    # Nobody writes the month first between full stops.
    shapes = ("%Y %m %d", *_WITH_A_NAME, *_DAY_FIRST, *(() if "." in day else _MONTH_FIRST))
    parts, readings = " ".join(re.findall(r"\w+", day)), set()
    for shape in shapes:
        with suppress(ValueError):
            readings.add(f"{datetime.strptime(parts, shape):%Y%m%d}")
    if len(readings) == 1:
        return readings.pop(), ""
    return (readings.pop()[:4], _AMBIGUOUS) if readings else ("", _UNREADABLE)
