"""Reading a stack of files, page by page and in order, whatever fails on the way."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cached_property
from itertools import tee
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from numerink.batch import jobs
from numerink.batch.jobs import Failure, Task
from numerink.batch.order import in_order
from numerink.errors import InputError
from numerink.files.documents import PageOpener, may_have_pages
from numerink.files.results.spool import spooled
from numerink.reader.forms.repeats import Repeats
from numerink.reader.settings import Settings
from numerink.records import Reading, Status

if TYPE_CHECKING:
    from numerink.batch.journal import Journal
    from numerink.batch.workers import Workers

Outcome: TypeAlias = list[Reading] | Failure


class ReadPage(NamedTuple):
    readings: list[Reading]
    """A page, or a whole file, that failed has one: the error."""
    done: int
    total: int
    is_recalled: bool
    """Whether it came from the journal."""


def read_stack(
    files: Sequence[str | Failure],
    settings: Settings,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    journal: "Journal | None" = None,
    watch: Callable[[ReadPage], object] = lambda page: None,
) -> Generator[ReadPage, None, None]:
    """Workers start by spawn, so a script calls this under `if __name__ == "__main__"`.

    If a form has a `unique` field, no page is final, or given, before the last has been read.
    `watch` sees each at once, to show progress.
    """
    with ExitStack() as resources:
        pages = _pages(files, _Crew(settings, workers, scheduler, resources), journal, watch)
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
            # An error is not kept, so that the next run tries again.
            if journal and key and readings[0].status is not Status.ERROR:
                journal.keep(key, readings)
        watch(read := ReadPage(readings, done, len(pages), is_known))
        yield read


def _looked_up(
    page: Task | Failure, journal: "Journal | None"
) -> tuple[Task | Failure, str | None, bool]:
    if journal is None or isinstance(page, Failure):
        return page, None, False
    key = journal.key_of(page.file, page.page or 1)
    return page, key, key is not None and journal.has(key)


class _Crew:
    """Who does the work: this process for a lone page, or else workers here or on a cluster."""

    def __init__(
        self, settings: Settings, workers: int | None, scheduler: str | None, resources: ExitStack
    ) -> None:
        self._settings, self._reader = settings, settings.page_reader()
        self._count, self._scheduler, self._resources = workers, scheduler, resources

    def pages_in(self, files: Sequence[str | Failure]) -> list[Task | Failure]:
        documents = [Task(file) for file in files if isinstance(file, str) and _has_pages(file)]
        if len(files) > 1:
            counted = in_order(self._workers, jobs.count_pages, documents)
        else:
            counted = map(jobs.count_pages, documents)
        counts = dict(zip((task.file for task in documents), counted, strict=True))
        pages: list[Task | Failure] = []
        for file in files:
            if isinstance(file, Failure):
                pages.append(file)
            elif isinstance(count := counts.get(file), int):
                pages += [Task(file, number + 1) for number in range(count)]
            else:
                pages.append(count or Task(file))
        return pages

    def read(self, pages: Iterable[Task | Failure], total: int) -> Iterator[Outcome]:
        if self._scheduler:
            from numerink.batch.cluster import cluster_at

            cluster = self._resources.enter_context(cluster_at(self._scheduler))
            parcels = in_order(self._workers, jobs.pack, pages)
            yield from in_order(cluster, jobs.read_parcel, parcels, cluster.share(self._reader))
        elif total > 1:
            yield from in_order(self._workers, jobs.read_in_worker, pages, self._settings)
        else:
            opener = self._resources.enter_context(closing(PageOpener()))
            for page in pages:
                yield jobs.read_here(page, self._reader, opener) if isinstance(page, Task) else page

    @cached_property
    def _workers(self) -> "Workers":
        from numerink.batch.workers import Workers, usable_cores

        return self._resources.enter_context(closing(Workers(self._count or usable_cores())))


def _has_pages(file: str) -> bool:
    try:
        return may_have_pages(file)
    except InputError:  # Reading it will give the error its place among the results.
        return False
