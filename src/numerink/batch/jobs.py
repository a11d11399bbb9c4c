"""The work that is handed to other processes. None of it raises: a failure is a result too."""

import io
import os
import re
from collections.abc import Callable
from contextlib import closing
from functools import cache, wraps
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar

from numerink.batch.code import code_digest, settings_digest
from numerink.batch.memory import prepare_memory
from numerink.errors import InputError
from numerink.files.digests import ChangedError, ContentCheck, digest_of
from numerink.files.documents import PageOpener, Scan, may_have_pages
from numerink.files.opening import opened
from numerink.files.pictures import open_picture
from numerink.nn.frozen import expect_much_work
from numerink.page import FailedPage, Page
from numerink.reader.pipeline import Pipeline, failure
from numerink.reader.settings import Settings
from numerink.reader.words import can_read_words

LARGEST_SENT_WHOLE = 50 * 10**6  # Bytes. A larger file is decoded here, where limits apply.


class Task(NamedTuple):
    """A page of a file or, without a number, the whole file."""

    file: str
    page: int | None = None
    digest: str | None = None
    """Of the file when it was listed. No other content is read in its name."""


class PackedPage(NamedTuple):
    """A page as a picture file's bytes, for a machine that cannot see ours."""

    file: str
    page: int | None
    picture: bytes
    dpi: int | None = None


class Job(Protocol):
    """Any piece of work whose failure can be given a place."""

    @property
    def file(self) -> str: ...

    @property
    def page(self) -> int | None: ...


J = TypeVar("J", bound=Job)
P = ParamSpec("P")
R = TypeVar("R")


def _failing_softly(
    work: Callable[Concatenate[J, P], R],
) -> Callable[Concatenate[J, P], R | FailedPage]:
    @wraps(work)
    def guarded(job: J, /, *args: P.args, **kwargs: P.kwargs) -> R | FailedPage:
        try:
            return work(job, *args, **kwargs)
        except InputError as error:
            return failure(job.file, job.page, error)
        except Exception as error:  # One page must not cost the other 499.
            return failure(job.file, job.page, _problem_of(error))

    return guarded


def _problem_of(error: Exception) -> str:
    cause = " ".join(f"{type(error).__name__} {error}".split())
    # OpenCV and the other C++ libraries have one exception for every cause.
    if re.search("MemoryError|Insufficient memory|bad.alloc|Cannot allocate memory", cause):
        return "there is too little memory for it; close other programs, or use fewer workers"
    return f"could not be read ({cause}); scan it again"


@_failing_softly
def list_pages(task: Task) -> list[Task]:
    """Make a task for each page of a PDF or TIFF file."""
    digest = digest_of(task.file)
    with closing(PageOpener()) as opener:
        count = opener.document(task.file, digest).page_count
    return [Task(task.file, number + 1, digest) for number in range(count)]


@_failing_softly
def read_here(task: Task, pipeline: Pipeline, opener: PageOpener) -> Page | FailedPage:
    """Read a page with a pipeline that this process has loaded."""
    return pipeline.read(_page_of(task, opener), task.file, task.page or 1)


@_failing_softly
def read_in_worker(
    task: Task, settings: Settings, digest: str | None, is_one_of_many: bool
) -> Page | FailedPage:
    """Read a page in a local worker, which loads the pipeline for its first."""
    pipeline = _pipeline_of_worker(settings, digest)
    if is_one_of_many:
        expect_much_work()
    return read_here(task, pipeline, _opener_of_worker())


@_failing_softly
def pack(task: Task) -> PackedPage:
    """Pack a picture as it is. A document's page is drawn, so that its file need not travel."""
    if not may_have_pages(task.file):
        with opened(task.file) as file:
            if Path(task.file).stat().st_size <= LARGEST_SENT_WHOLE:
                picture = file.read()
                ContentCheck(file, task.digest, task.file)()
                return PackedPage(task.file, task.page, picture)
    page, lossless = _page_of(task, _opener_of_worker()), io.BytesIO()
    page.picture.save(lossless, "PNG", compress_level=1)
    return PackedPage(task.file, task.page, lossless.getvalue(), page.dpi)


@_failing_softly
def read_packed(packed: PackedPage, pipeline: Pipeline, code: str) -> Page | FailedPage:
    """Read a page on a cluster's worker."""
    if code != code_digest():
        raise InputError("a worker that joined late lacks the same numerink; install it there")
    if pipeline.words and not can_read_words():
        raise InputError("a worker that joined late lacks the extra 'words'; install it there")
    _keep_to_one_thread()
    page = Scan(open_picture(packed.picture, packed.file), packed.dpi)
    return pipeline.read(page, packed.file, packed.page or 1)


def pipeline_of(settings: Settings, digest: str | None) -> Pipeline:
    """Load the networks, and make sure that they are those whose `digest` a journal has noted."""
    pipeline = settings.pipeline()
    if digest and digest != settings_digest(settings):
        raise InputError("the model, the form or numerink changed during the run; run it again")
    return pipeline


def _page_of(task: Task, opener: PageOpener) -> Scan:
    # A scanner may have been writing it still, when it passed for a picture.
    if task.page is None and opener.document(task.file, task.digest).page_count > 1:
        raise ChangedError(task.file)
    return opener.page(task.file, task.page or 1, task.digest)


@cache
def _pipeline_of_worker(settings: Settings, digest: str | None) -> Pipeline:
    _keep_to_one_thread()
    prepare_memory()
    return pipeline_of(settings, digest)


@cache
def _opener_of_worker() -> PageOpener:
    return PageOpener()


@cache
def _keep_to_one_thread() -> None:
    """Limit the libraries to one thread, as there is a worker for each core already."""
    import cv2
    from threadpoolctl import threadpool_limits

    os.environ["NUMBA_NUM_THREADS"] = "1"  # For the kernels, which are loaded later if at all.
    cv2.setNumThreads(1)
    threadpool_limits(1)
