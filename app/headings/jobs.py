"""The kinds of job that this package does."""

from app.jobs.running import Work

JOBS: dict[str, Work] = {}
