"""Checks of the model: linearity of the logit, collinearity and influential rows."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
import scipy

from stagewise.analyses.logistic.compute.inference import deviance_residuals
from stagewise.analyses.logistic.compute.likelihood import LogisticFit
from stagewise.analyses.logistic.compute.predictors import LogisticDesign, Predictor
from stagewise.data.table import Column, Floats
from stagewise.result import Finding
from stagewise.stats.rows import KeptRows
from stagewise.stats.significance import ALPHA

MOST_INFLUENCE_ROWS = 500
# Rules of thumb. The events per term are from Peduzzi et al. (1996).
FEW_EVENTS = 10
HIGH_VIF = 5
HIGH_COOKS = 0.5
# A bend can single out one or two events wherever they lie, and would test as significant.
FEWEST_FOR_A_BEND = 3

_LINEARITY = "predictor check status estimate std_error z wald_p lr_chisq lr_p p_value"


def linearity(design: LogisticDesign, fit: LogisticFit) -> pd.DataFrame:
    """Box and Tidwell's x·ln x, or x² where that is undefined, added to the whole model."""
    checks = [
        {"predictor": predictor.name, **check}
        for predictor in design.bases()
        if not predictor.levels
        for check in _bends(design, fit, predictor)
    ]
    return pd.DataFrame(checks, columns=_LINEARITY.split())


def _bends(
    design: LogisticDesign, fit: LogisticFit, predictor: Predictor
) -> Iterator[dict[str, str | float]]:
    x = predictor.values
    if fit.likelihood.firth:
        yield {"check": "box_tidwell", "status": "separated"}
    elif len(np.unique(x)) == 2:
        yield {"check": "box_tidwell", "status": "two_values"}
    elif min(design.events.sum(), (1 - design.events).sum()) < FEWEST_FOR_A_BEND:
        yield {"check": "box_tidwell", "status": "few_events"}
    elif x.min() > 0:
        # Less a straight line, which the model has already, x·ln x keeps its digits far from 0.
        bend = x * np.log1p(x / x.mean() - 1) - x if x.min() > x.mean() / 2 else x * np.log(x)
        yield {"check": "box_tidwell", **_added(fit, bend)}
    else:
        yield {"check": "box_tidwell", "status": "not_positive"}
        power = 1 + sum(design.bases_of(p) == [predictor] for p in design.family(predictor))
        yield {"check": "next_power", **_added(fit, (x - x.mean()) ** power)}


def _added(fit: LogisticFit, bend: Floats) -> dict[str, str | float]:
    if (likelihood := fit.likelihood.with_column(bend)) is None:
        return {"status": "aliased"}
    # From the model without the bend, the answer is a few steps away.
    start = np.append(fit.best.position, 0)
    point, settled = likelihood.climb(start, np.eye(len(start)), steps=50)
    ratio = max(0.0, 2 * (point.log_likelihood - fit.best.log_likelihood))
    test: dict[str, str | float] = {"status": "ok"}
    if not fit.by_subject:
        p = scipy.special.chdtrc(1, ratio)
        test |= {"lr_chisq": ratio, "lr_p": p, "p_value": p}
    # If the added term separates the data, the deviance has a limit but the estimate has none.
    if settled:
        wider = LogisticFit(likelihood, point, fit.subjects)
        wald = wider.wald(wider.estimates[-1], np.eye(len(start))[-1:]).iloc[0]
        test |= {"estimate": wald.estimate, "std_error": wald.std_error}
        test = {"z": wald.statistic, "wald_p": wald.p_value, "p_value": wald.p_value} | test
    return test


def collinearity(design: LogisticDesign, fit: LogisticFit) -> pd.DataFrame:
    """Fox and Monette's (1992) GVIF: as car::vif has it, and from the unweighted design."""
    predictors = design.predictors if len(design.predictors) > 1 else ()
    table = pd.DataFrame(
        {"predictor": [p.name for p in predictors], "df": [p.width for p in predictors]}
    )
    for name, weights in [("gvif", fit.best.weights), ("design_gvif", np.ones(len(design.events)))]:
        centred = design.matrix[:, 1:] - np.average(design.matrix[:, 1:], axis=0, weights=weights)
        centred *= np.sqrt(weights)[:, None]
        triangle = np.linalg.qr(centred / np.linalg.norm(centred, axis=0)).R
        own = [[column - 1 for column in design.columns(p)] for p in predictors]
        table[name] = [
            _volume(triangle[:, columns])
            * _volume(np.delete(triangle, columns, axis=1))
            / _volume(triangle)
            for columns in own
        ]
        table[f"{name}_adjusted"] = table[name] ** (1 / (2 * table["df"]))
    return table


def _volume(columns: Floats) -> float:
    """The determinant of these columns' correlation matrix."""
    return float(np.prod(np.linalg.svd(columns, compute_uv=False) ** 2))


def influence(
    design: LogisticDesign, fit: LogisticFit, rows: KeptRows, subject: Column | None
) -> pd.DataFrame:
    """The rows with the largest Cook's distances, largest first."""
    leverage = (fit.likelihood.whitened(fit.best) ** 2).sum(axis=1)
    # The only row of its level has leverage 1 and no distance, as in R.
    room = np.where(leverage < 1 - 1e-9, 1 - leverage, np.nan)
    pearson_squared = np.exp(np.minimum(-fit.likelihood.signs * fit.best.log_odds, 600))
    distance = pearson_squared * leverage / room**2 / design.matrix.shape[1]
    # Rounded, so that identical rows stay in the file's order.
    ranked = np.argsort(-distance.astype(np.float32), kind="stable")
    # A row that stands for many cases is listed once.
    top = ranked[~pd.Series(rows.kept[ranked]).duplicated()][:MOST_INFLUENCE_ROWS]
    return pd.DataFrame(
        {
            "rank": np.arange(1, len(top) + 1),
            **({"subject": rows.ids(subject)[top]} if subject else {}),
            "source": [str(rows.table.row_place(row)) for row in rows.kept[top].tolist()],
            "event": design.events[top].astype(int),
            "probability": scipy.special.expit(fit.best.log_odds[top]),
            "deviance_residual": deviance_residuals(fit)[top],
            "leverage": leverage[top],
            "cooks_distance": distance[top],
        }
    )


def doubts(design: LogisticDesign, tables: Mapping[str, pd.DataFrame]) -> Iterator[Finding]:
    """Reports few events, derived predictors, a bent logit, collinearity and influential rows."""
    per_term = float(tables["fit"]["events_per_term"].iloc[0])
    if per_term < FEW_EVENTS:
        rarer = design.event if design.events.mean() <= 0.5 else design.non_event
        yield Finding("few_events", {"value": rarer, "per_term": per_term, "least": FEW_EVENTS})
    for derived in (p for p in design.predictors if p not in design.bases()):
        sources = tuple(base.name for base in design.bases_of(derived))
        yield Finding("derived_predictor", {"column": derived.name, "columns": sources})
    for check in tables["linearity"].itertuples():
        if check.p_value < ALPHA:
            yield Finding("bent_logit", {"column": check.predictor, "p": float(check.p_value)})
    # x and x² are collinear by construction, and are read together anyway.
    plain = [base.name for base in design.bases() if len(design.family(base)) == 1]
    inflation = tables["collinearity"]
    # Separation puts all the weight on rows at the boundary, where any predictors look collinear.
    separated = tables["fit"]["separation"].iloc[0] != "none"
    adjusted = inflation["design_gvif_adjusted" if separated else "gvif_adjusted"]
    high = inflation["predictor"].isin(plain) & (adjusted**2 > HIGH_VIF)
    if high.any():
        yield Finding(
            "collinear", {"columns": tuple(inflation["predictor"][high]), "most": HIGH_VIF}
        )
    for row in tables["influence"].head(3).itertuples():
        if row.cooks_distance > HIGH_COOKS:
            details = {"source": row.source, "distance": float(row.cooks_distance)}
            yield Finding("influential_row", details)
