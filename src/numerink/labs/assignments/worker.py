"""The process in which one submission runs. It takes a `Job` as JSON, in an empty folder.

It may be stopped at any moment, so before each step it writes down what it is about to try.
"""

import faulthandler
import json
import sys
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from numerink.labs.assignments.examining import examine, given_in
from numerink.labs.assignments.program import Program
from numerink.labs.assignments.tasks import tasks_of
from numerink.labs.assignments.values import Case

MOST_MEMORY = 2 * 2**30  # Bytes. A loop that only appends would soon fill the computer.


@dataclass(frozen=True)
class Job:
    """What a worker is to try, and where it reports."""

    assignment: str
    files: list[str]
    first_task: int
    failed: list[str]
    """The subjects of the earlier tasks that failed."""
    seconds: float
    """The time that each task may take."""
    journal: str
    """Gets a line of JSON for each step: the input that it is `trying`, or a task's `failure`."""
    stack: str
    """Gets the traceback of a task that runs out of time."""


def work(job: Job, journal: TextIO, stack: TextIO) -> None:
    """Try each remaining task, and write its outcome to the journal."""
    files = [Path(file) for file in job.files]
    sys.path += dict.fromkeys(str(file.parent) for file in files)  # For their own modules.
    program, failed = Program(files), set(job.failed)
    for task in tasks_of(job.assignment)[job.first_task :]:
        # This watchdog also ends a loop that is inside NumPy, or that catches every exception.
        faulthandler.dump_traceback_later(job.seconds, exit=True, file=stack)
        failure = examine(task, program, failed, partial(_announce, journal))
        if failure:
            failed.add(task.subject)
        _write(journal, failure=failure and asdict(failure))


def _announce(journal: TextIO, case: Case) -> None:
    _write(journal, trying=given_in(case))


def _write(journal: TextIO, **entry: Any) -> None:
    print(json.dumps(entry), file=journal, flush=True)


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    job = Job(**json.loads(sys.argv.pop()))
    with Path(job.journal).open("w") as journal, Path(job.stack).open("w") as stack:
        work(job, journal, stack)
