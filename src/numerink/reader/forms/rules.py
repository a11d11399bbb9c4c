"""What one field may hold."""

from collections.abc import Sequence
from decimal import Decimal

from numerink.errors import InputError
from numerink.files.results.columns import Column, Kind, meanings
from numerink.reader.forms.form import Form, FormField
from numerink.reader.patterns import pattern_check
from numerink.reader.verdicts import Rule


def values_of(text: str) -> set[Decimal]:
    """What a text may be worth: `1,250` has two values, and a date has none."""
    return {Decimal(str(value)) for value in meanings(text).values()}


def rule_of(field: FormField) -> Rule | None:
    """Its `pattern`, `one_of`, `range` and `step` as one rule."""
    pattern = pattern_check(field.pattern) if field.pattern else None
    choices = set(field.one_of)
    least, most = field.range or (Decimal("-inf"), Decimal("inf"))
    start = least if least.is_finite() else 0

    def problem_with(text: str) -> str | None:
        if pattern and (problem := pattern(text)):
            return problem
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


def columns_of(form: Form, given: Sequence[Column] = ()) -> list[Column]:
    """Unless its type is `given`, a field that the rules treat as a quantity holds numbers."""
    if given and len(given) != len(form.fields):
        problem = f"the form has {len(form.fields)} fields, and the columns number {len(given)}"
        raise InputError(f"{problem}; name every field, or leave the names to the form")
    added = {name for field in form.fields if field.sum for name in (field.name, *field.sum)}
    columns = given or [Column(field.name) for field in form.fields]
    return [
        Column(name, kind or (Kind.NUMBER if f.range or f.step or f.name in added else None))
        for f, (name, kind) in zip(form.fields, columns, strict=True)
    ]


def _is_off_step(value: Decimal, step: Decimal) -> bool:
    steps = value / step
    return steps != steps.to_integral_value()
