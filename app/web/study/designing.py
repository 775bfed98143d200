"""The list of studies, and making one ready to open."""

from typing import Annotated, Literal

from fastapi import Form, Request, Response

from app.errors import InputError, NotFoundError
from app.runs.store import UNSUPERVISED, current_run, finished_runs
from app.sites.listing import find_site
from app.study import store, swaps
from app.study.design import create_study
from app.study.participants import path_of, start_preview
from app.study.plan import Plan, Wording, read_group
from app.study.questions import picture_of
from app.web.access import Db, Here, collection_router
from app.web.listing import Listing
from app.web.responses import redirect, redirect_to, render, root
from app.web.runs.wording import PRESETS
from app.web.study.finding import CURATORS, Field, TheStudy

router = collection_router("/studies")

Fields = Annotated[list[str], Form(default_factory=list)]
Number = Annotated[int, Form()]
Choice = Annotated[bool, Form()]
ORDERS = {
    "number": lambda row: row["study"],
    "title": lambda row: row["title"].casefold(),
    "state": lambda row: row["state"],
}


@router.get("")
def index(request: Request, db: Db, here: Here, listing: Listing) -> Response:
    wanted = listing.q.casefold()
    rows = [row for row in store.summaries(db, here) if wanted in row["title"].casefold()]
    return render(request, "study/index.html", shown=listing.of_list(rows, ORDERS, "-number"))


@router.get("/new", dependencies=CURATORS)
def new(request: Request, db: Db, here: Here) -> Response:
    runs = finished_runs(db, here)
    yardstick = next((run for run in runs if run.preset == UNSUPERVISED), None)
    return render(
        request,
        "study/new.html",
        runs=runs,
        ticked=(current_run(db, here), yardstick),
        presets=PRESETS,
        plan=Plan,
        wording=Wording,
    )


@router.post("")
def create(
    request: Request,
    db: Db,
    here: Here,
    runs: Fields,
    group: Fields,
    size: Fields,
    title: Field = Wording.title,
    instructions: Field = Wording.instructions,
    consent: Field = Wording.consent,
    sites: Number = Plan.sites,
    topics: Number = Plan.topics,
    seed: Annotated[int | None, Form()] = None,
    threshold: Annotated[float, Form()] = 100 * Plan.threshold,
    order: Annotated[Literal["balanced", "oldest first", "newest first"], Form()] = "balanced",
    separate_sites: Choice = False,
) -> Response:
    plan = Plan(
        runs=runs if order == "newest first" else runs[::-1],
        groups=[read_group(*pair) for pair in zip(group, size, strict=False) if any(pair)],
        sites=sites,
        topics=topics,
        seed=seed,
        threshold=threshold / 100,
        counterbalanced=order == "balanced",
        same_sites=not separate_sites,
        wording=Wording(title, instructions, consent),
    )
    return redirect(request, f"/studies/{create_study(db, here, plan).id}/design")


@router.get("/{study_id}/design")
def design(request: Request, db: Db, study: TheStudy) -> Response:
    return render(
        request,
        "study/design.html",
        study=study,
        surviving=store.surviving_sites(db, study),
        picture_of=picture_of,
        presets=PRESETS,
    )


@router.post("/{study_id}/wording")
def reword(
    request: Request, db: Db, study: TheStudy, title: Field, instructions: Field, consent: Field
) -> Response:
    store.reword(db, study, Wording(title, instructions, consent))
    return redirect(request, f"/studies/{study.id}/design", "Saved.")


@router.post("/{study_id}/swap-site")
def swap_site(
    request: Request, db: Db, here: Here, study: TheStudy, old: Number, new: Field = ""
) -> Response:
    try:
        chosen = find_site(db, here, new.strip()).id if new.strip() else None
    except NotFoundError as error:
        raise InputError(str(error), field="new") from error
    swaps.swap_site(db, study, old, chosen)
    return redirect(request, f"/studies/{study.id}/design", "The site was swapped.")


@router.post("/{study_id}/swap-topic")
def swap_topic(
    request: Request,
    db: Db,
    study: TheStudy,
    run: Number,
    old: Number,
    new: Annotated[int | None, Form()] = None,
) -> Response:
    swaps.swap_topic(db, study, run, old, new)
    return redirect(request, f"/studies/{study.id}/design", "The topic was swapped.")


@router.post("/{study_id}/preview")
def preview(request: Request, db: Db, study: TheStudy) -> Response:
    return redirect_to(request, root() + path_of(start_preview(db, study)))


@router.post("/{study_id}/delete")
def delete(request: Request, db: Db, study: TheStudy) -> Response:
    store.delete_study(db, study)
    return redirect(request, "/studies", f"“{study.title}” was deleted.")
