"""The slow work, reading and teaching, one job after another in a thread of its own."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from queue import SimpleQueue
from typing import Literal

from numerink.batch.journal import journal_for
from numerink.batch.stack import ReadPage, read_stack
from numerink.errors import InputError, NumerinkError
from numerink.page import FailedPage
from numerink.reader.model import load_reader
from numerink.reader.settings import Settings
from numerink.reader.teaching import FEWEST_EXAMPLES, Teaching, load_examples
from numerink.web.session import ReviewSession

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Activity:
    kind: Literal["reading", "teaching"]
    done: int = 0
    total: int = 0
    """0 until it is known."""


@dataclass(frozen=True)
class Lesson:
    held_out: int
    accuracy_before: float
    accuracy_after: float
    is_better: bool


class _StoppedError(Exception):
    pass


class Work:
    """Teaching always starts from `first`, which has seen none of the examples set aside."""

    def __init__(self, session: ReviewSession, first: Settings, current: Settings) -> None:
        self.settings = current
        self.lesson: Lesson | None = None
        self.problem: str | None = None
        """Why the last job broke off."""
        self._session, self._first = session, first
        self._progress: Activity | None = None
        self._arrivals: deque[str | FailedPage] = deque()
        self._unfinished: deque[Activity] = deque()
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def activity(self) -> Activity | None:
        """None once every job is done."""
        return self._progress or next(iter(self._unfinished.copy()), None)

    @property
    def is_reading(self) -> bool:
        """Now, or as soon as teaching ends."""
        return any(job and job.kind == "reading" for job in [self._progress, *self._unfinished])

    def read(self, files: Sequence[str | FailedPage]) -> None:
        self._arrivals.extend(files)
        self._start(Activity("reading"), self._read_arrivals)

    def teach(self) -> None:
        """Then, if the reader is better for it, read every page again."""
        if (count := self._session.store.example_count) < FEWEST_EXAMPLES:
            raise InputError(f"{count} numbers are checked; check at least {FEWEST_EXAMPLES}")
        self.lesson = None
        self._start(Activity("teaching"), self._teach)

    def close(self) -> None:
        self._stopping.set()
        self._jobs.put(None)
        self._thread.join()

    def _start(self, activity: Activity, job: Callable[[], None]) -> None:
        self.problem = None
        self._unfinished.append(activity)
        self._jobs.put(job)

    def _run(self) -> None:
        while (job := self._jobs.get()) and not self._stopping.is_set():
            try:
                job()
            except _StoppedError:
                return
            except Exception as error:  # The page must hear of it, and later jobs must run.
                self.problem = str(error) if isinstance(error, NumerinkError) else repr(error)
                log.error("numerink: %s", self.problem)
            self._progress = None
            self._unfinished.popleft()

    def _report(self, progress: Activity) -> None:
        self._progress = progress
        if self._stopping.is_set():
            raise _StoppedError

    def _read_arrivals(self) -> None:
        """All that have come so far, so that many uploads share the workers."""
        if files := [self._arrivals.popleft() for _ in range(len(self._arrivals))]:
            self._read(files)

    def _read(self, files: Sequence[str | FailedPage]) -> None:
        def lay(page: ReadPage) -> None:
            """Take it before the rule `unique` is applied, as that must follow corrections."""
            self._session.lay(page.page, page.digest or "")
            self._report(Activity("reading", page.done, page.total))

        self._report(Activity("reading"))
        with (
            journal_for(self._session.folder.own / "readings", self.settings) as journal,
            closing(read_stack(files, self.settings, journal=journal, watch=lay)) as pages,
        ):
            for _ in pages:
                pass

    def _teach(self) -> None:
        folder = self._session.folder
        teaching = Teaching(load_reader(self._first.model), load_examples(folder.corrections))
        for progress in teaching.run():
            self._report(Activity("teaching", progress.steps_taken, progress.steps_planned))
        taught = teaching.result()
        self.lesson = Lesson(
            taught.held_out, taught.accuracy_before, taught.accuracy_after, taught.is_better
        )
        if taught.is_better:
            taught.reader.save(folder.taught_reader)
            self.settings = replace(self._first, model=folder.taught_reader)
            self._read(folder.files())
