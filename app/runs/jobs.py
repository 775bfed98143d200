"""The kinds of job that this package does."""

from app.jobs.running import Work
from app.runs.launching import JOB_KIND
from app.runs.naming import job as naming
from app.runs.training.trainer import train_runs

JOBS: dict[str, Work] = {JOB_KIND: train_runs, naming.JOB_KIND: naming.name_topics}
