"""Refining topics: a librarian's edits to them, and headings for those that have none."""
