"""Answers taken on paper: a table with one row for each topic that a participant chose."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter
from pathlib import Path
from unicodedata import normalize

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.errors import InputError, LimitError
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import SPREADSHEETS, Row, read_number, read_table
from app.jobs.progress import Progress
from app.study.answers import MOST_PICKS, Reply, check_reply, save_answers
from app.study.models import Answer, Item, Origin, Participant, Study
from app.study.participants import participants_of
from app.study.sittings import Sitting, sittings_of
from app.study.store import check_opened

COLUMNS = {
    "participant": (),
    "run": (),
    "site": (),
    "topic": ("letter",),
    "percent": ("percentage", "coverage"),
    "comment": ("comments",),
}
REQUIRED = ("participant", "run", "site", "topic", "percent")
UNFILLED = "?"  # an empty topic is an answer, so a blank table needs another mark
MOST_ROWS = 400_000

Replies = defaultdict[Participant, dict[int, Reply]]


def blank_table(db: Session, study: Study) -> Iterator[list[object]]:
    """Rows to fill in under `COLUMNS`, in the order of the printed sheets."""
    for participant in participants_of(db, study):
        for sitting in sittings_of(participant):
            for item in sitting.items:
                row = [participant.code, sitting.condition.run_id, item.key, UNFILLED, "", ""]
                yield from [row] * MOST_PICKS


def import_answers(
    db: Session, study: Study, paths: Sequence[Path], progress: Progress | None = None
) -> ImportReport:
    """Counts answers, each being one participant's rows about one site in one run."""
    check_opened(study)
    report, progress = ImportReport(), progress or Progress()
    sheets = _Sheets(db, study)
    for path in paths:
        for row in _filled_rows(Source.at(path), report):
            progress.update("Reading the answers")
            try:
                sheets.take(row)
            except InputError as error:
                report.skip(row.place, str(error))
    if report.skipped and any(sheets.replies.values()):
        report.notes.append(
            "A refused row leaves the rest of its answer standing. "
            "Mend the row, and import the whole file again."
        )
    if not report.skipped and not sheets.replies:
        report.notes.append("No row of the table is filled in.")
    for participant, replies in sheets.replies.items():
        changed = {
            item_id: reply
            for item_id, reply in replies.items()
            if _note_if_new(sheets.stored.get((participant.id, item_id)), reply, report)
        }
        save_answers(db, participant, changed, Origin.PAPER)
        db.commit()
    return report


def _filled_rows(source: Source, report: ImportReport) -> list[Row]:
    rows = list(islice(read_table(source, COLUMNS, REQUIRED, report), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise LimitError(f"{source.name}: a table of answers may have {MOST_ROWS:,} rows.")
    percents = [percent for row in rows if (percent := read_number(row["percent"]))]
    are_small = percents and min(percents) > 0 and max(percents) <= 1
    if are_small and (min(percents) < 1 or source.suffix in SPREADSHEETS):
        raise InputError(
            f"{source.name}: the percentages look like fractions. Write 50 for half, not 0.5, "
            "and in a spreadsheet format the column as plain numbers."
        )
    rows = [row for row in rows if row["topic"] != UNFILLED or row["percent"]]
    return list(_unambiguous(rows, report)) if source.suffix in SPREADSHEETS else rows


def _unambiguous(rows: list[Row], report: ImportReport) -> Iterator[Row]:
    """A spreadsheet keeps a cell that shows 100% as 1. Only an answer's sole row can mean that."""
    answer = itemgetter("participant", "run", "site")
    sizes = Counter(map(answer, rows))
    for row in rows:
        if row["percent"] == "1" and sizes[answer(row)] == 1:
            reason = "This could be 1% or 100%. Write 100 as a plain number, or save it as CSV."
            report.skip(row.place, reason)
        else:
            yield row


def _note_if_new(stored: Answer | None, reply: Reply, report: ImportReport) -> bool:
    """Counts the reply in the report, unless an earlier import brought just the same."""
    if stored is None or not stored.complete:
        report.added += 1
        return True
    is_same = (stored.picks, stored.comment) == (reply.picks, reply.comment)
    if is_same and stored.origin == Origin.PAPER:
        return False
    report.updated += 1
    return True


class _Sheets:
    """Gathers rows into replies."""

    def __init__(self, db: Session, study: Study) -> None:
        everyone = participants_of(db, study)
        self.sittings = {each.number: sittings_of(each) for each in everyone}
        answers = db.scalars(select(Answer).join(Participant).filter_by(study_id=study.id))
        self.stored = {(each.participant_id, each.item_id): each for each in answers}
        self.replies: Replies = defaultdict(dict)

    def take(self, row: Row) -> None:
        if empty := [name for name in ("participant", "run", "site") if not row[name]]:
            raise InputError(f"The {empty[0]} is missing. Every row needs one.")
        sitting = self._sitting(row)
        item, participant = _item(sitting, row["site"]), sitting.participant
        stored = self.stored.get((participant.id, item.id))
        if stored and stored.complete and stored.origin == Origin.BROWSER:
            raise InputError(f"{participant.code} has already answered this in the browser.")
        replies = self.replies[participant]
        replies[item.id] = _extended(replies.get(item.id), sitting, row)

    def _sitting(self, row: Row) -> Sitting:
        sittings = self.sittings.get(_numbered(row["participant"], "p(?:articipant)?") or -1)
        if sittings is None:
            raise InputError(f"This study has no participant “{row['participant'][:100]}”.")
        run = _numbered(row["run"], "run")
        if found := next((each for each in sittings if each.condition.run_id == run), None):
            return found
        raise InputError(f"This study has no run “{row['run'][:100]}”.")


def _numbered(cell: str, prefix: str) -> int | None:
    """`3`, `03`, `3.0`, or any of them after the prefix."""
    found = re.fullmatch(rf"(?:{prefix})?\s*(\d{{1,9}})(?:[.,]0+)?", cell, re.IGNORECASE)
    return int(found[1]) if found else None


def _item(sitting: Sitting, name: str) -> Item:
    """By its key or, where that names just one site, by its key, title or address in any case."""
    found = [item for item in sitting.items if item.key == name] or [
        item
        for item in sitting.items
        if _loosely(name) in map(_loosely, (item.key, item.title, item.url))
    ]
    if len(found) > 1:
        raise InputError(f"“{name[:100]}” could be any of {len(found)} sites. Give the site's key.")
    if not found:
        raise InputError(f"Unknown site: “{name[:100]}” is not among this run's in the study.")
    return found[0]


def _loosely(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())


def _letter(sitting: Sitting, name: str) -> str:
    number = _numbered(name, "topic")
    for letter, cloud in sitting.clouds.items():
        if name.upper() in (letter, f"TOPIC {letter}") or number == cloud.topic:
            return letter
    raise InputError(f"Unknown topic: “{name[:100]}” is not on offer in this run.")


def _extended(so_far: Reply | None, sitting: Sitting, row: Row) -> Reply:
    picks = dict(so_far.picks or {}) if so_far else {}
    percent = read_number(row["percent"])
    none_fits = row["topic"].casefold() in ("", "none", "none fits")
    if so_far and none_fits == bool(picks):
        raise InputError("One row says that no topic fits this site, and another names a topic.")
    if none_fits and percent:
        raise InputError("There is a percentage but no topic.")
    if not none_fits:
        letter = _letter(sitting, row["topic"])
        if letter in picks:
            raise InputError(f"Topic {row['topic']} is named twice for this site.")
        if not row["percent"]:
            raise InputError(f"Topic {row['topic']} has no percentage.")
        if percent is None:
            raise InputError(f"The percentage must be a number, not “{row['percent'][:100]}”.")
        picks[letter] = percent
    reply = Reply(picks, row["comment"] or (so_far.comment if so_far else ""))
    check_reply(reply, len(sitting.clouds))
    return reply
