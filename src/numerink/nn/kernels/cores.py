"""Sharing a kernel's work among the cores.

The work comes in numbered parts. Every thread runs the same kernel, which claims parts until none
is left, so a core that wakes late or runs slowly just takes fewer. No result depends on who took
which part, and so neither do the weights.
"""

import threading
import time
import weakref
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeAlias

import numba
import numpy as np
from numba import types

from numerink.nn.kernels.jit import inline, instruction, kernel
from numerink.nn.layer import Array

CLAIMED, FINISHED, TOTAL = range(3)
SMALLEST_SHARE = 1_000_000  # Multiplications that take as long as waking a thread.
SPINS = 200_000  # About a millisecond. Sleeping for less takes longer than waiting awake.

Job: TypeAlias = tuple[Callable[..., None], Array, tuple[Any, ...], list[Exception]]


class Cores:
    """Threads that help with kernels of the form `kernel(parts, core, ...)`."""

    def __init__(self) -> None:
        self.count: int = numba.config.NUMBA_NUM_THREADS
        self._inboxes: list[SimpleQueue[Job | None]] = [SimpleQueue() for _ in range(1, self.count)]
        for core, inbox in enumerate(self._inboxes, start=1):
            threading.Thread(target=_help, args=(core, inbox), daemon=True).start()
            weakref.finalize(self, inbox.put, None)

    def share(self, function: Callable[..., None], total: int, work: int, *arguments: Any) -> None:
        """Run `total` parts, which come to about `work` multiplications."""
        parts = np.array([0, 0, total], np.int64)
        helpers = self._inboxes[: max(0, min(total, work // SMALLEST_SHARE) - 1)]
        errors: list[Exception] = []
        for inbox in helpers:
            inbox.put((function, parts, arguments, errors))
        function(parts, 0, *arguments)
        while helpers and not _all_finish_soon(parts):
            if errors:
                raise errors[0]
            time.sleep(0)


def _help(core: int, inbox: SimpleQueue[Job | None]) -> None:
    while job := inbox.get():
        function, parts, arguments, errors = job
        if parts[CLAIMED] < parts[TOTAL]:
            try:
                function(parts, core, *arguments)
            except Exception as error:  # Its part will never finish, and `share` waits for it.
                errors.append(error)


@instruction
def _add_atomically(_: Any, array: Any, place: Any, amount: Any) -> Any:
    """Add to an element that other threads may change, and return its value from before."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = context.make_array(array)(context, builder, arguments[0]).data
        return builder.atomic_rmw(
            "add", builder.gep(start, [arguments[1]]), arguments[2], "acq_rel"
        )

    return types.int64(array, types.intp, types.int64), build


@inline
def claim(parts: Array) -> int:
    """Return the number of a part that nobody else has, or −1."""
    part: int = _add_atomically(parts, CLAIMED, 1)
    return part if part < parts[TOTAL] else -1


@inline
def finish_and_claim(parts: Array) -> int:
    _add_atomically(parts, FINISHED, 1)
    return claim(parts)


@kernel
def _all_finish_soon(parts: Array) -> bool:
    for _ in range(SPINS):  # noqa: SIM110 (Numba has no any())
        if _add_atomically(parts, FINISHED, 0) == parts[TOTAL]:
            return True
    return False
