"""How often a topic's heading is one that its sites were given: `python -m benchmarks.naming`.

It takes each site and topic with a share of 20% or more. A topic with no heading counts as wrong.
With `--fit` it prints the weights and limits that suit the catalogued sites, never scored.
"""

import argparse
from collections import Counter, defaultdict

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from app.embeddings.encoder import encoder
from app.embeddings.store import VectorStore
from app.jobs.progress import Progress
from app.runs.finished import open_run
from app.runs.naming import ranking
from app.runs.naming.features import Features
from app.runs.naming.namer import Namer
from app.runs.naming.offers import Named
from app.runs.naming.reading import read_topics
from app.runs.topics import topics_of
from benchmarks.trained import add_arguments, imported, named_run, subjects_of

LEAST_SHARE = 0.2


class Marker:
    def __init__(self, finished, subjects):
        self.pairs, self.right = 0, defaultdict(Counter)
        for site, row in np.argwhere(finished.site_shares >= LEAST_SHARE):
            if labels := subjects.get(finished.snapshot.sites[site].key):
                self.pairs += 1
                self.right[finished.numbers[row]].update(labels)

    def mark(self, labels):
        """`labels` has a label, or None, for each topic's number."""
        return sum(right[labels[topic]] for topic, right in self.right.items()) / max(self.pairs, 1)

    def best_of(self, offered):
        """If the best for each topic were chosen from these, or with None from any."""
        best = {
            topic: max(offered[topic] if offered else right, key=right.__getitem__, default=None)
            for topic, right in self.right.items()
        }
        return self.mark(best)


def figures(db, run, marker, with_list):
    finished, topics = open_run(run), topics_of(db, run)
    chosen = {n: one.heading if with_list else one.suggestion for n, one in topics.items()}
    by_words = {
        number: Named.by_words(finished.snapshot, finished.measures.links[row]).suggestion
        for number, row in finished.rows.items()
    }
    return {
        "suggested": marker.mark({n: one and one.label for n, one in chosen.items()}),
        "words alone": marker.mark({n: one and one.label for n, one in by_words.items()}),
        "best offer": marker.best_of({n: [o.label for o in t.offers] for n, t in topics.items()}),
        "best possible": marker.best_of(None),
    }


def evidence_of(db, run):
    finished, store = open_run(run), VectorStore(run.collection, encoder())
    passages, _ = read_topics(db, run.collection, finished, Progress())
    return list(Namer(db, run.collection, finished, passages, store, Progress()).evidence())


def examples_of(db, run, marker):
    """For the topics of catalogued sites, from the list and from LCSH: features, priors, votes."""
    numbers = np.array(open_run(run).numbers)
    for rows, *kinds in evidence_of(db, run):
        for offers, features, prior in kinds:
            votes = np.array(
                [[marker.right[n][one.label] for one in offers] for n in numbers[rows]]
            )
            if (wanted := votes.any(axis=1)).any():
                yield Features(*(one[wanted] for one in features)), prior, votes[wanted]


def fit_part(examples, names):
    """By the likelihood of the votes under a softmax, with every topic counting alike."""
    nothing = ranking.Weights(*[0] * len(ranking.WEIGHTS))

    def loss(point):
        weights, total = nothing._replace(**dict(zip(names, point, strict=True))), 0
        for features, prior, votes in examples:
            chances = log_softmax(ranking.scores(features, prior, weights), axis=1)
            total -= ((votes * chances).sum(axis=1) / votes.sum(axis=1)).sum()
        return total

    options = {"eps": 1e-3, "ftol": 1e-5}
    best = minimize(loss, np.ones(len(names)), bounds=[(0, None)] * len(names), options=options)
    return dict(zip(names, best.x, strict=True))


def fit(examples):
    """A product of two experts. Fitted together, the sites would outvote the topic itself,
    since the votes are their headings."""
    of_topic = fit_part(examples, ["words", "passages", "resemblance", "prior"])
    weights = ranking.Weights(**of_topic, **fit_part(examples, ["title", "text", "in_title"]))
    print(", ".join(f"{name} {value:.2f}" for name, value in weights._asdict().items()))
    scores, fits = [], []
    for features, prior, votes in examples:
        scored = ranking.scores(features, prior, weights)
        best = np.arange(len(votes)), scored.argmax(axis=1)
        scores += scored[best][votes[best] > 0].tolist()
        fits += ranking.fits(features, weights)[best][votes[best] > 0].tolist()
    for name, values in (("score", scores), ("fit", fits)):
        least, median = np.percentile(values, [5, 50])
        print(f"The {name} of a right heading: 5th percentile {least:.2f}, median {median:.2f}")


def ablations(db, run, marker):
    """The list's best heading, however poor, with each weight in turn at 0."""
    finished, batches = open_run(run), evidence_of(db, run)
    for left_out in (None, *ranking.Weights._fields):
        weights, labels = ranking.WEIGHTS._replace(**{left_out: 0} if left_out else {}), {}
        for rows, listed, _ in batches:
            best = ranking.scores(listed.features, listed.prior, weights).argmax(axis=1)
            for row, column in zip(rows, best, strict=True):
                labels[finished.numbers[row]] = listed.offers[column].label
        yield f"without {left_out}" if left_out else "all", marker.mark(labels)


def show(title, marks):
    print(f"{title:<58}", *(f"{name} {mark:.3f} " for name, mark in marks.items()), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser, ["theses"])
    parser.add_argument("--presets", nargs="+", default=["recommended"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--no-list", action="store_true", help="import no headings")
    parser.add_argument("--ablations", action="store_true")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    if options.fit:
        examples = []
        for source in (options.source / name for name in options.collections):
            with imported(source, options.keep) as (db, collection):
                run = named_run(db, collection)
                marker = Marker(open_run(run), subjects_of(source, ["catalogued.csv"]))
                examples += examples_of(db, run, marker)
        fit(examples)
        return
    for source in (options.source / name for name in options.collections):
        subjects = subjects_of(source, ["answers.csv"])
        with imported(source, options.keep, not options.no_list) as (db, collection):
            for preset, seed in ((p, s) for p in options.presets for s in options.seeds):
                run = named_run(db, collection, preset, seed)
                marker = Marker(open_run(run), subjects)
                size = f"{run.figures['topics']} topics, {marker.pairs} pairs"
                marks = figures(db, run, marker, not options.no_list)
                show(f"{source.name}, {preset}, seed {seed}: {size}", marks)
                if options.ablations:
                    show("  never declining", dict(ablations(db, run, marker)))


if __name__ == "__main__":
    main()
