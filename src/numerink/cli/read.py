import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
from numerink.files.results.formats import ENDINGS, Format
from numerink.page import FailedPage, Page
from numerink.records import Layout

if TYPE_CHECKING:
    from numerink.batch.journal import Journal
    from numerink.cli.read_progress import Tally
    from numerink.files.results.writer import Writer


class DecimalMark(StrEnum):
    point = "point"
    comma = "comma"


MARKS = {DecimalMark.point: ".", DecimalMark.comma: ",", None: None}
HOW_TO_GET_WORDS = 'To read headings and other words too, run: pip install "numerink[words]"'


def read(
    paths: Annotated[list[Path], typer.Argument(help="Pictures, PDFs and folders of them.")],
    layout: LayoutOption = Layout.AUTO,
    model: Annotated[
        Path | None, typer.Option(help="A reader, in place of the shipped one.")
    ] = None,
    threshold: ThresholdOption = None,
    pattern: PatternOption = None,
    form: FormOption = None,
    turn: TurnOption = None,
    no_words: NoWordsOption = False,
    format: Annotated[
        Format | None, typer.Option(help="By default text, or what the ending of -o names.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write, such as a .xlsx.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace that file even if it has been edited.")
    ] = False,
    columns: Annotated[
        str | None,
        typer.Option(help="The columns' names and any types, as in 'roll:text,mark'."),
    ] = None,
    decimal_mark: Annotated[
        DecimalMark | None, typer.Option(help="Settles what 1.990 and 1,990 mean in XLSX.")
    ] = None,
    overlay: Annotated[
        Path | None,
        typer.Option(help="Save boxes and readings as this picture, or in this folder."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=256, help="Processes; by default one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="Read on the Dask cluster at this address.")
    ] = None,
) -> None:
    """Read the numbers in pictures, PDFs and folders. A doubtful one ends in '?'.

    With -o, the same command goes on after Ctrl-C, and later reads only new or changed files.
    """
    from numerink.batch.inputs import files_in
    from numerink.batch.overlays import Overlays
    from numerink.batch.stack import ReadPage, read_stack, with_repeats_marked
    from numerink.cli.read_progress import Tally, abort, with_progress
    from numerink.files.atomic import check_output
    from numerink.files.results.columns import parse_columns
    from numerink.files.results.writer import Writer
    from numerink.forms.form import companions_of, load_form
    from numerink.reader.settings import Settings
    from numerink.reader.words import can_read_words

    format = _format_for(output, format)
    if columns is not None and format not in (Format.csv, Format.xlsx):
        raise typer.BadParameter("--columns is for CSV and XLSX; add --format csv or -o FILE.xlsx")
    described = load_form(form).with_decimal_mark(MARKS[decimal_mark]) if form else None
    named = [] if columns is None else parse_columns(columns)
    named = described.columns(named) if described else named
    writer = Writer(format, named, MARKS[decimal_mark])
    threshold = Settings.threshold if threshold is None else threshold
    words = not no_words and can_read_words()
    settings = Settings(layout, model or Settings.model, threshold, pattern, described, turn, words)

    inputs = [*paths, model, form, described.page if described else None]
    overlays = Overlays(overlay, inputs) if overlay else None
    aids = overlays.earlier() if overlays else []
    if form:
        aids += [form, *companions_of(form)]
    if output:
        check_output(output, *inputs)
        aids.append(output)
    files = files_in(paths, aids)

    # On a terminal, results that come page by page are their own sign of progress.
    comes_at_once = output or format is Format.csv or (described and described.has_unique)
    has_bar = bool(comes_at_once) or not sys.stdout.isatty()
    tally = Tally()
    with ExitStack() as resources:
        journal = None
        if output:
            from numerink.batch.journal import journal_for

            journal = resources.enter_context(journal_for(output, settings, overwrite))
        stack = read_stack(
            files, settings, workers=workers, scheduler=scheduler, journal=journal, abort=abort
        )
        resources.enter_context(closing(stack))
        pages: Iterable[ReadPage] = resources.enter_context(closing(with_progress(stack, has_bar)))
        if described and described.has_unique:
            pages = with_repeats_marked(pages, described)
        results = tally.follow(overlays.follow(pages) if overlays else pages)
        resources.enter_context(closing(results))
        try:
            if journal:
                notices = _save(results, writer, journal, tally)
            else:
                notices = writer.write(results, sys.stdout)
        except KeyboardInterrupt:
            say("Stopped. The same command goes on from here." if journal else "Stopped.")
            raise typer.Exit(130) from None
    if tally.has_headings and not (words or no_words or named):
        notices.append(HOW_TO_GET_WORDS)
    for notice in notices:
        say(notice)
    if output or tally.pages > 1:
        say(f"{tally}." + (f" Saved {output}." if output else ""))
    raise typer.Exit(bool(tally.failed))


def _format_for(output: Path | None, format: Format | None) -> Format:
    named = ENDINGS.get(output.suffix.lower()) if output else None
    if output and not (named or format):
        raise typer.BadParameter(f"end the name of -o in {', '.join(ENDINGS)}, or add --format")
    if named and format and named is not format:
        raise typer.BadParameter(f"-o names {named} but --format is {format}; change one of them")
    if format is Format.xlsx and not output:
        raise typer.BadParameter("a workbook needs a file; add -o FILE.xlsx")
    return named or format or Format.text


def _save(
    pages: Iterable[Page | FailedPage], writer: "Writer", journal: "Journal", tally: "Tally"
) -> list[str]:
    from numerink.files.documents import PageOpener
    from numerink.files.results.crops import cropper

    with closing(PageOpener()) as opener, journal.replacing_result() as path:
        crop = cropper(lambda file, number: opener.page(file, number, tally.digests[file]))
        notices = writer.save(pages, path, crop)
        if tally.failed == tally.pages and journal.result.exists():
            problem = "no page could be read, so this is left as it was; see the errors above"
            raise InputError(problem, journal.result)
    # A wrong option or a drive that dropped out must not cost what earlier runs have read.
    if not tally.failed:
        journal.forget_unused()
    return notices
