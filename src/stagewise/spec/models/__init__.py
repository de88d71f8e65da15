"""The statistical analyses."""

from stagewise.spec.models.base import AdjustedModel, Model, OfOutcomes
from stagewise.spec.models.description import DescribeSettings
from stagewise.spec.models.measurement import AgreementSettings, ReliabilitySettings
from stagewise.spec.models.over_time import ChangeSettings, TrendSettings
from stagewise.spec.models.regression import LogisticSettings, PolynomialSettings

__all__ = [
    "AdjustedModel",
    "AgreementSettings",
    "ChangeSettings",
    "DescribeSettings",
    "LogisticSettings",
    "Model",
    "ModelSettings",
    "OfOutcomes",
    "PolynomialSettings",
    "ReliabilitySettings",
    "TrendSettings",
]

ModelSettings = (
    LogisticSettings
    | TrendSettings
    | PolynomialSettings
    | ChangeSettings
    | ReliabilitySettings
    | DescribeSettings
    | AgreementSettings
)
