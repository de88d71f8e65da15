"""What a lab may record at each stage beside load and lactate. A further measure is a row here.

Reading, `init`, the plausibility check, interpolation at a threshold, the stages table and the
exports all go by this table. A row's key is also its key in the spec and its column in the results.
"""

from dataclasses import dataclass
from typing import Literal

from stagewise.messages import translatable

PULSE = (
    "heart ?rate|hr|hf|pulse?|herzfrequenz|hjertefrekvens|hjärtfrekvens|hartslag|hartfrequentie"
    "|f ?c|frecuencia cardíaca|fréquence cardiaque|frequenza cardiaca|pulso|pulsaciones|pouls"
    "|battiti"
)
MASSES = 15, 250
"""In kg. A body mass outside this range is not used."""

Shown = Literal["stages", "thresholds", "zones"]

_MEAN = "(avg|average|mean|end|snitt)"
_NO_HEADING = "(?!)"


@dataclass(frozen=True)
class Measure:
    title: str
    """Its heading in documents."""
    unit: str | None
    plausible: tuple[float, float]
    """A value outside this range is not used, and gets the finding `impossible_<key>`."""
    headings: str
    """A regular expression for the words of labs' headings, in lower case and without digits."""
    shown_in: tuple[Shown, ...] = ()
    """Beside the `samples` table: the athlete's table of stages, and other result tables."""
    decimals: int | None = None
    """For printing. None prints a value as it was typed."""
    holds_test: bool = False
    """Whether an implausible value holds the whole test for review."""
    is_gas: bool = False
    """The check of gas exchange judges it, together with the other gases."""
    is_preset: bool = False
    """A form may have it printed beforehand, so it does not show that a stage was done."""


MEASURES = {
    "heart_rate": Measure(
        translatable("Heart rate (bpm)"),
        "bpm",
        (25, 240),
        f"({_MEAN} ?)?({PULSE})( {_MEAN})?",
        ("stages", "thresholds", "zones"),
        decimals=0,
        holds_test=True,
    ),
    # Borg's two scales run from 6 to 20 and from 0 to 10.
    "rpe": Measure(
        translatable("Perceived exertion"),
        None,
        (0, 20),
        "(rpe|borg).*|esfuerzo percibido",
        ("stages", "thresholds", "zones"),
    ),
    "vo2": Measure(
        translatable("Oxygen uptake (mL/min)"),
        "mL/min",
        (100, 8000),
        "(v ?o₂?|oxygen( uptake| consumption)?|o₂? ?(uptake|opptak)|sauerstoffaufnahme"
        "|consumo de oxígeno|consommation d oxygène|consumo di ossigeno|zuurstofopname|syreupptag"
        f"|iltoptagelse|oksygenopptak)( (abs|rel|kg|{_MEAN}))?",
        ("thresholds",),
        decimals=0,
        is_gas=True,
    ),
    # Worked out from the column of `vo2`, and so no key of the spec.
    "vo2_per_kg": Measure(
        translatable("Oxygen uptake (mL/kg/min)"),
        "mL/kg/min",
        (1.5, 100),
        _NO_HEADING,
        ("thresholds",),
        decimals=1,
        is_gas=True,
    ),
    "vco2": Measure(
        translatable("Carbon dioxide output (mL/min)"),
        "mL/min",
        (80, 10000),
        f"(v ?co₂?|carbon dioxide( output)?|kohlendioxidabgabe)( {_MEAN})?",
        decimals=0,
        is_gas=True,
    ),
    "ventilation": Measure(
        translatable("Ventilation (L/min)"),
        "L/min",
        (3, 300),
        "v ?e( btps)?|(minute )?ventilation|ventila(sjon|ción|zione|tie)|atemminutenvolumen|amv",
        decimals=0,
        is_gas=True,
    ),
    # Revolutions, strokes or steps.
    "cadence": Measure(
        translatable("Cadence (/min)"),
        None,
        (10, 260),
        f"({_MEAN} ?)?(caden(ce|cia|za)|cad|kadenz|[ck]adans|kadens|rpm|spm|sr|(stroke|step) ?rate"
        "|(tritt|schlag|schritt|zug)frequenz|schlagzahl|(tråkk|tak|steg|tramp)frekvens"
        "|(trap|slag)frequentie|takt|fréquence de pédalage)( rpm| spm)?",
        ("stages",),
        decimals=0,
        is_preset=True,
    ),
    # As it was run, where the load is an incline or the speed that an incline makes it equal to.
    "speed": Measure(
        translatable("Belt speed (km/h)"),
        "km/h",
        (0.5, 60),
        _NO_HEADING,
        ("stages", "thresholds"),
        decimals=1,
        holds_test=True,
        is_preset=True,
    ),
    "incline": Measure(
        translatable("Incline (%)"),
        "%",
        (-20, 45),
        "(treadmill )?(incline|inclination|grade|gradient|slope|elevation)|steigung|stigning"
        "|helning|lutning|hældning|helling|pendiente|pente|pendenza",
        ("stages", "thresholds"),
        holds_test=True,
        is_preset=True,
    ),
}


def measures_in(table: Shown) -> dict[str, Measure]:
    return {key: measure for key, measure in MEASURES.items() if table in measure.shown_in}
