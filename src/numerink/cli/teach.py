"""The command that adapts the reader to labelled pictures."""

from pathlib import Path
from typing import Annotated

import typer

from numerink.cli.messages import progress_bar, say


def teach(
    folder: Annotated[Path, typer.Argument(help="Pictures of single numbers, with a labels.tsv.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    model: Annotated[
        Path | None, typer.Option(help="A reader to start from, in place of the shipped one.")
    ] = None,
) -> None:
    """Adapt the reader to your own handwriting and paper. Use the result with `read --model`."""
    from numerink.files.atomic import claiming
    from numerink.files.labelled import LABELS
    from numerink.files.models import check_model_output
    from numerink.reader.model import load_reader
    from numerink.reader.teaching import Teaching, load_examples

    check_model_output(output, folder / LABELS)
    teaching = Teaching(load_reader(model), load_examples(folder))
    with claiming(output):
        with progress_bar("Teaching") as advance:
            for progress in teaching.run():
                advance(progress.steps_taken, progress.steps_planned)
        taught = teaching.result()
        taught.reader.save(output)
    print(taught.summary)
    if not taught.is_better:
        say("That is no better, so the weights are as they were; more examples may help.")
    say(f"Saved {output}.")
