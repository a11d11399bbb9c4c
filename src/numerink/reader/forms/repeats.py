"""The rule `unique`, which can only be applied once every page has been read."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from numerink.files.documents import place_of
from numerink.reader.alphabet import essence
from numerink.reader.forms.checking import with_reason
from numerink.reader.forms.form import Form
from numerink.records import Reading, Status


class _Place(NamedTuple):
    file: str
    page: int | None
    table: int | None
    row: int | None


class Repeats:
    """Is first shown every reading, and then doubts all that share a value: any may be wrong."""

    def __init__(self, form: Form) -> None:
        self._form = form
        self._unique = {field.name for field in form.fields if field.unique}
        self._places: dict[tuple[str, str], list[_Place]] = defaultdict(list)

    def note(self, readings: Iterable[Reading]) -> None:
        for reading in readings:
            if key := self._key_of(reading):
                self._places[key].append(_place_of(reading))

    def marked(self, readings: Iterable[Reading]) -> list[Reading]:
        return [self._marked(reading) for reading in readings]

    def _marked(self, reading: Reading) -> Reading:
        key = self._key_of(reading)
        if not key or len(places := self._places[key]) < 2:
            return reading
        other = places[places[0] == _place_of(reading)]
        has_pages = (other.page or 1) > 1 or other.file == reading.file
        where = place_of(other.file, other.page or 1) if has_pages else other.file
        where += "" if self._form.page else f", row {other.row}"
        where += f" and {len(places) - 2:,} more" if len(places) > 2 else ""
        reason = with_reason(reading.reason, reading.status, f"is also in {where}")
        return replace(reading, status=Status.REVIEW, reason=reason)

    def _key_of(self, reading: Reading) -> tuple[str, str] | None:
        if not (reading.text and reading.field and reading.field in self._unique):
            return None
        return reading.field, essence(reading.text).lstrip("0")


def _place_of(reading: Reading) -> _Place:
    return _Place(reading.file, reading.page, reading.table, reading.row)
