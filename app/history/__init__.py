"""A collection's history: who changed its headings, words and pairs, and what was there before."""
