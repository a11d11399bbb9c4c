"""The verdicts on one row of a form: a sheet, or a line of a table."""

from collections.abc import Sequence
from dataclasses import replace

from numerink.reader.alphabet import has_digits
from numerink.reader.calibration import Calibration
from numerink.reader.forms.form import Form
from numerink.reader.forms.rules import rule_of
from numerink.reader.forms.sums import adds_up, weighed_by_sums
from numerink.reader.spelling import Candidate
from numerink.reader.verdicts import UNCLEAR, Verdict, chance_of_no_number, judge
from numerink.records import Status


def with_reason(earlier: str | None, status: Status, reason: str) -> str:
    """A broken rule is worth naming even where there is doubt already."""
    if status is not Status.REVIEW or not earlier:
        return reason
    return earlier if reason in earlier else f"{earlier}, and {reason}"


def objected(verdict: Verdict, reason: str) -> Verdict:
    reason = with_reason(verdict.reason, verdict.status, reason)
    return replace(verdict, status=Status.REVIEW, reason=reason)


def checked(
    form: Form,
    row: Sequence[Sequence[Candidate] | Verdict],
    calibration: Calibration,
    threshold: float,
) -> list[Verdict]:
    """One for each field. A field that comes with a verdict is checked, but not read anew."""
    given = {field.name: entry for field, entry in zip(form.fields, row, strict=True)}
    candidates = {
        name: [Candidate(entry.text, 1.0)] if isinstance(entry, Verdict) else entry
        for name, entry in given.items()
    }
    rules = {field.name: rule_of(field) for field in form.fields}
    sums = {f.name: f.sum for f in form.fields if f.sum and has_digits(candidates[f.name][0].text)}
    candidates = weighed_by_sums(candidates, sums, rules)

    verdicts = {}
    for field in form.fields:
        entry, rule, own = given[field.name], rules[field.name], candidates[field.name]
        verdict = entry if isinstance(entry, Verdict) else judge(own, calibration, threshold, rule)
        # A sum tells one number from another, not a number from a smudge or a crossing out.
        if verdict.text and chance_of_no_number(own) > 1 - threshold:
            verdict = verdict.doubted(UNCLEAR)
        if verdict.text and rule and (problem := rule(verdict.text)):
            verdict = objected(verdict, problem)
        if field.required and not verdict.text:
            verdict = objected(verdict, "is required, but holds no number")
        verdicts[field.name] = verdict

    for total, parts in sums.items():
        if not adds_up(verdicts[total].text, [verdicts[part].text for part in parts]):
            # Any one of them may be the misreading.
            verdicts[total] = objected(verdicts[total], "is not the sum of its parts")
            for part in parts:
                verdicts[part] = objected(verdicts[part], f"does not add up to {total}")
    return list(verdicts.values())
