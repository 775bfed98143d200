"""Weighted word–label pairs: derived from the headings, with librarians' edits on top."""
