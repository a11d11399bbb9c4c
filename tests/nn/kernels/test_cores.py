import threading

import numba
import pytest

from numerink.nn.kernels.cores import CLAIMED, FINISHED, SMALLEST_SHARE, Cores


def test_a_helper_s_exception_reaches_the_caller_and_the_helper_lives_on(monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 2)
    cores, has_claimed = Cores(), threading.Semaphore(0)

    def work(parts, core):
        if core:
            parts[CLAIMED] += 1
            has_claimed.release()
            raise ZeroDivisionError
        assert has_claimed.acquire(timeout=60)
        parts[FINISHED] += 1

    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            cores.share(work, 2, 2 * SMALLEST_SHARE)
