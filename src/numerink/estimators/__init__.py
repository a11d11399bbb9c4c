"""Four classifiers, from the simplest up, as scikit-learn estimators."""

from numerink.estimators.nearest import NearestMean, NearestNeighbours
from numerink.estimators.network import NetworkClassifier
from numerink.estimators.perceptron import Perceptron

__all__ = ["NearestMean", "NearestNeighbours", "NetworkClassifier", "Perceptron"]
