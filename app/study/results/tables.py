"""Results and raw answers, as a header and cells for a spreadsheet."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from app.errors import NotFoundError
from app.study.models import Study
from app.study.results.report import Comment, results
from app.study.results.responses import responses_of
from app.study.tasks.registry import task_of
from app.study.tasks.task import Json

Table = tuple[Sequence[str], list[list[object]]]


def result_table(db: Session, study: Study, name: str) -> Table:
    """An interval takes two columns. A table with no rows still has its header."""
    task, found = task_of(study), results(db, study)
    figures = [f"{measure}{end}" for measure in task.measures for end in ("", "_low", "_high")]
    headers = {
        "rows": list(_flat(found["rows"][0])),
        "differences": ["group", task.arm, f"minus_{task.arm}", *figures, "participants"],
        "comments": Comment._fields,
        **task.tables,
    }
    if name not in headers:
        raise NotFoundError("This study has no such table.")
    flat = map(_flat, found[name])
    return headers[name], [[row[column] for column in headers[name]] for row in flat]


def _flat(row: Json) -> Json:
    flat: Json = {}
    for name, value in row.items():
        if name in row.get("intervals", ()):
            low, high = row["intervals"][name] or (None, None)
            flat |= {name: value, f"{name}_low": low, f"{name}_high": high}
        elif isinstance(value, list):
            between = "; " if any(isinstance(each, str) for each in value) else " "
            flat[name] = between.join(map(str, value))
        elif name != "intervals":
            flat[name] = value
    return flat


def raw_table(db: Session, study: Study) -> Table:
    """The answers that count, in a form that can be imported as if from paper."""
    task = task_of(study)
    header = [
        *("participant", *(["run"] if task.arm == "run" else []), task.unit, *task.paper_columns),
        *("comment", "group", "sitting", "step", *task.raw_columns, "seconds", "origin"),
    ]
    rows: list[list[object]] = []
    for response in responses_of(db, study):
        sitting = response.sitting
        shared = {
            "participant": sitting.participant.code,
            "run": sitting.condition.run_id,
            "site": response.item.key,
            "question": response.step,
            "comment": response.comment,
            "group": sitting.participant.group,
            "sitting": sitting.number,
            "step": response.step,
            "seconds": round(response.seconds, 1) or None,
            "origin": response.origin,
        }
        rows += [list(map((shared | own).get, header)) for own in task.raw_rows(response)]
    return header, rows
