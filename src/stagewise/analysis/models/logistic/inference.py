"""The coefficients, the tests by predictor and the fit of the whole model."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr, xlogy

from stagewise.analysis.models.logistic.design import Design
from stagewise.analysis.models.logistic.likelihood import Fit
from stagewise.analysis.models.logistic.profile import Z_95, likelihood_ratio, profile_interval
from stagewise.data.table import Floats


def coefficients(design: Design, fit: Fit) -> pd.DataFrame:
    estimates = fit.estimates
    each = np.eye(len(estimates))
    errors = fit.standard_errors(each)
    low, high = np.array([profile_interval(fit, weights) for weights in each]).T
    ratios = np.array([likelihood_ratio(fit, [column]) for column in range(len(each))])
    table = pd.DataFrame(design.terms()).assign(
        method="firth" if fit.likelihood.firth else "maximum_likelihood",
        estimate=estimates,
        std_error=errors,
        z=estimates / errors,
        wald_p=2 * ndtr(-np.abs(estimates / errors)),
        wald_low=estimates - Z_95 * errors,
        wald_high=estimates + Z_95 * errors,
        lr_chisq=ratios,
        lr_p=chdtrc(1, ratios),
        profile_low=low,
        profile_high=high,
    )
    steps = np.array([np.nan, *(p.step() for p in design.predictors for _ in range(p.width))])
    with np.errstate(over="ignore"):
        table["odds_ratio"] = np.exp(estimates)
        for limit in ("wald_low", "wald_high", "profile_low", "profile_high"):
            table[f"or_{limit}"] = np.exp(table[limit])
        return table.assign(
            step=steps,
            step_odds_ratio=np.exp(steps * estimates),
            step_or_low=np.exp(steps * table["profile_low"]),
            step_or_high=np.exp(steps * table["profile_high"]),
            step_or_wald_low=np.exp(steps * table["wald_low"]),
            step_or_wald_high=np.exp(steps * table["wald_high"]),
        )


def predictor_tests(design: Design, fit: Fit) -> pd.DataFrame:
    """Each predictor dropped from the whole model, as R's drop1 does, but with its powers."""
    table = pd.DataFrame(
        {
            "predictor": base.name,
            "with_powers": len(design.family(base)) > 1,
            "df": len(design.columns(*design.family(base))),
            "lr_chisq": likelihood_ratio(fit, design.columns(*design.family(base))),
        }
        for base in design.bases()
    )
    return table.assign(lr_p=chdtrc(table["df"], table["lr_chisq"]))


def deviance_residuals(fit: Fit) -> Floats:
    signs = fit.likelihood.signs
    residuals: Floats = signs * np.sqrt(2 * np.logaddexp(0, -signs * fit.best.log_odds))
    return residuals


def fit_statistics(design: Design, fit: Fit) -> dict[str, float]:
    n, terms = design.matrix.shape
    counts = np.array([design.events.sum(), n - design.events.sum()])
    null = float(-2 * xlogy(counts, counts / n).sum())
    deviance = -2 * fit.best.log_likelihood
    ratio = likelihood_ratio(fit, design.columns(*design.predictors))
    cox_snell = -np.expm1(-ratio / n)
    of_the_maximum = {
        "aic": deviance + 2 * terms,
        "bic": deviance + np.log(n) * terms,
        "r2_mcfadden": ratio / null,
        "r2_cox_snell": cox_snell,
        "r2_nagelkerke": cox_snell / -np.expm1(-null / n),
    }
    quantiles = np.quantile(deviance_residuals(fit), [0, 0.25, 0.5, 0.75, 1])
    names = [f"residual_{name}" for name in ("min", "q1", "median", "q3", "max")]
    return {
        "events_per_term": counts.min() / (terms - 1),
        "null_deviance": null,
        "null_df": n - 1,
        "residual_deviance": deviance,
        "residual_df": n - terms,
        "log_likelihood": fit.best.log_likelihood,
        "penalised_log_likelihood": fit.best.objective if fit.likelihood.firth else np.nan,
        "lr_chisq": ratio,
        "lr_df": terms - 1,
        "lr_p": chdtrc(terms - 1, ratio),
        # These are defined at the likelihood's maximum, which Firth's estimate is not.
        **(dict.fromkeys(of_the_maximum, np.nan) if fit.likelihood.firth else of_the_maximum),
        **dict(zip(names, quantiles, strict=True)),
    }
