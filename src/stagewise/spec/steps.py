"""The closed list of steps that prepare a data set."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from stagewise.spec.base import Label, OneOrMore, Settings


class Condition(Settings):
    """What a row's value must be. A row without a value passes only `not`."""

    one_of: OneOrMore[Label] = Field((), alias="is")
    """The values to keep."""
    none_of: OneOrMore[Label] = Field((), alias="not")
    """The values to leave out. Beside `is`, a value that neither lists gives status 1."""
    at_least: float | None = None
    """The lowest number to keep."""
    at_most: float | None = None
    """The highest number to keep."""
    above: float | None = None
    """Keeps numbers above this one."""
    below: float | None = None
    """Keeps numbers below this one."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if all(value in (None, ()) for _, value in self):
            raise ValueError("Give a value, a list of values, or a condition such as {above: 0}.")
        return self


class Split(Settings):
    """Parts tests by their loads. A test that has none is always kept."""

    by: OneOrMore[Label]
    """The columns of loads. A test belongs to the first that it fills."""
    at: float | None = None
    """For one column with both watts and speeds: a load between the two."""
    keep: Label
    """The column whose tests to keep or, with `at`, `above` or `below`."""

    @model_validator(mode="after")
    def _is_a_part(self) -> Self:
        parts = self.by if self.at is None else ("above", "below")
        if self.keep not in parts:
            raise ValueError(f"`keep` must be one of: {', '.join(parts)}.")
        return self


class Transpose(Settings):
    """Makes a column of each row, and a row of each column."""

    names_from: Label | None = None
    """The column whose values become the headings. Default: the first."""
    headings_to: Label = "id"
    """The name of the new column that holds the old headings."""


class Stack(Settings):
    """Makes a row of each value in several columns."""

    columns: tuple[Label, ...] = Field(min_length=2)
    """The columns to stack, in order."""
    headings_to: OneOrMore[Label] = Field(("name",), min_length=1)
    """The new column that says which column a value came from. Several split each heading."""
    values_to: Label = "value"
    """The name of the new column of values."""


def _pairs(value: Any) -> Any:
    names = value if isinstance(value, list) else [value]
    return {name: name for name in names} if all(isinstance(n, str) for n in names) else value


class Join(Settings):
    """Adds another data set's columns to the rows with the same key. Every row is kept."""

    data: str
    """The other data set."""
    on: Annotated[
        dict[Label, Label],
        Field(min_length=1),
        BeforeValidator(_pairs, json_schema_input_type=str | list[str] | dict[str, str]),
    ]
    """The key: a column, a list of columns, or `{column here: column there}`."""


_COMPANIONS = {
    "log": {"plus"},
    "log2": {"plus"},
    "log10": {"plus"},
    "power": {"exponent"},
    "ratio": set(),
    "difference": set(),
    "cut": {"at", "labels"},
    "recode": {"values"},
    "combine": set(),
}
_OPTIONAL = {"plus", "labels"}


class Derivation(Settings):
    """A new column, made in one of nine ways. A missing value stays missing."""

    log: Label | None = None
    """The column whose natural logarithm to take."""
    log2: Label | None = None
    """The column whose logarithm to base 2 to take."""
    log10: Label | None = None
    """The column whose logarithm to base 10 to take."""
    plus: float = 0
    """With a logarithm: what to add first, as the 1 of log2(x + 1)."""
    power: Label | None = None
    """The column to raise to `exponent`."""
    exponent: float = 1
    """With `power`: 2 for a square, 0.5 for a root."""
    ratio: tuple[Label, Label] | None = None
    """The first column divided by the second. Either can be a number."""
    difference: tuple[Label, Label] | None = None
    """The first column minus the second. Either can be a number."""
    cut: Label | None = None
    """The column to cut into classes."""
    at: OneOrMore[float] = ()
    """With `cut`: the rising cut-offs. A value at a cut-off goes to the class above."""
    labels: tuple[Label, ...] = ()
    """With `cut`: the classes' names from low to high. Default: 0, 1 and so on."""
    recode: Label | None = None
    """The column to recode."""
    values: dict[Label, Label] = Field(default_factory=dict)
    """With `recode`: `{old: new}`. The new value `NA` means missing."""
    combine: tuple[Label, ...] | None = Field(None, min_length=2)
    """The columns whose texts to put together with spaces, such as a first and a last name."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if len(self.model_fields_set & _COMPANIONS.keys()) != 1:
            raise ValueError(f"Give exactly one of: {', '.join(_COMPANIONS)}.")
        companions = _COMPANIONS[self.way]
        if stray := sorted(self.model_fields_set - companions - {self.way}):
            raise ValueError(f"`{stray[0]}` does not go with `{self.way}`. Remove it.")
        for key in companions - _OPTIONAL:
            if key not in self.model_fields_set or getattr(self, key) in ((), {}):
                raise ValueError(f"`{self.way}` needs `{key}`. Add it.")
        if list(self.at) != sorted(set(self.at)):
            raise ValueError("List the cut-offs in `at` from low to high, each once.")
        if self.labels and not len(set(self.labels)) == len(self.labels) == len(self.at) + 1:
            raise ValueError(f"Give {len(self.at) + 1} different `labels`, one for each class.")
        return self

    @property
    def way(self) -> str:
        return next(key for key in _COMPANIONS if key in self.model_fields_set)

    def columns(self) -> tuple[str, ...]:
        operands: str | tuple[str, ...] = getattr(self, self.way)
        return (operands,) if isinstance(operands, str) else operands
