"""A study's results, as a page and as tables to download."""

from typing import Literal

from fastapi import Request, Response

from app.study.responses import RAW_COLUMNS, raw_rows
from app.study.results import as_table, results
from app.study.store import surviving_sites
from app.web.access import Db, collection_router
from app.web.responses import download_csv, render
from app.web.runs.wording import PRESETS
from app.web.study.finding import TheStudy

router = collection_router("/studies/{study_id}")

Table = Literal["rows", "differences", "sites", "topics", "comments"]


@router.get("/results")
def show(request: Request, db: Db, study: TheStudy) -> Response:
    return render(
        request,
        "study/results.html",
        study=study,
        results=results(db, study),
        surviving=surviving_sites(db, study),
        presets=PRESETS,
        topic_names={
            (each.run_id, cloud.topic): cloud.name
            for each in study.conditions
            for cloud in each.clouds
        },
    )


@router.get("/answers.csv")
def answers(db: Db, study: TheStudy) -> Response:
    return download_csv(f"study-{study.id}-answers.csv", RAW_COLUMNS, raw_rows(db, study))


@router.get("/results/{table}.csv")
def table(db: Db, study: TheStudy, table: Table) -> Response:
    return download_csv(f"study-{study.id}-{table}.csv", *as_table(results(db, study)[table]))
