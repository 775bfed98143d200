"""Puts the pages and the API together."""

from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from app.api import annif, reconciliation, reference, routes
from app.http.csrf import check_csrf
from app.http.security import protect
from app.runs.clouds.layout import font_file
from app.settings import bundled
from app.web import (
    accounts,
    catalogue,
    collections,
    coverage,
    headings,
    home,
    jobs,
    languages,
    operations,
    pairs,
    publishing,
    runs,
    search,
    sites,
    study,
    topics,
    words,
)

# Routes are tried in this order, and a study's are the busiest.
NOUNS = (
    study,
    accounts,
    collections,
    home,
    jobs,
    sites,
    pairs,
    headings,
    words,
    topics,
    languages,
    runs,
    catalogue,
    coverage,
    publishing,
    search,
    operations,
)


def create_application() -> FastAPI:
    application = FastAPI(openapi_url=None)
    protect(application)
    application.add_api_route("/healthz", lambda: {"status": "ok"})
    application.mount("/static/fonts", StaticFiles(directory=font_file().parent))
    application.mount("/static", StaticFiles(directory=bundled("static")))
    for noun in NOUNS:
        application.include_router(noun.router, dependencies=[Depends(check_csrf)])
    application.include_router(routes.router)
    application.include_router(reference.router)
    application.include_router(annif.router)
    application.include_router(reconciliation.router)
    return application
