"""Proposing a list of headings from what the collection's sites are about."""
