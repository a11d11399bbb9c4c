"""Labels as text, however a file spells them: 7, 7.0 and a one-hot row are all "7"."""

import math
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
    """Give each row one label, or several if it holds numbers other than 0 and 1.

    Errors name a line of `lines` if given, or else the example.
    """

    def error(problem: str, row: int) -> InputError:
        if lines:
            return InputError(problem, source, lines[row].number)
        return InputError(f"in example {row + 1}, {problem}", source)

    rows = values.reshape(len(values), -1)
    if rows.shape[1] != 1 and np.isin(rows, (0, 1)).all():
        is_one_hot = (rows == 1).sum(axis=1) == 1
        if not is_one_hot.all():
            problem = f"the {rows.shape[1]} outputs are not one-hot; give one class per example"
            raise error(problem, int(is_one_hot.argmin()))
        rows = rows.argmax(axis=1)[:, None]

    spellings, firsts, codes = np.unique(rows.ravel(), return_index=True, return_inverse=True)
    texts = [s.decode(errors="replace") if isinstance(s, bytes) else str(s) for s in spellings]
    names = [_label(text) for text in texts]
    for index in np.argsort(firsts):
        if names[index] is None:
            problem = f"the label {quoted(texts[index])} is no value; use a number or a word"
            raise error(problem, firsts[index] // rows.shape[1])
    labels: NDArray[np.str_] = np.array(names, dtype=str)[codes]
    return labels if rows.shape[1] == 1 else labels.reshape(rows.shape)


def _label(text: str) -> str | None:
    value = as_number(text)
    if value is None or text.isdecimal():
        return None if _MISSING.fullmatch(text) else text
    if not math.isfinite(value):
        return None
    return str(int(value) if value.is_integer() else value)
