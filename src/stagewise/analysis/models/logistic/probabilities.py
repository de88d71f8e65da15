"""The model in probabilities: predictions, fitted curves and average marginal effects."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit

from stagewise.analysis.models.logistic.design import Design, Predictor
from stagewise.analysis.models.logistic.likelihood import Fit
from stagewise.analysis.models.logistic.profile import Z_95
from stagewise.analysis.models.rows import Rows
from stagewise.analysis.result import CannotAnswerError
from stagewise.data.table import Floats
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.models import LogisticSettings

_CURVE_POINTS = 61


def _band(log_odds: float, gradient: Floats, fit: Fit) -> dict[str, float]:
    """Wald's interval on the log-odds scale, so that it stays between 0 and 1."""
    half = Z_95 * fit.standard_errors(gradient[None])[0]
    low, high = expit([log_odds - half, log_odds + half])
    return {"probability": expit(log_odds), "conf_low": low, "conf_high": high}


def predictions(design: Design, fit: Fit, rows: Rows, settings: LogisticSettings) -> pd.DataFrame:
    """A predictor that a point leaves out stands at its mean, or at its reference level."""
    by_name = {predictor.name: predictor for predictor in design.predictors}
    found = []
    for number, point in enumerate(settings.predict_at):
        place = settings.place("predict_at", number)
        at = {p.name: 0.0 if p.levels else float(p.values.mean()) for p in design.bases()}
        for name, text in point.items():
            predictor = by_name.get(rows.table.column(name, place).name)
            if predictor is None:
                message = f"'{name}' is not among `predictors`. Add it there, or remove it here."
                raise InputError(Problem(place, message))
            at[predictor.name] = _value(predictor, text, place)
        at = {p.name: at.get(p.name, at[p.base] ** p.power) for p in design.predictors}
        row = np.hstack([1, *(p.coded(np.array([at[p.name]]))[0] for p in design.predictors)])
        shown = {
            f"at_{p.name}": p.levels[int(at[p.name])] if p.levels else at[p.name]
            for p in design.predictors
        }
        inside = all(p.values.min() <= at[p.name] <= p.values.max() for p in design.predictors)
        found.append({**shown, **_band(row @ fit.estimates, row, fit), "extrapolated": not inside})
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
    value = float(pd.to_numeric(text, errors="coerce"))
    if not math.isfinite(value):
        message = f"'{text}' is no value of '{predictor.name}'. Give a number, such as 4.5."
        raise InputError(Problem(place, message))
    return value


def _averages(
    design: Design, fit: Fit, base: Predictor, values: Floats
) -> Iterator[tuple[float, Floats]]:
    """The mean probability if every row had this value of `base`, with its gradient."""
    family = design.family(base)
    columns = design.columns(*family)
    own = fit.estimates[columns]
    rest = fit.best.log_odds - design.matrix[:, columns] @ own
    for coded in np.hstack([member.coded(values**member.power) for member in family]):
        # Past ±30 the probability is 0 or 1 to any eye, and its logit would be lost.
        probabilities = expit(np.clip(rest + coded @ own, -30, 30))
        weights = probabilities * (1 - probabilities)
        gradient = weights @ design.matrix / len(weights)
        gradient[columns] = weights.mean() * coded
        yield float(probabilities.mean()), gradient


def curves(design: Design, fit: Fit) -> pd.DataFrame:
    """The probability along each predictor, averaged over the others as they were observed."""
    found = []
    for base in design.bases():
        count = len(base.levels) or _CURVE_POINTS
        values = np.linspace(base.values.min(), base.values.max(), count)
        for index, (mean, gradient) in enumerate(_averages(design, fit, base, values)):
            where = {"level": base.levels[index]} if base.levels else {"x": values[index]}
            band = _band(math.log(mean / (1 - mean)), gradient / (mean * (1 - mean)), fit)
            found.append({"predictor": base.name, **where, **band})
    return pd.DataFrame(
        found, columns=["predictor", "level", "x", "probability", "conf_low", "conf_high"]
    )


def marginal_effects(design: Design, fit: Fit) -> pd.DataFrame:
    """The mean slope of the probability, or its mean difference from the reference level."""
    found: list[tuple[str, str | None, str | None, float, float]] = []
    gradients = []
    for base in design.bases():
        if base.levels:
            codes = np.arange(len(base.levels), dtype=float)
            (first, first_gradient), *others = _averages(design, fit, base, codes)
            for level, (mean, gradient) in zip(base.levels[1:], others, strict=True):
                found.append((base.name, level, base.levels[0], mean - first, 1.0))
                gradients.append(gradient - first_gradient)
        else:
            slope, gradient = _mean_slope(design, fit, base)
            found.append((base.name, None, None, slope, base.step()))
            gradients.append(gradient)
    table = pd.DataFrame(found, columns=["predictor", "level", "reference", "estimate", "step"])
    errors, steps = fit.standard_errors(np.array(gradients)), table.pop("step")
    limit = np.where(table["level"].isna(), np.inf, 1)
    table = table.assign(
        std_error=errors,
        conf_low=np.maximum(table["estimate"] - Z_95 * errors, -limit),
        conf_high=np.minimum(table["estimate"] + Z_95 * errors, limit),
        step=steps,
    )
    return table.assign(
        step_points=100 * steps * table["estimate"],
        step_points_low=100 * steps * table["conf_low"],
        step_points_high=100 * steps * table["conf_high"],
    )


def _mean_slope(design: Design, fit: Fit, base: Predictor) -> tuple[float, Floats]:
    family = design.family(base)
    columns = design.columns(*family)
    rates = np.column_stack([m.power * base.values ** (m.power - 1) for m in family])
    slopes = fit.best.weights * (rates @ fit.estimates[columns])
    gradient = (slopes * -np.tanh(fit.best.log_odds / 2)) @ design.matrix
    gradient[columns] += fit.best.weights @ rates
    return float(slopes.mean()), gradient / len(slopes)
