"""Puts the parts of `kind: agreement` together."""

from pathlib import Path

from stagewise.analyses.agreement import compute, figures, wording
from stagewise.models.kind import ModelKind
from stagewise.models.reproduce import Redo, Tables

_HERE = Path(__file__).parent


def _redo(tables: Tables) -> Redo:
    return Redo(_HERE / "agreement.R", ["agreement"])


KIND = ModelKind(compute.analyse, wording.MESSAGES, wording.describe, figures.plots, _redo)
