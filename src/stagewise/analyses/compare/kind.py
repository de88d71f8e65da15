"""Puts the parts of `kind: compare` together."""

from pathlib import Path

from stagewise.analyses.compare import compute, figures, wording
from stagewise.models.kind import ModelKind
from stagewise.models.reproduce import Redo, Tables
from stagewise.text.r_source import literal, string, vector

_PACKAGES = {"unstructured": "mmrm", "robust": "mmrm", "random_intercept": "lmerTest"}


def _redo(tables: Tables) -> Redo:
    model, factors = tables["model"].iloc[0], tables["factors"].drop_duplicates("factor")
    arguments = {
        "method": string(model["method"]),
        "within": vector(factors["within"].tolist()),
        "by_period": vector(factors["by_period"].tolist()),
        "pooled": literal("imputations" in tables),
    }
    return Redo(
        Path(__file__).with_name("compare.R"),
        ["effects", "pairs", "rank_test", "covariates"],
        ["over_time"],
        [_PACKAGES[model["method"]]] if model["method"] in _PACKAGES else [],
        arguments,
        ["factor", "at", "at_factor"],
    )


KIND = ModelKind(compute.analyse, wording.MESSAGES, wording.describe, figures.plots, _redo)
