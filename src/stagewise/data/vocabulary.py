"""The words that labs write in their sheets, in nine European languages, in lower case."""

import re
from typing import Literal, TypeVar

Meaning = TypeVar("Meaning", bound=str)
SampleClass = Literal["rest", "stage", "recovery", "skip"]


def _by_word(words: dict[Meaning, str]) -> dict[str, Meaning]:
    return {word: meaning for meaning, listed in words.items() for word in listed.split("|")}


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split("|"))


WORD = re.compile(r"[^\W\d_]+")
# "None" is left out on purpose: it is a real level, as in "medication: none".
MISSING = _words(
    "|na|n/a|n.a.|n.a|<na>|null|-|--|---|–|—|.|?|missing|n.d.|k.a.|k. a.|fehlt|mangler"
    "|not measured|nicht gemessen|keine angabe|ikke målt"
)
SPREADSHEET_ERRORS = _words(
    "#N/A|#DIV/0!|#VALUE!|#REF!|#NAME?|#NUM!|#NULL!|#SPILL!|#CALC!|#NV|#WERT!|#BEZUG!|#ZAHL!"
    "|#I/T|#VERDI!|#NAVN?"
)
AVERAGE_ROWS = _words(
    "mean|average|avg|median|mittelwert|durchschnitt|gjennomsnitt|gennemsnit|medelvärde"
    "|gemiddelde|moyenne|médiane|promedio|mediana"
)
# Sum, Total and Snitt can be part of a name or of a team's.
SUMMARY_ROWS = AVERAGE_ROWS | _words(
    "std|stdev|st dev|std dev|standard deviation|sum|total|totals|grand total|minimum|maximum"
    "|summe|gesamt|standardabweichung|stabw|snitt|totalt|standardavvik|standardafvigelse|medel"
    "|standardavvikelse|standaarddeviatie|totaal|écart type|desviación estándar|totale"
    "|deviazione standard"
)
# These can also be an athlete's name or initials.
SHORT_SUMMARY_ROWS = _words("min|max|maks|sd|se|sem|cv|ci|n|count|range|anzahl|antall|media")
SUMMARY_SCOPES = _words(
    "group|overall|all|everyone|team|squad|gruppe|alle|mannschaft|kader|lag|laget|grupp|groep"
    "|ploeg|groupe|équipe|tous|grupo|equipo|todos|gruppo|squadra|tutti"
)
THRESHOLD_NAME = re.compile(
    r"(lt|vt|at|aet|ant|ias|ians|iat|obla|mlss|ltp|ftp|(mod\w*\W*)?d-?max)\W*[12]?(\W.*)?"
    r"|.*(threshold|schwelle|terskel|tærskel|tröskel|drempel|seuil|umbral|soglia).*"
)
DITTO = _words("\"|''|”|“|„|〃|-\"-|ditto|dito")
# Only as the heading before the first stage's.
SHORT_REST = _words("r|b|bl|rst|la r|lac r|la0|la 0")
NO = _words("no|n|false|nein|nei|nej|nee|non")
LOW_READINGS = _words("lo|low|lav|niedrig")

UNITS = _by_word(
    {
        "W": "w|watt|watts|vatios",
        "km/h": "km/h|kmh|kph|km/t|kmt|km.h|km.t|km/u|km/hr|km·h-1",
        "m/s": "m/s|m.s|m/sec|m/sek|m·s-1",
        "mph": "mph",
        "min/km": "min/km|/km|min/1000m",
        "min/mile": "min/mile|min/mi|/mile|/mi",
        "min/500m": "min/500m|/500m|min/500|/500",
        "min/100m": "min/100m|/100m|min/100|/100",
        "mmol/L": "mmol/l|mmol|mm|mmoll|mmol·l-1|mmol.l-1|mmol*l-1|mmoll-1",
        "mg/dL": "mg/dl|mg/100ml|mg%",
        "bpm": "bpm|/min|1/min|min-1|s/min|b/min|beats/min|slag/min|schläge/min|lpm|ppm",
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
        "rpm": "rpm|spm|u/min|tr/min",
        "Nm": "nm",
        "mL/min": "ml/min|ml·min-1|ml.min-1|mlmin-1",
        "L/min": "l/min|l·min-1|l.min-1|lmin-1",
        "mL/kg/min": "ml/kg/min|ml/min/kg|ml/kg|ml·kg-1·min-1|ml.kg-1.min-1|mlkg-1min-1"
        "|ml·min-1·kg-1|ml/kg·min|ml/kg*min|ml/(kg·min|ml/(kg*min",
    }
)

# In a heading such as "Lactate 125 mmol/L", these are the values' unit and not the load's.
UNITS_OF_VALUES = ("mmol/L", "mg/dL", "bpm", "rpm", "mL/min", "L/min", "mL/kg/min")

SAMPLE_CLASSES: dict[str, SampleClass] = _by_word(
    {
        "rest": "rest|resting|at rest|baseline|base|pre|before|before load|pre load|preload"
        "|pre exercise|ruhe|ruhewert|ruhelaktat|vor|vorher|vor belastung|vorbelastung|hvile"
        "|hvilelaktat|hvileverdi|i ro|ro|før|før belastning|vila|vilovärde|före|rust|rustwaarde"
        "|repos|avant|reposo|basal|antes|riposo|a riposo|basale",
        "stage": "stage|step|load|main|main load|during|during load|exercise|work|belastung"
        "|hauptbelastung|während|während belastung|stufe|belastning|under|under belastning"
        "|trinn|drag|arbeid|trin|steg|trap|inspanning|palier|effort|escalón|etapa|carga"
        "|ejercicio|carico|esercizio|gradino",
        "recovery": "recovery|rec|post|after|after load|afterload|post load|post exercise"
        "|cool down|cooldown|erholung|nach|nachher|nach belastung|nachbelastung|nb"
        "|restitusjon|etter|etter belastning|restitution|efter|återhämtning|herstel"
        "|récupération|recuperation|récup|après|recuperación|recuperacion|después|recupero|dopo",
    }
)

# The parts of a study, from first to last.
STUDY_PHASES = (
    "pre|prä|before|baseline|start|initial|vor|vorher|eingangs|beginn|før|före|voor|avant|antes",
    "mid|middle|during|zwischen|mitte|während|midt|midtveis|underveis",
    "post|after|end|final|retest|nach|nachher|ende|abschluss|etter|slutt|efter|après|después|dopo",
    "follow up|followup|oppfølging|opfølgning|uppföljning",
)
ORDINALS = _by_word(
    {
        "1": "first|erste|erster|første|första|i",
        "2": "second|zweite|zweiter|andre|anden|andra|ii",
        "3": "third|dritte|dritter|tredje|iii",
        "4": "fourth|vierte|vierter|fjerde|fjärde|iv",
    }
)
SEASONS = _words(
    "spring|summer|autumn|fall|winter|frühjahr|frühling|sommer|herbst|vår|høst|vinter|forår"
    "|efterår|sommar|höst|lente|zomer|herfst|printemps|été|automne|hiver|primavera|verano|otoño"
    "|invierno|estate|autunno|inverno"
)

WARM_UP = re.compile(
    "warm|aufwärm|einfahr|einlauf|oppvarm|opvarm|uppvärm|opwarm|[ée]chauff|calent|riscald"
)
# A row of a form that gives a result and no sample.
RESULT_NAME = re.compile(
    THRESHOLD_NAME.pattern + r"|(max|maks|peak)\.?( (values?|load|power|speed|lactate|\(.*))?"
    r"|(zone?|zona|sone|bereich|ga|rekom|fatmax|methode?|metode)(\W.*|\d.*)?"
    r"|(maximal|maximum|aerob|anaerob).*|\d([.,]\d)? ?mm(ol.*)?"
    r"|.*(zone[nrs]?|zonas|soner|bereiche)\W*"
)
CALIBRATION = re.compile(
    r"[ck]alib|[ée]talonn|taratura|\bqc\b|quality control|qualitätskontroll|kvalitetskontroll"
    r"|(la[ck]tate?|control|kontroll) ?(standard|solution|lösung)"
)

SEXES = _by_word(
    {
        "male": "m|male|man|männlich|mann|mand|homme|masculin|hombre|masculino|uomo|maschio",
        "female": "f|w|k|v|female|woman|weiblich|frau|kvinne|kvinde|kvinna|vrouw|femme|féminin"
        "|mujer|femenino|donna|femmina",
    }
)
STROKES = _by_word(
    {
        "freestyle": "freestyle|free|fr|fs|crawl|front crawl|kraul|freistil|fri|frisim|libre",
        "backstroke": "backstroke|back|bk|back crawl|rücken|rygg|ryg|ryggsim|dos|espalda|dorso",
        "breaststroke": "breaststroke|breast|br|brust|bryst|bröstsim|brasse|braza|rana",
        "butterfly": "butterfly|fly|fl|delfin|delphin|schmetterling|fjärilsim|papillon|mariposa",
        "medley": "medley|im|individual medley|lagen",
    }
)
SPORTS = _by_word(
    {
        "cycling": "cycling|cyclist|rider|cycle|bike|bicycle|rad|radfahren|radsport|fahrrad"
        "|radergometer|fahrradergometer|sykkel|sykling|syklist|cykel|cykling|cyklist|rytter|fiets"
        "|fietsen|wielrennen|renner|vélo|velo|cyclisme|cycliste|ciclismo|ciclista|bici|bicicleta"
        "|bicicletta",
        "running": "running|runner|run|treadmill|lauf|laufen|laufband|läufer|løp|løping|løper"
        "|tredemølle|mølle|løb|løber|løbebånd|löpning|löpare|löpband|hardlopen|lopen|loopband"
        "|course à pied|tapis|carrera|cinta|corsa",
        "rowing": "rowing|rower|row|crew|rudern|ruderer|ruderergometer|roing|roer|roning|rodd"
        "|roddare|roeien|roeier|aviron|rameur|remo|remero|canottaggio",
        "kayak": "kayak|kayaking|kajak|kajakk|padling|paddling|paddler|piragüismo",
        "swimming": "swimming|swimmer|swim|schwimmen|schwimmer|svømming|svømmer|svømning|simning"
        "|simmare|zwemmen|zwemmer|natation|nageur|natación|nadador|nuoto|nuotatore",
        "skiing": "skiing|skier|ski|cross country skiing|langlauf|skilanglauf|langrenn|langrend"
        "|skidor|längdskidor|längdåkning|ski de fond|esquí|sci|sci di fondo",
        "roller_skiing": "roller skiing|roller ski|rollerski|rollerskiing|rollski|skiroller"
        "|rulleski|rullskidor|ski à roulettes|skiroll",
    }
)


def sample_class(text: str) -> SampleClass | None:
    """What a word such as "Ruhe", "Stage 2", "post 3 min", "R3" or "+3" makes of a sample."""
    text = text.casefold().strip()
    if re.fullmatch(r"(\+|r) ?\d[\d.,:]* ?(min|'|s)?", text):
        return "recovery"
    words = WORD.findall(text)
    telling = (w for w in words if w != "test" and UNITS.get(w) not in ("min", "s", "W"))
    return SAMPLE_CLASSES.get(" ".join(telling))
