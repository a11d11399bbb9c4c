"""Which cells a person should look at when a table's sum or product fails. They are few."""

from collections.abc import Container, Sequence

from numerink.checks.candidates import Candidates
from numerink.checks.equations import ONE, Equation, amount_of, text_of
from numerink.checks.values import value_of
from numerink.doubts import Doubt, Flag
from numerink.numbers import digits_of
from numerink.page import Cell

MOST_CULPRITS = 2
LEAST_BLAME = 0.1  # As a share of the greatest.
# How likely a given misreading is, against one of a single digit. That has many more forms.
SEPARATOR, OTHER = 20, 0.01


def flags_for(
    equations: Sequence[Equation],
    cells: Sequence[Cell],
    readings: Sequence[Candidates],
    beliefs: Sequence[Candidates],
    confirmed: Container[int],
    separator: str,
    threshold: float,
) -> dict[int, Flag]:
    """Flag the culprits. `beliefs` are the `readings` as equations would have them."""
    worth = [amount_of(own[0].text, separator) for own in readings]
    amounts = [amount or 0 for amount in worth]
    flags = {}
    for equation in equations:
        result, expected = equation.result, equation.expected(amounts)
        if equation.holds(amounts) or _is_excused(equation, cells, amounts):
            continue
        suspects = [
            n
            for n in equation.places
            if n not in confirmed and _may_be_misread(cells[n], amounts[n])
        ]
        blame = {n: _blame(equation, n, amounts, readings[n], beliefs[n]) for n in suspects}
        ranked = sorted(suspects, key=lambda place: -blame[place])[:MOST_CULPRITS]
        # What a person will look at anyway may well be all that is wrong.
        doubtful = [
            n for n in suspects if worth[n] is None or value_of(readings[n], threshold).flags
        ]
        if worth[result] is None:
            culprits = [result]
        elif doubtful:
            overruled = [n for n in ranked if beliefs[n][0].text != readings[n][0].text]
            culprits = [ranked[0], *overruled, max(doubtful, key=lambda place: blame[place])]
        else:
            culprits = [n for n in ranked if blame[n] > LEAST_BLAME * blame[ranked[0]]]
            culprits += [result] if result not in confirmed or not culprits else []
        for place in culprits:
            if place == result or place not in flags:
                flags[place] = _flag(equation, place, text_of(expected), text_of(amounts[result]))
    return flags


def _may_be_misread(cell: Cell, amount: int) -> bool:
    # A printed label adds nothing, whatever it says.
    return cell.typed is None and bool(amount or not cell.is_printed)


def _flag(equation: Equation, place: int, expected: str, written: str) -> Flag:
    if place != equation.result:
        return Flag(Doubt.OFF_TOTAL, f"{expected}, not {written}")
    return Flag(Doubt.WRONG_PRODUCT if equation.is_product else Doubt.WRONG_TOTAL, expected)


def _is_excused(equation: Equation, cells: Sequence[Cell], amounts: Sequence[int]) -> bool:
    """Tell whether a person has kept the result, or it is a mean that stands among totals."""
    terms = [amounts[place] for place in equation.terms if amounts[place]]
    result = amounts[equation.result]
    is_mean = len(terms) > 1 and abs(result * len(terms) - sum(terms)) <= 0.02 * abs(sum(terms))
    return cells[equation.result].is_confirmed or (is_mean and not equation.is_product)


def _blame(
    equation: Equation, place: int, amounts: Sequence[int], own: Candidates, belief: Candidates
) -> float:
    """Estimate how likely it is that this one cell was misread."""
    read, short = amounts[place], amounts[equation.result] - equation.expected(amounts)
    if place == equation.result:
        needed = read - short
    elif equation.is_product:
        others = [amounts[other] for other in equation.terms if other != place]
        needed = amounts[equation.result] * ONE // (others[0] or ONE)
    else:
        needed = read + short
    doubt = max(1 - sum(p for text, p in belief if text == own[0].text), 1 - own[0].probability)
    return doubt * (_chance_of_slip(text_of(read), text_of(needed)) if needed * read > 0 else OTHER)


def _chance_of_slip(first: str, second: str) -> float:
    """Return how readily one number is read as another, against a slip of one digit."""
    short, long = sorted((first, second), key=len)
    if digits_of(short).strip("0") == digits_of(long).strip("0"):
        return SEPARATOR
    if len(short) == len(long):
        is_one_digit = sum(a != b for a, b in zip(short, long, strict=True)) == 1
    else:
        is_one_digit = any(long[:n] + long[n + 1 :] == short for n in range(len(long)))
    return 1 if is_one_digit else OTHER
