"""Worker processes on this machine.

The standard pools give up, or wait for ever, when a worker dies. Here each worker has its own pipe,
so its death costs one known job, and it ends by itself if we are killed.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any, TypeVar

from numerink.batch.order import WorkerLostError

SECONDS_PER_JOB = 120
JOBS_PER_WORKER = 8  # In flight, so that one slow page does not leave the others idle.

R = TypeVar("R")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    """A worker starts when there is first a job for it."""

    def __init__(self, count: int) -> None:
        self.capacity = count * JOBS_PER_WORKER
        self._all = [_Worker() for _ in range(count)]
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._all:
            self._idle.put(worker)
        self._waiters = ThreadPoolExecutor(count)

    def start(self, work: Callable[..., R], job: Any, *args: Any) -> Callable[[], R]:
        return self._waiters.submit(self._run, work, job, *args).result

    def close(self) -> None:
        self._waiters.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.interrupt()
        self._waiters.shutdown()
        for worker in self._all:
            worker.stop()

    def _run(self, work: Callable[..., R], *args: Any) -> R:
        worker = self._idle.get()
        try:
            return worker.call(work, args)
        finally:
            self._idle.put(worker)


class _Worker:
    def __init__(self) -> None:
        self._running: tuple[multiprocessing.process.BaseProcess, Connection] | None = None

    def call(self, work: Callable[..., R], args: tuple[Any, ...]) -> R:
        self._running = self._running or _spawn()
        _, pipe = self._running
        try:
            pipe.send((work, args))
            if pipe.poll(SECONDS_PER_JOB):
                result: R = pipe.recv()
                return result
            how = f"took more than {SECONDS_PER_JOB} s"
        except (EOFError, OSError):
            how = "crashed a worker or used up the memory"
        self.stop()
        raise WorkerLostError(how)

    def interrupt(self) -> None:
        """From another thread, make a call in progress end."""
        if running := self._running:
            running[0].kill()

    def stop(self) -> None:
        if self._running:
            (process, pipe), self._running = self._running, None
            process.kill()
            process.join()
            pipe.close()


def _spawn() -> tuple[multiprocessing.process.BaseProcess, Connection]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    with theirs:
        process.start()
    return process, ours


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    with suppress(EOFError, ConnectionError):
        while True:
            work, args = pipe.recv()
            pipe.send(work(*args))
