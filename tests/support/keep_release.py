"""Keeps a data folder made by this release: `python -m tests.support.keep_release`.

Run it once for each release, and commit the ZIP with its list of commands, routes and keys. Every
later release must open the one and keep to the other.
"""

import json
import shutil
import sys
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient
from sqlalchemy import func, select, update

from app import __version__
from app.accounts.people import find_user
from app.accounts.tokens import create_token
from app.application import create_application
from app.cataloguing import team
from app.cataloguing.models import Skip
from app.cataloguing.own_subjects import field_key, own_subjects, strike_out
from app.collections.store import create_collection, find_collection
from app.corpus.rules import Choice, Rules
from app.db import now, session
from app.files.report import ImportReport
from app.heading_list.merging import merge_headings
from app.heading_list.proposals.answering import dismiss
from app.headings.authority.loading import load_records
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.headings.store import add_headings
from app.jobs.models import Job
from app.jobs.progress import CancelledError, Progress
from app.languages.copying import collection_for
from app.metadata.editing import edit_defaults, edit_site
from app.pairs import candidates, editing, word_editing
from app.pairs.history import Editor
from app.publishing.choices import choose, withhold
from app.runs.launching import plan_run
from app.schema import all_tables, migrate
from app.sites.editing import merge_sites
from app.sites.importing import import_sites
from app.sites.models import Site
from app.suggest.scope import choose_vocabulary
from app.vocabulary.builtin import main_headings
from app.worker import run_here
from tests.support.installation import Installation
from tests.support.library import stock_installation
from tests.support.surface import ask, surface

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
FRENCH = "Les abeilles du rucher numéro {} font du miel avec le nectar des fleurs de la prairie. "
OTHER_FILES = {
    "seeds.csv": "url,title,shelf\nhttp://wax.example/,Wax,B12\n",
    "seeds.mrk": "=LDR  00000nam a2200000 i 4500\n=245  00$aHives\n=650  \\0$aBees.\n"
    "=856  40$uhttp://hives.example/\n",
    "pages.csv": "site,text\n" + "".join(f"rucher-{n},{FRENCH.format(n) * 4}\n" for n in range(5)),
}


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
    _describe_and_publish(db, here, site)
    _add_another_collection(db)
    stopped, job = plan_run(db, here, iterations=10, threads=1)
    with suppress(CancelledError):
        run_here(db, job, _CancelledHalfway())
    db.execute(update(Job).values(worker="library:1"))
    return known | {"stopped_run_id": stopped.id}


def _describe_and_publish(db, here, site):
    team.hold(db, here, site.id, find_user(db, "keeper"))
    edit_site(db, here, site, {"rights": "Open to all"}, "keeper")
    edit_defaults(db, here, {"collector": "Valley Library"})
    choose(db, here, {"title": "Pastimes"})
    withhold(db, site, True)
    choose_vocabulary(db, here, "")
    dismiss(db, here, [main_headings().uri(0)])
    db.commit()


def _add_another_collection(db):
    """With a seed sheet, a MARC record, merged headings, and sites in another language."""
    other = create_collection(db, "other")
    with TemporaryDirectory() as folder:
        for name, text in OTHER_FILES.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        import_sites(db, other, [Path(folder)])
    site = db.scalars(select(Site).filter_by(title="Hives")).one()
    strike_out(db, site, field_key(own_subjects(db, other, site)[0][0]), True)
    labels = [HeadingRecord("Honey"), HeadingRecord("Honeys")]
    merge_headings(db, other, *add_headings(db, other, labels), "keeper")
    collection_for(db, other, "fr")
    db.commit()


def rows_by_table(db):
    tables = all_tables().tables.items()
    return {name: db.scalar(select(func.count()).select_from(table)) for name, table in tables}


def surface_of(db, application, known, scratch):
    token = create_token(db, find_user(db, "keeper"), "surface")
    db.commit()
    api = TestClient(application, "http://localhost", headers={"Authorization": f"Bearer {token}"})
    with chdir(scratch):
        return surface(application, api, known)


def keep_release(folder):
    with Installation(folder / "data").in_use() as data:
        migrate()
        with session() as db:
            known = _work_on(db, stock_installation(db))
        answers = {(asked := each.format(**known)): ask(asked) for each in QUESTIONS}
        with session() as db:
            rows = rows_by_table(db)
    if empty := {name for name, count in rows.items() if not count} - PASSING:
        sys.exit(f"Put something in these tables first: {', '.join(sorted(empty))}")
    for cache in data.glob("collections/*/cache"):
        shutil.rmtree(cache)
    (data / "secret.key").unlink(missing_ok=True)
    made = {"known": known, "rows": rows, "answers": answers}
    (folder / "made.json").write_text(json.dumps(made, indent=1))
    kept = Path(shutil.make_archive(RELEASES / __version__, "zip", folder))
    with Installation(data).in_use(), session() as db:
        lines = surface_of(db, create_application(), known, folder)
    kept.with_suffix(".txt").write_text("".join(f"{line}\n" for line in sorted(lines)))
    return kept


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print(keep_release(Path(scratch)))
