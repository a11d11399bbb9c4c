"""What an assignment asks for in one function or method, and how to tell whether it is right."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

from numerink.labs.assignments.program import Code
from numerink.labs.assignments.values import Case


@dataclass(frozen=True)
class Task:
    """One thing to mark, with its cases, its right answers and its usual slips.

    `right`, each of the `slips`, and `run` after its `Code`, take a case's values in order.
    """

    name: str
    """That of a function, or `Class.method`."""
    marks: int
    right: Callable[..., Any]
    cases: Callable[[Random], Iterable[Case]]
    slips: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """For each hint, a wrong version. It is given to code that answers as that version does."""
    advice: str = ""
    """The hint for a wrong answer that is no known slip."""
    run: Callable[..., Any] | None = None
    """Gets the student's answer, where that takes more than calling their function."""
    helpers: Mapping[str, Any] = field(default_factory=dict)
    """Right versions of all that it builds on, even indirectly, to replace those that failed."""
    uses: tuple[str, ...] = ()
    """Any further names that `run` or `fit` looks up."""
    tolerance: float = 1e-6
    fit: "Callable[[Code], Task] | None" = None
    """Remakes the task to suit what the student was free to choose."""

    @property
    def subject(self) -> str:
        """The function or class that the student's program must define."""
        return self.name.partition(".")[0]

    def answer_of(self, code: Code, *values: Any) -> Any:
        return self.run(code, *values) if self.run else code[self.name](*values)
