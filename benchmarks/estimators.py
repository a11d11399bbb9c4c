"""Score the network estimators beside scikit-learn's MLPs, on the data sets that it bundles."""

import warnings

from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import RepeatedKFold, cross_val_score
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from numerink.estimators import NetworkClassifier, NetworkRegressor


def score(estimator, name):
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    folds = RepeatedKFold(n_splits=5, n_repeats=2, random_state=0)
    return cross_val_score(make_pipeline(StandardScaler(), estimator), x, y, cv=folds).mean()


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    classifiers = NetworkClassifier(random_state=0), MLPClassifier(random_state=0)
    for name in "iris", "wine", "breast_cancer", "digits":
        print(name, *(f"{score(estimator, name):.1%}" for estimator in classifiers))
    # Ours scales its targets, so the MLP gets the same help.
    scaled = TransformedTargetRegressor(MLPRegressor(random_state=0), transformer=StandardScaler())
    regressors = NetworkRegressor(random_state=0), scaled
    print("diabetes", *(f"{score(estimator, 'diabetes'):.3f}" for estimator in regressors))
