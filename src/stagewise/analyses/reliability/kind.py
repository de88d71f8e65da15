"""Puts the parts of `kind: reliability` together."""

from pathlib import Path

from stagewise.analyses.reliability import compute, figures, wording
from stagewise.models.kind import ModelKind
from stagewise.models.reproduce import Redo, Tables


def _redo(tables: Tables) -> Redo:
    return Redo(
        Path(__file__).with_name("reliability.R"), ["summary", "icc", "trials", "agreement"]
    )


KIND = ModelKind(compute.analyse, wording.MESSAGES, wording.describe, figures.plots, _redo)
