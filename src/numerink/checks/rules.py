"""What one field may hold."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

from numerink.checks.patterns import pattern_check
from numerink.doubts import Doubt, Flag
from numerink.numbers import meanings

Rule: TypeAlias = Callable[[str], Flag | None]
"""Says what is wrong with a text, or None if nothing is."""


@dataclass(frozen=True)
class FieldRules:
    name: str
    pattern: str | None = None
    range: tuple[Decimal, Decimal] | None = None
    step: Decimal | None = None
    one_of: tuple[str, ...] = ()
    unique: bool = False
    required: bool = False
    sum: tuple[str, ...] = ()
    total: bool = False
    """Whether the table's last row holds this column's sum."""


def values_of(text: str) -> set[Decimal]:
    """Return what a text may be worth: `1,250` has two values, and a date has none."""
    return {Decimal(str(value)) for value in meanings(text).values()}


def rule_of(field: FieldRules) -> Rule | None:
    """Make one rule of a field's `pattern`, `one_of`, `range` and `step`."""
    pattern = pattern_check(field.pattern) if field.pattern else None
    choices = set(field.one_of)
    least, most = field.range or (Decimal("-inf"), Decimal("inf"))
    start = least if least.is_finite() else 0

    def problem_with(text: str) -> Flag | None:
        if pattern and (problem := pattern(text)):
            return problem
        if choices and text not in choices:
            return Flag(Doubt.NOT_LISTED)
        if not (field.range or field.step):
            return None
        if not (values := values_of(text)):
            return Flag(Doubt.NO_QUANTITY)
        if not (values := {value for value in values if least <= value <= most}):
            return Flag(Doubt.RANGE, f"{least} to {most}")
        if field.step and all(_is_off_step(value - start, field.step) for value in values):
            return Flag(Doubt.STEP, str(field.step))
        return None

    return problem_with if field.pattern or choices or field.range or field.step else None


def _is_off_step(value: Decimal, step: Decimal) -> bool:
    steps = value / step
    return steps != steps.to_integral_value()
