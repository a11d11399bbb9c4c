"""Workers on other machines, through a Dask scheduler."""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from numerink.batch.code import code_digest
from numerink.batch.order import CRASHED, WorkerLostError
from numerink.errors import InputError, MissingExtraError
from numerink.reader.words import can_read_words

try:
    import cloudpickle
    import distributed
    from distributed.client import ClosedClientError
except ImportError as error:
    raise MissingExtraError("cluster") from error

SECONDS_TO_CONNECT = 10
SECONDS_FOR_A_WORKER = 60
SECONDS_BETWEEN_CHECKS = 2
JOBS_PER_THREAD = 4
LEAST_CAPACITY = 16  # Room for workers that join later.

R = TypeVar("R")

log = logging.getLogger(__name__)


class Cluster:
    """A pool whose workers are those of a Dask scheduler."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self.capacity = max(LEAST_CAPACITY, JOBS_PER_THREAD * sum(client.nthreads().values()))

    def share(self, value: object) -> Any:
        """Send a large argument once, and return a stand-in for it that outlives any worker."""
        return self._client.submit(pickle.loads, cloudpickle.dumps(value), pure=False)

    def start(self, work: Callable[..., R], job: Any, *args: Any) -> Callable[[], R]:
        with self._connected():
            future = self._client.submit(work, job, *args, pure=False)

        def wait() -> R:
            with self._connected():
                while not future.done():
                    with suppress(TimeoutError):
                        future.exception(SECONDS_BETWEEN_CHECKS)
                    if not (future.done() or self._client.nthreads()):
                        _wait_for_a_worker(self._client, self._address)
                result: R = future.result()
            return result

        return wait

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker:
            raise WorkerLostError(CRASHED) from None
        except (CancelledError, ClosedClientError, OSError) as error:
            problem = "the scheduler has gone; start it, and then this command, again"
            raise InputError(problem, self._address) from error


@contextmanager
def cluster_at(address: str, words: bool = False) -> Iterator[Cluster]:
    """Connect to workers that have the same numerink and, if asked, can read words."""
    try:
        client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        problem = "no Dask scheduler answers there; give its address as tcp://HOST:PORT"
        raise InputError(problem, address) from error
    with client:
        _check_workers(client, address, words)
        yield Cluster(client, address)


def _wait_for_a_worker(client: Any, address: str) -> None:
    log.info("The cluster has no worker. Waiting %g s for one.", SECONDS_FOR_A_WORKER)
    try:
        client.wait_for_workers(1, timeout=SECONDS_FOR_A_WORKER)
    except TimeoutError:
        problem = "the cluster has no worker; start one with `dask worker`, and this command again"
        raise InputError(problem, address) from None


def _check_workers(client: Any, address: str, words: bool) -> None:
    if not client.nthreads():
        _wait_for_a_worker(client, address)
    for worker, theirs in client.run(code_digest, on_error="return").items():
        if theirs != code_digest():
            raise InputError("this worker lacks the same numerink; install it there", worker)
    for worker, can in client.run(can_read_words).items() if words else ():
        if not can:
            problem = "this worker lacks the extra 'words'; install it there, or add --no-words"
            raise InputError(problem, worker)
