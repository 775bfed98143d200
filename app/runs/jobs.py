"""The kinds of job that this package does."""

from app.jobs.running import Work
from app.runs.launching import JOB_KIND
from app.runs.training import train_runs

JOBS: dict[str, Work] = {JOB_KIND: train_runs}
