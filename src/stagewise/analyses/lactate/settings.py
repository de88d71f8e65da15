"""The keys of a lactate analysis that say how thresholds, zones and changes are found."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, PositiveFloat, Tag, field_validator, model_validator

from stagewise.analyses.lactate.layout import Layout
from stagewise.problems import Problems, suggest
from stagewise.spec.analysis import Analysis
from stagewise.spec.base import Label, OneOrMore, Settings
from stagewise.spec.units import SPORTS_BY_UNIT


def usual_methods(sport: object) -> dict[str, str]:
    """At 4 mmol/L, runners are close to their maximum. docs/validation.md compares the methods."""
    if sport == "running":
        return {"lt1": "rise_0.4", "lt2": "fixed_3"}
    return {"lt1": "rise_0.5", "lt2": "fixed_4"}


class SampleError(Settings):
    """The SD of one sample at lactate y: the root of absolute² + (relative · y)²."""

    absolute: PositiveFloat = 0.15
    """In mmol/L."""
    relative: float = Field(0.05, ge=0, lt=1)
    """As a share of the reading."""


ZoneAnchor = Literal[
    "lt1", "lt2", "lt1_to_lt2", "peak", "max_heart_rate", "lt1_heart_rate", "lt2_heart_rate"
]
Scheme = Literal[
    "three", "five", "olympiatoppen", "lactate", "friel_running", "friel_cycling", "rowing"
]


class ZoneLimit(Settings):
    """A zone's upper limit: `percent` with `of`, or `lactate`."""

    percent: PositiveFloat | None = None
    """The share of the anchor, as in 75."""
    of: ZoneAnchor | None = None
    """The anchor. `lt1_to_lt2` is the way from LT1 to LT2."""
    lactate: PositiveFloat | None = None
    """A level in mmol/L."""

    @property
    def is_heart_rate(self) -> bool:
        return str(self.of).endswith("heart_rate")

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        given = (self.percent is not None, self.of is not None, self.lactate is not None)
        if given not in [(True, True, False), (False, False, True)]:
            raise ValueError("Write a limit as {percent: 75, of: lt1} or as {lactate: 2}.")
        return self


class ZoneSettings(Settings):
    """One zone of a lab's own scheme."""

    name: Label
    """The zone's name."""
    up_to: ZoneLimit | None = None
    """Where it ends. The last zone has none."""
    purpose: str = ""
    """What training in it is for."""


class Advice(Settings):
    """What the athlete's report suggests doing next."""

    zones: dict[Annotated[int, Field(ge=1, le=8)], str] | None = None
    """A suggestion for each zone, by its number. With these, no built-in one is given."""
    week: str | None = None
    """How to divide a week."""
    retest_weeks: int | None = Field(None, ge=1, le=104)
    """The weeks to the next test. Default: 8 to 12."""

    @field_validator("zones", mode="before")
    @classmethod
    def _numbered(cls, zones: Any) -> Any:
        return dict(enumerate(zones, 1)) if isinstance(zones, list | tuple) else zones


def _text_or_not(value: Any) -> str:
    return "<text>" if isinstance(value, str) else "<collection>"


Zones = Annotated[
    Annotated[Scheme, Tag("<text>")] | Annotated[tuple[ZoneSettings, ...], Tag("<collection>")],
    Discriminator(_text_or_not),
]
CvOrAnalysis = Annotated[
    Annotated[str, Tag("<text>")] | Annotated[PositiveFloat, Tag("<collection>")],
    Discriminator(lambda value: "<text>" if str(value)[:1].isalpha() else "<collection>"),
]


class LactateSettings(Layout):
    """Lactate thresholds from step tests."""

    curve: str = "cubic"
    """The curve that thresholds are read from."""
    methods: OneOrMore[str] | None = None
    """The threshold methods. Default: the standard set."""
    lt1: str = "rise_0.5"
    """The method that gives LT1. For running, the default is `rise_0.4`."""
    lt2: str = "fixed_4"
    """The method that gives LT2. For running, the default is `fixed_3`."""
    baseline: Literal["rest", "first_stage", "lowest"] = "rest"
    """The baseline of `baseline_<d>`. Without a resting sample, `rest` takes the first stage."""
    unfinished_stage: Literal["prorated", "nominal"] = "prorated"
    """The load at which an unfinished last stage's sample is placed."""
    floor: PositiveFloat | None = None
    """The analyser's lowest reading in mmol/L. Samples at or below it mean "at most"."""
    sample_error: SampleError = SampleError()
    """The error of one sample, from which intervals start."""
    zones: Zones = "five"
    """A built-in scheme, or a list of the lab's own zones."""
    advice: Advice = Advice()
    """The lab's own suggestions, in place of the built-in ones."""
    day_to_day: dict[str, CvOrAnalysis] = Field(default_factory=dict)
    """The lab's own variation by method: a CV in percent, or a reliability analysis's name."""

    @model_validator(mode="before")
    @classmethod
    def _methods_of_the_sport(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        usual = SPORTS_BY_UNIT.get(str(keys.get("unit")), ("cycling",))[0]
        return usual_methods(keys.get("sport", usual)) | keys

    @model_validator(mode="after")
    def _zones_are_complete(self) -> Self:
        if not isinstance(self.zones, str):
            open_ended = [zone.up_to is None for zone in self.zones]
            if not 2 <= len(self.zones) <= 8 or any(open_ended[:-1]) or not open_ended[-1]:
                raise ValueError("List 2 to 8 zones, and give `up_to` for all but the last.")
            if len({zone.name for zone in self.zones}) < len(self.zones):
                raise ValueError("Two zones have the same name. Rename one.")
        return self

    def check_names(self, analyses: Mapping[str, Analysis], problems: Problems) -> None:
        trials = [name for name, analysis in analyses.items() if analysis.kind == "reliability"]
        for method, given in self.day_to_day.items():
            if isinstance(given, str) and given not in trials:
                problems.add(
                    self.place("day_to_day", method),
                    f"There is no reliability analysis '{given}'. {suggest(given, trials)}",
                )
