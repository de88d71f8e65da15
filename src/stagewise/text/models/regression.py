"""What the wording of `trend` and `polynomial` shares: coefficients and their digits."""

import math
from typing import Any

from stagewise.spec.model import Form
from stagewise.text.language import Language
from stagewise.text.models.scales import Scale, interval, three_digits_of

_COEFFICIENT_DIGITS = 4


def coefficient(value: float, say: Language) -> str:
    """Writes a coefficient with extra digits, since powers of x magnify the rounding."""
    if not 1e-4 <= abs(value) < 1e7:
        if not math.isfinite(value) or value == 0:
            return say.number(value)
        mantissa, exponent = f"{value:.{_COEFFICIENT_DIGITS - 1}e}".split("e")
        return f"{say.number(float(mantissa), _COEFFICIENT_DIGITS - 1)}e{say.number(int(exponent))}"
    return say.number(value, max(0, _COEFFICIENT_DIGITS - 1 - math.floor(math.log10(abs(value)))))


def coefficient_cells(row: Any, say: Language) -> list[str]:
    """A coefficient's cells under `coefficient_header`."""
    return [
        coefficient(row.estimate, say),
        coefficient(row.std_error, say),
        interval(row.conf_low, row.conf_high, say, lambda end: coefficient(end, say)),
        say.number(row.statistic, 2),
        say.p(row.p_value),
    ]


def coefficient_header(say: Language) -> list[str]:
    return ["B", "SE", say("95% CI"), "t", "p"]


def slope_scale(row: Any, say: Language, form: Form) -> Scale:
    """The digits for an estimate and its interval: two of the standard error."""
    spread = 10 * row.std_error or abs(row.estimate)
    return three_digits_of(spread, say, "time" if form == "time" else "plain")


def outcome_scale(model: Any, say: Language, form: Form) -> Scale:
    """The digits for the outcome's values, from the row of a table `model`."""
    return three_digits_of(3 * math.sqrt(model.total_sum_sq / (model.n - 1)), say, form)
