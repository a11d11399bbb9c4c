"""Data sets in CSV: one file with a label column, or inputs and outputs in a pair of files."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from numerink.errors import InputError
from numerink.files.datasets.dataset import Dataset, from_arrays, picture_side
from numerink.files.datasets.labels import as_labels
from numerink.files.listing import entries_of
from numerink.files.number_rows import LABEL_NAMES, Table, as_number, is_label_name
from numerink.files.text import Line, read_lines

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
_INPUTS_STEM = re.compile(r"(.*[-_])?in")
_WORD = re.compile(r"(?<![\d.])[^\W\d]")  # A letter, but not the e of 1e3.
_MOST_CLASSES = 100  # A column with more distinct numbers is a measurement.
_NAME_THE_COLUMN = "add a header row that calls the label column 'label'"


def is_inputs_file(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES and bool(_INPUTS_STEM.fullmatch(path.stem.lower()))


def read_labelled_table(path: Path) -> Dataset:
    table = Table.under_headings(read_lines(path), path)
    if len(table.columns) < 2:
        raise InputError("there is only one column; give each row its inputs and a label", path)
    column = _named_label_column(table)
    if column is None:
        column = _evident_label_column(table)
    inputs = table.numbers([other for other in table.columns if other != column])
    return from_arrays(inputs, _labels_in(table, column), path)


def read_table_pair(path: Path) -> Dataset:
    """A file such as `train_in.csv` with the `train_out.csv` that lies beside it."""
    name = f"{path.stem[:-2]}out{path.suffix}"
    for outputs in entries_of(path.parent):
        if outputs.name.lower() == name.lower():
            inputs = Table.under_headings(read_lines(path), path).numbers()
            return from_arrays(inputs, _read_outputs(outputs, len(inputs), path), path)
    raise InputError(f"the labels are missing; put {name} in the same folder", path)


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
    column = table.columns[0] if len(table.columns) == 1 else _named_label_column(table)
    if column is not None:
        return _labels_in(table, column)
    return as_labels(table.numbers(), path, table.lines)


def _are_headings(headings: list[Line], rows: list[Line]) -> bool:
    labels = {row.text for row in rows}
    return all(_WORD.search(line.text) and line.text not in labels for line in headings)


def _labels_in(table: Table, column: int) -> NDArray[np.str_]:
    return as_labels(np.array(table.words(column)), table.source, table.lines)


def _named_label_column(table: Table) -> int | None:
    # Beside an x, a y is a coordinate unless it comes last.
    names = [name for name in LABEL_NAMES if name != "y" or not _y_is_coordinate(table.names)]
    return next((table.names.index(name) for name in names if name in table.names), None)


def _y_is_coordinate(names: list[str]) -> bool:
    return "x" in names and names[-1] != "y"


def _evident_label_column(table: Table) -> int:
    """The first or the last column, if exactly one of them could hold the classes."""
    columns = table.columns
    ends = {end: table.words(end) for end in (columns[0], columns[-1])}
    candidates = [end for end, cells in ends.items() if _are_words(cells)]
    if not candidates and not picture_side(len(columns)):
        values = table.numbers([columns[0], columns[1], columns[-2], columns[-1]]).T
        neighbours = {columns[0]: values[:2], columns[-1]: values[:1:-1]}
        candidates = [end for end, pair in neighbours.items() if _could_be_classes(*pair)]
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        problem = "either the first or the last column could hold the labels"
    else:
        problem = "neither the first nor the last column looks like labels"
    raise InputError(f"{problem}; {_NAME_THE_COLUMN}", table.source)


def _are_words(cells: list[str]) -> bool:
    return 2 * sum(as_number(cell) is None for cell in cells) > len(cells)


def _could_be_classes(column: NDArray[np.float64], neighbour: NDArray[np.float64]) -> bool:
    distinct = np.unique(column)
    is_margin = len(distinct) == 1 and (distinct[0] == 0 or np.array_equal(column, neighbour))
    return not is_margin and len(distinct) <= _MOST_CLASSES and not (distinct % 1).any()
