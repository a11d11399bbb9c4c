"""Deciding what a field says, and whether a person should look."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from numerink.errors import InputError
from numerink.reader.alphabet import CLOSING, FOREIGN, STRUCK, essence, has_digits
from numerink.reader.calibration import Calibration
from numerink.reader.patterns import pattern_check
from numerink.reader.spelling import Candidate
from numerink.records import Status
from numerink.vision.fields import Field

THRESHOLD = 0.9
# A reading that a rule allows may overrule a likelier one, unless it is less likely than this.
LEAST_PLAUSIBLE = 0.02
# Losing a decimal mark changes a value tenfold, so this small a chance of it is doubt enough.
MARK_DOUBT = 0.03
UNCLEAR = "is not clear"
UNREAD_CHARACTER = 0.03
_PLAIN, _GROUPED = r"\d*[.,]?\d+", r"\d{1,3}([.,]\d{3})+([.,]\d+)?"
_DATE = r"\d\d?\.\d\d?\.\d\d(\d\d)?|\d{4}\.\d\d?\.\d\d?"
_PART = f"(?>({_DATE}|{_GROUPED}|{_PLAIN})(?![.,]?\\d))"
WELL_FORMED = re.compile(f"[-+]?{_PART}([-/:]{_PART})*[.,]?[-=]?")

Rule: TypeAlias = Callable[[str], str | None]
"""Says what is wrong with a text, or None if nothing is."""


@dataclass(frozen=True)
class Verdict:
    text: str
    confidence: float
    status: Status
    reason: str | None = None
    candidates: Sequence[Candidate] = field(default=(), compare=False, repr=False)
    """What it was chosen from, where a form's rules may yet choose another."""

    def doubted(self, reason: str) -> "Verdict":
        return (
            self
            if self.status is Status.REVIEW
            else replace(self, status=Status.REVIEW, reason=reason)
        )


BLANK = Verdict("", 1.0, Status.BLANK)
Judged: TypeAlias = list[tuple[Field, Verdict]]


def pattern_rule(pattern: str) -> Rule:
    try:
        return pattern_check(pattern)
    except ValueError as problem:
        raise InputError(f"the pattern {pattern!r} {problem}; mend it") from None


def judge(
    candidates: Sequence[Candidate],
    calibration: Calibration,
    threshold: float = THRESHOLD,
    rule: Rule | None = None,
) -> Verdict:
    """The likeliest reading or, with a rule, the likeliest plausible one that keeps it."""
    if rule and has_digits(candidates[0].text):
        allowed = _allowed(candidates, rule)
        if not allowed or allowed[0].probability < LEAST_PLAUSIBLE:
            verdict = judge(candidates, calibration, threshold)
            return verdict.doubted(rule(verdict.text) or UNCLEAR)
        # What breaks the rule is not impossible, only rarer: people do write such things.
        total = sum(candidate.probability for candidate in allowed)
        # And a rule tells one number from another, not a number from a smudge or a crossing out.
        total += chance_of_no_number(candidates)
        total += LEAST_PLAUSIBLE * (1 - total)
        candidates = [Candidate(text, probability / total) for text, probability in allowed]

    text, probability = candidates[0]
    verdict = _as_written(text, round(calibration.confidence(probability), 4))
    if verdict.confidence < threshold:
        return verdict.doubted(UNCLEAR)
    if _mark_doubt(candidates) > MARK_DOUBT:
        return verdict.doubted("may have a decimal mark more or less")
    return verdict


def chance_of_no_number(candidates: Sequence[Candidate]) -> float:
    return sum(p for text, p in candidates if STRUCK in text or not has_digits(text))


def with_at_least(characters: int, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates, with those that leave some of the characters unread made unlikely."""

    def weight(text: str) -> float:
        return 1 if len(text) >= characters or {FOREIGN, STRUCK} & set(text) else UNREAD_CHARACTER

    weighed = [Candidate(text, probability * weight(text)) for text, probability in candidates]
    return sorted(weighed, key=lambda candidate: -candidate.probability)


def _as_written(text: str, confidence: float) -> Verdict:
    number = text.replace(FOREIGN, "").replace(STRUCK, "").rstrip(".,") if has_digits(text) else ""
    if STRUCK in text:
        return Verdict(number, confidence, Status.REVIEW, "is crossed out")
    if not number:
        reason = {"": None, "-": "dash"}.get(text, "not a number")
        return Verdict("", confidence, Status.OTHER if text else Status.BLANK, reason)
    if FOREIGN in text:
        return Verdict(number, confidence, Status.REVIEW, "has letters or signs beside its digits")
    if not WELL_FORMED.fullmatch(number):
        return Verdict(number, confidence, Status.REVIEW, "is not in the form of a number")
    return Verdict(number, confidence, Status.OK)


def _allowed(candidates: Sequence[Candidate], rule: Rule) -> list[Candidate]:
    """Those that keep the rule, in whichever of their equivalent spellings does."""
    allowed = []
    for text, probability in candidates:
        bare = text.rstrip(CLOSING)
        spellings = text.rstrip(".,"), bare, bare.replace(",", "."), bare.replace(".", ",")
        fitting = next(
            (spelling for spelling in spellings if spelling and not rule(spelling)), None
        )
        if fitting:
            allowed.append(Candidate(fitting, probability))
    return allowed


def _mark_doubt(candidates: Sequence[Candidate]) -> float:
    """The probability of the same digits with other points."""
    best, *others = ((essence(text).replace(".", ""), p) for text, p in candidates)
    return sum(probability for digits, probability in others if digits == best[0])
