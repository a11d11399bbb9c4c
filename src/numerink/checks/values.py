"""Deciding what one cell says, and whether a person should look."""

import re
from collections.abc import Iterator

from numerink.checks.candidates import LEAST_PLAUSIBLE, Candidates, chance_of_no_number, merged
from numerink.checks.rules import Rule
from numerink.doubts import Doubt, Flag
from numerink.numbers import (
    DITTO,
    NO_VALUE,
    STRUCK,
    UNKNOWN,
    as_decimal,
    has_digits,
    is_ambiguous,
    is_well_formed,
    normalised,
    number_alone,
    without_closing,
)
from numerink.page import Candidate, Content, Value

THRESHOLD = 0.9
# Losing a decimal separator changes a value tenfold, so this small a chance of it is doubt enough.
SEPARATOR_DOUBT = 0.03
# Specks and words have many unlikely readings as numbers, which add up to more than they are worth.
LENIENCE = 1.5


def value_of(
    candidates: Candidates, threshold: float = THRESHOLD, rule: Rule | None = None
) -> Value:
    """Take the likeliest reading or, with a rule, the likeliest plausible one that keeps it."""
    candidates = merged(candidates)
    if not has_digits(candidates[0].text):
        return _without_number(candidates, threshold)
    if rule:
        candidates = _under_rule(candidates, rule)
    written, probability = candidates[0]
    text = number_alone(written).strip().rstrip(".,")
    flags = list(_flags_of(written, text))
    if probability < threshold:
        flags = flags or [Flag(Doubt.UNCLEAR)]
    elif _chance_of_other_separators(candidates) > SEPARATOR_DOUBT:
        flags.append(Flag(Doubt.SEPARATOR))
    if rule and (problem := rule(text)):
        flags.append(problem)
    return Value(text, Content.NUMBER, round(probability, 4), tuple(flags))


def _without_number(candidates: Candidates, threshold: float) -> Value:
    """Give the value of a blank, a dash or words. Its confidence is that of being no number."""
    text = normalised(candidates[0].text)
    confidence = 1 - sum(p for other, p in candidates if has_digits(other) and UNKNOWN not in other)
    content = {"": Content.NOTHING, NO_VALUE: Content.DASH}.get(text, Content.WORDS)
    value = Value("", content, round(confidence, 4))
    if doubt := {STRUCK: Doubt.STRUCK, DITTO: Doubt.DITTO}.get(text):
        return value.flagged(Flag(doubt))
    return (
        value.flagged(Flag(Doubt.UNCLEAR)) if 1 - confidence > LENIENCE * (1 - threshold) else value
    )


def _flags_of(written: str, number: str) -> Iterator[Flag]:
    if STRUCK in written:
        yield Flag(Doubt.STRUCK)
    elif written.startswith("(") or written.endswith(")"):
        yield Flag(Doubt.BRACKETS)
    elif re.search(r'[?()"]', written):
        yield Flag(Doubt.LETTERS)
    elif not is_well_formed(number):
        yield Flag(Doubt.MALFORMED)
    elif number.startswith("-") and without_closing(number) != number:
        yield Flag(Doubt.GUARD)


def _under_rule(candidates: list[Candidate], rule: Rule) -> list[Candidate]:
    """Keep those that obey the rule in one of their equal spellings, if any is plausible."""
    allowed = []
    for text, probability in candidates:
        bare = without_closing(text)
        decimal = as_decimal(bare)
        swapped = decimal.replace(",", "."), decimal.replace(".", ",")
        spellings = text.rstrip(".,"), bare, *(() if is_ambiguous(bare) else swapped)
        if fitting := next((one for one in spellings if has_digits(one) and not rule(one)), None):
            allowed.append(Candidate(fitting, probability))
    if not allowed or allowed[0].probability < LEAST_PLAUSIBLE:
        return candidates
    # A rule tells one number from another, not a number from a smudge or a crossing out.
    total = sum(p for _, p in allowed) + chance_of_no_number(candidates)
    total += LEAST_PLAUSIBLE * (1 - total)
    return merged(Candidate(text, probability / total) for text, probability in allowed)


def _chance_of_other_separators(candidates: Candidates) -> float:
    """Return the probability of the same digits with a point more, or less, or elsewhere."""
    best, *others = (normalised(text).replace(",", ".") for text, _ in candidates)
    return sum(
        probability
        for text, (_, probability) in zip(others, candidates[1:], strict=True)
        if text != best and text.replace(".", "") == best.replace(".", "")
    )
