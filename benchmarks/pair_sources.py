"""Which source of word–label pairs leads to the headings that cataloguers chose.

python -m benchmarks.pair_sources [COLLECTION ...] [--data FOLDER] [--sweeps N] [--seeds N]

Each source's pairs rank the headings for every site twice: by the cosine of the site's words with
the heading's, and through the topics of a recommended run that the pairs guided.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sqlalchemy.orm import Session

from app import sampler
from app.cataloguing.candidates import offer_words
from app.cataloguing.importing import import_subjects, statements_in
from app.cli.options import opened
from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.corpus.current import current_corpus
from app.files.report import ImportReport
from app.headings.importing import import_headings
from app.headings.store import count_headings
from app.jobs.progress import Progress
from app.pairs.curated import Curated, as_matrices
from app.pairs.derivation import derived_pairs
from app.pairs.fields import CATALOGUED
from app.pairs.meaning import findings as limits
from app.pairs.meaning.findings import FindingsFile
from app.pairs.meaning.pairing import amended, catalogued_words
from app.runs.candidates import OFFERED_WORDS
from app.runs.naming.resemblance import linked_headings, resemblance
from app.runs.snapshot import Snapshot
from app.runs.training.freezing import freeze
from app.runs.training.measuring import as_shares, site_topic_tokens
from app.sampler.model import Model
from app.sites.importing import import_sites
from app.vectors import cosines, largest, top_columns, unit_rows
from benchmarks.suggestions.collection import SHARED, ndcg


class Trial:
    def __init__(self, db: Session, collection: Collection, source: Path, sweeps: int) -> None:
        self.source, self.sweeps = source, sweeps
        self.snapshot, self.counts = freeze(db, collection, Progress(), by_meaning=True)
        self.corpus: Corpus = current_corpus(db, collection)
        derived = derived_pairs(db, collection, self.corpus)
        weights = {**derived.field_weights, CATALOGUED: 1}
        self.records = Curated(replace(derived, field_weights=weights), {})
        self.findings = FindingsFile(collection).of_headings(self.records.derived.headings)
        offer_words(db, collection, self.corpus)
        self.catalogued = catalogued_words(db, collection)
        self._models: dict[tuple[Curated, int], Model] = {}

    def sources(self) -> Iterator[tuple[str, Curated]]:
        records, derived = self.records, self.records.derived
        wordless = replace(derived, counts={heading: {} for heading in derived.counts})
        meaning = amended(records, self.findings, {}, {})
        yield "records", records
        yield "meaning alone", amended(Curated(wordless, {}), self.findings, {}, {})
        yield "records, topics' words", amended(records, {}, self._topic_words(), {})
        yield "records, meaning, with other senses", replace(meaning, misused={})
        yield "records, meaning", meaning
        yield "records, catalogued sites", amended(records, {}, self.catalogued, {})
        yield (
            "records, meaning, catalogued sites",
            amended(records, self.findings, self.catalogued, {}),
        )

    def limits(self) -> Iterator[tuple[str, Curated]]:
        for name, values in {"SURE": (0.1, 0.15, 0.3), "MOST_SURE": (4, 16)}.items():
            for value in values:
                with patch.object(limits, name, value):
                    title = f"records, meaning, with {name} at {value}"
                    yield title, amended(self.records, self.findings, {}, {})

    def by_words(self, curated: Curated) -> float:
        sites = unit_rows(self.corpus.site_counts.log1p(), self.corpus.idf)
        return self._scored(
            cosines(sites, unit_rows(self._with(curated).strengths, self.corpus.idf))
        )

    def by_topics(self, curated: Curated, seed: int) -> float:
        snapshot, model = self._with(curated), self._model(curated, seed)
        shares = as_shares(site_topic_tokens(snapshot, model, "page"))
        return self._scored(shares @ resemblance(snapshot, model.word_weights))

    def _with(self, curated: Curated) -> Snapshot:
        pairs = as_matrices(curated, self.corpus.analyser)
        return replace(self.snapshot, pairs=pairs.weights, strengths=pairs.vectors)

    def _model(self, curated: Curated, seed: int) -> Model:
        if (curated, seed) not in self._models:
            settings = replace(sampler.PRESETS["recommended"], seed=seed)
            model = sampler.train(self.counts, self._with(curated).pairs, settings, self.sweeps, 1)
            self._models[curated, seed] = model
        return self._models[curated, seed]

    def _scored(self, scores: np.ndarray) -> float:
        labels = [heading.label for heading in self.snapshot.headings]
        ranking = {
            site.key: {labels[column]: row[column] for column in largest(row, 5)}
            for site, row in zip(self.snapshot.sites, scores, strict=True)
        }
        best_first = {site: sorted(own, key=own.get, reverse=True) for site, own in ranking.items()}
        return ndcg(self.source.name, best_first)

    def _topic_words(self) -> dict[int, list[str]]:
        """Of the topics that the records alone lead to."""
        weights, words = self._model(self.records, 0).word_weights, {}
        linked = linked_headings(resemblance(self._with(self.records), weights))
        for column, top in zip(linked, top_columns(weights, OFFERED_WORDS), strict=True):
            if column >= 0:
                keys = [self.corpus.analyser.keys[word] for word in top]
                words.setdefault(self.snapshot.headings[column].id, keys)
        return words


def report(name: str, sweeps: int, seeds: int) -> None:
    source = SHARED / "data" / name
    with opened(name, create=True) as (db, collection):
        if not count_headings(db, collection):
            import_sites(db, collection, [source / "pages.jsonl.gz"])
            import_headings(db, collection, [source / "headings.jsonl"])
        # The quarter of the sites that is catalogued is not among those that are scored.
        report = ImportReport()
        statements = statements_in([source / "catalogued.csv"], report, Progress())
        import_subjects(db, collection, statements, report, "benchmark")
        trial = Trial(db, collection, source, sweeps)
    print(f"{name + ', nDCG@5':42} by words  by topics, for each seed")
    for title, curated in trial.sources():
        topics = (f"{trial.by_topics(curated, seed):.3f}" for seed in range(seeds))
        print(f" {title:41} {trial.by_words(curated):8.3f} ", *topics, flush=True)
    for title, curated in trial.limits():
        print(f" {title:41} {trial.by_words(curated):8.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", nargs="*", default=["theses", "narratives"])
    parser.add_argument("--data", help="a data folder to keep, so that a second run is quicker")
    parser.add_argument("--sweeps", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ABOUTNESS_DATA"] = options.data or folder
        for name in options.collections:
            report(name, options.sweeps, options.seeds)


if __name__ == "__main__":
    main()
