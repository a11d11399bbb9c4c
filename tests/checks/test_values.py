import numpy as np
import pytest
from numerink.reader.alphabet import CLASSES, encode
from numerink.reader.spelling import Candidate, candidates
from numerink.reader.verdicts import judge, pattern_rule, with_at_least
from sklearn.linear_model import LogisticRegression

from numerink import InputError, Status
from numerink.reader.calibration import Calibration


def judged(found, pattern=None):
    rule = pattern_rule(pattern) if pattern else None
    verdict = judge([Candidate(*item) for item in found.items()], Calibration(), 0.9, rule)
    return verdict.text, verdict.status


@pytest.mark.parametrize("text", ["007", "-1,5", "120/80", "09:45", "31.12.2026", ".5", "150.-"])
def test_a_clear_number_is_kept_as_written(text):
    assert judged({text: 0.99}) == (text, Status.OK)


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ({"": 0.99}, ("", Status.BLANK)),
        ({"?": 0.99}, ("", Status.OTHER)),
        ({"-": 0.99}, ("", Status.OTHER)),
        ({"": 0.6, "1": 0.4}, ("", Status.REVIEW)),
        ({"12": 0.8, "72": 0.2}, ("12", Status.REVIEW)),
        ({"12?": 0.99}, ("12", Status.REVIEW)),
        ({"?5": 0.99}, ("5", Status.REVIEW)),
        ({"#": 0.99}, ("", Status.REVIEW)),
        ({"2.53.5": 0.99}, ("2.53.5", Status.REVIEW)),
        ({"72,85,91": 0.99}, ("72,85,91", Status.REVIEW)),
        ({"1.234.567,89": 0.99}, ("1.234.567,89", Status.OK)),
        ({"1//2": 0.99}, ("1//2", Status.REVIEW)),
        ({"125": 0.95, "12.5": 0.05}, ("125", Status.REVIEW)),
        ({"125": 0.95, "126": 0.05}, ("125", Status.OK)),
    ],
)
def test_what_is_not_a_clear_number_says_so(found, expected):
    assert judged(found) == expected


def test_a_pattern_chooses_between_close_readings_but_forces_none():
    assert judged({"1234": 0.6, "12341": 0.4}, r"\d{5}") == ("12341", Status.OK)
    assert judged({"1234": 0.999, "12341": 0.001}, r"\d{5}") == ("1234", Status.REVIEW)
    assert judged({"1234": 0.4, "12341": 0.3, "12347": 0.3}, r"\d{5}")[1] is Status.REVIEW
    assert judged({"1,5": 0.99}, r"\d\.\d") == ("1.5", Status.OK)
    assert judged({"1": 0.6, "": 0.4}, r"\d") == ("1", Status.REVIEW)
    assert judged({"": 0.99}, r"\d{5}") == ("", Status.BLANK)
    with pytest.raises(InputError, match="no regular expression"):
        pattern_rule("(")


def test_a_reading_that_lost_a_character_gives_way():
    found = with_at_least(4, [Candidate("795", 0.8), Candidate("7915", 0.2)])
    assert found[0] == ("7915", 0.2)


def test_point_and_comma_share_their_probability():
    frames = np.full((3, CLASSES), 1e-9)
    one, point, comma, five = encode(["1.,5"])[0]
    frames[0, one], frames[1, point], frames[1, comma], frames[2, five] = 1, 0.45, 0.55, 1
    assert candidates(np.log(frames))[0] == ("1,5", pytest.approx(1))


def test_calibration_matches_logistic_regression(rng):
    log_odds = rng.normal(2, 3, 500)
    right = rng.random(500) < 1 / (1 + np.exp(0.5 - 0.6 * log_odds))
    fitted = Calibration().fitted(1 / (1 + np.exp(-log_odds)), right, pull=1e-6)
    peer = LogisticRegression(C=1e9).fit(log_odds[:, None], right)
    expected = peer.coef_.item(), peer.intercept_.item()
    assert (fitted.slope, fitted.intercept) == pytest.approx(expected, abs=0.01)
