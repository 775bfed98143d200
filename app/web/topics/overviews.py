"""All topics at once: the map, and the heat map of sites by topics."""

from textwrap import wrap
from typing import NamedTuple

import numpy as np
from fastapi import Response

from app.http.access import collection_router
from app.runs import defaults
from app.runs.clouds.layout import shortened
from app.runs.comparing.statistics import assigned
from app.runs.topics import Topic
from app.runs.views import topic_map
from app.vectors import largest
from app.web.listing import Listing
from app.web.runs.dependencies import View, Viewed

router = collection_router("/runs/{run_id}")

MAP_SIZE = (1200, 820)
LABEL_LETTERS, LABEL_LINES = 14, 3
LETTER_WIDTH, LINE_HEIGHT = 5.8, 14
LABEL_RADIUS = 42
MOST_FILLED = 0.5  # the share of the map that may be kept free for labels
JOINED = 0.25  # the cosine from which a line joins two topics
HEAT_SITES = 30
HEAT_TOPICS = 30  # at least, since every topic that is one of a site's has its column


class Disc(NamedTuple):
    topic: Topic
    x: float
    y: float
    radius: float
    label: list[str]  # its lines: none where there is no room


@router.get("/map")
def map_of_topics(view: Viewed) -> Response:
    finished, discs = view.finished, _discs(view)
    by_number = {disc.topic.number: disc for disc in discs}
    nearest = dict(
        zip(finished.numbers, finished.model.numbers[finished.nearest.rows], strict=True)
    )
    joined = {
        tuple(sorted((number, nearest[number])))
        for number, disc in by_number.items()
        if nearest[number] in by_number and 1 - disc.topic.distinctness >= JOINED
    }
    return view.render(
        "topics/map.html",
        size=MAP_SIZE,
        line_height=LINE_HEIGHT,
        discs=discs,
        lines=[(by_number[first], by_number[second]) for first, second in sorted(joined)],
        nearest=nearest,
    )


def _discs(view: View) -> list[Disc]:
    """Larger topics are labelled first, and a label never covers another."""
    rows, positions = view.finished.mapped
    radii = np.clip(250 * np.sqrt(view.finished.shares[rows]), 6, 64)
    room = min(LABEL_RADIUS, np.sqrt(MOST_FILLED * np.prod(MAP_SIZE) / np.pi / len(radii)))
    centres = topic_map.spread_out(positions, np.maximum(radii, room), MAP_SIZE)
    discs: list[Disc] = []
    taken: list[tuple[float, float, float]] = []
    for row, (x, y), radius in zip(rows, centres.tolist(), radii.tolist(), strict=True):
        topic = view.topics[view.finished.numbers[row]]
        label = _label(topic)
        half = LETTER_WIDTH * max(map(len, label)) / 2
        if any(abs(x - a) < half + h and abs(y - b) < 2.5 * LINE_HEIGHT for a, b, h in taken):
            label = []
        else:
            taken.append((x, y, half))
        discs.append(Disc(topic, x, y, radius, label))
    return discs


def _label(topic: Topic) -> list[str]:
    if not topic.is_named:
        return [shortened(word, LABEL_LETTERS + 4) for word in topic.words[:2]]
    return wrap(topic.title, LABEL_LETTERS, max_lines=LABEL_LINES, placeholder="…")


@router.get("/heat-map")
def heat_map(view: Viewed, listing: Listing) -> Response:
    finished, wanted = view.finished, listing.q.casefold()
    sites, shares = view.sites, finished.site_shares
    main = shares.argmax(axis=1)
    led = np.bincount(main, minlength=shares.shape[1])
    orders = {
        # Sites with the same main topic stand together, so that the map shows blocks.
        "topic": lambda row: (-led[main[row]], main[row], -shares[row, main[row]]),
        "title": lambda row: sites[row].title.casefold(),
    }
    found = [row for row, site in sorted(sites.items()) if wanted in site.title.casefold()]
    shown = listing.of_list(found, orders, "topic", HEAT_SITES)
    theirs = assigned(shares[shown.rows])
    strongest = largest(shares[shown.rows].sum(axis=0), HEAT_TOPICS)
    needed = dict.fromkeys([*main[shown.rows], *theirs.nonzero()[1]])
    columns = list(dict.fromkeys([*needed, *strongest]))[: max(len(needed), HEAT_TOPICS)]
    return view.render(
        "topics/heat_map.html",
        shown=shown,
        columns=[view.topics[finished.numbers[column]] for column in columns],
        rows=[(sites[row], shares[row, columns].tolist()) for row in shown.rows],
        listed=[
            view.ranked(shares[row] * own, 1e-9)
            for row, own in zip(shown.rows, theirs, strict=True)
        ],
        threshold=defaults.THRESHOLD,
    )
