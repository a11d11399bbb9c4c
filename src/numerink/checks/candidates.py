"""A cell's candidates, and weighing them by what else is known."""

import re
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import TypeAlias

from numerink.numbers import (
    NO_VALUE,
    STRUCK,
    UNKNOWN,
    has_digits,
    is_a_number,
    normalised,
    without_fillers,
)
from numerink.page import Candidate, Cell

Candidates: TypeAlias = Sequence[Candidate]

LEAST_PLAUSIBLE = 0.02
"""People do break rules and habits, so that makes a reading only this much less likely."""
MOST_COMBINED = 12


def candidates_of(cell: Cell) -> Candidates:
    """Return what a cell's writings may say together. Print beside handwriting is its label."""
    if cell.typed is not None:
        return [Candidate(cell.typed, 1)]
    is_printed = cell.is_printed
    own = [writing for writing in cell.writings if writing.is_printed == is_printed]
    together: Candidates = own[0].candidates if own else [Candidate("", 1)]
    for writing in own[1:]:
        pairs = (
            Candidate(_beside(a, b), p * q) for a, p in together for b, q in writing.candidates
        )
        together = merged(pairs, str)[:MOST_COMBINED]
    if is_printed:  # A printed `Q1` is a heading, and no doubtful 1.
        return merged((Candidate(UNKNOWN if _has_letters(t) else t, p) for t, p in together), str)
    return together


def likeliest_of(cell: Cell) -> Candidate:
    """Return what a cell most probably says, by its own ink alone."""
    return best_of(candidates_of(cell))


def best_of(candidates: Iterable[Candidate]) -> Candidate:
    """Return the likeliest reading, with the probability of all its spellings."""
    return merged(candidates)[0]


def merged(
    candidates: Iterable[Candidate], key: Callable[[str], str] = normalised
) -> list[Candidate]:
    """Add up the candidates that share a key, under the first of them, and sort them."""
    groups: dict[str, Candidate] = {}
    for candidate in candidates:
        if first := groups.get(shared := key(candidate.text)):
            candidate = Candidate(first.text, first.probability + candidate.probability)
        groups[shared] = candidate
    return sorted(groups.values(), key=itemgetter(1), reverse=True)


def weighed(
    candidates: Candidates, fit: Callable[[str], float], unlisted_fit: float | None = None
) -> list[Candidate]:
    """Apply Bayes' rule. By default, a text that is not listed fits as well as the likeliest."""
    products = sorted([(t, p * fit(t)) for t, p in candidates], key=itemgetter(1), reverse=True)
    if unlisted_fit is None:
        unlisted_fit = fit(products[0][0])
    unlisted = max(0, 1 - sum(p for _, p in candidates)) * unlisted_fit
    total = unlisted + sum(p for _, p in products) or 1
    return [Candidate(text, product / total) for text, product in products]


def chance_of_number(candidates: Candidates) -> float:
    """Return the chance of a number with no letters, whichever number it is."""
    return sum(p for text, p in candidates if is_a_number(text))


def chance_of_no_number(candidates: Candidates) -> float:
    return sum(p for text, p in candidates if STRUCK in text or not has_digits(text))


def _beside(first: str, second: str) -> str:
    if has_digits(first) and has_digits(second):
        return f"{first} {second}"
    if has_digits(first) or has_digits(second):
        if second != NO_VALUE:
            return first + second
        # A stroke after a number fills the rest of its cell, or is the second of two guards.
        return without_fillers(first + second) if first.startswith("-") else first
    return first if second in ("", first) else second if not first else UNKNOWN


def _has_letters(text: str) -> bool:
    """Count a stray bracket as a letter. A pair of them may make an amount negative."""
    return bool(re.search(r"[?#()]", text)) and not re.fullmatch(r"\([\d.,]+\)", text)
