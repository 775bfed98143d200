"""The list of studies, and making one ready to open."""

from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import Annotated, Literal

from fastapi import Depends, Form, Request, Response
from starlette.datastructures import UploadFile

from app.errors import InputError, LimitError, NotFoundError
from app.files.sources import Source
from app.http.access import Db, Here, collection_router
from app.http.responses import redirect, redirect_to, render, root
from app.runs.store import UNSUPERVISED, current_run, finished_runs
from app.sites.listing import find_site
from app.study import store
from app.study.design.creating import create_study
from app.study.design.forecast import forecast
from app.study.design.plan import USUAL_SITES, Plan, read_group
from app.study.taking.participants import path_of, start_preview
from app.study.tasks.coverage import swaps
from app.study.tasks.headings.sources import has_accepted
from app.study.tasks.registry import TASKS, find_task
from app.web.listing import Listing
from app.web.runs.wording import PRESETS
from app.web.study.dependencies import CURATORS, Field, Reworded, TheStudy, Typed, show

router = collection_router("/studies")

Fields = Annotated[list[str], Form(default_factory=list)]
Number = Annotated[int, Form()]
MaybeNumber = Annotated[int | None, Form()]
Choice = Annotated[bool, Form()]
LARGEST_FILE_MB = 100
ORDERS = {
    "number": lambda row: row["study"],
    "title": lambda row: row["title"].casefold(),
    "state": lambda row: row["state"],
}


@router.get("")
def index(request: Request, db: Db, here: Here, listing: Listing) -> Response:
    wanted = listing.q.casefold()
    rows = [row for row in store.summaries(db, here) if wanted in row["title"].casefold()]
    shown = listing.of_list(rows, ORDERS, "-number")
    return render(request, "study/index.html", shown=shown, tasks=TASKS)


@router.get("/new", dependencies=CURATORS)
def new(request: Request, db: Db, here: Here, task: str = "") -> Response:
    if not task:
        return render(request, "study/tasks.html", tasks=TASKS)
    runs = finished_runs(db, here)
    yardstick = next((run for run in runs if run.preset == UNSUPERVISED), None)
    return render(
        request,
        "study/new.html",
        task=find_task(task),
        runs=runs,
        ticked=(current_run(db, here), yardstick),
        presets=PRESETS,
        plan=Plan,
        usual_sites=USUAL_SITES,
        has_accepted=has_accepted(db, here),
    )


async def _files(request: Request) -> list[Source]:
    files = []
    for file in (await request.form()).getlist("files"):
        if isinstance(file, UploadFile) and file.filename:
            if (file.size or 0) > LARGEST_FILE_MB * 2**20:
                raise LimitError(f"A file may have {LARGEST_FILE_MB} MB.", field="files")
            data = await file.read()
            files.append(Source(file.filename, len(data), partial(BytesIO, data)))
    return files


@router.post("")
def create(
    request: Request,
    db: Db,
    here: Here,
    runs: Fields,
    group: Fields,
    size: Fields,
    sources: Fields,
    files: Annotated[list[Source], Depends(_files)],
    typed: Typed,
    task: Field = Plan.task,
    sites: MaybeNumber = None,
    topics: MaybeNumber = None,
    headings: Number = Plan.headings,
    seed: MaybeNumber = None,
    threshold: Annotated[float, Form()] = 100 * Plan.threshold,
    order: Annotated[Literal["balanced", "oldest first", "newest first"], Form()] = "balanced",
    separate_sites: Choice = False,
) -> Response:
    rows = enumerate(zip(group, size, strict=False), 1)
    plan = Plan(
        runs=runs if order == "newest first" else runs[::-1],
        groups=[read_group(*pair, row) for row, pair in rows if any(pair)],
        sites=sites,
        topics=topics,
        seed=seed,
        threshold=threshold / 100,
        counterbalanced=order == "balanced",
        same_sites=not separate_sites,
        wording=replace(find_task(task).wording, **typed),
        task=task,
        sources=sources,
        files=files,
        headings=headings,
    )
    return redirect(request, f"/studies/{create_study(db, here, plan).id}/design")


@router.get("/{study_id}/design")
def design(request: Request, db: Db, study: TheStudy) -> Response:
    surviving = store.surviving_sites(db, study)
    return show(request, "design", study, surviving=surviving, forecast=forecast(db, study))


@router.post("/{study_id}/wording")
def reword(request: Request, study: Reworded) -> Response:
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
    new: MaybeNumber = None,
) -> Response:
    swaps.swap_topic(db, study, run, old, new)
    return redirect(request, f"/studies/{study.id}/design", "The topic was swapped.")


@router.post("/{study_id}/preview")
def preview(request: Request, db: Db, study: Reworded) -> Response:
    return redirect_to(request, root() + path_of(start_preview(db, study)))


@router.post("/{study_id}/delete")
def delete(request: Request, db: Db, study: TheStudy) -> Response:
    store.delete_study(db, study)
    return redirect(request, "/studies", f"“{study.title}” was deleted.")
