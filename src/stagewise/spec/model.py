"""What all statistical analyses share."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PrivateAttr

from stagewise.problems import Place, Problems
from stagewise.spec.analysis import Analysis
from stagewise.spec.base import Label, OneOrMore

Degree = Annotated[int, Field(ge=1, le=10)]
Form = Literal["plain", "log", "time"]
"""What a column's numbers are to a model: as typed, their logarithms, or a time's seconds."""
Rename = Callable[[str, str], str]
"""From a column and one of its levels to the level's new name, or "" if the data lack it."""


def seconds_if_time(value: Any) -> Any:
    """Lets 23:52 or 1:02:30 stand for its seconds."""
    if isinstance(value, str) and re.fullmatch(r"\d+(:[0-5]\d){1,2}(\.\d+)?", value):
        return sum(float(part) * 60**at for at, part in enumerate(value.split(":")[::-1]))
    return value


Amount = Annotated[float, BeforeValidator(seconds_if_time, json_schema_input_type=float | str)]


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


def renamed(levels: Mapping[str, str], rename: Rename) -> dict[str, str]:
    """A mapping of column to level, with each level under its new name."""
    return {column: rename(column, level) for column, level in levels.items()}


class Model(Analysis):
    """What all statistical analyses share."""

    data: str
    """A data set, or a lactate analysis for its `tests` table."""
    title: str | None = None
    """The heading in documents. Default: made from the columns."""
    labels: dict[Label, str] = Field(default_factory=dict)
    """How documents name columns, as in `{vo2max: VO2max (mL/min)}`."""
    subject: Label | None = None
    """The column of subjects' ids. Default: that of the lactate analysis given as `data`."""
    independent: bool = False
    """Your word that rows which look like repeated measurements are separate cases."""
    checked: OneOrMore[Amount] = ()
    """Outlying values that you have checked, and want to keep without a review."""
    categorical: OneOrMore[Label] = ()
    """Columns whose numbers are codes, such as 1, 2 and 3 for three clubs."""
    numeric: OneOrMore[Label] = ()
    """Covariates or predictors that look like codes, and are to enter as straight lines."""

    _forms: Mapping[str, Form] = PrivateAttr(default_factory=dict)

    @property
    def forms(self) -> Mapping[str, Form]:
        """By column, once the data are read. A plain column is not listed."""
        return self._forms

    def with_forms(self, forms: Mapping[str, Form], labels: Mapping[str, str]) -> Self:
        """With what the data showed about these columns."""
        settings = self._with(labels={**self.labels, **labels})
        settings._forms = {**self._forms, **forms}
        return settings

    def form_of(self, column: str) -> Form:
        return self.forms.get(column, "plain")

    def measures(self) -> tuple[str, ...]:
        """The columns that it explains or describes."""
        return ()

    def explanatory(self) -> tuple[str, ...]:
        """Its predictors and covariates."""
        return ()

    def never_codes(self) -> tuple[str, ...]:
        """The columns that it cannot take as categories."""
        return self.measures()

    def libraries(self) -> tuple[str, ...]:
        """Those besides NumPy and pandas that its results rest on, for the appendix."""
        return ("SciPy",)

    def columns(self) -> dict[str, Place]:
        """The columns that this analysis reads, and where the spec names each."""
        return self._named(subject=self.subject)

    @property
    def names_its_times(self) -> bool:
        """Whether each time that the model prints is one that the spec names."""
        return True

    def with_levels(self, rename: Rename) -> Self:
        """With each level that these settings name under its new name, for the appendix."""
        return self

    def _with(self, **values: object) -> Self:
        return self.model_copy(update=values)

    def _named(self, **keys: str | tuple[str, ...] | None) -> dict[str, Place]:
        """The columns that these keys name."""
        return {
            name: self.place(key, index)
            for key, names in keys.items()
            for index, name in enumerate([names] if isinstance(names, str) else names or ())
        }


class AdjustedModel(Model):
    """A model that can adjust for further columns."""

    covariates: OneOrMore[Label] = ()
    """Numeric or categorical columns to adjust for."""

    def columns(self) -> dict[str, Place]:
        return super().columns() | self._named(covariates=self.covariates)

    def explanatory(self) -> tuple[str, ...]:
        return self.covariates


class ScaledModel(Model):
    """A model that can be fitted to the outcome's logarithm."""

    scale: Literal["linear", "log"] = "linear"
    """`log` fits the logarithm, and reports ratios. So does a derived logarithm by default."""

    @property
    def keeps_differences(self) -> bool:
        """Whether the spec itself says `scale: linear`."""
        return self.scale == "linear" and "scale" in self.model_fields_set


class OfOutcomes(Model):
    """A model that can be run on several outcomes. Its kind is given them one at a time."""

    outcomes: OneOrMore[Label] = Field(alias="outcome", min_length=1)
    """The column to explain, or a list of them for one overview with Holm's adjustment."""

    @property
    def outcome(self) -> str:
        (only,) = self.outcomes
        return only

    @property
    def form(self) -> Form:
        return self.form_of(self.outcome)

    def measures(self) -> tuple[str, ...]:
        return self.outcomes

    def columns(self) -> dict[str, Place]:
        return self._named(outcome=self.outcomes) | super().columns()

    def check_names(self, analyses: Mapping[str, Analysis], problems: Problems) -> None:
        """An outcome that stood twice would count twice in Holm's adjustment."""
        for index, name in enumerate(self.outcomes):
            if name.casefold() in map(str.casefold, self.outcomes[:index]):
                problems.add(self.place("outcome", index), f"'{name}' is named twice. Remove one.")
