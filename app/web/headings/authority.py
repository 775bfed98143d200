"""The administrator's page for the installation's authority file."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from sqlalchemy import select

from app.collections.languages import LANGUAGES
from app.errors import UnavailableError
from app.headings.authority.loaded import loaded_file
from app.headings.authority.loading import empty_authority_file
from app.headings.identifiers import vocabulary_name
from app.headings.jobs import LOAD_AUTHORITY, REMOVE_VOCABULARY
from app.http.access import Db, administrator
from app.http.responses import redirect, render, show_job
from app.jobs.models import ACTIVE, Job
from app.jobs.queue import add_job, start
from app.vocabulary.builtin import about
from app.web.uploads import Upload

router = APIRouter(prefix="/authority", dependencies=[Depends(administrator)])


@router.get("")
def show(request: Request, db: Db) -> Response:
    vocabularies, failure = [], ""
    try:
        with loaded_file() as loaded:
            vocabularies = loaded.vocabularies()
    except UnavailableError as error:
        failure = str(error)
    changing = Job.kind.in_([LOAD_AUTHORITY, REMOVE_VOCABULARY])
    return render(
        request,
        "headings/authority.html",
        vocabularies=vocabularies,
        built_in=about(),
        failure=failure,
        jobs=db.scalars(select(Job).where(changing, Job.state.in_(ACTIVE))).all(),
        languages=LANGUAGES,
    )


@router.post("")
def load(request: Request, db: Db, upload: Upload) -> Response:
    arguments = upload.arguments | {"language": upload.fields.get("language")}
    title = f"Load {upload.title} into the authority file"
    job = add_job(db, None, LOAD_AUTHORITY, title, arguments, "/authority")
    return show_job(request, start(db, job))


@router.post("/remove")
def remove(request: Request, db: Db, vocabulary: Annotated[str, Form(max_length=100)]) -> Response:
    title = f"Remove {vocabulary_name(vocabulary)} from the authority file"
    job = add_job(db, None, REMOVE_VOCABULARY, title, {"vocabulary": vocabulary}, "/authority")
    return show_job(request, start(db, job))


@router.post("/empty")
def empty(request: Request) -> Response:
    empty_authority_file()
    return redirect(request, "/authority", "The loaded vocabularies are removed.")
