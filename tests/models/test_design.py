"""The design matrix. R's are from model.matrix() of the same formula."""

import numpy as np
import pytest

from stagewise.stats.design import Categorical, Formula, Numeric

DOSE, ARM = Numeric("dose"), Categorical("arm", ("a", "b", "c"))
FORMULA = Formula.of(DOSE, Numeric("dose", power=2), ARM, (DOSE, ARM))


def test_terms_are_coded_and_named_as_in_r():
    # model.matrix(~ dose + I(dose^2) + arm + dose:arm)
    assert FORMULA.matrix({"dose": [2, 3, 4], "arm": ["c", "a", "b"]}).tolist() == [
        [1, 2, 4, 0, 1, 0, 2],
        [1, 3, 9, 0, 0, 0, 0],
        [1, 4, 16, 1, 0, 4, 0],
    ]
    assert FORMULA.names[3:] == ["armb", "armc", "dose:armb", "dose:armc"]
    assert FORMULA.columns(ARM, (DOSE, ARM)) == [3, 4, 5, 6]


def test_a_factor_left_out_of_a_prediction_is_averaged_over():
    every_arm = FORMULA.matrix({"dose": [3, 3, 3], "arm": ARM.levels})
    np.testing.assert_allclose(FORMULA.at({"dose": [3]})[0], every_arm.mean(axis=0))


def test_an_unknown_level_is_never_taken_for_the_reference():
    with pytest.raises(ValueError, match="arm"):
        FORMULA.at({"arm": ["d"]})
