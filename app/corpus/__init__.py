"""A collection as the sampler sees it: a vocabulary, and how often each page has each term."""
