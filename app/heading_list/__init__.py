"""Keeping a collection's list of headings: proposing, settling, merging and removing them."""
