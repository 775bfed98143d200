"""Giving a topic's confirmed heading to its sites."""

from typing import Annotated

from fastapi import Form, Response

from app.cataloguing.models import StepKind
from app.cataloguing.steps import batches_of, undo
from app.curation import by_topic
from app.errors import InputError
from app.http.access import Here, SignedIn, collection_router
from app.http.responses import redirect
from app.plurals import counted
from app.runs.views.gallery import unreviewed
from app.web.listing import Listing
from app.web.runs.dependencies import Viewed

router = collection_router("/runs/{run_id}/topics/{number}/sites")

SITES_A_PAGE = 20

SiteIds = Annotated[list[int] | None, Form()]


@router.get("")
def offer(
    view: Viewed, here: Here, user: SignedIn, listing: Listing, number: int, step: str = ""
) -> Response:
    topic = view.topic(number)
    if not (topic.note.confirmed and topic.heading):
        notice = "Confirm this topic’s heading first. It can then go to the sites."
        return redirect(view.request, f"/runs/{view.run.id}/topics/{number}", notice)
    waiting, decided = by_topic.candidates(view.db, view.run, topic)
    shown = listing.of_list(waiting, {"share": lambda one: one.share}, "-share", SITES_A_PAGE)
    batches = batches_of(view.db, here, user.name, StepKind.BULK) if step else []
    return view.render(
        "topics/sites.html",
        topic=topic,
        shown=shown,
        decided=decided,
        passages=by_topic.passages_of(view.db, view.run, topic, list(shown.rows)),
        least_listed=by_topic.LEAST_LISTED,
        least_ticked=by_topic.LEAST_TICKED,
        done=next((batch for batch in batches if batch.key == step), None),
        onward=next((one for one in unreviewed(view.topics.values()) if one is not topic), None),
    )


@router.post("")
def accept(
    view: Viewed,
    user: SignedIn,
    number: int,
    heading_id: Annotated[int, Form()],
    site: SiteIds = None,
    was_ticked: SiteIds = None,
) -> Response:
    topic, ticked = view.topic(number), set(site or ())
    unticked = set(was_ticked or ()) - ticked
    if not ticked and not unticked:
        raise InputError("No site is ticked.")
    outcome = by_topic.catalogue(view.db, view.run, topic, heading_id, ticked, unticked, user.name)
    told = [f"Accepted for {counted(outcome.accepted, 'site')}."]
    if outcome.rejected:
        told.append(f"Rejected for {counted(outcome.rejected, 'site')}.")
    if outcome.left:
        told.append(f"Left {counted(outcome.left, 'site')} as someone had already decided.")
    page = f"/runs/{view.run.id}/topics/{number}/sites"
    return redirect(view.request, f"{page}?step={outcome.step or ''}", " ".join(told))


@router.post("/undo")
def take_back(
    view: Viewed, here: Here, user: SignedIn, number: int, step: Annotated[str, Form()]
) -> Response:
    undone = undo(view.db, here, step, user.name)
    return redirect(view.request, f"/runs/{view.run.id}/topics/{number}/sites", undone.message)
