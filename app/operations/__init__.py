"""Backups, restoring, and the care of the data folder."""
