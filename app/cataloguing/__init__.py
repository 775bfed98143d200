"""Suggests headings for sites, learns from the librarian's decisions, and writes records."""
