"""The distances lab in figures and words."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from scipy.spatial.distance import cdist

from numerink.digits.preparation import ink_scale
from numerink.labs import style
from numerink.labs.digit_data import Part
from numerink.labs.distances import NEAREST_MEAN, Results
from numerink.labs.report import Illustration, Paragraph, WriteUp
from numerink.labs.scoring import Scored
from numerink.labs.style import figure, short
from numerink.labs.write_ups.wording import (
    accuracy_table,
    commonest_mistake,
    described,
    leaders,
    listed,
)
from numerink.nn import Array

SHOWN = (NEAREST_MEAN, "3-NN")  # Fixed beforehand, and not the best on the test part.
CLEAR_CORRELATION = 0.4
LABEL_ROOM = 0.06  # As a share of a map's side.


@figure(height=2.3)
def centres(canvas: Figure, results: Results) -> None:
    """Draw each class's centre, and the table of their distances."""
    names = [short(label) for label in results.data.labels]
    left, right = np.ravel(canvas.subfigures(1, 2, squeeze=False, width_ratios=[1.15, 1]))
    pictures = results.centres.reshape(-1, *results.data.shape)
    rows = 2 if len(names) <= 12 else 3
    panels = left.subplots(rows, -(-len(names) // rows)).ravel()
    style.gallery(panels, ink_scale(pictures)(pictures), names, cmap="gray_r", vmin=0, vmax=1)

    distances, near, far = results.distances, results.pairs[0].distance, results.pairs[-1].distance
    closeness = np.where(distances, (far - distances) / (far - near or 1), 0)
    texts = np.where(distances, np.char.mod("%.1f", distances), "")
    style.heat_table(right.subplots(), closeness**2, texts, names, names)


@figure(height=2.45)
def maps(canvas: Figure, results: Results) -> None:
    """Draw the PCA, UMAP and t-SNE maps."""
    colours = style.class_colours(len(results.data.labels))
    halo = [withStroke(linewidth=2.2, foreground="white")]
    for axes, (name, map_) in zip(canvas.subplots(1, 3), results.maps.items(), strict=True):
        points = map_.points
        axes.scatter(*points.x.T, c=colours[points.y], s=2.5, linewidths=0)
        for label, (x, y) in zip(results.data.labels, _label_spots(points), strict=True):
            lettering = {"size": 9 if len(colours) <= 10 else 6, "weight": "bold"}
            axes.text(x, y, short(label), lettering, ha="center", va="center", path_effects=halo)
        axes.set(title=name, xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color=style.GREY)


def _label_spots(points: Part) -> Array:
    """Find each class's most crowded point that is clear of the labels before it."""
    scaled = points.x / np.maximum(np.ptp(points.x, axis=0), 1e-9)
    spots: list[int] = []
    for place in np.unique(points.y):
        own = np.flatnonzero(points.y == place)
        loneliness = np.quantile(cdist(scaled[own], scaled[own]), 0.3, axis=1)
        is_taken = (cdist(scaled[own], scaled[spots]) < LABEL_ROOM).any(axis=1)
        spots.append(own[np.lexsort([loneliness, is_taken])[0]])
    return points.x[spots]


@figure(height=2.15)
def confusion_test(canvas: Figure, results: Results) -> None:
    """Draw two classifiers' confusion matrices on the test part."""
    _confusions(canvas, {name: results.classifiers[name].test for name in SHOWN}, results)


@figure(height=2.15)
def confusion_train(canvas: Figure, results: Results) -> None:
    """Draw two classifiers' confusion matrices on the training part."""
    _confusions(canvas, {name: results.classifiers[name].train for name in SHOWN}, results)


def _confusions(canvas: Figure, scores: dict[str, Scored], results: Results) -> None:
    for axes, (name, score) in zip(canvas.subplots(1, 2), scores.items(), strict=True):
        title = f"{name}: {score.accuracy:.1%} right"
        style.confusion_table(axes, score.confusion, results.data.labels, title)


def write_up(results: Results) -> WriteUp:
    """Put the results into words and figures."""
    accuracies = accuracy_table(results.classifiers)
    summary = ", ".join(f"{name} {test}" for name, _, test, _ in accuracies.rows[1:])
    return WriteUp(
        "Distances between digits",
        f"closest centres {_pair(results.pairs[0].labels)}; test accuracy: {summary}",
        [
            Paragraph("Centres", f"{described(results.data)} {_on_centres(results)}"),
            Illustration(
                centres(results),
                "The centre of each class, and the Euclidean distances between the centres. "
                "Darker cells are closer pairs.",
            ),
            Paragraph("Maps", _on_maps(results)),
            Illustration(
                maps(results),
                f"{results.mapped_count:,} training pictures in two dimensions, coloured by "
                "class. Each label stands in a dense part of its class.",
            ),
            Paragraph("Classifiers", _on_classifiers(results)),
            accuracies,
            Paragraph("Mistakes", _on_mistakes(results)),
            Illustration(confusion_test(results), "Confusion matrices of the test part."),
            Illustration(confusion_train(results), "The same for the training part."),
        ],
    )


def _pair(labels: tuple[str, str]) -> str:
    return "–".join(map(short, labels))


def _correlation(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.2f}".replace("-", "−")


def _on_centres(results: Results) -> str:
    *nearer, farthest = results.pairs
    closest = listed(f"{_pair(pair.labels)} ({pair.distance:.2f})" for pair in nearer[:3])
    return (
        f"A picture is a point in {results.centres.shape[1]} dimensions, and the centre of a class "
        f"is the mean of its training pictures. The closest centres are {closest}, so those pairs "
        f"should be the hardest to separate. The farthest are {_pair(farthest.labels)} "
        f"({farthest.distance:.2f})."
    )


def _on_maps(results: Results) -> str:
    maps = results.maps
    agreements = listed(f"{_correlation(map_.agreement)} for {name}" for name, map_ in maps.items())
    purities = listed(f"{map_.purity:.0%} for {name}" for name, map_ in maps.items())
    closest = listed(f"{_pair(map_.closest_pair)} for {name}" for name, map_ in maps.items())
    truest = leaders({name: map_.agreement or 0 for name, map_ in maps.items()})
    purest = leaders({name: map_.purity for name, map_ in maps.items()})
    return (
        "To see how far a map agrees with the matrix, we rank the distances between the centres "
        f"on both. The rank correlation, where 1 is the same order, is {agreements}. The closest "
        f"pair on the map is {closest}. The share of points whose nearest neighbour on the map is "
        f"of their own class is {purities}. So the matrix is best kept by {truest}, and the "
        f"classes are best parted by {purest}. PCA is a projection that keeps the widest spread; "
        "UMAP and t-SNE aim to keep neighbours together, not long distances."
    )


def _on_classifiers(results: Results) -> str:
    tests = {name: scores.test.accuracy for name, scores in results.classifiers.items()}
    top = max(tests.values())
    lead = 100 * (top - tests[NEAREST_MEAN])
    margin = f", {lead:.1f} points above the nearest mean" if lead else ""
    queries = results.classifiers["1-NN"].train.confusion.sum()
    subset = (
        f" They are taken on {queries:,} pictures." if queries < results.data.train_count else ""
    )
    return (
        "The nearest mean answers with the closest centre. In k-NN the k closest training "
        "pictures vote, and a tie goes to the smallest label. The best test accuracy is "
        f"{top:.1%}, by {leaders(tests)}{margin}. Training scores flatter k-NN, since each "
        f"picture is its own nearest neighbour.{subset}"
    )


def _on_mistakes(results: Results) -> str:
    labels = results.data.labels
    mistakes = ", and ".join(
        f"{name} {commonest_mistake(results.classifiers[name].test, labels)}" for name in SHOWN
    )
    link = results.distance_and_confusion
    if link is None:
        return f"In the test, {mistakes}."
    verdict = "does" if link <= -CLEAR_CORRELATION else "does not clearly"
    return (
        f"In the test, {mistakes}. Over all {len(results.pairs)} pairs, the rank correlation "
        f"between the distance of two centres and how often the nearest mean confuses them is "
        f"{_correlation(link)}, so the matrix {verdict} foretell the mistakes."
    )
