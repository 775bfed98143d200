"""Annif's suggestions, untuned, after training on each set of catalogued sites.

The Python of Annif's own environment runs this: peer.py COLLECTION LESSONS.json [OUT.json]
Without OUT.json it prints how long its quickest back end, tfidf, takes on the first lesson.
"""

import gzip
import json
import os
import resource
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

BACKENDS = ("tfidf", "mllm", "omikuji")
PROJECT = "[{0}]\nlanguage=en\nbackend={0}\nvocab=headings\nanalyzer=snowball(english)\n"

Ranking = dict[str, dict[str, float]]  # site → label → score


def site_texts(collection: Path) -> dict[str, str]:
    pages = defaultdict(list)
    lines = gzip.decompress((collection / "pages.jsonl.gz").read_bytes()).splitlines()
    for page in map(json.loads, lines):
        if page["site"] not in pages:
            pages[page["site"]].append(page.get("site_title", ""))
        pages[page["site"]].append(page["text"])
    return {site: "\n".join(texts) for site, texts in pages.items()}


def train_sentence_splitter(texts: dict[str, str], folder: Path) -> None:
    """Annif would download NLTK's. This one learns from the collection, and needs no network."""
    from nltk.tokenize.punkt import PunktTrainer, save_punkt_params

    (model := folder / "tokenizers/punkt_tab/english").mkdir(parents=True)
    sample = "\n".join(text[:3_000] for text in texts.values())
    save_punkt_params(PunktTrainer(sample).get_params(), model)


def read_each_text_once() -> None:
    """Reading takes nearly all of Annif's time, and is the same at each point of the curve."""
    from annif.analyzer.analyzer import Analyzer
    from annif.lexical import mllm

    read, find, found = Analyzer.tokenize_words, mllm.generate_candidates, {}
    words: dict[tuple[str, bool], list[str]] = {}

    def tokenize_words(self: Any, text: str, filter: bool = True) -> list[str]:
        if (key := (text.lower(), filter)) not in words:
            parts = self.tokenize_sentences(text)
            pieces = (self.tokenize_words(part, filter) for part in parts)
            words[key] = [w for p in pieces for w in p] if parts[1:] else read(self, text, filter)
        return words[key]

    def generate_candidates(text: str, *tools: Any, **named: Any) -> list[Any]:
        if text not in found:
            found[text] = find(text, *tools, **named)
        return found[text]

    Analyzer.tokenize_words, mllm.generate_candidates = tokenize_words, generate_candidates
    Analyzer.tokenize_sentences = cache(Analyzer.tokenize_sentences)


def untrained(
    folder: Path, labels: list[str], texts: dict[str, str], lesson: dict[str, list[str]]
) -> tuple[Any, Any]:
    """A registry with a project for each back end, and the lesson as a corpus."""
    from annif.corpus import Document, DocumentList, SubjectSet
    from annif.registry import AnnifRegistry
    from annif.vocab import VocabFileTSV

    folder.mkdir()
    (folder / "projects.cfg").write_text("".join(map(PROJECT.format, BACKENDS)))
    rows = (f"<http://example.org/{number}>\t{label}\n" for number, label in enumerate(labels))
    (folder / "headings.tsv").write_text("".join(rows))
    registry = AnnifRegistry(str(folder / "projects.cfg"), str(folder), False)
    registry.get_vocab("headings").load_vocabulary(VocabFileTSV(str(folder / "headings.tsv"), "en"))
    taught = [Document(texts[s], SubjectSet(list(map(labels.index, lesson[s])))) for s in lesson]
    return registry, DocumentList(taught)


def rankings(
    folder: Path, labels: list[str], texts: dict[str, str], lesson: dict[str, list[str]]
) -> Iterator[tuple[str, Ranking]]:
    from annif.corpus import Document

    registry, taught = untrained(folder, labels, texts, lesson)
    others = [site for site in texts if site not in lesson]
    mean: Ranking = {site: defaultdict(float) for site in others}
    # MLLM looks for labels in the text. It cannot be trained where they are codes, such as "A1".
    backends = [one for one in BACKENDS if one != "mllm" or max(map(len, labels)) > 2]
    for backend in backends:
        project = registry.get_project(backend)
        project.train(taught, jobs=1)
        results = project.suggest([Document(texts[site]) for site in others])
        ranking = {
            site: {labels[one.subject_id]: one.score for one in result}
            for site, result in zip(others, results, strict=True)
        }
        for site, scores in ranking.items():
            for label, score in scores.items():
                mean[site][label] += score / len(backends)
        yield backend, ranking
    yield "mean", mean


def timed(
    folder: Path, labels: list[str], texts: dict[str, str], lesson: dict[str, list[str]]
) -> None:
    from annif.corpus import Document

    registry, taught = untrained(folder, labels, texts, lesson)
    project, began = registry.get_project("tfidf"), time.perf_counter()
    project.train(taught, jobs=1)
    trained, pieces = time.perf_counter(), list(texts.values())
    for at in range(0, 45, 3):
        project.suggest([Document(" ".join(pieces[at : at + 3]))])
    each = (time.perf_counter() - trained) / 15
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(
        f"Annif's tfidf: trained in {trained - began:.1f} s, {1000 * each:.0f} ms a text, {peak} MB"
    )


def main(collection: Path, lessons: Path, out: Path | None = None) -> None:
    texts = site_texts(collection)
    labels = [json.loads(line)["label"] for line in (collection / "headings.jsonl").open("rb")]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NLTK_DATA"] = folder
        train_sentence_splitter(texts, Path(folder))
        if out is None:
            [lesson, *_] = json.loads(lessons.read_text()).values()
            return timed(Path(folder, "timed"), labels, texts, lesson)
        read_each_text_once()
        found = {
            size: dict(rankings(Path(folder, size), labels, texts, lesson))
            for size, lesson in json.loads(lessons.read_text()).items()
        }
    out.write_text(json.dumps(found))
    return None


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
