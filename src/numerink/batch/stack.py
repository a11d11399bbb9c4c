"""Reading a stack of files, page by page and in order, whatever fails on the way."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import tee
from typing import TYPE_CHECKING, NamedTuple

from numerink.batch import jobs
from numerink.batch.code import code_digest
from numerink.batch.jobs import Task
from numerink.batch.order import Pool, in_order
from numerink.batch.watchdog import Watchdog
from numerink.checks.repeats import Repeats
from numerink.errors import InputError
from numerink.files.digests import digest_of
from numerink.files.documents import PageOpener, may_have_pages
from numerink.files.results.spool import spooled
from numerink.page import FailedPage, Page
from numerink.reader.settings import Settings

if TYPE_CHECKING:
    from numerink.batch.journal import Journal


class ReadPage(NamedTuple):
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
    watch: Callable[[ReadPage], object] = lambda page: None,
    abort: Callable[[FailedPage], object] | None = None,
) -> Generator[ReadPage, None, None]:
    """Workers start by spawn, so a script calls this under `if __name__ == "__main__"`.

    If a form has a `unique` field, no page is final, or given, before the last has been read.
    `watch` sees each at once, to show progress.

    Given `abort`, which ends the process if the page overruns, a lone page needs no worker.
    """
    with ExitStack() as resources:
        digest = journal.settings_digest if journal else None
        executor = _Executor(settings, digest, workers, scheduler, abort, resources)
        pages = _pages(files, executor, journal, watch)
        if settings.form and settings.form.has_unique:
            repeats = Repeats(settings.form.fields)
            waiting = resources.enter_context(spooled(pages))
            for read in waiting:
                repeats.note(read.page)
            pages = (read._replace(page=repeats.marked(read.page)) for read in waiting)
        yield from pages


def _pages(
    files: Sequence[str | FailedPage],
    executor: "_Executor",
    journal: "Journal | None",
    watch: Callable[[ReadPage], object],
) -> Iterator[ReadPage]:
    pages = executor.pages_in(files)
    # One copy runs ahead to feed the workers, and the other puts their results in place.
    ahead, behind = tee(_looked_up(page, journal) for page in pages)
    fresh = executor.read((page for page, _, is_known in ahead if not is_known), len(pages))
    for done, (page, key, is_known) in enumerate(behind, start=1):
        if journal and key and is_known and isinstance(page, Task):
            outcome: Page | FailedPage = journal.recall(key, page.file)
        else:
            outcome = next(fresh)
        digest = page.digest if isinstance(page, Task) else None
        read = ReadPage(outcome, done, len(pages), is_known, digest)
        # An error is not kept, so that the next run tries again.
        if journal and key and not is_known and isinstance(outcome, Page):
            journal.keep(key, outcome)
        watch(read)
        yield read


def _looked_up(
    page: Task | FailedPage, journal: "Journal | None"
) -> tuple[Task | FailedPage, str | None, bool]:
    if isinstance(page, FailedPage):
        return page, None, False
    page = page._replace(digest=page.digest or digest_of(page.file))
    if not (journal and page.digest):
        return page, None, False
    key = journal.key_of(page.digest, page.page or 1)
    return page, key, journal.has(key)


class _Executor:
    """Who does the work: this process for a lone page, or else workers here or on a cluster."""

    def __init__(
        self,
        settings: Settings,
        digest: str | None,
        workers: int | None,
        scheduler: str | None,
        abort: Callable[[FailedPage], object] | None,
        resources: ExitStack,
    ) -> None:
        self._settings, self._digest = settings, digest
        self._pipeline = jobs.pipeline_of(settings, digest)
        self._limit, self._scheduler, self._resources = workers, scheduler, resources
        self._here = Watchdog(abort) if abort else None
        self._pool: Pool | None = None

    def pages_in(self, files: Sequence[str | FailedPage]) -> list[Task | FailedPage]:
        documents = [Task(file) for file in files if isinstance(file, str) and _has_pages(file)]
        listed = {}
        if documents:
            pool = self._here if self._here and len(files) == 1 else self._workers()
            listings = in_order(pool, jobs.list_pages, documents)
            listed = dict(zip((task.file for task in documents), listings, strict=True))
        pages: list[Task | FailedPage] = []
        for file in files:
            found = file if isinstance(file, FailedPage) else listed.get(file, [Task(file)])
            pages += [found] if isinstance(found, FailedPage) else found
        return pages

    def read(self, pages: Iterable[Task | FailedPage], total: int) -> Iterator[Page | FailedPage]:
        if self._scheduler:
            from numerink.batch.cluster import cluster_at

            connection = cluster_at(self._scheduler, self._pipeline.words)
            cluster = self._resources.enter_context(connection)
            packed = in_order(self._workers(total), jobs.pack, pages)
            pipeline = cluster.share(self._pipeline)
            yield from in_order(cluster, jobs.read_packed, packed, pipeline, code_digest())
        elif self._here and total == 1:
            opener = self._resources.enter_context(closing(PageOpener()))
            yield from in_order(self._here, jobs.read_here, pages, self._pipeline, opener)
        else:
            pool = self._workers(total)
            yield from in_order(pool, jobs.read_in_worker, pages, self._settings, self._digest)

    def _workers(self, pages: int | None = None) -> Pool:
        """There are no more workers than `pages`, if that is known when they are first needed."""
        from numerink.batch.workers import Workers, usable_cores

        if not self._pool:
            limit = self._limit or usable_cores()
            self._pool = self._resources.enter_context(closing(Workers(min(limit, pages or limit))))
        return self._pool


def _has_pages(file: str) -> bool:
    try:
        return may_have_pages(file)
    except InputError:  # Reading it will give the error its place among the results.
        return False
