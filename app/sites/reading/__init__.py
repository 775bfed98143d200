"""Turns the files that archivists hold into seeds and pages. Knows no database."""
