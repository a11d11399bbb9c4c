"""Marks as a report for the student, or as rows of CSV for the teacher."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TextIO

from numerink.files.formulas import inert
from numerink.labs.assignments.examining import Failure
from numerink.labs.assignments.marking import Marked


def report(marked: Marked) -> str:
    """Write a submission's marks, with the input, answers and hint of each failed task."""
    lines = [f"{marked.name}: {marked.marks} of {marked.full_marks} marks"]
    lines += [f"  note  {note}" for note in marked.notes]
    for task, failure in marked.outcomes:
        lines.append(f"  {'FAIL' if failure else 'ok':4}  {task.name}")
        if failure:
            lines += [f"        {label:8}  {text}" for label, text in _details(failure) if text]
    return "\n".join(map(_printable, lines))


def write_csv(results: Iterable[Marked], file: TextIO) -> None:
    """Write a row for each submission, with a column for each task."""
    writer = csv.writer(file, lineterminator="\n")
    for count, marked in enumerate(results):
        if count == 0:
            names = [task.name for task, _ in marked.outcomes]
            writer.writerow(["submission", *names, "total", "out of", "remarks"])
        marks = [0 if failure else task.marks for task, failure in marked.outcomes]
        name, remark = (inert(_printable(text)) for text in (marked.name, _remarks(marked)))
        writer.writerow([name, *marks, marked.marks, marked.full_marks, remark])


def _remarks(marked: Marked) -> str:
    names_by_remark = defaultdict(list)
    for task, failure in marked.outcomes:
        if failure:
            names_by_remark[failure.hint or f"Got {failure.got}."].append(task.name)
    remarks = [f"{', '.join(names)}: {remark}" for remark, names in names_by_remark.items()]
    return " ".join(marked.notes + remarks)


def _details(failure: Failure) -> Iterator[tuple[str, str]]:
    for count, argument in enumerate(failure.given):
        yield "" if count else "given", argument
    yield from {"expected": failure.expected, "got": failure.got, "hint": failure.hint}.items()


def _printable(text: str) -> str:
    """Escape control characters, so that a student's text cannot steer the teacher's terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
