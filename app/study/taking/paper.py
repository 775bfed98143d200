"""Answers taken on paper: a blank table in the order of the sheets, and its import."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from sqlalchemy.orm import Session

from app.errors import InputError, LimitError
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import Row, read_table
from app.jobs.progress import Progress
from app.study.models import Item, Origin, Participant, Study
from app.study.results.responses import Picks
from app.study.store import check_opened
from app.study.taking.answers import NOTHING, Reply, checked, save_answers, saved_replies
from app.study.taking.cells import loosely, numbered
from app.study.taking.participants import participants_of
from app.study.taking.sittings import Sitting, sittings_of
from app.study.tasks.registry import task_of
from app.study.tasks.task import Task

MOST_ROWS = 400_000


def table_header(task: Task) -> list[str]:
    """The sheets name sittings. The run comes last, for programs, and is checked against that."""
    run = ["run"] if task.arm == "run" else []
    return ["participant", "sitting", task.unit, *task.paper_columns, "comment", *run]


def blank_table(db: Session, study: Study) -> Iterator[list[object]]:
    """Rows to fill in under `table_header`, in the order of the printed sheets."""
    task = task_of(study)
    for participant in participants_of(db, study):
        for sitting in sittings_of(participant):
            run = [sitting.condition.run_id] if task.arm == "run" else []
            for step, item in enumerate(sitting.items, 1):
                place = [participant.code, sitting.number, item.key if item.site_id else step]
                for cells in task.blank_rows(task.options(sitting, item)):
                    yield [*place, *cells, "", *run]


def import_answers(
    db: Session,
    study: Study,
    paths: Sequence[Path],
    progress: Progress | None = None,
    replace: bool = False,
) -> ImportReport:
    """Counts answers, not rows. With `replace`, it overrides those given in the browser too."""
    check_opened(study)
    report, progress = ImportReport(), progress or Progress()
    sheets = _Sheets(db, study, replace)
    for path in paths:
        for row in _rows(sheets.task, Source.at(path), report):
            progress.update("Reading the answers")
            try:
                sheets.take(row)
            except InputError as error:
                report.skip(row.place, str(error))
    if report.skipped and sheets.entries:
        report.notes.append(
            "A refused row leaves the rest of its answer standing. "
            "Mend the row, and import the whole file again."
        )
    if not report.skipped and not sheets.entries:
        report.notes.append("No row of the table is filled in.")
    if sheets.doubtful:
        report.notes.append(
            f"The table names runs, and the sheets name sittings: {sheets.doubtful}. If you copied "
            "the numbers from the sheets, call that column “sitting” and import the file again."
        )
    for participant in sheets.entries:
        sheets.save(db, participant, report)
        db.commit()
    return report


def _rows(task: Task, source: Source, report: ImportReport) -> list[Row]:
    columns = dict.fromkeys(["participant", "sitting", "run", task.unit, "origin"], ())
    required = ["participant", task.unit, *task.paper_columns]
    read = read_table(
        source, {**columns, **task.paper_columns, "comment": ("comments",)}, required, report
    )
    rows = list(islice(read, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise LimitError(f"{source.name}: a table of answers may have {MOST_ROWS:,} rows.")
    rows = task.prepared(rows, source, report)
    return [row for row in rows if row["comment"] or not task.is_spare(row)]


@dataclass
class _Entry:
    """What a table says about one participant and one item."""

    place: str
    sitting: Sitting
    origin: str
    picks: Picks | None = None
    comments: list[str] = field(default_factory=list)


class _Sheets:
    """Gathers rows into answers."""

    def __init__(self, db: Session, study: Study, replace: bool) -> None:
        everyone = participants_of(db, study)
        self.task, self._replace = task_of(study), replace
        self._sittings = {each.number: sittings_of(each) for each in everyone}
        self._stored = {each: saved_replies(db, each) for each in everyone}
        self.entries: dict[Participant, dict[Item, _Entry]] = defaultdict(dict)
        self.doubtful = ""  # an instance of a run's number that could be a sitting's

    def take(self, row: Row) -> None:
        """A row's comment is kept even where its answer is refused."""
        if empty := [name for name in ("participant", self.task.unit) if not row[name]]:
            raise InputError(f"The {empty[0]} is missing. Every row needs one.")
        sitting = self._sitting(row)
        item, participant = _item(sitting, row), sitting.participant
        # Made-up answers that were downloaded and brought in again are still made up.
        origin = Origin.SIMULATED if row["origin"] == Origin.SIMULATED else Origin.PAPER
        entry = self.entries[participant].setdefault(item, _Entry(row.place, sitting, origin))
        stored, came_by = self._stored[participant].get(item.id, (NOTHING, ""))
        options = self.task.options(sitting, item)
        comments = [*entry.comments, row["comment"]]
        checked(Reply(comment=_joined([stored.comment, *comments])), self.task, options)
        entry.comments = comments
        if self.task.is_spare(row):
            return
        if stored.picks is not None and came_by == Origin.BROWSER and not self._replace:
            raise InputError(
                f"{participant.code} has already answered this in the browser. "
                "Remove that answer, or import with the option to replace it."
            )
        picks = self.task.with_row(entry.picks, row, sitting, item)
        checked(Reply(picks), self.task, options)
        entry.picks = picks

    def _sitting(self, row: Row) -> Sitting:
        hers = self._sittings.get(numbered(row["participant"], "p(?:articipant)?") or -1)
        if hers is None:
            raise InputError(f"This study has no participant “{row['participant'][:100]}”.")
        by_number = _named(row, "sitting", {each.number: each for each in hers})
        by_run = _named(row, "run", {each.condition.run_id or -1: each for each in hers})
        if by_number and by_run and by_number != by_run:
            raise InputError(f"The sitting and the run do not go together: {_pairing(by_number)}.")
        if by_run and not by_number and by_run.number != by_run.condition.run_id:
            is_like_a_sitting = (by_run.condition.run_id or 0) <= len(hers)
            self.doubtful = _pairing(by_run) if is_like_a_sitting else self.doubtful
        if not (by_number or by_run or len(hers) == 1):
            raise InputError("The sitting is missing. Every row needs one.")
        return by_number or by_run or hers[0]

    def save(self, db: Session, participant: Participant, report: ImportReport) -> None:
        changed: dict[str, dict[int, Reply]] = defaultdict(dict)
        for item, entry in self.entries[participant].items():
            stored, origin = self._stored[participant].get(item.id, (NOTHING, entry.origin))
            picks, draft = stored.picks, stored.draft
            options = self.task.options(entry.sitting, item)
            if entry.picks is not None and self.task.is_whole(entry.picks, options):
                picks, draft = entry.picks, None
            elif entry.picks is not None:
                report.skip(entry.place, "This answer is not finished, so it does not count.")
                draft = entry.picks if picks is None else draft
            comment = _joined([stored.comment, *entry.comments])
            if (picks, draft, comment) == (stored.picks, stored.draft, stored.comment):
                continue
            is_new = stored.picks is None and picks is not None
            report.added += is_new
            report.updated += not is_new and (picks, comment) != (stored.picks, stored.comment)
            origin = origin if picks == stored.picks else entry.origin
            changed[origin][item.id] = Reply(picks, comment, draft=draft)
        for origin, replies in changed.items():
            save_answers(db, participant, replies, origin)


def _named(row: Row, column: str, sittings: dict[int, Sitting]) -> Sitting | None:
    found = sittings.get(numbered(row[column], column) or 0)
    if row[column] and not found:
        raise InputError(f"This study has no {column} “{row[column][:100]}”.")
    return found


def _pairing(sitting: Sitting) -> str:
    code, run = sitting.participant.code, sitting.condition.run_id
    return f"{code}’s sitting {sitting.number} was run {run}"


def _joined(comments: Sequence[str]) -> str:
    """Each once, so that the same table can be imported again."""
    whole = ""
    for comment in comments:
        if whole in comment:
            whole = comment
        elif comment not in whole:
            whole = f"{whole} / {comment}"
    return whole


def _item(sitting: Sitting, row: Row) -> Item:
    """By its number on her sheet; a site, by its key or else by one title or address."""
    if row["question"]:
        step = numbered(row["question"], "question") or 0
        if not 1 <= step <= len(sitting.items):
            raise InputError(f"This sitting has no question “{row['question'][:100]}”.")
        return sitting.items[step - 1]
    name = row["site"]
    found = [item for item in sitting.items if item.key == name] or [
        item
        for item in sitting.items
        if loosely(name) in map(loosely, (item.key, item.title, item.url))
    ]
    if len(found) > 1:
        raise InputError(f"“{name[:100]}” could be any of {len(found)} sites. Give the site's key.")
    if not found:
        raise InputError(f"Unknown site: “{name[:100]}” is not among this sitting's.")
    return found[0]
