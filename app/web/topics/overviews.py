"""All topics at once: the map, and the heat map of sites by topics."""

from typing import NamedTuple

import numpy as np
from fastapi import Response

from app.runs import topic_map
from app.runs.statistics import DEFAULT_THRESHOLD
from app.runs.topics import Topic
from app.runs.vectors import largest
from app.web.access import collection_router
from app.web.listing import Listing
from app.web.runs.finding import View, Viewed

router = collection_router("/runs/{run_id}")

MAP_SIZE = (1200, 760)
LABEL_LETTERS = 26
LETTER_WIDTH, LINE_HEIGHT = 6.6, 15
HEAT_SITES, HEAT_TOPICS = 30, 30


class Disc(NamedTuple):
    topic: Topic
    x: float
    y: float
    radius: float
    label: str  # empty where there is no room
    label_x: float


@router.get("/map")
def map_of_topics(view: Viewed) -> Response:
    similarity = view.finished.measures.similarity
    nearest = (similarity - 2 * np.eye(len(similarity))).argmax(axis=1)
    numbers = view.finished.numbers
    return view.render(
        "topics/map.html",
        size=MAP_SIZE,
        discs=_discs(view),
        nearest={number: numbers[row] for number, row in zip(numbers, nearest, strict=True)},
    )


def _discs(view: View) -> list[Disc]:
    """Larger topics are labelled first, and a label never covers another."""
    finished = view.finished
    radii = np.clip(190 * np.sqrt(finished.shares), 5, 60)
    centres = topic_map.spread_out(finished.positions, radii, MAP_SIZE)
    discs: list[Disc] = []
    taken: list[tuple[float, float, float]] = []
    for topic in view.topics.values():
        row = finished.row(topic.number)
        x, y = centres[row].tolist()
        label = topic.title
        label = label if len(label) <= LABEL_LETTERS else label[: LABEL_LETTERS - 1] + "…"
        half = LETTER_WIDTH * len(label) / 2 + 4
        middle = min(max(x, half), MAP_SIZE[0] - half)
        if any(abs(middle - a) < half + h and abs(y - b) < 1.5 * LINE_HEIGHT for a, b, h in taken):
            label = ""
        else:
            taken.append((middle, y, half))
        discs.append(Disc(topic, x, y, float(radii[row]), label, middle))
    return discs


@router.get("/heat-map")
def heat_map(view: Viewed, listing: Listing) -> Response:
    finished, wanted = view.finished, listing.q.casefold()
    sites, shares = finished.snapshot.sites, finished.site_shares
    main = shares.argmax(axis=1)
    led = np.bincount(main, minlength=shares.shape[1])
    orders = {
        # Sites with the same main topic stand together, so that the map shows blocks.
        "topic": lambda row: (-led[main[row]], main[row], -shares[row, main[row]]),
        "title": lambda row: sites[row].title.casefold(),
    }
    found = [row for row, site in enumerate(sites) if wanted in site.title.casefold()]
    shown = listing.of_list(found, orders, "topic", HEAT_SITES)
    strongest = largest(shares[shown.rows].sum(axis=0), HEAT_TOPICS)
    columns = list(dict.fromkeys([*main[shown.rows], *strongest]))[:HEAT_TOPICS]
    return view.render(
        "topics/heat_map.html",
        shown=shown,
        columns=[view.topics[finished.numbers[column]] for column in columns],
        rows=[(sites[row], shares[row, columns].tolist()) for row in shown.rows],
        threshold=DEFAULT_THRESHOLD,
    )
