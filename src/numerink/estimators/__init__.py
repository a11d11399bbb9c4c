"""Four classifiers, from the simplest up, and a regressor, as scikit-learn estimators."""

from numerink.errors import MissingExtraError

try:
    from numerink.estimators.nearest import NearestMean, NearestNeighbours
    from numerink.estimators.network import NetworkClassifier, NetworkRegressor
    from numerink.estimators.perceptron import Perceptron
except ModuleNotFoundError as error:
    raise MissingExtraError("estimators") from error

__all__ = [
    "NearestMean",
    "NearestNeighbours",
    "NetworkClassifier",
    "NetworkRegressor",
    "Perceptron",
]
