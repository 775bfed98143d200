"""Running a study: its sittings and its participants."""

from functools import partial

from fastapi import Request, Response

from app.http.access import Db, collection_router
from app.http.responses import download_csv, redirect
from app.study import store
from app.study.taking import participants
from app.study.taking.sittings import answered_in, sittings_of
from app.web.study.dependencies import CURATORS, Field, Reworded, TheParticipant, TheStudy, show

router = collection_router("/studies/{study_id}")


@router.get("")
def progress(request: Request, db: Db, study: TheStudy) -> Response:
    everyone = participants.participants_of(db, study)
    return show(
        request,
        "progress",
        study,
        everyone={each: sittings_of(each) for each in everyone},
        answered=answered_in(db, study),
        link_of=partial(participants.link_of, server=str(request.base_url)),
        links_are_local=participants.links_are_local(str(request.base_url)),
    )


@router.post("/open")
def open_study(request: Request, study: Reworded) -> Response:
    store.open_study(study, [1])
    return redirect(request, f"/studies/{study.id}", "The study is open.")


@router.post("/close")
def close_study(request: Request, study: TheStudy) -> Response:
    store.close_study(study)
    return redirect(request, f"/studies/{study.id}", "The study is closed.")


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
