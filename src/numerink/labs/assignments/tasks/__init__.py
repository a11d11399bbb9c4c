"""The tasks of each assignment, in a module of its name."""

from importlib import import_module

from numerink.labs.assignments.task import Task


def tasks_of(assignment: str) -> list[Task]:
    """Import only this assignment, since every submission's process has to."""
    tasks: list[Task] = import_module(f"{__name__}.{assignment}").TASKS
    return tasks
