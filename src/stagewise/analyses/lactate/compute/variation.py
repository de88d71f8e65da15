"""How much a threshold varies from day to day, by sport, quantity and method."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from stagewise.analyses.lactate.compute.methods.registry import canonical
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.spec.units import KMH_PER_INTENSITY

Credit = Literal["lab", "heuberger", "lactater", "dublin"]

# Within-subject CVs in percent. docs/methods.md says where each comes from.
_FIGURES: list[tuple[str, Credit, dict[str, float]]] = [
    ("cycling", "heuberger", {"dmax": 3.4, "dickhuth": 3.6, "fixed_4": 3.8, "mod_dmax": 4.3}),
    (
        "cycling",
        "lactater",
        {
            "fixed_2": 7.7, "fixed_2.5": 5.2, "fixed_3": 4.6, "fixed_3.5": 4.8,
            "baseline_0.5": 8.2, "baseline_1.5": 4.5, "exp_dmax": 4.3, "log_log": 7.8,
            "log_poly_mod_dmax": 5.5, "log_exp_mod_dmax": 4.9, "lt_ratio": 9.4,
            "ltp1": 10.6, "ltp2": 6.0,
        },
    ),
    ("cycling", "dublin", {"rise_0.5": 7.1, "baseline_1": 6.0}),
    ("running", "dublin", {"rise_0.5": 2.7, "baseline_1": 2.5, "fixed_4": 2.3}),
    ("running", "dublin", {"rise_0.4": 2.9, "fixed_3": 2.8}),
    ("rowing", "dublin", {"rise_0.5": 7.3, "baseline_1": 5.9, "fixed_4": 5.7}),
    ("kayak", "dublin", {"rise_0.5": 6.0, "baseline_1": 5.0, "fixed_4": 3.6}),
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Variation:
    cv: float
    """A within-subject CV, in percent of the analysis's own intensity."""
    credit: Credit

    @property
    def source(self) -> Literal["lab", "published", "measured"]:
        """`measured` figures were worked out for stagewise, from public retests."""
        if self.credit == "lab":
            return "lab"
        return "measured" if self.credit == "dublin" else "published"


def power_exponent(settings: LactateSettings) -> int:
    """The exponent that turns the load into power: 3 for a speed against drag, else 1."""
    against_drag = settings.sport in ("rowing", "kayak") and settings.unit in KMH_PER_INTENSITY
    return 3 if against_drag else 1


def known_variation(
    settings: LactateSettings, lab_cvs: Mapping[str, float]
) -> dict[str, Variation]:
    """The day-to-day variation by method. None is borrowed from another sport or quantity."""
    known: dict[str, Variation] = {}
    if _has_figures(settings):
        exponent = power_exponent(settings)
        for sport, credit, figures in _FIGURES:
            if sport == settings.sport:
                known |= {name: Variation(cv / exponent, credit) for name, cv in figures.items()}
    return known | {canonical(name): Variation(cv, "lab") for name, cv in lab_cvs.items()}


def _has_figures(settings: LactateSettings) -> bool:
    """Runners' figures are for speed, and the others for an ergometer's power.

    A rower's split is that power in another unit; any other speed on water is a boat's.
    """
    if settings.sport == "running":
        return settings.unit in KMH_PER_INTENSITY
    return settings.unit == "W" or (settings.sport, settings.unit) == ("rowing", "min/500m")
