from types import SimpleNamespace

import numpy as np

from numerink.checks.values import value_of
from numerink.forms.combs import Comb
from numerink.forms.warp import Warp
from numerink.page import Candidate
from numerink.reader.forms.digit_boxes import writings_in


def value_from(whole, *each, inked=(True,) * 3, crossed=(False,) * 3):
    """Read three boxes with a recogniser that gives these chances."""
    comb = Comb(np.array([[x, 0, x + 30, 30.0] for x in (0, 30, 60)]), *np.array([inked, crossed]))
    answers = [[Candidate(*pair) for pair in own.items()] for own in (whole, *each)]
    reader = SimpleNamespace(recognise=lambda crops: answers[1:] if crops[1:] else answers[:1])
    picture = np.zeros((30, 90, 3), np.uint8)
    (writing,) = writings_in([comb], picture, Warp(np.eye(3), (90, 30)), reader)
    value = value_of(writing.candidates)
    return value.text + "?" * bool(value.flags)


def test_the_boxes_settle_whether_a_wall_is_a_one():
    assert value_from({"1138": 0.6, "138": 0.35}, {"1": 0.9}, {"3": 0.99}, {"8": 0.99}) == "138"


def test_crosses_and_empty_boxes_are_unused_places():
    unclear, crossed = {"8": 0.5, "?": 0.5}, (True, True, False)
    assert value_from({"9": 0.95}, unclear, unclear, {"9": 0.99}, crossed=crossed) == "9"
    assert value_from({}, unclear, unclear, unclear, crossed=(True,) * 3) == ""
    assert value_from({"49": 0.95}, unclear, {"4": 0.95}, {"9": 0.99}, crossed=crossed) == "49"
    speck = {"": 0.5, "1": 0.5}
    assert value_from({"9": 0.95}, speck, speck, {"9": 0.99}, inked=(False, False, True)) == "9"


def test_a_digit_on_which_the_two_readings_differ_is_doubted():
    assert value_from({"705": 0.97}, {"2": 0.97}, {"0": 0.99}, {"5": 0.99}).endswith("?")


def test_a_sign_or_a_point_in_a_box_of_its_own_is_kept():
    assert value_from({"-45": 0.99}, {"-": 0.9}, {"4": 0.99}, {"5": 0.99}) == "-45"
    each, inked = ({"4": 0.99}, {"": 0.99}, {"5": 0.99}), (True, False, True)
    assert value_from({"4.5": 0.99}, *each, inked=inked) == "4.5"


def test_a_point_between_two_boxes_is_doubted_if_it_may_be_a_speck():
    each, inked = ({"": 0.99}, {"6": 0.99}, {"6": 0.99}), (False, True, True)
    assert value_from({"6.6": 0.97, "66": 0.02}, *each, inked=inked).endswith("?")
