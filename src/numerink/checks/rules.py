"""What one field may hold."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

from numerink.checks.patterns import pattern_check
from numerink.doubts import Doubt, Flag
from numerink.numbers import is_ambiguous, meanings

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
    decimal_mark: str | None = None
    """What starts the decimals in `1,250`, if the user has said."""

    @property
    def separators(self) -> str:
        """What the spreadsheet may take to start decimals. A rule must hold under each."""
        return self.decimal_mark or ".,"


def values_of(text: str, separators: str) -> set[Decimal]:
    """Return what a text may be worth: `1,250` has a value for each separator, and a date none."""
    values = meanings(text)
    return {Decimal(str(values[one])) for one in (separators if is_ambiguous(text) else values)}


def shown(value: Decimal) -> str:
    return f"{value.normalize():f}"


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
        if not (problems := {v: problem_with_value(v) for v in values_of(text, field.separators)}):
            return Flag(Doubt.NO_QUANTITY)
        if not (kept := [value for value, problem in problems.items() if not problem]):
            return problems[min(problems)]
        return Flag(Doubt.AMBIGUOUS, shown(kept[0])) if len(kept) < len(problems) else None

    def problem_with_value(value: Decimal) -> Flag | None:
        if not least <= value <= most:
            return Flag(Doubt.RANGE, f"{least} to {most}")
        if field.step and _is_off_step(value - start, field.step):
            return Flag(Doubt.STEP, str(field.step))
        return None

    return problem_with if field.pattern or choices or field.range or field.step else None


def _is_off_step(value: Decimal, step: Decimal) -> bool:
    steps = value / step
    return steps != steps.to_integral_value()
