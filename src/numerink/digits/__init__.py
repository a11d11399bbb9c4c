"""Networks that name one digit, or answer for one row: training, evaluation and prediction."""

from numerink.digits.classifier import Classifier, Prediction
from numerink.digits.doubts import Doubt
from numerink.digits.evaluation import Evaluation, RegressionEvaluation, evaluate
from numerink.digits.loading import Predictor, load_classifier, load_data_for, load_predictor
from numerink.digits.regressor import Regressor
from numerink.digits.tasks import Task
from numerink.digits.training import Training, prepare_training

__all__ = [
    "Classifier", "Doubt", "Evaluation", "Prediction", "Predictor", "RegressionEvaluation",
    "Regressor", "Task", "Training", "evaluate", "load_classifier", "load_data_for",
    "load_predictor", "prepare_training",
]  # fmt: skip
