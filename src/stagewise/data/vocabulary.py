"""The words that labs write in their sheets, in English, German and Norwegian, in lower case."""

import re
from typing import Literal, TypeVar

Meaning = TypeVar("Meaning", bound=str)
SampleClass = Literal["rest", "stage", "recovery", "skip"]


def meanings(words: dict[Meaning, str]) -> dict[str, Meaning]:
    return {word: meaning for meaning, listed in words.items() for word in listed.split("|")}


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split("|"))


# "None" is left out on purpose: it is a real level, as in "medication: none".
MISSING = _words(
    "|na|n/a|n.a.|n.a|<na>|null|-|--|---|–|—|.|?|missing|n.d.|k.a.|k. a.|fehlt|mangler"
    "|not measured|nicht gemessen|keine angabe|ikke målt"
)
SPREADSHEET_ERRORS = _words(
    "#N/A|#DIV/0!|#VALUE!|#REF!|#NAME?|#NUM!|#NULL!|#SPILL!|#CALC!|#NV|#WERT!|#BEZUG!|#ZAHL!"
    "|#I/T|#VERDI!|#NAVN?"
)
SUMMARY_ROWS = _words(
    "mean|average|avg|median|std|stdev|st dev|std dev|standard deviation|sum|total|totals"
    "|grand total|minimum|maximum|mittelwert|summe|gesamt|durchschnitt|standardabweichung|stabw"
    "|gjennomsnitt|snitt|totalt|standardavvik"
)
# These can also be an athlete's name or initials.
SHORT_SUMMARY_ROWS = _words("min|max|maks|sd|se|sem|cv|ci|n|count|range|anzahl|antall")
SUMMARY_SCOPES = _words("group|overall|all|team|squad|gruppe|alle")
THRESHOLD_NAME = re.compile(
    r"(lt|vt|at|aet|ant|ias|ians|iat|obla|mlss|ltp|ftp|(mod\w*\W*)?d-?max)\W*[12]?(\W.*)?"
    r"|.*(threshold|schwelle|terskel).*"
)
DITTO = _words("\"|''|”|“|„|〃|-\"-|ditto|dito")
LOW_READINGS = _words("lo|low|lav|niedrig")

UNITS = meanings(
    {
        "W": "w|watt|watts",
        "km/h": "km/h|kmh|kph|km/t|kmt|km/hr|km·h-1",
        "m/s": "m/s|m/sec|m/sek|m·s-1",
        "mph": "mph",
        "min/km": "min/km|/km|min/1000m",
        "min/mile": "min/mile|min/mi|/mile|/mi",
        "min/500m": "min/500m|/500m|min/500|/500",
        "min/100m": "min/100m|/100m|min/100|/100",
        "mmol/L": "mmol/l|mmol|mm|mmoll|mmol·l-1|mmol.l-1|mmol*l-1|mmoll-1",
        "mg/dL": "mg/dl|mg/100ml|mg%",
        "bpm": "bpm|/min|1/min|min-1|s/min|b/min|beats/min|slag/min|schläge/min",
        "kg": "kg",
        "lb": "lb|lbs",
        "min": "min|mins|minutes|minuten|minutter|mm:ss|m:ss|min:s|min:sec",
        "s": "s|sec|secs|sek|seconds",
        "s/100m": "s/100m|sec/100m|sek/100m",
        "s/500m": "s/500m|sec/500m|sek/500m",
        "s/km": "s/km|sec/km|sek/km",
        "%": "%",
        "years": "years|jahre|år",
        "W/kg": "w/kg",
        "cm": "cm",
        "mg": "mg",
        "rpm": "rpm",
        "Nm": "nm",
        "mL/min": "ml/min",
        "L/min": "l/min",
        "mL/kg/min": "ml/kg/min|ml/min/kg",
    }
)

SAMPLE_CLASSES: dict[str, SampleClass] = meanings(
    {
        "rest": "rest|resting|at rest|baseline|base|pre|before|before load|pre load|preload"
        "|pre exercise|ruhe|ruhewert|ruhelaktat|vor|vorher|vor belastung|vorbelastung|hvile"
        "|hvilelaktat|hvileverdi|i ro|ro|før|før belastning",
        "stage": "stage|step|load|main|main load|during|during load|exercise|work|belastung"
        "|hauptbelastung|während|während belastung|stufe|belastning|under|under belastning"
        "|trinn|drag|arbeid",
        "recovery": "recovery|rec|post|after|after load|afterload|post load|post exercise"
        "|cool down|cooldown|erholung|nach|nachher|nach belastung|nachbelastung|nb"
        "|restitusjon|etter|etter belastning",
    }
)

UNIT_HEADINGS = _words("unit|units|einheit|enhet")
SPORT_HEADINGS = _words("sport|sportart|idrett|discipline|disziplin|modality")
SPORTS = meanings(
    {
        "cycling": "cycling|cyclist|rider|cycle|bike|rad|radfahren|radsport|fahrrad|sykkel|sykling",
        "running": "running|runner|run|treadmill|lauf|laufen|laufband|løp|løping|tredemølle|mølle",
        "rowing": "rowing|rower|row|rudern|roing",
        "kayak": "kayak|kayaking|kajak|kajakk|padling",
        "swimming": "swimming|swimmer|swim|schwimmen|svømming",
    }
)


def sample_class(text: str) -> SampleClass | None:
    """What a word such as "Ruhe", "Stage 2", "post 3 min", "R3" or "+3" makes of a sample."""
    text = text.casefold().strip()
    if re.fullmatch(r"(\+|r) ?\d[\d.,:]* ?(min|'|s)?", text):
        return "recovery"
    words = re.findall(r"[^\W\d_]+", text)
    telling = (w for w in words if w != "test" and UNITS.get(w) not in ("min", "s", "W"))
    return SAMPLE_CLASSES.get(" ".join(telling))
