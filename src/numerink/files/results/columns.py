"""Whether a column holds numbers, and what its points and commas mean."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import NamedTuple

from numerink.errors import InputError
from numerink.numbers import OTHER_SEPARATOR, is_ambiguous, meanings, without_closing

STRAYS = 0.2  # A column may hold misreadings. Up to this share, they do not decide its type.


class Kind(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    WORDS = "words"
    """Text in which nothing is a doubtful number."""
    SKIP = "skip"
    """Left out."""


class Column(NamedTuple):
    name: str
    kind: Kind | None = None
    """None leaves it to the column's values."""


def parse_columns(names: str) -> list[Column]:
    """Return the columns in a list such as `roll:text, weight, dose:number`."""
    columns = []
    for entry in names.split(","):
        name, colon, kind = (part.strip() for part in entry.rpartition(":"))
        has_kind = colon and kind in list(Kind)
        columns.append(Column(name, Kind(kind)) if has_kind else Column(entry.strip()))
    kept = [name for name, kind in columns if kind is not Kind.SKIP]
    if not kept:
        raise InputError(f"in {names!r} every column is skipped; keep one at least")
    if not all(kept) or len(set(kept)) < len(kept):
        raise InputError(f"in {names!r} a name is empty or repeated; give each column its own")
    return columns


def has_leading_zero(text: str) -> bool:
    """Tell an identifier, date or time such as `007` or `03.05` from a padded mark like `08`."""
    return bool(re.fullmatch(r"0\d\d+|0\d[.,]\d\d", without_closing(text)))


@dataclass(frozen=True)
class Typing:
    """How a column's texts become values."""

    kind: Kind
    decimal_marks: str = ""
    """Those that start the decimals in a text like `1.990`."""
    thousands_marks: str = ""
    notice: str | None = None
    """Why it is text, unless the user asked for that."""
    is_asked_for: bool = False

    def value(self, text: str) -> float | None:
        """Return the number that a text becomes, or None if it stays text."""
        if self.kind is not Kind.NUMBER or (has_leading_zero(text) and not self.is_asked_for):
            return None
        values = meanings(text)
        if not (values and is_ambiguous(text)):
            return next(iter(values.values()), None)
        mark = _mark_in(text)
        if mark in self.decimal_marks:
            return values[mark]
        return values[OTHER_SEPARATOR[mark]] if mark in self.thousands_marks else None


class Trait(Enum):
    """What a text shows. The first three keep it from being a number, for the reason given."""

    NO_NUMBER = "is not one plain number"
    LEADING_ZERO = "would lose its leading zero"
    AMBIGUOUS = "could mean two things; set the decimal mark"
    DECIMAL = "has decimals"
    THOUSANDS = "has thousands"


class Survey:
    """What the texts of a column show, gathered one by one."""

    def __init__(self) -> None:
        self.total = 0
        self._lengths: set[int] = set()
        self._counts = Counter[tuple[Trait, str]]()
        """By trait and by the mark that has it, if any."""
        self._examples: dict[tuple[Trait, str], str] = {}

    def add(self, text: str) -> None:
        self.total += 1
        self._lengths.add(len(text))
        for trait in _traits(text):
            self._counts[trait] += 1
            self._examples.setdefault(trait, text)

    def typing(self, kind: Kind | None = None, decimal_mark: str | None = None) -> Typing:
        if decimal_mark:
            decimal, thousands = decimal_mark, OTHER_SEPARATOR[decimal_mark]
        else:
            decimal = self._marks_shown_as(Trait.DECIMAL, Trait.THOUSANDS)
            thousands = self._marks_shown_as(Trait.THOUSANDS, Trait.DECIMAL)
        if kind:
            return Typing(kind, decimal, thousands, is_asked_for=True)
        notice = self._reason_for_text(settled=decimal + thousands)
        return Typing(Kind.TEXT if notice else Kind.NUMBER, decimal, thousands, notice)

    def _marks_shown_as(self, role: Trait, other_role: Trait) -> str:
        # Each mark must show its own role, as a handwritten point and comma look alike.
        return "".join(
            mark
            for mark in OTHER_SEPARATOR
            if (shown := self._counts[role, mark]) > STRAYS * self._counts[Trait.AMBIGUOUS, mark]
            and self._counts[other_role, mark] <= STRAYS * shown
        )

    def _reason_for_text(self, settled: str) -> str | None:
        zeros = Trait.LEADING_ZERO, ""
        unsettled = ((Trait.AMBIGUOUS, mark) for mark in OTHER_SEPARATOR if mark not in settled)
        strays = [(Trait.NO_NUMBER, ""), zeros, *unsettled]
        if self._counts[zeros] and len(self._lengths) == 1:  # They are identifiers.
            cause = zeros
        elif sum(self._counts[stray] for stray in strays) > STRAYS * self.total:
            cause = max(strays, key=self._counts.__getitem__)
        else:
            return None
        return f"{self._examples[cause]} {cause[0].value}"


def _traits(text: str) -> list[tuple[Trait, str]]:
    values = meanings(text)
    if not values:
        return [(Trait.NO_NUMBER, "")]
    if has_leading_zero(text):
        return [(Trait.LEADING_ZERO, "")]
    if is_ambiguous(text):
        return [(Trait.AMBIGUOUS, _mark_in(text))]
    marks = (mark for mark in OTHER_SEPARATOR if mark in without_closing(text))
    return [(Trait.DECIMAL if mark in values else Trait.THOUSANDS, mark) for mark in marks]


def _mark_in(text: str) -> str:
    return "," if "," in without_closing(text) else "."
