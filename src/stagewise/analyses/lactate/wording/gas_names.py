"""What the results of gas exchange are called, and its findings in words."""

from collections.abc import Collection

from stagewise.messages import translatable
from stagewise.text.language import Language

KJ_PER_KCAL = 4.184

OUTCOME_LABELS = {
    "vo2max": translatable("VO₂max (mL/min)"),
    "vo2max_per_kg": translatable("VO₂max (mL/kg/min)"),
    "vo2peak": translatable("peak VO₂ (mL/min)"),
    "lt1_percent_vo2max": translatable("VO₂ at LT1 (% of VO₂max)"),
    "lt2_percent_vo2max": translatable("VO₂ at LT2 (% of VO₂max)"),
    "efficiency": translatable("gross efficiency (%)"),
    "economy": translatable("running economy (mL/kg/km)"),
    "energy_use": translatable("energy use (kJ/min)"),
    "fat_use": translatable("fat use (g/min)"),
    "carbohydrate_use": translatable("carbohydrate use (g/min)"),
}

MESSAGES = {
    "gas_stage_too_short": translatable(
        "A stage of under 3 minutes is too short for oxygen uptake to settle, so it gives no "
        "efficiency, economy or fuel use."
    ),
    "gas_rer_above_one": translatable(
        "At an RER above 1, the breath no longer shows which fuel is burnt, so such a stage gives "
        "no efficiency, economy or fuel use."
    ),
    "gas_needs_vco2": translatable(
        "Energy, efficiency and fuel use need carbon dioxide output, which was not recorded."
    ),
    "gas_needs_mass": translatable(
        "Energy, efficiency and fuel use need body mass, since oxygen uptake was recorded per kg."
    ),
}
IMPLAUSIBLE = {
    "gas_out_of_range": translatable(
        "A gas value of {value} {unit} is not possible, and is not used. The lactate thresholds "
        "stand."
    ),
    "gas_jump": translatable(
        "A VO₂ of {value} {unit} lies on the low side of a jump between two stages, as when a mask "
        "leaks, and is not used. The lactate thresholds stand."
    ),
    "gas_rer": translatable(
        "An RER of {rer} at {intensity} is not plausible: this VCO₂ or the VO₂ ({source}) is "
        "wrong. The stage's gas values are not used, and the lactate thresholds stand."
    ),
    "gas_unfit_for_load": translatable(
        "A VO₂ of {value} {unit} does not fit the stage's load, or `vo2_unit` is wrong. The "
        "stage's gas values are not used, and the lactate thresholds stand."
    ),
    "gas_off_line": translatable(
        "A VO₂ of {value} {unit} is far from the line of the other stages. The stage's gas values "
        "are not used, and the lactate thresholds stand."
    ),
    "vo2max_out_of_range": translatable(
        "A VO₂max of {value} {unit} is not possible, and is not used. The lactate thresholds stand."
    ),
    "vo2max_off_stages": translatable(
        "A VO₂max of {value} {unit} does not fit this test, whose stages reach {highest} {unit}, "
        "and is not used. The lactate thresholds stand."
    ),
}
MESSAGES |= IMPLAUSIBLE

_BY_LOAD = ("efficiency", "economy", "carbohydrate_use", "fat_use")
# For tables: the heading, what the result is multiplied by, and its decimals.
_PRINTED = {
    "vo2max_per_kg": (OUTCOME_LABELS["vo2max_per_kg"], 1, 1),
    "vo2max": (translatable("VO₂max (L/min)"), 0.001, 2),
    "vo2peak": (translatable("Peak VO₂ (L/min)"), 0.001, 2),
    "lt1_percent_vo2max": (translatable("LT1 (% of VO₂max)"), 1, 0),
    "lt2_percent_vo2max": (translatable("LT2 (% of VO₂max)"), 1, 0),
    "efficiency": (translatable("Efficiency (%)"), 1, 1),
    "economy": (translatable("Economy (mL/kg/km)"), 1, 0),
    "carbohydrate_use": (translatable("Carbohydrate (g/h)"), 60, 0),
    "fat_use": (translatable("Fat (g/h)"), 60, 0),
}


def outcome_heading(name: str, say: Language) -> str:
    return say(_PRINTED[name][0])


def outcome_headings(say: Language, known: Collection[str]) -> dict[str, str]:
    """Those of a table's columns that are known. It has room for only one form of VO2max."""
    spare = {"vo2max"} if "vo2max_per_kg" in known else set()
    spare |= {"vo2peak"} if "vo2max" in known else set()
    return {
        name: outcome_heading(name, say) for name in _PRINTED if name in known and name not in spare
    }


def at_load(known: Collection[str], load: str, say: Language) -> str:
    """For a table's note: which of its columns hold at one load."""
    names = [say(OUTCOME_LABELS[name]).partition(" (")[0] for name in _BY_LOAD if name in known]
    return say("At {load}: {results}.", load=load, results=say.join(names)) if names else ""


def outcome_text(name: str, value: float | None, say: Language) -> str:
    """In the unit of its heading."""
    _, factor, decimals = _PRINTED[name]
    return say.number(value and value * factor, decimals)
