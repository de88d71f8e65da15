import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stagewise.plots.labels import spread


def test_labels_move_only_where_they_collide():
    assert spread([9, 5, 5], 2, 0, 10) == pytest.approx([9, 4, 6])


@given(st.lists(st.floats(-5, 15), min_size=1, max_size=11))
def test_labels_keep_their_order_their_gap_and_their_bounds(wanted):
    placed = np.array(spread(wanted, 1, 0, 10))[np.argsort(wanted, kind="stable")]
    assert (np.diff(placed) > 1 - 1e-9).all()
    assert -1e-9 < placed[0] <= placed[-1] < 10 + 1e-9
