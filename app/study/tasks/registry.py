"""The tasks, by name."""

from app.errors import InputError
from app.study.models import Study
from app.study.tasks.coverage.task import CoverageTask
from app.study.tasks.headings.task import Headings
from app.study.tasks.task import Task
from app.study.tasks.topic_intrusion import TopicIntrusion
from app.study.tasks.word_intrusion import WordIntrusion

TASKS: dict[str, Task] = {
    task.name: task for task in (CoverageTask(), WordIntrusion(), TopicIntrusion(), Headings())
}


def find_task(name: str) -> Task:
    if name not in TASKS:
        raise InputError(f"“{name[:40]}” is no task. Choose from {', '.join(TASKS)}.", field="task")
    return TASKS[name]


def task_of(study: Study) -> Task:
    return TASKS[study.task]
