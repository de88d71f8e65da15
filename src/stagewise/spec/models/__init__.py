"""The statistical analyses."""

from stagewise.spec.models.base import AdjustedModel, Model
from stagewise.spec.models.measurement import ReliabilitySettings
from stagewise.spec.models.over_time import ChangeSettings, TrendSettings
from stagewise.spec.models.regression import LogisticSettings, PolynomialSettings

__all__ = [
    "AdjustedModel",
    "ChangeSettings",
    "LogisticSettings",
    "Model",
    "ModelSettings",
    "PolynomialSettings",
    "ReliabilitySettings",
    "TrendSettings",
]

ModelSettings = (
    LogisticSettings | TrendSettings | PolynomialSettings | ChangeSettings | ReliabilitySettings
)
