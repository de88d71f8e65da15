"""Puts the parts of `kind: polynomial` together."""

from pathlib import Path

from stagewise.analyses.polynomial import compute, figures, wording
from stagewise.models.kind import ModelKind
from stagewise.models.reproduce import CURVE_TABLES, Redo, Tables, r_degrees
from stagewise.text.r_source import literal

_HERE = Path(__file__).parent


def _redo(tables: Tables) -> Redo:
    clustered = "n_subjects" in tables["model"]
    products = bool(tables["steps"]["degree"].isna().any())
    arguments = r_degrees(tables) | {"products": literal(products), "clustered": literal(clustered)}
    shared = ["clusters"] * clustered + ["power_curve"]
    return Redo(_HERE / "polynomial.R", CURVE_TABLES, shared, arguments=arguments)


KIND = ModelKind(compute.analyse, wording.MESSAGES, wording.describe, figures.plots, _redo)
