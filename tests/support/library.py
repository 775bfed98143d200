"""An installation with something of everything in it, for the tests that go across all features."""

import csv
import io
from contextlib import redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select

from app.accounts import people, tokens
from app.accounts.roles import set_role
from app.cli.main import main
from app.collections.store import create_collection
from app.curation.editing import TopicEditor
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.headings.store import add_headings
from app.history.models import Change
from app.jobs.progress import Progress
from app.operations.backing_up import keep_backup
from app.pairs.fields import MEANING, store_weights
from app.publishing.publishing import make_preview
from app.runs.launching import plan_comparison
from app.sites.importing import add_entries
from app.sites.models import Page, Site
from app.sites.reading.entries import Capture, Origin
from app.study.design.creating import create_study
from app.study.design.plan import Plan, Wording
from app.study.store import open_study
from app.study.taking.answers import Reply, save_answers
from app.study.taking.participants import participants_of, record_consent
from app.study.taking.sittings import Sitting
from app.worker import run_here
from tests.support.installation import PASSWORD
from tests.support.themes import HEADINGS, theme_text, train
from tests.support.upkeep import catch_up

MARKUP = "\"'><x-mark x-mark>"


def stock_installation(db):
    """Gives what may stand for each `{parameter}` of an address."""
    keeper = people.create_user(db, "keeper", PASSWORD, is_administrator=True)
    invited = people.create_user(db, f"Ana {MARKUP}")
    tokens.create_token(db, keeper, MARKUP)
    own = stock_collection(db, "default", invited)
    backup = keep_backup("sample")
    token = tokens.tokens_of(db, keeper)[0]
    return own | {"user_id": keeper.id, "token_id": token.id, "name": backup.name}


def stock_collection(db, slug, curator):
    """Markup, and the slug in capitals, stand wherever a user's text can."""
    label = f"{slug.upper()}-TEXT {MARKUP}"
    collection = create_collection(db, slug, label)
    collection.name = label
    set_role(db, curator, collection, "curator")
    _add_sites_and_headings(db, collection, label)
    _import(collection, "pairs", ["word", "heading", "weight"], ["wax", f"Bees {label}", 1])
    _import(collection, "subjects", ["site", "heading"], [f"bees-1 {label}", f"Bees {label}"])
    db.expire_all()
    catch_up(db)
    [*_, compared], job = plan_comparison(db, collection, iterations=2)
    run_here(db, job, Progress())
    store_weights(db, collection, {MEANING: 0})  # or the run would wait for the model
    run = train(db, collection, iterations=20)
    edit = TopicEditor(db, run, 1, curator.name).name(label)
    study, participant = _add_study(db, collection, run, label)
    db.commit()
    make_preview(db, collection, Progress())

    def first(table, **conditions):
        return db.scalar(select(table.id).filter_by(**conditions).order_by(table.id))

    site_id = first(Site, collection_id=collection.id)
    return {
        "collection": slug,
        "project_id": slug,
        "site_id": site_id,
        "page_id": first(Page, site_id=site_id),
        "heading_id": first(Heading, collection_id=collection.id),
        "change_id": first(Change, collection_id=collection.id),
        "run_id": run.id,
        "comparison_id": compared.comparison,
        "job_id": first(type(job), collection_id=collection.id),
        "edit_id": edit.id,
        "study_id": study.id,
        "secret": participant.secret,
    }


def _add_sites_and_headings(db, collection, label):
    pages, records = [], []
    for theme, (heading, note) in HEADINGS.items():
        uri = f"http://example.org/subjects/{theme}"
        records.append(HeadingRecord(f"{heading} {label}", uri, notes=[f"{note} {label}"]))
        for number in range(1, 4):
            key = f"{theme}-{number} {label}"
            texts = [f"{theme_text(theme, (key, page))} {MARKUP}" for page in range(2)]
            pages += [Capture(Origin(key), text, key, key) for text in texts]
    add_entries(db, collection, pages)
    add_headings(db, collection, records)
    db.commit()


def _import(collection, noun, *rows):
    """By command, from a file with markup in its name and one row that is skipped."""
    with TemporaryDirectory() as folder, redirect_stdout(io.StringIO()), suppress(SystemExit):
        path = Path(folder, f"{MARKUP}.csv")
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([*rows, [MARKUP] * len(rows[0])])
        main([noun, "import", str(path), "--collection", collection.slug])


def _add_study(db, collection, run, label):
    wording = Wording(label, label, label)
    plan = Plan([str(run.id)], [(MARKUP, 2)], sites=3, topics=3, seed=0, wording=wording)
    study = create_study(db, collection, plan)
    open_study(study)
    participant = participants_of(db, study)[0]
    record_consent(participant)
    item = Sitting(participant, 1).items[0]
    save_answers(db, participant, {item.id: Reply({"A": 60}, label, 5)}, "simulated")
    return study, participant
