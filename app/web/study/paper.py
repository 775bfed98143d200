"""Answers on paper, and putting one answer right."""

from fastapi import Request, Response

from app.errors import NotFoundError
from app.http.access import Db, Here, collection_router
from app.http.responses import download_csv, redirect, show_job
from app.jobs.queue import add_job, start
from app.study import store
from app.study.jobs import IMPORT
from app.study.taking import answers, paper, participants
from app.study.taking.sittings import Sitting, sittings_of
from app.study.tasks.registry import task_of
from app.web.study.dependencies import CURATORS, Field, TheParticipant, TheStudy, show
from app.web.uploads import Upload

router = collection_router("/studies/{study_id}")


@router.get("/paper", dependencies=CURATORS)
def on_paper(request: Request, db: Db, study: TheStudy) -> Response:
    everyone = participants.participants_of(db, study)
    header = [name for name in paper.table_header(task_of(study)) if name != "run"]
    return show(request, "paper", study, everyone=everyone, header=header)


@router.get("/participants/{number}/sheets", dependencies=CURATORS)
def sheets(request: Request, who: TheParticipant) -> Response:
    store.check_opened(who.study)
    link = participants.link_of(who, str(request.base_url))
    return show(request, "sheets", who.study, who=who, sittings=sittings_of(who), link=link)


@router.get("/blank.csv", dependencies=CURATORS)
def blank(db: Db, study: TheStudy) -> Response:
    header, rows = paper.table_header(task_of(study)), paper.blank_table(db, study)
    return download_csv(f"study-{study.id}-blank.csv", header, rows)


@router.post("/import")
def import_paper(request: Request, db: Db, here: Here, study: TheStudy, upload: Upload) -> Response:
    arguments = upload.arguments | {"study": str(study.id), "replace": "replace" in upload.fields}
    title, results = f"Import answers from {upload.title}", f"/studies/{study.id}/results"
    return show_job(request, start(db, add_job(db, here, IMPORT, title, arguments, results)))


@router.get("/participants/{number}")
def her_answers(request: Request, db: Db, who: TheParticipant) -> Response:
    saved = answers.saved_replies(db, who)
    return show(request, "answers", who.study, who=who, sittings=sittings_of(who), saved=saved)


@router.post("/participants/{number}/answers/{sitting}/{step}/remove")
def remove_answer(
    request: Request, db: Db, who: TheParticipant, sitting: int, step: int, seen: Field = ""
) -> Response:
    items = Sitting(who, sitting).items
    if not 1 <= step <= len(items):
        raise NotFoundError("There is no such question in this sitting.")
    answers.remove_answer(db, who, items[step - 1], seen)
    hers = f"/studies/{who.study_id}/participants/{who.number}"
    return redirect(request, hers, "The answer was removed.")
