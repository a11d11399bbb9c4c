"""The `numerink` command."""

import io
import logging
import sys

import typer

from numerink.cli import evaluate, export, form, integer, lab, predict, read, serve, teach, train
from numerink.cli.messages import complain, say
from numerink.errors import NumerinkError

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
app.command()(integer.integer)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def main() -> None:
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
        complain(f"{error.filename}: {error.strerror}; check the path" if error.filename else error)
        sys.exit(1)
