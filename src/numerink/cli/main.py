"""The `numerink` command."""

import errno
import io
import logging
import sys
from typing import Annotated

import typer

from numerink.batch.memory import prepare_memory
from numerink.cli import (
    assignments,
    evaluate,
    export,
    form,
    integer,
    lab,
    predict,
    read,
    serve,
    teach,
    train,
)
from numerink.cli.messages import complain, say
from numerink.errors import NumerinkError

REMEDIES = {
    errno.EACCES: "check its permissions, and close it in any other program",
    errno.EFBIG: "write to a disk that takes larger files",
    errno.ENAMETOOLONG: "choose a shorter name",
    errno.ENOSPC: "free some room on the disk",
    errno.EROFS: "write somewhere else",
}

app = typer.Typer(
    help="Handwritten numbers in, data out. Offline, on any CPU.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
# Each command imports its work when it runs, so that none waits for another's libraries.
app.command()(read.read)
app.command()(form.form)
app.command()(teach.teach)
app.command()(serve.serve)
app.command()(predict.predict)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(export.export)
app.command()(lab.lab)
app.command()(assignments.starter)
app.command()(assignments.check)
app.command()(integer.integer)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print("numerink", version("numerink"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def main() -> None:
    """Run the command, and turn what the user can put right into one line and exit code 1."""
    prepare_memory()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.getLogger().addHandler(logging.NullHandler())  # Libraries' asides are not our errors.
    logging.getLogger("numerink").addHandler(_Notices())
    logging.getLogger("numerink").setLevel(logging.INFO)
    try:
        app()
    except NumerinkError as error:
        complain(error)
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        remedy = REMEDIES.get(error.errno or 0, "check the path")
        complain(f"{place}{error.strerror}; {remedy}" if error.strerror else error)
        sys.exit(1)
    except MemoryError:
        complain("there is too little memory; close other programs, or use a smaller input")
        sys.exit(1)
