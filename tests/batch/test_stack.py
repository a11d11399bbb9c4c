import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import closing

import cv2
import numpy as np
import pytest
from made_up import CRASHES, HANGS, RAISES, SLOW, ShadeSettings, save_shades

from numerink.batch import jobs, watchdog, workers
from numerink.batch.jobs import Task
from numerink.batch.order import CRASHED, WorkerLostError, in_order
from numerink.batch.stack import read_stack
from numerink.records import readings_of


def test_pages_come_in_order_and_each_failure_costs_only_itself(tmp_path):
    (tmp_path / "bad.pdf").write_bytes(b"%PDF-1.4 and no more")
    (tmp_path / "empty.png").touch()
    files = [
        save_shades(tmp_path / "slow.png", SLOW),
        save_shades(tmp_path / "a.tif", 1, CRASHES, 2, RAISES, *range(3, 30)),
        str(tmp_path / "bad.pdf"),
        str(tmp_path / "empty.png"),
        save_shades(tmp_path / "b.pdf", 128),
    ]
    pages = list(read_stack(files, ShadeSettings(), workers=2))
    readings = [reading for page in pages for reading in readings_of(page.page)]
    assert [r.text for r in readings] == [
        str(SLOW), "1", "", "2", "", *map(str, range(3, 30)), "", "", "128",
    ]  # fmt: skip
    assert [r.message.removeprefix(r.file) for r in readings if r.status == "error"] == [
        f", page 2: {CRASHED}",
        ", page 4: there is too little memory for it; close other programs, or use fewer workers",
        ": the PDF is cut short or damaged; copy it again",
        ": the file is empty; save or copy it again",
    ]
    assert [r.page for r in readings[1:32]] == list(range(1, 32))
    assert (readings[0].dpi, readings[-1].dpi) == (None, 300)
    assert (pages[-1].done, pages[-1].total) == (35, 35)
    assert not multiprocessing.active_children()


def test_stopping_early_ends_a_busy_worker(tmp_path):
    with closing(
        read_stack([save_shades(tmp_path / "a.tif", 1, HANGS)], ShadeSettings(), workers=1)
    ) as pages:
        assert readings_of(next(pages).page)[0].text == "1"
    assert not multiprocessing.active_children()


def test_a_job_that_never_ends_is_given_up(monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_PER_JOB", 0.05)
    with closing(workers.Workers(1)) as pool, pytest.raises(WorkerLostError, match="took more"):
        pool.start(time.sleep, 600)()


class FlakyPool:
    """Loses its worker on the first job."""

    capacity = 3
    started = 0

    def start(self, work, job):
        self.started += 1
        is_first = self.started == 1

        def wait():
            if is_first:
                raise WorkerLostError
            return work(job)

        return wait


def test_a_lost_job_gets_a_second_chance_and_few_jobs_are_in_flight():
    pool = FlakyPool()
    results = in_order(pool, lambda task: task.page, (Task("a", page) for page in range(100)))
    assert (next(results), pool.started) == (0, 4)
    assert list(results) == list(range(1, 100))


def test_a_lone_page_that_overruns_aborts(tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "SECONDS_PER_JOB", 0.01)
    aborted = []
    list(read_stack([save_shades(tmp_path / "a.png", SLOW)], ShadeSettings(), abort=aborted.append))
    assert "a.png: reading it took more than" in aborted[0].message


def test_a_lone_page_that_may_not_abort_has_a_worker(tmp_path):
    (page,) = read_stack([save_shades(tmp_path / "a.png", CRASHES)], ShadeSettings())
    assert "crashed a worker" in page.error


def test_opencv_s_lack_of_memory_is_named(tmp_path):
    class Greedy:
        def read(self, *_):
            cv2.resize(np.zeros((2, 2, 4)), (2**24, 2**24))

    with closing(jobs.PageOpener()) as opener:
        failed = jobs.read_here(Task(save_shades(tmp_path / "a.png", 1)), Greedy(), opener)
    assert "too little memory" in failed.message


def test_a_picture_that_has_become_a_document_is_not_cut_to_one_page(tmp_path):
    task = Task(save_shades(tmp_path / "a.tif", 1, 2))
    with closing(jobs.PageOpener()) as opener:
        failed = jobs.read_here(task, ShadeSettings().pipeline(), opener)
    assert "has changed" in failed.message


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent as a signal")
def test_ctrl_c_does_not_reach_a_worker_that_is_still_starting():
    with closing(workers.Workers(1)) as pool:
        wait = pool.start(abs, -3)
        (worker,) = multiprocessing.active_children()
        os.kill(worker.pid, signal.SIGINT)
        assert wait() == 3
        assert worker.is_alive()
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, ())


def test_ctrl_c_through_another_thread_waits_until_the_workers_have_started(monkeypatch):
    bystander = threading.Timer(60, print)  # As OpenCV's threads, it is older than the pool.
    bystander.start()
    start, started = multiprocessing.process.BaseProcess.start, []

    def interrupted(worker):
        start(worker)
        signal.pthread_kill(bystander.ident, signal.SIGINT)
        time.sleep(0.2)
        started.append(worker)

    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", interrupted)
    with pytest.raises(KeyboardInterrupt), closing(workers.Workers(1)) as pool:
        pool.start(abs, -3)
    bystander.cancel()
    assert len(started) == 1 and not multiprocessing.active_children()


def test_the_death_of_an_idle_worker_costs_no_job():
    with closing(workers.Workers(1)) as pool:
        assert pool.start(abs, -1)() == 1
        (worker,) = multiprocessing.active_children()
        worker.kill()
        assert list(in_order(pool, len, [Task("a")])) == [3]
