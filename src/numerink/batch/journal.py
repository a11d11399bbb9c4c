"""What has been read towards a result file, and which versions of that file are our own."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path

from numerink.batch.code import code_digest
from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.reader.settings import Settings
from numerink.records import Reading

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


class Journal:
    """Pages are known by their file's content, the settings and the code."""

    def __init__(
        self, database: sqlite3.Connection, result: Path, settings: Settings, overwrite: bool
    ) -> None:
        self._database, self._result, self._overwrite = database, result, overwrite
        values = _by_content((code_digest(), *astuple(settings)))
        self._settings = hashlib.sha256(repr(values).encode()).hexdigest()
        self._last_file: tuple[str, str | None] = "", None

    def key_of(self, file: str, page: int) -> str | None:
        """None for what cannot be known again, such as a pipe."""
        if file != self._last_file[0]:
            self._last_file = file, _digest_of(Path(file))
        digest = self._last_file[1]
        return digest and f"{self._settings[:16]} {digest} {page}"

    def has(self, key: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM pages WHERE key = ?", [key]).fetchone())

    def recall(self, key: str, file: str) -> list[Reading]:
        self._database.execute("INSERT OR IGNORE INTO used VALUES (?)", [key])
        (text,) = self._database.execute(
            "SELECT readings FROM pages WHERE key = ?", [key]
        ).fetchone()
        return [Reading.from_json(values | {"file": file}) for values in json.loads(text)]

    def keep(self, key: str, readings: Sequence[Reading]) -> None:
        text = json.dumps([reading.as_json() for reading in readings])
        self._database.execute("INSERT OR REPLACE INTO pages VALUES (?, ?)", [key, text])
        self._database.execute("INSERT OR IGNORE INTO used VALUES (?)", [key])

    def check_result_is_ours(self) -> None:
        if self._overwrite or not _holds_something(self._result):
            return
        query = "SELECT 1 FROM results WHERE digest = ?"
        if not self._database.execute(query, [_digest_of(self._result)]).fetchone():
            raise _not_ours(self._result)

    @contextmanager
    def replacing_result(self) -> Iterator[Path]:
        """Give a path to write the result to. Then forget the pages that this run did not use."""
        with replacing(self._result) as temporary:
            yield temporary
            self.check_result_is_ours()  # Again, as a long run leaves time to edit it.
            # Before the move, so that a kill cannot leave a file of ours that we do not know.
            query = "INSERT OR IGNORE INTO results VALUES (?)"
            self._database.execute(query, [_digest_of(temporary)])
        self._database.execute("DELETE FROM pages WHERE key NOT IN used")


@contextmanager
def journal_for(result: Path, settings: Settings, overwrite: bool = False) -> Iterator[Journal]:
    """The journal is a hidden file beside the result. Refuses a result that is someone's work."""
    path = result.with_name(f".{result.name}.journal")
    if not overwrite and _holds_something(result) and not path.exists():
        raise _not_ours(result)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            database.executescript(_SET_UP)
            journal = Journal(database, result, settings, overwrite)
            journal.check_result_is_ours()
            yield journal
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError("another run is writing this; wait for it to end", result) from None
        raise InputError(f"cannot be written ({error}); check the disk", path) from error
    except sqlite3.DatabaseError as error:
        raise InputError("the journal is damaged; delete it to start afresh", path) from error


def _not_ours(result: Path) -> InputError:
    problem = "the file has been edited, or another program made it; rename it or add --overwrite"
    return InputError(problem, result)


def _holds_something(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _by_content(value: object) -> object:
    """With each file in it, such as a model or a form's picture, replaced by its digest."""
    if isinstance(value, tuple):
        return [_by_content(part) for part in value]
    return _digest_of(value) if isinstance(value, Path) else value


def _digest_of(path: Path) -> str | None:
    if not path.is_file():
        return None
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:  # Reading its pages will name the cause.
        return None
