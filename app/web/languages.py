"""A collection's other languages: their sites among its topics, and topics of their own."""

from typing import Annotated

from fastapi import Form, Request, Response
from fastapi.responses import HTMLResponse

from app.embeddings.model_files import ModelUnavailableError
from app.http.access import Db, Here, collection_router
from app.http.responses import render, show_job
from app.jobs.queue import start
from app.languages.copying import collection_for, original_of, other_languages
from app.languages.jobs import plan_topics
from app.languages.placing import place_all
from app.runs import defaults
from app.sites.cleaning.language import NAMES
from app.sites.models import Site
from app.vectors import largest
from app.web.runs.dependencies import Viewed

router = collection_router()

SITES_SHOWN = 10


@router.get("/languages")
def index(request: Request, db: Db, here: Here) -> Response:
    return render(
        request,
        "languages/index.html",
        others=other_languages(db, here),
        original=original_of(db, here),
        languages=NAMES,
    )


@router.post("/languages")
def find_topics(request: Request, db: Db, here: Here, language: Annotated[str, Form()]) -> Response:
    return show_job(request, start(db, plan_topics(db, collection_for(db, here, language))))


@router.get("/fragments/runs/{run_id}/topics/{number}/languages")
def of_topic(view: Viewed, here: Here, number: int) -> Response:
    row = view.finished.row(number)
    try:
        placed = place_all(view.db, here, view.finished)
    except ModelUnavailableError as error:
        return view.render("languages/of_topic.html", sites=[], unread=0, problem=str(error))
    shares = placed.shares[:, row]
    sites = [
        (view.db.get_one(Site, placed.site_ids[at]), float(shares[at]))
        for at in largest(shares * (shares >= defaults.THRESHOLD), SITES_SHOWN)
    ]
    if not (sites or placed.unread):
        return HTMLResponse()
    return view.render(
        "languages/of_topic.html", sites=sites, unread=placed.unread, problem="", languages=NAMES
    )
