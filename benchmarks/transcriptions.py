"""Scoring what is read on a page against a transcription of its main table; see docs/data.md."""

from collections import Counter, defaultdict
from itertools import product

from numerink.numbers import has_digits, without_closing


def load_transcription(path):
    """Return each cell's label by its row and column."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return {
        (row, column): label.strip()
        for row, line in enumerate(lines, 1)
        for column, label in enumerate(line.split("\t"), 1)
    }


def comparable(text):
    text = without_closing(text).replace("½", ".5").replace(",", ".").lstrip("+")
    return text if has_digits(text) and not text.startswith("'") else ""


def tally(labels, readings):
    """Count the outcomes on one page. The labels are laid over the table that suits them best."""
    numbers = {place: comparable(label) for place, label in labels.items() if comparable(label)}
    tables = defaultdict(dict)
    for reading in readings:
        if reading.table:
            tables[reading.table][reading.row, reading.column] = reading

    def right_in(cells):
        return {p for p, r in cells.items() if p in numbers and comparable(r.text) == numbers[p]}

    overlays = [cells for table in tables.values() for cells in _overlays(labels, numbers, table)]
    cells = max(overlays, key=lambda cells: len(right_in(cells)), default={})
    right = right_in(cells)
    ok, review = ({p for p, r in cells.items() if r.status == s} for s in ("ok", "review"))
    # A label of ? is other handwriting, and a lone apostrophe is print that was not transcribed.
    idle = {place for place in cells if place not in numbers and labels[place] != "?"}
    digitless = {place for place in idle if not has_digits(labels[place]) and labels[place] != "'"}
    judged = ok & (numbers.keys() | digitless)
    anywhere = Counter(comparable(word) for reading in readings for word in reading.text.split())
    return Counter(
        numbers=len(numbers),
        found=(Counter(numbers.values()) & anywhere).total(),
        in_place=len(right),
        done=len(right & ok),
        unflagged=len(numbers.keys() - right - review),
        ok=len(judged),
        wrong_ok=len(judged - right),
        idle=len(idle),
        needless=len(idle & review),
        reviews=sum(reading.status == "review" for reading in readings),
    )


def _overlays(labels, numbers, table):
    """Yield ways to give each label a reading. Rows and columns keep their order, but may skip."""
    places = defaultdict(list)
    for place, reading in table.items():
        places[comparable(reading.text)].append(place)
    matches = [(own, other) for own, text in numbers.items() for other in places[text]]
    sizes = [max(axis) for axis in zip(*labels, strict=True)]
    for shift, _ in Counter(other[1] - own[1] for own, other in matches).most_common(3):
        pairing = [{}, {column: column + shift for column in range(1, sizes[1] + 1)}]
        for axis in 0, 1, 0, 1:
            settled = pairing[1 - axis]
            votes = Counter(
                (a[axis], b[axis]) for a, b in matches if settled[a[1 - axis]] == b[1 - axis]
            )
            pairing[axis] = _paired(votes, sizes[axis])
        placed = ((place, (pairing[0][place[0]], pairing[1][place[1]])) for place in labels)
        yield {place: table[other] for place, other in placed if other in table}


def _paired(votes, count):
    """Pair lines by the heaviest increasing chain of votes. The others follow a neighbour."""
    chains = {(0, -count): (0, [])}
    for own, other in sorted(votes):
        weight, chain = max(found for (a, b), found in chains.items() if a < own and b < other)
        chains[own, other] = weight + votes[own, other], [*chain, (own, other)]
    pairs = dict(max(chains.values())[1])
    for step, line in product((1, -1), range(count)):
        own = 1 + line if step > 0 else count - line
        if (
            own not in pairs
            and pairs.get(own - step)
            and pairs[own - step] + step not in pairs.values()
        ):
            pairs[own] = pairs[own - step] + step
    return defaultdict(int, pairs)
