"""Reading a stack of files, page by page and in order, whatever fails on the way."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import tee
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from numerink.batch import jobs
from numerink.batch.code import code_digest
from numerink.batch.jobs import Failure, Task
from numerink.batch.order import Pool, in_order
from numerink.batch.watchdog import Watchdog
from numerink.errors import InputError
from numerink.files.digests import digest_of
from numerink.files.documents import PageOpener, may_have_pages
from numerink.files.results.spool import spooled
from numerink.reader.forms.repeats import Repeats
from numerink.reader.settings import Settings
from numerink.records import Reading, Status

if TYPE_CHECKING:
    from numerink.batch.journal import Journal

Outcome: TypeAlias = list[Reading] | Failure


class ReadPage(NamedTuple):
    readings: list[Reading]
    """A page, or a whole file, that failed has one: the error."""
    done: int
    total: int
    is_recalled: bool
    """Whether it came from the journal."""
    digest: str | None
    """Of the content that was read, which the file may no longer hold."""

    @property
    def error(self) -> str | None:
        first = self.readings[0]
        return first.message if first.status is Status.ERROR else None


def read_stack(
    files: Sequence[str | Failure],
    settings: Settings,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    journal: "Journal | None" = None,
    watch: Callable[[ReadPage], object] = lambda page: None,
    abort: Callable[[Failure], object] | None = None,
) -> Generator[ReadPage, None, None]:
    """Workers start by spawn, so a script calls this under `if __name__ == "__main__"`.

    If a form has a `unique` field, no page is final, or given, before the last has been read.
    `watch` sees each at once, to show progress.

    Given `abort`, which ends the process if the page overruns, a lone page needs no worker.
    """
    with ExitStack() as resources:
        digest = journal.settings_digest if journal else None
        crew = _Crew(settings, digest, workers, scheduler, abort, resources)
        pages = _pages(files, crew, journal, watch)
        if settings.form and settings.form.has_unique:
            repeats, waiting = Repeats(settings.form), resources.enter_context(spooled(pages, 1))
            repeats.note(reading for page in waiting for reading in page.readings)
            pages = (page._replace(readings=repeats.marked(page.readings)) for page in waiting)
        yield from pages


def _pages(
    files: Sequence[str | Failure],
    crew: "_Crew",
    journal: "Journal | None",
    watch: Callable[[ReadPage], object],
) -> Iterator[ReadPage]:
    pages = crew.pages_in(files)
    # One copy runs ahead to feed the workers, and the other puts their results in place.
    ahead, behind = tee(_looked_up(page, journal) for page in pages)
    fresh = crew.read((page for page, _, is_known in ahead if not is_known), len(pages))
    for done, (page, key, is_known) in enumerate(behind, start=1):
        if journal and key and is_known and isinstance(page, Task):
            readings = journal.recall(key, page.file)
        else:
            outcome = next(fresh)
            readings = [outcome.record] if isinstance(outcome, Failure) else outcome
        digest = page.digest if isinstance(page, Task) else None
        read = ReadPage(readings, done, len(pages), is_known, digest)
        # An error is not kept, so that the next run tries again.
        if journal and key and not (is_known or read.error):
            journal.keep(key, readings)
        watch(read)
        yield read


def _looked_up(
    page: Task | Failure, journal: "Journal | None"
) -> tuple[Task | Failure, str | None, bool]:
    if isinstance(page, Failure):
        return page, None, False
    page = page._replace(digest=page.digest or digest_of(page.file))
    if not (journal and page.digest):
        return page, None, False
    key = journal.key_of(page.digest, page.page or 1)
    return page, key, journal.has(key)


class _Crew:
    """Who does the work: this process for a lone page, or else workers here or on a cluster."""

    def __init__(
        self,
        settings: Settings,
        digest: str | None,
        workers: int | None,
        scheduler: str | None,
        abort: Callable[[Failure], object] | None,
        resources: ExitStack,
    ) -> None:
        self._settings, self._digest = settings, digest
        self._reader = jobs.reader_of(settings, digest)
        self._limit, self._scheduler, self._resources = workers, scheduler, resources
        self._here = Watchdog(abort) if abort else None
        self._pool: Pool | None = None

    def pages_in(self, files: Sequence[str | Failure]) -> list[Task | Failure]:
        documents = [Task(file) for file in files if isinstance(file, str) and _has_pages(file)]
        listed = {}
        if documents:
            pool = self._here if self._here and len(files) == 1 else self._workers()
            listings = in_order(pool, jobs.list_pages, documents)
            listed = dict(zip((task.file for task in documents), listings, strict=True))
        pages: list[Task | Failure] = []
        for file in files:
            found = file if isinstance(file, Failure) else listed.get(file, [Task(file)])
            pages += [found] if isinstance(found, Failure) else found
        return pages

    def read(self, pages: Iterable[Task | Failure], total: int) -> Iterator[Outcome]:
        if self._scheduler:
            from numerink.batch.cluster import cluster_at

            cluster = self._resources.enter_context(cluster_at(self._scheduler))
            parcels = in_order(self._workers(total), jobs.pack, pages)
            reader = cluster.share(self._reader)
            yield from in_order(cluster, jobs.read_parcel, parcels, reader, code_digest())
        elif self._here and total == 1:
            opener = self._resources.enter_context(closing(PageOpener()))
            yield from in_order(self._here, jobs.read_here, pages, self._reader, opener)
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
