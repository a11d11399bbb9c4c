from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from numerink.cli.messages import complain, say
from numerink.errors import InputError
from numerink.files.atomic import check_output

if TYPE_CHECKING:
    from numerink.digits import Classifier, Prediction

VALUES_SHOWN = 32


def predict(
    pictures: Annotated[list[Path], typer.Argument(help="Photos, scans or text images.")],
    model: Annotated[
        Path | None, typer.Option(help="A model or text weights, in place of the shipped one.")
    ] = None,
    scores: Annotated[
        bool, typer.Option("--scores", help="Print each label's score and probability.")
    ] = False,
    layers: Annotated[bool, typer.Option("--layers", help="Print each layer's values.")] = False,
    seen: Annotated[
        Path | None, typer.Option(help="Save what the network saw, side by side, as this picture.")
    ] = None,
) -> None:
    """Name the one digit in each picture. A doubtful answer ends in '?'."""
    from numerink.digits import Doubt, load_classifier

    if seen:
        check_output(seen, model, *pictures)
    classifier = load_classifier(model)
    predictions, failed = [], False
    for picture in pictures:
        try:
            prediction = classifier.predict(picture)
        except InputError as error:
            complain(error)
            failed = True
            continue
        answer = str(prediction or "blank")
        print(answer if len(pictures) == 1 else f"{picture}\t{answer}")
        if prediction and Doubt.SEVERAL in prediction.doubts:
            say(f"{picture} seems to hold more than one character; use `numerink read` for those.")
        if prediction:
            predictions.append(prediction)
        if prediction and layers:
            _print_layers(classifier, prediction)
        if prediction and scores:
            _print_scores(prediction)
    if seen and predictions:
        _save_seen(predictions, seen)
    elif seen:
        say(f"The network saw nothing, so {seen} is not written.")
    raise typer.Exit(failed)


def _print_scores(prediction: "Prediction") -> None:
    has_own_score = len(prediction.scores) == len(prediction.probabilities)
    for place, (label, probability) in enumerate(prediction.probabilities.items()):
        score = f"{prediction.scores[place]:12.6f}" if has_own_score else ""
        print(f"  {label}{score}{probability:9.2%}")


def _print_layers(classifier: "Classifier", prediction: "Prediction") -> None:
    for layer, (values,) in classifier.net.trace(prediction.seen[None]):
        title = f"{type(layer).__name__} {'×'.join(map(str, values.shape))}"
        if values.size <= VALUES_SHOWN:
            print(f"  {title}:", *(f"{value:.3f}" for value in values.flat))
        else:
            span = f"from {values.min():.3f} to {values.max():.3f}"
            print(f"  {title}: {span}, mean {values.mean():.3f}")


def _save_seen(predictions: list["Prediction"], path: Path) -> None:
    import numpy as np

    from numerink.files.pictures import open_picture, save_picture

    ink = np.hstack([np.atleast_3d(prediction.seen)[..., 0] for prediction in predictions])
    save_picture(open_picture(np.kron(1 - ink, np.ones((8, 8)))), path)
