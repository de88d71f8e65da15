"""Puts the parts of `kind: trend` together."""

from collections.abc import Collection
from pathlib import Path

from stagewise.analyses.trend import compute, figures, wording
from stagewise.analyses.trend.compute.scores import score_levels
from stagewise.analyses.trend.settings import TrendSettings
from stagewise.data.table import Table
from stagewise.models.kind import ModelKind
from stagewise.models.reproduce import CURVE_TABLES, Redo, Tables, r_degrees
from stagewise.result import Result
from stagewise.text.r_source import literal, string, vector

_HERE = Path(__file__).parent


def _redo(tables: Tables) -> Redo:
    return _repeated(tables) if "mixed_model" in tables else _independent(tables)


def _repeated(tables: Tables) -> Redo:
    covariance, baseline = tables["mixed_model"][["covariance", "baseline"]].iloc[0]
    mixed = ["mixed_tests", "mixed_means", "changes", "change_tests", "pairs", "covariates"]
    return Redo(
        _HERE / "repeated.R",
        [*mixed, "group_differences", "group_tests", "anova", "sphericity"],
        ["over_time"],
        ["lmerTest" if covariance == "random_intercept" else "mmrm", "emmeans", "car"],
        {"covariance": string(covariance), "adjusted": literal(isinstance(baseline, str))},
        ["time"],
    )


def _independent(tables: Tables) -> Redo:
    measured = [] if "imputations" in tables else ["levels", "anova", "components", *CURVE_TABLES]
    arguments = {"scores": vector(tables["levels"]["score"].tolist())} | r_degrees(tables)
    shared = ["over_time", "power_curve"]
    return Redo(_HERE / "independent.R", ["totals", *measured], shared, arguments=arguments)


def _with_scores(
    result: Result[TrendSettings], table: Table, renamed: Collection[str]
) -> TrendSettings:
    """Settings that score renamed levels, from zero, since a date may be typed as a number."""
    settings = result.settings
    time = table.column(settings.predictor, settings.place("predictor"))
    if settings.levels or time.name not in renamed:
        return settings
    levels = score_levels(time, set(result.tables["levels"]["level"]), settings)
    scores = dict(zip(levels.labels, (levels.scores - levels.scores[0]).tolist(), strict=True))
    return settings.model_copy(update={"levels": scores})


KIND = ModelKind(
    compute.analyse, wording.MESSAGES, wording.describe, figures.plots, _redo, _with_scores
)
