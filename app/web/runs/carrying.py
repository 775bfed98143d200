"""The offer to carry reviews from other runs to the topics of this one that match."""

from typing import Annotated

from fastapi import Form, Request, Response

from app.curation import carrying
from app.http.access import Db, collection_router
from app.http.responses import redirect
from app.plurals import counted
from app.runs.models import Run
from app.runs.store import require_finished
from app.runs.topics import topics_of
from app.web.runs.dependencies import ThisRun, Viewed

router = collection_router("/runs/{run_id}/carry")


@router.get("")
def offer(view: Viewed) -> Response:
    if view.head is not view.run:
        return redirect(view.request, f"/runs/{view.head.id}/carry")
    up_to, offers = carrying.newest_edit(view.db), carrying.offers_to(view.db, view.run)
    others: set[Run] = {offer.run for offer in offers}
    return view.render(
        "runs/carry.html",
        matched=[offer for offer in offers if offer.match],
        unmatched=[offer for offer in offers if not offer.match],
        theirs={other.id: topics_of(view.db, other) for other in others},
        up_to=up_to,
    )


@router.post("")
def carry(
    request: Request,
    db: Db,
    run: ThisRun,
    up_to: Annotated[int, Form()],
    offer: Annotated[list[str] | None, Form()] = None,
) -> Response:
    require_finished(run)
    count = carrying.carry(db, run, set(offer or ()), up_to)
    notice = f"Reviews were carried to {counted(count, 'topic')}."
    return redirect(request, f"/runs/{run.id}/topics", notice if count else "Nothing was carried.")
