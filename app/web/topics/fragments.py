"""The topics of a site, a heading and a word, for those nouns' own pages."""

from typing import Annotated

from fastapi import Depends, Query, Request, Response
from fastapi.responses import HTMLResponse

from app.collections.store import owned
from app.embeddings.model_files import ModelUnavailableError
from app.headings.models import Heading
from app.http.access import Db, Here, collection_router
from app.languages.placing import place_site
from app.runs.store import current_run
from app.runs.topics import LEAST_SHARE
from app.runs.views.inspecting import site_shares, topic_mixture
from app.sites.models import Inclusion, Site
from app.web.runs.dependencies import View, view_of

router = collection_router("/fragments")

MOST_SHOWN = 12


def _current_view(request: Request, db: Db, here: Here) -> View | None:
    run = current_run(db, here)
    return view_of(request, db, run) if run else None


Current = Annotated[View | None, Depends(_current_view)]


@router.get("/site/{site_id}/topics")
def of_site(db: Db, here: Here, view: Current, site_id: int) -> Response:
    site = owned(db, here, Site, site_id)
    if view is None:
        return HTMLResponse()
    by_meaning = (
        site.verdict == Inclusion.LANGUAGE and site.id not in view.finished.snapshot.site_rows
    )
    try:
        if by_meaning:
            shares = place_site(db, here, view.finished, site)
        else:
            shares = site_shares(db, here, view.finished, site.id)
    except ModelUnavailableError as error:
        return view.render("languages/unplaced.html", problem=str(error))
    if by_meaning and shares.max() < LEAST_SHARE:
        return view.render("languages/unplaced.html", problem="None is near it in meaning.")
    if not shares.any():
        return HTMLResponse()
    return view.render(
        "topics/of_site.html",
        site=site,
        shares=view.ranked(shares, LEAST_SHARE)[:MOST_SHOWN],
        by_meaning=by_meaning,
        estimated=site.id not in view.finished.snapshot.site_rows,
    )


@router.get("/heading/{heading_id}/topics")
def of_heading(db: Db, here: Here, view: Current, heading_id: int) -> Response:
    heading = owned(db, here, Heading, heading_id)
    if view is None:
        return HTMLResponse()
    topics = view.topics.values()
    return view.render(
        "topics/of_heading.html",
        heading=heading,
        own=[topic for topic in topics if topic.heading and topic.heading.id == heading.id],
        shares=view.ranked(topic_mixture(view.finished, heading.id), LEAST_SHARE)[:MOST_SHOWN],
        trained=heading.id in view.finished.snapshot.heading_columns,
    )


@router.get("/word/topics")
def of_word(view: Current, word: Annotated[str, Query(max_length=500)]) -> Response:
    if view is None or not (shares := view.finished.word_shares(word)).any():
        return HTMLResponse()
    return view.render("topics/of_word.html", shares=view.ranked(shares, LEAST_SHARE)[:MOST_SHOWN])
