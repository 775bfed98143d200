"""The Import tab: decisions that were made elsewhere."""

from typing import Annotated

from fastapi import Depends, Form, Request, Response
from sqlalchemy import func, select

from app.cataloguing.jobs import IMPORT, import_arguments
from app.cataloguing.models import StepKind
from app.cataloguing.steps import batches_of
from app.http.access import Db, Here, SignedIn, collection_router, curator
from app.http.responses import render, show_job
from app.jobs.queue import add_job, start
from app.sites.models import Site
from app.web.uploads import Upload

router = collection_router("/catalogue")


@router.get("/import", dependencies=[Depends(curator)])
def importing(request: Request, db: Db, here: Here, user: SignedIn) -> Response:
    with_records = select(func.count(Site.marc)).where(Site.collection_id == here.id)
    own_records, batches = db.scalar(with_records), batches_of(db, here, user.name, StepKind.IMPORT)
    return render(request, "catalogue/import.html", own_records=own_records, batches=batches)


@router.post("/import")
def import_files(request: Request, db: Db, here: Here, user: SignedIn, upload: Upload) -> Response:
    chosen = ("add_headings" in upload.fields, "overrule" in upload.fields)
    arguments = upload.arguments | import_arguments(user.name, *chosen)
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
