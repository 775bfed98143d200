"""One topic's page, and its cloud on its own."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Query, Request, Response
from fastapi.responses import HTMLResponse

from app.http.access import Here, collection_router
from app.http.responses import download, home, redirect
from app.runs.clouds.drawing import cloud_file, cloud_png, cloud_svg
from app.runs.finished import open_run
from app.runs.models import TopicEdit
from app.runs.review.notes import VERDICTS, word_edits
from app.runs.topics import Topic
from app.runs.views import inspecting
from app.runs.views.gallery import in_gallery_order, unreviewed
from app.web.runs.clouds import cloud_words
from app.web.runs.dependencies import ThisRun, View, Viewed

router = collection_router("/runs/{run_id}/topics/{number}")

WORDS_SHOWN = 20
SITES_SHOWN = 10
NEAREST_SHOWN = 5


@router.get("")
def show(
    view: Viewed, here: Here, number: int, distinctive: Annotated[int, Query(ge=0, le=100)] = 0
) -> Response:
    finished, topic = view.finished, view.topic(number)
    order = [one.number for one in in_gallery_order(view.topics.values())]
    today = topic.today
    row, place = finished.row(number), order.index(number)
    heading_id = topic.heading.id if topic.heading else None
    nearest = view.ranked(finished.measures.similarity[row], 0.01)
    return view.render(
        "topics/topic.html",
        topic=topic,
        previous=order[place - 1] if place else None,
        following=next(iter(order[place + 1 :]), None),
        cloud=cloud_svg(
            cloud_words(finished, number),
            marked=set(map(finished.written, inspecting.heading_words(finished, heading_id))),
            link=lambda word: f"{home(view.request)}/words/{quote(word.lower(), safe='')}",
        ),
        distinctive=distinctive,
        words=inspecting.ranked_words(finished, number, heading_id, distinctive / 100, WORDS_SHOWN),
        word_edits=word_edits(topic.review.edits),
        mixture=inspecting.heading_mixture(today, finished, number),
        sites=inspecting.top_sites(finished, view.sites, number, SITES_SHOWN),
        assigned=int(finished.assigned()[list(view.sites), row].sum()),
        passages=inspecting.passages(view.db, here, finished, number),
        nearest=[pair for pair in nearest if pair[0] is not topic][:NEAREST_SHOWN],
        history=_history(view, topic),
        todays_headings=today,
        verdicts=VERDICTS,
        waiting=unreviewed(view.topics.values()),
    )


def _history(view: View, topic: Topic) -> list[TopicEdit]:
    """Its own edits, and those of the topics that have become part of it."""
    numbers = {topic.number, *topic.review.gone}
    numbers |= {edit.absorbed for edit in topic.review.edits if edit.absorbed}
    edits = view.edits_to(numbers)
    return [edit for edit in edits if edit.topic in numbers or edit.absorbed == topic.number]


@router.get("/offers")
def offers(request: Request, run: ThisRun, number: int) -> Response:
    """They have moved to the topic's own page."""
    return redirect(request, f"/runs/{run.id}/topics/{number}")


@router.get("/cloud")
def cloud_fragment(run: ThisRun, number: int) -> Response:
    return HTMLResponse(cloud_svg(cloud_words(open_run(run), number)))


@router.get("/cloud.svg")
def cloud_as_svg(run: ThisRun, number: int) -> Response:
    drawn = cloud_file(cloud_words(open_run(run), number))
    return download(f"run-{run.id}-topic-{number}.svg", drawn, "image/svg+xml")


@router.get("/cloud.png")
def cloud_as_png(run: ThisRun, number: int) -> Response:
    drawn = cloud_png(cloud_words(open_run(run), number))
    return download(f"run-{run.id}-topic-{number}.png", drawn, "image/png")
