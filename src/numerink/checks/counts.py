"""What a column that counts its rows, by serial number or by day, says about its own cells."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from numerink.checks.candidates import Candidates
from numerink.numbers import LONGEST_EXACT
from numerink.page import Table

FEWEST_STEPS, STEPPING_SHARE = 4, 0.5
NEIGHBOURS, AGREEING = 4, 3


class Count:
    """The cells of one column that hold whole numbers, by their places in the table."""

    def __init__(self, table: Table, places: Sequence[int], readings: Sequence[Candidates]) -> None:
        self.column, self.places = table.cells[places[0]].column, places
        self._rows = [table.cells[place].row for place in places]
        numbers = (int(readings[place][0].text) for place in places)
        # This is the same for all numbers of an unbroken count.
        self._offsets = [number - row for number, row in zip(numbers, self._rows, strict=True)]

    @property
    def counts_up(self) -> bool:
        steps = sum(first == second for first, second in pairwise(self._offsets))
        return steps >= max(FEWEST_STEPS, STEPPING_SHARE * len(self.places))

    def expected(self) -> Iterator[tuple[int, int, bool]]:
        """Yield each place whose neighbours agree on its number, that, and if they lie either side.

        Next to a gap they do not agree, so a count may skip numbers or start again.
        """
        for n, place in enumerate(self.places):
            first = max(0, min(n - NEIGHBOURS // 2, len(self.places) - NEIGHBOURS - 1))
            near = [other for other in range(first, first + NEIGHBOURS + 1) if other != n]
            ((offset, votes),) = Counter(self._offsets[other] for other in near).most_common(1)
            if votes >= AGREEING:
                sides = {other < n for other in near if self._offsets[other] == offset}
                yield place, offset + self._rows[n], len(sides) == 2


def counts_in(table: Table, readings: Sequence[Candidates]) -> list[Count]:
    """Return the columns whose numbers mostly go up by one with each row."""
    whole: dict[int, list[int]] = {}
    for place, cell in enumerate(table.cells):
        if (text := readings[place][0].text).isdecimal() and len(text) <= LONGEST_EXACT:
            whole.setdefault(cell.column, []).append(place)
    counts = (Count(table, places, readings) for places in whole.values())
    return [count for count in counts if count.counts_up]
