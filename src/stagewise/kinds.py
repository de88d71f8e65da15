"""The table of kinds. A new kind of analysis adds its settings here.

The rest of a kind is `KIND` in its folder's `kind.py`, which is imported only when it is needed.
"""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from stagewise.analyses.agreement.settings import AgreementSettings
from stagewise.analyses.change.settings import ChangeSettings
from stagewise.analyses.compare.settings import CompareSettings
from stagewise.analyses.describe.settings import DescribeSettings
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.logistic.settings import LogisticSettings
from stagewise.analyses.mlss.settings import MlssSettings
from stagewise.analyses.polynomial.settings import PolynomialSettings
from stagewise.analyses.reliability.settings import ReliabilitySettings
from stagewise.analyses.trend.settings import TrendSettings
from stagewise.spec.analysis import Analysis
from stagewise.spec.load import read_spec
from stagewise.spec.schema import json_schema
from stagewise.spec.study import Spec

if TYPE_CHECKING:
    from stagewise.protocol import Kind

AnySettings = Annotated[
    LactateSettings
    | MlssSettings
    | LogisticSettings
    | TrendSettings
    | PolynomialSettings
    | ChangeSettings
    | CompareSettings
    | ReliabilitySettings
    | DescribeSettings
    | AgreementSettings,
    Field(discriminator="kind"),
]


class _Spec(Spec):
    """The keys at the spec's left margin. Only `analyses` and the `data` they read are needed."""

    analyses: Mapping[str, AnySettings] = Field(min_length=1)
    """The analyses, by name."""


def load_spec(path: Path, unsaved: str | None = None) -> Spec:
    """Raises InputError with all that is wrong with it. `unsaved` stands in for the file's text."""
    return read_spec(path, _Spec, unsaved)


def spec_schema() -> dict[str, Any]:
    return json_schema(_Spec)


def kind_of(settings: Analysis) -> "Kind[Any, Any]":
    kind: Kind[Any, Any] = import_module(f"stagewise.analyses.{settings.kind}.kind").KIND
    return kind
