"""Data sets in CSV: one file with a label column, or inputs and outputs in a pair of files."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numerink.errors import InputError
from numerink.files.datasets.dataset import Dataset, from_arrays, picture_side
from numerink.files.datasets.labels import as_labels
from numerink.files.headings import LABEL_NAMES, as_number, is_label_name
from numerink.files.listing import entries_of
from numerink.files.number_rows import Table
from numerink.files.text import Line, read_lines

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
MAX_LABEL_LENGTH = 200
# What Windows, macOS and browsers add to the name of a copy, in any language or in English.
_COPY_MARKS = re.compile(r"^copy of |( - \w+| copy( \d+)?| ?\((\d+|copy)\)){1,4}$")
_INPUTS_STEM = re.compile(r"(.*[-_])?in")
_WORD = re.compile(r"(?<![\d.])[^\W\d]")  # A letter, but not the e of 1e3.
_MOST_CLASSES = 100  # A column with more distinct numbers is a measurement.
_SAMPLE_ROWS = 50


def is_inputs_file(path: Path) -> bool:
    """Tell whether a file is named like `in.csv` or `train_in.csv`, or like a copy of one."""
    return path.suffix.lower() in TABLE_SUFFIXES and bool(
        _INPUTS_STEM.fullmatch(original_stem(path))
    )


def read_labelled_table(
    path: Path, target: str = "", numeric: bool = False, columns: Sequence[str] = ()
) -> Dataset:
    """Read a file with a label column. `load_data` says how that is chosen."""
    table = Table.under_headings(read_lines(path), path, [*columns, target])
    if len(table.columns) < 2:
        raise InputError("there is only one column; give each row its inputs and a label", path)
    known, column = table.headed(columns), _asked_column(table, target)
    if known:
        is_numbered = target.isdecimal() and target not in table.names  # Columns may have moved.
        column = _column_beside(known, table, None if is_numbered else column)
    elif column is None:
        column = table.columns[-1] if numeric else _column_of_words(table)
    if column is None:
        values = table.numbers()
        end = _end_with_classes(values, table)
        column, inputs, labels = table.columns[end], np.delete(values, end, axis=1), values[:, end]
        others = _without(table, [column])
    else:
        others = known or _without(table, [column])
        inputs, labels = table.numbers(others), _labels_in(table, column)
    names = table.names_of(others)
    heading = target if target == str(column + 1) else "".join(table.names_of([column]))
    return replace(from_arrays(inputs, labels, path, names), target=heading)


def _asked_column(table: Table, target: str) -> int | None:
    """Find the label column by name, and refuse a `target` that the headings lack."""
    column = named_label_column(table, target)
    if column is None and target and target not in LABEL_NAMES and table.names:
        headings = ", ".join(table.names[:12]) + ", …" * (len(table.names) > 12)
        raise InputError(f"no column is headed {target!r}; there are {headings}", table.source)
    return column


def _column_beside(inputs: Sequence[int], table: Table, named: int | None) -> int:
    """Return the label column of a table with a model's inputs: that `named`, or the one left."""
    rest = _without(table, inputs)
    if named is not None and named in rest:
        return named
    if len(rest) != 1:
        problem = f"there are {len(rest)} columns beside the model's inputs"
        raise InputError(f"{problem}; give just one, to predict", table.source)
    return rest[0]


def _without(table: Table, columns: Sequence[int]) -> list[int]:
    left_out = set(columns)
    return [column for column in table.columns if column not in left_out]


def read_table_pair(path: Path) -> Dataset:
    """Read a file such as `train_in.csv` with the `train_out.csv` that lies beside it."""
    outputs = outputs_file(path)
    table = Table.under_headings(read_lines(path), path)
    inputs, labels = table.numbers(), _read_outputs(outputs, len(table.lines), path)
    return from_arrays(inputs, labels, path, table.names_of(table.columns))


def original_stem(path: Path) -> str:
    """Give the file's stem in lower case, without the marks of a copy."""
    return _COPY_MARKS.sub("", path.stem.lower())


def outputs_file(inputs: Path) -> Path:
    """Find the file with `out` for `in`, and among several copies the one that is marked alike."""
    stem, suffix = f"{original_stem(inputs)[:-2]}out", inputs.suffix.lower()
    name = inputs.stem.lower().replace(original_stem(inputs), stem, 1) + suffix
    files = [file for file in entries_of(inputs.parent) if file.suffix.lower() == suffix]
    found = [file for file in files if file.name.lower() == name]
    found = found or [file for file in files if original_stem(file) == stem]
    if len(found) != 1:
        problem = "several files could hold the labels" if found else "the labels are missing"
        raise InputError(f"{problem}; put {name} in the same folder", inputs)
    return found[0]


def _read_outputs(path: Path, count: int, inputs_path: Path) -> NDArray[np.str_]:
    # A label may be a word, so it takes the number of inputs to tell labels from headings.
    lines = read_lines(path)
    headings, rows = lines[:-count], lines[-count:]
    if len(rows) < count or not _are_headings(headings, rows) or is_label_name(rows[0].text):
        raise InputError(
            f"the labels on its {len(lines)} lines do not match the {count} rows of "
            f"{inputs_path.name}; give each row one label",
            path,
        )
    table = Table(rows, path, headings[-1] if headings else None)
    column = table.columns[0] if len(table.columns) == 1 else named_label_column(table)
    if column is not None:
        return _labels_in(table, column)
    return as_labels(table.numbers(), path, table.lines)


def _are_headings(headings: list[Line], rows: list[Line]) -> bool:
    labels = {row.text for row in rows}
    return all(_WORD.search(line.text) and line.text not in labels for line in headings)


def _labels_in(table: Table, column: int) -> NDArray[np.str_]:
    words = table.words(column)
    for word, line in zip(words, table.lines, strict=True):
        if len(word) > MAX_LABEL_LENGTH:  # An array gives every label the room of the longest.
            problem = f"the label has over {MAX_LABEL_LENGTH} characters; shorten it"
            raise InputError(problem, table.source, line.number)
    labels = as_labels(np.array(words), table.source, table.lines)
    if all(as_number(word) is not None for word in set(words)):
        table.refuse_thousands([column])
    return labels


def named_label_column(table: Table, target: str = "") -> int | None:
    """Find the column with the heading or number `target`, or else one with a usual heading."""
    if target.isdecimal() and target not in table.names and 1 <= int(target) <= table.width:
        return int(target) - 1
    # Beside an x, a y is a coordinate unless it comes last.
    usual = [name for name in LABEL_NAMES if name != "y" or not _y_is_coordinate(table.names)]
    found = (name for name in (target, *usual) if name and name in table.names)
    return next(map(table.names.index, found), None)


def _y_is_coordinate(names: list[str]) -> bool:
    return "x" in names and names[-1] != "y"


def _column_of_words(table: Table) -> int | None:
    """Return the last or the first column, if it is mostly words."""
    rows = [table.cells(line) for line in table.lines[:_SAMPLE_ROWS]]
    rows = [row for row in rows if len(row) == table.width]
    for end in (table.columns[-1], table.columns[0]):
        if 2 * sum(as_number(row[end]) is None for row in rows) > len(rows):
            return end
    return None


def _end_with_classes(values: NDArray[Any], table: Table) -> int:
    """Return 0 or -1 for the first or the last column, if just one could hold the classes."""
    first = _could_be_classes(values[:, 0], values[:, 1])
    last = _could_be_classes(values[:, -1], values[:, -2])
    is_all_pixels = picture_side(values.shape[1]) is not None
    if is_all_pixels or not (first or last):
        problem = "neither the first nor the last column looks like labels"
    elif first and last:
        problem = "either the first or the last column could hold the labels"
    elif first and table.names and not picture_side(values.shape[1] - 1):
        # As in rooms, area, price: a count comes first, and the quantity to predict last.
        problem = f"either {table.names_of(table.columns)[0]!r} or the last column could be the one"
        problem += " to predict"
    else:
        return 0 if first else -1
    remedy = "head that column 'label', or give `train` its heading or number with --target"
    raise InputError(f"{problem}; {remedy}", table.source)


def _could_be_classes(column: NDArray[Any], neighbour: NDArray[Any]) -> bool:
    distinct = np.unique(column)
    is_margin = len(distinct) == 1 and (distinct[0] == 0 or np.array_equal(column, neighbour))
    return not is_margin and len(distinct) <= _MOST_CLASSES and not (distinct % 1).any()
