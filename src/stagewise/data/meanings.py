"""What a heading or a form's label probably stands for."""

import re

from stagewise.data.cells import fold, split_unit, unit_named
from stagewise.data.vocabulary import SPORT_HEADINGS, UNIT_HEADINGS
from stagewise.measures import MEASURES, PULSE
from stagewise.spec.layout import SPORTS_BY_UNIT

_PERSON = (
    "subject|subj|athlete|participant|rider|runner|rower|swimmer|cyclist|player|patient|person"
    "|client|athlet|athletin|sportler|sportlerin|proband|probandin|teilnehmer|utøver|deltaker"
    "|forsøksperson|fp"
)
_LACTATE = "((blood |blut|blod)?la[ck]tate?(wert|verdi| value| conc.*)?|(b ?)?la([ck]t?)?)"
_REST = "(rest|resting|baseline|ruhe|hvile)"
_READING = "value|result|reading|messwert|wert|ergebnis|verdi|resultat"
SPEED = "speed|velocity|geschwindigkeit|fart|hastighet|v"
POWER = "power( output)?|watts?|leistung|effekt|p"
PACE = "pace|tempo|split"

# The first that fits the whole heading wins.
_MEANINGS = {
    "subject": f"({_PERSON}) ?(id|no|nr|code|number)?|id|code|pid",
    "name": f"(({_PERSON}|full) )?(name|navn)",
    "first_name": "(first|given|fore) ?name|vorname|fornavn",
    "last_name": "(last|family|sur) ?name|nachname|familienname|etternavn",
    "test": "test ?(id|no|nr|number|name|code)?|time ?point|visit|session|trial|occasion|week"
    "|zeitpunkt|messzeitpunkt|termin|woche|tidspunkt|uke",
    "date": "(test ?|mess)?(date|datum|dato)|date (of test|time)|datetime|timestamp",
    "day": "day|tag|dag",
    "sport": "|".join(SPORT_HEADINGS),
    "unit": "|".join(UNIT_HEADINGS),
    "rest": f"{_REST} ?{_LACTATE}|{_LACTATE} (at )?{_REST}",
    "lactate": _LACTATE,
    "max_heart_rate": f"({PULSE}) ?(max|maks)|(max|maximum|maximal|maks) ?({PULSE})",
    **{key: measure.headings for key, measure in MEASURES.items()},
    "intensity": f"intensity|(work ?)?load|work rate|belastung|belastning|last|intensität"
    f"|intensitet|{SPEED}|{POWER}|{PACE}",
    "mass": "(body ?|körper|kropps)?(mass|weight|gewicht|masse|vekt)( t| pre)?|bw|bm",
    "group": "group|gruppe|squad|team|arm",
    "role": "(sample |measurement )?(type|class|phase|role)|typ|art|messart|fase|status|stage"
    "|step|stufe|trinn|kategorie|category",
    "last_stage_duration": "(last|final) (stage|step)( duration| time)?",
    "stage_duration": "(stage |step )?(duration|length)|(stufen)?dauer|varighet",
    "private_note": "comments?|notes?|remarks?|kommentar|bemerkung(en)?|notiz|merknad",
}
_PATTERNS = {meaning: re.compile(pattern) for meaning, pattern in _MEANINGS.items()}


def words_of(heading: str) -> str:
    """Without the unit, digits, punctuation, and whatever stands in brackets."""
    name = split_unit(fold(re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", heading)))[0]
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=.)[(\[].*", "", name)))


def meaning_of(heading: str) -> str | None:
    words = words_of(heading.rstrip(": "))
    if found := next((key for key, regex in _PATTERNS.items() if regex.fullmatch(words)), None):
        return found
    unit = unit_named(heading)
    if unit in SPORTS_BY_UNIT:
        return "intensity"
    # Meters head their readings "Result" or "Value". Glucose is also in mmol/L.
    if re.fullmatch(_READING, words) and not (unit := split_unit(heading)[1]):
        return "reading"
    return {"mmol/L": "lactate", "bpm": "heart_rate"}.get(unit or "")
