"""Coded findings as sentences."""

import re
from collections.abc import Mapping

from stagewise.result import FOR_STAFF, Detail, Finding
from stagewise.spec.units import Unit
from stagewise.text.language import Language
from stagewise.text.loads import Loads


def word_finding(
    finding: Finding, messages: Mapping[str, str], say: Language, unit: Unit | None = None
) -> str:
    """Fills the code's message. A detail's name and type decide how it is written."""

    def text(name: str, value: Detail) -> str:
        if isinstance(value, tuple):
            return say.join(value)
        if isinstance(value, str):
            return value
        if name == "p":
            return say.p_is(value)
        if unit and name.endswith("intensity"):
            return Loads(unit, say).stage_with_unit(value)
        if name.endswith("percent"):
            return say.percent(value)
        return say.plain(value) if round(value, 2) == value else say.estimate(value)

    details = {name: text(name, value) for name, value in finding.details.items()}
    return say(messages[finding.code], **details)


def for_staff(message: str, finding: Finding) -> str:
    """A finding's message and its remedy, for the terminal, the review and the local page only."""
    sentences = re.split(r"(?<=\.) ", str(finding.details.get(FOR_STAFF, "")))
    # A note is accepted already, or needs no acceptance.
    kept = (s for s in sentences if finding.level != "note" or not re.search(r"\baccept\b", s))
    return " ".join([message, *kept]).rstrip()
