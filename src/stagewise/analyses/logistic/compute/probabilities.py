"""The model in probabilities: predictions, fitted curves and average marginal effects."""

import math
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from stagewise.analyses.logistic.compute.likelihood import LogisticFit
from stagewise.analyses.logistic.compute.predictors import LogisticDesign, Predictor
from stagewise.analyses.logistic.compute.profile import profile_interval
from stagewise.analyses.logistic.settings import LogisticSettings
from stagewise.data.table import Floats
from stagewise.problems import Place
from stagewise.result import CannotAnswerError
from stagewise.stats.named_columns import asked_number, asked_points
from stagewise.stats.rows import KeptRows

_CURVE_POINTS = 61


def _wald(log_odds: ArrayLike, gradients: ArrayLike, fit: LogisticFit) -> Floats:
    """A row of two limits for each value."""
    tests = fit.wald(log_odds, np.atleast_2d(np.asarray(gradients, dtype=float)))
    return np.asarray(tests[["conf_low", "conf_high"]])


def _band(log_odds: float, limits: ArrayLike) -> dict[str, float]:
    """Intervals are formed on the log-odds, so that they stay between 0 and 1."""
    low, high = scipy.special.expit(limits)
    return {"probability": scipy.special.expit(log_odds), "conf_low": low, "conf_high": high}


def predictions(
    design: LogisticDesign, fit: LogisticFit, rows: KeptRows, settings: LogisticSettings
) -> pd.DataFrame:
    """The answers to `predict_at`. A predictor left out stands at its mean or reference."""
    by_name = {predictor.name: predictor for predictor in design.predictors}
    found = []
    for point, place in asked_points(
        rows.table, settings.predict_at, settings, [p.column for p in design.predictors]
    ):
        at = {p.name: 0.0 if p.levels else float(p.values.mean()) for p in design.bases()}
        at |= {name: _value(by_name[name], text, place) for name, text in point.items()}
        given = {p: p.as_in_data(np.array([at[p.name]])) for p in design.predictors if p.name in at}
        moved = design.following(
            {
                c: x
                for p in given
                for c, x in zip(design.columns(p), p.factor.coded(given[p])[0], strict=True)
            }
        )
        row = np.array([1, *(moved[column] for column in sorted(moved))])
        # A derived value carries the last digits of the fit that found it.
        at = {
            p.name: at.get(p.name, float(f"{row[design.columns(p)[0]]:.10g}"))
            for p in design.predictors
        }
        shown = {f"at_{p.name}": p.as_in_data(np.array([at[p.name]]))[0] for p in design.predictors}
        inside = all(p.values.min() <= at[p.name] <= p.values.max() for p in design.predictors)
        log_odds = row @ fit.estimates
        firth = fit.likelihood.firth
        limits = np.array(profile_interval(fit, row)) if firth else _wald(log_odds, row, fit)[0]
        found.append({**shown, **_band(log_odds, limits), "extrapolated": not inside})
    columns = [
        *(f"at_{name}" for name in by_name),
        "probability",
        "conf_low",
        "conf_high",
        "extrapolated",
    ]
    return pd.DataFrame(found, columns=columns)


def _value(predictor: Predictor, text: str, place: Place) -> float:
    if predictor.levels:
        level = predictor.column.level(text, place)
        if level not in predictor.levels:
            raise CannotAnswerError("level_unused", column=predictor.name, level=level)
        return predictor.levels.index(level)
    return asked_number(text, predictor.name, place)


def _averages(
    design: LogisticDesign, fit: LogisticFit, base: Predictor, values: Floats
) -> Iterator[tuple[float, Floats]]:
    """The logit of the mean probability if every row had this value, with its gradient."""
    columns = design.columns(*design.family(base))
    rest = fit.best.log_odds - design.matrix[:, columns] @ fit.estimates[columns]
    for coded in base.factor.coded(base.as_in_data(values)):
        moved = design.following(dict(zip(design.columns(base), coded, strict=True)))
        log_odds = rest + sum(fit.estimates[column] * x for column, x in moved.items())
        # Past ±30 the logit moves one for one with the rows' log-odds, which would underflow.
        beyond = max(log_odds.min() - 30, 0) + min(log_odds.max() + 30, 0)
        odds = np.exp(np.minimum(log_odds - beyond, 300))
        non_event = 1 / (1 + odds)
        event = odds * non_event
        weights = event * non_event / (event.sum() * non_event.mean())
        gradient = weights @ design.matrix
        gradient[list(moved)] = [np.sum(weights * x) for x in moved.values()]
        yield math.log(event.sum() / non_event.sum()) + beyond, gradient


def curves(design: LogisticDesign, fit: LogisticFit, unbounded: Collection[str]) -> pd.DataFrame:
    """The probability along each predictor, averaged over the others as they were observed.

    Along a number whose estimate is `unbounded`, Wald's band would span nearly 0 to 1.
    """
    found = []
    for base in design.bases():
        count = len(base.levels) or _CURVE_POINTS
        values = np.linspace(base.values.min(), base.values.max(), count)
        averages, gradients = zip(*_averages(design, fit, base, values), strict=True)
        bands = _wald(averages, gradients, fit)
        if not base.levels and base.name in unbounded:
            bands = np.full(bands.shape, np.nan)
        for index, (log_odds, limits) in enumerate(zip(averages, bands, strict=True)):
            where = {"level": base.levels[index]} if base.levels else {"x": values[index]}
            found.append({"predictor": base.name, **where, **_band(log_odds, limits)})
    return pd.DataFrame(
        found, columns=["predictor", "level", "x", "probability", "conf_low", "conf_high"]
    )


def marginal_effects(
    design: LogisticDesign, fit: LogisticFit, unbounded: Collection[str]
) -> pd.DataFrame:
    """The mean slope of the probability, or its mean difference from the reference level."""
    found: list[tuple[str, str | None, str | None, float, float]] = []
    gradients = []
    for base in design.bases():
        if base.levels:
            codes = np.arange(len(base.levels), dtype=float)
            (first, first_gradient), *others = (
                (
                    scipy.special.expit(log_odds),
                    gradient * scipy.special.expit(log_odds) * scipy.special.expit(-log_odds),
                )
                for log_odds, gradient in _averages(design, fit, base, codes)
            )
            for level, (mean, gradient) in zip(base.levels[1:], others, strict=True):
                found.append((base.name, level, base.levels[0], mean - first, 1.0))
                gradients.append(gradient - first_gradient)
        else:
            slope, gradient = _mean_slope(design, fit, base)
            found.append((base.name, None, None, slope, base.step()))
            gradients.append(gradient)
    table = pd.DataFrame(found, columns=["predictor", "level", "reference", "estimate", "step"])
    wald, steps = fit.wald(table["estimate"], np.array(gradients)), table.pop("step")
    # The delta method needs a likelihood with a peak.
    wald.loc[table["predictor"].isin(unbounded)] = np.nan
    limit = np.where(table["level"].isna(), np.inf, 1)
    table = table.assign(
        std_error=wald.std_error,
        conf_low=np.maximum(wald.conf_low, -limit),
        conf_high=np.minimum(wald.conf_high, limit),
        step=steps,
    )
    return table.assign(
        step_points=100 * steps * table["estimate"],
        step_points_low=100 * steps * table["conf_low"],
        step_points_high=100 * steps * table["conf_high"],
    )


def _mean_slope(design: LogisticDesign, fit: LogisticFit, base: Predictor) -> tuple[float, Floats]:
    # An imaginary step gives each column's derivative, with no digits lost to a subtraction.
    moved = design.following({design.columns(base)[0]: base.values + 1e-30j})
    columns, rates = list(moved), np.column_stack([x.imag / 1e-30 for x in moved.values()])
    slopes = fit.best.weights * (rates @ fit.estimates[columns])
    gradient = (slopes * -np.tanh(fit.best.log_odds / 2)) @ design.matrix
    gradient[columns] += fit.best.weights @ rates
    return float(slopes.mean()), gradient / len(slopes)
