"""The command that serves the browser page."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from numerink.cli.messages import say
from numerink.cli.reading_options import (
    FormOption,
    LayoutOption,
    NoWordsOption,
    PatternOption,
    ThresholdOption,
    TurnOption,
)
from numerink.errors import InputError
from numerink.records import Layout

NEW_FOLDER = Path("numerink-scans")


def serve(
    folder: Annotated[
        Path | None,
        typer.Argument(help=f"Pictures and PDFs, and where uploads go; by default {NEW_FOLDER}."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 is any free one.")] = 8000,
    layout: LayoutOption = Layout.AUTO,
    model: Annotated[
        Path | None, typer.Option(help="A reader, in place of the shipped or the taught one.")
    ] = None,
    threshold: ThresholdOption = None,
    pattern: PatternOption = None,
    form: FormOption = None,
    turn: TurnOption = None,
    no_words: NoWordsOption = False,
    network: Annotated[
        Path | None, typer.Option(help="A dense digit classifier to show in the Draw view.")
    ] = None,
) -> None:
    """Serve a browser page to read and correct, to draw a digit, or to watch a network learn.

    Corrections are saved at once.
    """
    from numerink.forms.form import companions_of, load_form
    from numerink.reader.settings import Settings
    from numerink.reader.words import can_read_words
    from numerink.web.folder import Folder
    from numerink.web.network import load_dense
    from numerink.web.server import LOOPBACK, application, listen, server_for

    if folder and not folder.is_dir():
        raise InputError("there is no such folder; name the one that holds your pages", folder)
    served = Folder(folder or NEW_FOLDER, companions_of(form) if form else ())
    described = load_form(form) if form else None
    threshold = Settings.threshold if threshold is None else threshold
    words = not no_words and can_read_words()
    settings = Settings(layout, model or Settings.model, threshold, pattern, described, turn, words)
    with listen(port) as socket, application(served, settings, load_dense(network)) as app:
        say(f"Open http://{LOOPBACK}:{socket.getsockname()[1]}/ in a browser. Ctrl-C stops.")
        say(f"Corrections are saved in {served.corrections}.")
        with suppress(KeyboardInterrupt):
            server_for(app).run([socket])
