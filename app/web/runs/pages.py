"""The list of runs, each run's own page, and trying a run on a new text."""

from typing import Annotated

from fastapi import Depends, Request, Response
from starlette.datastructures import FormData

from app.errors import InputError, LimitError, UnavailableError
from app.http.access import Db, Here, collection_router, only_computes
from app.http.long_forms import whole_form
from app.http.responses import download_csv, render
from app.runs import defaults
from app.runs.comparing.table_one import statistics_of
from app.runs.store import all_runs, current_run, described
from app.runs.views.colouring import parts_of
from app.runs.views.diagnostics import diagnose
from app.web.listing import Listing
from app.web.runs import wording
from app.web.runs.dependencies import ThisRun, Viewed, unfinished, view_of
from app.web.runs.plots import plots_of
from app.web.runs.reading import reading

router = collection_router()

ORDERS = {
    "run": lambda run: run.id,
    "preset": lambda run: run.preset,
    "state": lambda run: run.state,
    "topics": lambda run: run.figures["topics"] if run.figures else 0,
}


@router.get("/runs")
def index(request: Request, db: Db, here: Here, listing: Listing) -> Response:
    runs, wanted = all_runs(db, here), listing.q.casefold()
    found = [
        run
        for run in runs
        if wanted
        in f"run {run.id} {run.preset} {wording.PRESETS[run.preset].label} {run.state}".casefold()
    ]
    return render(
        request,
        "runs/index.html",
        shown=listing.of_list(found, ORDERS, "-run"),
        jobs=list(dict.fromkeys(run.job for run in runs if run.is_active)),
        current=current_run(db, here),
        wording=wording,
    )


@router.get("/runs.csv")
def runs_csv(db: Db, here: Here) -> Response:
    columns = ["run", "preset", "state", "iteration", "topics", "origin", "earlier", "out_of_date"]
    rows = ([row[name] for name in columns] for row in map(described, all_runs(db, here)))
    return download_csv("runs.csv", columns, rows)


@router.get("/runs/{run_id}/preview")
def preview(request: Request, run: ThisRun) -> Response:
    message = "The topics are ready." if run.finished_at else ""
    return unfinished(request, run, message, "runs/preview.html")


@router.get("/runs/{run_id}")
def show(request: Request, db: Db, run: ThisRun, threshold: int = defaults.PERCENT) -> Response:
    if not run.finished_at:
        return unfinished(request, run)
    try:
        view = view_of(request, db, run)
    except UnavailableError as error:  # this page must open, since the run is deleted from here
        return unfinished(request, run, f"Run {run.id} cannot be opened. {error}")
    return view.render(
        "runs/run.html",
        findings=diagnose(view.finished, view.topics, run.has_settled),
        plots=plots_of(view.finished.model.trace),
        statistics=statistics_of(run, threshold),
        threshold=threshold,
        more_iterations=defaults.MORE_ITERATIONS,
        is_alone=sum(other.line_id == run.line_id for other in all_runs(db, run.collection)) == 1,
        wording=wording,
    )


@router.get("/runs/{run_id}/try")
def ask_for_text(view: Viewed) -> Response:
    return view.render("runs/try.html", text="", reading=None)


@router.post("/runs/{run_id}/try")
@only_computes
def try_text(view: Viewed, form: Annotated[FormData, Depends(whole_form)]) -> Response:
    """The form loads a whole page, so a refusal is given on it, with the text still there."""
    text = str(form.get("text", "")).replace("\r\n", "\n")
    try:
        if not text.strip():
            raise InputError("Paste some text first.")
        shares = view.finished.infer(text)
    except (InputError, LimitError) as error:
        return view.render("runs/try.html", status=error.status, text=text, error=str(error))
    first, *rest = parts_of(text)
    found = reading(view, first, shares, shares) if shares.any() else None
    return view.render("runs/try.html", text=text, reading=found, shown=len(first) if rest else 0)
