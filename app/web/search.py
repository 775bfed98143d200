"""The results of the search box, and giving a heading to those that are ticked."""

from math import ceil
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode

from fastapi import Depends, Form, Query, Request, Response

from app.cataloguing.browsing import accepted_headings
from app.cataloguing.models import StepKind
from app.cataloguing.steps import batches_of, undo
from app.http.access import Db, Here, SignedIn, collection_router
from app.http.responses import download_csv, redirect, render
from app.http.service_keys import addresses_for
from app.search import jobs
from app.search.analysis import LONGEST_QUERY
from app.search.facets import NAMES
from app.search.service import Asked, By, Search
from app.search.ticked import give_heading, ticked_sites
from app.settings import listed, settings
from app.sites.models import Site
from app.upkeep import last_job
from app.web.catalogue.picking import PickedSubject
from app.web.listing import Shown

router = collection_router("/search")

SITES_A_PAGE = 20

Back = Annotated[str, Form()]  # the query of the results that the form stood on


def _asked(
    request: Request,
    q: Annotated[str, Query(max_length=LONGEST_QUERY)] = "",
    like: int | None = None,
    by: By = By.BOTH,
) -> Asked:
    given = {name: [one for one in request.query_params.getlist(name) if one] for name in NAMES}
    return Asked(q, like, by, {name: values for name, values in given.items() if values})


ThisSearch = Annotated[Asked, Depends(_asked)]


@router.get("")
def results(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    asked: ThisSearch,
    page: int = 1,
    step: str = "",
) -> Response:
    search = Search(db, here, asked)
    ids = list(search.scores)
    pages = max(ceil(len(ids) / SITES_A_PAGE), 1)
    page = min(max(page, 1), pages)
    hits = search.hits(ids[(page - 1) * SITES_A_PAGE : page * SITES_A_PAGE])
    batches = batches_of(db, here, user.name, StepKind.BULK) if step else []
    behind = search.behind() if asked.text else 0
    return render(
        request,
        "search/results.html",
        search=search,
        asked=asked,
        like=asked.like and db.get(Site, asked.like),
        shown=Shown(hits, len(ids), page, pages, "", ""),
        subjects=accepted_headings(db, here, [hit.site.id for hit in hits]),
        filters={name: _filter(search, name) for name in NAMES},
        behind=behind,
        indexing=last_job(db, here, jobs.INDEX) if behind else None,
        done=next((batch for batch in batches if batch.key == step), None),
    )


def _filter(search: Search, name: str) -> dict[str, Any]:
    facets = search.facets
    chosen = {value: facets.label(name, value) for value in search.asked.filters.get(name, ())}
    return {
        "chosen": chosen,
        "options": [] if chosen else facets.options(name, search.scores.keys()),
    }


@router.get("/sites.csv")
def as_table(db: Db, here: Here, asked: ThisSearch) -> Response:
    scores, subjects = Search(db, here, asked).scores, accepted_headings(db, here)
    sites = filter(None, (db.get(Site, site_id) for site_id in scores))
    rows = (
        [site.key, site.title, site.url, " | ".join(one.label for one in subjects[site.id])]
        for site in sites
    )
    return download_csv(f"{here.slug}-search.csv", ["site", "title", "url", "headings"], rows)


def _ticked(db: Db, here: Here, site: Annotated[list[int] | None, Form()] = None) -> list[Site]:
    return ticked_sites(db, here, site or [])


@router.post("/heading")
def give_to_ticked(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    sites: Annotated[list[Site], Depends(_ticked)],  # first: a picked heading may join the list
    subject: PickedSubject,
    back: Back = "",
) -> Response:
    step, told = give_heading(db, here, sites, subject, user.name)
    return redirect(request, _results_at(back, step), told)


@router.post("/undo")
def take_back(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    step: Annotated[str, Form()],
    back: Back = "",
) -> Response:
    return redirect(request, _results_at(back), undo(db, here, step, user.name).message)


def _results_at(query: str, step: str | None = None) -> str:
    kept = [pair for pair in parse_qsl(query) if pair[0] != "step"]
    return "/search?" + urlencode([*kept, ("step", step)] if step else kept)


@router.post("/try-again")
def index_again(request: Request, db: Db, here: Here) -> Response:
    jobs.try_again(db, here)
    return redirect(request)


@router.get("/openrefine")
def openrefine(request: Request, here: Here, user: SignedIn) -> Response:
    addresses, origins = addresses_for(request, here, user), listed(settings().allowed_origins)
    return render(request, "search/openrefine.html", addresses=addresses, origins=origins)
