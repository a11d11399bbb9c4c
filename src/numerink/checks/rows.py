"""The values of one row of a form: a sheet, or a line of a table."""

from collections.abc import Mapping, Sequence

from numerink.checks.candidates import Candidates, chance_of_no_number, merged
from numerink.checks.rules import FieldRules, rule_of, shown, values_of
from numerink.checks.sums import sum_of, weighed_by_sums
from numerink.checks.values import value_of
from numerink.doubts import Doubt, Flag
from numerink.numbers import has_digits, is_ambiguous
from numerink.page import Value


def values_of_row(
    fields: Sequence[FieldRules], row: Sequence[Candidates], threshold: float
) -> list[Value]:
    """Return each field's value, from its candidates, its own rules and the sums that it is in."""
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

    for field in fields:
        if field.name in sums:
            for name, flag in _broken_sum(field, values):
                values[name] = values[name].flagged(flag)
    return list(values.values())


def _broken_sum(total: FieldRules, values: Mapping[str, Value]) -> list[tuple[str, Flag]]:
    """Return the flags for the fields of a sum that fails, any of which may be the misreading."""
    texts = {name: values[name].text for name in (*total.sum, total.name)}
    *parts, written = texts.values()
    expected = {mark: sum_of(parts, mark) for mark in total.marks}
    kept = [mark for mark, value in expected.items() if value in values_of(written, mark)]
    if kept:
        unsettled = [
            name for name in texts if is_ambiguous(texts[name]) and len(kept) < len(expected)
        ]
        meant = {name: shown(min(values_of(texts[name], kept[0]))) for name in unsettled}
        return [(name, Flag(Doubt.AMBIGUOUS, value)) for name, value in meant.items()]
    said = " or ".join(map(shown, sorted({v for v in expected.values() if v is not None})))
    flags = [(part, Flag(Doubt.WRONG_PART, total.name)) for part in total.sum]
    return [(total.name, Flag(Doubt.WRONG_TOTAL, said or "unknown")), *flags]
