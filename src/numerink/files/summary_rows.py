"""Finding the rows of totals and means that a spreadsheet keeps among its rows of data.

A name is not enough, as "average" may be a class and Total a company. The numbers must agree.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from numerink.files.headings import as_number
from numerink.files.text import Line

_TOTAL = "(sub)?tota+l(s|e|es|t)?|sum|(zwischen|gesamt)?summe|gesamt|som|somme|summ?a|razem|итого"
_MEAN = "average|avg|mean|mittelwert|durchschnitt|gemiddelde|moyenne|m[eé]dia|promedio"
_SUMMARY_WORD = re.compile(rf"\b({_TOTAL}|(?P<mean>{_MEAN}))\b|合计|合計", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d]")
_SEARCHED = 200  # Characters at each end of a line, which may hold a whole picture.
_COMPARED = 30  # Columns.
_FOOT = 5  # Rows. A mean is looked for only there, as ordinary rows lie near it too.
_NEIGHBOURS = 50  # Rows.
_FEWEST_ADDENDS = 5  # Fewer add up by chance, as XOR's inputs do.


def summary_rows(lines: Sequence[Line], cells: Callable[[Line], list[str]]) -> list[Line]:
    """Return the lines that sum up all the others, or those since the last such line."""
    names = {line: name for line in lines if (name := _summary_name(line, cells))}
    if _lacks_its_name(lines, cells):
        names[lines[-1]] = ""
    elif _towers_over_the_rest(lines, cells):
        names.setdefault(lines[-1], "")
    if not names:
        return []

    found, overall, recent = [], _Sums(), _Sums()
    for line in lines:
        row, word = cells(line), _SUMMARY_WORD.search(names.get(line, ""))
        if word and word["mean"]:
            agrees = line in lines[-_FOOT:] and overall.agree_with(row, as_means=True)
        elif line in names:
            groups = [_Sums(map(cells, lines[1:]))] if line is lines[0] else [recent, overall]
            agrees = any(sums.agree_with(row) for sums in groups)
        else:
            agrees = False
        if agrees:
            found.append(line)
            recent = _Sums()
        else:
            overall.add(row)
            recent.add(row)
    names_of_data = {names[line] for line in names.keys() - found}
    return [line for line in found if names[line] not in names_of_data]


def _summary_name(line: Line, cells: Callable[[Line], list[str]]) -> str | None:
    """Return the cell that calls a row a total or a mean."""
    ends = f"{line.text[:_SEARCHED]} {line.text[_SEARCHED:][-_SEARCHED:]}"
    if not (_LETTER.search(ends) and _SUMMARY_WORD.search(ends)):
        return None
    return next(filter(_SUMMARY_WORD.search, cells(line)), None)


def _lacks_its_name(lines: Sequence[Line], cells: Callable[[Line], list[str]]) -> bool:
    """Tell whether the last row alone has an empty first cell."""
    return not cells(lines[-1])[0] and all(cells(line)[0] for line in lines[:-1])


def _towers_over_the_rest(lines: Sequence[Line], cells: Callable[[Line], list[str]]) -> bool:
    """Tell whether two numbers of the last row each exceed any two just above them together."""
    rows = [cells(line)[:_COMPARED] for line in lines[-_NEIGHBOURS:]]
    towering = 0
    for column in zip(*rows, strict=False):
        *above, last = (abs(as_number(cell) or 0) for cell in column)
        addends = sorted(filter(None, above))
        towering += len(addends) >= _FEWEST_ADDENDS and last > sum(addends[-2:])
    return towering >= 2


class _Sums:
    """The numbers in each column of some rows, added up and counted."""

    def __init__(self, rows: Iterable[list[str]] = ()) -> None:
        self._totals: dict[int, float] = defaultdict(float)
        self._counts: dict[int, int] = defaultdict(int)
        for row in rows:
            self.add(row)

    def add(self, row: list[str]) -> None:
        for column, cell in enumerate(row[:_COMPARED]):
            if (value := as_number(cell)) is not None:
                self._totals[column] += value
                self._counts[column] += 1

    def agree_with(self, row: list[str], as_means: bool = False) -> bool:
        """Tell whether most of a row's numbers are the sums or means, as far as it writes them."""
        agreements = []
        for column, cell in enumerate(row[:_COMPARED]):
            if (value := as_number(cell)) and (count := self._counts[column]):
                decimals = len(cell.replace(",", ".").partition(".")[2])
                # A spreadsheet rounds each cell as it saves it, but adds the exact values.
                roundings = 1 + count**0.5 if decimals and not as_means else 1
                slack = 0.5 * 10.0**-decimals * roundings + 1e-9 * abs(value)
                expected = self._totals[column] / (count if as_means else 1)
                agreements.append(abs(value - expected) <= slack)
        return 2 * sum(agreements) > len(agreements)
