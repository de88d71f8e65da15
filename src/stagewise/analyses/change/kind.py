"""Puts the parts of `kind: change` together."""

from pathlib import Path

from stagewise.analyses.change import compute, figures, wording
from stagewise.models.kind import ModelKind
from stagewise.models.reproduce import Redo, Tables

_HERE = Path(__file__).parent


def _redo(tables: Tables) -> Redo:
    compared = ["paired", "tests", "differences", "pairs", "adjusted_means", "covariates"]
    return Redo(_HERE / "change.R", compared, ["over_time"], ["emmeans"] * ("tests" in tables))


KIND = ModelKind(compute.analyse, wording.MESSAGES, wording.describe, figures.plots, _redo)
