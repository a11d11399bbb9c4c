"""Worker processes on this machine. Pebble's pool outlives a worker that dies or overruns."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from numerink.batch.order import CRASHED, OVERRAN, SECONDS_PER_JOB, WorkerLostError

JOBS_PER_WORKER = 8  # In flight, so that one slow page does not leave the others idle.

R = TypeVar("R")


def usable_cores() -> int:
    """Count the cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    """A pool of processes, which start with the first job and again if a death breaks the pool."""

    def __init__(self, count: int) -> None:
        self.capacity = count * JOBS_PER_WORKER
        self._count = count
        self._pool: ProcessPool | None = None

    def start(self, work: Callable[..., R], job: Any, *args: Any) -> Callable[[], R]:
        with _ctrl_c_held_back():
            if not (self._pool and self._pool.active):
                self.close()
                self._pool = ProcessPool(self._count, context=multiprocessing.get_context("spawn"))
            future = self._pool.schedule(work, (job, *args), timeout=SECONDS_PER_JOB)

        def wait() -> R:
            try:
                return future.result()
            except TimeoutError:
                raise WorkerLostError(OVERRAN) from None
            except (ProcessExpired, BrokenProcessPool):
                raise WorkerLostError(CRASHED) from None

        return wait

    def close(self) -> None:
        if self._pool:
            with _ctrl_c_held_back():
                self._pool.stop()  # type: ignore[no-untyped-call]
                self._pool.join()
                self._pool = None


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Put off Ctrl-C, and block it for good in the workers that start meanwhile."""
    with ExitStack() as undo:
        # A mask is not enough: any other thread may take the signal, and Python then acts here.
        if threading.current_thread() is threading.main_thread():
            later = undo.enter_context(ExitStack())
            handler = signal.signal(
                signal.SIGINT, lambda number, _: later.callback(signal.raise_signal, number)
            )
            undo.callback(signal.signal, signal.SIGINT, handler)
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # Its first start would lift the block.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield
