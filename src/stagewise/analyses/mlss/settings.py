"""The keys of `kind: mlss`."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import model_validator

from stagewise.problems import Problems, suggest
from stagewise.spec.analysis import Analysis
from stagewise.spec.base import Label, Settings
from stagewise.spec.units import SPORTS_BY_UNIT, Sport, Unit, with_usual_sport


class LeftOutBout(Settings):
    """A day's bouts that are not to count."""

    subject: Label
    """The subject's id."""
    test: Label
    """The date."""
    reason: str
    """Why."""


class MlssSettings(Analysis):
    """The maximal lactate steady state, from constant-load bouts with a row for each sample."""

    kind: Literal["mlss"]
    data: str
    """The data set."""
    subject: Label
    """The column of athletes' ids."""
    test: Label
    """The column of the bouts' dates."""
    date_order: Literal["day_first", "month_first"] | None = None
    """For dates such as 03/04/2026, where no other date shows it."""
    sport: Sport = "cycling"
    """The sport. Without it, a speed or pace is taken as running, rowing or swimming by unit."""
    unit: Unit = "W"
    """The unit of the loads."""
    intensity: Label
    """The column of loads."""
    minute: Label
    """The column that says how far into the bout a sample was taken."""
    lactate: Label
    """The column of lactate readings, in mmol/L."""
    name: Label | None = None
    """The column of names to print. Default: that of the athlete's step tests."""
    email: Label | None = None
    """The column of mail addresses, for athletes who have no step test."""
    step_tests: str | None = None
    """The lactate analysis to set the brackets beside. Default: those of the same sport."""
    exclude: tuple[LeftOutBout, ...] = ()
    """Bouts to leave out."""

    offers_table = True
    tests_athletes = True

    @property
    def discipline(self) -> str:
        return f"{self.sport} bouts"

    @property
    def has_addresses(self) -> bool:
        return bool(self.email)

    @model_validator(mode="before")
    @classmethod
    def _usual_sport(cls, keys: Any) -> Any:
        return with_usual_sport(keys)

    def check_names(self, analyses: Mapping[str, Analysis], problems: Problems) -> None:
        if self.sport not in SPORTS_BY_UNIT[self.unit]:
            message = f"{self.unit} is no unit for {self.sport}. Correct `unit` or `sport`."
            problems.add(self.place("unit"), message)
        able = [name for name, each in analyses.items() if each.discipline == self.sport]
        if self.step_tests and self.step_tests not in able:
            problems.add(
                self.place("step_tests"),
                f"There is no lactate analysis '{self.step_tests}' of {self.sport}. "
                + suggest(self.step_tests, able),
            )
