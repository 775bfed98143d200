"""Proposed headings, to tick through."""

from typing import Annotated, Literal

from fastapi import Depends, Form, Query, Request, Response
from pydantic import Field
from sqlalchemy import select

from app.errors import InputError
from app.files.report import ImportReport
from app.heading_list.jobs import PROPOSE, add_proposing_job
from app.heading_list.proposals import answering
from app.heading_list.proposals.selection import proposals
from app.heading_list.proposals.tally import latest_tally
from app.headings.adding import add_with_uris
from app.headings.store import count_headings
from app.http.access import Db, Here, SignedIn, collection_router, curator
from app.http.responses import redirect, render
from app.jobs.models import Job
from app.jobs.queue import active_jobs, start
from app.plurals import counted
from app.suggest import state

router = collection_router("/headings/propose")
router.dependencies.append(Depends(curator))

AT_A_TIME, MOST = 50, 500

Uris = Annotated[list[Annotated[str, Field(max_length=500)]] | None, Form(max_length=MOST)]


@router.get("")
def show(
    request: Request, db: Db, here: Here, limit: Annotated[int, Query(ge=1, le=MOST)] = AT_A_TIME
) -> Response:
    ours = select(Job).filter_by(collection_id=here.id, kind=PROPOSE)
    tally, inputs = latest_tally(here), state.inputs_of(db, here)
    found = proposals(db, here, tally, limit + 1) if tally else []
    return render(
        request,
        "headings/propose.html",
        job=db.scalar(ours.order_by(Job.id.desc()).limit(1)),
        tally=tally,
        sites=inputs.sites,
        is_behind=tally and tally.texts != inputs.texts,
        shown=answering.with_context(db, found[:limit]),
        more=min(limit + AT_A_TIME, MOST) if limit < min(len(found), MOST) else None,
        listed=count_headings(db, here),
        dismissed=answering.dismissed(db, here),
    )


@router.post("")
def read_the_sites(request: Request, db: Db, here: Here) -> Response:
    if not active_jobs(db, here, PROPOSE):
        start(db, add_proposing_job(db, here, whole=False))
    return redirect(request, "/headings/propose")


@router.post("/answer")
def answer(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    do: Annotated[Literal["add", "dismiss"], Form()],
    uri: Uris = None,
) -> Response:
    if not uri:
        raise InputError("Tick some headings first.")
    if do == "dismiss":
        count = counted(answering.dismiss(db, here, uri), "heading")
        return redirect(request, notice=f"Dismissed {count}.")
    report = ImportReport()
    add_with_uris(db, here, uri, user.name, report)
    return redirect(request, notice=f"Added {counted(report.added, 'heading')}.")


@router.post("/again")
def bring_back(
    request: Request, db: Db, here: Here, uri: Annotated[str, Form(max_length=500)]
) -> Response:
    answering.bring_back(db, here, uri)
    return redirect(request, notice="It can be proposed again.")
