"""Finding the rows of totals and means that a spreadsheet keeps among its rows of data.

A name is not enough, as "average" may be a class and Total a company. The numbers must agree.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from numerink.files.headings import as_number
from numerink.files.text import Line

_TOTAL = "(sub)?tota+l(s|e|es|t)?|sum|(zwischen|gesamt)?summe|gesamt|som|somme|summ?a|razem|итого"
_MEAN = "average|avg|mean|mittelwert|durchschnitt|gemiddelde|moyenne|m[eé]dia|promedio"
_SUMMARY_WORD = re.compile(rf"\b({_TOTAL}|{_MEAN})\b|合计|合計", re.IGNORECASE)
_FIRST_FILLED_CELL = re.compile(r'[\s",;|]*([^",;|\t]{0,60})')
_COLUMNS_COMPARED = 30


def summary_rows(lines: Sequence[Line], cells: Callable[[Line], list[str]]) -> list[Line]:
    """Return the lines that sum up all the others, or those since the last such line."""
    by_name = _suspects(lines, cells)
    suspects = {place for places in by_name.values() for place in places}

    @cache
    def columns_of(start: int, end: int) -> dict[int, tuple[float, int]]:
        return _sums(cells(lines[place]) for place in range(start, end) if place not in suspects)

    def sums_up(place: int, name: str) -> bool:
        start = next((above + 1 for above in reversed(range(place)) if above in suspects), 0)
        groups = (start, place), (0, len(lines))
        row, is_mean = cells(lines[place]), bool(re.fullmatch(_MEAN, name))
        return any(_agrees(row, columns_of(*group), is_mean) for group in groups)

    found = []
    for name, places in by_name.items():
        if all(sums_up(place, name) for place in places):
            found += places
    return [lines[place] for place in sorted(found)]


def _suspects(lines: Sequence[Line], cells: Callable[[Line], list[str]]) -> dict[str, list[int]]:
    """List by name the places of rows that are called a summary, or that end the table unnamed."""
    by_name = defaultdict(list)
    for place, line in enumerate(lines):
        first = _FIRST_FILLED_CELL.match(line.text)
        if first and (word := _SUMMARY_WORD.search(first[1])):
            by_name[word[0].lower()].append(place)
    if not by_name and not cells(lines[-1])[0] and all(cells(line)[0] for line in lines[:-1]):
        by_name[""].append(len(lines) - 1)
    return by_name


def _sums(rows: Iterable[list[str]]) -> dict[int, tuple[float, int]]:
    """Give the sum and the count of each column's numbers."""
    sums: dict[int, tuple[float, int]] = {}
    for row in rows:
        for column, cell in enumerate(row[:_COLUMNS_COMPARED]):
            if (value := as_number(cell)) is not None:
                total, count = sums.get(column, (0.0, 0))
                sums[column] = total + value, count + 1
    return sums


def _agrees(row: list[str], sums: dict[int, tuple[float, int]], is_mean: bool) -> bool:
    """Tell whether most of a row's numbers are their column's sum or mean, as far as written."""
    agreements = []
    for column, cell in enumerate(row[:_COLUMNS_COMPARED]):
        if (value := as_number(cell)) and column in sums:
            total, count = sums[column]
            decimals = len(cell.replace(",", ".").partition(".")[2])
            # A spreadsheet rounds each cell as it saves it, but adds the exact values.
            roundings = 1 + count**0.5 if decimals and not is_mean else 1
            slack = 0.5 * 10.0**-decimals * roundings + 1e-9 * abs(value)
            agreements.append(abs(value - (total / count if is_mean else total)) <= slack)
    return 2 * sum(agreements) > len(agreements)
