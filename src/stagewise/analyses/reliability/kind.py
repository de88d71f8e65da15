"""Puts the parts of `kind: reliability` together."""

from pathlib import Path

from stagewise.analyses.reliability import compute, figures, wording
from stagewise.models.kind import ModelKind
from stagewise.models.reproduce import Redo, Tables

_HERE = Path(__file__).parent


def _redo(tables: Tables) -> Redo:
    return Redo(_HERE / "reliability.R", ["summary", "icc", "trials", "agreement"])


KIND = ModelKind(compute.analyse, wording.MESSAGES, wording.describe, figures.plots, _redo)
