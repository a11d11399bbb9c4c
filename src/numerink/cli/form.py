from pathlib import Path
from typing import Annotated

import typer

from numerink.cli.messages import say
from numerink.errors import InputError


def form(
    source: Annotated[
        Path, typer.Argument(help="A picture or PDF of the form, or a .toml file to check.")
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The .toml file to draft.")
    ] = None,
    names: Annotated[
        str | None, typer.Option(help="The fields in reading order, as in 'roll,q1,q2,total'.")
    ] = None,
    turn: Annotated[
        int, typer.Option(min=-360, max=360, help="Degrees anticlockwise that make it upright.")
    ] = 0,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace that file, with its rules.")
    ] = False,
) -> None:
    """Draft a form file from a picture's grid, for `read --form`, and save a preview of its boxes.

    Given a form file, check it and draw its preview again.
    """
    from numerink.files.atomic import check_output
    from numerink.files.pictures import save_picture
    from numerink.files.results.columns import parse_columns
    from numerink.reader.forms.drafting import companions_of, draft_form, preview_of
    from numerink.reader.forms.form import load_form
    from numerink.reader.settings import Settings

    if source.suffix.lower() == ".toml":
        if output or names or turn:
            raise typer.BadParameter("-o, --names and --turn are for drafting from a picture")
        path, described = source, load_form(source)
    else:
        path = output or Path(source.name).with_suffix(".toml")
        if path.suffix.lower() != ".toml":
            raise typer.BadParameter("end the name of -o in .toml")
        check_output(path)
        for taken in path, companions_of(path)[0]:
            if taken.exists() and not overwrite:
                raise InputError("this exists already; choose another -o or add --overwrite", taken)
        listed = [column.name for column in parse_columns(names)] if names else []
        described = draft_form(source, path, listed, turn)

    count = len(described.fields)
    summary = f"{path} has {count:,} field{'s' * (count != 1)}."
    if described.page:
        _, preview = companions_of(path)
        check_output(preview, described.page, source)
        save_picture(preview_of(described), preview)
        summary += f" See the boxes in {preview}."
    Settings(form=described).page_reader()  # Refuses a picture that pages cannot be aligned to.
    say(summary)
