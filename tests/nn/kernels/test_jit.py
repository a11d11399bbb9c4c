import errno
import os

import numba
import pytest

from numerink.nn.kernels.jit import kernel


def double(number):
    return 2 * number


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a kernel as a new process would, and says whether it came from the cache."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def run():
        double.__qualname__ = "double"
        compiled = kernel(double)
        assert compiled(21) == 42
        return bool(compiled.stats.cache_hits)

    return run


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 40])
def test_a_damaged_cache_is_compiled_afresh_and_mended(tmp_path, run, ending, kept):
    assert not run()
    (file,) = tmp_path.rglob(f"*.{ending}")
    os.truncate(file, kept)
    assert [run(), run()] == [False, True]


def test_a_full_cache_disk_is_named_and_stops_nothing(tmp_path, run, monkeypatch, caplog):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", fail)
    assert [run(), run()] == [False, False]
    (message,) = caplog.messages
    assert str(tmp_path) in message
    assert "No space left" in message
