"""Hierarchical entry: nested models from the mean upwards, and the choice among them."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from stagewise.stats.least_squares import FULL_LEVERAGE, LinearFit, compare
from stagewise.stats.significance import ALPHA


def choose_step(fits: Sequence[LinearFit], *, look_ahead: bool = True) -> int:
    """Chooses a fit: goes up while the next step is significant, or the next two together.

    Without the look-ahead, a U shape would end at the mean and an S shape at the line.
    """
    step = 0
    while True:
        reachable = fits[step + 1 : step + (3 if look_ahead else 2)]
        better = [_improves(fits[step], larger) for larger in reachable]
        if not any(better):
            return step
        step += 1 + better.index(True)


def chosen_p(p_value: float, degree: int, max_degree: int) -> float:
    """The model's p, allowing for its degree having been chosen from the data.

    This is Bonferroni's rule with unequal shares of α: half for the line, a quarter for degree 2,
    and so on, with what is left for the highest. It holds however the degree was chosen.
    """
    return float(np.minimum(p_value * 2 ** min(degree, max_degree - 1), 1))


def _improves(smaller: LinearFit, larger: LinearFit) -> bool:
    return larger.ss == 0 < smaller.ss or compare(smaller, larger)["p_value"] < ALPHA


def steps(fits: Sequence[LinearFit], selected: int | None = None) -> pd.DataFrame:
    """What each fit adds to the one before: against its own error, the last's and the chosen's."""
    rows = []
    for step in range(1, len(fits)):
        before, model = fits[step - 1], fits[step]
        gain = compare(before, model)
        row = fit_statistics(model) | {"r_squared_change": gain["sum_sq"] / fits[0].total_ss} | gain
        errors = {"full": fits[-1]}
        if selected is not None:
            errors["selected"] = fits[selected]
        for name, error in errors.items():
            test = compare(before, model, error)
            for key in ("error_df", "statistic", "p_value"):
                row[f"{key}_{name}"] = test[key] if error.df <= model.df else math.nan
        rows.append(row)
    return pd.DataFrame(rows)


def two_term_tests(fits: Sequence[LinearFit]) -> pd.DataFrame:
    """Tests each two powers entered together. `fits` stand at the index of their degree."""
    rows = []
    for degree in range(len(fits) - 2):
        gain = compare(fits[degree], fits[degree + 2])
        change = {"r_squared_change": gain["sum_sq"] / fits[0].total_ss}
        rows.append({"from_degree": degree, "to_degree": degree + 2} | change | gain)
    return pd.DataFrame(rows)


def fit_statistics(model: LinearFit) -> dict[str, float]:
    """R², its cross-validated form, AIC and BIC. As in R, the variance counts as a parameter."""
    n, parameters = len(model.outcome), len(model.terms) + 1
    has_likelihood = model.ss and not model.by_subject
    deviance = n * (math.log(2 * math.pi * model.ss / n) + 1) if has_likelihood else math.nan
    # Each row is predicted from all the others, so no folds are drawn by chance.
    cross_validated = float(1 - np.sum(model.left_out**2) / model.total_ss)
    return {
        "r_squared": model.r_squared,
        "adj_r_squared": 1 - (1 - model.r_squared) * (n - 1) / model.df,
        "cv_r_squared": cross_validated,
        "cv_gap": model.r_squared - cross_validated,
        "residual_sd": math.sqrt(model.ms),
        "aic": deviance + 2 * parameters,
        "bic": deviance + math.log(n) * parameters,
    }


def observations(model: LinearFit, sources: Sequence[str]) -> pd.DataFrame:
    """Each row's fit and influence, as R's `rstandard`, `hatvalues` and `cooks.distance`."""
    free = np.where(model.leverage > FULL_LEVERAGE, np.nan, 1 - model.leverage)
    standardised = model.residuals / np.sqrt((model.ms or math.nan) * free)
    return pd.DataFrame(
        {
            "source": sources,
            "observed": model.outcome,
            "fitted": model.fitted,
            "residual": model.residuals,
            "std_residual": standardised,
            "leverage": model.leverage,
            "cooks_distance": standardised**2 * model.leverage / (free * len(model.terms)),
        }
    )
