import multiprocessing
import time
from contextlib import closing

import pytest
from made_up import CRASHES, HANGS, RAISES, SLOW, ShadeSettings, save_shades

from numerink.batch import workers
from numerink.batch.jobs import Task
from numerink.batch.order import WorkerLostError, in_order
from numerink.batch.stack import read_stack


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
    readings = [reading for page in pages for reading in page.readings]
    assert [r.text for r in readings] == [
        str(SLOW), "1", "", "2", "", *map(str, range(3, 30)), "", "", "128",
    ]  # fmt: skip
    assert [r.message.removeprefix(r.file) for r in readings if r.status == "error"] == [
        ", page 2: reading it crashed a worker or used up the memory; scan or save it again",
        ", page 4: could not be read (MemoryError); scan it again",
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
        assert next(pages).readings[0].text == "1"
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
