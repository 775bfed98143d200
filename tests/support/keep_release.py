"""Keeps a data folder made by this release: `python -m tests.support.keep_release`.

Run it once for each release, and commit the ZIP. Every later release must open them all.
"""

import io
import json
import shutil
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func, select, update

from app import __version__
from app.cataloguing.models import Skip
from app.cli.main import main
from app.collections.store import find_collection
from app.corpus.rules import Choice, Rules
from app.db import now, session
from app.files.report import ImportReport
from app.headings.authority.loading import load_records
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.jobs.models import Job
from app.jobs.progress import CancelledError, Progress
from app.pairs import candidates, editing, word_editing
from app.pairs.history import Editor
from app.runs.launching import plan_run
from app.schema import all_tables, migrate
from app.sites.editing import merge_sites
from app.sites.models import Site
from app.worker import run_here
from tests.support.installation import Installation
from tests.support.library import stock_installation

RELEASES = Path(__file__).parents[1] / "operations" / "releases"
PASSING = {"password_attempts", "workers"}  # these tables hold nothing for long
QUESTIONS = (
    "users list",
    "sites list",
    "headings list",
    "authority search bees",
    "topics {run_id}",
    "stats {run_id}",
    "study results {study_id}",
)


class _CancelledHalfway(Progress):
    def update(self, stage, done=0, total=0):
        self.cancelled = stage == "Finding topics" and done >= total / 2
        super().update(stage, done, total)


def _work_on(db, known):
    """Fills the tables that the stocked library leaves empty."""
    here, editor = find_collection(db, "default"), Editor("keeper")
    bees = db.get_one(Heading, known["heading_id"])
    editing.add_words(db, here, bees, ["clover blossom"], editor)
    editing.set_field_weights(db, here, {"notes": 0.7}, editor)
    candidates.dismiss(db, here, bees, ["veil"], editor)
    word_editing.choose_words(db, here, ["tray"], editor, Choice.STOP)
    word_editing.set_rules(db, here, Rules(least_count=2), editor)
    db.add(Skip(collection_id=here.id, site_id=known["site_id"], skipped_at=now()))
    db.commit()
    *_, site, other = db.scalars(select(Site).order_by(Site.id))
    merge_sites(db, here, site, [other])
    load_records([HeadingRecord("Bees", bees.uri)], ImportReport(), Progress())
    stopped, job = plan_run(db, here, iterations=10, threads=1)
    with suppress(CancelledError):
        run_here(db, job, _CancelledHalfway())
    db.execute(update(Job).values(worker="library:1"))
    return known | {"stopped_run_id": stopped.id}


def rows_by_table(db):
    tables = all_tables().tables.items()
    return {name: db.scalar(select(func.count()).select_from(table)) for name, table in tables}


def _ask(question):
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        main([*question.split(), "--json"])
    return json.loads(printed.getvalue())


def keep_release(folder):
    with Installation(folder / "data").in_use() as data:
        migrate()
        with session() as db:
            known = _work_on(db, stock_installation(db))
        answers = {(asked := each.format(**known)): _ask(asked) for each in QUESTIONS}
        with session() as db:
            rows = rows_by_table(db)
    if empty := {name for name, count in rows.items() if not count} - PASSING:
        sys.exit(f"Put something in these tables first: {', '.join(sorted(empty))}")
    (data / "secret.key").unlink(missing_ok=True)
    made = {"known": known, "rows": rows, "answers": answers}
    (folder / "made.json").write_text(json.dumps(made, indent=1))
    return shutil.make_archive(RELEASES / __version__, "zip", folder)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print(keep_release(Path(scratch)))
