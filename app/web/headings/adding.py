"""The four ways to add headings: the authority file, id.loc.gov, a file or list, and by hand."""

from typing import Annotated

from fastapi import Depends, Form, Query, Request, Response

from app.collections.languages import LANGUAGES
from app.errors import AboutnessError
from app.files.report import ImportReport
from app.headings.adding import add_from_authority
from app.headings.authority.file import authority_file
from app.headings.editing import create_heading
from app.headings.jobs import IMPORT
from app.headings.loc.lookup import search_loc
from app.headings.record import HeadingRecord
from app.headings.refreshing import add_from_loc
from app.headings.search import Hit, search_authority, with_ids
from app.http.access import Db, Here, SignedIn, collection_router, curator
from app.http.responses import redirect, render, show_job
from app.http.templating import counted
from app.jobs.queue import add_job, start
from app.web.headings.fields import HeadingFields
from app.web.uploads import Upload

router = collection_router("/headings")
router.dependencies.append(Depends(curator))

Search = Annotated[str, Query(max_length=300)]


@router.get("/add")
def search_the_authority_file(request: Request, db: Db, here: Here, q: Search = "") -> Response:
    with authority_file() as authority:
        vocabularies = authority.loaded.vocabularies()
    hits = with_ids(db, here, search_authority(q))
    return render(request, "headings/add.html", q=q, hits=hits, vocabularies=vocabularies)


@router.post("/add")
def add(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    uri: Annotated[str, Form()],
    narrower: Annotated[bool, Form()] = False,
) -> Response:
    report = ImportReport()
    heading = add_from_authority(db, here, uri, narrower=narrower, report=report, author=user.name)
    added = counted(report.added, "heading") if narrower else f"“{heading.label}”"
    return redirect(request, notice=f"Added {added}.")


@router.get("/loc")
def search_the_service(request: Request, db: Db, here: Here, q: Search = "") -> Response:
    hits, failure = [], ""
    try:
        hits = with_ids(db, here, [Hit.of(record) for record in search_loc(q)])
    except AboutnessError as error:
        failure = str(error)
    return render(request, "headings/loc.html", q=q, hits=hits, failure=failure)


@router.post("/loc")
def fetch(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    uri: Annotated[str, Form()],
    q: Annotated[str, Form(max_length=300)] = "",
) -> Response:
    return redirect(request, notice=f"Added “{add_from_loc(db, here, uri, q, user.name).label}”.")


@router.get("/import")
def import_form(request: Request) -> Response:
    return render(request, "headings/import.html", languages=LANGUAGES)


@router.post("/import")
def import_files(request: Request, db: Db, here: Here, user: SignedIn, upload: Upload) -> Response:
    options = {name: upload.fields.get(name, "").strip() for name in ("column", "language")}
    title = f"Import headings from {upload.title}"
    job = add_job(
        db, here, IMPORT, title, upload.arguments | options | {"author": user.name}, "/headings"
    )
    return show_job(request, start(db, job))


@router.get("/new")
def new_form(request: Request, label: Search = "") -> Response:
    return render(request, "headings/new.html", label=label)


@router.post("/new")
def create(request: Request, db: Db, here: Here, user: SignedIn, fields: HeadingFields) -> Response:
    record = HeadingRecord(**fields, kind_assumed=False)
    heading = create_heading(db, here, record, user.name)
    return redirect(request, f"/headings/{heading.id}", f"Added “{heading.label}”.")
