"""Puts the parts of `kind: change` together."""

from pathlib import Path

from stagewise.analyses.change import compute, figures, wording
from stagewise.models.kind import ModelKind
from stagewise.models.reproduce import Redo, Tables
from stagewise.text.r_source import literal

_HERE = Path(__file__).parent


def _redo(tables: Tables) -> Redo:
    compared = ["paired", "tests", "differences", "pairs", "adjusted_means", "covariates"]
    arguments = {}
    if "imputations" in tables and "adjusted_means" in tables:
        arguments["baseline"] = literal(float(tables["adjusted_means"]["at_before"].iloc[0]))
    packages = ["emmeans"] * ("tests" in tables)
    return Redo(_HERE / "change.R", compared, ["over_time"], packages, arguments)


KIND = ModelKind(compute.analyse, wording.MESSAGES, wording.describe, figures.plots, _redo)
