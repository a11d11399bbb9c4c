"""Choosing where the pages of a stack are read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing

from numerink.batch import jobs
from numerink.batch.code import code_digest
from numerink.batch.jobs import Task
from numerink.batch.order import Pool, in_order
from numerink.batch.watchdog import Watchdog
from numerink.errors import InputError
from numerink.files.documents import PageOpener, may_have_pages
from numerink.page import FailedPage, Page
from numerink.reader.settings import Settings


class Executor:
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
        """List a task for each page of the files. Only a PDF or TIFF is opened for that."""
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
        """Read these pages in order. `total` is the size of their stack."""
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
            arguments = self._settings, self._digest, total >= pool.capacity
            yield from in_order(pool, jobs.read_in_worker, pages, *arguments)

    def _workers(self, pages: int | None = None) -> Pool:
        """Make the pool on first use, with no more workers than `pages` if that is known then."""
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
