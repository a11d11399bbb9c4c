from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from numerink.cli.messages import say
from numerink.errors import InputError

if TYPE_CHECKING:
    from numerink.nn import Array


def form(
    sources: Annotated[
        list[Path],
        typer.Argument(help="Pictures, PDFs or folders of the form, or a .toml file to check."),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The .toml file to draft.")
    ] = None,
    names: Annotated[
        str | None, typer.Option(help="The fields in reading order, as in 'roll,q1,q2,total'.")
    ] = None,
    turn: Annotated[
        int | None,
        typer.Option(min=-360, max=360, help="Degrees anticlockwise that make it upright."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace that file, with its rules.")
    ] = False,
) -> None:
    """Draft a form file from its pages, for `read --form`, and save a preview of its boxes.

    Given a form file, check it and draw its preview again.
    """
    from numerink.files.atomic import check_output
    from numerink.files.pictures import save_picture
    from numerink.forms.form import companions_of, load_form
    from numerink.forms.preview import preview_of
    from numerink.reader.settings import Settings

    first, *others = sources
    if first.suffix.lower() == ".toml":
        if others or output or names or turn is not None:
            raise typer.BadParameter("give a .toml file alone; the rest is for drafting")
        path = first
    else:
        path = output or Path(first.resolve().name or "form").with_suffix(".toml")
        if path.suffix.lower() != ".toml":
            raise typer.BadParameter("end the name of -o in .toml")
        for own in path, *companions_of(path):
            check_output(own, *(source for source in sources if source.is_file()))
        for taken in path, companions_of(path)[0]:
            if taken.exists() and not overwrite:
                raise InputError("this exists already; choose another -o or add --overwrite", taken)
        _draft(sources, path, names, turn)

    described = load_form(path)
    count = len(described.fields)
    summary = f"{path} has {count:,} field{'s' * (count != 1)}."
    if described.page:
        _, preview = companions_of(path)
        check_output(preview, described.page)
        save_picture(preview_of(described), preview)
        summary += f" See the boxes in {preview}."
    Settings(form=described).pipeline()  # Refuses a picture that pages cannot be aligned to.
    say(summary)


def _draft(sources: list[Path], path: Path, names: str | None, turn: int | None) -> None:
    from PIL import Image

    from numerink.files.pictures import save_picture
    from numerink.files.results.columns import parse_columns
    from numerink.forms.form import companions_of, save_form
    from numerink.reader.forms.drafting import MOST_PAGES, drafted
    from numerink.reader.pages import PageReader
    from numerink.reader.words import can_read_words

    listed = [column.name for column in parse_columns(names)] if names else []
    pages = PageReader(turn=None if turn is None else 90 * round(turn / 90) % 360)
    say(f"Drafting from the first {MOST_PAGES} pages at most…")
    draft = drafted(_pictures_in(sources, [path, *companions_of(path)]), pages)
    if not draft.boxes:
        problem = "no numbers are found, and no room for any; draw the boxes in `numerink serve`"
        raise InputError(problem, sources[0])
    if listed and len(listed) != len(draft.boxes):
        problem = f"there are {len(draft.boxes)} boxes for {len(listed)} names"
        raise InputError(f"{problem}; draft it without names, and see the preview", sources[0])
    draft = draft.renamed(listed) if listed else draft
    page, _ = companions_of(path)
    save_picture(Image.fromarray(draft.picture), page)
    save_form(path, page.name, draft.boxes, draft.sums)

    say(f"Compared {draft.page_count} page{'s' * (draft.page_count != 1)} of the form.")
    if draft.sums:
        say(f"These add up, and have a sum rule to uncomment: {', '.join(draft.sums)}.")
    if not (listed or can_read_words()):
        say("To name fields by their printed labels, install numerink[words].")


def _pictures_in(sources: list[Path], aids: list[Path]) -> Iterator["Array"]:
    # One damaged file in a stack does not matter to a draft.
    from numerink.batch.inputs import files_in
    from numerink.files.documents import open_document
    from numerink.files.pictures import colours_of

    files = [file for file in files_in(sources, aids) if isinstance(file, str)]
    for file in files:
        try:
            with open_document(file) as document:
                for number in range(1, document.page_count + 1):
                    yield colours_of(document.page(number).picture)
        except InputError as problem:
            if len(files) == 1:
                raise
            say(f"Passed over {problem}")
