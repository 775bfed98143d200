"""Starting, resuming, extending, updating and deleting runs."""

from dataclasses import asdict
from typing import Annotated

from fastapi import Depends, Form, Request, Response

from app.errors import InputError
from app.headings.store import count_headings
from app.http.access import Db, Here, collection_router, curator
from app.http.responses import redirect, render
from app.jobs.queue import start
from app.runs import defaults, launching
from app.runs.naming.job import plan_naming
from app.runs.store import delete_run
from app.sampler.settings import PRESETS
from app.web.runs import wording
from app.web.runs.dependencies import ThisRun

router = collection_router("/runs")

Count = Annotated[int, Form()]


async def _typed_settings(
    request: Request, preset: Annotated[str, Form()] = defaults.PRESET
) -> dict[str, str]:
    """A refusal calls a setting by its label here, and not by its name in the sampler."""
    form = await request.form()
    labels = {name: about.label for name, about in wording.SETTINGS.items()}
    labels["seed"] = "Random seed"
    typed = {name: text for name in labels if (text := str(form.get(name, "")).strip())}
    try:
        launching.settings_for(preset, typed)
    except InputError as error:
        if error.field not in labels:
            raise
        message = str(error).replace(error.field, f"“{labels[error.field]}”", 1)
        raise InputError(message, field=error.field) from error
    return typed


@router.get("/new", dependencies=[Depends(curator)])
def new(request: Request, db: Db, here: Here) -> Response:
    return render(
        request,
        "runs/new.html",
        wording=wording,
        presets={name: asdict(settings) for name, settings in PRESETS.items()},
        default=defaults.PRESET,
        has_sites=launching.has_sites(db, here),
        has_headings=count_headings(db, here) > 0,
    )


@router.post("")
def launch(
    request: Request,
    db: Db,
    here: Here,
    changes: Annotated[dict[str, str], Depends(_typed_settings)],
    preset: Annotated[str, Form()] = defaults.PRESET,
    iterations: Annotated[int | None, Form()] = None,
    threads: Annotated[int | None, Form()] = None,
) -> Response:
    run, job = launching.plan_run(db, here, preset, iterations, threads, changes)
    start(db, job)
    return redirect(request, f"/runs/{run.id}/topics")


@router.post("/{run_id}/resume")
def resume(request: Request, db: Db, run: ThisRun) -> Response:
    start(db, launching.plan_resumption(db, run))
    return redirect(request)


@router.post("/{run_id}/extend")
def extend(request: Request, db: Db, run: ThisRun, iterations: Count) -> Response:
    longer, job = launching.plan_extension(db, run, iterations)
    start(db, job)
    return redirect(request, f"/runs/{longer.id}")


@router.post("/{run_id}/update")
def update(request: Request, db: Db, run: ThisRun) -> Response:
    updated, job = launching.plan_update(db, run)
    start(db, job)
    return redirect(request, f"/runs/{updated.id}/changes")


@router.post("/{run_id}/naming")
def name_topics(request: Request, db: Db, run: ThisRun) -> Response:
    return redirect(request, start(db, plan_naming(db, run)).next_page)


@router.post("/{run_id}/delete")
def delete(request: Request, db: Db, run: ThisRun, run_id: int) -> Response:
    delete_run(db, run)
    return redirect(request, "/runs", f"Run {run_id} was deleted.")
