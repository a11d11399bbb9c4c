"""The commands that hand out an assignment, and mark it."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from numerink.cli.messages import progress_bar, say


class Assignment(StrEnum):
    inference = "inference"
    integer = "integer"
    xor = "xor"
    momentum = "momentum"
    layers = "layers"


class Format(StrEnum):
    report = "report"
    csv = "csv"


Name = Annotated[Assignment, typer.Argument(help="The assignment.")]


def starter(
    name: Name, out: Annotated[Path, typer.Option("--out", "-o", help="The folder to write to.")]
) -> None:
    """Write an assignment: functions for a student to fill in, and their data."""
    from numerink.labs.assignments.handout import write_starter

    code, *data = write_starter(name, out)
    beside = f", with {', '.join(path.name for path in data)}" if data else ""
    say(f"Wrote {code}{beside}. Its first lines say what to do.")


def check(
    name: Name,
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Python files or notebooks, or a folder with a file or subfolder per student.",
        ),
    ],
    form: Annotated[
        Format | None,
        typer.Option("--format", help="By default a report for files, and CSV for a folder."),
    ] = None,
    time_limit: Annotated[
        float, typer.Option(min=0.1, max=3600, help="The seconds that each task may take.")
    ] = 20,
) -> None:
    """Test and mark solutions to an assignment. This runs their code, with your rights."""
    from numerink.labs.assignments.marking import mark_all, submissions_in
    from numerink.labs.assignments.reports import report, write_csv

    submissions = [submission for path in paths for submission in submissions_in(path)]
    whose = submissions[0].name if len(paths) == 1 and paths[0].is_file() else "each submission"
    say(f"Running the code of {whose}, which can do whatever you can on this computer.")
    results = []
    with progress_bar("Checking") as advance:
        for marked in mark_all(name, submissions, time_limit):
            results.append(marked)
            advance(len(results), len(submissions))
    if form is Format.csv or (form is None and any(map(Path.is_dir, paths))):
        write_csv(results, sys.stdout)
    else:
        print("\n\n".join(map(report, results)))
    if any(marked.marks < marked.full_marks for marked in results):
        raise typer.Exit(1)
