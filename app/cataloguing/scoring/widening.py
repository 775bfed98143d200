"""Widens each heading from its own few words to those of the pages that it wins.

Headings compete for each page. That works wonders where a page is about one heading, and misleads
where headings overlap or many are absent, so the outcome carries a measure of trust.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from app.cataloguing.scoring.texts import Texts
from app.runs.vectors import cosines, held, largest, unit_rows

ROUNDS = 8
PROFILE_TERMS = 300
OWN_WORDS = 0.5  # their weight in a profile, against 1 for the words of its pages
NO_HEADING = 0.1  # a page whose cosines are all lower goes to no heading
FEW_PAGES = 3
HEARSAY = 0.03  # as a cosine: lets a page that has none of a heading's words follow its site
RESTRAINT = 0.3  # how much of a heading's growth by widening is held against it
SHORT_PAGES = 0.6  # the least trust, where pages are single sentences


@dataclass(frozen=True, eq=False)
class Profiles:
    vectors: sparse.csr_array  # headings × terms
    usual: np.ndarray  # each heading's share of all pages
    restraint: np.ndarray  # below 1 for a heading that has spread far beyond its own words
    trust: float  # from 0 to 1

    def shares(self, texts: Texts, pages: sparse.csr_array) -> np.ndarray:
        """Sites × headings: the share of each site's pages that each heading wins."""
        claims = _claims(pages, self.vectors)
        won = _won(claims * _context(texts, claims, self.usual))
        return texts.averaging @ won * self.restraint


def widen(texts: Texts, pages: sparse.csr_array, own: sparse.csr_array) -> Profiles:
    """`pages` and the headings' `own` words are unit vectors over the same terms."""
    claims = _claims(pages, own)
    # How much of the evidence goes to each page's best heading.
    clearness = claims.max(axis=1).sum() / max(claims.sum(), 1e-9)
    # A sentence is about one thing, even where many headings share its words.
    at_least = SHORT_PAGES * (1 - _ramp(np.median(texts.page_weights) ** 2, 15, 30))
    at_most = max(_ramp(clearness, 0.55, 0.75), at_least)
    vectors, won_at_first = own, _won(claims).sum(axis=0)
    won = np.zeros_like(claims)  # the mean over the rounds, so that no heading drifts far
    for rounds in range(1, ROUNDS + 1 if at_most else 0):
        context = _context(texts, claims, _usual(claims))
        won += (_won((claims + HEARSAY**3) * context**2) - won) / rounds
        vectors = _profiles(pages, sparse.csr_array((won * (won > 0.02)).T), own)
        claims = _claims(pages, vectors)
    growth = (_won(claims).sum(axis=0) + 1) / (won_at_first + 1)
    profiles = Profiles(vectors, _usual(claims), growth**-RESTRAINT, at_most)
    loyalty = _loyalty(profiles.shares(texts, pages), cosines(texts.averaging @ pages, own))
    trust = np.clip(_ramp((clearness + loyalty) / 2, 0.6, 0.82), at_least, at_most)
    return replace(profiles, trust=float(trust))


def _claims(pages: sparse.csr_array, vectors: sparse.csr_array) -> np.ndarray:
    return cosines(pages, vectors) ** 3


def _won(claims: np.ndarray) -> np.ndarray:
    return claims / (claims.sum(axis=1, keepdims=True) + NO_HEADING**3)


def _usual(claims: np.ndarray) -> np.ndarray:
    return _won(claims).mean(axis=0) + 1e-6


def _context(texts: Texts, claims: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Pages × headings: how many times its usual share each wins of the site's other pages."""
    weights = texts.page_weights[:, None]
    won = _won(claims) * weights
    site_weights = texts.summing @ weights
    doubt = FEW_PAGES * site_weights / np.maximum(texts.summing.sum(axis=1), 1)[:, None] + 1e-6
    others = (texts.summing @ won + doubt * usual)[texts.page_sites] - won
    share = others / ((site_weights + doubt)[texts.page_sites] - weights)
    return share / usual


def _profiles(
    pages: sparse.csr_array, won: sparse.csr_array, own: sparse.csr_array
) -> sparse.csr_array:
    """Each heading's own words, with those that are commonest on its pages against the rest."""
    sizes, everywhere, totals = won.sum(axis=1), pages.mean(axis=0), won @ pages
    expected = np.repeat(sizes, np.diff(totals.indptr)) * everywhere[totals.indices]
    totals.data = np.log((totals.data + 1) / (expected + 1))
    for heading in range(totals.shape[0]):
        _, lifts = held(totals, heading)
        lifts *= np.isin(np.arange(len(lifts)), largest(lifts, PROFILE_TERMS), kind="table")
    totals.eliminate_zeros()
    evenly = np.ones(pages.shape[1], np.float32)
    learnt = sparse.diags_array(sizes / (sizes + FEW_PAGES)) @ unit_rows(totals, evenly)
    return unit_rows(OWN_WORDS * own + learnt, evenly)


def _loyalty(shares: np.ndarray, by_own_words: np.ndarray) -> float:
    """Whether a site's best heading by its own words is still near the top after widening."""
    sites = np.flatnonzero(by_own_words.max(axis=1) > 0)
    kept = shares[sites, by_own_words[sites].argmax(axis=1)] / (shares[sites].max(axis=1) + 1e-9)
    return float(kept.mean()) if sites.size else 0.0


def _ramp(value: float, low: float, high: float) -> float:
    return float(np.clip((value - low) / (high - low), 0, 1))
