import numpy as np

from numerink.forms.places import in_columns


def test_a_field_that_lacks_a_digit_box_is_as_wide_as_its_column_unless_another_is_there():
    lefts = [100, 100, 100, 100, 130, 130]
    fields = np.array([[left, 50 * row, 190, 50 * row + 30] for row, left in enumerate(lefts)])
    beside_the_last = [60, 250, 128, 280]
    widened = in_columns(np.vstack([fields, beside_the_last]).astype(float), 20)
    assert widened[:, 0].tolist() == [100, 100, 100, 100, 100, 130, 60]
