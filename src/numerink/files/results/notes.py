"""What a person should know of a row, in a note that stays short however wide the row is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from numerink.doubts import Doubt, reason_of
from numerink.files.results.columns import Column
from numerink.files.results.rows import Row, has_words, written
from numerink.page import Cell, FailedPage, Role

MOST_NAMES = 3
MOST_REASONS = 3
LONGEST_NAME = 40
STRAY = "is not a number like the others"


def note_on(row: Row, columns: Sequence[Column], strays: Iterable[int] = ()) -> str:
    """Return a row's note, which starts with "check" if they have work there."""
    if not row.cells:
        return f"error: {row.page.message}" if isinstance(row.page, FailedPage) else "blank page"
    names = [_clipped(column.name) for column in columns]
    cells = list(zip(names, row.cells, strict=False))
    notes = _checks(cells, [names[n] for n in strays])
    if merged := [(name, span) for name, cell in cells if (span := _span_of(cell))]:
        notes.append("merged: " + _listed([f"{name} spans {span}" for name, span in merged]))
    labels = [(name, cell.value.label) for name, cell in cells if cell.value.label]
    if labels and row.table and row.role is not Role.HEADING:
        notes.append(
            "printed: " + _listed([f"{_clipped(text)} in {name}" for name, text in labels])
        )
    values = [cell.value for cell in written(row.cells)]
    if row.role:
        notes.append(row.role)
    elif values and all(map(has_words, values)):
        notes.append("only words")
    return "; ".join(notes)


def _checks(cells: list[tuple[str, Cell]], strays: list[str]) -> list[str]:
    """Give each reason once. A failed sum comes first, as it says what was expected."""
    named = defaultdict(list)
    for name, cell in sorted(cells, key=lambda pair: not _is_wrong_total(pair[1])):
        if cell.value.flags:
            named[reason_of(cell.value.flags)].append(name)
    reasons = [*named.items(), *([(STRAY, strays)] if strays else [])]
    notes = [f"check {_listed(names)}: {reason}" for reason, names in reasons[:MOST_REASONS]]
    if others := [name for _, names in reasons[MOST_REASONS:] for name in names]:
        notes.append(f"check {_listed(others)} too")
    return notes


def _is_wrong_total(cell: Cell) -> bool:
    return any(flag.doubt is Doubt.WRONG_TOTAL for flag in cell.value.flags)


def _span_of(cell: Cell) -> str:
    """Say what a merged cell covers, where its empty places might be taken for missing values."""
    columns = cell.column_span if cell.value.text else 1
    spans = {"rows": cell.row_span, "columns": columns} if written([cell]) else {}
    return " and ".join(f"{span} {what}" for what, span in spans.items() if span > 1)


def _listed(names: list[str]) -> str:
    more = len(names) - MOST_NAMES
    return ", ".join(names[:MOST_NAMES]) + (f" and {more:,} more" if more > 0 else "")


def _clipped(name: str) -> str:
    """Keep the last words, where the names under one merged heading differ."""
    if len(name) <= LONGEST_NAME:
        return name
    end = name[-LONGEST_NAME:]
    return "…" + (end.partition(" ")[2] or end[1:])
