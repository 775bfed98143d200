"""What commands print: one JSON value for programs, or tables for people."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.errors import InputError
from app.files.report import skips_by_reason
from app.jobs.progress import Progress

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from app.jobs.models import Job

MOST_SKIPS_SHOWN = 20


def show_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def show_rows(
    rows: Sequence[Mapping[str, Any]], as_json: bool, columns: Sequence[str], empty: str
) -> None:
    """All of each row as JSON, or its `columns` as a table, or the sentence `empty`."""
    if as_json:
        return show_json(rows)
    if not rows:
        return print(empty)
    lines = [[name.replace("_", " ").capitalize() for name in columns]]
    lines += [[_cell(row[name]) for name in columns] for row in rows]
    widths = [min(max(map(len, column)), 50) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
    return None


def show_fields(fields: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        show_json(fields)
    else:
        for name, value in fields.items():
            print(f"{name.replace('_', ' ').capitalize()}: {_cell(value)}")


def show_report(report: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        return show_json(report)
    skipped = report["skipped"]
    total = skips_by_reason(skipped).total()
    print(f"Added {report['added']:,}, updated {report['updated']:,}, skipped {total:,}.")
    for note in report.get("notes", []):
        print(_cell(note))
    for skip in skipped[:MOST_SKIPS_SHOWN]:
        print(" ", _cell(f"{skip['item']}: {skip['reason']}"))
    if len(skipped) > MOST_SKIPS_SHOWN:
        print(f"  … and {len(skipped) - MOST_SKIPS_SHOWN:,} more; --json lists them all.")
    return None


def _cell(value: object) -> str:
    match value:
        case None:
            return "–"
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.4g}"
        case list():
            return ", ".join(map(_cell, value))
    # A control character in a title could otherwise command the terminal.
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(value))


def save(path: Path, content: bytes) -> None:
    from app.files.storing import replacing

    try:
        with replacing(path) as stream:
            stream.write(content)
    except OSError as error:
        raise InputError(f"{path}: it cannot be written ({error.strerror}).") from error


def run_with_progress(db: Session, job: Job) -> dict[str, Any]:
    """Do a job now, with its progress on standard error."""
    from app.worker import run_here

    with shown_progress(job.title) as progress:
        return run_here(db, job, progress)


@contextmanager
def shown_progress(title: str) -> Iterator[Progress]:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    progress = Progress()

    def line() -> Text:
        done = "" if progress.fraction is None else f" {progress.fraction:.0%}"
        left = "" if progress.seconds_left is None else f", {progress.seconds_left:.0f} s left"
        return Text(f"{progress.stage or title}{done}{left}")

    if sys.stderr.isatty():
        with Live(console=Console(stderr=True), get_renderable=line, transient=True):
            yield progress
    else:
        print(f"{title}…", file=sys.stderr)
        yield progress
