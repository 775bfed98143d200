"""Table 1 for the paper's presets, and two runs side by side."""

from collections import Counter
from typing import Annotated

from fastapi import Form, Request, Response

from app.collections.store import owned
from app.http.access import Db, Here, collection_router
from app.http.responses import download_csv, redirect, render
from app.jobs.queue import start
from app.runs import defaults
from app.runs.comparing import matching, table_one
from app.runs.launching import (
    MOST_SEEDS,
    plan_comparison,
    plan_yardstick,
)
from app.runs.models import Run
from app.runs.store import UNSUPERVISED, comparison_runs, comparisons, finished_runs
from app.runs.views import exports
from app.web.listing import Listing
from app.web.runs import wording
from app.web.runs.clouds import clouds_in_time
from app.web.runs.dependencies import ThisRun, unfinished, view_of

router = collection_router()

PAIRS_A_PAGE = 12


@router.get("/comparisons")
def latest(request: Request, db: Db, here: Here, threshold: int = defaults.PERCENT) -> Response:
    return show(request, db, here, next(iter(comparisons(db, here)), None), threshold)


@router.get("/comparisons/{number}")
def show(
    request: Request, db: Db, here: Here, number: int | None, threshold: int = defaults.PERCENT
) -> Response:
    runs = [] if number is None else comparison_runs(db, here, number)
    return render(
        request,
        "runs/comparison.html",
        number=number,
        numbers=comparisons(db, here),
        runs=runs,
        table=table_one.table_one(runs, threshold),
        paper=table_one.PAPER,
        names=table_one.PAPER_NAMES,
        threshold=threshold,
        most_seeds=MOST_SEEDS,
        iterations=defaults.ITERATIONS,
    )


@router.get("/comparisons/{number}/table-1.csv")
def table_csv(db: Db, here: Here, number: int, threshold: int = defaults.PERCENT) -> Response:
    rows = exports.table_one_rows(comparison_runs(db, here, number), threshold)
    return download_csv("table-1.csv", exports.TABLE_ONE_COLUMNS, rows)


@router.post("/comparisons")
def launch(
    request: Request,
    db: Db,
    here: Here,
    seeds: Annotated[int, Form()] = 1,
    iterations: Annotated[int, Form()] = defaults.ITERATIONS,
) -> Response:
    _, job = plan_comparison(db, here, seeds, iterations)
    return redirect(request, start(db, job).next_page)


@router.post("/runs/{run_id}/yardstick")
def train_yardstick(request: Request, db: Db, run: ThisRun) -> Response:
    yardstick, job = plan_yardstick(db, run)
    start(db, job)
    return redirect(request, f"/runs/{run.id}/changes?since={yardstick.id}")


@router.get("/runs/{run_id}/changes")
def changes(
    request: Request,
    db: Db,
    here: Here,
    run: ThisRun,
    listing: Listing,
    since: int | None = None,
    fate: str = "",
) -> Response:
    if not run.finished_at:
        return unfinished(request, run)
    later = view_of(request, db, run)
    others = [other for other in finished_runs(db, here) if other.id != run.id]
    lacks_yardstick = all(one.preset != UNSUPERVISED for one in (run, *others))
    since = since or matching.usual_counterpart(run, others)
    if since is None:
        return later.render("runs/changes.html", earlier=None, lacks_yardstick=lacks_yardstick)
    if not (other := owned(db, here, Run, since)).finished_at:
        return unfinished(request, other)
    earlier = view_of(request, db, other)
    matches, edited = matching.changes_between(db, earlier.run, run)

    def interest(match: matching.Match) -> tuple[bool, bool, int, float]:
        topic = earlier.topics[match.earlier] if match.earlier else later.topics[match.later[0]]
        in_doubt = any(later.topics[number].review.is_in_doubt for number in match.later)
        fate = matching.FATES.index(match.fate)
        return match.earlier not in edited, not in_doubt, fate, -topic.share

    found = [match for match in matches if fate in ("", match.fate)]
    shown = listing.of_list(found, {"interest": interest}, "interest", PAIRS_A_PAGE)
    return later.render(
        "runs/changes.html",
        earlier=earlier,
        later=later,
        others=others,
        lacks_yardstick=lacks_yardstick,
        continued=other.line_id == run.line_id,
        fates=matching.FATES,
        tally=Counter(match.fate for match in matches),
        fate=fate,
        shown=shown,
        edited=edited,
        words_lost=matching.words_lost,
        cloud=clouds_in_time(),
        wording=wording,
    )
