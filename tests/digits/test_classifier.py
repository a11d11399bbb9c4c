import cv2
import numpy as np
import pytest
from drawing import FAULTS, written
from PIL import Image

from numerink import InputError
from numerink.basics.inference import inference, read_image, read_weights_biases
from numerink.digits import Doubt, evaluate, load_classifier
from numerink.digits.classifier import SHIPPED
from numerink.files.datasets import load_data
from numerink.vision.ink import cropped


@pytest.fixture(scope="module")
def shipped():
    return load_classifier()


@pytest.mark.parametrize("fault", FAULTS)
def test_digits_are_named_despite(fault, shipped):
    digits = "023456789"
    assert "".join(str(shipped.predict(FAULTS[fault](written(d)))) for d in digits) == digits


@pytest.mark.parametrize("fault", FAULTS)
def test_paper_without_ink_is_blank(fault, shipped):
    assert shipped.predict(FAULTS[fault](written(""))) is None


@pytest.mark.parametrize("shape", [(1, 1), (1, 50), (50, 1), (3, 3000), (2, 2)])
def test_a_sliver_is_blank(shape, shipped):
    assert shipped.predict(np.full(shape, 200, np.uint8)) is None


def test_noise_is_blank(shipped, rng):
    assert shipped.predict(rng.integers(0, 256, (200, 200), np.uint8)) is None


SEVEN, FOUR = [[(0, 0), (6, 0), (2, 10)]], [[(5, 10), (5, 0), (0, 7), (7, 7)]]


def drawn(paths, scale, pen, margin):
    picture = np.full((10 * scale + 2 * margin + 1, 7 * scale + 2 * margin + 1), 255, np.uint8)
    return cv2.polylines(picture, [np.array(p) * scale + margin for p in paths], False, 0, pen)


@pytest.mark.parametrize(("paths", "digit"), [(SEVEN, "7"), (FOUR, "4")])
@pytest.mark.parametrize(
    ("scale", "pen", "margin"),
    [(100, 1, 300), (20, 30, 40), (20, 4, 1), (6, 3, 1500)],
    ids=["hairline", "fat", "cropped tight", "small on a large sheet"],
)
def test_any_pen_at_any_size(paths, digit, scale, pen, margin, shipped):
    assert shipped.predict(drawn(paths, scale, pen, margin)).label == digit


def test_ink_that_exists_only_in_alpha(shipped):
    picture = Image.new("RGBA", (400, 300))
    picture.putalpha(Image.fromarray(written("3", ink=255, paper=0)))
    assert str(shipped.predict(picture)) == "3"


@pytest.mark.parametrize("text", ["#", "10", "47"])
def test_what_is_not_one_digit_is_doubtful(text, shipped):
    assert str(shipped.predict(written(text))).endswith("?")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_printed_1_with_a_long_flag_is_a_1(fault, shipped):
    assert str(shipped.predict(FAULTS[fault](written("1")))) == "1"


@pytest.mark.parametrize(
    ("at", "height"),
    [((1000, 500), 120), ((230, 150), 70), ((150, 180), 120)],
    ids=["far off", "smaller", "just below"],
)
def test_a_second_digit_is_never_passed_over(at, height, shipped):
    first, second = written("3", (1400, 900)), written("5", (1400, 900), at, height)
    assert not shipped.predict(first).doubts
    assert Doubt.SEVERAL in shipped.predict(np.minimum(first, second)).doubts


def test_a_speck_is_no_second_digit(shipped):
    assert str(shipped.predict(cv2.circle(written("3"), (320, 60), 5, 30, -1))) == "3"


def test_digits_that_touch_are_seldom_named_as_one(shipped):
    digits = load_data("sample").test.inputs[:120]
    inks = [cropped(digit / np.float32(255)) for digit in digits]
    inks = [cv2.resize(ink, (60 * ink.shape[1] // len(ink), 60)) for ink in inks]

    def answers(glyphs):
        pictures = [np.uint8(255 - 255 * np.pad(glyph, 20)) for glyph in glyphs]
        return [shipped.predict(picture) for picture in pictures]

    pairs = answers(
        np.hstack([a[:, :-3], b[:, 3:]]) for a, b in zip(inks[::2], inks[1::2], strict=True)
    )
    assert sum(not answer.is_doubtful for answer in pairs) <= 3
    assert sum(answer.is_doubtful for answer in answers(inks[:60])) <= 2


def test_text_weights_score_as_the_plain_version_does(examples):
    prediction = load_classifier(examples / "weights_biases.txt").predict(examples / "image.txt")
    weights, biases = read_weights_biases(examples / "weights_biases.txt")
    expected = inference(read_image(examples / "image.txt"), weights, biases)
    assert prediction.label == "4"
    np.testing.assert_allclose(prediction.scores, expected, atol=1e-9)


def test_a_text_image_of_the_wrong_size_is_refused(shipped, tmp_path):
    (tmp_path / "short.txt").write_text("0,1," * 300 + "1")
    with pytest.raises(InputError, match="601 values but the model takes 784"):
        shipped.predict(tmp_path / "short.txt")


def test_the_shipped_classifier_is_small():
    assert SHIPPED.stat().st_size <= 500_000


def test_accuracy_on_other_peoples_handwriting(shipped, real_data):
    assert evaluate(shipped, load_data(real_data / "digits/chars74k.npz").train).accuracy >= 0.97
    assert evaluate(shipped, load_data(real_data / "mnist").test).accuracy >= 0.994


def test_the_course_network_scores_its_known_accuracy(real_data):
    classifier = load_classifier(real_data / "course/inference")
    accuracy = evaluate(classifier, load_data(real_data / "mnist").test).accuracy
    assert round(accuracy, 3) == 0.909


def test_the_desk_round_a_page_of_writing_is_no_zero(shipped, examples):
    assert Doubt.SEVERAL in shipped.predict(examples / "notes.jpg").doubts
