"""What `read` says of a stack: a bar and errors on the way, and counts at the end."""

import os
from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import NoReturn

from numerink.batch.stack import ReadPage
from numerink.cli.messages import complain, progress_bar
from numerink.page import FailedPage, Page, Role, Status


def with_progress(pages: Iterable[ReadPage], has_bar: bool) -> Generator[ReadPage, None, None]:
    """Pass each page on, after moving the bar and telling any error."""
    with ExitStack() as display:
        advance = None
        for read in pages:
            if has_bar and read.total > 1:
                advance = advance or display.enter_context(progress_bar("Reading"))
                advance(read.done, read.total)
            if read.error:
                complain(read.error)
            if read.done == read.total:
                display.close()
            yield read


def abort(failure: FailedPage) -> NoReturn:
    """End the command from any thread, even while the main one is stuck in a library."""
    complain(failure.message)
    os._exit(1)


@dataclass
class Tally:
    """The counts of a run's pages and statuses."""

    pages: int = 0
    recalled: int = 0
    has_headings: bool = False
    statuses: Counter[Status] = field(default_factory=Counter)
    digests: dict[str, str | None] = field(default_factory=dict)
    """Of each file, as it was read."""

    @property
    def failed(self) -> int:
        return self.statuses[Status.ERROR]

    def follow(self, pages: Iterable[ReadPage]) -> Generator[Page | FailedPage, None, None]:
        """Count each page, and pass it on."""
        for read in pages:
            page = read.page
            self.pages += 1
            self.recalled += read.is_recalled
            self.digests[page.file] = read.digest
            if isinstance(page, Page):
                self.statuses.update(cell.value.status for cell in page.cells)
                roles = (role for table in page.tables for _, role in table.roles)
                self.has_headings |= Role.HEADING in roles
            else:
                self.statuses[Status.ERROR] += 1
            yield page

    def __str__(self) -> str:
        pages = f"{self.pages:,} page{'s' * (self.pages != 1)}"
        recalled = f" ({self.recalled:,} from an earlier run)" if self.recalled else ""
        counts = (f"{self.statuses[status]:,} {status}" for status in Status)
        return f"{pages}{recalled}: {', '.join(counts)}"
