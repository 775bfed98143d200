"""What can be taken away from a run."""

from fastapi import Response
from markupsafe import Markup

from app.http.access import collection_router
from app.http.responses import download, download_csv
from app.runs import defaults
from app.runs.clouds.drawing import cloud_svg
from app.runs.comparing.table_one import statistics_of
from app.runs.models import Origin
from app.runs.store import require_finished
from app.runs.views import exports
from app.runs.views.diagnostics import diagnose
from app.runs.views.inspecting import top_sites
from app.settings import bundled
from app.web.runs import wording
from app.web.runs.clouds import cloud_words
from app.web.runs.dependencies import ThisRun, Viewed
from app.web.runs.plots import plots_of

router = collection_router("/runs/{run_id}")

REPORT_CLOUDS = 48
REPORT_SHEETS = ("base", "layout", "components", "clouds", "runs")


@router.get("/topics.csv")
def topics_csv(view: Viewed) -> Response:
    rows = exports.topic_rows(view.topics)
    return download_csv(f"run-{view.run.id}-topics.csv", exports.TOPIC_COLUMNS, rows)


@router.get("/site-topics.csv")
def shares_csv(view: Viewed) -> Response:
    rows = exports.share_rows(view.finished, view.topics)
    return download_csv(f"run-{view.run.id}-site-topics.csv", exports.SHARE_COLUMNS, rows)


@router.get("/table-1.csv")
def table_csv(run: ThisRun, threshold: int = defaults.PERCENT) -> Response:
    require_finished(run)
    rows = exports.table_one_rows([run], threshold)
    return download_csv(f"run-{run.id}-table-1.csv", exports.TABLE_ONE_COLUMNS, rows)


@router.get("/arrays.npz")
def arrays(view: Viewed) -> Response:
    content = exports.arrays_file(view.finished)
    return download(f"run-{view.run.id}.npz", content, "application/octet-stream")


@router.get("/report.html")
def report(view: Viewed) -> Response:
    finished = view.finished
    kept = [topic for topic in view.topics.values() if not topic.is_junk]
    page = view.render(
        "runs/report.html",
        styles=_report_styles(),
        findings=diagnose(finished, view.topics, view.run.origin == Origin.UPDATE),
        plots=plots_of(finished.model.trace),
        statistics=statistics_of(view.run),
        threshold=defaults.PERCENT,
        clouds={
            topic.number: cloud_svg(cloud_words(finished, topic.number))
            for place, topic in enumerate(kept)
            if place < REPORT_CLOUDS or topic.is_named
        },
        sites={number: top_sites(finished, view.sites, number, 3) for number in view.topics},
        wording=wording,
    )
    return download(f"run-{view.run.id}-report.html", bytes(page.body), "text/html")


def _report_styles() -> Markup:
    """Our own sheets, less the one address in them: a report loads nothing."""
    sheets = (bundled("static") / f"css/{name}.css" for name in REPORT_SHEETS)
    styles = "".join(sheet.read_text("utf-8") for sheet in sheets)
    return Markup(styles.replace(', url("../fonts/DejaVuSerif.ttf")', ""))
