"""What has been read towards a result file, and which versions of that file are our own."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from numerink.batch.code import settings_digest
from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.files.digests import digest_of
from numerink.page import Page
from numerink.reader.settings import Settings

# The exclusive lock keeps a second run out, and lets the log work on a network drive.
_SET_UP = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = 100;
    CREATE TABLE IF NOT EXISTS pages (key TEXT PRIMARY KEY, readings TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS results (digest TEXT PRIMARY KEY);
    CREATE TEMPORARY TABLE used (key TEXT PRIMARY KEY);
"""

log = logging.getLogger(__name__)


class Journal:
    """The pages that have been read, known by their file's content, the settings and the code."""

    def __init__(
        self, database: sqlite3.Connection, result: Path, settings: Settings, overwrite: bool
    ) -> None:
        self._database, self.result, self._overwrite = database, result, overwrite
        self.settings_digest = settings_digest(settings)

    def key_of(self, digest: str, page: int) -> str:
        """Name a page by the settings, its file's `digest` and its number."""
        return f"{self.settings_digest[:16]} {digest} {page}"

    def has(self, key: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM pages WHERE key = ?", [key]).fetchone())

    def recall(self, key: str, file: str) -> Page:
        self._database.execute("INSERT OR IGNORE INTO used VALUES (?)", [key])
        (content,) = self._database.execute(
            "SELECT readings FROM pages WHERE key = ?", [key]
        ).fetchone()
        return Page.from_bytes(content, file)

    def keep(self, key: str, page: Page) -> None:
        self._database.execute("INSERT OR REPLACE INTO pages VALUES (?, ?)", [key, page.as_bytes()])
        self._database.execute("INSERT OR IGNORE INTO used VALUES (?)", [key])

    def check_result_is_ours(self) -> None:
        if self._overwrite or not _holds_something(self.result):
            return
        query = "SELECT 1 FROM results WHERE digest = ?"
        if not self._database.execute(query, [digest_of(self.result)]).fetchone():
            raise _not_ours(self.result)

    @contextmanager
    def replacing_result(self) -> Iterator[Path]:
        """Give a path to write the result to, which is then known as our own."""
        with replacing(self.result) as temporary:
            yield temporary
            self.check_result_is_ours()  # Again, as a long run leaves time to edit it.
            # Before the move, so that a kill cannot leave a file of ours that we do not know.
            query = "INSERT OR IGNORE INTO results VALUES (?)"
            self._database.execute(query, [digest_of(temporary)])
            self._database.execute("PRAGMA wal_checkpoint")  # Nor can a power cut.

    def forget_unused(self) -> None:
        """Forget the pages that this run has neither read nor recalled."""
        self._database.execute("DELETE FROM pages WHERE key NOT IN used")


@contextmanager
def journal_for(result: Path, settings: Settings, overwrite: bool = False) -> Iterator[Journal]:
    """Open the hidden journal beside a result, and refuse a result that is someone's work."""
    path = result.with_name(f".{result.name}.journal")
    if not overwrite and _holds_something(result) and not path.exists():
        raise _not_ours(result)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(_connect_or_start_afresh(path)) as database:
            journal = Journal(database, result, settings, overwrite)
            journal.check_result_is_ours()
            yield journal
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError("another run is writing this; wait for it to end", result) from None
        raise InputError(f"cannot be written ({error}); check the disk", path) from error
    except sqlite3.DatabaseError as error:
        raise InputError("the journal is damaged; delete it to start afresh", path) from error


def _connect_or_start_afresh(path: Path) -> sqlite3.Connection:
    try:
        return _connect(path)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
    log.warning("The journal %s is damaged, so its pages are read afresh.", path)
    path.replace(path.with_name(f"{path.name}.damaged"))
    return _connect(path)


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=0, isolation_level=None)
    try:
        database.executescript(_SET_UP)
    except sqlite3.Error:
        database.close()
        raise
    return database


def _not_ours(result: Path) -> InputError:
    problem = "the file has been edited, or another program made it; rename it or add --overwrite"
    return InputError(problem, result)


def _holds_something(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0
