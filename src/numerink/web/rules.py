"""A pattern's or a form's rules, applied again to what a person has typed.

A typed value that breaks one is doubted until it is given again, as the paper may break it too.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from numerink.forms.form import Form
from numerink.page import Status
from numerink.reader.alphabet import has_digits
from numerink.reader.calibration import Calibration
from numerink.reader.forms.checking import checked, with_reason
from numerink.reader.forms.repeats import Repeats
from numerink.reader.settings import Settings
from numerink.reader.verdicts import UNCLEAR, Verdict, pattern_rule
from numerink.records import Reading
from numerink.web.cells import Cell

_Place = tuple[int | None, int | None, str | None]


def checked_again(cells: list[Cell], readings: Sequence[Reading], settings: Settings) -> list[Cell]:
    """The cells of one page, which were `readings` before they were corrected."""
    if settings.form:
        before = _objections(readings, settings.form)
        now = _objections((cell.reading for cell in cells), settings.form)
        places = (_place_of(cell.reading) for cell in cells)
        return [
            _judged(cell, before.get(place), now.get(place))
            for cell, place in zip(cells, places, strict=True)
        ]
    if not settings.pattern:
        return cells
    rule = pattern_rule(settings.pattern)
    return [
        _objected(cell, rule(cell.reading.text))
        if cell.check and has_digits(cell.reading.text)
        else cell
        for cell in cells
    ]


def with_repeats_doubted(pages: Sequence[Sequence[Cell]], form: Form) -> Iterator[list[Cell]]:
    """The cells of each page, by the rule `unique`."""
    repeats = Repeats(form)
    repeats.note(cell.reading for cells in pages for cell in cells)
    for cells in pages:
        marked = repeats.marked(cell.reading for cell in cells)
        yield [
            cell if cell.is_final or reading is cell.reading else replace(cell, reading=reading)
            for cell, reading in zip(cells, marked, strict=True)
        ]


def _place_of(reading: Reading) -> _Place:
    return reading.table, reading.row, reading.field


def _objections(readings: Iterable[Reading], form: Form) -> dict[_Place, str | None]:
    rows: dict[tuple[int | None, int | None], dict[str, str]] = defaultdict(dict)
    for reading in readings:
        if reading.field:
            rows[reading.table, reading.row][reading.field] = reading.text
    objections: dict[_Place, str | None] = {}
    for (table, row), texts in rows.items():
        if form.page or any(map(has_digits, texts.values())):  # Or else it is a heading.
            given = [Verdict(texts.get(field.name, ""), 1, Status.OK) for field in form.fields]
            verdicts = checked(form, given, Calibration(), threshold=0)
            for field, verdict in zip(form.fields, verdicts, strict=True):
                objections[table, row, field.name] = verdict.reason
    return objections


def _judged(cell: Cell, before: str | None, now: str | None) -> Cell:
    """An unchecked cell's doubt comes and goes with a sum that others make or break."""
    if cell.check:
        return _objected(cell, now)
    if before == now:
        return cell
    reading = cell.reading
    if before and reading.reason:
        other = reading.reason.removesuffix(before).removesuffix(", and ")
        # The objection has hidden whether a cell without a number is blank or holds words.
        reason = other or (None if reading.text else UNCLEAR)
        cell = Cell(replace(reading, status=Status.REVIEW if reason else Status.OK, reason=reason))
    return _objected(cell, now)


def _objected(cell: Cell, objection: str | None) -> Cell:
    if cell.is_final or not objection:
        return cell
    reason = with_reason(cell.reading.reason, cell.reading.status, objection)
    return replace(cell, reading=replace(cell.reading, status=Status.REVIEW, reason=reason))
