"""Texts as vectors of meaning. It knows nothing of headings."""
