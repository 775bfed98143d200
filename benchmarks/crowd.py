"""Simulated curators and participants, who note each write that the server acknowledges."""

import random
import re
import threading
import time
from collections import defaultdict
from contextlib import contextmanager

import requests
from sqlalchemy import select

from app.accounts.people import create_user
from app.accounts.roles import set_role
from app.cataloguing.models import Decision
from app.db import session
from app.headings.models import Heading
from app.history.models import Step
from app.runs.finished import open_run
from app.runs.models import TopicEdit
from app.sites.models import Site
from app.study.design.creating import create_study
from app.study.design.plan import Plan
from app.study.store import open_study
from app.study.taking.participants import participants_of, path_of, record_consent
from tests.support.visitors import Visitor

SITES_IN_THE_STUDY = 5
PUBLISHING = 0.002  # of a curator's actions: under load, about one a minute
PAGES = ("/", "/sites", "/headings", "/words", "/topics", "/coverage", "/studies")


class Person:
    """Each write carries a rising serial number, so that its absence can be seen later."""

    def __init__(self, visitor, seed):
        self.visitor, self.random = visitor, random.Random(seed)
        self.serial = 0
        self.acknowledged = 0
        self.latest = {}  # a page's address → the serial of the last write that it must show
        self.lost, self.errors, self.unanswered = [], [], 0
        self.seconds = defaultdict(list)

    def work(self, stop, pause):
        while not stop.wait(self.random.uniform(0, 2 * pause)):
            self.serial += 1
            try:
                self.act()
            except requests.HTTPError as error:
                self.errors.append(str(error))
            except requests.RequestException:
                self.unanswered += 1  # the write may or may not have been made

    def read(self, path):
        """A write that replaces another would hide its loss, so the page is checked before it."""
        page = self._timed("GET", path).text
        shown = max(map(int, re.findall(r"simulated-(\d+)", page)), default=0)
        if shown < self.latest.get(path, 0):
            self.lost.append(f"{path} shows write {shown}, not {self.latest[path]}")

    def write(self, path, **body):
        self._timed("POST", path, **body)
        self.acknowledged += 1

    def _timed(self, method, path, **body):
        began = time.perf_counter()
        answer = self.visitor.request(method, path, **body)
        page = re.sub(r"\d+", "N", re.sub(r"(?<=/take)/[^/]+|\?.*", "", path))
        self.seconds[method, page].append(time.perf_counter() - began)
        return answer

    def look_for_writes(self, db):
        for path in self.latest:
            self.read(path)


class Participant(Person):
    def __init__(self, visitor, link):
        super().__init__(visitor, link)
        self.link = link

    def act(self):
        question = f"{self.link}/1/{self.random.randint(1, SITES_IN_THE_STUDY)}"
        self.read(question)
        picks = {"A": self.random.randint(1, 100)}
        self.write(question, json={"picks": picks, "comment": f"simulated-{self.serial}"})
        self.latest[question] = self.serial


class Curator(Person):
    """Has a site of her own to describe. She shares the desk, the headings and the topics."""

    def __init__(self, visitor, name, site_id, site_ids, heading_ids, topics, word, vocabulary):
        super().__init__(visitor, name)
        self.name, self.site_id, self.heading_ids = name, site_id, heading_ids
        self.site_ids = site_ids
        self.topics, self.word, self.vocabulary = topics, word, vocabulary
        self.topic_names, self.weights, self.accepted = set(), set(), set()

    def act(self):
        usual = [self.describe_site, self.name_topic, self.weigh_word, self.catalogue, self.search]
        is_rare = self.random.random() < PUBLISHING
        (self.publish if is_rare else self.random.choice([*usual, self.browse]))()

    def describe_site(self):
        page = f"/sites/{self.site_id}"
        self.read(page)
        self.write(page, data={"title": self.name, "description": f"simulated-{self.serial}"})
        self.latest[page] = self.serial

    def name_topic(self):
        topic = self.random.choice(self.topics)
        self.read(topic)
        self.write(f"{topic}/name", data={"name": (name := f"{self.name} {self.serial}")})
        self.topic_names.add(name)

    def weigh_word(self):
        heading_id = self.random.choice(self.heading_ids)
        # A word's weights under all headings may add up to 1 at most.
        weight = self.random.randint(10**5, 10**9 // len(self.heading_ids)) / 10**9
        self.read(f"/headings/{heading_id}")
        form = {"do": "add", "words": self.word, "weight": weight}
        self.write(f"/pairs/headings/{heading_id}", data=form)
        self.weights.add(weight)

    def catalogue(self):
        site_id, heading_id = map(self.random.choice, (self.site_ids, self.heading_ids))
        self.read(desk := f"/catalogue/sites/{site_id}")
        self.write(f"{desk}/decide", data={"heading_id": heading_id})
        self.accepted.add((site_id, heading_id))

    def search(self):
        self.read(f"/search?q={'+'.join(self.random.sample(self.vocabulary, 2))}")

    def publish(self):
        self.read("/publish")
        self.write("/publish", data={"title": self.name})

    def browse(self):
        self.read(self.random.choice(PAGES))

    def look_for_writes(self, db):
        super().look_for_writes(db)
        names = set(db.scalars(select(TopicEdit.text)))
        weights = {state.get("weight") for state in db.scalars(select(Step.after)) if state}
        self.lost += [f"the topic's name {name}" for name in self.topic_names - names]
        decided = set(map(tuple, db.execute(select(Decision.site_id, Decision.heading_id))))
        self.lost += [f"the site and heading {pair}" for pair in self.accepted - decided]
        self.lost += [f"the weight {weight}" for weight in self.weights - weights]


class Crowd:
    def __init__(self, db, url, run, word, curators, participants):
        """`word` is any of the collection's words: the curators weigh it."""
        self.people = [
            *self._curators(db, url, run, word, curators),
            *self._participants(db, url, run, participants),
        ]
        db.commit()

    def _curators(self, db, url, run, word, count):
        collection = run.collection
        sites = db.scalars(select(Site.id).filter_by(collection_id=collection.id)).all()
        headings = db.scalars(select(Heading.id).filter_by(collection_id=collection.id)).all()
        topics = [f"/runs/{run.id}/topics/{number}" for number in open_run(run).numbers]
        vocabulary = open_run(run).analyser.vocabulary
        for number in range(count):
            user = create_user(db, f"Simulated curator {number + 1}")
            set_role(db, user, collection, "curator")
            visitor = Visitor(f"{url}/c/{collection.slug}", db, user)
            own = visitor, user.name, sites[number]
            yield Curator(*own, sites, headings, topics, word, vocabulary)

    def _participants(self, db, url, run, count):
        plan = Plan([str(run.id)], [("simulated", count)], SITES_IN_THE_STUDY, topics=3, seed=0)
        study = create_study(db, run.collection, plan)
        open_study(study)
        for participant in participants_of(db, study):
            record_consent(participant)
            yield Participant(Visitor(url), path_of(participant))

    @contextmanager
    def working(self, pause):
        """Each waits `pause` seconds on average between actions. Afterwards all is checked."""
        stop = threading.Event()
        threads = [threading.Thread(target=each.work, args=(stop, pause)) for each in self.people]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stop.set()
            for thread in threads:
                thread.join()
        with session() as db:
            for person in self.people:
                person.look_for_writes(db)

    def total(self, name):
        return sum(getattr(person, name) for person in self.people)

    def every(self, name):
        return [item for person in self.people for item in getattr(person, name)]

    def seconds(self):
        """By method and kind of page."""
        every = defaultdict(list)
        for person in self.people:
            for request, times in person.seconds.items():
                every[request] += times
        return every
