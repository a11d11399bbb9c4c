import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from numerink.page import Candidate
from numerink.reader.calibration import Calibration


def test_the_line_is_that_of_logistic_regression(rng):
    log_odds = rng.normal(2, 3, 500)
    right = rng.random(500) < 1 / (1 + np.exp(0.5 - 0.6 * log_odds))
    fitted = Calibration().fitted(1 / (1 + np.exp(-log_odds)), right, pull=1e-6)
    peer = LogisticRegression(C=1e9).fit(log_odds[:, None], right)
    expected = peer.coef_.item(), peer.intercept_.item()
    assert (fitted.slope, fitted.intercept) == pytest.approx(expected, abs=0.01)

    best, _ = fitted.applied([Candidate("1", 0.8), Candidate("7", 0.2)])
    assert best.probability == pytest.approx(peer.predict_proba([[np.log(4)]])[0, 1], abs=0.01)


@given(
    st.lists(st.floats(1e-4, 1), min_size=1, max_size=6, unique=True),
    st.floats(0.3, 2),
    st.floats(-2, 2),
)
def test_calibrated_candidates_keep_their_order_and_add_up_to_at_most_one(
    weights, slope, intercept
):
    given = [
        Candidate(str(n), w / sum(weights)) for n, w in enumerate(sorted(weights, reverse=True))
    ]
    calibrated = Calibration(slope, intercept).applied(given)
    assert [text for text, _ in calibrated] == [text for text, _ in given]
    assert sum(probability for _, probability in calibrated) <= 1
