"""The values of one row of a form: a sheet, or a line of a table."""

from collections.abc import Iterator, Sequence

from numerink.checks.beliefs import Beliefs, unless_clear
from numerink.checks.candidates import (
    LEAST_PLAUSIBLE,
    Candidates,
    chance_of_no_number,
    merged,
    weighed,
)
from numerink.checks.equations import Equation, amount_of, chances_of, text_of
from numerink.checks.rules import FieldRules, Rule, rule_of
from numerink.checks.values import value_of
from numerink.doubts import Doubt, Flag
from numerink.numbers import has_digits, is_ambiguous
from numerink.page import Value


def values_of_row(
    fields: Sequence[FieldRules], row: Sequence[Candidates], threshold: float
) -> list[Value]:
    """Return each field's value, from its candidates, its own rules and the sums that it is in."""
    readings: list[Candidates] = [merged(own) for own in row]
    rules = list(map(rule_of, fields))
    places = {field.name: place for place, field in enumerate(fields)}
    sums = [
        Equation(tuple(places[part] for part in field.sum), place)
        for place, field in enumerate(fields)
        if field.sum and has_digits(readings[place][0].text)
    ]
    if sums:
        ruled = list(map(_in_the_light_of, rules, readings))
        beliefs = _beliefs(sums, ruled, fields[0].separators)
        readings = [unless_clear(own, beliefs.weighed(n, own)) for n, own in enumerate(readings)]
    values = [_value(*each, threshold) for each in zip(fields, readings, rules, strict=True)]
    for equation in sums:
        for place, flag in _flags_for(equation, fields[equation.result], values):
            values[place] = values[place].flagged(flag)
    return values


def _in_the_light_of(rule: Rule | None, own: Candidates) -> Candidates:
    if not rule:
        return own
    return weighed(own, lambda text: LEAST_PLAUSIBLE if has_digits(text) and rule(text) else 1)


def _beliefs(sums: Sequence[Equation], readings: Sequence[Candidates], separators: str) -> Beliefs:
    """Weigh the sums under the decimal separator with which they are likelier to hold."""

    def holding(separator: str) -> float:
        return sum(e.chance([chances_of(readings[n], separator) for n in e.places]) for e in sums)

    return Beliefs(sums, readings, max(separators, key=holding))


def _value(field: FieldRules, own: Candidates, rule: Rule | None, threshold: float) -> Value:
    value = value_of(own, threshold, rule)
    # A sum tells one number from another, not a number from a smudge or a crossing out.
    if value.text and not value.flags and chance_of_no_number(own) > 1 - threshold:
        return value.flagged(Flag(Doubt.UNCLEAR))
    return value.flagged(Flag(Doubt.REQUIRED)) if field.required and not value.text else value


def _flags_for(
    equation: Equation, total: FieldRules, values: Sequence[Value]
) -> Iterator[tuple[int, Flag]]:
    """Doubt all fields of a sum that fails, as any may be misread.

    It must hold under each decimal separator.
    """
    texts = [value.text for value in values]
    expected, kept = set(), []
    for separator in total.separators:
        amounts = [amount_of(text, separator) for text in texts]
        if all(amounts[place] is not None for place in equation.terms):
            expected.add(amount := equation.expected([own or 0 for own in amounts]))
            kept += [separator] if amount == amounts[equation.result] else []
    if not kept:
        said = " or ".join(map(text_of, sorted(expected)))
        yield equation.result, Flag(Doubt.WRONG_TOTAL, said or "unknown")
        yield from ((place, Flag(Doubt.WRONG_PART, total.name)) for place in equation.terms)
    elif len(kept) < len(total.separators):
        for place in equation.places:
            if is_ambiguous(texts[place]):
                yield place, Flag(Doubt.AMBIGUOUS, text_of(amount_of(texts[place], kept[0]) or 0))
