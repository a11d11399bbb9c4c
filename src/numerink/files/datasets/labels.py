"""Classes as text, however a file spells them: 7, 7.0 and a one-hot row are all "7"."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numerink.errors import InputError
from numerink.files.headings import as_number
from numerink.files.opening import StrPath
from numerink.files.text import Line, quoted

# What R, SQL and spreadsheets write where there is no value.
_MISSING = re.compile(r"|NA|#?N/A|NULL|#[A-Z/0]+[!?]")


def as_labels(
    values: NDArray[Any], source: StrPath, lines: Sequence[Line] = ()
) -> NDArray[np.str_]:
    """One class for each row. Errors name a line of `lines` if given, or else the example."""

    def error(problem: str, row: int) -> InputError:
        if lines:
            return InputError(problem, source, lines[row].number)
        return InputError(f"in example {row + 1}, {problem}", source)

    rows = values.reshape(len(values), -1)
    if rows.shape[1] != 1:
        is_one_hot = ((rows == 1).sum(axis=1) == 1) & ((rows == 0) | (rows == 1)).all(axis=1)
        if not is_one_hot.all():
            problem = f"the {rows.shape[1]} outputs are not one-hot; give one class per example"
            raise error(problem, int(is_one_hot.argmin()))
        rows = rows.argmax(axis=1)

    spellings, first_rows, codes = np.unique(rows.ravel(), return_index=True, return_inverse=True)
    texts = [s.decode(errors="replace") if isinstance(s, bytes) else str(s) for s in spellings]
    names = [_class_name(text) for text in texts]
    for index in np.argsort(first_rows):
        if names[index] is None:
            problem = f"the label {quoted(texts[index])} is no class; use a whole number or a word"
            raise error(problem, first_rows[index])
    labels: NDArray[np.str_] = np.array(names, dtype=str)[codes]
    return labels


def _class_name(text: str) -> str | None:
    value = as_number(text)
    if value is None or text.isdecimal():
        return None if _MISSING.fullmatch(text) else text
    return str(int(value)) if value.is_integer() else None
