"""The coefficients, the tests by predictor and the fit of the whole model."""

import numpy as np
import pandas as pd
import scipy

from stagewise.analyses.logistic.compute.likelihood import LogisticFit
from stagewise.analyses.logistic.compute.predictors import LogisticDesign
from stagewise.analyses.logistic.compute.profile import likelihood_ratio, profile_interval
from stagewise.data.table import Floats


def _test(fit: LogisticFit, columns: list[int]) -> dict[str, float]:
    """The test that the documents quote, after the likelihood ratio, which needs independence."""
    if fit.by_subject:
        return {"lr_chisq": np.nan, "lr_p": np.nan} | fit.robust_test(columns)
    if (key := tuple(columns)) not in fit.ratios:
        fit.ratios[key] = likelihood_ratio(fit, columns)
    ratio = fit.ratios[key]
    p = float(scipy.special.chdtrc(len(columns), ratio))
    quoted = {"df": len(columns), "error_df": np.nan, "statistic": ratio, "p_value": p}
    return {"lr_chisq": ratio, "lr_p": p} | quoted


def coefficients(design: LogisticDesign, fit: LogisticFit) -> pd.DataFrame:
    estimates = fit.estimates
    each = np.eye(len(estimates))
    wald = fit.wald(estimates, each)
    tests = pd.DataFrame([_test(fit, [column]) for column in range(len(each))])
    if fit.by_subject:
        profile, limits = np.full((2, len(each)), np.nan), (wald.conf_low, wald.conf_high)
    else:
        profile = np.array([profile_interval(fit, weights) for weights in each]).T
        limits = (profile[0], profile[1])
    method = "firth" if fit.likelihood.firth else "maximum_likelihood"
    table = pd.DataFrame(design.terms()).assign(
        method="cluster_robust" if fit.by_subject else method,
        estimate=estimates,
        std_error=wald.std_error,
        z=wald.statistic,
        wald_p=wald.p_value,
        wald_low=wald.conf_low,
        wald_high=wald.conf_high,
        lr_chisq=tests.lr_chisq,
        lr_p=tests.lr_p,
        profile_low=profile[0],
        profile_high=profile[1],
    )
    steps = np.array([np.nan, *(p.step() for p in design.predictors for _ in range(p.width))])
    with np.errstate(over="ignore"):
        table["odds_ratio"] = np.exp(estimates)
        for limit in ("wald_low", "wald_high", "profile_low", "profile_high"):
            table[f"or_{limit}"] = np.exp(table[limit])
        return table.assign(
            step=steps,
            step_odds_ratio=np.exp(steps * estimates),
            step_or_low=np.exp(steps * limits[0]),
            step_or_high=np.exp(steps * limits[1]),
            step_or_wald_low=np.exp(steps * table["wald_low"]),
            step_or_wald_high=np.exp(steps * table["wald_high"]),
            error_df=tests.error_df,
            p_value=tests.p_value,
            conf_low=limits[0],
            conf_high=limits[1],
            or_low=np.exp(limits[0]),
            or_high=np.exp(limits[1]),
        )


def predictor_tests(design: LogisticDesign, fit: LogisticFit) -> pd.DataFrame:
    """Each predictor dropped from the whole model, as R's drop1 does, but with its family."""
    return pd.DataFrame(
        {
            "predictor": base.name,
            "with_powers": len(design.family(base)) > 1,
            "df": len(design.columns(*design.family(base))),
            **_test(fit, design.columns(*design.family(base))),
        }
        for base in design.bases()
    )


def deviance_residuals(fit: LogisticFit) -> Floats:
    signs = fit.likelihood.signs
    residuals: Floats = signs * np.sqrt(2 * np.logaddexp(0, -signs * fit.best.log_odds))
    return residuals


def _rarer_cases(design: LogisticDesign, fit: LogisticFit) -> int:
    """Those with the rarer outcome: rows or, where they repeat, subjects."""
    who = np.arange(len(design.events)) if fit.subjects is None else fit.subjects
    return min(
        int(np.count_nonzero(np.bincount(who, own))) for own in (design.events, 1 - design.events)
    )


def fit_statistics(design: LogisticDesign, fit: LogisticFit) -> dict[str, float]:
    n, terms = design.matrix.shape
    counts = np.array([design.events.sum(), n - design.events.sum()])
    null = float(-2 * scipy.special.xlogy(counts, counts / n).sum())
    deviance = -2 * fit.best.log_likelihood
    test = _test(fit, design.columns(*design.predictors))
    ratio = test["lr_chisq"]
    cox_snell = -np.expm1(-ratio / n)
    of_the_maximum = {
        "aic": deviance + 2 * terms,
        "bic": deviance + np.log(n) * terms,
        "r2_mcfadden": ratio / null,
        "r2_cox_snell": cox_snell,
        "r2_nagelkerke": cox_snell / -np.expm1(-null / n),
    }
    undefined = fit.likelihood.firth or fit.by_subject
    quantiles = np.quantile(deviance_residuals(fit), [0, 0.25, 0.5, 0.75, 1])
    names = [f"residual_{name}" for name in ("min", "q1", "median", "q3", "max")]
    return {
        "events_per_term": _rarer_cases(design, fit) / (terms - 1),
        "null_deviance": null,
        "null_df": n - 1,
        "residual_deviance": deviance,
        "residual_df": n - terms,
        "log_likelihood": fit.best.log_likelihood,
        "penalised_log_likelihood": fit.best.objective if fit.likelihood.firth else np.nan,
        "lr_chisq": ratio,
        "lr_df": terms - 1,
        "lr_p": test["lr_p"],
        # These need the maximum, which Firth's estimate is not, of independent rows' likelihood.
        **(dict.fromkeys(of_the_maximum, np.nan) if undefined else of_the_maximum),
        **dict(zip(names, quantiles, strict=True)),
        **{name: test[name] for name in ("error_df", "statistic", "p_value")},
    }
