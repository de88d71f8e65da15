"""Puts the parts of `kind: describe` together."""

from pathlib import Path

from stagewise.analyses.describe import compute, wording
from stagewise.models.kind import ModelKind
from stagewise.models.reproduce import Redo, Tables


def _redo(tables: Tables) -> Redo:
    return Redo(Path(__file__).with_name("describe.R"), ["characteristics"])


KIND = ModelKind(
    compute.analyse, wording.MESSAGES, wording.describe, lambda _result, _say: [], _redo
)
