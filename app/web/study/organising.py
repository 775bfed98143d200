"""Running a study: its sittings, its participants, and answers on paper."""

from functools import partial

from fastapi import Request, Response

from app.jobs.queue import add_job, start
from app.study import paper, participants, store
from app.study.jobs import IMPORT
from app.study.questions import pictures_of
from app.study.sittings import answered_in, sittings_of
from app.web.access import Db, Here, collection_router
from app.web.responses import download_csv, redirect, render, show_job
from app.web.study.finding import CURATORS, Field, TheParticipant, TheStudy
from app.web.uploads import Upload

router = collection_router("/studies/{study_id}")


@router.get("")
def progress(request: Request, db: Db, study: TheStudy) -> Response:
    everyone = participants.participants_of(db, study)
    return render(
        request,
        "study/progress.html",
        study=study,
        everyone={each: sittings_of(each) for each in everyone},
        answered=answered_in(db, study),
        link_of=partial(participants.link_of, server=str(request.base_url)),
        links_are_local=participants.links_are_local(str(request.base_url)),
    )


@router.post("/sittings/{sitting}/open")
def open_sitting(request: Request, study: TheStudy, sitting: int) -> Response:
    store.open_study(study, [sitting])
    return redirect(request, f"/studies/{study.id}", f"Sitting {sitting} is open.")


@router.post("/sittings/{sitting}/close")
def close_sitting(request: Request, study: TheStudy, sitting: int) -> Response:
    store.close_sitting(study, sitting)
    return redirect(request, f"/studies/{study.id}", f"Sitting {sitting} is closed.")


@router.post("/participants")
def add(request: Request, db: Db, study: TheStudy, group: Field = "") -> Response:
    [added] = participants.add_participants(db, study, [group])
    return redirect(request, f"/studies/{study.id}", f"{added.code} was added.")


@router.post("/participants/{number}/revoke")
def revoke(request: Request, who: TheParticipant) -> Response:
    participants.revoke_link(who)
    return redirect(request, f"/studies/{who.study_id}", f"{who.code}’s link no longer works.")


@router.post("/participants/{number}/renew")
def renew(request: Request, who: TheParticipant) -> Response:
    participants.renew_link(who)
    return redirect(request, f"/studies/{who.study_id}", f"{who.code} has a new link.")


@router.post("/participants/{number}/withdraw")
def withdraw(request: Request, db: Db, who: TheParticipant) -> Response:
    participants.withdraw(db, who)
    return redirect(request, f"/studies/{who.study_id}", f"{who.code} was withdrawn.")


@router.get("/links.csv", dependencies=CURATORS)
def links(request: Request, db: Db, study: TheStudy) -> Response:
    rows = store.described(db, study, str(request.base_url))["participants"]
    cells = [list(row.values()) for row in rows]
    return download_csv(f"study-{study.id}-links.csv", ["participant", "group", "link"], cells)


@router.get("/paper", dependencies=CURATORS)
def on_paper(request: Request, db: Db, study: TheStudy) -> Response:
    everyone = participants.participants_of(db, study)
    return render(request, "study/paper.html", study=study, everyone=everyone)


@router.get("/participants/{number}/sheets", dependencies=CURATORS)
def sheets(request: Request, who: TheParticipant) -> Response:
    store.check_opened(who.study)
    return render(
        request,
        "study/sheets.html",
        participant=who,
        sittings=[(each, pictures_of(each)) for each in sittings_of(who)],
        link=participants.link_of(who, str(request.base_url)),
    )


@router.get("/blank.csv", dependencies=CURATORS)
def blank(db: Db, study: TheStudy) -> Response:
    rows = paper.blank_table(db, study)
    return download_csv(f"study-{study.id}-blank.csv", list(paper.COLUMNS), rows)


@router.post("/import")
def import_paper(request: Request, db: Db, here: Here, study: TheStudy, upload: Upload) -> Response:
    arguments = upload.arguments | {"study": str(study.id)}
    title, results = f"Import answers from {upload.title}", f"/studies/{study.id}/results"
    return show_job(request, start(db, add_job(db, here, IMPORT, title, arguments, results)))
