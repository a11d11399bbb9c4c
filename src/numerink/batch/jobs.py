"""The work that is handed to other processes. None of it raises: a failure is a result too."""

import io
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar

from numerink.errors import InputError
from numerink.files.documents import Page, PageOpener, may_have_pages, open_document, place_of
from numerink.files.opening import opened
from numerink.files.pictures import open_picture
from numerink.reader.settings import ReadsPages, Settings, read_page
from numerink.records import Reading

LARGEST_SENT_WHOLE = 50 * 10**6  # Bytes. A larger file is decoded here, where limits apply.


class Failure(NamedTuple):
    record: Reading


class Task(NamedTuple):
    """A page of a file or, without a number, the whole file."""

    file: str
    page: int | None = None


class Parcel(NamedTuple):
    """A page as a picture file's bytes, for a machine that cannot see ours."""

    file: str
    page: int | None
    picture: bytes
    dpi: int | None = None


class Job(Protocol):
    @property
    def file(self) -> str: ...

    @property
    def page(self) -> int | None: ...


def failure(file: str, page: int | None, cause: InputError | str) -> Failure:
    if isinstance(cause, str):
        cause = InputError(cause, place_of(file, page) if page else file)
    return Failure(Reading.error(file, page, cause))


J = TypeVar("J", bound=Job)
P = ParamSpec("P")
R = TypeVar("R")


def _failing_softly(
    work: Callable[Concatenate[J, P], R],
) -> Callable[Concatenate[J, P], R | Failure]:
    @wraps(work)
    def guarded(job: J, /, *args: P.args, **kwargs: P.kwargs) -> R | Failure:
        try:
            return work(job, *args, **kwargs)
        except InputError as error:
            return failure(job.file, job.page, error)
        except Exception as error:  # One page must not cost the other 499.
            cause = " ".join(f"{type(error).__name__} {error}".split())
            return failure(job.file, job.page, f"could not be read ({cause}); scan it again")

    return guarded


@_failing_softly
def count_pages(task: Task) -> int:
    with open_document(task.file) as document:
        return document.page_count


@_failing_softly
def read_here(task: Task, reader: ReadsPages, opener: PageOpener) -> list[Reading]:
    return read_page(reader, opener.page(task.file, task.page or 1), task.file, task.page or 1)


@_failing_softly
def read_in_worker(task: Task, settings: Settings) -> list[Reading] | Failure:
    return read_here(task, _reader_of_worker(settings), _opener_of_worker())


@_failing_softly
def pack(task: Task) -> Parcel:
    """A picture goes as it is. A page is drawn here, so that its whole file need not travel."""
    if not may_have_pages(task.file):
        with opened(task.file) as file:
            if Path(task.file).stat().st_size <= LARGEST_SENT_WHOLE:
                return Parcel(*task, file.read())
    page, lossless = _opener_of_worker().page(task.file, task.page or 1), io.BytesIO()
    page.picture.save(lossless, "PNG", compress_level=1)
    return Parcel(*task, lossless.getvalue(), page.dpi)


@_failing_softly
def read_parcel(parcel: Parcel, reader: ReadsPages) -> list[Reading]:
    _keep_to_one_thread()
    page = Page(open_picture(parcel.picture, parcel.file), parcel.dpi)
    return read_page(reader, page, parcel.file, parcel.page or 1)


@cache
def _reader_of_worker(settings: Settings) -> ReadsPages:
    _keep_to_one_thread()
    return settings.page_reader()


@cache
def _opener_of_worker() -> PageOpener:
    return PageOpener()


@cache
def _keep_to_one_thread() -> None:
    """There is a worker for each core already."""
    import cv2
    from threadpoolctl import threadpool_limits

    cv2.setNumThreads(1)
    threadpool_limits(1)
