import pytest
from sqlalchemy import select

from app.sites.importing import add_entries
from app.sites.models import Site
from app.sites.reading.entries import Capture, Origin

TEXTS = {
    "executions": "We campaign to abolish the death penalty. Prisoners on death row await "
    "execution by lethal injection for years, and some of them are innocent.",
    "hives": "Our club teaches beginners to keep honeybees: how to inspect a hive, catch a swarm "
    "and harvest the honey at the end of the summer.",
    "apiary": "A guide for keepers of honeybees, on feeding the hive in winter and on harvesting "
    "honey from the combs.",
    "children": "Unaccompanied children who seek asylum are often separated from their parents at "
    "the border. Separated children need a guardian, and separated families must be reunited.",
    "nothing": "Zxq vrrk.",
}


@pytest.fixture
def sites(db, collection):
    """A few short sites and nothing else: no list, no run and no decision. Their ids, by key."""
    add_entries(db, collection, [Capture(Origin(key), TEXTS[key], key, key) for key in TEXTS])
    db.commit()
    return {site.key: site.id for site in db.execute(select(Site.key, Site.id))}
