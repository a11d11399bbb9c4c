"""The command that names a digit, or answers for each row of a file."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from numerink.cli.messages import complain, say
from numerink.errors import InputError

if TYPE_CHECKING:
    from numerink.digits import Classifier, Prediction, Predictor, Regressor
    from numerink.nn import Array

VALUES_SHOWN = 32
MOST_SEEN = 100


def predict(
    files: Annotated[
        list[Path], typer.Argument(help="Photos, scans, text images, or CSV with an example a row.")
    ],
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
    """Name the one digit in each picture, or answer for each row. Doubt is shown by '?'."""
    from numerink.digits import Regressor, load_predictor
    from numerink.files.atomic import check_output

    if seen:
        check_output(seen, model, *files)
    predictor = load_predictor(model)
    if isinstance(predictor, Regressor) and (scores or layers or seen):
        raise typer.BadParameter("--scores, --layers and --seen go with a classifier")
    predictions, failed = [], False
    for file in files:
        prefix = f"{file}\t" if len(files) > 1 else ""
        try:
            if isinstance(predictor, Regressor):
                _estimate(predictor, file, prefix)
            else:
                predictions += _classify(predictor, file, prefix, scores, layers)
        except InputError as error:
            complain(error)
            failed = True
    if seen and predictions:
        _save_seen(predictions, seen)
    elif seen:
        say(f"The network saw nothing, so {seen} is not written.")
    raise typer.Exit(failed)


def _rows_in(file: Path, predictor: "Predictor") -> "Array | None":
    from numerink.digits.preparation import RowInput
    from numerink.files.datasets.unlabelled import read_examples

    preparation = predictor.preparation
    names = preparation.columns if isinstance(preparation, RowInput) else ()
    return read_examples(file, math.prod(preparation.shape), names, predictor.target)


def _estimate(regressor: "Regressor", file: Path, prefix: str) -> None:
    rows = _rows_in(file, regressor)
    if rows is None:
        values = regressor.predict(file)
        print(prefix + ("blank" if values is None else regressor.scale.written(values)))
        return
    doubts = regressor.preparation.are_unfamiliar(rows).tolist()
    for values, is_doubtful in zip(regressor.predict_rows(rows), doubts, strict=True):
        print(prefix + regressor.scale.written(values) + "?" * is_doubtful)


def _classify(
    classifier: "Classifier", file: Path, prefix: str, scores: bool, layers: bool
) -> list["Prediction"]:
    from numerink.digits import Doubt

    rows = _rows_in(file, classifier)
    answers = [classifier.predict(file)] if rows is None else classifier.predict_rows(rows)
    for prediction in answers:
        print(f"{prefix}{prediction or 'blank'}")
        if prediction and Doubt.SEVERAL in prediction.doubts:
            say(f"{file} seems to hold more than one character; use `numerink read` for those.")
        if prediction and layers:
            _print_layers(classifier, prediction)
        if prediction and scores:
            _print_scores(prediction)
    return [prediction for prediction in answers if prediction]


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

    if len(predictions) > MOST_SEEN:
        say(f"{path} shows the first {MOST_SEEN} of {len(predictions):,}.")
    ink = np.hstack([np.atleast_3d(one.seen)[..., 0] for one in predictions[:MOST_SEEN]])
    save_picture(open_picture(np.kron(1 - ink, np.ones((8, 8)))), path)
