"""Networks that name one digit: training, evaluation and prediction."""

from numerink.digits.classifier import Classifier, Prediction, load_classifier
from numerink.digits.doubts import Doubt
from numerink.digits.evaluation import Evaluation, evaluate
from numerink.digits.training import Training, prepare_training

__all__ = [
    "Classifier", "Doubt", "Evaluation", "Prediction", "Training", "evaluate", "load_classifier",
    "prepare_training",
]  # fmt: skip
