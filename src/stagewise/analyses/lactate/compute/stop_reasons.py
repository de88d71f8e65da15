"""Whether a test ended for an ordinary reason: exhaustion, or the protocol's end."""

import re

from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.data.cells import fold, unaccented
from stagewise.data.vocabulary import WORD

# A reason is ordinary only if each of its words is, so "exhaustion, chest pain" is not. No word for
# "not" belongs here. In turn: English, German, Scandinavian, Dutch, French, Spanish, Italian.
_ORDINARY_WORDS = (
    "exhaust(ion|ed)|volitional|voluntary|fatigued?|tired(ness)?|legs?|arms?|muscular|muscle"
    "|protocol|test|end(ed)?|complete(d)?|completion|finish(ed)?|done|planned|normal|ordinary"
    "|max(imal|imum)?|effort|lactate|threshold|mmol|l|rpe|target|reached|above|over|last|final"
    "|stage|none|ok|s|of|the|as|and|to|at|due|general",
    "muskuläre|subjektive|allgemeine|periphere|(bein)?(erschöpfung|ermüdung)|erschöpft|beine"
    "|ausbelast(ung|et)|(protokoll|test)?ende|protokolls?|beendet|abgeschlossen|geplant|regulär"
    "|planmässig|laktat|erreicht|keiner?|des|der|und|wie",
    "u[td]matt(else|et|ning|ad)|utslitt|slitne|sliten|(bei?n|muskel)?(tretthet|trötthet|træthed)"
    "|trötta?|trætte|træt|bei?n|frivillig|fullført|fuldført|(genom|slut)fört?d?|gennemført|ferdig"
    "|færdig|klart?|slutt?|av(slutad|slutat|sluttet)|afsluttet|protokoll?e[nt]|protokol|på|i"
    "|planlagt|planerat|enligt|plan|(upp)?nådd|nået|ingen|som|og|och",
    "uitputting|uitgeput|(been|spier)?vermoeidheid|vermoeide?|benen|vrijwillige?|einde|voltooid"
    "|afgerond|gepland|bereikt|lactaat|maximaal|maximale|inspanning|geen|van|het|en",
    "épuisement|épuisée?|volontaire|musculaire|jambes|fin|protocole|terminé|prévue?|atteint|aucune?"
    "|du|de|et",
    "agotamiento|agotad[oa]|extenuación|fatiga|cansancio|voluntari[oa]|piernas|protocolo|prueba"
    "|completad[oa]|finalizad[oa]|esfuerzo|máximo|lactato|alcanzado|ningun[oa]|del|la|las|por|y",
    "esaurimento|esaust[oa]|fatica|affaticamento|stanchezza|volontari[oa]|muscolare|gambe|fine"
    "|protocollo|completat[oa]|terminat[oa]|sforzo|massimale|lattato|raggiunto|nessuno|delle|per|e",
)
_ORDINARY = re.compile(unaccented("|".join(_ORDINARY_WORDS)))
_ORDINARY_PHRASES = re.compile(
    r"(target|max\w*) (heart rate|hr)|no (symptoms|complaints)|all.out|keine beschwerden"
)


def stopped_unusually(test: StepTest) -> bool:
    text = _ORDINARY_PHRASES.sub("ok", unaccented(fold(test.stop_reason or "")))
    words = WORD.findall(text)
    return bool(text) and not (words and all(map(_ORDINARY.fullmatch, words)))
