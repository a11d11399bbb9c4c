"""A time limit on work in this process, which spares a lone page the start of a worker."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from numerink.batch.order import OVERRAN, SECONDS_PER_JOB
from numerink.page import FailedPage
from numerink.reader.pipeline import failure

R = TypeVar("R")


class Watchdog:
    """A pool without workers. Nothing can stop a call into C, so `abort` must end the process."""

    capacity = 1

    def __init__(self, abort: Callable[[FailedPage], object]) -> None:
        self._abort = abort

    def start(self, work: Callable[..., R], job: Any, *args: Any) -> Callable[[], R]:
        def run() -> R:
            overrun = failure(job.file, job.page, OVERRAN)
            timer = threading.Timer(SECONDS_PER_JOB, self._abort, [overrun])
            timer.daemon = True
            timer.start()
            try:
                return work(job, *args)
            finally:
                timer.cancel()

        return run
