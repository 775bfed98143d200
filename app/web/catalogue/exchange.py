"""Decisions in, and records out."""

from datetime import date
from typing import Annotated, Literal

from fastapi import Depends, Form, Query, Request, Response
from pydantic import BeforeValidator
from sqlalchemy import func, select

from app.cataloguing import exporting
from app.cataloguing.browsing import standing
from app.cataloguing.jobs import IMPORT, import_arguments
from app.cataloguing.models import StepKind
from app.cataloguing.steps import batches_of
from app.collections.store import owned
from app.jobs.queue import add_job, start
from app.runs.store import current_run
from app.sites.models import Site
from app.web.access import Db, Here, SignedIn, collection_router, curator
from app.web.responses import download, render, show_job
from app.web.uploads import Upload

router = collection_router("/catalogue")

# A date field that was left empty is still sent.
Day = Annotated[date | None, BeforeValidator(lambda text: text or None)]


@router.get("/import", dependencies=[Depends(curator)])
def importing(request: Request, db: Db, here: Here, user: SignedIn) -> Response:
    with_records = select(func.count(Site.marc)).where(Site.collection_id == here.id)
    own_records, batches = db.scalar(with_records), batches_of(db, here, user.name, StepKind.IMPORT)
    return render(request, "catalogue/import.html", own_records=own_records, batches=batches)


@router.post("/import")
def import_files(request: Request, db: Db, here: Here, user: SignedIn, upload: Upload) -> Response:
    arguments = upload.arguments | import_arguments(user.name, "add_headings" in upload.fields)
    title = f"Import subjects from {upload.title}"
    job = add_job(db, here, IMPORT, title, arguments, "/catalogue/sites?show=catalogued")
    return show_job(request, start(db, job))


@router.post("/import/own-records")
def import_own_records(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    add_headings: Annotated[bool, Form()] = False,
) -> Response:
    arguments = {"paths": [], **import_arguments(user.name, add_headings)}
    title = "Import subjects from the sites’ own records"
    job = add_job(db, here, IMPORT, title, arguments, "/catalogue/sites?show=catalogued")
    return show_job(request, start(db, job))


@router.get("/export")
def choose_export(request: Request, db: Db, here: Here) -> Response:
    return render(
        request,
        "catalogue/export.html",
        standing=standing(db, here),
        formats=exporting.FORMS,
        sample=exporting.sample_record(db, here),
        uncoded=exporting.uncoded_headings(db, here),
        can_suggest=current_run(db, here) is not None,
    )


@router.get("/records")
def records(
    db: Db,
    here: Here,
    form: Literal["mrc", "xml", "mrk", "csv"] = "mrc",
    site: Annotated[list[int] | None, Query(max_length=1_000)] = None,
    every_site: bool = False,
    unchecked: Annotated[int, Query(ge=0, le=exporting.MOST_UNCHECKED)] = 0,
    since: Day = None,
) -> Response:
    chosen, site_ids = exporting.FORMS[form], [owned(db, here, Site, one).id for one in site or []]
    made = exporting.export(
        db, here, chosen, site_ids=site_ids, every_site=every_site, unchecked=unchecked, since=since
    )
    return download(f"{here.slug}{chosen.suffix}", made.content, chosen.media_type)


@router.get("/decisions.csv")
def decisions(db: Db, here: Here) -> Response:
    return download(f"{here.slug}-decisions.csv", exporting.decisions_table(db, here), "text/csv")
