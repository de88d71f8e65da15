"""The statistical analyses."""

from stagewise.spec.models.base import Model
from stagewise.spec.models.measurement import ReliabilitySettings
from stagewise.spec.models.over_time import ChangeSettings, TrendSettings
from stagewise.spec.models.regression import LogisticSettings, PolynomialSettings

__all__ = [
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
