"""Digits as clouds of points: their centres, maps of them, and classifiers that go by distance."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from numerink.errors import MissingExtraError
from numerink.estimators import NearestMean, NearestNeighbours
from numerink.estimators.nearest import count_votes
from numerink.labs.digit_data import Digits, Part
from numerink.labs.scoring import Scored, TrainAndTest, scored
from numerink.nn import Array

NEAREST_MEAN = "nearest mean"
NEIGHBOUR_COUNTS = (1, 3, 5)
MOST_MAPPED = 2000
MOST_TRAINING_QUERIES = 10_000  # Scoring kNN on its own examples costs their number squared.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pair:
    """Two classes, and the distance between their centres."""

    labels: tuple[str, str]
    distance: float
    confused: int
    """Test examples of either class that the nearest mean takes for the other."""


@dataclass(frozen=True)
class Map:
    """The pictures projected on to a plane, and how true to them that is."""

    agreement: float | None
    """The rank correlation of the distances between centres on the map with the true ones."""
    purity: float
    """The share of points whose nearest neighbour on the map is of their own class."""
    closest_pair: tuple[str, str]
    points: Part = field(repr=False)


@dataclass(frozen=True)
class Results:
    """What the distances lab found."""

    data: Digits
    centres: Array = field(repr=False)
    distances: Array
    pairs: list[Pair]
    """The closest first."""
    distance_and_confusion: float | None
    """The rank correlation of those two, over the pairs."""
    mapped_count: int
    maps: dict[str, Map]
    classifiers: dict[str, TrainAndTest]


def run(data: Digits, seed: int = 0) -> Results:
    """Measure the centres, draw the maps and score the classifiers."""
    centres = centres_of(data.train)
    distances = pdist(centres)
    classifiers = classify(data, seed)
    confusion = classifiers[NEAREST_MEAN].test.confusion
    confused = squareform(confusion + confusion.T, checks=False)
    names = list(combinations(data.labels, 2))  # In the order of `pdist`.
    pairs = [Pair(names[i], float(distances[i]), int(confused[i])) for i in np.argsort(distances)]

    mapped = data.train.at_most(MOST_MAPPED, seed)
    maps = {}
    for name, project in PROJECTIONS.items():
        log.info("Mapping %s pictures with %s.", f"{len(mapped):,}", name)
        points = Part(project(mapped.x, seed), mapped.y)
        map_distances = pdist(centres_of(points))
        agreement = rank_correlation(distances, map_distances)
        maps[name] = Map(agreement, purity(points), names[map_distances.argmin()], points)

    link = rank_correlation(distances, confused)
    return Results(
        data, centres, squareform(distances), pairs, link, len(mapped), maps, classifiers
    )


def centres_of(part: Part) -> Array:
    """Return each class's mean."""
    return NearestMean().fit(part.x, part.y).centres_


def classify(data: Digits, seed: int = 0) -> dict[str, TrainAndTest]:
    """Score the nearest mean and kNN, on the training and the test part."""
    mean = NearestMean().fit(data.train.x, data.train.y)
    neighbours = NearestNeighbours(max(NEIGHBOUR_COUNTS)).fit(data.train.x, data.train.y)

    def by_mean(part: Part) -> Scored:
        return scored(part.y, mean.predict(part.x), data.labels)

    def by_neighbours(part: Part) -> list[Scored]:
        votes = data.train.y[neighbours.neighbours(part.x)]  # One search serves every k.
        counts = [count_votes(votes[:, :k], len(data.labels)) for k in NEIGHBOUR_COUNTS]
        return [scored(part.y, count.argmax(axis=1), data.labels) for count in counts]

    results = {NEAREST_MEAN: TrainAndTest(by_mean(data.train), by_mean(data.test))}
    on_train = by_neighbours(data.train.at_most(MOST_TRAINING_QUERIES, seed))
    for k, train, test in zip(NEIGHBOUR_COUNTS, on_train, by_neighbours(data.test), strict=True):
        results[f"{k}-NN"] = TrainAndTest(train, test)
    return results


def rank_correlation(a: Array, b: Array) -> float | None:
    """Return Spearman's correlation, or None if one side is constant and so has no ranks."""
    return float(spearmanr(a, b).statistic) if np.ptp(a) and np.ptp(b) else None


def purity(points: Part) -> float:
    """Return the share of points whose nearest neighbour is of their own class."""
    distances = squareform(pdist(points.x))
    np.fill_diagonal(distances, np.inf)
    return float(np.mean(points.y[distances.argmin(axis=1)] == points.y))


def pca(x: Array, seed: int) -> Array:
    """Project the rows on to their first two principal components."""
    return np.asarray(PCA(2, random_state=seed).fit_transform(x))


def umap(x: Array, seed: int) -> Array:
    """Embed the rows in a plane by UMAP (McInnes et al., 2018)."""
    log.info("UMAP compiles itself the first time, which can take a minute or more.")
    try:
        from umap import UMAP
    except ImportError as error:
        raise MissingExtraError("lab") from error
    mapper = UMAP(min(15, len(x) // 2), random_state=seed, n_jobs=1, compatibility_layout=True)
    return np.asarray(mapper.fit_transform(x))


def tsne(x: Array, seed: int) -> Array:
    """Embed the rows in a plane by t-SNE (van der Maaten and Hinton, 2008)."""
    return np.asarray(TSNE(perplexity=min(30, len(x) / 4), random_state=seed).fit_transform(x))


PROJECTIONS: dict[str, Callable[[Array, int], Array]] = {"PCA": pca, "UMAP": umap, "t-SNE": tsne}
