"""Whether a column holds numbers, and what its points and commas mean."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from numerink.errors import InputError
from numerink.numbers import OTHER_SEPARATOR, is_ambiguous, meanings, without_closing

# A long column always holds a few misreadings. Up to this share, they do not decide its type.
STRAYS = 0.05
HIGHLIGHTED = 0.2  # The same, for texts that are no number at all, since those are shown up.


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
    """From a list such as `roll:text, weight, dose:number`."""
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
    """As an identifier has, or a date or time such as `03.05`. A mark like `08` is only padded."""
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

    def value(self, text: str) -> float | None:
        """None for what stays text."""
        values = meanings(text) if self.kind is Kind.NUMBER else {}
        if not (values and is_ambiguous(text)):
            return next(iter(values.values()), None)
        mark = _mark_in(text)
        if mark in self.decimal_marks:
            return values[mark]
        return values[OTHER_SEPARATOR[mark]] if mark in self.thousands_marks else None


class Survey:
    """What the texts of a column show, gathered one by one."""

    def __init__(self) -> None:
        self.total = 0
        self.lengths: set[int] = set()
        self.counts: Counter[str] = Counter()
        self.examples: dict[str, str] = {}

    def add(self, text: str) -> None:
        self.total += 1
        self.lengths.add(len(text))
        for trait in _traits(text):
            self.counts[trait] += 1
            self.examples.setdefault(trait, text)

    def typing(self, kind: Kind | None = None, decimal_mark: str | None = None) -> Typing:
        decimal = decimal_mark or self._marks_shown_as("decimal", "thousands")
        thousands = OTHER_SEPARATOR.get(decimal_mark or "") or self._marks_shown_as(
            "thousands", "decimal"
        )
        notice = None if kind else self._reason_for_text(settled=decimal + thousands)
        return Typing(kind or (Kind.TEXT if notice else Kind.NUMBER), decimal, thousands, notice)

    def _marks_shown_as(self, role: str, other_role: str) -> str:
        """Each mark must show its own role, as a handwritten point and comma look alike."""
        return "".join(
            mark
            for mark in OTHER_SEPARATOR
            if (shown := self.counts[f"{role} {mark}"]) > STRAYS * self.counts[f"ambiguous {mark}"]
            and self.counts[f"{other_role} {mark}"] <= STRAYS * shown
        )

    def _reason_for_text(self, settled: str) -> str | None:
        tolerated, zeros = STRAYS * self.total, self.counts["leading zero"]
        if self.counts["no number"] > HIGHLIGHTED * self.total:
            return f"{self.examples['no number']} is not one plain number"
        if zeros > tolerated or (zeros and len(self.lengths) == 1):
            return f"{self.examples['leading zero']} would lose its leading zero"
        unsettled = [f"ambiguous {mark}" for mark in OTHER_SEPARATOR if mark not in settled]
        if sum(self.counts[trait] for trait in unsettled) > tolerated:
            example = self.examples[max(unsettled, key=self.counts.__getitem__)]
            return f"{example} could mean two things; set the decimal mark"
        return None


def _traits(text: str) -> list[str]:
    values = meanings(text)
    if not values:
        return ["no number"]
    if has_leading_zero(text):
        return ["leading zero"]
    if is_ambiguous(text):
        return [f"ambiguous {_mark_in(text)}"]
    marks = (mark for mark in OTHER_SEPARATOR if mark in without_closing(text))
    return [f"{'decimal' if mark in values else 'thousands'} {mark}" for mark in marks]


def _mark_in(text: str) -> str:
    return "," if "," in without_closing(text) else "."
