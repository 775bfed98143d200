"""A table with one row for each topic that a participant chose."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter

from app.errors import InputError
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import SPREADSHEETS, Row, read_number
from app.study.results.responses import Picks
from app.study.taking.cells import loosely, numbered
from app.study.taking.sittings import Sitting
from app.study.tasks.task import UNFILLED

NONE_FITS = ("none", "none fits")

_answer = itemgetter("participant", "sitting", "run", "site")


def check_percentages(rows: list[Row], source: Source) -> None:
    percents = [percent for row in rows if (percent := read_number(row["percent"]))]
    are_small = percents and min(percents) > 0 and max(percents) <= 1
    if are_small and (min(percents) < 1 or source.suffix in SPREADSHEETS):
        raise InputError(
            f"{source.name}: the percentages look like fractions. Write 50 for half, not 0.5, "
            "and in a spreadsheet format the column as plain numbers."
        )


def unambiguous(rows: list[Row], source: Source, report: ImportReport) -> Iterator[Row]:
    """Settles, or reports, the rows whose meaning depends on the rest of their answer."""
    sizes = Counter(map(_answer, rows))
    filled = Counter(_answer(row) for row in rows if row["topic"] not in ("", UNFILLED))
    reported = set()
    for row in rows:
        answer = _answer(row)
        # A spreadsheet keeps a cell that shows 100% as 1. Only a sole topic can mean that.
        if source.suffix in SPREADSHEETS and row["percent"] == "1" and filled[answer] == 1:
            reason = "This could be 1% or 100%. Write 100 as a plain number, or save it as CSV."
            report.skip(row.place, reason)
            row = replace(row, cells=row.cells | {"topic": UNFILLED, "percent": ""})
        elif not (row["topic"] or read_number(row["percent"]) or filled[answer]):
            # Raw answers, and tables by run, write "none fits" as one row with no topic.
            if sizes[answer] == 1 and ("origin" in row.cells or "sitting" not in row.cells):
                row = replace(row, cells=row.cells | {"topic": NONE_FITS[0]})
            elif answer not in reported:
                report.skip(row.place, "The topic is empty. If none fits, write “none”.")
                reported.add(answer)
        yield row


def with_row(so_far: Picks | None, row: Row, sitting: Sitting) -> Picks:
    percent, none_fits = read_number(row["percent"]), loosely(row["topic"]) in NONE_FITS
    if row["topic"] in ("", UNFILLED) or (none_fits and percent):
        raise InputError("There is a percentage but no topic.")
    if so_far is not None and none_fits == bool(so_far):
        raise InputError("One row says that no topic fits this site, and another names a topic.")
    if none_fits:
        return {}
    letter = _letter(sitting, row["topic"])
    if letter in (so_far or {}):
        raise InputError(f"Topic {row['topic']} is named twice for this site.")
    if not row["percent"]:
        raise InputError(f"Topic {row['topic']} has no percentage.")
    if percent is None:
        raise InputError(f"The percentage must be a number, not “{row['percent'][:100]}”.")
    return (so_far or {}) | {letter: percent}


def _letter(sitting: Sitting, name: str) -> str:
    number = numbered(name, "topic")
    for letter, cloud in sitting.clouds.items():
        if name.upper() in (letter, f"TOPIC {letter}") or number == cloud.topic:
            return letter
    raise InputError(f"Unknown topic: “{name[:100]}” is not on offer in this sitting.")
