"""Puts the parts of `kind: logistic` together."""

from pathlib import Path

from stagewise.analyses.logistic import compute, figures, wording
from stagewise.models.kind import ModelKind
from stagewise.models.reproduce import Redo, Tables
from stagewise.text.r_source import string

_HERE = Path(__file__).parent


def _redo(tables: Tables) -> Redo:
    method = tables["coefficients"]["method"].iloc[0]
    shared = ["clusters"] * (method == "cluster_robust")
    compared = ["coefficients", "predictor_tests", "fit"]
    return Redo(_HERE / "logistic.R", compared, shared, ["MASS"], {"method": string(method)})


KIND = ModelKind(compute.analyse, wording.MESSAGES, wording.describe, figures.plots, _redo)
