import numpy as np
import pytest
from drawing import written

from numerink.numbers import UPSIDE_DOWN
from numerink.reader.decoding import decoded
from numerink.reader.orientation import SAMPLE, uprightness_of
from numerink.vision.boxes import COLUMNS


@pytest.mark.parametrize(("upside_down", "chance"), [(0.1, 1), (0.44, 0.8), (0.99, 0.5)])
def test_a_strip_that_looks_upside_down_keeps_its_text_but_is_doubted(upside_down, chance):
    logits = np.log([[1e-9, 1, upside_down / (1 - upside_down)]])
    assert decoded(logits, "7" + UPSIDE_DOWN, 1) == [("7", pytest.approx(chance))]


@pytest.mark.parametrize("sign", [1, -1])
def test_the_digits_tell_which_way_is_up_where_the_longest_pieces_do_not(sign):
    picture = np.full((200, 400, 3), 255, np.uint8)
    picture[:70, :130] = written("2537", (130, 70), (18, 10), 36)[::sign, ::sign, None]
    boxes = np.zeros((SAMPLE + 3, COLUMNS))
    boxes[:, :4] = [(200, 150, 200, 6)] * SAMPLE + [(65, 35, 96, 32)] * 3
    assert sign * uprightness_of(picture, boxes) > 0.6
