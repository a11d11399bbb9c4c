"""Trying a student's program on one task: its smallest failing input, and a hint at the cause."""

from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial, reduce
from operator import getitem
from pathlib import Path
from random import Random
from typing import Any

from numerink.labs.assignments.program import Code, Program, UndefinedError
from numerink.labs.assignments.task import Task
from numerink.labs.assignments.values import (
    SHOWN_CHARACTERS,
    Case,
    Difference,
    File,
    Place,
    difference,
    leaves,
    plain,
    shown,
    size,
    with_part,
)

MOST_SHRUNK = 60  # A case that holds more than this is shown as it is.


@dataclass(frozen=True)
class Failure:
    """How a task failed, in words that are ready to be shown."""

    got: str
    given: list[str] = field(default_factory=list)
    expected: str = ""
    hint: str = ""


@dataclass(frozen=True)
class Raised:
    """The answer of a call that ended in an exception."""

    error: BaseException


def examine(
    task: Task,
    program: Program,
    failed: Collection[str] = (),
    announce: Callable[[Case], None] = lambda case: None,
) -> Failure | None:
    """Return None if the task is passed. This runs the program, and writes files where it stands.

    One slip should cost once, so the task is first tried with right versions of the functions
    and classes that have `failed`. `announce` hears of each case before it is tried.
    """
    names = [task.subject, *task.helpers, *task.uses]
    code = Code(program, names)
    task = task.fit(code) if task.fit else task
    if mends := {name: right for name, right in task.helpers.items() if name in failed}:
        mended = Code(program, names)
        mended.namespace.update(mends)
        # Two slips may cancel out, and a helper may take arguments that ours does not.
        failure = _Examination(task, mended, announce).failure()
        return failure and _Examination(task, code, announce).failure() and failure
    return _Examination(task, code, announce).failure()


def given_in(case: Case) -> list[str]:
    """Show each argument on a line, or each named part of one."""
    lines = []
    for name, value in case.items():
        parts = value.items() if isinstance(value, dict) else [("", value)]
        lines += [f"{name}{'.' * bool(key)}{key} = {shown(part)}" for key, part in parts]
    return lines


class _Examination:
    def __init__(self, task: Task, code: Code, announce: Callable[[Case], None]) -> None:
        self.task, self.code, self.announce = task, code, announce
        self.cases = sorted(task.cases(Random(0)), key=size)

    def failure(self) -> Failure | None:
        first = next(filter(self._fails, self.cases), None)
        if first is None:
            return None
        case = self._shrunk(first)
        expected, got = _answer(self.task.right, case), self._students_answer(case)
        if isinstance(got, Raised) and isinstance(got.error, UndefinedError):
            return Failure(f"nothing, as {got.error} is not defined", hint=self._on_loading())
        given = given_in(case)
        if isinstance(got, Raised):
            is_unloaded = isinstance(got.error, NameError)
            hint = self._on_loading() if is_unloaded else self._slip() or self.task.advice
            return Failure(self.code.program.describe(got.error), given, _told(expected), hint)
        # Code that draws its own random numbers may be right this time.
        found = difference(expected, got, self.task.tolerance) or Difference((), expected, got)
        on_kind = _on_kind(found) if first is self.cases[0] else ""
        hint = self._slip() or on_kind or self.task.advice
        return Failure(_told(got, found.place), given, _told(expected, found.place), hint)

    def _students_answer(self, case: Case) -> Any:
        self.announce(case)
        return _answer(partial(self.task.answer_of, self.code), case)

    def _fails(self, case: Case) -> bool:
        return not self._agree(_answer(self.task.right, case), self._students_answer(case))

    def _agree(self, ours: Any, theirs: Any) -> bool:
        if isinstance(ours, Raised):  # Only a slip's version raises.
            return isinstance(theirs, Raised)
        return not difference(ours, theirs, self.task.tolerance)

    def _shrunk(self, case: Case) -> Case:
        """Make each number 0, 1 or whole, as long as the case still fails."""
        if size(case)[0] > MOST_SHRUNK:
            return case
        for place, value in leaves(case):
            is_count = len(place) == 1 and isinstance(value, int)
            if is_count or not isinstance(value, int | float):
                continue
            for simpler in map(type(value), (0, 1, -1, round(value))):
                if simpler == value or self._fails(with_part(case, place, simpler)):
                    case = with_part(case, place, simpler)
                    break
        return case

    def _slip(self) -> str:
        """Give the hint of the wrong version that always answers as the student's code does."""
        answers = [self._students_answer(case) for case in self.cases]
        is_right = [
            self._agree(_answer(self.task.right, c), a)
            for c, a in zip(self.cases, answers, strict=True)
        ]
        for hint, wrong in self.task.slips.items():
            slipped = [_answer(wrong, case) for case in self.cases]
            is_same = list(map(self._agree, slipped, answers))
            # Where our version of a slip raises, the student's may give any wrong answer.
            telling = [
                n
                for n, answer in enumerate(slipped)
                if is_same[n] or not isinstance(answer, Raised)
            ]
            if all(is_same[n] for n in telling) and not all(is_right[n] for n in telling):
                return hint
        return ""

    def _on_loading(self) -> str:
        return f"While loading: {self.code.errors[0]}" if self.code.errors else ""


def _answer(function: Callable[..., Any], case: Case) -> Any:
    values = deepcopy(case)
    for name, value in case.items():
        if isinstance(value, File):
            values[name] = f"{name}.txt"
            Path(values[name]).write_text(value, encoding="utf-8")
    try:
        return plain(function(*values.values()))
    except (Exception, SystemExit) as error:
        return Raised(error)


def _told(answer: Any, wrong: Place = ()) -> str:
    """Show an answer or, if it is long or has named parts, the part that is `wrong`."""
    if isinstance(answer, dict):
        names = wrong[:1] or answer
        return "; ".join(f"{name}: {_told(answer[name], wrong[1:])}" for name in names)
    if wrong and len(shown(answer)) > SHOWN_CHARACTERS:
        indices = "".join(f"[{index}]" for index in wrong)
        return f"{shown(reduce(getitem, wrong, answer))} at {indices}"
    return shown(answer)


def _on_kind(found: Difference) -> str:
    """Give a hint for an answer that is not even of the right kind."""
    match found.expected, found.got:
        case _, None:
            return "There is no result: write the body, and return or store what it works out."
        case int() | float(), str():
            return "This is text. Turn it into a number with int() or float()."
        case int() | float(), list():
            return "A single number belongs here, not a list or an array."
        case list(), int() | float():
            return "A list or an array belongs here, not a single number."
    return ""
