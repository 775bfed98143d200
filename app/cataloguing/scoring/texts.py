"""Sites as the method sees them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse


@dataclass(frozen=True, eq=False)
class Texts:
    counts: sparse.csr_array  # pages × words
    page_sites: np.ndarray  # each page's site, ascending
    titles: sparse.csr_array  # sites × words, of the title and the description
    topic_shares: np.ndarray  # sites × topics
    manner: np.ndarray  # sites × the commonest words, stop words among them

    def __len__(self) -> int:
        return len(self.topic_shares)

    @cached_property
    def page_weights(self) -> np.ndarray:
        """A long page counts for more than a short one, but not in proportion."""
        return np.sqrt(self.counts.sum(axis=1), dtype=np.float32)

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each site's, in words."""
        return self.summing @ self.page_weights**2

    @cached_property
    def summing(self) -> sparse.csr_array:
        """Sites × pages: multiplying by it adds up each site's pages."""
        pages = np.arange(len(self.page_sites))
        ones = np.ones(len(pages), np.float32)
        return sparse.csr_array((ones, (self.page_sites, pages)), (len(self), len(pages)))

    @cached_property
    def averaging(self) -> sparse.csr_array:
        """Sites × pages: multiplying by it gives the weighted mean of each site's pages."""
        totals = np.maximum(self.summing @ self.page_weights, 1)[self.page_sites]
        return self.summing @ sparse.diags_array(self.page_weights / totals)

    def of_sites(self, sites: np.ndarray, pages: np.ndarray | None = None) -> "Texts":
        """`sites` ascend. Without `pages`, all of theirs are kept."""
        pages = np.flatnonzero(np.isin(self.page_sites, sites)) if pages is None else pages
        places = np.searchsorted(sites, self.page_sites[pages])
        by_site = (self.titles[sites], self.topic_shares[sites], self.manner[sites])
        return Texts(self.counts[pages], places, *by_site)

    def blocks(self, pages: int) -> Iterator["Texts"]:
        """Whole sites in order, about so many pages at a time."""
        block = np.searchsorted(self.page_sites, np.arange(len(self))) // pages
        for number in np.unique(block):
            yield self.of_sites(np.flatnonzero(block == number))

    def sample(self, pages: int) -> "Texts":
        """At most so many pages, evenly spread."""
        if len(self.page_sites) <= pages:
            return self
        chosen = np.linspace(0, len(self.page_sites) - 1, pages).astype(int)
        return self.of_sites(np.unique(self.page_sites[chosen]), chosen)
