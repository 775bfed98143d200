"""The gallery of a run's topics, and the list of its discoveries."""

from fastapi import Request, Response

from app.http.access import Db, Here, collection_router
from app.http.responses import redirect, render
from app.runs.launching import has_sites
from app.runs.review.notes import VERDICTS
from app.runs.store import all_runs, current_run
from app.runs.views.gallery import ORDERS, matching_topics, unreviewed
from app.web.listing import Listing
from app.web.runs.clouds import clouds_in_time
from app.web.runs.dependencies import ThisRun, Viewed, unfinished, view_of

router = collection_router()

CARDS_A_PAGE = 24
DISCOVERIES_A_PAGE = 8


@router.get("/topics")
def current_gallery(
    request: Request, db: Db, here: Here, listing: Listing, heading: str = "", verdict: str = ""
) -> Response:
    run = current_run(db, here) or next(iter(all_runs(db, here)), None)
    if run is None:
        return render(request, "topics/none.html", has_sites=has_sites(db, here))
    return gallery(request, db, run, listing, heading, verdict)


@router.get("/runs/{run_id}/topics")
def gallery(
    request: Request, db: Db, run: ThisRun, listing: Listing, heading: str = "", verdict: str = ""
) -> Response:
    if not run.finished_at:
        return unfinished(request, run)
    view = view_of(request, db, run)
    found = matching_topics(view.finished, view.topics.values(), listing.q, heading, verdict)
    headings = {topic.heading for topic in view.topics.values() if topic.heading}
    return view.render(
        "topics/gallery.html",
        finished=view.finished,
        shown=listing.of_list(found, ORDERS, "-subject", CARDS_A_PAGE),
        headings=sorted(headings, key=lambda one: one.label.casefold()),
        heading=heading,
        verdicts=VERDICTS,
        verdict=verdict,
        cloud=clouds_in_time(),
    )


@router.get("/runs/{run_id}/review")
def review(request: Request, view: Viewed) -> Response:
    gallery = f"/runs/{view.run.id}/topics"
    if waiting := unreviewed(view.topics.values()):
        return redirect(request, f"{gallery}/{waiting[0].number}")
    return redirect(request, gallery, "Every topic has been reviewed.")


@router.get("/runs/{run_id}/discoveries")
def discoveries(view: Viewed, listing: Listing) -> Response:
    found = matching_topics(view.finished, view.topics.values(), listing.q, heading="none")
    found = [topic for topic in found if not topic.is_junk]
    return view.render(
        "topics/discoveries.html",
        finished=view.finished,
        shown=listing.of_list(found, ORDERS, "-subject", DISCOVERIES_A_PAGE),
        cloud=clouds_in_time(),
    )
