"""Results in the order of their jobs, with only a few in flight."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeVar

from numerink.batch.jobs import Job
from numerink.page import FailedPage
from numerink.reader.pipeline import failure

SECONDS_PER_JOB = 120
OVERRAN = f"reading it took more than {SECONDS_PER_JOB} s; scan it again, or save a smaller copy"
CRASHED = "reading it crashed a worker or used up the memory; use fewer workers, or save it again"

J = TypeVar("J", bound=Job)
R = TypeVar("R")


class WorkerLostError(Exception):
    """A worker ended before its job did. The text is the cause and the remedy."""


class Pool(Protocol):
    """Anything that runs jobs: local workers, a cluster or this process."""

    @property
    def capacity(self) -> int:
        """How many jobs in flight keep every worker busy."""

    def start(self, work: Callable[..., R], job: Any, *args: Any) -> Callable[[], R]:
        """Begin `work(job, *args)`, and return a function that waits for its result."""


def in_order(
    pool: Pool, work: Callable[..., R | FailedPage], jobs: Iterable[J | FailedPage], *args: Any
) -> Iterator[R | FailedPage]:
    """Yield `work(job, *args)` for each job.

    What has already failed passes through in its place.
    """
    pending: deque[tuple[J, Callable[[], R | FailedPage]] | FailedPage] = deque()

    def finish_oldest() -> R | FailedPage:
        oldest = pending.popleft()
        if isinstance(oldest, FailedPage):
            return oldest
        job, wait = oldest
        try:
            return wait()
        except WorkerLostError:
            pass  # The job may not be to blame, so it has a second chance.
        try:
            return pool.start(work, job, *args)()
        except WorkerLostError as how:
            return failure(job.file, job.page, str(how))

    for job in jobs:
        pending.append(job if isinstance(job, FailedPage) else (job, pool.start(work, job, *args)))
        if len(pending) >= pool.capacity:
            yield finish_oldest()
    while pending:
        yield finish_oldest()
