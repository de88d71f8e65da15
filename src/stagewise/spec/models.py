"""The statistical analyses."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from stagewise.problems import Place
from stagewise.spec.base import Label, OneOrMore, Settings

Degree = Annotated[int, Field(ge=1, le=10)]


def _as_points(value: Any, predictors: Any) -> Any:
    """Lets `predict_at: [4, 10]` and `{x: [4, 10]}` stand for `[{x: 4}, {x: 10}]`."""
    first = predictors[0] if isinstance(predictors, list | tuple) and predictors else predictors
    if isinstance(value, dict):
        lengths = {len(values) for values in value.values() if isinstance(values, list)}
        if len(lengths) > 1:
            raise ValueError("The lists in `predict_at` differ in length. Make them equally long.")
        return [
            {name: at[row] if isinstance(at, list) else at for name, at in value.items()}
            for row in range(max(lengths, default=1))
        ]
    points = value if isinstance(value, list | tuple) else [value]
    return [point if isinstance(point, dict) else {str(first): point} for point in points]


Points = Annotated[
    tuple[dict[Label, Label], ...],
    BeforeValidator(
        lambda value, info: _as_points(value, info.data.get("predictors")),
        json_schema_input_type=Any,
    ),
]


class Model(Settings):
    """What all statistical analyses share."""

    data: str
    """A data set, or a lactate analysis for its `tests` table."""
    outcome: Label
    """The column to explain."""
    title: str | None = None
    """The heading in documents. Default: made from the columns."""
    labels: dict[Label, str] = Field(default_factory=dict)
    """How documents name columns, as in `{vo2max: VO2max (mL/min)}`."""
    subject: Label | None = None
    """The column of subjects' ids. Default: that of the lactate analysis given as `data`."""

    def columns(self) -> dict[str, Place]:
        """The columns that this analysis reads, and where the spec names each."""
        keys = ("outcome", "subject", "group", "time", "predictor")
        named = {name: self.place(key) for key in keys if (name := getattr(self, key, None))}
        predictors = enumerate(getattr(self, "predictors", ()))
        return named | {name: self.place("predictors", index) for index, name in predictors}


class LogisticSettings(Model):
    """Logistic regression of a two-valued outcome."""

    kind: Literal["logistic"]
    event: Label
    """The outcome's value whose probability is modelled."""
    predictors: OneOrMore[Label] = Field(min_length=1)
    """Numeric or categorical columns."""
    reference: dict[Label, Label] = Field(default_factory=dict)
    """The reference level by column. A numeric column named here is taken as categorical."""
    predict_at: Points = ()
    """Values of the first predictor, or mappings of predictor to value, to predict at."""


class TrendSettings(Model):
    """The trend of an outcome across ordered levels, between or within subjects."""

    kind: Literal["trend"]
    predictor: Label
    """The column of levels: doses, weeks, time points."""
    levels: dict[Label, float] = Field(default_factory=dict)
    """The score of each level, where levels are words."""
    max_degree: Degree | None = None
    """The highest power to try."""
    group: Label | None = None
    """The column of groups to compare, with repeated measures."""
    reference: dict[Label, Label] = Field(default_factory=dict)
    """The reference group, as in `{group: control}`."""


class PolynomialSettings(Model):
    """Polynomial regression on one or several continuous predictors."""

    kind: Literal["polynomial"]
    predictors: OneOrMore[Label] = Field(min_length=1)
    """Numeric columns."""
    max_degree: Degree | None = None
    """The highest power to try when choosing a degree."""
    degree: Degree | None = None
    """A fixed degree, in place of `max_degree`."""
    predict_at: Points = ()
    """Values of the first predictor, or mappings of predictor to value, to predict at."""
    solve_for: OneOrMore[float] = ()
    """Outcome values for which to find the predictor's value."""

    @model_validator(mode="after")
    def _one_way_to_a_degree(self) -> Self:
        if self.degree and self.max_degree:
            raise ValueError("Give `degree` to fix the degree or `max_degree` to choose, not both.")
        return self


class ChangeSettings(Model):
    """Change between two times, within and between groups."""

    kind: Literal["change"]
    time: Label
    """The column of times."""
    before: Label
    """The first time."""
    after: Label
    """The second time."""
    group: Label | None = None
    """The column of groups to compare."""
    reference: dict[Label, Label] = Field(default_factory=dict)
    """The reference group, as in `{group: control}`."""


class ReliabilitySettings(Model):
    """Agreement between repeated trials."""

    kind: Literal["reliability"]
    time: Label
    """The column that tells trials apart."""
    trials: tuple[Label, ...] = Field(min_length=2)
    """The values of `time` to compare, in order."""


ModelSettings = (
    LogisticSettings | TrendSettings | PolynomialSettings | ChangeSettings | ReliabilitySettings
)
