"""A small collection with five clear themes, and a finished run on it.

Twenty sites, `bees-1` to `weaving-4`, have five pages each: four on the site's own theme and one
on the next theme. Every theme but weaving has a heading.
"""

import random

import pytest

from app.collections.store import create_collection, find_collection
from app.headings.record import HeadingRecord
from app.headings.store import add_headings
from app.jobs.progress import Progress
from app.pairs.fields import MEANING, store_weights
from app.runs.launching import plan_run
from app.runs.store import current_run
from app.sites.importing import add_entries
from app.sites.reading.entries import Capture, Origin
from app.worker import run_here

THEMES = {
    "bees": "bee honey hive pollen nectar queen swarm wax drone apiary comb sting larva clover "
    "blossom colony forager smoker veil orchard meadow brood keeper frame",
    "railways": "railway train locomotive station track carriage signal platform tunnel ticket "
    "engine freight timetable junction viaduct wagon porter passenger gauge siding whistle coal "
    "depot commuter",
    "astronomy": "astronomy star planet telescope galaxy orbit comet nebula moon eclipse "
    "observatory asteroid meteor constellation gravity satellite spectrum crater cosmos lens "
    "horizon zenith quasar equinox",
    "baking": "bread flour oven dough yeast loaf crust baker pastry butter sugar cake rye wheat "
    "recipe bakery crumb salt bun biscuit tray kitchen almond cinnamon",
    "weaving": "loom yarn wool thread fabric weaver shuttle warp weft cotton linen silk dye "
    "tapestry spindle pattern textile bobbin tweed cloth fleece blanket shawl carpet",
}
HEADINGS = {
    "bees": ("Bees", "Honey, the hive, pollen and the swarm."),
    "railways": ("Railways", "The train, its locomotive, the station and the track."),
    "astronomy": ("Astronomy", "The star, the planet, the galaxy and the telescope."),
    "baking": ("Bread", "Flour, dough and yeast in the oven."),
}
SITES_A_THEME = 4


def theme_text(theme, seed=0, sentences=14):
    """English enough to pass for it, with a theme's earlier words more often than its later."""
    draw, words = random.Random(f"{theme} {seed}"), THEMES[theme].split()
    weights = [1 / (rank + 5) for rank in range(len(words))]
    sentence = "There is the {} and the {}, which should be with their {} or another {}."
    return " ".join(sentence.format(*draw.choices(words, weights, k=4)) for _ in range(sentences))


def add_themes(db, collection):
    names, pages = list(THEMES), []
    for place, theme in enumerate(names):
        for number in range(1, SITES_A_THEME + 1):
            key, title = f"{theme}-{number}", f"{theme.capitalize()} society {number}"
            for page, subject in enumerate([theme] * 4 + [names[(place + 1) % len(names)]]):
                pages.append(Capture(Origin(key), theme_text(subject, (key, page)), key, title))
    add_entries(db, collection, pages)
    records = [
        HeadingRecord(label, f"http://example.org/subjects/{theme}", notes=[note])
        for theme, (label, note) in HEADINGS.items()
    ]
    add_headings(db, collection, records)
    store_weights(db, collection, {MEANING: 0})  # or every run would wait for the model
    db.commit()


def train(db, collection, preset="recommended", iterations=40, **changes):
    """A finished run."""
    run, job = plan_run(db, collection, preset, iterations, 1, changes)
    run_here(db, job, Progress())
    return run


def topic_about(finished, word):
    """The number of the topic that holds most of a word."""
    tokens = finished.model.topic_words[:, [finished.analyser.find(word)]].toarray()
    return finished.numbers[tokens.argmax()]


@pytest.fixture(scope="session")
def with_themes(migrated, tmp_path_factory):
    def fill(db):
        add_themes(db, create_collection(db, "default"))

    with migrated.filled(tmp_path_factory, fill) as copy:
        yield copy


@pytest.fixture(scope="session")
def with_run(with_themes, tmp_path_factory):
    def fill(db):
        train(db, find_collection(db, "default"))

    with with_themes.filled(tmp_path_factory, fill) as copy:
        yield copy


@pytest.fixture
def themed(collection):
    """The collection `default`, with the themes' sites and headings."""
    assert collection.sites_revision, "this package's `installation` starts without the themes"
    return collection


@pytest.fixture
def run(db, themed):
    """A finished run on `themed`."""
    return current_run(db, themed)
