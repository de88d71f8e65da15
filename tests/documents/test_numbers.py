import datetime
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stagewise.text.language import language
from stagewise.text.loads import Loads
from stagewise.text.symbols import runs

say = language()


@pytest.mark.parametrize(
    ("p", "text"),
    [
        (1.0, "> .999"),
        (4e-7, "< .001"),
        (0.0014, ".001"),
        (0.0496, ".0496"),
        (0.04996, ".04996"),
        (0.05, ".050"),
    ],
)
def test_p_values(p, text):
    assert say.p(p).replace("\xa0", " ") == text


@given(st.floats(0.001, 0.999))
def test_rounding_never_carries_p_across_five_percent(p):
    assert (float(say.p(p)) < 0.05) == (p < 0.05) or abs(p - 0.05) < 1e-8


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [(-0.0004, 2, "0.00"), (2.5, 0, "3"), (2.675, 2, "2.68"), (-1.25, 1, "−1.3"), (None, 1, "–")],
)
def test_numbers_round_as_on_paper(value, decimals, text):
    assert say.number(value, decimals) == text


@given(st.floats(0.5, 12))
def test_a_pace_is_the_nearest_whole_second(speed):
    minutes, seconds = re.fullmatch(r"(\d+):([0-5]\d)", Loads("min/km", say).number(speed)).groups()
    assert abs(60 * int(minutes) + int(seconds) - 1000 / speed) <= 0.5


@pytest.mark.parametrize(
    ("code", "number", "date"),
    [
        ("en", "2.50", "3 April 2026"),
        ("de", "2,50", "3. April 2026"),
        ("nb", "2,50", "3. april 2026"),
    ],
)
def test_each_language_has_its_decimals_and_dates(code, number, date):
    assert language(code).number(2.5, 2) == number
    assert language(code).date(datetime.date(2026, 4, 3)) == date


def test_only_symbols_are_italic():
    found = runs("Group B rose by 3 W, t(11) = 2.20, p < .05, R² = .40.")
    assert [text for text, italic in found if italic] == ["t", "p", "R"]


@pytest.mark.parametrize(
    ("seconds", "text"), [(66.5, "1:06,5"), (59.9, "0:59,9"), (70, "1:10"), (119.753, "2:00")]
)
def test_a_timed_stage_keeps_its_tenths(seconds, text):
    assert Loads("min/100m", language("de")).stage(100 / seconds) == text
