"""The values of one row of a form: a sheet, or a line of a table."""

from collections.abc import Sequence

from numerink.checks.candidates import Candidates, chance_of_no_number, merged
from numerink.checks.rules import FieldRules, rule_of, values_of
from numerink.checks.sums import totals_of, weighed_by_sums
from numerink.checks.values import value_of
from numerink.doubts import Doubt, Flag
from numerink.numbers import has_digits
from numerink.page import Value


def values_of_row(
    fields: Sequence[FieldRules], row: Sequence[Candidates], threshold: float
) -> list[Value]:
    """Return a value for each field, from its candidates, its own rules and the sums that it is in."""
    given = {field.name: merged(own) for field, own in zip(fields, row, strict=True)}
    rules = {field.name: rule_of(field) for field in fields}
    sums = {f.name: f.sum for f in fields if f.sum and has_digits(given[f.name][0].text)}
    candidates = weighed_by_sums(given, sums, rules)

    values = {}
    for field in fields:
        value = value_of(candidates[field.name], threshold, rules[field.name])
        # A sum tells one number from another, not a number from a smudge or a crossing out.
        if (
            value.text
            and not value.flags
            and chance_of_no_number(candidates[field.name]) > 1 - threshold
        ):
            value = value.flagged(Flag(Doubt.UNCLEAR))
        if field.required and not value.text:
            value = value.flagged(Flag(Doubt.REQUIRED))
        values[field.name] = value

    for total, parts in sums.items():
        expected = totals_of([values[part].text for part in parts])
        if values_of(values[total].text).isdisjoint(expected):
            # Any one of them may be the misreading.
            said = f"{expected[0].normalize():f}" if expected else "unknown"
            values[total] = values[total].flagged(Flag(Doubt.WRONG_TOTAL, said))
            for part in parts:
                values[part] = values[part].flagged(Flag(Doubt.WRONG_PART, total))
    return list(values.values())
