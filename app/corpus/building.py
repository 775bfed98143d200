"""From tokens to counts: join phrases, count every term, and keep those that the rules allow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from app.corpus.corpus import Census, Corpus, summed_by_site
from app.corpus.phrase_selection import frequent, key_counts, name_fragments, names_in
from app.corpus.rules import Names, Rules, TermStatus
from app.jobs.progress import Progress
from app.sites.texts import ModelledPage
from app.text.analyser import Analyser
from app.text.batches import Batch
from app.text.phrases import Phrasebook
from app.text.stop_words import is_standard_stop_word

SITES_AT_ONCE = 1_000


@dataclass(frozen=True)
class Recipe:
    """All but the pages that goes into a corpus. Mappings go from a key to its spelling."""

    language: str = "en"
    rules: Rules = field(default_factory=Rules)
    heading_terms: Mapping[str, str] = field(default_factory=dict)
    wanted: Mapping[str, str] = field(default_factory=dict)
    kept: Mapping[str, str] = field(default_factory=dict)
    stopped: Mapping[str, str] = field(default_factory=dict)

    def standing(self, key: str) -> TermStatus:
        if key in self.kept:
            return TermStatus.PROTECTED
        if key in self.stopped or is_standard_stop_word(key, self.language):
            return TermStatus.STOPPED
        is_protected = key in self.heading_terms or key in self.wanted
        return TermStatus.PROTECTED if is_protected else TermStatus.ORDINARY


def build_corpus(
    stamp: str,
    pages: Sequence[ModelledPage],
    batches: Sequence[Batch],
    recipe: Recipe,
    progress: Progress,
) -> Corpus:
    progress.update("Joining names and phrases")
    words, phrases = _choose_terms(batches, recipe)
    spelled = words | phrases
    keys = sorted(spelled, key=spelled.__getitem__)
    counts = _count(batches, keys, list(phrases), progress)
    rows = _rows_of(pages, batches)
    site_ids, page_sites = np.unique([page.site_id for page in pages], return_inverse=True)
    page_sites = page_sites.astype(np.int32)

    progress.update("Choosing the vocabulary")
    totals, site_counts = _totals(counts, rows, page_sites)
    found = np.flatnonzero(totals)
    found_keys = [keys[column] for column in found]
    frequencies = totals[found], site_counts[found], len(site_ids)
    census = _take_census(found_keys, spelled, *frequencies, batches, recipe)
    counts = counts[:, found[census.kept]]  # apart from the next copy, so that two are held at most
    vocabulary = [census.terms[place] for place in census.kept]
    return Corpus(
        stamp=stamp,
        analyser=Analyser(vocabulary, phrases, recipe.language),
        names=recipe.rules.names,
        counts=counts[rows],
        page_ids=np.array([page.page_id for page in pages], dtype=np.int64),
        digests=[page.digest for page in pages],
        page_sites=page_sites,
        site_ids=site_ids.astype(np.int64),
        census=census,
    )


def _choose_terms(
    batches: Sequence[Batch], recipe: Recipe
) -> tuple[dict[str, str], dict[str, str]]:
    """The single words and the phrases."""
    counts = key_counts(batches)
    least = recipe.rules.least_count_for(counts.total())
    asked_for = {**recipe.stopped, **recipe.kept, **recipe.wanted}
    phrases = (
        ({} if recipe.rules.names == Names.OFF else names_in(batches, counts, least))
        | frequent(batches, _phrases(asked_for), 1)
        | frequent(batches, _phrases(recipe.heading_terms), least)
    )
    # No two terms may read the same, though their keys differ.
    by_spelling = {term: key for key, term in sorted(phrases.items()) if not counts[term]}
    return {key: key for key in counts}, {key: term for term, key in by_spelling.items()}


def _phrases(terms: Mapping[str, str]) -> dict[str, str]:
    return {key: term for key, term in terms.items() if " " in key}


def _count(
    batches: Sequence[Batch],
    keys: Sequence[str],
    phrases: Sequence[str],
    progress: Progress,
) -> sparse.csr_array:
    """The batches' texts × `keys`."""
    columns = {key: column for column, key in enumerate(keys)}
    phrase_columns = np.array([columns[key] for key in phrases], dtype=np.int32)
    book = Phrasebook(phrases)
    blocks = [sparse.csr_array((0, len(keys)), dtype=np.int32)]
    for done, batch in enumerate(batches):
        progress.update("Counting words", done, len(batches))
        terms = np.array([columns.get(key, -1) for key in batch.keys], dtype=np.int32)[batch.ids]
        phrase, start, end = book.joined(book.encode(batch.keys)[batch.ids])
        for word in range(1, (end - start).max(initial=0)):
            terms[start[start + word < end] + word] = -1
        terms[start] = phrase_columns[phrase]
        blocks.append(_tally(terms, batch.offsets, len(keys)))
    return sparse.vstack(blocks, format="csr")


def _rows_of(pages: Sequence[ModelledPage], batches: Sequence[Batch]) -> np.ndarray:
    digests = (digest for batch in batches for digest in batch.digests)
    rows = {digest: row for row, digest in enumerate(digests)}
    return np.array([rows[page.digest] for page in pages], dtype=np.int32)


def _totals(
    counts: sparse.csr_array, rows: np.ndarray, page_sites: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How often each term occurs, and in how many sites."""
    totals, site_counts = np.zeros((2, counts.shape[1]), np.int64)
    for first in range(0, page_sites.max(initial=-1) + 1, SITES_AT_ONCE):
        pages = slice(*page_sites.searchsorted([first, first + SITES_AT_ONCE]))
        by_site = summed_by_site(counts[rows[pages]], page_sites[pages] - first, SITES_AT_ONCE)
        totals += by_site.sum(axis=0, dtype=np.int64)
        site_counts += np.bincount(by_site.indices, minlength=len(totals))
    return totals, site_counts


def _tally(terms: np.ndarray, offsets: np.ndarray, width: int) -> sparse.csr_array:
    """Texts × terms, from each token's column, or -1 where it has none."""
    places = np.flatnonzero(terms >= 0)
    rows = np.searchsorted(places, offsets).astype(np.int32)
    ones = np.ones(len(places), dtype=np.int32)
    # Going by way of columns sorts every row in linear time.
    tally = sparse.csr_array((ones, terms[places], rows), shape=(len(rows) - 1, width)).tocsc()
    tally.sum_duplicates()
    return tally.tocsr()


def _take_census(
    keys: list[str],
    spelled: Mapping[str, str],
    counts: np.ndarray,
    site_counts: np.ndarray,
    sites: int,
    batches: Sequence[Batch],
    recipe: Recipe,
) -> Census:
    standings = np.array([recipe.standing(key) for key in keys], dtype=np.uint8)
    if recipe.rules.names != Names.OFF:
        fragments = name_fragments(batches, dict(zip(keys, counts.tolist(), strict=True)))
        places = [place for place, key in enumerate(keys) if key in fragments]
        standings[places] = np.maximum(standings[places], TermStatus.FRAGMENT)
    fates = recipe.rules.fates(standings, counts, site_counts, sites)
    return Census([spelled[key] for key in keys], keys, counts, site_counts, standings, fates)
