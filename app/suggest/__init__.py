"""Ranks headings for each site, by meaning and by words. It needs no run."""
