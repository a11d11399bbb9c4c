"""A real scheduler and worker processes, on loopback only."""

import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import distributed
import pytest
from made_up import SLOW, ShadeSettings, save_shades

from numerink.batch import cluster
from numerink.batch.stack import read_stack
from numerink.errors import InputError


@pytest.fixture
def scheduler():
    options = {"host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0, "processes": False}
    options |= {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=0, **options) as local:
        yield local


@pytest.fixture
def workers(scheduler, tmp_path):
    """They run in a folder of their own, from which no relative path finds our files."""
    (tmp_path / "far").mkdir()
    command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
    command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0", "--local-directory", "."]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    processes = [subprocess.Popen(command, cwd=tmp_path / "far", env=environment) for _ in range(2)]
    try:
        scheduler.wait_for_workers(2, timeout=120)
        yield processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_result(
    scheduler, workers, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("bad.png").write_text("no picture")
    files = [save_shades(f"{number}.png", SLOW if number % 3 else number) for number in range(12)]
    files += ["bad.png", "lost.png", save_shades("a.tif", *range(20)), save_shades("b.pdf", 9, 99)]
    local = list(read_stack(files, ShadeSettings(), workers=1))

    remote, address = [], scheduler.scheduler_address
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "code_digest", os.getpid)  # Differs on every worker.
        with pytest.raises(InputError, match="lacks the same numerink"):
            next(read_stack(files, ShadeSettings(), scheduler=address))
    for page in read_stack(files, ShadeSettings(), workers=1, scheduler=address):
        remote.append(page)
        if page.done == 3:
            workers[0].kill()
    assert remote == local
    assert sum(not page.error for page in remote) == 34
    assert len(scheduler.scheduler.workers) == 1

    with closing(read_stack(files, ShadeSettings(), workers=1, scheduler=address)) as pages:
        next(pages)
        scheduler.close()
        with pytest.raises(InputError, match="the scheduler has gone"):
            list(pages)


def test_the_death_of_the_last_worker_ends_the_wait(scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_FOR_A_WORKER", 0.1)
    monkeypatch.setattr(cluster, "SECONDS_BETWEEN_CHECKS", 0.05)
    scheduler.scale(1)
    scheduler.wait_for_workers(1, timeout=120)
    with cluster.cluster_at(scheduler.scheduler_address) as pool:
        assert pool.start(abs, -1)() == 1
        scheduler.sync(next(iter(scheduler.workers.values())).close)
        with pytest.raises(InputError, match="no worker"):
            pool.start(abs, -2)()


def test_a_worker_that_cannot_read_words_is_refused_only_if_they_are_wanted(scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "can_read_words", bool)
    scheduler.scale(1)
    scheduler.wait_for_workers(1, timeout=120)
    address = scheduler.scheduler_address
    with pytest.raises(InputError, match="extra 'words'"), cluster.cluster_at(address, words=True):
        pass
    with cluster.cluster_at(address) as pool:
        assert pool.start(abs, -1)() == 1


def test_a_cluster_without_workers_is_refused(scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_FOR_A_WORKER", 0.1)
    with (
        pytest.raises(InputError, match="no worker"),
        cluster.cluster_at(scheduler.scheduler_address),
    ):
        pass


def test_an_address_without_a_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(InputError, match="no Dask scheduler"), cluster.cluster_at(address):
            pass
