"""The slow work, reading and teaching, one job after another in a thread of its own."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Literal

from numerink.batch.journal import Journal, journal_for
from numerink.batch.stack import read_stack
from numerink.errors import InputError, NumerinkError
from numerink.page import FailedPage, Page
from numerink.reader.model import load_reader
from numerink.reader.pipeline import failure
from numerink.reader.teaching import FEWEST_EXAMPLES, Teaching, load_examples
from numerink.web.choices import Choices
from numerink.web.corrections.edits import Edits
from numerink.web.folder import Stamp
from numerink.web.mending.mender import Mender
from numerink.web.mending.mends import Mends
from numerink.web.review_page import ReviewPage
from numerink.web.session import ReviewSession

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Activity:
    kind: Literal["reading", "teaching"]
    done: int = 0
    total: int = 0
    """0 until it is known."""


class _StoppedError(Exception):
    """The server is stopping, or the pages are to be read in another way."""


class Work:
    def __init__(self, session: ReviewSession, choices: Choices) -> None:
        self.choices = choices
        self.problem: str | None = None
        """Why the last job broke off."""
        self._session = session
        self._mender = Mender(choices.settings)
        self._stamps: dict[str, Stamp | FailedPage] = {}
        self._looked_at = -float("inf")
        self._unread: set[str] = set()
        self._has_read = False
        self._listing = threading.RLock()
        self._progress: Activity | None = None
        self._unfinished: deque[Activity] = deque()
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def activity(self) -> Activity | None:
        """What is being done, or None once every job is."""
        return self._progress or next(iter(self._unfinished.copy()), None)

    @property
    def is_reading(self) -> bool:
        """Whether pages are being read, or will be as soon as teaching ends."""
        return any(job.kind == "reading" for job in self._unfinished.copy())

    def look(self, unless_within: float = 0) -> None:
        """Read the files that are new or changed, and drop those that are gone."""
        with self._listing:
            if time.monotonic() < self._looked_at + unless_within:
                return
            before, stamps = self._stamps, self._session.folder.stamps()
            self._stamps, self._looked_at = stamps, time.monotonic()
            if stamps != before:
                fresh = {file for file in stamps if stamps[file] != before.get(file)}
                self._session.arrange(list(stamps), outdated=fresh)
                self._ask_for(fresh)

    def read_again(self) -> None:
        """Read all pages by the settings that are chosen now. Those of another form go at once."""
        with self._listing:
            is_same_form = self.choices.settings.form == self._mender.settings.form
            self._mender = Mender(self.choices.settings)
            if not is_same_form:
                self._session.arrange(list(self._stamps), outdated=self._stamps)
            self._ask_for(set(self._stamps))

    def teach(self) -> None:
        """Teach the reader and then, if it is better for it, read every page again."""
        if (count := self._session.store.example_count) < FEWEST_EXAMPLES:
            raise InputError(f"{count} numbers are checked; check at least {FEWEST_EXAMPLES}")
        self._start(Activity("teaching"), self._teach)

    def close(self) -> None:
        self._stopping.set()
        self._jobs.put(None)
        self._thread.join()

    def _ask_for(self, files: set[str]) -> None:
        if files:
            self._unread |= files
            self._start(Activity("reading"), self._read)

    def _start(self, activity: Activity, job: Callable[[], None]) -> None:
        self.problem = None
        self._unfinished.append(activity)
        self._jobs.put(job)

    def _run(self) -> None:
        while (job := self._jobs.get()) and not self._stopping.is_set():
            try:
                with suppress(_StoppedError):
                    job()
            except Exception as error:  # The page must hear of it, and later jobs must run.
                self.problem = str(error) if isinstance(error, NumerinkError) else repr(error)
                log.error("numerink: %s", self.problem)
            self._progress = None
            self._unfinished.popleft()

    def _report(self, progress: Activity) -> None:
        self._progress = progress
        if self._stopping.is_set():
            raise _StoppedError

    def _read(self) -> None:
        """Read all that is unread so far, so that many uploads share the workers."""
        with self._listing:
            mender, stamps, unread, self._unread = self._mender, self._stamps, self._unread, set()
        files = [s if isinstance(s, FailedPage) else f for f, s in stamps.items() if f in unread]
        if not files:
            return
        last_file, session = "", self._session
        is_first, self._has_read = not self._has_read, True

        def lay(read: Page | FailedPage, digest: str | None, journal: Journal | None) -> None:
            page = ReviewPage.of(read, digest, session.folder.path, mender)
            page = _edited(page, session.store.of(page.key), journal)  # Slow, so hold no lock.
            with self._listing:
                if mender is not self._mender:
                    raise _StoppedError
                if self._stamps.get(read.file) == stamps[read.file]:
                    session.lay(page)

        try:
            with (
                journal_for(session.folder.own / "readings", mender.settings) as journal,
                closing(read_stack(files, mender.settings, journal=journal)) as pages,
            ):
                for read in pages:
                    lay(read.page, read.digest, journal)
                    if read.page.file != last_file:
                        unread.discard(last_file)
                    last_file = read.page.file
                    self._report(Activity("reading", read.done, read.total))
                # Only at the start, so that going back to a form or a reader stays quick.
                if is_first and not any(page.error for page in session.pages):
                    journal.forget_unused()
        except _StoppedError:
            raise
        except Exception:  # The results must not lack these in silence.
            for file in unread & set(stamps):
                cause = "reading broke off before its end; stop numerink and start it again"
                lay(failure(file, None, cause), None, None)
            raise
        self.look()  # A file may have been renamed meanwhile.
        if not self._unread:
            session.follow_files()

    def _teach(self) -> None:
        """Start from the given reader, which has seen none of the examples that are set aside."""
        examples = load_examples(self._session.folder.corrections)
        teaching = Teaching(load_reader(self.choices.given.model), examples)
        for progress in teaching.run():
            self._report(Activity("teaching", progress.steps_taken, progress.steps_planned))
        self.choices.learn(taught := teaching.result())
        if taught.is_better:
            self.read_again()


def _edited(page: ReviewPage, edits: Edits, journal: Journal | None) -> ReviewPage:
    """Give a page its stored edits. The journal keeps its mended reading for later starts."""
    if not journal or edits.mends == Mends():
        return page.with_stored(edits)
    file, number, digest = page.source
    key = f"{journal.key_of(digest, number)} {edits.mends}"
    if journal.has(key):
        return page.mended_to(journal.recall(key, file), edits.mends).with_stored(edits)
    page = page.with_stored(edits)
    if isinstance(mended := page.mended.unpacked(), Page):
        journal.keep(key, mended)
    return page
