"""Finding submissions, and marking each in a process of its own with a time limit."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from numerink.errors import InputError
from numerink.files.atomic import scratch_folder
from numerink.files.listing import entries_of, walk
from numerink.labs.assignments import worker
from numerink.labs.assignments.examining import Failure
from numerink.labs.assignments.program import SUFFIXES, Program
from numerink.labs.assignments.task import Task
from numerink.labs.assignments.tasks import tasks_of

SECONDS_TO_START = 60
MOST_FILES = 100  # Of one submission.
# Plots open no window, sets keep one order, and no __pycache__ is left among the submissions.
_ENVIRONMENT = {
    "MPLBACKEND": "Agg",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
}


@dataclass(frozen=True)
class Submission:
    """The files of one student."""

    name: str
    files: list[Path]


@dataclass(frozen=True)
class Marked:
    """A submission's outcome in each task."""

    name: str
    outcomes: list[tuple[Task, Failure | None]]
    notes: list[str]

    @property
    def marks(self) -> int:
        return sum(task.marks for task, failure in self.outcomes if not failure)

    @property
    def full_marks(self) -> int:
        return sum(task.marks for task, _ in self.outcomes)


def submissions_in(path: Path) -> list[Submission]:
    """List submissions: a file is one and, in a folder, so is each file of code and subfolder."""
    if path.is_file():
        if not _is_code(path):
            raise InputError("this is no Python file or notebook; give a .py or .ipynb", path)
        return [Submission(str(path), [path])]
    if not path.is_dir():
        raise InputError("there is no such file or folder; check its name", path)
    found = [
        Submission(entry.name, _code_in(entry))
        for entry in entries_of(path)
        if entry.name != "__pycache__" and (entry.is_dir() or _is_code(entry) or _is_packed(entry))
    ]
    if not any(submission.files for submission in found):
        raise InputError("there is no .py or .ipynb file here; unpack any archives first", path)
    return found


def mark_all(
    assignment: str, submissions: Sequence[Submission], seconds: float
) -> Iterator[Marked]:
    """Mark several at a time, and give the results in order. This runs their code."""
    with ThreadPoolExecutor(os.cpu_count()) as executor:
        yield from executor.map(lambda one: mark(assignment, one, seconds), submissions)


def mark(assignment: str, submission: Submission, seconds: float) -> Marked:
    """Mark a submission. A task that hangs or crashes ends its process, and a new one goes on."""
    tasks, files = tasks_of(assignment), submission.files[:MOST_FILES]
    program = Program(files)
    notes = program.notes + program.redefinitions(task.subject for task in tasks)
    if not files:
        notes.append("There is no .py or .ipynb file; if this is an archive, unpack it.")
        return Marked(submission.name, [(task, Failure("no code", [])) for task in tasks], notes)
    if len(submission.files) > MOST_FILES:
        notes.append(f"Only the first {MOST_FILES} of {len(submission.files):,} files are read.")
    failures: list[Failure | None] = []
    while len(failures) < len(tasks):
        failed = [task.subject for task, failure in zip(tasks, failures, strict=False) if failure]
        with scratch_folder() as folder:
            paths = [str(file.absolute()) for file in files]
            logs = [str(folder / name) for name in (".journal", ".stack")]
            job = worker.Job(assignment, paths, len(failures), failed, seconds, *logs)
            failures += _run(job, folder, len(tasks) - len(failures), program)
    return Marked(submission.name, list(zip(tasks, failures, strict=True)), notes)


def _run(job: worker.Job, folder: Path, count: int, program: Program) -> list[Failure | None]:
    """Return the outcome of each of `count` tasks, up to one that stops the process."""
    with suppress(subprocess.TimeoutExpired):  # The worker's own watchdog comes first.
        subprocess.run(
            [sys.executable, "-m", worker.__name__, json.dumps(asdict(job))],
            cwd=folder,
            env=os.environ | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=SECONDS_TO_START + count * job.seconds,
        )
    if not Path(job.stack).exists():
        raise InputError("the process that checks code did not start; install numerink again")
    entries = [json.loads(line) for line in Path(job.journal).read_text().split("\n")[:-1]]
    ends = [entry["failure"] for entry in entries if "failure" in entry]
    failures = [failure and Failure(**failure) for failure in ends]
    if len(failures) < count:
        given = entries[-1].get("trying", []) if entries else []
        failures.append(_stopped(job, given, program))
    return failures


def _stopped(job: worker.Job, given: list[str], program: Program) -> Failure:
    stack = Path(job.stack).read_text()
    if not stack:
        return Failure("Python ended without an answer", given)
    frames = re.findall(r'File "(.*)", line (\d+)', stack)  # The innermost comes first.
    places = [f" ({title}, line {line})" for title, line in frames if title in program.titles]
    got = f"no answer within {job.seconds:g} s{''.join(places[:1])}"
    return Failure(got, given, hint="Look for a loop that never ends.")


def _code_in(path: Path) -> list[Path]:
    return [file for file in walk(path, set()) if isinstance(file, Path) and _is_code(file)]


def _is_code(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def _is_packed(path: Path) -> bool:
    """Tell whether this is an archive, which gets a row so that no student is passed over."""
    return path.suffix.lower() in (".zip", ".gz", ".tgz", ".tar", ".7z", ".rar")
