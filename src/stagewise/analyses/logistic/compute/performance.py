"""How well the fitted probabilities rank the rows, and how well they match what happened."""

import numpy as np
import pandas as pd
import scipy

from stagewise.analyses.logistic.compute.likelihood import LogisticFit
from stagewise.analyses.logistic.compute.predictors import LogisticDesign
from stagewise.data.table import Floats
from stagewise.stats.significance import ALPHA, Z_95

MOST_ROC_POINTS = 400
MOST_DATA_POINTS = 150


def scores(design: LogisticDesign, fit: LogisticFit) -> Floats:
    """The log-odds, summed so that identical rows tie exactly; a matrix product need not."""
    log_odds: Floats = (design.matrix * fit.estimates).sum(axis=1).round(10)
    return log_odds


def _tallies(values: Floats, events: Floats) -> tuple[Floats, Floats, Floats]:
    """The distinct values, rising, with the events and non-events at each."""
    distinct, index = np.unique(values, return_inverse=True)
    hits = np.bincount(index, events).astype(float)
    return distinct, hits, np.bincount(index) - hits


def auc(log_odds: Floats, events: Floats) -> dict[str, float]:
    """The area under the ROC curve, with the variance of DeLong et al. (1988)."""
    _, hits, misses = _tallies(log_odds, events)
    outranks = (misses.cumsum() - misses / 2) / misses.sum()
    outranked = 1 - (hits.cumsum() - hits / 2) / hits.sum()
    area = float(hits @ outranks / hits.sum())
    error = np.nan
    # With perfect ranking the variance is zero, which is no statement of certainty.
    if min(hits.sum(), misses.sum()) > 1 and area < 1:
        error = np.sqrt(
            sum(
                counts @ (shares - area) ** 2 / (counts.sum() - 1) / counts.sum()
                for counts, shares in [(hits, outranks), (misses, outranked)]
            )
        )
    low, high = np.clip([area - Z_95 * error, area + Z_95 * error], 0, 1)
    return {"auc": area, "auc_std_error": error, "auc_low": low, "auc_high": high}


def roc(log_odds: Floats, events: Floats) -> pd.DataFrame:
    distinct, hits, misses = (tally[::-1] for tally in _tallies(log_odds, events))
    curve = pd.DataFrame(
        {
            "threshold": np.r_[np.inf, scipy.special.expit(distinct)],
            "sensitivity": np.r_[0, hits.cumsum()] / hits.sum(),
            "specificity": 1 - np.r_[0, misses.cumsum()] / misses.sum(),
        }
    )
    if len(curve) > MOST_ROC_POINTS:
        # Evenly along the curve, which keeps its steep start when events are rare.
        travelled = (curve["sensitivity"] + 1 - curve["specificity"]).to_numpy()
        stops = np.linspace(0, travelled[-1], MOST_ROC_POINTS)
        curve = curve.iloc[np.unique(np.searchsorted(travelled, stops))]
    return curve.reset_index(drop=True)


def _bins(values: Floats) -> Floats:
    """Up to ten groups of about equal size. Equal values stay together."""
    count = int(np.clip(len(values) // 12, 3, 10))
    if len(np.unique(values)) <= count:
        return values
    cuts = np.quantile(values, np.arange(1, count) / count)
    return np.searchsorted(cuts, values).astype(float)


def _shares(bins: Floats, events: Floats, name: str, values: Floats) -> pd.DataFrame:
    """Each bin's mean value and share of events, with Wilson's interval."""
    from statsmodels.stats.proportion import proportion_confint

    _, index, n = np.unique(bins, return_inverse=True, return_counts=True)
    hits = np.bincount(index, events)
    low, high = proportion_confint(hits, n, ALPHA, method="wilson")
    return pd.DataFrame(
        {
            name: np.bincount(index, values) / n,
            "n": n,
            "events": hits.astype(int),
            "observed": hits / n,
            "conf_low": low,
            "conf_high": high,
        }
    )


def calibration(log_odds: Floats, events: Floats) -> pd.DataFrame:
    return _shares(_bins(log_odds), events, "predicted", scipy.special.expit(log_odds))


def observed(design: LogisticDesign) -> pd.DataFrame:
    """The share of events at each level, or in each bin of a numeric predictor."""
    parts = []
    for p in design.bases():
        shares = _shares(p.values if p.levels else _bins(p.values), design.events, "x", p.values)
        shares.insert(0, "predictor", p.name)
        shares.insert(1, "level", pd.Series(p.levels or None, shares.index, dtype="str"))
        parts.append(shares.assign(x=np.nan) if p.levels else shares)
    return pd.concat(parts, ignore_index=True)


def data_points(design: LogisticDesign) -> pd.DataFrame:
    """The events and non-events at each value of a numeric predictor, on a grid if many."""
    points = []
    for predictor in design.bases():
        x = predictor.values
        if predictor.levels:
            continue
        if rounded := len(np.unique(x)) > MOST_DATA_POINTS:
            spacing = np.ptp(x) / (MOST_DATA_POINTS - 1)
            x = x.min() + ((x - x.min()) / spacing).round() * spacing
        points += [
            (predictor.name, value, int(hits), int(misses), rounded)
            for value, hits, misses in zip(*_tallies(x, design.events), strict=True)
        ]
    return pd.DataFrame(points, columns=["predictor", "x", "events", "non_events", "rounded"])
