"""What one field may hold."""

import re
from decimal import Decimal

from numerink.files.results.columns import Column, Kind, meanings
from numerink.reader.forms.form import Form, FormField
from numerink.reader.verdicts import Rule


def values_of(text: str) -> set[Decimal]:
    """What a text may be worth: `1,250` has two values, and a date has none."""
    return {Decimal(str(value)) for value in meanings(text).values()}


def rule_of(field: FormField) -> Rule | None:
    """Its `pattern`, `one_of`, `range` and `step` as one rule."""
    choices = set(field.one_of)
    least, most = field.range or (Decimal("-inf"), Decimal("inf"))
    start = least if least.is_finite() else 0

    def problem_with(text: str) -> str | None:
        if field.pattern and not re.fullmatch(field.pattern, text):
            return f"does not fit {field.pattern}"
        if choices and text not in choices:
            return "is not in the form's list"
        if not (field.range or field.step):
            return None
        if not (values := values_of(text)):
            return "is not one plain number"
        if not (values := {value for value in values if least <= value <= most}):
            return f"is not from {least} to {most}"
        if field.step and all(_is_off_step(value - start, field.step) for value in values):
            return f"is not in steps of {field.step}"
        return None

    return problem_with if field.pattern or choices or field.range or field.step else None


def columns_of(form: Form) -> list[Column]:
    """In a spreadsheet, a field that the rules treat as a quantity is a column of numbers."""
    added = {name for field in form.fields if field.sum for name in (field.name, *field.sum)}
    return [
        Column(
            field.name, Kind.NUMBER if field.range or field.step or field.name in added else None
        )
        for field in form.fields
    ]


def _is_off_step(value: Decimal, step: Decimal) -> bool:
    steps = value / step
    return steps != steps.to_integral_value()
