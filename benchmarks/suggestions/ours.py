"""Trains a collection's runs, and ranks its headings at each point of the curve."""

import copy
import csv
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.cataloguing.basis import Basis
from app.cataloguing.models import Decision
from app.cataloguing.scoring.clues import Reader
from app.cataloguing.scoring.verdicts import Topics
from app.cataloguing.suggestions import Suggestions, described_suggestions
from app.collections.store import find_collection
from app.db import session
from app.runs.models import Run
from app.runs.store import finished_runs
from app.runs.vectors import cosines, inverse_frequencies, unit_rows
from app.settings import settings
from app.sites.models import Site
from benchmarks.suggestions.collection import Lesson, Ranking, lessons, ndcg

PRESETS = ("recommended", "hdp")
NO_TOPICS = "no topic model"


class Point(NamedTuple):
    method: str
    catalogued: int
    ndcg: float
    cpu_seconds: float = 0.0  # to take the decisions in


def measure(source: Path, folder: Path, seeds: int, iterations: int) -> list[Point]:
    """Runs that are already in `folder` are used again."""
    os.environ["ABOUTNESS_DATA"], os.environ["ABOUTNESS_DATABASE_URL"] = str(folder / "data"), ""
    settings.cache_clear()
    if not (folder / "data").exists():
        _command("sites", "import", source / "pages.jsonl.gz")
        _command("headings", "import", source / "headings.jsonl")
    with session() as db:
        runs = [_run(db, name, seed + 1, iterations) for name in PRESETS for seed in range(seeds)]
        bases = [(run.preset, Basis(db, run)) for run in runs]
        bases.append((NO_TOPICS, _without_topics(bases[0][1])))
        return list(_points(db, source, folder, bases))


def _command(*arguments: object) -> None:
    command = [sys.executable, "-m", "app", *map(str, arguments)]
    ended = subprocess.run(command, capture_output=True, text=True)
    if ended.returncode:
        raise SystemExit(ended.stderr)


def _run(db: Session, preset: str, seed: int, iterations: int) -> Run:
    for run in finished_runs(db, find_collection(db, "default")):
        if (run.preset, run.settings.seed, run.iterations) == (preset, seed, iterations):
            return run
    _command("train", "--preset", preset, "--seed", seed, "--iterations", iterations)
    return _run(db, preset, seed, iterations)


def _without_topics(basis: Basis) -> Basis:
    """The same method, where one topic holds every word."""
    texts = replace(basis.texts, topic_shares=np.ones((len(basis.texts), 1)))
    topic = Topics(sparse.csr_array(texts.counts.sum(axis=0)[None, :]), np.ones(1), {})
    plain = copy.copy(basis)
    plain.reader = Reader(basis.run.analyser, texts, topic, basis.strengths, basis.names)
    return plain


def _points(
    db: Session, source: Path, folder: Path, bases: list[tuple[str, Basis]]
) -> Iterator[Point]:
    collection = find_collection(db, "default")
    db.execute(delete(Decision))
    db.commit()
    yield Point("tf-idf alone", 0, ndcg(source, _by_cosine(db, bases[0][1])))
    for size, lesson in lessons(source).items():
        if lesson:
            _import(lesson, folder / "subjects.csv")
        for method, basis in bases:
            began = time.process_time()
            suggestions = Suggestions(db, collection, basis)
            seconds = time.process_time() - began
            ranking = {
                site["site"]: {one["label"]: one["score"] for one in site["headings"]}
                for site in described_suggestions(db, collection, suggestions)
            }
            yield Point(method, size, ndcg(source, ranking), seconds)
        if lesson:
            labels = [label for accepted in lesson.values() for label in accepted]
            uses = {label: labels.count(label) for label in labels}
            yield Point("most-used headings", size, ndcg(source, dict.fromkeys(ranking, uses)))


def _import(lesson: Lesson, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = ((site, label) for site, labels in lesson.items() for label in labels)
        csv.writer(file).writerows([("site", "heading"), *rows])
    _command("subjects", "import", path)


def _by_cosine(db: Session, basis: Basis) -> Ranking:
    """The mean tf-idf cosine between a site's pages and a heading's words."""
    texts, idf = basis.texts, inverse_frequencies(basis.texts.counts)
    pages = unit_rows(texts.counts.log1p(), idf)
    scores = texts.averaging @ cosines(pages, unit_rows(basis.strengths, idf))
    keys = {site.id: site.key for site in db.execute(select(Site.id, Site.key))}
    labels = [heading.label for heading in basis.headings]
    return {
        keys[site_id]: dict(zip(labels, row, strict=True))
        for site_id, row in zip(basis.run.snapshot.site_ids.tolist(), scores.tolist(), strict=True)
    }
