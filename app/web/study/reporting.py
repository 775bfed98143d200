"""A study's results, as a page and as tables to download, and what a curator does with them."""

from typing import Annotated, Literal

from fastapi import Form, Request, Response

from app.cataloguing.models import Verdict
from app.collections.store import owned
from app.http.access import Db, Here, SignedIn, collection_router
from app.http.responses import download_csv, redirect, render
from app.runs.models import Run
from app.study.results.report import results, scores_of_topic
from app.study.results.tables import raw_table, result_table
from app.study.store import surviving_sites
from app.study.tasks.headings.taking_over import in_the_catalogue, take_over
from app.study.tasks.task import Task
from app.web.study.dependencies import Field, TheStudy, show

router = collection_router()


@router.get("/studies/{study_id}/results")
def show_results(request: Request, db: Db, here: Here, study: TheStudy) -> Response:
    found = results(db, study, Task.run_in_words)
    return show(
        request,
        "results",
        study,
        results=found,
        surviving=surviving_sites(db, study),
        catalogue=in_the_catalogue(db, here, study),
    )


@router.get("/studies/{study_id}/answers.csv")
def answers(db: Db, study: TheStudy) -> Response:
    return download_csv(f"study-{study.id}-answers.csv", *raw_table(db, study))


@router.get("/studies/{study_id}/results/{table}.csv")
def table(db: Db, study: TheStudy, table: str) -> Response:
    return download_csv(f"study-{study.id}-{table}.csv", *result_table(db, study, table))


@router.post("/studies/{study_id}/take-over")
def take_rating_over(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    study: TheStudy,
    site: Field,
    heading: Field,
    verdict: Annotated[Literal["accepted", "rejected"], Form()],
) -> Response:
    take_over(db, here, study, site, heading, Verdict(verdict), user.name)
    notice = f"“{heading}” is {verdict} in the catalogue."
    return redirect(request, f"/studies/{study.id}/results", notice)


@router.get("/fragments/runs/{run_id}/topics/{number}/studies")
def topic_scores(request: Request, db: Db, here: Here, run_id: int, number: int) -> Response:
    scores = scores_of_topic(db, owned(db, here, Run, run_id), number)
    return render(request, "study/topic_scores.html", scores=scores)
