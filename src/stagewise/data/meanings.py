"""What a heading or a form's label probably stands for."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from stagewise.data.cells import fold, split_number, split_unit, unaccented, unit_named
from stagewise.data.times import looks_like_time
from stagewise.data.vocabulary import SPORTS, STUDY_PHASES, UNITS_OF_VALUES, WORD
from stagewise.measures import MEASURES, PULSE
from stagewise.spec.units import SPORTS_BY_UNIT

# Patterns are compared without accents: "velocità" also finds "velocita".
_PERSON = (
    "subject|subj|athlete|participant|rider|runner|rower|swimmer|cyclist|skier|paddler|player"
    "|patient|person|client|athlet|athletin|sportler|sportlerin|proband|probandin|teilnehmer"
    "|läufer|ruderer|schwimmer|utøver|deltaker|forsøksperson|fp|løper|roer|svømmer|syklist"
    "|atlet|udøver|deltager|forsøgsperson|rytter|løber|idrottare|deltagare|försöksperson|åkare"
    "|löpare|cyklist|atleet|sporter|deelnemer|proefpersoon|renner|roeier|zwemmer|sujet|sportif"
    "|coureur|cycliste|nageur|rameur|atleta|deportista|sujeto|participante|corredor|ciclista"
    "|nadador|soggetto|partecipante"
)
_NAME = "name|navn|namn|naam|nom|nombre|nome|nominativo"
_FIRST = "(first|given|fore) ?name|vorname|fornavn|förnamn|voornaam|prénom"
_LAST = (
    "(last|family|sur) ?name|nachname|familienname|etternavn|efternavn|efternamn|achternaam"
    "|nom de famille|apellidos?|cognome"
)
_DATE = "date|datum|dato|fecha|data"
_CLOCK = "time|clock|zeit|uhrzeit|tid|klokkeslett|tijd|temps|heure|tiempo|hora|ora"
_VISIT = "test|visit|exam|assessment|session|mess|untersuchungs|prueba|prova|examen"
_LACTATE = (
    "((blood |blut|blod|bloed)?(la[ck]taa?t[eo]?|lattato|lactatémie|lactatemia|lactates)"
    "(wert|verdi|värde|waarde|konzentration| value| level| conc.*| sangu.*| en sangre| ematico)?"
    "|(b ?|c)?la([ck]t?)?( b)?|lactic acid|ácido láctico|mælkesyre|melkesyre)"
)
_REST = "(rest|resting|baseline|ruhe|hvile|vilo|vila|rust|repos|reposo|riposo|basale?)"
_MAX = "(max|maximum|maximal|maks|peak|máxima|massima|maximale)"
_LIMIT = "(upper )?(limit|ceiling|cap)|(ober)?grenze|grense|gräns|grænse|limiet|limite|límite"
_STOP = "(test )?(stop|stopping|end|ending|termination|terminating)"
_READING = (
    "value|result|reading|messwert|wert|ergebnis|verdi|resultat|värde|værdi|waarde|valeur"
    "|valor|valore"
)
_STAGE = "(stage|step|rep|interval|stufe|trinn|trin|drag|steg|trap|palier|escalón|etapa|gradino)"
_DURATION = "(duration|length|dauer|varighet|varighed|längd|duur|durée|duración|durata)"
_FINAL = "(last|final|letzte[nr]?|siste|sidste|sista|laatste|dernier|últim[oa])"
SPEED = (
    "speed|velocity|geschwindigkeit|fart|hastighet|hastighed|snelheid|vitesse|velocidad|velocità"
    "|vel|v"
)
POWER = (
    "power( output)?|watts?|wattage|leistung|effekt|vermogen|puissance|potencia|vatios|potenza|po?"
)
TIME_POINT = (
    "time ?point|visit[ae]?|week|(mess)?zeitpunkt|woche|tidspunkt|uke|uge|vecka|semaine|semana"
    "|settimana|retest"
)
AGE = "age|alter|alder|ålder|leeftijd|edad|età"
PACE = "pace|tempo|split|allure|ritmo|passo"
_LOAD = (
    "intensity|(work ?)?load|work rate|wr|belastung|belastning|belasting|last|intensität|intensitet"
    "|intensiteit|intensité|intensidad|intensità|charge|carga|carico"
)

# The first that fits the whole heading wins.
_MEANINGS = {
    "subject": f"({_PERSON}|record) ?(id|no|nr|code|number)?|id ({_PERSON})|id|code|código|codice"
    "|pid|crew member",
    "name": f"(({_PERSON}|full) (s )?)?({_NAME})"
    f"|({_NAME}|{_LAST}) (\\w )?({_FIRST}|nome|apellidos)",
    "first_name": _FIRST,
    "last_name": _LAST,
    "test": f"{TIME_POINT}|test ?(id|no|nr|number|name|code)?|session|trial|occasion|condition"
    "|treatment|bedingung|(redcap )?event( name)?|termin|tillfälle|meting|messung|séance|prueba"
    "|sesión|prova|sessione",
    "birth_date": "dob|d o b|born|birth ?(date|day)|date of birth|geb( dat(um)?)?|geboren"
    "|geburts(datum|tag)|født|fødselsdato|född|födelsedatum|geboortedatum"
    "|(date de )?naissance|(fecha de )?nacimiento|(data di )?nascita",
    "date": f"(?=.*({_DATE}))(({_VISIT}|{_DATE}|{_CLOCK}|of|and|und|og|du|de|del|la) ?){{1,6}}"
    "|timestamp|testtag|testdag|tested"
    "|(((step|lactate|bike) )?\\w*test\\w*|durchgeführt) (on|am|vom)",
    "day": "day|tag|dag|jour|día|giorno",
    "email": "e ?mail( ?ad+res+e?)?|mail|e ?post|courriel|correo( electrónico)?",
    "sport": "sport|sportart|idrett|idrott|idræt|deporte|discipline|disziplin|disciplina|modality"
    "|modalidad",
    "unit": "units?|einheit|enhet|enhed|eenheid|unité|unidad|unità",
    "rest": f"{_REST} ?{_LACTATE}|{_LACTATE} ((at|de|au|en|a|in?) )?{_REST}",
    "lactate": _LACTATE,
    "max_heart_rate": f"({PULSE}) ?{_MAX}|{_MAX} ?({PULSE})",
    "heart_rate_limit": f"({PULSE}) ?({_LIMIT})|({_LIMIT}) ?({PULSE})",
    "stop_reason": f"({_STOP}) ?(reason|cause|criterion)|(reason|cause) (\\w+ )?({_STOP})"
    "|stopped (by|for|because)|abbruch(s?grund|kriterium|kriterien)?|stoppårsak|avbruddsårsak"
    "|årsak til (stopp|avbrudd)|avbrottsorsak|stopreden|motif d arrêt|motivo de parada",
    "stroke": "(swim(ming)? )?(stroke|style)|(schwimm)?(lage|stil)|schwimmart|svømmeart|simsätt"
    "|nage|estilo",
    "vo2max": f"(v ?o ?{_MAX}|{_MAX} v ?o)( (abs|rel|kg))?",
    **{key: measure.headings for key, measure in MEASURES.items()},
    "intensity": f"{_LOAD}|{SPEED}|{POWER}|{PACE}",
    "mass": "(body ?|körper|kropps|krops|lichaams)?(mass|weight|gewicht|masse|vekt|vægt|vikt)"
    "( t| pre)?|bw|bm|wt|poids|(peso|masa|massa)( corpor\\w+)?",
    "group": "group|gruppe|grupp|groep|groupe|grupo|gruppo|squad|team|arm",
    "role": f"(sample |measurement )?(type|class|phase|role)|typ|art|messart|fase|status|{_STAGE}"
    "( (no|nr|number))?|kategorie|category",
    "last_stage_duration": f"{_FINAL} {_STAGE}( {_DURATION}| time)?"
    f"|({_DURATION}|time|zeit|tid) (\\w+ ){{0,2}}{_FINAL} {_STAGE}",
    "stage_duration": f"({_STAGE}n? ?)?{_DURATION}|{_DURATION} (\\w+ )?{_STAGE}s?",
    "private_note": "(staff |private )?(comments?|notes?)|remarks?|kommentar"
    "|bemerkung(en)?|notiz|merknad|bemærkning"
    "|anteckning|opmerking(en)?|commentaires?|remarques?|comentarios?|observaciones|commenti",
    "detail": f"{AGE}|tester|operator|testleiter|testleder"
    "|untersucher|ergometer|ergómetro|ergomètre|(sampling |sample )?site|entnahmeort|stikksted"
    "|analy[sz]er|lactate meter|messgerät|place|location|venue|ort|sted",
    "sex": "sex|gender|geschlecht|kjønn|køn|kön|geslacht|sexe|sexo|sesso",
    "height": "height|grösse|høyde|højde|lengte|taille|altura|altezza",
    "unused": "club|verein|klubb?|coach|trainer|trener|phone|address",
    "distance": "dist|distance|distanz|strecke|distanse|distans|afstand|distancia|distanza",
    "last_stage_done": f"{_FINAL} {_STAGE} (complete|completed|finished|beendet|fullført)",
    "clock": f"t|min|minutes?|minuten|elapsed( time)?|{_CLOCK}",
    "other_measure": "(blood |blod|blut)?(glu[ck]ose?|glucosa|glucosio|glycémie)|glu|glc|bg"
    "|sp ?o|sm ?o|rer|rq",
}
# These say how a value was taken, and not what it is.
ACTUAL = "actual|measured|achieved|real|ist|faktisk|avg|average|mean|mw|mittel|snitt|media|moyenne"
TARGET = "target|set|planned|prescribed|nominal|soll|vorgabe"
_QUALIFIER = re.compile(
    f"{ACTUAL}|{TARGET}|treadmill|belt|erg|ergo|ergometer|running|bike|stage|step|end"
    "|capillary|venous|ear|earlobe|finger|fingertip|ohr|stryd"
)
_IN_A_STAGE = ("intensity", "lactate", *MEASURES)
# The 2 of VO2.125 is no load.
_WITH_A_LOAD = re.compile(r"((?:[Oo]2|\D)*+)(\d[\d.,:]*\d|\d)( ?[A-Za-z/]+(?:\d00m)?)?(.*)")


_CUT_SHORT = rf"\b({_FINAL}\.? ?{_STAGE}\b|abbruch|abgebrochen|stopped|avbr[uø]t|(only|nur) \d\S*$)"
_LAST_STAGE = re.compile(unaccented(_CUT_SHORT))
_PATTERNS = {meaning: re.compile(unaccented(pattern)) for meaning, pattern in _MEANINGS.items()}
_SPORTS = {unaccented(word): sport for word, sport in SPORTS.items()}
_PHASES = {word: at for at, words in enumerate(STUDY_PHASES) for word in words.split("|")}
_PHASE = re.compile(
    rf"(?<![^\W\d_])({'|'.join(_PHASES)})"
    r"( ?(test|messung|season|saison|sesong))?(?![^\W\d_])"
)


def words_of(heading: str) -> str:
    """A heading without its unit, digits, accents, punctuation, and what stands in brackets."""
    name = split_unit(fold(re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", heading)))[0]
    return " ".join(WORD.findall(unaccented(re.sub(r"(?<=.)[(\[].*", "", name))))


def says(heading: str, pattern: str) -> bool:
    """Whether one of the heading's words fits."""
    return bool(re.search(rf"\b({unaccented(pattern)})\b", words_of(heading)))


def _named(words: str) -> str | None:
    return next((key for key, regex in _PATTERNS.items() if regex.fullmatch(words)), None)


@lru_cache(maxsize=10_000)
def meaning_of(heading: str) -> str | None:
    words, unit = words_of(heading.rstrip(": ")), split_unit(heading)[1] or unit_named(heading)
    found = _named(words)
    if not found:
        bare = _named(" ".join(word for word in words.split() if not _QUALIFIER.fullmatch(word)))
        found = bare if bare in _IN_A_STAGE else None
    is_share = "%" in heading and found in ("heart_rate", "max_heart_rate", "vo2", "vo2max")
    if is_share or (found == "intensity" and unit == "W/kg"):
        return None
    # The P of a cart's P(A-a)O2 is a pressure, and no power.
    if found == "intensity" and re.search(r"\) ?c?o[2₂]", heading, re.IGNORECASE):
        return None
    # The Italian "tempo" is the clock.
    if words == "tempo" and unit == "min":
        return "clock"
    if found and not (found == "clock" and unit in SPORTS_BY_UNIT):
        return found
    if unit in SPORTS_BY_UNIT and unit != "%" and not says(heading, _MAX):
        is_bare = unit_named(heading) or all(map(_QUALIFIER.fullmatch, words.split()))
        return "intensity" if is_bare or found else None
    # Meters head their readings "Result" or "Value".
    if re.fullmatch(unaccented(_READING), words) and not unit:
        return "reading"
    return {"mmol/L": "lactate", "bpm": "heart_rate"}.get(unit or "")


def names_lactate(heading: str) -> bool:
    """Whether a heading says lactate by its words, and not only by its unit."""
    return says(heading.replace("{intensity}", " "), _LACTATE)


def names_last_stage(text: str) -> bool:
    """Whether words speak of the last stage, or of breaking a test off."""
    return bool(re.search(_LAST_STAGE, unaccented(fold(text))))


def study_phase(label: str) -> tuple[int | None, str]:
    """The rank of a word such as pre, mid or Nachtest in a label, and the label without it."""
    text = re.sub(r"(?<=[^\W\d])[-_ ]+(?=[^\W\d])", " ", fold(label))
    if found := _PHASE.search(text):
        return _PHASES[found[1]], text[: found.start()] + text[found.end() :]
    # Beside "retest", the bare word is the first.
    return (0, "") if text == "test" else (None, text)


def is_load(text: str) -> bool:
    """Whether text is a load, as 125, 125W and 4:30 are. The 1min of lac.1min is not."""
    parts = split_number(text)
    return looks_like_time(text) or bool(parts and (not parts[1] or parts[1] in SPORTS_BY_UNIT))


def families(headings: Iterable[str]) -> dict[str, dict[str, str]]:
    """Patterns such as lac.{intensity} that three or more headings share, with each one's load."""
    found: dict[str, dict[str, str]] = {}
    for heading in headings:
        name, unit = split_unit(heading)
        if not (match := _WITH_A_LOAD.fullmatch(name if unit in UNITS_OF_VALUES else heading)):
            continue
        before, number, letters, after = match.groups(default="")
        if not is_load(load := number + letters) and meaning_of(letters):
            load, after = number, letters + after
        if is_load(load):
            found.setdefault(f"{before}{{intensity}}{after}", {})[heading] = load
    return {pattern: loads for pattern, loads in found.items() if len(loads) > 2}


def lactate_families(headings: Collection[str]) -> dict[str, dict[str, str]]:
    """Those whose members are stages of lactate, and last that of bare loads, which may be."""
    found = families(headings)
    plain = set(headings).difference(*found.values())
    # Beside a column of loads, Lactate 1, 2 and 3 are repeated readings.
    repeats = {"1", "2", "3"} if "intensity" in map(meaning_of, plain) else set()
    named = [pattern for pattern in found if stage_meaning(pattern) == "lactate"]
    able = [*named, *found.keys() & {"{intensity}"}]
    return {pattern: found[pattern] for pattern in able if set(found[pattern].values()) - repeats}


def stage_meaning(pattern: str) -> str | None:
    """What the columns of a pattern such as stage{intensity}_hr hold."""
    heading = re.sub(rf"(?i)(({_STAGE}|at|@) *)?\{{intensity\}}", " ", pattern).strip(" _.@-")
    return meaning_of(heading) if heading else None


def sport_named(text: str) -> str | None:
    """The one sport that a cell, a heading or a file's name speaks of."""
    if sport := _SPORTS.get(words := words_of(text)):
        return sport
    # "Row" and "run" also count rows and runs.
    found = {_SPORTS[word] for word in words.split() if word in _SPORTS.keys() - {"row", "run"}}
    if found == {"skiing"} and says(text, "roller"):
        return "roller_skiing"
    return found.pop() if len(found) == 1 else None
