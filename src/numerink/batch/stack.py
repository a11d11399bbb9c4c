"""Reading a stack of files, page by page and in order, whatever fails on the way."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import tee
from typing import TYPE_CHECKING, NamedTuple

from numerink.batch.executor import Executor
from numerink.batch.jobs import Task
from numerink.checks.repeats import Repeats
from numerink.files.digests import digest_of
from numerink.files.results.spool import spooled
from numerink.forms.form import Form
from numerink.page import FailedPage, Page
from numerink.reader.settings import Settings

if TYPE_CHECKING:
    from numerink.batch.journal import Journal


class ReadPage(NamedTuple):
    """A page's result, and its place in the stack."""

    page: Page | FailedPage
    done: int
    total: int
    is_recalled: bool
    """Whether it came from the journal."""
    digest: str | None
    """Of the content that was read, which the file may no longer hold."""

    @property
    def error(self) -> str | None:
        return self.page.message if isinstance(self.page, FailedPage) else None


def read_stack(
    files: Sequence[str | FailedPage],
    settings: Settings,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    journal: "Journal | None" = None,
    abort: Callable[[FailedPage], object] | None = None,
) -> Generator[ReadPage, None, None]:
    """Yield each page in order, from the journal if it is there, and keep the others in it.

    Given `abort`, which ends the process if the page overruns, a lone page needs no worker.
    Workers start by spawn, so a script calls this under `if __name__ == "__main__"`.
    """
    with ExitStack() as resources:
        settings_digest = journal.settings_digest if journal else None
        executor = Executor(settings, settings_digest, workers, scheduler, abort, resources)
        tasks = executor.pages_in(files)
        # One copy runs ahead to feed the workers, and the other puts their results in place.
        ahead, behind = tee(_looked_up(task, journal) for task in tasks)
        fresh = executor.read((task for task, _, is_known in ahead if not is_known), len(tasks))
        for done, (task, key, is_known) in enumerate(behind, start=1):
            page = journal.recall(key, task.file) if journal and key and is_known else next(fresh)
            # An error is not kept, so that the next run tries again.
            if journal and key and not is_known and isinstance(page, Page):
                journal.keep(key, page)
            digest = task.digest if isinstance(task, Task) else None
            yield ReadPage(page, done, len(tasks), is_known, digest)


def with_repeats_marked(pages: Iterable[ReadPage], form: Form) -> Iterator[ReadPage]:
    """Apply a form's rule `unique`. No page is final, or passed on, before the last is read."""
    repeats = Repeats(form.fields)
    with spooled(pages) as waiting:
        for read in waiting:
            repeats.note(read.page)
        for read in waiting:
            yield read._replace(page=repeats.marked(read.page))


def _looked_up(
    task: Task | FailedPage, journal: "Journal | None"
) -> tuple[Task | FailedPage, str | None, bool]:
    """Return the task with its file's digest, its key in the journal, and whether it is there."""
    if isinstance(task, FailedPage):
        return task, None, False
    task = task._replace(digest=task.digest or digest_of(task.file))
    if not (journal and task.digest):
        return task, None, False
    key = journal.key_of(task.digest, task.page or 1)
    return task, key, journal.has(key)
