"""A CSV file of examples to predict for, one to a row."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from numerink.errors import InputError
from numerink.files.datasets.tables import TABLE_SUFFIXES, named_label_column
from numerink.files.number_rows import Table
from numerink.files.text import read_lines
from numerink.files.text_images import is_list


def read_examples(
    path: Path, size: int, names: Sequence[str] = (), target: str = ""
) -> NDArray[Any] | None:
    """Read rows of `size` values. None means that the file is a picture, or a single example.

    If a header has all the `names`, they choose the columns. If not, the columns are taken in
    their order, without the label's.
    """
    if path.suffix.lower() not in TABLE_SUFFIXES or is_list(lines := read_lines(path)):
        return None
    table = Table.under_headings(lines, path, [*names, target])
    if len(table.lines) == 1 and not table.names and table.width == size:
        return None
    if len(chosen := table.headed(names)) == size:
        return table.numbers(chosen)

    is_labelled = bool(table.names) and (target in table.names or len(table.columns) > size)
    label = named_label_column(table, target) if is_labelled else None
    columns = [column for column in table.columns if column != label]
    found = table.names_of(columns)
    if set(found) & set(names) and found != tuple(names):
        missing = next((name for name in names if name not in found), None)
        problem = f"no column is headed {missing!r}" if missing else "two columns share a heading"
        raise InputError(f"{problem}; give the columns that the model was trained on", path)
    if len(columns) == size:
        return table.numbers(columns)
    if label is not None or len(columns) == size + 1:
        raise InputError(
            f"the rows have {len(columns)} values but the model takes {size}; give its columns, "
            "and head any labels 'label'",
            path,
        )
    return None
