import numpy as np

from numerink.vision.strips import closed_up


def test_closing_up_a_gap_keeps_a_point_below_the_digits():
    strip = np.zeros((32, 70), np.float32)
    strip[5:26, 4:12] = strip[5:26, 58:66] = strip[28:30, 30:32] = 1
    closed = closed_up(strip)
    assert closed.shape[1] < 40
    assert closed.sum() == strip.sum()
